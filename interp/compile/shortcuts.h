// Shortcuts: quick ways through the commonest cases of one, two or three instructions.
//
// A shortcut is only a mark on the first of its instructions, and all of them stay as they are. So
// a jump may land among them, a shortcut that does not apply falls back on the opcode, and a trace,
// which takes no shortcut, sees nothing unusual.
#pragma once

#include "interp/compile/opcodes.h"

// The right operand is on the stack already, or is about to be loaded and can be used where it is.
#define FOR_EACH_OPERAND(X, name) X(name) X(name##_VARIABLE) X(name##_CONSTANT)

#define SHORTCUTS(X)                                      \
    FOR_EACH_OPERAND(X, ADD)                              \
    FOR_EACH_OPERAND(X, SUBTRACT)                         \
    FOR_EACH_OPERAND(X, MULTIPLY)                         \
    FOR_EACH_OPERAND(X, REMAINDER)                        \
    FOR_EACH_OPERAND(X, COMPUTE) /* any other operator */ \
    FOR_EACH_OPERAND(X, COMPARE_AND_BRANCH)               \
    FOR_EACH_OPERAND(X, GET_ITEM)                         \
    X(SET_ITEM)                                           \
    X(ITERATE)                                            \
    X(UNPACK)                                             \
    X(SIMPLE_CALL)                                        \
    X(TWO_VARIABLES)                                      \
    X(ATTRIBUTE_OF_VARIABLE)                              \
    X(GLOBAL_TO_CALL)

// clang-format off
#define X(name) SHORTCUT_##name,
typedef enum { LAST_OPCODE = OPCODE_COUNT - 1, SHORTCUTS(X) } Shortcut;
#undef X
// clang-format on

void mark_shortcuts(Instruction *instructions, uint32_t count);
