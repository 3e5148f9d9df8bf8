// The type `complex`. Its arithmetic is Python's, which treats infinities more simply than C's.
#include <math.h>

#include "interp/object/numbers/numbers.h"

typedef struct {
    Object head;
    Complex value;
} ComplexObject;

static Value complex_of_type(Type *type, Complex z) {
    ComplexObject *object = object_new(type, 0);
    object->value = z;
    return value_of(object);
}

Value complex_new(Complex z) {
    return complex_of_type(&complex_type, z);
}

Complex complex_value(Value v) {
    return ((const ComplexObject *)as_object(v))->value;
}

// Arithmetic

static bool is_zero(Complex z) {
    return z.real == 0 && z.imag == 0;
}

static Complex product(Complex a, Complex b) {
    return (Complex){a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

// Smith's method: dividing through by the larger part of `b` keeps its squares from overflowing.
static Complex quotient(Complex a, Complex b) {
    if (fabs(b.real) >= fabs(b.imag)) {
        double ratio = b.imag / b.real, scale = b.real + b.imag * ratio;
        return (Complex){(a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale};
    }
    double ratio = b.real / b.imag, scale = b.real * ratio + b.imag;
    return (Complex){(a.real * ratio + a.imag) / scale, (a.imag * ratio - a.real) / scale};
}

static Complex power_by_squaring(Complex base, unsigned exponent) {
    Complex result = {1, 0};
    for (; exponent; exponent >>= 1, base = product(base, base))
        if (exponent & 1)
            result = product(result, base);
    return result;
}

// These two return false where the power has no value.
static bool whole_power(Complex base, int exponent, Complex *result) {
    Complex power = power_by_squaring(base, (unsigned)abs(exponent));
    *result = exponent > 0 ? power : quotient((Complex){1, 0}, power);
    return exponent > 0 || !is_zero(power);
}

static bool polar_power(Complex base, Complex exponent, Complex *result) {
    *result = (Complex){0};
    if (is_zero(base))
        return exponent.imag == 0 && !(exponent.real < 0);
    double radius = hypot(base.real, base.imag), angle = atan2(base.imag, base.real);
    double length = pow(radius, exponent.real), phase = angle * exponent.real;
    if (exponent.imag != 0) {
        length /= exp(angle * exponent.imag);
        phase += exponent.imag * log(radius);
    }
    *result = (Complex){length * cos(phase), length * sin(phase)};
    return !isinf(phase);
}

Value complex_power(Complex base, Complex exponent) {
    enum { MOST_MULTIPLIED = 100 };
    bool is_whole = exponent.imag == 0 && exponent.real == floor(exponent.real) &&
                    fabs(exponent.real) <= MOST_MULTIPLIED;
    Complex z;
    if (!(is_whole ? whole_power(base, (int)exponent.real, &z) : polar_power(base, exponent, &z)))
        return raise_error(&ZeroDivisionError, "0.0 to a negative or complex power");
    return isinf(z.real) || isinf(z.imag) ? raise_error(&OverflowError, "complex exponentiation")
                                          : complex_new(z);
}

static bool is_operand(Value v) {
    return is_complex(v) || is_float(v) || is_int(v);
}

static bool read_operand(Value v, Complex *z) {
    *z = is_complex(v) ? complex_value(v) : (Complex){is_float(v) ? float_value(v) : 0};
    return !is_int(v) || int_to_double(v, &z->real);
}

static Value complex_binary(BinaryOp op, Value left, Value right) {
    if (!is_operand(left) || !is_operand(right))
        return retain(NOT_IMPLEMENTED);
    Complex a, b;
    if (!read_operand(left, &a) || !read_operand(right, &b))
        return NULL_VALUE;
    switch (op) {
    case BINARY_ADD: return complex_new((Complex){a.real + b.real, a.imag + b.imag});
    case BINARY_SUBTRACT: return complex_new((Complex){a.real - b.real, a.imag - b.imag});
    case BINARY_MULTIPLY: return complex_new(product(a, b));
    case BINARY_DIVIDE:
        return is_zero(b) ? raise_error(&ZeroDivisionError, "complex division by zero")
                          : complex_new(quotient(a, b));
    default: return complex_power(a, b);
    }
}

static Value complex_unary(UnaryOp op, Value self) {
    Complex z = complex_value(self);
    if (op != UNARY_ABSOLUTE)
        return complex_new(op == UNARY_NEGATIVE ? (Complex){-z.real, -z.imag} : z);
    double length = hypot(z.real, z.imag);
    return isinf(length) && isfinite(z.real) && isfinite(z.imag)
               ? raise_error(&OverflowError, "absolute value too large")
               : float_of(length);
}

static Value complex_compare(CompareOp op, Value self, Value other) {
    if ((op != COMPARE_EQ && op != COMPARE_NE) || !is_operand(other))
        return retain(NOT_IMPLEMENTED);
    Complex z = complex_value(self);
    Value real = is_complex(other) ? float_of(complex_value(other).real) : other;
    bool equal = z.imag == (is_complex(other) ? complex_value(other).imag : 0) &&
                 bool_value(float_compare(COMPARE_EQ, float_of(z.real), real));
    return bool_of(equal == (op == COMPARE_EQ));
}

static int complex_truth(Value self) {
    return !is_zero(complex_value(self));
}

static bool complex_hash(Value self, int64_t *hash) {
    enum { IMAGINARY_WEIGHT = 1000003 };
    int64_t real, imag;
    float_type.hash(float_of(complex_value(self).real), &real);
    float_type.hash(float_of(complex_value(self).imag), &imag);
    *hash = signed_hash((uint64_t)real + IMAGINARY_WEIGHT * (uint64_t)imag, false);
    return true;
}

static bool complex_same(const Object *a, const Object *b) {
    Complex x = complex_value(value_of(a)), y = complex_value(value_of(b));
    return value_same(float_of(x.real), float_of(y.real)) &&
           value_same(float_of(x.imag), float_of(y.imag));
}

// Making one

// What `__complex__` gives, or else `v` itself.
static Value ask_for_complex(Value v) {
    OWNED Value result = call_special(v, NAME("__complex__"), NO_ARGS);
    if (is_null(result))
        return error_pending() ? NULL_VALUE : retain(v);
    return is_complex(result)
               ? take(&result)
               : raise_error(&TypeError, "__complex__ returned non-complex (type %s)",
                             type_name(result));
}

static bool read_number(Value v, Complex *z) {
    *z = is_complex(v) ? complex_value(v) : (Complex){0};
    return is_complex(v) || to_double(v, &z->real);
}

static bool check_argument(Value v, const char *expectation) {
    return is_complex(v) || !is_null(type_lookup(type_of(v), NAME("__float__"))) ||
           !is_null(type_lookup(type_of(v), NAME("__index__"))) ||
           fail(&TypeError, "complex() %s, not '%s'", expectation, type_name(v));
}

// `first + second * 1j`. A part that neither supplies adds nothing, so zeroes keep their signs.
static bool combine(Value first, Value second, Complex *z) {
    OWNED Value number = ask_for_complex(first);
    if (is_null(number) || !check_argument(number, "first argument must be a string or a number") ||
        !read_number(number, z))
        return false;
    if (is_null(second))
        return true;
    Complex turned;
    if (!check_argument(second, "second argument must be a number") ||
        !read_number(second, &turned))
        return false;
    z->real -= turned.imag;
    z->imag = is_complex(number) ? turned.real + z->imag : turned.real;
    return true;
}

static Value complex_construct(const Value *args) {
    Value first = is_null(args[1]) ? int_of(0) : args[1], second = args[2];
    if (is_str(first) && !is_null(second))
        return raise_error(&TypeError, "complex() can't take second arg if first is a string");
    if (is_str(second))
        return raise_error(&TypeError, "complex() second arg can't be a string");
    Complex z;
    bool made = is_str(first) ? complex_parse(first, &z) : combine(first, second, &z);
    return made ? complex_of_type(as_object(args[0]), z) : NULL_VALUE;
}

static Value complex_itself(const Value *args) {
    return complex_new(complex_value(args[0]));
}

static Value complex_conjugate(const Value *args) {
    Complex z = complex_value(args[0]);
    return complex_new((Complex){z.real, -z.imag});
}

static Value get_real(Value self) {
    return float_of(complex_value(self).real);
}

static Value get_imag(Value self) {
    return float_of(complex_value(self).imag);
}

static Value complex_getnewargs(const Value *args) {
    return TUPLE(get_real(args[0]), get_imag(args[0]));
}

Type complex_type = {
    NATIVE_TYPE("complex", ComplexObject),
    .flags = TYPE_SUBCLASSABLE | TYPE_SHARED,
    .guard = GUARD_CONTENTS,
    .same = complex_same,
    .repr = complex_repr,
    .hash = complex_hash,
    .truth = complex_truth,
    .compare = complex_compare,
    .binary = complex_binary,
    .unary = complex_unary,
    .binary_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_SUBTRACT) | OP_BIT(BINARY_MULTIPLY) |
                  OP_BIT(BINARY_DIVIDE) | OP_BIT(BINARY_POWER),
    .unary_ops = OP_BIT(UNARY_NEGATIVE) | OP_BIT(UNARY_POSITIVE) | OP_BIT(UNARY_ABSOLUTE),
    .methods =
        (const NativeDef[]){
            {"__new__", complex_construct, "cls, /, real=, imag=", PURE},
            {"__complex__", complex_itself, "self, /", PURE},
            {"__format__", complex_format, "self, format_spec, /", PURE},
            {"__getnewargs__", complex_getnewargs, "self, /", PURE},
            {"conjugate", complex_conjugate, "self, /", PURE},
            {0},
        },
    .properties = (const PropertyDef[]){{"real", get_real}, {"imag", get_imag}, {0}},
};
