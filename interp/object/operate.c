// Operators, truth, identity and hashing.
#include "interp/object/class.h"
#include "interp/object/int.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

// A method that is missing declines.
static Value try_special(Value self, Value name, Value other) {
    Value result = call_special(self, name, ARGS(other));
    return is_null(result) && !error_pending() ? retain(NOT_IMPLEMENTED) : result;
}

// Releases a result that declines, and says that it did.
static bool declined(Value result) {
    if (!is_not_implemented(result))
        return false;
    release(result);
    return true;
}

static Value try_binary(BinaryOp op, OperatorSide side, Value left, Value right) {
    Value self = side == REFLECTED ? right : left;
    const Type *type = type_of(self);
    if (is_open(type))
        return try_special(self, binary_method_name(op, side), side == REFLECTED ? left : right);
    if (!((side == IN_PLACE ? type->inplace_ops : type->binary_ops) & OP_BIT(op)))
        return retain(NOT_IMPLEMENTED);
    return (side == IN_PLACE ? type->inplace : type->binary)(op, left, right);
}

// A subclass on the right that has its own reflected method is asked first, as is a native
// kind of tuple.
static bool right_goes_first(Type *left, Type *right, BinaryOp op) {
    if (!is_class(right))
        return left == &tuple_type && right->base == left;
    Value method = binary_method_name(op, REFLECTED);
    return is_subtype(right, left) &&
           !identical(type_lookup(right, method), type_lookup(left, method));
}

static Value dispatch_binary(BinaryOp op, Value left, Value right, const char *suffix) {
    Type *a = type_of(left), *b = type_of(right);
    bool reflect = a != b;
    Value result;
    if (reflect && right_goes_first(a, b, op)) {
        if (!declined(result = try_binary(op, REFLECTED, left, right)))
            return result;
        reflect = false;
    }
    if (!declined(result = try_binary(op, FORWARD, left, right)))
        return result;
    if (reflect && !declined(result = try_binary(op, REFLECTED, left, right)))
        return result;
    return raise_error(&TypeError, "unsupported operand type(s) for %s%s: '%s' and '%s'",
                       op == BINARY_POWER && !*suffix ? "** or pow()" : binary_symbols[op], suffix,
                       a->name, b->name);
}

// Two bools may give a bool, which their type sees to.
static inline bool compute_unboxed(BinaryOp op, Value left, Value right, Number *result) {
    return is_number(left) && is_number(right) && !is_bool(left) &&
           number_binary(op, as_number(left), as_number(right), result);
}

Value binary_op(BinaryOp op, Value left, Value right) {
    Number number;
    return compute_unboxed(op, left, right, &number) ? value_of_number(number)
                                                     : dispatch_binary(op, left, right, "");
}

Value inplace_op(BinaryOp op, Value left, Value right) {
    Number number;
    if (compute_unboxed(op, left, right, &number))
        return value_of_number(number);
    Value result = try_binary(op, IN_PLACE, left, right);
    return declined(result) ? dispatch_binary(op, left, right, "=") : result;
}

Value unary_op(UnaryOp op, Value operand) {
    const Type *type = type_of(operand);
    Value result = is_open(type) ? call_special(operand, unary_method_name(op), NO_ARGS)
                   : type->unary_ops & OP_BIT(op) ? type->unary(op, operand)
                                                  : NULL_VALUE;
    if (is_null(result) ? error_pending() : is_open(type) || !declined(result))
        return result;
    return raise_error(&TypeError, "bad operand type for %s%s: '%s'",
                       op == UNARY_ABSOLUTE ? "" : "unary ", unary_symbols[op], type->name);
}

static Value try_compare(CompareOp op, Value self, Value other) {
    const Type *type = type_of(self);
    if (is_open(type))
        return try_special(self, compare_method_name(op), other);
    return type->compare ? type->compare(op, self, other) : retain(NOT_IMPLEMENTED);
}

Value compare_op(CompareOp op, Value left, Value right) {
    static const CompareOp mirror[] = {
        [COMPARE_LT] = COMPARE_GT, [COMPARE_LE] = COMPARE_GE, [COMPARE_EQ] = COMPARE_EQ,
        [COMPARE_NE] = COMPARE_NE, [COMPARE_GT] = COMPARE_LT, [COMPARE_GE] = COMPARE_LE,
    };
    if (is_number(left) && is_number(right))
        return bool_of(number_compare(op, as_number(left), as_number(right)));
    if (is_exactly(left, &str_type) && is_exactly(right, &str_type) &&
        (op == COMPARE_EQ || op == COMPARE_NE))
        return bool_of(str_equal(as_str(left), as_str(right)) == (op == COMPARE_EQ));
    if (!check_stack())
        return NULL_VALUE;
    Type *a = type_of(left), *b = type_of(right);
    bool right_first = a != b && is_class(b) && is_subtype(b, a);
    Value result;
    if (right_first && !declined(result = try_compare(mirror[op], right, left)))
        return result;
    if (!declined(result = try_compare(op, left, right)))
        return result;
    if (!right_first && !declined(result = try_compare(mirror[op], right, left)))
        return result;
    if (op == COMPARE_EQ || op == COMPARE_NE)
        return bool_of(identical(left, right) == (op == COMPARE_EQ));
    return raise_error(&TypeError, "'%s' not supported between instances of '%s' and '%s'",
                       compare_symbols[op], a->name, b->name);
}

int compare_bool(CompareOp op, Value left, Value right) {
    OWNED Value result = compare_op(op, left, right);
    return is_null(result) ? -1 : is_bool(result) ? bool_value(result) : truth(result);
}

int equivalent(Value a, Value b) {
    // Two floats are the same only if they are equal, or NaN. Asking in that order pins neither.
    if (is_number(a) && is_number(b))
        return number_compare(COMPARE_EQ, as_number(a), as_number(b)) ||
               (number_compare(COMPARE_NE, as_number(a), as_number(a)) && identical(a, b));
    return identical(a, b) ? 1 : compare_bool(COMPARE_EQ, a, b);
}

static inline int is_nonzero(Value length) {
    return is_null(length) ? -1 : number_compare(COMPARE_NE, as_number(length), number_of_int(0));
}

int truth(Value v) {
    if (is_number(v))
        return is_nonzero(v);
    Type *type = type_of(v);
    if (!is_open(type))
        return type->truth ? type->truth(v) : type->length ? is_nonzero(type->length(v)) : 1;

    OWNED Value answer = call_special(v, NAME("__bool__"), NO_ARGS);
    if (is_bool(answer))
        return bool_value(answer);
    if (!is_null(answer))
        fail(&TypeError, "__bool__ should return bool, returned %s", type_name(answer));
    if (error_pending())
        return -1;
    return is_null(type_lookup(type, NAME("__len__"))) ? 1 : is_nonzero(length_value(v));
}

bool identical(Value a, Value b) {
    if (a.tag != b.tag || type_of(a) != type_of(b))
        return false;
    if (a.tag == TAG_INT)
        return number_compare(COMPARE_EQ, as_number(a), as_number(b));
    if (is_nan_value(a) && is_nan_value(b)) // no guard looks at their serial numbers
        trace_breaks(BREAK_IDENTITY, "nan");
    if (!is_object(a) || (type_of(a)->flags & TYPE_SHARED))
        return value_same(pinned(a), pinned(b));
    bool same = as_object(a) == as_object(b);
    if (is_tracing())
        barriers->compared_identity(a, b, same);
    return same || (is_exactly(a, &tuple_type) && !as_tuple(a)->length && !as_tuple(b)->length);
}

static bool tuples_same(const Tuple *a, const Tuple *b) {
    bool same = a->length == b->length;
    for (size_t i = 0; same && i < a->length; i++)
        same = value_same(a->items[i], b->items[i]);
    return same;
}

bool value_same(Value a, Value b) {
    if (a.tag != b.tag)
        return false;
    if (a.tag < TAG_BOOL || a.raw.i == b.raw.i)
        return true;
    const Type *type = type_of(a);
    if (!is_object(a) || type != type_of(b) || is_class(type))
        return false;
    if (type == &str_type)
        return str_equal(as_object(a), as_object(b));
    if (type == &tuple_type)
        return tuples_same(as_object(a), as_object(b));
    return type->same && !(type->flags & TYPE_UNHASHABLE) && type->same(as_object(a), as_object(b));
}

static bool hash_by_method(Value v, int64_t *hash) {
    OWNED Value result = call_special(v, NAME("__hash__"), NO_ARGS);
    if (is_null(result))
        return false;
    if (!is_int(result))
        return fail(&TypeError, "__hash__ method should return an integer");
    if (is_object(result))
        return int_type.hash(result, hash);
    *hash = int_value(result) == -1 ? -2 : int_value(result);
    return true;
}

bool hash_value(Value v, int64_t *hash) {
    if (v.tag == TAG_INT)
        return int_type.hash(v, hash);
    Type *type = type_of(v);
    if (is_open(type) ? is_none(type_lookup(type, NAME("__hash__")))
                      : type->flags & TYPE_UNHASHABLE)
        return fail(&TypeError, "unhashable type: '%s'", type->name);
    if (is_open(type))
        return hash_by_method(v, hash);
    return check_stack() && (type->hash ?: default_hash)(v, hash);
}
