// `sotto run`: runs a program as `python` would.
#include "src/program.h"

static int run(const Options *options) {
    if (!check_readable(options->operands[0]))
        return EXIT_NO_VERDICT;
    release(run_file("__main__", options->operands, options->operand_count));
    return conclude();
}

const Command run_command = {"run", "FILE [ARG...]", "run a program, as python would", run};
