#include "interp/base/number.h"

#include <math.h>

const NumberHooks *number_hooks;

// Ints up to this size convert to double without rounding.
static const int64_t EXACT_IN_DOUBLE = (int64_t)1 << 53;

static double as_double(Number n) {
    return n.is_float ? n.unguarded.f : (double)n.unguarded.i;
}

bool checked_power(int64_t base, int64_t exponent, int64_t *result) {
    if (exponent < 0)
        return false;
    *result = 1;
    for (; exponent; exponent >>= 1) {
        if ((exponent & 1) && __builtin_mul_overflow(*result, base, result))
            return false;
        if (exponent > 1 && __builtin_mul_overflow(base, base, &base))
            return false;
    }
    return true;
}

static double float_remainder(double a, double b) {
    double rest = fmod(a, b);
    if (rest == 0)
        return copysign(0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// Derived from the remainder, so that `q * b + r` stays as close to `a` as floats allow.
static double float_floor_divide(double a, double b) {
    double rest = fmod(a, b);
    double quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));
    if (quotient == 0)
        return copysign(0, a / b);
    double whole = floor(quotient);
    return quotient - whole > 0.5 ? whole + 1 : whole;
}

bool compute_floats_slowly(BinaryOp op, double a, double b, double *result) {
    switch (op) {
    case BINARY_FLOOR_DIVIDE: *result = float_floor_divide(a, b); return b != 0;
    case BINARY_REMAINDER: *result = float_remainder(a, b); return b != 0;
    case BINARY_POWER:
        *result = pow(a, b);
        return isfinite(*result) || !isfinite(a) || !isfinite(b);
    default: return false;
    }
}

static bool is_exact_in_double(int64_t i) {
    return i >= -EXACT_IN_DOUBLE && i <= EXACT_IN_DOUBLE;
}

static bool compute(BinaryOp op, Number a, Number b, Number *result) {
    if (!a.is_float && !b.is_float) {
        int64_t x = a.unguarded.i, y = b.unguarded.i;
        if (op == BINARY_DIVIDE && !(is_exact_in_double(x) && is_exact_in_double(y)))
            return false;
        if (op != BINARY_DIVIDE && !(op == BINARY_POWER && y < 0)) {
            *result = number_of_int(0);
            return compute_ints(op, x, y, &result->unguarded.i);
        }
    }
    *result = number_of_float(0);
    return compute_floats(op, as_double(a), as_double(b), &result->unguarded.f);
}

bool any_number_binary(BinaryOp op, Number a, Number b, Number *result) {
    if (op == BINARY_DIVMOD) // whatever the numbers, so there is nothing to pin
        return false;
    if (!compute(op, a, b, result)) {
        number_pin(a);
        number_pin(b);
        return false;
    }
    if (UNLIKELY(a.ref || b.ref))
        result->ref = number_hooks->binary(op, a, b, *result);
    return true;
}

// A long double holds every int64 and every double exactly.
static long double widen(Number n) {
    return n.is_float ? (long double)n.unguarded.f : (long double)n.unguarded.i;
}

static bool holds(CompareOp op, Number a, Number b) {
    if (!a.is_float && !b.is_float)
        return compare_ints(op, a.unguarded.i, b.unguarded.i);
    if (a.is_float && b.is_float)
        return compare_floats(op, a.unguarded.f, b.unguarded.f);
    long double x = widen(a), y = widen(b);
    return order_admits(op, isunordered(x, y) ? ORDER_NONE : (x >= y) + (x > y));
}

bool any_number_compare(CompareOp op, Number a, Number b) {
    bool outcome = holds(op, a, b);
    if (UNLIKELY(a.ref || b.ref)) {
        number_need(a);
        number_need(b);
        number_hooks->compared(op, a, b, outcome);
    }
    return outcome;
}

bool number_apply(const FloatFunction *function, Number argument, Number *result) {
    double value = function->apply(as_double(argument));
    *result = number_of_float(value);
    if (function->gives_int ? !(fabs(value) < 0x1p63) : !isfinite(value)) {
        number_pin(argument);
        return false;
    }
    if (function->gives_int)
        *result = number_of_int((int64_t)value);
    if (UNLIKELY(argument.ref))
        result->ref = number_hooks->apply(function, argument, *result);
    return true;
}
