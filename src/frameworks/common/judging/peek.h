// Looking at a trace's values without adding to its tape.
#pragma once

#include "interp/vm/frame.h"

// The nth value from the top of the stack, counting from 1.
static inline Value stack_item(const Frame *frame, uint32_t n) {
    return frame->slots[frame->top - n];
}

// Whether the present trace made it.
static inline bool is_new(Value v) {
    return is_object(v) && (((const Object *)as_object(v))->flags & OBJECT_TRACED);
}

// Lends an attribute that is plain data, or returns null.
Value peek_attribute(Value owner, Value name);
