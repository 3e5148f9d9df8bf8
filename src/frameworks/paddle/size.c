// `paddle.Size`, the type of `Tensor.shape`: a list that also equals and joins tuples, and whose
// slices, sums and repetitions are sizes too. It has a list's layout, and so its barriers.
#include "interp/object/containers/sequence.h"
#include "interp/object/int.h"
#include "interp/object/interpreter.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "src/frameworks/paddle/dialect.h"

Value size_from_list(Value list) {
    if (is_exactly(list, &list_type))
        ((Object *)as_object(list))->type = &size_type;
    return list;
}

// A new list of the items of a list or tuple.
static Value items_as_list(Value sequence) {
    Value list = list_new(NULL, 0);
    for (size_t i = 0, length = sequence_length(sequence); i < length; i++)
        list_append(as_object(list), sequence_item(sequence, i));
    return list;
}

static Value size_repr(Value self) {
    OWNED Value items = sequence_repr(self);
    return is_null(items) ? NULL_VALUE : str_printf("paddle.Size(%s)", str_text(items));
}

// The messages of the library show a shape as those of interp/tensor do.
static Value size_format(const Value *args) {
    if (!is_str(args[1]) || str_text(args[1])[0])
        return raise_error(&TypeError, "unsupported format string passed to Size.__format__");
    return running_role() == ROLE_FRAMEWORK ? sequence_repr(args[0]) : size_repr(args[0]);
}

static Value size_compare(CompareOp op, Value self, Value other) {
    if (!is_tuple(other) || (op != COMPARE_EQ && op != COMPARE_NE))
        return sequence_compare(op, self, other);
    OWNED Value items = items_as_list(other);
    return sequence_compare(op, self, items);
}

static Value size_binary(BinaryOp op, Value left, Value right) {
    Value other = is_exactly(left, &size_type) ? right : left;
    if (op == BINARY_MULTIPLY && is_tensor(other)) {
        OWNED Value times = to_index(other);
        return is_null(times) ? NULL_VALUE : size_binary(op, is_tensor(left) ? right : left, times);
    }
    if (op == BINARY_MULTIPLY) {
        Value product = sequence_binary(&list_type, op, left, right);
        return is_index(other) && !is_class(type_of(other)) ? size_from_list(product) : product;
    }
    if (is_tensor(other))
        return raise_error(&TypeError, "can only concatenate a list or a tuple to a Size");
    if (!is_list(other) && !is_tuple(other))
        return retain(NOT_IMPLEMENTED);
    OWNED Value sum = items_as_list(left), rest = items_as_list(right);
    return list_extend(as_object(sum), rest) ? size_from_list(take(&sum)) : NULL_VALUE;
}

static Value size_get_item(Value self, Value key) {
    Value found = sequence_get_item(self, key);
    return is_slice(key) ? size_from_list(found) : found;
}

static Value size_construct(const Value *args) {
    return size_from_list(list_new(NULL, 0));
}

static Value size_init(const Value *args) {
    OWNED Value sizes = list_new(NULL, 0);
    if (!is_null(args[1]))
        FOR_EACH (item, args[1]) {
            if (!is_index(item))
                return raise_error(&TypeError, "paddle.Size() takes ints, not %s", type_name(item));
            OWNED Value size = is_int(item) ? retain(item) : to_index(item);
            if (is_null(size))
                return NULL_VALUE;
            list_append(as_object(sizes), size);
        }
    if (error_pending())
        return NULL_VALUE;
    Values *items = list_edit(as_object(args[0])), old = *items;
    *items = *list_edit(as_object(sizes));
    *list_edit(as_object(sizes)) = old;
    return NONE;
}

static Value size_numel(const Value *args) {
    Value count = int_of(1);
    for (size_t i = 0; !is_null(count) && sequence_has(args[0], i); i++) {
        OWNED Value so_far = count, size = retain(sequence_item(args[0], i));
        count = binary_op(BINARY_MULTIPLY, so_far, size);
    }
    return count;
}

static Value size_reduce(const Value *args) {
    OWNED Value items = items_as_list(args[0]), arguments = tuple_new(&items, 1);
    return tuple_new((Value[]){value_of(&size_type), arguments}, 2);
}

static void size_visit(Object *self, Visit *visit, void *context) {
    list_type.visit(self, visit, context);
}

static void size_destroy(Object *self) {
    list_type.destroy(self);
}

static void size_copy(Object *copy) {
    list_type.copy(copy);
}

static bool size_set_item(Value self, Value key, Value value) {
    return list_type.set_item(self, key, value);
}

static Value size_repeat_in_place(BinaryOp op, Value self, Value other) {
    return list_type.inplace(op, self, other);
}

// As in Paddle, `+=` makes a new one, whichever side it is on.
Type size_type = {
    NATIVE_TYPE("Size", List),
    .module = "paddle",
    .base = &list_type,
    .flags = TYPE_UNHASHABLE | TYPE_SEQUENCE | TYPE_MATCHES_SELF | TYPE_NATIVE_LIST,
    .guard = GUARD_TYPE,
    .visit = size_visit,
    .destroy = size_destroy,
    .copy = size_copy,
    .repr = size_repr,
    .compare = size_compare,
    .binary = size_binary,
    .inplace = size_repeat_in_place,
    .binary_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_MULTIPLY),
    .inplace_ops = OP_BIT(BINARY_MULTIPLY),
    .length = sequence_length_value,
    .get_item = size_get_item,
    .set_item = size_set_item,
    .contains = sequence_contains,
    .iter = list_iter,
    .methods =
        (const NativeDef[]){
            {"__new__", size_construct, "cls, /, *args", PURE},
            {"__init__", size_init, "self, iterable=, /", PURE},
            {"__format__", size_format, "self, format_spec, /", PURE},
            {"__reduce__", size_reduce, "self, /", PURE},
            {"numel", size_numel, "self, /", PURE},
            {0},
        },
};
