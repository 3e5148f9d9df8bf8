// What traced code does, reduced to what decides whether Paddle's translator can do it too.
//
// A construct is a short text such as "Tensor + ndarray", "len(dict)" or "if Tensor is None". Two
// instructions with the same constructs should fare alike under Paddle. Nothing here knows how they
// fare: that is measured, and kept in lib/paddle_rules.txt. So after changing any of these words,
// run `./dev oracle verdicts --learn`.
//
// All of it runs while the trace is paused, and adds no guard.
#pragma once

#include "src/frameworks/paddle/verdict/step.h"

typedef VEC(const char *) Constructs;

// Adds those of an instruction that Paddle simulates (frames.h). Most instructions have none.
void add_constructs(const Step *step, Constructs *out);

// What the files that make constructs share.

#define ADD(out, ...) vec_push(out, phrase(__VA_ARGS__))

// For CALL, CALL_KW and CALL_FUNCTION_EX.
void add_call(const Step *step, Constructs *out);

// `verb` is "" for reading, "set " or "del ".
void add_attribute(const char *verb, Value owner, Value name, Constructs *out);

// For a value that outlives the call, which Paddle has to build again in the code that it
// generates.
void add_kept(Value v, Constructs *out);

// For a value that is about to be iterated over.
void add_iterated(Value v, Constructs *out);

#define ITERATES_OPEN_AXIS "iterate over a Tensor whose length changes"
