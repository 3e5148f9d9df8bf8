// The type `float`.
#include <float.h>
#include <math.h>

#include "interp/object/bytes.h"
#include "interp/object/numbers/numbers.h"

// An instance of a subclass.
typedef struct {
    Object head;
    double value;
} BoxedFloat;

uint32_t next_nan_serial;

double nan_renewed(double nan) {
    return nan_with_serial((Value){.tag = TAG_FLOAT, .raw.f = nan}, next_nan_serial++).raw.f;
}

Value float_exact(Value v) {
    return is_object(v) ? float_of(((const BoxedFloat *)as_object(v))->value) : v;
}

double float_value(Value v) {
    return number_pin(as_number(float_exact(v))).unguarded.f;
}

Value float_from_number(Value v) {
    Number n = as_number(v);
    if (n.is_float)
        return v;
    number_binary(BINARY_MULTIPLY, n, number_of_float(1), &n);
    return value_of_number(n);
}

static bool float_same(const Object *a, const Object *b) {
    return number_of_float(((const BoxedFloat *)a)->value).unguarded.i ==
           number_of_float(((const BoxedFloat *)b)->value).unguarded.i;
}

static Value float_repr(Value self) {
    Buffer text = {0};
    buffer_add_float(&text, float_value(self));
    return str_from_buffer(&text);
}

static bool float_hash(Value self, int64_t *hash) {
    if (isnan(float_value(self)) && trace_breaks(BREAK_IDENTITY, "nan"))
        return false;
    double f = float_value(self);
    if (!isfinite(f)) {
        *hash = isnan(f) ? 0 : signed_hash(HASH_OF_INFINITY, f < 0);
        return true;
    }
    // Modulo 2 ** HASH_BITS - 1, multiplying by a power of two rotates the bits.
    int exponent;
    uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(f), &exponent), DBL_MANT_DIG);
    int turn = ((exponent - DBL_MANT_DIG) % HASH_BITS + HASH_BITS) % HASH_BITS;
    *hash = signed_hash((mantissa << turn & HASH_MODULUS) | mantissa >> (HASH_BITS - turn), f < 0);
    return true;
}

// `float(x)`.
static Value convert(Value x) {
    if (is_number(x))
        return float_from_number(x);
    if (!is_null(type_lookup(type_of(x), NAME("__float__")))) {
        OWNED Value result = call_special(x, NAME("__float__"), NO_ARGS);
        if (is_null(result))
            return NULL_VALUE;
        return is_float(result)
                   ? float_exact(result)
                   : raise_error(&TypeError, "%s.__float__ returned non-float (type %s)",
                                 type_name(x), type_name(result));
    }
    if (!is_null(type_lookup(type_of(x), NAME("__index__")))) {
        double f;
        return to_double(x, &f) ? float_of(f) : NULL_VALUE;
    }
    if (is_str(x) || is_bytes_like(x))
        return float_parse(x);
    return raise_error(&TypeError, "float() argument must be a string or a real number, not '%s'",
                       type_name(x));
}

static Value float_new(const Value *args) {
    Type *type = as_object(args[0]);
    if (is_number(args[1]))
        number_need(as_number(args[1]));
    Value exact = is_null(args[1]) ? float_of(0) : convert(args[1]);
    if (is_null(exact) || type == &float_type)
        return exact;
    BoxedFloat *boxed = object_new(type, 0);
    boxed->value = float_value(exact);
    return value_of(boxed);
}

static Value float_itself(const Value *args) {
    return float_exact(args[0]);
}

static Value whole(const FloatFunction *rounding, Value v) {
    Number result;
    return number_apply(rounding, as_number(float_exact(v)), &result)
               ? value_of_number(result)
               : int_from_double(result.unguarded.f);
}

Value float_truncated(Value v) {
    static const FloatFunction rounding = {"int", trunc, true};
    return whole(&rounding, v);
}

static Value float_trunc(const Value *args) {
    return float_truncated(args[0]);
}

static Value float_floor(const Value *args) {
    static const FloatFunction rounding = {"floor", floor, true};
    return whole(&rounding, args[0]);
}

static Value float_ceil(const Value *args) {
    static const FloatFunction rounding = {"ceil", ceil, true};
    return whole(&rounding, args[0]);
}

// In lowest terms. `f` is finite.
static void exact_ratio(double f, mpz_ptr numerator, mpz_ptr denominator) {
    mpq_t ratio;
    mpq_init(ratio);
    mpq_set_d(ratio, f);
    mpq_get_num(numerator, ratio);
    mpq_get_den(denominator, ratio);
    mpq_clear(ratio);
}

// Rounds the exact value, which is why 2.675 goes down.
static double round_to_places(double f, long places) {
    SCRATCH(numerator);
    SCRATCH(denominator);
    SCRATCH(scale);
    exact_ratio(f, numerator, denominator);
    mpz_ui_pow_ui(scale, 10, labs(places));
    mpz_ptr scaled = places >= 0 ? numerator : denominator;
    mpz_mul(scaled, scaled, scale);
    big_divide_nearest(numerator, numerator, denominator);
    if (places < 0) {
        mpz_mul(numerator, numerator, scale);
        mpz_set_ui(scale, 1);
    }
    return copysign(big_ratio(numerator, scale), f);
}

static Value float_round(const Value *args) {
    enum { PLACES_PAST_ANY_DOUBLE = 400 };
    static const FloatFunction rounding = {"round", nearbyint, true};
    if (!is_given(args[1]))
        return whole(&rounding, args[0]);
    double f = float_value(args[0]);
    OWNED Value index = to_index(args[1]);
    if (is_null(index))
        return NULL_VALUE;
    mpz_srcptr places = VIEW(index);
    if (!isfinite(f))
        return float_of(f);
    if (mpz_cmpabs_ui(places, PLACES_PAST_ANY_DOUBLE) > 0)
        return float_of(mpz_sgn(places) > 0 ? f : copysign(0, f));
    f = round_to_places(f, mpz_get_si(places));
    return isinf(f) ? raise_error(&OverflowError, "rounded value too large to represent")
                    : float_of(f);
}

static Value float_as_integer_ratio(const Value *args) {
    double f = float_value(args[0]);
    if (isnan(f))
        return raise_error(&ValueError, "cannot convert NaN to integer ratio");
    if (isinf(f))
        return raise_error(&OverflowError, "cannot convert Infinity to integer ratio");
    SCRATCH(numerator);
    SCRATCH(denominator);
    exact_ratio(f, numerator, denominator);
    OWNED Value above = int_from_big(numerator), below = int_from_big(denominator);
    return TUPLE(above, below);
}

static Value float_is_integer(const Value *args) {
    return bool_of(!float_truth(float_binary(BINARY_REMAINDER, args[0], float_of(1))));
}

static Value float_hex(const Value *args) {
    return float_to_hex(float_value(args[0]));
}

static Value float_fromhex(const Value *args) {
    if (!is_str(args[1]))
        return raise_error(&TypeError, "fromhex() argument must be str, not %s",
                           type_name(args[1]));
    Value exact = float_parse_hex(args[1]);
    return is_null(exact) ? NULL_VALUE : call(args[0], ARGS(exact));
}

static Value float_getnewargs(const Value *args) {
    return TUPLE(float_exact(args[0]));
}

static Value get_zero(Value self) {
    return float_of(0);
}

static const NativeDef float_methods[] = {
    {"__new__", float_new, "cls, x=, /", PURE},
    {"__float__", float_itself, "self, /", PURE},
    {"__int__", float_trunc, "self, /", PURE},
    {"__trunc__", float_trunc, "self, /", PURE},
    {"__floor__", float_floor, "self, /", PURE},
    {"__ceil__", float_ceil, "self, /", PURE},
    {"__round__", float_round, "self, ndigits=, /", PURE},
    {"__format__", float_format, "self, format_spec, /", PURE},
    {"__getnewargs__", float_getnewargs, "self, /", PURE},
    {"conjugate", float_itself, "self, /", PURE},
    {"as_integer_ratio", float_as_integer_ratio, "self, /", PURE},
    {"is_integer", float_is_integer, "self, /", PURE},
    {"hex", float_hex, "self, /", PURE},
    {"fromhex", float_fromhex, "cls, string, /", PURE, CLASS_METHOD},
    {0},
};

static const PropertyDef float_properties[] = {{"real", float_exact}, {"imag", get_zero}, {0}};

Type float_type = {
    NATIVE_TYPE("float", BoxedFloat),
    .flags = TYPE_SUBCLASSABLE | TYPE_SHARED | TYPE_MATCHES_SELF,
    .guard = GUARD_CONTENTS,
    .same = float_same,
    .repr = float_repr,
    .hash = float_hash,
    .truth = float_truth,
    .compare = float_compare,
    .binary = float_binary,
    .unary = float_unary,
    .binary_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_SUBTRACT) | OP_BIT(BINARY_MULTIPLY) |
                  OP_BIT(BINARY_DIVIDE) | OP_BIT(BINARY_FLOOR_DIVIDE) | OP_BIT(BINARY_REMAINDER) |
                  OP_BIT(BINARY_POWER) | OP_BIT(BINARY_DIVMOD),
    .unary_ops = OP_BIT(UNARY_NEGATIVE) | OP_BIT(UNARY_POSITIVE) | OP_BIT(UNARY_ABSOLUTE),
    .methods = float_methods,
    .properties = float_properties,
};
