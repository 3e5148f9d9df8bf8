// Python's arithmetic on machine numbers, and the symbolic tag that lets a trace follow it.
//
// A number always carries its present value. While a trace runs it may also carry a `Ref`, which
// names the tape instruction that will compute it on later calls. Arithmetic on such a number adds
// to the tape, a comparison guards its outcome, and reading the value out guards the value. So
// code that keeps to these functions is right for every call that passes the guards.
//
// Python's ints and floats, tensor dimensions and the tape itself all compute here.
#pragma once

#include "interp/base/memory.h"
#include "interp/base/operators.h"

// A place on the tape, or 0 for a value that is the same on every call.
typedef uint32_t Ref;

typedef struct {
    bool is_float;
    Ref ref;
    union {
        int64_t i;
        double f;
    } unguarded;
} Number;

// A pure function of one float, such as `sqrt`.
typedef struct {
    const char *name;
    double (*apply)(double);
} FloatFunction;

// What the tracer does when a number with a ref is used.
typedef struct {
    Ref (*binary)(BinaryOp op, Number a, Number b, Number result);
    Ref (*apply)(const FloatFunction *function, Number argument, Number result);
    void (*compared)(CompareOp op, Number a, Number b, bool outcome);
    // Guards that `ref` keeps the value that it has now.
    void (*pin)(Ref ref);
    // Returns `ref` if its value is expected to vary between calls. Otherwise pins it and returns
    // 0.
    Ref (*settle)(Ref ref);
} NumberHooks;

extern const NumberHooks *number_hooks;

static inline Number number_of_int(int64_t i) {
    return (Number){.unguarded.i = i};
}

static inline Number number_of_float(double f) {
    return (Number){.is_float = true, .unguarded.f = f};
}

// The same number with no ref: its value is guarded.
static inline Number number_pin(Number n) {
    if (UNLIKELY(n.ref))
        number_hooks->pin(n.ref);
    n.ref = 0;
    return n;
}

// The same number, keeping its ref only if it is expected to vary. Whatever stores a number for
// later calls, as a graph does, settles it first.
static inline Number number_settle(Number n) {
    if (UNLIKELY(n.ref))
        n.ref = number_hooks->settle(n.ref);
    return n;
}

// Computes `a op b` as Python does. Returns false where the answer is no machine number (overflow,
// division by zero, a complex power), or the operator takes no such operands.
bool number_binary(BinaryOp op, Number a, Number b, Number *result);

// Exact, even between an int and a float.
bool number_compare(CompareOp op, Number a, Number b);

// Returns false unless the result is finite.
bool number_apply(const FloatFunction *function, Number argument, Number *result);
