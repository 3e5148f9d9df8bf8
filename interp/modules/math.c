// The module `math`: the functions that libm computes.
//
// Those of one float go through `number_apply`, so a symbolic argument gives a symbolic result.
#include <math.h>

#include "interp/modules/math_exact.h"
#include "interp/modules/modules.h"
#include "interp/object/numbers/numbers.h"

static Value domain_error(void) {
    return raise_error(&ValueError, "math domain error");
}

static Value range_error(void) {
    return raise_error(&OverflowError, "math range error");
}

// Any real number as an unboxed float.
static Value real_argument(Value v) {
    if (is_number(v))
        return float_from_number(v);
    double f;
    return to_double(v, &f) ? float_of(f) : NULL_VALUE;
}

// Whether an infinite result from the finite `x` is a pole of the function, and not an overflow.
typedef bool IsPole(double x);

static bool never(double x) {
    return false;
}

static bool always(double x) {
    return true;
}

// The C library's is off by a bit at some of the factorials that a double holds.
static double exact_gamma(double x) {
    if (x < 1 || x > 23 || x != floor(x))
        return tgamma(x);
    double product = 1;
    for (int factor = 2; factor < x; factor++)
        product *= factor;
    return product;
}

static bool is_gamma_pole(double x) {
    return x <= 0 && x == floor(x);
}

static Value apply(const FloatFunction *function, IsPole *is_pole, Value argument) {
    Value x = real_argument(argument);
    if (is_null(x))
        return NULL_VALUE;
    Number result;
    if (number_apply(function, as_number(x), &result))
        return value_of_number(result);
    double in = float_value(x), out = function->apply(in);
    if (isnan(out) && !isnan(in))
        return domain_error();
    if (isinf(out) && isfinite(in))
        return is_pole(in) ? domain_error() : range_error();
    return float_of(out);
}

static double last_place(double x) {
    x = fabs(x);
    double above = nextafter(x, INFINITY);
    return isinf(x) ? x : isinf(above) ? x - nextafter(x, 0) : above - x;
}

// X(name, C function, where an infinity is a pole)
#define FLOAT_FUNCTIONS(X)               \
    X(acos, acos, never)                 \
    X(acosh, acosh, never)               \
    X(asin, asin, never)                 \
    X(asinh, asinh, never)               \
    X(atan, atan, never)                 \
    X(atanh, atanh, always)              \
    X(cbrt, cbrt, never)                 \
    X(cos, cos, never)                   \
    X(cosh, cosh, never)                 \
    X(erf, erf, never)                   \
    X(erfc, erfc, never)                 \
    X(exp, exp, never)                   \
    X(exp2, exp2, never)                 \
    X(expm1, expm1, never)               \
    X(fabs, fabs, never)                 \
    X(gamma, exact_gamma, is_gamma_pole) \
    X(lgamma, lgamma, is_gamma_pole)     \
    X(log1p, log1p, always)              \
    X(sin, sin, never)                   \
    X(sinh, sinh, never)                 \
    X(sqrt, sqrt, never)                 \
    X(tan, tan, never)                   \
    X(tanh, tanh, never)                 \
    X(ulp, last_place, never)

#define X(name, c_function, is_pole)                               \
    static Value math_##name(const Value *args) {                  \
        static const FloatFunction function = {#name, c_function}; \
        return apply(&function, is_pole, args[0]);                 \
    }
FLOAT_FUNCTIONS(X)
#undef X

static Value scaled(Value argument, double factor) {
    Value x = real_argument(argument);
    return is_null(x) ? NULL_VALUE : float_binary(BINARY_MULTIPLY, x, float_of(factor));
}

static Value math_degrees(const Value *args) {
    return scaled(args[0], 180 / M_PI);
}

static Value math_radians(const Value *args) {
    return scaled(args[0], M_PI / 180);
}

// Takes ints that are too large for a float as well.
static Value logarithm(const FloatFunction *function, Value x) {
    if (!is_object(x) || !is_int(x))
        return apply(function, always, x);
    mpz_srcptr z = VIEW(x);
    if (mpz_sgn(z) <= 0)
        return domain_error();
    double f = big_ratio(z, VIEW(int_of(1)));
    if (isfinite(f))
        return float_of(function->apply(f));
    size_t bits = big_bit_length(z);
    SCRATCH(scale);
    mpz_setbit(scale, bits);
    return float_of(function->apply(big_ratio(z, scale)) + function->apply(2) * (double)bits);
}

static Value math_log(const Value *args) {
    static const FloatFunction natural = {"log", log};
    Value above = logarithm(&natural, args[0]);
    if (is_null(above) || is_null(args[1]))
        return above;
    Value below = logarithm(&natural, args[1]);
    return is_null(below) ? NULL_VALUE : float_binary(BINARY_DIVIDE, above, below);
}

static Value math_log2(const Value *args) {
    static const FloatFunction function = {"log2", log2};
    return logarithm(&function, args[0]);
}

static Value math_log10(const Value *args) {
    static const FloatFunction function = {"log10", log10};
    return logarithm(&function, args[0]);
}

static Value math_pow(const Value *args) {
    Value x = real_argument(args[0]);
    Value y = is_null(x) ? NULL_VALUE : real_argument(args[1]);
    if (is_null(y))
        return NULL_VALUE;
    Number result;
    if (number_binary(BINARY_POWER, as_number(x), as_number(y), &result))
        return value_of_number(result);
    double base = float_value(x);
    return base == 0 || isnan(pow(base, float_value(y))) ? domain_error() : range_error();
}

static Value apply_to_pair(double (*function)(double, double), const Value *args) {
    double x, y;
    if (!to_double(args[0], &x) || !to_double(args[1], &y))
        return NULL_VALUE;
    double result = function(x, y);
    return isnan(result) && !isnan(x) && !isnan(y) ? domain_error() : float_of(result);
}

#define PAIR_FUNCTIONS(X) X(atan2) X(copysign) X(fmod) X(nextafter) X(remainder)

#define X(name)                                   \
    static Value math_##name(const Value *args) { \
        return apply_to_pair(name, args);         \
    }
PAIR_FUNCTIONS(X)
#undef X

static Value round_by(Value special, double (*rounding)(double), Value x) {
    Value result = call_special(x, special, NO_ARGS);
    if (!is_null(result) || error_pending())
        return result;
    double f;
    return to_double(x, &f) ? int_from_double(rounding(f)) : NULL_VALUE;
}

static Value math_ceil(const Value *args) {
    return round_by(NAME("__ceil__"), ceil, args[0]);
}

static Value math_floor(const Value *args) {
    return round_by(NAME("__floor__"), floor, args[0]);
}

static Value math_trunc(const Value *args) {
    Value result = call_special(args[0], NAME("__trunc__"), NO_ARGS);
    if (!is_null(result) || error_pending())
        return result;
    return raise_error(&TypeError, "type %s doesn't define __trunc__ method", type_name(args[0]));
}

// Comparisons guard their answers, where reading the float would guard its value.
static bool is_nan(Number x) {
    return number_compare(COMPARE_NE, x, x);
}

static bool is_finite(Number x) {
    return number_compare(COMPARE_LT, x, number_of_float(INFINITY)) &&
           number_compare(COMPARE_GT, x, number_of_float(-INFINITY));
}

static Value math_isnan(const Value *args) {
    Value x = real_argument(args[0]);
    return is_null(x) ? NULL_VALUE : bool_of(is_nan(as_number(x)));
}

static Value math_isinf(const Value *args) {
    Value x = real_argument(args[0]);
    return is_null(x) ? NULL_VALUE : bool_of(!is_finite(as_number(x)) && !is_nan(as_number(x)));
}

static Value math_isfinite(const Value *args) {
    Value x = real_argument(args[0]);
    return is_null(x) ? NULL_VALUE : bool_of(is_finite(as_number(x)));
}

static Value math_isclose(const Value *args) {
    double a, b, relative = 1e-9, absolute = 0;
    if (!to_double(args[0], &a) || !to_double(args[1], &b) ||
        (!is_null(args[2]) && !to_double(args[2], &relative)) ||
        (!is_null(args[3]) && !to_double(args[3], &absolute)))
        return NULL_VALUE;
    if (relative < 0 || absolute < 0)
        return raise_error(&ValueError, "tolerances must be non-negative");
    if (a == b || isinf(a) || isinf(b))
        return bool_of(a == b);
    return bool_of(fabs(a - b) <= fmax(relative * fmax(fabs(a), fabs(b)), absolute));
}

static Value math_frexp(const Value *args) {
    double x;
    if (!to_double(args[0], &x))
        return NULL_VALUE;
    int exponent = 0;
    double fraction = isfinite(x) ? frexp(x, &exponent) : x;
    return TUPLE(float_of(fraction), int_of(exponent));
}

static Value math_ldexp(const Value *args) {
    double x;
    if (!to_double(args[0], &x))
        return NULL_VALUE;
    if (!is_int(args[1]))
        return raise_error(&TypeError, "Expected an int as second argument to ldexp.");
    mpz_srcptr exponent = VIEW(args[1]);
    double result = scalbln(x, mpz_fits_slong_p(exponent) ? mpz_get_si(exponent)
                                                          : mpz_sgn(exponent) * INT64_MAX);
    return isinf(result) && isfinite(x) ? range_error() : float_of(result);
}

static Value math_modf(const Value *args) {
    double x, whole;
    if (!to_double(args[0], &x))
        return NULL_VALUE;
    double fraction = modf(x, &whole);
    return TUPLE(float_of(fraction), float_of(whole));
}

static Value math_prod(const Value *args) {
    OWNED Value product = is_null(args[1]) ? int_of(1) : retain(args[1]);
    FOR_EACH (factor, args[0]) {
        replace(&product, binary_op(BINARY_MULTIPLY, product, factor));
        if (is_null(product))
            break;
    }
    return error_pending() ? NULL_VALUE : take(&product);
}

// clang-format off
static const NativeDef functions[] = {
#define X(name, c_function, is_pole) {#name, math_##name, "x, /", PURE},
    FLOAT_FUNCTIONS(X)
#undef X
#define X(name) {#name, math_##name, "x, y, /", PURE},
    PAIR_FUNCTIONS(X)
#undef X
    {"degrees", math_degrees, "x, /", PURE},
    {"radians", math_radians, "x, /", PURE},
    {"log", math_log, "x, base=, /", PURE},
    {"log2", math_log2, "x, /", PURE},
    {"log10", math_log10, "x, /", PURE},
    {"pow", math_pow, "x, y, /", PURE},
    {"ceil", math_ceil, "x, /", PURE},
    {"floor", math_floor, "x, /", PURE},
    {"trunc", math_trunc, "x, /", PURE},
    {"isnan", math_isnan, "x, /", PURE},
    {"isinf", math_isinf, "x, /", PURE},
    {"isfinite", math_isfinite, "x, /", PURE},
    {"isclose", math_isclose, "a, b, *, rel_tol=, abs_tol=", PURE},
    {"frexp", math_frexp, "x, /", PURE},
    {"ldexp", math_ldexp, "x, i, /", PURE},
    {"modf", math_modf, "x, /", PURE},
    {"prod", math_prod, "iterable, /, *, start=", PURE},
    {0},
};
// clang-format on

void math_module_init(Value module) {
    module_add_functions(module, functions);
    module_add_functions(module, exact_math_functions);
    module_add(module, "pi", float_of(M_PI));
    module_add(module, "tau", float_of(2 * M_PI));
    module_add(module, "e", float_of(M_E));
    module_add(module, "inf", float_of(INFINITY));
    module_add(module, "nan", float_of(NAN));
}
