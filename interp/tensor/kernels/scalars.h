// Pointwise ops as C: the words that formulas.h is written in, and the ops that have no formula.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef int32_t C_TYPE_INT32;
typedef int64_t C_TYPE_INT64;
typedef float C_TYPE_FLOAT32;
typedef double C_TYPE_FLOAT64;

typedef float Real;
typedef int32_t Whole;

typedef union {
    float value;
    int32_t bits;
} FloatBits;

typedef union {
    double value;
    int64_t bits;
} DoubleBits;

#define like(a, c) ((__typeof__(a))(c))
#define real(c) ((Real)(c))
#define whole(c) ((Whole)(c))

// Only unsigned arithmetic is defined to wrap.
#define WRAPPING(a) _Generic((a), int32_t : (uint32_t)(a), int64_t : (uint64_t)(a), default : (a))
#define BITS_UNION(a) __typeof__(_Generic((a), float : (FloatBits){0}, double : (DoubleBits){0}))
#define ON_BITS(a, operator, b) \
    ((BITS_UNION(a)){.bits = (BITS_UNION(a)){a}.bits operator(BITS_UNION(a)){b}.bits}.value)
// The C library's function for the type of the first argument.
#define LIBM(name, a, ...) _Generic((a), float : name##f, double : name)(a, ##__VA_ARGS__)

#define add(a, b) like(a, WRAPPING(a) + WRAPPING(b))
#define subtract(a, b) like(a, WRAPPING(a) - WRAPPING(b))
#define multiply(a, b) like(a, WRAPPING(a) * WRAPPING(b))
#define negate(a) like(a, -WRAPPING(a))
#define divide(a, b) ((a) / (b))
#define magnitude(a) LIBM(fabs, a)
#define root(a) LIBM(sqrt, a)
#define fused(a, b, c) LIBM(fma, a, b, c)
#define bit_and(a, b) ((a) & (b))
#define bit_or(a, b) ((a) | (b))
#define bit_xor(a, b) ((a) ^ (b))
#define shift_left(a, count) whole((uint32_t)(a) << (count))
#define shift_right(a, count) ((a) >> (count))
#define bits_of(a) ((FloatBits){.value = (a)}.bits)
#define from_bits(a) ((FloatBits){.bits = (a)}.value)
#define float_or(a, b) ON_BITS(a, |, b)
#define float_xor(a, b) ON_BITS(a, ^, b)
#define convert(a, type) ((C_TYPE_##type)(a))
#define equal(a, b) ((a) == (b))
#define unequal(a, b) ((a) != (b))
#define less(a, b) ((a) < (b))
#define less_equal(a, b) ((a) <= (b))
#define choose(condition, a, b) ((condition) ? (a) : (b))

#include "interp/tensor/kernels/formulas.h"

// Zero divisors are refused before these run. Dividing by -1 can overflow, so it is done apart.
static inline int64_t int_floor_div(int64_t a, int64_t b) {
    return b == -1 ? negate(a) : a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline int64_t int_remainder(int64_t a, int64_t b) {
    return subtract(a, multiply(int_floor_div(a, b), b));
}

// A negative power is rounded towards zero.
static inline int64_t int_pow(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    int64_t power = 1;
    for (uint64_t left = exponent; left; left >>= 1) {
        if (left & 1)
            power = multiply(power, base);
        base = multiply(base, base);
    }
    return power;
}

static inline double float_remainder(double a, double b) {
    double rest = fmod(a, b);
    return rest == 0 ? copysign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

// Python's answer, except that a zero divisor gives an infinity or NaN.
static inline double float_floor_div(double a, double b) {
    if (b == 0)
        return a / b;
    double rest = fmod(a, b);
    double quotient = rint((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0));
    return quotient == 0 ? copysign(0, a / b) : quotient;
}

static inline float single_pow(float a, float b) {
#define X(exponent, value) \
    if (b == (exponent))   \
        return value;
    POWERS(X)
#undef X
    return powf(a, b);
}

// `lgamma` itself writes to a global.
static inline double log_gamma(double a) {
    int sign;
    return lgamma_r(a, &sign);
}

// Newton's method from Winitzki's estimate. In the tails `erfc` keeps the digits.
static inline double inverse_erf(double a) {
    double size = fabs(a), lost = log1p(-size * size), middle = 2 / (M_PI * 0.147) + lost / 2;
    if (!(size < 1))
        return size == 1 ? a * INFINITY : NAN;
    double y = sqrt(fmax(sqrt(middle * middle - lost / 0.147) - middle, 0));
    for (int step = 0; step < 5; step++)
        y -= (size < 0.5 ? erf(y) - size : 1 - size - erfc(y)) * exp(y * y) / M_2_SQRTPI;
    return copysign(y, a);
}

// Rows as in FORMULAS, but in any C. Generated code calls the loops that are made from them.
// A square is a product by definition, so that the JIT may write it as one.
#define CALLS(X)                                         \
    X(FLOOR, FLOATS, LIBM(floor, a))                     \
    X(CEIL, FLOATS, LIBM(ceil, a))                       \
    X(RINT, FLOATS, LIBM(rint, a))                       \
    X(EXP, DOUBLE, exp(a))                               \
    X(LOG, DOUBLE, log(a))                               \
    X(TANH, DOUBLE, tanh(a))                             \
    X(ERF, DOUBLE, erf(a))                               \
    X(ERFINV, DOUBLE, inverse_erf(a))                    \
    X(SIN, FLOATS, LIBM(sin, a))                         \
    X(COS, FLOATS, LIBM(cos, a))                         \
    X(EXPM1, DOUBLE, expm1(a))                           \
    X(LOG1P, DOUBLE, log1p(a))                           \
    X(LGAMMA, FLOATS, like(a, log_gamma(a)))             \
    X(FLOOR_DIV, INTS, like(a, int_floor_div(a, b)))     \
    X(FLOOR_DIV, FLOATS, like(a, float_floor_div(a, b))) \
    X(REMAINDER, INTS, like(a, int_remainder(a, b)))     \
    X(REMAINDER, FLOATS, like(a, float_remainder(a, b))) \
    X(POW, INTS, like(a, int_pow(a, b)))                 \
    X(POW, SINGLE, single_pow(a, b))                     \
    X(POW, DOUBLE, b == 2 ? multiply(a, a) : pow(a, b))  \
    X(ATAN2, FLOATS, LIBM(atan2, a, b))
