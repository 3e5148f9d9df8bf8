// The types `int` and `bool`.
#include "interp/object/bytes.h"
#include "interp/object/numbers/numbers.h"

static Value int_repr(Value self) {
    return int_to_text(self, 10);
}

static bool int_hash(Value self, int64_t *hash) {
    if (is_object(self)) {
        mpz_srcptr z = VIEW(self);
        *hash = signed_hash(mpz_tdiv_ui(z, HASH_MODULUS), mpz_sgn(z) < 0);
    } else {
        int64_t i = int_value(self);
        *hash = signed_hash((i < 0 ? -(uint64_t)i : (uint64_t)i) % HASH_MODULUS, i < 0);
    }
    return true;
}

static bool int_same(const Object *a, const Object *b) {
    return mpz_cmp(VIEW(value_of(a)), VIEW(value_of(b))) == 0;
}

static bool is_text(Value v) {
    return is_str(v) || is_bytes_like(v);
}

// `int(x)`.
static Value convert(Value x) {
    if (x.tag == TAG_INT)
        return x;
    if (x.tag == TAG_FLOAT)
        return float_truncated(x);

    OWNED Value whole = call_special(x, NAME("__int__"), NO_ARGS);
    if (!is_null(whole))
        return is_int(whole) ? int_exact(whole)
                             : raise_error(&TypeError, "__int__ returned non-int (type %s)",
                                           type_name(whole));
    if (error_pending())
        return NULL_VALUE;
    if (!is_null(type_lookup(type_of(x), NAME("__index__"))))
        return to_index(x);
    whole = call_special(x, NAME("__trunc__"), NO_ARGS);
    if (!is_null(whole))
        return to_index(whole);
    if (error_pending())
        return NULL_VALUE;
    if (is_text(x))
        return int_parse(x, 10);
    return raise_error(
        &TypeError,
        "int() argument must be a string, a bytes-like object or a real number, not '%s'",
        type_name(x));
}

static Value convert_in_base(Value x, Value base) {
    if (is_null(x))
        return raise_error(&TypeError, "int() missing string argument");
    OWNED Value index = to_index(base);
    if (is_null(index))
        return NULL_VALUE;
    int64_t radix = is_object(index) ? -1 : int_value(index);
    if (radix != 0 && (radix < 2 || radix > 36))
        return raise_error(&ValueError, "int() base must be >= 2 and <= 36, or 0");
    if (!is_text(x))
        return raise_error(&TypeError, "int() can't convert non-string with explicit base");
    return int_parse(x, (int)radix);
}

static Value int_new(const Value *args) {
    Type *type = as_object(args[0]);
    Value x = args[1], base = args[2];
    if (type == &bool_type)
        return raise_error(&TypeError, "int.__new__(bool) is not safe, use bool.__new__()");
    if (is_number(x))
        number_need(as_number(x));
    OWNED Value exact = !is_null(base) ? convert_in_base(x, base)
                        : is_null(x)   ? int_of(0)
                                       : convert(x);
    return is_null(exact) || type == &int_type ? take(&exact) : int_boxed(type, VIEW(exact));
}

static Value int_itself(const Value *args) {
    return int_exact(args[0]);
}

static Value int_float(const Value *args) {
    if (is_number(args[0]))
        return float_from_number(args[0]);
    double f;
    return int_to_double(args[0], &f) ? float_of(f) : NULL_VALUE;
}

static Value int_round(const Value *args) {
    OWNED Value places = is_given(args[1]) ? to_index(args[1]) : int_of(0);
    if (is_null(places))
        return NULL_VALUE;
    mpz_srcptr digits = VIEW(places);
    if (mpz_sgn(digits) >= 0)
        return int_exact(args[0]);
    mpz_srcptr z = VIEW(args[0]);
    if (mpz_cmpabs_ui(digits, mpz_sizeinbase(z, 10)) > 0)
        return int_of(0);
    SCRATCH(unit);
    SCRATCH(result);
    mpz_ui_pow_ui(unit, 10, mpz_get_ui(digits));
    big_divide_nearest(result, z, unit);
    mpz_mul(result, result, unit);
    return int_from_big(result);
}

// Takes the place of the slot's method, which has no modulus.
static Value int_pow(const Value *args) {
    if (!is_given(args[2]))
        return int_binary(BINARY_POWER, args[0], args[1]);
    if (!is_int(args[1]) || !is_int(args[2]))
        return retain(NOT_IMPLEMENTED);
    return int_power_modulo(args[0], args[1], args[2]);
}

static Value int_bit_length(const Value *args) {
    return int_of((int64_t)big_bit_length(VIEW(args[0])));
}

static Value int_bit_count(const Value *args) {
    SCRATCH(magnitude);
    mpz_abs(magnitude, VIEW(args[0]));
    return int_of((int64_t)mpz_popcount(magnitude));
}

static Value int_as_integer_ratio(const Value *args) {
    OWNED Value exact = int_exact(args[0]);
    return TUPLE(exact, int_of(1));
}

static Value int_getnewargs(const Value *args) {
    OWNED Value exact = int_exact(args[0]);
    return TUPLE(exact);
}

typedef struct {
    int order; // as GMP has it: 1 for big-endian, -1 for little
    int is_signed;
} ByteLayout;

static bool read_layout(Value byteorder, Value is_signed, ByteLayout *layout) {
    if (!is_null(byteorder) && !is_str(byteorder))
        return fail(&TypeError, "argument 'byteorder' must be str, not %s", type_name(byteorder));
    if (is_null(byteorder) || str_equal(as_str(byteorder), as_str(NAME("big"))))
        layout->order = 1;
    else if (str_equal(as_str(byteorder), as_str(NAME("little"))))
        layout->order = -1;
    else
        return fail(&ValueError, "byteorder must be either 'little' or 'big'");
    layout->is_signed = is_null(is_signed) ? 0 : truth(is_signed);
    return layout->is_signed >= 0;
}

static Value int_to_bytes(const Value *args) {
    int64_t length = 1;
    ByteLayout layout = {0};
    if ((!is_null(args[1]) && !to_int64(args[1], &length)) ||
        !read_layout(args[2], args[3], &layout))
        return NULL_VALUE;
    if (length < 0)
        return raise_error(&ValueError, "length argument must be non-negative");
    if (!check_room_for(length, 2))
        return NULL_VALUE;

    // A negative number is written as its complement, with every bit then flipped.
    SCRATCH(z);
    mpz_set(z, VIEW(args[0]));
    bool negative = mpz_sgn(z) < 0;
    if (negative && !layout.is_signed)
        return raise_error(&OverflowError, "can't convert negative int to unsigned");
    if (negative)
        mpz_com(z, z);
    size_t bits = big_bit_length(z), size = length;
    if (bits && bits + layout.is_signed > 8 * size)
        return raise_error(&OverflowError, "int too big to convert");

    char *bytes = xcalloc(size + 1, 1);
    mpz_export(layout.order > 0 ? bytes + size - (bits + 7) / 8 : bytes, NULL, layout.order, 1, 0,
               0, z);
    for (size_t i = 0; negative && i < size; i++)
        bytes[i] = (char)~bytes[i];
    Value result = bytes_new(bytes, size);
    free(bytes);
    return result;
}

static Value int_from_bytes(const Value *args) {
    ByteLayout layout = {0};
    if (!read_layout(args[2], args[3], &layout))
        return NULL_VALUE;
    if (is_int(args[1]) || is_str(args[1]))
        return raise_error(&TypeError, "cannot convert '%s' object to bytes", type_name(args[1]));
    OWNED Value source = bytes_from_object(args[1]);
    if (is_null(source))
        return NULL_VALUE;
    const Bytes *bytes = as_object(source);
    SCRATCH(z);
    mpz_import(z, bytes->size, layout.order, 1, 0, 0, bytes->bytes);
    if (layout.is_signed && bytes->size && mpz_tstbit(z, 8 * bytes->size - 1))
        mpz_cdiv_r_2exp(z, z, 8 * bytes->size);
    OWNED Value exact = int_from_big(z);
    return is_null(exact) ? NULL_VALUE : call(args[0], ARGS(exact));
}

static Value get_zero(Value self) {
    return int_of(0);
}

static Value get_one(Value self) {
    return int_of(1);
}

static const NativeDef int_methods[] = {
    {"__new__", int_new, "cls, x=, /, base=", PURE},
    {"__int__", int_itself, "self, /", PURE},
    {"__index__", int_itself, "self, /", PURE},
    {"__trunc__", int_itself, "self, /", PURE},
    {"__floor__", int_itself, "self, /", PURE},
    {"__ceil__", int_itself, "self, /", PURE},
    {"__float__", int_float, "self, /", PURE},
    {"__pow__", int_pow, "self, value, mod=, /", PURE},
    {"__round__", int_round, "self, ndigits=, /", PURE},
    {"__format__", int_format, "self, format_spec, /", PURE},
    {"__getnewargs__", int_getnewargs, "self, /", PURE},
    {"conjugate", int_itself, "self, /", PURE},
    {"bit_length", int_bit_length, "self, /", PURE},
    {"bit_count", int_bit_count, "self, /", PURE},
    {"as_integer_ratio", int_as_integer_ratio, "self, /", PURE},
    {"to_bytes", int_to_bytes, "self, /, length=, byteorder=, *, signed=", PURE},
    {"from_bytes", int_from_bytes, "cls, /, bytes, byteorder=, *, signed=", PURE, CLASS_METHOD},
    {0},
};

static const PropertyDef int_properties[] = {
    {"real", int_exact},
    {"imag", get_zero},
    {"numerator", int_exact},
    {"denominator", get_one},
    {0},
};

#define INT_SLOTS                                                                     \
    .hash = int_hash, .truth = int_truth, .compare = int_compare, .unary = int_unary, \
    .binary_ops = (OP_BIT(BINARY_OP_COUNT) - 1) & ~OP_BIT(BINARY_MATMUL),             \
    .unary_ops = OP_BIT(UNARY_OP_COUNT) - 1

Type int_type = {
    NATIVE_TYPE("int", BigInt),
    INT_SLOTS,
    .flags = TYPE_SUBCLASSABLE | TYPE_SHARED | TYPE_MATCHES_SELF,
    .guard = GUARD_CONTENTS,
    .same = int_same,
    .repr = int_repr,
    .binary = int_binary,
    .methods = int_methods,
    .properties = int_properties,
};

static Value bool_new(const Value *args) {
    return bool_from_answer(is_null(args[1]) ? 0 : truth(args[1]));
}

static Value bool_repr(Value self) {
    return retain(int_truth(self) ? NAME("True") : NAME("False"));
}

static Value bool_binary(BinaryOp op, Value left, Value right) {
    Value result = int_binary(op, left, right);
    bool is_logical = op == BINARY_AND || op == BINARY_OR || op == BINARY_XOR;
    return is_logical && is_bool(left) && is_bool(right) ? bool_of(int_truth(result)) : result;
}

static const NativeDef bool_methods[] = {
    {"__new__", bool_new, "cls, x=, /", PURE},
    {0},
};

Type bool_type = {
    NATIVE_TYPE("bool", BigInt), INT_SLOTS,
    .base = &int_type,           .flags = TYPE_SHARED | TYPE_MATCHES_SELF,
    .repr = bool_repr,           .binary = bool_binary,
    .methods = bool_methods,
};
