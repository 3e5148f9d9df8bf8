// How an instruction moves control and the stack, for the passes that follow paths through code.
#pragma once

#include <stdbool.h>

#include "interp/compile/opcodes.h"

extern const ArgumentKind opcode_arguments[OPCODE_COUNT];

static inline bool opcode_jumps(Opcode opcode) {
    return opcode_arguments[opcode] == ARG_TARGET;
}

// Whether the next instruction can follow this one.
bool opcode_falls_through(Opcode opcode);

// By how many values the stack grows, on the path that `jumps` or the one that does not.
int stack_effect(Opcode opcode, uint32_t argument, bool jumps);
