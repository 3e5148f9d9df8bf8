// Integers of any size. One that fits in 64 bits is always unboxed, unless its type is a subclass.
#pragma once

#include "interp/object/barrier.h"

// True of bools and of subclasses too.
static inline bool is_int(Value v) {
    return v.tag == TAG_INT || v.tag == TAG_BOOL || (is_object(v) && is_a(v, &int_type));
}

// The guarded value of an unboxed int or a bool. For any other value, use `to_int64`.
static inline int64_t int_value(Value v) {
    return number_pin(as_number(v)).unguarded.i;
}

// The same number as an exact int. `v` is any int.
Value int_exact(Value v);

// `digits` are well formed: an optional minus sign, then digits in `base`.
Value int_from_digits(const char *digits, int base);

// Truncates. Fails on infinity and NaN.
Value int_from_double(double f);

// Rounds any int to the nearest double, or raises OverflowError.
bool int_to_double(Value v, double *out);

// `pow` with three ints.
Value int_power_modulo(Value base, Value exponent, Value modulus);

// Any int as a string in base 2, 8, 10 or 16, with the prefix that its literal would have.
Value int_to_text(Value v, int base);

// The most decimal digits that `int` reads and `str` writes, or 0 for any number of them. It is
// never lower than INT_DIGITS_ALWAYS_ALLOWED.
extern int int_max_str_digits;

enum { INT_DIGITS_ALWAYS_ALLOWED = 640 };
