// What pointwise ops compute, written once for the eager kernels and for generated code.
//
// The formulas use only the words below, which the including file defines first: scalars.h as C
// arithmetic, and the JIT as functions that append loop IR. Each word is exact or rounds once, as
// IEEE 754 says, so every reading gives the same bits.
//
//   Real, Whole                      a float32 and an int32
//   real(c), whole(c), like(a, c)    constants: of those two types, and of the type of `a`
//   add, subtract, multiply, negate  on any number; integers wrap
//   divide, magnitude, root          on floats
//   fused(a, b, c)                   a * b + c on Reals, rounded once
//   bit_and, bit_or, bit_xor         on integers
//   shift_left, shift_right          a Whole by a constant; the sign is shifted in
//   float_or, float_xor              the same on the bits of floats
//   bits_of, from_bits               between Real and Whole, keeping the bits
//   convert(a, type)                 to a working type, keeping the value as C does
//   equal, unequal, less, less_equal conditions, for `choose(condition, a, b)`
#pragma once

#include <math.h>

enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127, INFINITY_BITS = 0x7F800000 };

// The first part of ln 2 is short enough that its product with an exponent is exact.
static const float LN2_HIGH = 0.693359375F, LN2_LOW = -2.12194440e-4F;

// The coefficients come lowest power first. Most are minimax fits for relative error.
#define POLYNOMIAL(x, ...) \
    polynomial(x, (const float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

#define FORMULA static inline __attribute__((always_inline, unused))

FORMULA Real polynomial(Real x, const float *coefficients, int count) {
    Real sum = real(coefficients[count - 1]);
#pragma GCC unroll 16
    for (int i = count - 2; i >= 0; i--)
        sum = fused(sum, x, real(coefficients[i]));
    return sum;
}

// NaN passes through.
FORMULA Real clamp(Real x, float low, float high) {
    x = choose(less(x, real(low)), real(low), x);
    return choose(less(real(high), x), real(high), x);
}

// x = n * ln 2 + r, where n is the nearest integer. The low bits of `biased` are n + `bias`.
typedef struct {
    Whole biased;
    Real r;
} Reduced;

FORMULA Reduced reduced_by_ln2(Real x, int bias) {
    // Adding 1.5 * 2^23 rounds to an integer, and leaves it in the lowest bits.
    Real shifter = real(0x1.8p23F + (float)bias);
    Real shifted = fused(x, real((float)M_LOG2E), shifter);
    Real n = subtract(shifted, shifter);
    return (Reduced){bits_of(shifted), fused(n, real(-LN2_LOW), fused(n, real(-LN2_HIGH), x))};
}

// e^x = 2^n * e^r. At the lower limit the factors of 2^n are exactly 0, so a masked score in a
// softmax does not underflow, which processors are slow at.
FORMULA Real exponential(Real x) {
    Reduced reduced = reduced_by_ln2(clamp(x, -176, 89), 2 * EXPONENT_BIAS);
    Real r = reduced.r;
    Real power = POLYNOMIAL(r, 1.0F, 1.0F, 4.9999994e-1F, 1.6666521e-1F, 4.166839e-2F, 8.368735e-3F,
                            1.3814559e-3F);
    // 2^n is applied in two halves, each a normal number even when the result is not.
    Whole half = shift_right(reduced.biased, 1);
    Whole rest = subtract(reduced.biased, half);
    power = multiply(power, from_bits(shift_left(half, FRACTION_BITS)));
    return multiply(power, from_bits(shift_left(rest, FRACTION_BITS)));
}

// Nearer to 0, `expm1` and `log1p` round to x itself, whose sign they must keep.
static const float NEGLIGIBLE = 0x1p-25F;

// e^x - 1 = 2^n * (e^r - 1) + (2^n - 1). It is halved on the way, as 2^n itself may overflow.
FORMULA Real exponential_less_one(Real x) {
    Reduced reduced = reduced_by_ln2(clamp(x, -20, 89), EXPONENT_BIAS - 1);
    Real r = reduced.r, scale = from_bits(shift_left(reduced.biased, FRACTION_BITS));
    Real taylor = POLYNOMIAL(r, 1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720, 1.0F / 5040);
    Real half = fused(scale, fused(multiply(r, r), taylor, r), subtract(scale, real(0.5F)));
    return choose(less(magnitude(x), real(NEGLIGIBLE)), x, add(half, half));
}

// log x = n * ln 2 + log(1 + f), where 1 + f lies between sqrt(1/2) and sqrt(2).
FORMULA Real logarithm(Real x) {
    Real boost = choose(less(x, real(0x1p-126F)), real(0x1p23F), real(1));
    Whole bits = bits_of(multiply(x, boost));
    Whole exponent = shift_right(subtract(bits, whole(0x3F3504F3)), FRACTION_BITS);
    Real f = subtract(from_bits(subtract(bits, shift_left(exponent, FRACTION_BITS))), real(1));
    Whole boosted_by = subtract(shift_right(bits_of(boost), FRACTION_BITS), whole(EXPONENT_BIAS));
    Real n = convert(subtract(exponent, boosted_by), FLOAT32);
    Real series =
        POLYNOMIAL(f, -4.9999988e-1F, 3.3333325e-1F, -2.5001583e-1F, 2.0001978e-1F, -1.6609071e-1F,
                   1.4181757e-1F, -1.3243006e-1F, 1.2904845e-1F, -7.622226e-2F);
    Real small = fused(multiply(f, f), series, multiply(n, real(LN2_LOW)));
    Real result = fused(n, real(LN2_HIGH), add(f, small));
    result = choose(less(x, real(INFINITY)), result, x);
    result = choose(equal(x, real(0)), real(-INFINITY), result);
    return choose(less(x, real(0)), real(NAN), result);
}

// What is lost in rounding 1 + x comes back as the first term of its series.
FORMULA Real logarithm_of_one_plus(Real x) {
    Real sum = add(x, real(1)), rough = logarithm(sum);
    Real lost = divide(subtract(x, subtract(sum, real(1))), sum);
    Real result = choose(less(magnitude(rough), real(INFINITY)), add(rough, lost), rough);
    return choose(less(magnitude(x), real(NEGLIGIBLE)), x, result);
}

// As `pow` has it, the root of -0 is 0, and that of minus infinity is infinity.
FORMULA Real half_power(Real x) {
    return choose(equal(x, real(-INFINITY)), real(INFINITY), add(root(x), real(0)));
}

// The square of x, but no more than that of `limit`.
FORMULA Real limited_square(Real x, float limit) {
    Real square = multiply(x, x);
    Real most = real(limit * limit);
    return choose(less(square, most), square, most);
}

// This and `error_function` are x times a ratio of polynomials in its square. Each holds the ratio
// still from a place where the product has reached 1, so that both saturate exactly.
FORMULA Real hyperbolic_tangent(Real x) {
    Real z = limited_square(x, 9.25F);
    Real above = POLYNOMIAL(z, 1.0F, 1.338398e-1F, 3.4989964e-3F, 2.0661266e-5F, 1.3419828e-8F);
    Real below = POLYNOMIAL(z, 1.0F, 4.67173e-1F, 2.5890207e-2F, 3.2910387e-4F, 7.8047316e-7F);
    return clamp(divide(multiply(x, above), below), -1, 1);
}

FORMULA Real error_function(Real x) {
    Real z = limited_square(x, 4);
    Real above = POLYNOMIAL(z, 1.1283791F, 1.9040726e-1F, 5.2748837e-2F, 3.7656531e-3F,
                            2.8488383e-4F, 2.050085e-6F);
    Real below = POLYNOMIAL(z, 1.0F, 5.020768e-1F, 1.1410945e-1F, 1.4969288e-2F, 1.1625448e-3F,
                            3.809175e-5F);
    return clamp(divide(multiply(x, above), below), -1, 1);
}

// x times a ratio of polynomials in -log(1 - x^2), which stays below 16 until x is 1.
FORMULA Real inverse_error_function(Real x) {
    Real w = negate(logarithm(multiply(subtract(real(1), x), add(real(1), x))));
    Real above = POLYNOMIAL(w, 8.8622695e-1F, 3.0685332e-1F, 5.9670355e-2F, 7.776592e-3F,
                            6.4462324e-4F, 2.4160805e-5F);
    Real below = POLYNOMIAL(w, 1.0F, 8.444792e-2F, 3.2188535e-2F, 1.8853109e-3F, 1.7895551e-4F,
                            1.2794042e-6F);
    return multiply(x, choose(equal(w, real(INFINITY)), w, divide(above, below)));
}

// Drops the low `count` bits, rounding to nearest and ties to even.
FORMULA Whole round_off(Whole bits, int count) {
    Whole odd = bit_and(shift_right(bits, count), whole(1));
    return shift_right(add(add(bits, odd), whole((1 << (count - 1)) - 1)), count);
}

// The 16-bit floats, to and from the low bits of a Whole. float16's exponent is biased by 15.
enum { FLOAT16_REBIAS = (EXPONENT_BIAS - 15) << FRACTION_BITS, FLOAT16_INFINITY = 0x7C00 };

FORMULA Whole float16_pack(Real x) {
    Real size = magnitude(x);
    Whole normal = round_off(subtract(bits_of(size), whole(FLOAT16_REBIAS)), 13);
    // The last place of 0.5 is 2^-24, as is that of a subnormal float16, so the sum rounds it.
    Whole subnormal = bit_and(bits_of(add(size, real(0.5F))), whole(0x7FF));
    Whole bits = choose(less(size, real(0x1p-14F)), subnormal, normal);
    bits = choose(less(size, real(0x1p16F)), bits, whole(FLOAT16_INFINITY));
    bits = choose(unequal(x, x), whole(0x7E00), bits);
    return bit_or(bits, bit_and(shift_right(bits_of(x), 16), whole(0x8000)));
}

FORMULA Real float16_unpack(Whole packed) {
    Whole size = bit_and(packed, whole(0x7FFF));
    Whole moved = shift_left(size, 13);
    Whole subnormal = bits_of(multiply(convert(size, FLOAT32), real(0x1p-24F)));
    Whole bits = choose(less(size, whole(0x400)), subnormal, add(moved, whole(FLOAT16_REBIAS)));
    bits = choose(less(size, whole(FLOAT16_INFINITY)), bits, bit_or(moved, whole(INFINITY_BITS)));
    return from_bits(bit_or(bits, shift_left(bit_xor(packed, size), 16)));
}

FORMULA Whole bfloat16_pack(Real x) {
    return choose(unequal(x, x), whole(0x7FC0), round_off(bits_of(x), 16));
}

FORMULA Real bfloat16_unpack(Whole packed) {
    return from_bits(shift_left(packed, 16));
}

// A bool is the Whole 0 or 1.
#define TRUTH(condition) choose(condition, whole(1), whole(0))

// The float to convert in place of `a`, for integers in [-limit, limit): NaN and whatever is out of
// range become the lowest integer.
#define CONVERTIBLE(a, limit) choose(less(magnitude(a), like(a, limit)), a, like(a, -(limit)))

// The two choices differ only if one is NaN or they are opposite zeros. Merging their bits then
// gives NaN or -0, so the result does not depend on the order of the operands. For the maximum,
// taking away the bits that differ turns that -0 into 0, and changes nothing else.
#define FLOAT_MINIMUM(a, b) float_or(choose(less(a, b), a, b), choose(less(b, a), b, a))
#define FLOAT_MAXIMUM(a, b)                                                                \
    ({                                                                                     \
        __typeof__(a) first = choose(less(b, a), a, b), second = choose(less(a, b), b, a); \
        subtract(float_or(first, second), float_xor(first, second));                       \
    })

// X(op, the types that it holds for, its value for the operands a and b)
//
// An op or a type that is missing here has a row in CALLS (scalars.h) instead.
#define FORMULAS(X)                                         \
    JOINERS(X)                                              \
    X(NEG, NUMBERS, negate(a))                              \
    X(ABS, INTS, choose(less(a, like(a, 0)), negate(a), a)) \
    X(ABS, FLOATS, magnitude(a))                            \
    X(NOT, INTS, bit_xor(a, like(a, -1)))                   \
    X(SQRT, FLOATS, root(a))                                \
    X(EXP, SINGLE, exponential(a))                          \
    X(LOG, SINGLE, logarithm(a))                            \
    X(EXPM1, SINGLE, exponential_less_one(a))               \
    X(LOG1P, SINGLE, logarithm_of_one_plus(a))              \
    X(TANH, SINGLE, hyperbolic_tangent(a))                  \
    X(ERFINV, SINGLE, inverse_error_function(a))            \
    X(ERF, SINGLE, error_function(a))                       \
    X(SUB, NUMBERS, subtract(a, b))                         \
    X(DIV, FLOATS, divide(a, b))                            \
    X(AND, INTS, bit_and(a, b))                             \
    X(OR, INTS, bit_or(a, b))                               \
    X(XOR, INTS, bit_xor(a, b))                             \
    X(EQUAL, NUMBERS, TRUTH(equal(a, b)))                   \
    X(LESS, NUMBERS, TRUTH(less(a, b)))                     \
    X(LESS_EQUAL, NUMBERS, TRUTH(less_equal(a, b)))

// The rows for the ops that reductions join values by. Each is commutative, to the last bit.
#define JOINERS(X)                             \
    X(ADD, NUMBERS, add(a, b))                 \
    X(MUL, NUMBERS, multiply(a, b))            \
    X(MAXIMUM, INTS, choose(less(b, a), a, b)) \
    X(MAXIMUM, FLOATS, FLOAT_MAXIMUM(a, b))    \
    X(MINIMUM, INTS, choose(less(a, b), a, b)) \
    X(MINIMUM, FLOATS, FLOAT_MINIMUM(a, b))

// X(exponent, the value of a float32 `a` to that power). Other powers are the C library's.
#define POWERS(X)                     \
    X(1, a)                           \
    X(2, multiply(a, a))              \
    X(3, multiply(multiply(a, a), a)) \
    X(-1, divide(real(1), a))         \
    X(0.5F, half_power(a))            \
    X(-0.5F, divide(real(1), half_power(a)))

// X(to, the types that it holds for, the value of a)
#define CASTS(X)                                             \
    X(BOOL, NUMBERS, TRUTH(unequal(a, like(a, 0))))          \
    X(INT32, INTS, convert(a, INT32))                        \
    X(INT32, FLOATS, convert(CONVERTIBLE(a, 0x1p31), INT32)) \
    X(INT64, INTS, convert(a, INT64))                        \
    X(INT64, FLOATS, convert(CONVERTIBLE(a, 0x1p63), INT64)) \
    X(FLOAT32, NUMBERS, convert(a, FLOAT32))                 \
    X(FLOAT64, NUMBERS, convert(a, FLOAT64))

// Each expands to Y(dtype, C type, ...) for its types.
#define FOR_SINGLE(Y, ...) Y(FLOAT32, float, __VA_ARGS__)
#define FOR_DOUBLE(Y, ...) Y(FLOAT64, double, __VA_ARGS__)
#define FOR_FLOATS(Y, ...) FOR_SINGLE(Y, __VA_ARGS__) FOR_DOUBLE(Y, __VA_ARGS__)
#define FOR_INTS(Y, ...) Y(INT32, int32_t, __VA_ARGS__) Y(INT64, int64_t, __VA_ARGS__)
#define FOR_NUMBERS(Y, ...) FOR_INTS(Y, __VA_ARGS__) FOR_FLOATS(Y, __VA_ARGS__)
