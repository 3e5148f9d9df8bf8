#include "capture/tracer/operands.h"

#include "interp/compile/flow.h"
#include "interp/object/excerpt.h"
#include "interp/object/str.h"

// The height of the stack before each instruction up to `end`. One pass is enough, as a jump
// backward goes where the code has already been. The caller frees them.
static int *stack_heights(const Bytecode *code, uint32_t end) {
    int *heights = xcalloc(code->instruction_count + 1, sizeof *heights);
    for (uint32_t i = 0; i < code->handler_count; i++)
        heights[code->handlers[i].target] = (int)code->handlers[i].depth + 1;
    for (uint32_t pc = 0; pc < end; pc++) {
        Instruction it = code->instructions[pc];
        if (opcode_falls_through(it.opcode))
            heights[pc + 1] = heights[pc] + stack_effect(it.opcode, it.argument, false);
        if (opcode_jumps(it.opcode) && it.argument > pc)
            heights[it.argument] = heights[pc] + stack_effect(it.opcode, it.argument, true);
    }
    return heights;
}

// Whether what it leaves on top is the value of its own span. The others only move or take values.
static bool computes(Opcode opcode) {
    return (opcode >= OPCODE_BINARY_SUBSCR && opcode <= OPCODE_FORMAT_VALUE &&
            opcode != OPCODE_STORE_SUBSCR && opcode != OPCODE_DELETE_SUBSCR) ||
           (opcode >= OPCODE_MAKE_FUNCTION && opcode <= OPCODE_CALL_FUNCTION_EX) ||
           strncmp(opcode_names[opcode], "LOAD_", strlen("LOAD_")) == 0 ||
           opcode == OPCODE_FOR_ITER || opcode == OPCODE_BEFORE_WITH;
}

// The instruction whose span best names the value at this height, or 0.
static uint32_t find_naming(const Bytecode *code, uint32_t pc, int height) {
    int *heights = stack_heights(code, pc);
    uint32_t at = pc;
    while (at > 0 && !(heights[at] == height && computes(code->instructions[at - 1].opcode)))
        at--;
    free(heights);
    if (at == 0)
        return 0;
    // LOAD_METHOD puts the method in its owner's place, and the owner on top.
    if (at < pc && code->instructions[at].opcode == OPCODE_LOAD_METHOD)
        return at;
    switch (code->instructions[at - 1].opcode) {
    case OPCODE_LOAD_METHOD: return at - 2;
    case OPCODE_FOR_ITER: return at; // the loop's target
    default: return at - 1;
    }
}

const char *operand_name(const Frame *frame, uint32_t slot) {
    const Bytecode *code = frame->code->bytecode;
    uint32_t at = find_naming(code, frame->pc, (int)(slot - stack_base(frame->code)) + 1);
    Buffer text = {0};
    Opcode opcode = code->instructions[at].opcode;
    bool is_compound = (opcode >= OPCODE_UNARY_NEGATIVE && opcode <= OPCODE_CONTAINS_OP) ||
                       opcode == OPCODE_UNPACK_SEQUENCE || opcode == OPCODE_UNPACK_EX;
    buffer_add_text(&text, is_compound ? "(" : "");
    if (at)
        source_add_span(frame->code->source, code->spans[at], &text);
    buffer_add_text(&text, is_compound ? ")" : "");
    TracePause pause = trace_pause();
    const char *name = str_text(str_intern(text.count ? buffer_text(&text) : "<an operand>"));
    trace_continue(pause);
    vec_free(&text);
    return name;
}
