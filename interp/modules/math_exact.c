// The part of `math` that GMP computes: the functions of ints, and the sums that round only once.
#include "interp/modules/math_exact.h"

#include <float.h>
#include <math.h>

#include "interp/object/numbers/numbers.h"

static bool read_integer(Value v, mpz_ptr z) {
    OWNED Value index = to_index(v);
    if (is_null(index))
        return false;
    mpz_set(z, VIEW(index));
    return true;
}

static bool read_natural(Value v, mpz_ptr z, const char *complaint) {
    return read_integer(v, z) && (mpz_sgn(z) >= 0 || fail(&ValueError, "%s", complaint));
}

static Value fold(void (*combine)(mpz_ptr, mpz_srcptr, mpz_srcptr), long start, Value integers) {
    SCRATCH(result);
    SCRATCH(next);
    mpz_set_si(result, start);
    const Tuple *tuple = as_tuple(integers);
    for (size_t i = 0; i < tuple->length; i++) {
        if (!read_integer(tuple->items[i], next))
            return NULL_VALUE;
        combine(result, result, next);
        if (!check_int_bits((double)big_bit_length(result)))
            return NULL_VALUE;
    }
    return int_from_big(result);
}

static Value math_gcd(const Value *args) {
    return fold(mpz_gcd, 0, args[0]);
}

static Value math_lcm(const Value *args) {
    return fold(mpz_lcm, 1, args[0]);
}

static Value math_isqrt(const Value *args) {
    SCRATCH(n);
    if (!read_natural(args[0], n, "isqrt() argument must be nonnegative"))
        return NULL_VALUE;
    mpz_sqrt(n, n);
    return int_from_big(n);
}

static bool factorial(mpz_ptr result, mpz_srcptr n) {
    if (!check_int_bits(mpz_fits_ulong_p(n) ? lgamma(mpz_get_d(n) + 1) / M_LN2 : INFINITY))
        return false;
    mpz_fac_ui(result, mpz_get_ui(n));
    return true;
}

// `k` is at most `n`.
static bool binomial(mpz_ptr result, mpz_srcptr n, mpz_srcptr k) {
    SCRATCH(fewer);
    mpz_sub(fewer, n, k);
    if (mpz_cmp(k, fewer) < 0)
        mpz_set(fewer, k);
    double count = mpz_fits_ulong_p(fewer) ? mpz_get_d(fewer) : INFINITY;
    // The result is at least (n / k) ** k.
    if (count && !check_int_bits(count * fmax(1, big_log2(n) - big_log2(fewer))))
        return false;
    if (mpz_fits_ulong_p(n))
        mpz_bin_uiui(result, mpz_get_ui(n), mpz_get_ui(fewer));
    else
        mpz_bin_ui(result, n, mpz_get_ui(fewer));
    return true;
}

static Value math_factorial(const Value *args) {
    SCRATCH(n);
    bool ok =
        read_natural(args[0], n, "factorial() not defined for negative values") && factorial(n, n);
    return ok ? int_from_big(n) : NULL_VALUE;
}

static Value count_choices(const Value *args, bool ordered) {
    SCRATCH(n);
    SCRATCH(k);
    if (!read_natural(args[0], n, "n must be a non-negative integer") ||
        !read_natural(args[1], k, "k must be a non-negative integer"))
        return NULL_VALUE;
    if (mpz_cmp(k, n) > 0)
        return int_of(0);
    SCRATCH(orders);
    SCRATCH(subsets);
    mpz_set_ui(orders, 1);
    if ((ordered && !factorial(orders, k)) || !binomial(subsets, n, k))
        return NULL_VALUE;
    mpz_mul(subsets, subsets, orders);
    return int_from_big(subsets);
}

static Value math_comb(const Value *args) {
    return count_choices(args, false);
}

static Value math_perm(const Value *args) {
    return is_given(args[1]) ? count_choices(args, true) : math_factorial(args);
}

// Every finite double is a whole number of units of 2 ** -POINT, with bits to spare below.
enum { POINT = 2 * DBL_MANT_DIG - DBL_MIN_EXP };

static void to_fixed_point(mpz_ptr z, double f) {
    int exponent;
    mpz_set_d(z, ldexp(frexp(f, &exponent), DBL_MANT_DIG));
    mpz_mul_2exp(z, z, exponent - DBL_MANT_DIG + POINT);
}

static double from_fixed_point(mpz_srcptr z) {
    SCRATCH(one);
    mpz_setbit(one, POINT);
    return big_ratio(z, one);
}

static Value math_fsum(const Value *args) {
    SCRATCH(sum);
    SCRATCH(term);
    double infinities = 0, nans = 0;
    FOR_EACH (item, args[0]) {
        double f;
        if (!to_double(item, &f))
            break;
        if (!isfinite(f)) {
            *(isnan(f) ? &nans : &infinities) += f;
            mpz_set_ui(sum, 0);
            continue;
        }
        to_fixed_point(term, f);
        mpz_add(sum, sum, term);
        if (big_bit_length(sum) >= POINT + DBL_MAX_EXP && isinf(from_fixed_point(sum)))
            return raise_error(&OverflowError, "intermediate overflow in fsum");
    }
    if (error_pending())
        return NULL_VALUE;
    if (isnan(infinities))
        return raise_error(&ValueError, "-inf + inf in fsum");
    return float_of(infinities != 0 || isnan(nans) ? infinities + nans : from_fixed_point(sum));
}

// How far `p` is from `q`, or from the origin if that is NULL.
static Value distance(const Tuple *p, const Tuple *q) {
    SCRATCH(squares);
    SCRATCH(term);
    bool has_infinity = false, has_nan = false;
    for (size_t i = 0; i < p->length; i++) {
        double from = 0, to;
        if (!to_double(p->items[i], &to) || (q && !to_double(q->items[i], &from)))
            return NULL_VALUE;
        double side = to - from;
        has_infinity |= isinf(side) != 0;
        has_nan |= isnan(side) != 0;
        to_fixed_point(term, isfinite(side) ? side : 0);
        mpz_addmul(squares, term, term);
    }
    if (has_infinity || has_nan)
        return float_of(has_infinity ? INFINITY : NAN);
    mpz_sqrtrem(squares, term, squares);
    if (mpz_sgn(term))
        mpz_setbit(squares, 0); // so that an inexact root is never taken for a tie
    return float_of(from_fixed_point(squares));
}

static Value math_hypot(const Value *args) {
    return distance(as_tuple(args[0]), NULL);
}

static Value math_dist(const Value *args) {
    OWNED Value p = tuple_from_iterable(args[0]);
    OWNED Value q = is_null(p) ? NULL_VALUE : tuple_from_iterable(args[1]);
    if (is_null(q))
        return NULL_VALUE;
    if (as_tuple(p)->length != as_tuple(q)->length)
        return raise_error(&ValueError, "both points must have the same number of dimensions");
    return distance(as_tuple(p), as_tuple(q));
}

const NativeDef exact_math_functions[] = {
    {"gcd", math_gcd, "*integers", PURE}, {"lcm", math_lcm, "*integers", PURE},
    {"isqrt", math_isqrt, "n, /", PURE},  {"factorial", math_factorial, "n, /", PURE},
    {"comb", math_comb, "n, k, /", PURE}, {"perm", math_perm, "n, k=, /", PURE},
    {"fsum", math_fsum, "seq, /", PURE},  {"hypot", math_hypot, "*coordinates", PURE},
    {"dist", math_dist, "p, q, /", PURE}, {0},
};
