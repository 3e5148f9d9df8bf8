// Sotto with one kind of guard switched off: the one that SOTTO_WITHOUT_GUARD names. The linker
// sends calls of `tape_run` here. With no such variable, it lists the kinds.
#include "src/sotto.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
Ref __real_tape_run(Tape *tape, const Frame *frame, Value *registers);
Ref __wrap_tape_run(Tape *tape, const Frame *frame, Value *registers);

static const char *removed;

Ref __wrap_tape_run(Tape *tape, const Frame *frame, Value *registers) {
    VEC_EACH (instruction, &tape->code)
        if (strcmp(tape_op_names[instruction->op], removed) == 0)
            instruction->op = TAPE_CONSTANT;
    return __real_tape_run(tape, frame, registers);
}
// NOLINTEND(bugprone-reserved-identifier)

int main(int argc, char **argv) {
    removed = getenv("SOTTO_WITHOUT_GUARD");
    for (TapeOp op = TAPE_GUARD_TYPE; !removed && op < TAPE_OP_COUNT; op++)
        puts(tape_op_names[op]);
    ExitCode code = EXIT_PASSED;
    const Options *options = removed ? options_parse(argc, argv, &code) : NULL;
    if (!options)
        return code;
    return run_with_backend(options, &replay_backend);
}
