// Making an entry, by running the interpreter with the barriers on and then undoing all that it
// did.
#pragma once

#include "capture/entry.h"

// Translates from where the innermost frame, `frame`, stands. The caller holds the result.
Entry *translate(Frame *frame);

// Whether a segment that began at `start` in `frame` ends before the frame's next instruction: it
// returns, or goes back to the head of a loop that the segment began inside.
static inline bool ends_segment(const Frame *frame, uint32_t start) {
    Instruction next = current_instruction(frame);
    return next.opcode == OPCODE_RETURN_VALUE ||
           (next.opcode == OPCODE_JUMP_BACKWARD && next.argument <= start);
}
