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
    bool is_layouts; // a shape rule is using it, as opposed to the program's own arithmetic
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
    bool gives_int;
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
    // Whether two equal ints are more than a coincidence. It is a guess, and guards nothing.
    bool (*should_stay_equal)(Number a, Number b);
    // Whether `ref` follows from a tensor's elements, as the length of `x[mask]` does.
    bool (*is_measured)(Ref ref);
    // Hears that Python, and no shape rule, is about to pin or compare `ref`.
    void (*need)(Ref ref);
    // Whether `ref` stays symbolic as a size of 0. It may only in a trace whose graph never runs.
    bool (*may_be_empty)(Ref ref);
} NumberHooks;

extern const NumberHooks *number_hooks;

static inline Number number_of_int(int64_t i) {
    return (Number){.unguarded.i = i};
}

static inline Number number_of_float(double f) {
    return (Number){.is_float = true, .unguarded.f = f};
}

static inline bool number_is_measured(Number n) {
    return UNLIKELY(n.ref) && number_hooks->is_measured(n.ref);
}

// Says that what Python does next depends on `n`. If that is measured, the trace may be abandoned
// once the instruction is over.
static inline void number_need(Number n) {
    if (UNLIKELY(n.ref) && !n.is_layouts)
        number_hooks->need(n.ref);
}

// The same number with no ref: its value is guarded.
static inline Number number_pin(Number n) {
    number_need(n);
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

// The arithmetic itself, on bare ints and floats. These decline where the answer has another type.
bool checked_power(int64_t base, int64_t exponent, int64_t *result);
bool compute_floats_slowly(BinaryOp op, double a, double b, double *result);

static inline bool checked_division(BinaryOp op, int64_t a, int64_t b, int64_t *result) {
    if (b == 0 || (a == INT64_MIN && b == -1))
        return false;
    int64_t quotient = a / b, rest = a % b;
    bool rounded_up = (a ^ b) < 0 && rest != 0;
    *result = op == BINARY_FLOOR_DIVIDE ? quotient - rounded_up : rest + (rounded_up ? b : 0);
    return true;
}

ALWAYS_INLINE bool compute_ints(BinaryOp op, int64_t a, int64_t b, int64_t *result) {
    if (LIKELY(op == BINARY_ADD))
        return !__builtin_add_overflow(a, b, result);
    switch (op) {
    case BINARY_SUBTRACT: return !__builtin_sub_overflow(a, b, result);
    case BINARY_MULTIPLY: return !__builtin_mul_overflow(a, b, result);
    case BINARY_FLOOR_DIVIDE:
    case BINARY_REMAINDER: return checked_division(op, a, b, result);
    case BINARY_POWER: return checked_power(a, b, result);
    case BINARY_SHIFT_LEFT:
        return b >= 0 && b < 63 && !__builtin_mul_overflow(a, (int64_t)1 << b, result);
    case BINARY_SHIFT_RIGHT: *result = a >> (b >= 0 && b < 63 ? b : 63); return b >= 0;
    case BINARY_AND: *result = a & b; return true;
    case BINARY_OR: *result = a | b; return true;
    case BINARY_XOR: *result = a ^ b; return true;
    case BINARY_MIN: *result = a < b ? a : b; return true;
    case BINARY_MAX: *result = a < b ? b : a; return true;
    default: return false;
    }
}

ALWAYS_INLINE bool compute_floats(BinaryOp op, double a, double b, double *result) {
    switch (op) {
    case BINARY_ADD: *result = a + b; return true;
    case BINARY_SUBTRACT: *result = a - b; return true;
    case BINARY_MULTIPLY: *result = a * b; return true;
    case BINARY_DIVIDE: *result = a / b; return b != 0;
    default: return compute_floats_slowly(op, a, b, result);
    }
}

static inline bool compare_ints(CompareOp op, int64_t a, int64_t b) {
    return order_admits(op, (a >= b) + (a > b));
}

static inline bool compare_floats(CompareOp op, double a, double b) {
    return order_admits(op, __builtin_isunordered(a, b) ? ORDER_NONE : (a >= b) + (a > b));
}

// Most numbers that C code handles are indices and sizes outside any trace. The two functions below
// deal with those in line, and leave the rest to these.
bool any_number_binary(BinaryOp op, Number a, Number b, Number *result);
bool any_number_compare(CompareOp op, Number a, Number b);

static inline bool are_constant_ints(Number a, Number b) {
    return LIKELY(!(a.is_float | b.is_float) && !(a.ref | b.ref));
}

// Computes `a op b` as Python does. Returns false where the answer is no machine number (overflow,
// division by zero, a complex power), or the operator takes no such operands.
static inline bool number_binary(BinaryOp op, Number a, Number b, Number *result) {
    int64_t answer;
    if (op > BINARY_MULTIPLY || !are_constant_ints(a, b) ||
        !compute_ints(op, a.unguarded.i, b.unguarded.i, &answer))
        return any_number_binary(op, a, b, result);
    *result = number_of_int(answer);
    return true;
}

// Exact, even between an int and a float.
static inline bool number_compare(CompareOp op, Number a, Number b) {
    return are_constant_ints(a, b) ? compare_ints(op, a.unguarded.i, b.unguarded.i)
                                   : any_number_compare(op, a, b);
}

// Returns false unless the result is finite, and fits if it is to be an int.
bool number_apply(const FloatFunction *function, Number argument, Number *result);
