// The operators of ints and floats.
#include <math.h>

#include "interp/object/numbers/numbers.h"

// Returns null, with no exception, if machine numbers do not suffice.
static inline Value unboxed_binary(BinaryOp op, Value left, Value right) {
    Number result;
    if (is_number(left) && is_number(right) &&
        number_binary(op, as_number(left), as_number(right), &result))
        return value_of_number(result);
    return NULL_VALUE;
}

static Value divmod_by(Value (*binary)(BinaryOp, Value, Value), Value left, Value right) {
    OWNED Value quotient = binary(BINARY_FLOOR_DIVIDE, left, right);
    OWNED Value rest = is_null(quotient) ? NULL_VALUE : binary(BINARY_REMAINDER, left, right);
    return is_null(rest) ? NULL_VALUE : TUPLE(quotient, rest);
}

static Value big_true_divide(mpz_srcptr a, mpz_srcptr b) {
    if (!mpz_sgn(b))
        return raise_error(&ZeroDivisionError, "division by zero");
    double ratio = big_ratio(a, b);
    if (isinf(ratio))
        return raise_error(&OverflowError, "integer division result too large for a float");
    return float_of(ratio);
}

// The exponent is not negative.
static bool big_power(mpz_ptr result, mpz_srcptr base, mpz_srcptr exponent) {
    if (mpz_cmpabs_ui(base, 1) <= 0) {
        mpz_pow_ui(result, base, mpz_sgn(exponent) ? 2 - mpz_odd_p(exponent) : 0);
        return true;
    }
    if (!check_int_bits(mpz_fits_ulong_p(exponent) ? big_log2(base) * mpz_get_d(exponent)
                                                   : INFINITY))
        return false;
    mpz_pow_ui(result, base, mpz_get_ui(exponent));
    return true;
}

static bool big_shift(BinaryOp op, mpz_ptr result, mpz_srcptr a, mpz_srcptr b) {
    if (mpz_sgn(b) < 0)
        return fail(&ValueError, "negative shift count");
    mp_bitcnt_t count = mpz_fits_sint_p(b) ? mpz_get_ui(b) : INT32_MAX;
    if (op == BINARY_SHIFT_RIGHT) {
        mpz_fdiv_q_2exp(result, a, count);
    } else if (mpz_sgn(a)) {
        if (!check_int_bits((double)(big_bit_length(a) + count)))
            return false;
        mpz_mul_2exp(result, a, count);
    }
    return true;
}

static bool big_binary(BinaryOp op, mpz_ptr result, mpz_srcptr a, mpz_srcptr b) {
    switch (op) {
    case BINARY_ADD: mpz_add(result, a, b); return true;
    case BINARY_SUBTRACT: mpz_sub(result, a, b); return true;
    case BINARY_AND: mpz_and(result, a, b); return true;
    case BINARY_OR: mpz_ior(result, a, b); return true;
    case BINARY_XOR: mpz_xor(result, a, b); return true;
    case BINARY_MULTIPLY:
        if (!check_int_bits((double)(big_bit_length(a) + big_bit_length(b)) - 1))
            return false;
        mpz_mul(result, a, b);
        return true;
    case BINARY_FLOOR_DIVIDE:
        if (!mpz_sgn(b))
            return fail(&ZeroDivisionError, "integer division or modulo by zero");
        mpz_fdiv_q(result, a, b);
        return true;
    case BINARY_REMAINDER:
        if (!mpz_sgn(b))
            return fail(&ZeroDivisionError, "integer modulo by zero");
        mpz_fdiv_r(result, a, b);
        return true;
    case BINARY_POWER: return big_power(result, a, b);
    default: return big_shift(op, result, a, b);
    }
}

Value int_binary(BinaryOp op, Value left, Value right) {
    if (!is_int(left) || !is_int(right) || !(int_type.binary_ops & OP_BIT(op)))
        return retain(NOT_IMPLEMENTED);
    if (op == BINARY_DIVMOD)
        return divmod_by(int_binary, left, right);
    Value unboxed = unboxed_binary(op, left, right);
    if (!is_null(unboxed))
        return unboxed;

    mpz_srcptr a = VIEW(left), b = VIEW(right);
    if (op == BINARY_DIVIDE)
        return big_true_divide(a, b);
    if (op == BINARY_POWER && mpz_sgn(b) < 0)
        return float_binary(op, left, right);
    SCRATCH(result);
    return big_binary(op, result, a, b) ? int_from_big(result) : NULL_VALUE;
}

// Has no branch on the sign of an unboxed int, which would be a guard.
static Value int_absolute(Value self) {
    if (is_object(self))
        return mpz_sgn(VIEW(self)) < 0 ? int_unary(UNARY_NEGATIVE, self) : int_exact(self);
    if (!self.ref && int_value(self) != INT64_MIN)
        return int_of(labs(int_value(self)));
    number_need(as_number(self));
    Value sign_mask = unboxed_binary(BINARY_SHIFT_RIGHT, self, int_of(63));
    return int_binary(BINARY_SUBTRACT, unboxed_binary(BINARY_XOR, self, sign_mask), sign_mask);
}

Value int_unary(UnaryOp op, Value self) {
    switch (op) {
    case UNARY_NEGATIVE: return int_binary(BINARY_SUBTRACT, int_of(0), self);
    case UNARY_INVERT: return int_binary(BINARY_SUBTRACT, int_of(-1), self);
    case UNARY_ABSOLUTE: return int_absolute(self);
    default: return int_exact(self);
    }
}

Value int_compare(CompareOp op, Value self, Value other) {
    if (!is_int(other))
        return retain(NOT_IMPLEMENTED);
    if (is_number(self) && is_number(other))
        return bool_of(number_compare(op, as_number(self), as_number(other)));
    return bool_of(order_satisfies(op, mpz_cmp(VIEW(self), VIEW(other))));
}

int int_truth(Value self) {
    return bool_value(int_compare(COMPARE_NE, self, int_of(0)));
}

Value int_power_modulo(Value base, Value exponent, Value modulus) {
    if (!is_int(base) || !is_int(exponent) || !is_int(modulus))
        return raise_error(&TypeError,
                           "pow() 3rd argument not allowed unless all arguments are integers");
    mpz_srcptr b = VIEW(base), e = VIEW(exponent), m = VIEW(modulus);
    if (!mpz_sgn(m))
        return raise_error(&ValueError, "pow() 3rd argument cannot be 0");
    SCRATCH(result);
    if (mpz_sgn(e) < 0 && !mpz_invert(result, b, m))
        return raise_error(&ValueError, "base is not invertible for the given modulus");
    mpz_powm(result, b, e, m);
    mpz_fdiv_r(result, result, m);
    return int_from_big(result);
}

// `number_binary` declined two floats: the result is an error, or a complex power.
static Value beyond_floats(BinaryOp op, double a, double b) {
    switch (op) {
    case BINARY_DIVIDE: return raise_error(&ZeroDivisionError, "float division by zero");
    case BINARY_FLOOR_DIVIDE:
        return raise_error(&ZeroDivisionError, "float floor division by zero");
    case BINARY_REMAINDER: return raise_error(&ZeroDivisionError, "float modulo");
    default: break;
    }
    if (a == 0)
        return raise_error(&ZeroDivisionError, "0.0 cannot be raised to a negative power");
    if (a < 0 && b != floor(b))
        return complex_power((Complex){a}, (Complex){b});
    return raise_error(&OverflowError, "(34, 'Numerical result out of range')");
}

// Any int or float as an unboxed float.
static Value float_operand(Value v) {
    if (is_number(v))
        return float_from_number(v);
    if (is_float(v))
        return float_exact(v);
    double f;
    return int_to_double(v, &f) ? float_of(f) : NULL_VALUE;
}

Value float_binary(BinaryOp op, Value left, Value right) {
    if (!(is_float(left) || is_int(left)) || !(is_float(right) || is_int(right)) ||
        !(float_type.binary_ops & OP_BIT(op)))
        return retain(NOT_IMPLEMENTED);
    Value a = float_operand(left);
    Value b = is_null(a) ? NULL_VALUE : float_operand(right);
    if (is_null(b))
        return NULL_VALUE;
    if (op == BINARY_DIVMOD)
        return float_truth(b) ? divmod_by(float_binary, a, b)
                              : raise_error(&ZeroDivisionError, "float divmod()");
    Value result = unboxed_binary(op, a, b);
    return is_null(result) ? beyond_floats(op, float_value(a), float_value(b)) : result;
}

static double negate(double f) {
    return -f;
}

// Multiplying by -1 would leave the sign of a NaN as it was.
Value float_unary(UnaryOp op, Value self) {
    static const FloatFunction negative = {"-", negate}, absolute = {"abs", fabs};
    Value x = float_exact(self);
    if (op == UNARY_POSITIVE)
        return x;
    if (op == UNARY_INVERT)
        return raise_error(&TypeError, "bad operand type for unary ~: '%s'", type_name(self));
    const FloatFunction *function = op == UNARY_NEGATIVE ? &negative : &absolute;
    Number result;
    if (number_apply(function, as_number(x), &result))
        return value_of_number(result);
    return float_of(function->apply(float_value(x)));
}

Value float_compare(CompareOp op, Value self, Value other) {
    Value a = float_exact(self), b = is_float(other) ? float_exact(other) : other;
    if (is_number(b))
        return bool_of(number_compare(op, as_number(a), as_number(b)));
    if (!is_int(b))
        return retain(NOT_IMPLEMENTED);
    double f = float_value(a);
    if (isnan(f))
        return bool_of(op == COMPARE_NE);
    return bool_of(order_satisfies(op, -mpz_cmp_d(VIEW(b), f)));
}

int float_truth(Value self) {
    return bool_value(float_compare(COMPARE_NE, self, float_of(0)));
}
