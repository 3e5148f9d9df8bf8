#include "interp/compile/shortcuts.h"

#include <stdbool.h>

#include "interp/base/operators.h"

enum {
    ON_VARIABLE = SHORTCUT_ADD_VARIABLE - SHORTCUT_ADD,
    ON_CONSTANT = SHORTCUT_ADD_CONSTANT - SHORTCUT_ADD
};

static bool takes_right_operand(unsigned shortcut) {
    return shortcut >= SHORTCUT_ADD && shortcut <= SHORTCUT_GET_ITEM &&
           (shortcut - SHORTCUT_ADD) % (ON_CONSTANT + 1) == 0;
}

static Shortcut shortcut_for_operator(BinaryOp op) {
    switch (op) {
    case BINARY_ADD: return SHORTCUT_ADD;
    case BINARY_SUBTRACT: return SHORTCUT_SUBTRACT;
    case BINARY_MULTIPLY: return SHORTCUT_MULTIPLY;
    case BINARY_REMAINDER: return SHORTCUT_REMAINDER;
    default: return SHORTCUT_COMPUTE;
    }
}

// `next` has been marked already.
static unsigned choose(Instruction it, Instruction next) {
    switch (it.opcode) {
    case OPCODE_BINARY_OP:
    case OPCODE_INPLACE_OP: return shortcut_for_operator(it.argument);
    case OPCODE_COMPARE_OP:
        return next.opcode == OPCODE_POP_JUMP_IF_FALSE || next.opcode == OPCODE_POP_JUMP_IF_TRUE
                   ? SHORTCUT_COMPARE_AND_BRANCH
                   : it.opcode;
    case OPCODE_BINARY_SUBSCR: return SHORTCUT_GET_ITEM;
    case OPCODE_STORE_SUBSCR: return SHORTCUT_SET_ITEM;
    case OPCODE_UNPACK_SEQUENCE: return SHORTCUT_UNPACK;
    case OPCODE_FOR_ITER: return SHORTCUT_ITERATE;
    case OPCODE_CALL: return SHORTCUT_SIMPLE_CALL;
    case OPCODE_PUSH_NULL:
        return next.opcode == OPCODE_LOAD_GLOBAL ? SHORTCUT_GLOBAL_TO_CALL : it.opcode;
    case OPCODE_LOAD_CONST:
        return takes_right_operand(next.shortcut) ? next.shortcut + ON_CONSTANT : it.opcode;
    case OPCODE_LOAD_FAST:
        if (takes_right_operand(next.shortcut))
            return next.shortcut + ON_VARIABLE;
        if (next.opcode == OPCODE_LOAD_ATTR)
            return SHORTCUT_ATTRIBUTE_OF_VARIABLE;
        return next.shortcut == OPCODE_LOAD_FAST ? SHORTCUT_TWO_VARIABLES : it.opcode;
    default: return it.opcode;
    }
}

void mark_shortcuts(Instruction *instructions, uint32_t count) {
    Instruction next = {0};
    for (uint32_t pc = count; pc-- > 0; next = instructions[pc])
        instructions[pc].shortcut = choose(instructions[pc], next);
}
