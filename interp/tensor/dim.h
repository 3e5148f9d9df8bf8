// Arithmetic on sizes, strides and offsets.
//
// Everything here goes through number.h, so a shape rule written with it guards exactly what it
// relies on. Results that would overflow saturate, and `dim_is_huge` then says so.
#pragma once

#include "interp/tensor/base/layout.h"

static inline Dim dim_of(int64_t value) {
    return (Dim){.unguarded = value};
}

static inline Dim dim_of_number(Number n) {
    return (Dim){.unguarded = n.unguarded.i, .ref = n.ref};
}

static inline Number dim_number(Dim d) {
    return (Number){.is_layouts = true, .ref = d.ref, .unguarded.i = d.unguarded};
}

// The value, guarded.
static inline int64_t dim_pin(Dim d) {
    return number_pin(dim_number(d)).unguarded.i;
}

static inline Dim dim_settle(Dim d) {
    return dim_of_number(number_settle(dim_number(d)));
}

// Whether `d` is `value` on every call. This needs no guard. For a tensor's size and a value of 0
// it is plain equality, as a symbolic size is at least 1.
static inline bool dim_is(Dim d, int64_t value) {
    return !d.ref && d.unguarded == value;
}

static inline bool dim_compare(CompareOp op, Dim a, Dim b) {
    if (LIKELY(a.ref == b.ref))
        return order_satisfies(op, (a.unguarded > b.unguarded) - (a.unguarded < b.unguarded));
    return number_compare(op, dim_number(a), dim_number(b));
}

static inline bool dim_equal(Dim a, Dim b) {
    return dim_compare(COMPARE_EQ, a, b);
}

static inline bool dim_less(Dim a, Dim b) {
    return dim_compare(COMPARE_LT, a, b);
}

// For a shortcut that may always be passed over: a yes is guarded, and a no is not. Sizes that are
// equal only by chance get a no, so that the guard is one that later calls will pass.
static inline bool dim_matches(Dim a, Dim b) {
    return a.unguarded == b.unguarded &&
           (LIKELY(a.ref == b.ref) ||
            (number_hooks->should_stay_equal(dim_number(a), dim_number(b)) && dim_equal(a, b)));
}

// Whether a size is 1, guarded either way.
static inline bool dim_is_one(Dim d) {
    return dim_equal(d, dim_of(1));
}

static inline Dim dim_binary(BinaryOp op, Dim a, Dim b) {
    Number result;
    return number_binary(op, dim_number(a), dim_number(b), &result) ? dim_of_number(result)
                                                                    : dim_of(INT64_MAX);
}

static inline Dim dim_add(Dim a, Dim b) {
    return dim_is(a, 0) ? b : dim_is(b, 0) ? a : dim_binary(BINARY_ADD, a, b);
}

static inline Dim dim_sub(Dim a, Dim b) {
    if (a.ref && a.ref == b.ref)
        return dim_of(0);
    return dim_is(b, 0) ? a : dim_binary(BINARY_SUBTRACT, a, b);
}

static inline Dim dim_mul(Dim a, Dim b) {
    int64_t product;
    if (LIKELY(!a.ref && !b.ref && !__builtin_mul_overflow(a.unguarded, b.unguarded, &product)))
        return dim_of(product);
    if (dim_is(a, 0) || dim_is(b, 1))
        return a;
    return dim_is(b, 0) || dim_is(a, 1) ? b : dim_binary(BINARY_MULTIPLY, a, b);
}

// Rounds down. `b` is not zero.
static inline Dim dim_div(Dim a, Dim b) {
    return dim_is(b, 1) ? a : dim_binary(BINARY_FLOOR_DIVIDE, a, b);
}

static inline Dim dim_min(Dim a, Dim b) {
    return a.ref || b.ref ? dim_binary(BINARY_MIN, a, b) : a.unguarded < b.unguarded ? a : b;
}

static inline Dim dim_max(Dim a, Dim b) {
    return a.ref || b.ref ? dim_binary(BINARY_MAX, a, b) : a.unguarded < b.unguarded ? b : a;
}

// Whether no machine has room for `count` elements. Only a yes is guarded: on a later call, too
// large a count fails to allocate, and that call is interpreted.
static inline bool dim_is_huge(Dim count) {
    const int64_t most = (int64_t)1 << 56;
    return UNLIKELY(count.unguarded > most) && dim_pin(count) > most;
}

// `d` as a tensor may hold it for a size: a constant unless it varies and is at least 1.
static inline Dim dim_as_size(Dim d) {
    d = dim_settle(d);
    if (!d.ref || dim_compare(COMPARE_GE, d, dim_of(1)))
        return d;
    return !d.unguarded && number_hooks->may_be_empty(d.ref) ? d : dim_of(dim_pin(d));
}
