// What traced code does, reduced to what decides whether Paddle's translator can do it too.
//
// A construct is a short text such as "Tensor + ndarray", "len(dict)" or "if Tensor is None". Two
// instructions with the same constructs should fare alike under Paddle. Nothing here knows how they
// fare: that is measured, and kept in lib/paddle_rules.txt. So after changing any of these words,
// run `./dev oracle verdicts --learn`.
//
// All of it runs while the trace is paused, and adds no guard.
#pragma once

#include "interp/vm/frame.h"
#include "src/frameworks/paddle/verdict/kinds.h"

typedef VEC(const char *) Constructs;

// Adds those of the instruction that a traced frame is about to run. Most instructions have none.
void add_constructs(const Frame *frame, Constructs *out);

// Adds those of the result, if the trace has stopped because this frame is about to return it.
void add_constructs_of_stop(const Frame *frame, Constructs *out);

// Adds that of capturing this frame itself, which has not begun to run.
void add_constructs_of_capturing(const Frame *frame, Constructs *out);

// What constructs.c and calls.c share.

#define ADD(out, ...) vec_push(out, phrase(__VA_ARGS__))

// For CALL, CALL_KW and CALL_FUNCTION_EX.
void add_call(const Frame *frame, Constructs *out);

// `verb` is "" for reading, "set " or "del ".
void add_attribute(const char *verb, Value owner, Value name, Constructs *out);

// For a value that outlives the call, which Paddle has to build again in the code that it
// generates.
void add_kept(Value v, Constructs *out);

// For a value that is about to be iterated over.
void add_iterated(Value v, Constructs *out);

// The nth value from the top of the stack, counting from 1.
static inline Value stack_item(const Frame *frame, uint32_t n) {
    return frame->slots[frame->top - n];
}
