// `torch.Size`, the type of `Tensor.shape`: a tuple of ints whose slices, sums and repetitions are
// sizes too. It has a tuple's layout, and so its barriers.
#include "interp/object/containers/iterators.h"
#include "interp/object/containers/sequence.h"
#include "interp/object/int.h"
#include "interp/object/interpreter.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "src/frameworks/torch/dialect.h"

Value torch_size_from(Value sizes) {
    OWNED Value given = sizes;
    if (is_null(given) || !(is_list(given) || is_tuple(given)))
        return take(&given);
    size_t length = sequence_length(given);
    Tuple *size = object_new(&torch_size_type, length * sizeof(Value));
    for (; size->length < length; size->length++)
        size->items[size->length] = retain(sequence_item(given, size->length));
    return value_of(size);
}

// The same, but it converts what stands for an int, and refuses all else.
static Value size_of_ints(Value items) {
    OWNED Value given = items, sizes = list_new(NULL, 0);
    if (is_null(given) || identical(given, NOT_IMPLEMENTED))
        return take(&given);
    FOR_EACH (item, given) {
        if (!is_index(item))
            return raise_error(&TypeError, "torch.Size() takes ints, not %s", type_name(item));
        OWNED Value size = is_int(item) ? retain(item) : to_index(item);
        if (is_null(size))
            return NULL_VALUE;
        list_append(as_object(sizes), size);
    }
    return error_pending() ? NULL_VALUE : torch_size_from(take(&sizes));
}

static Value size_construct(const Value *args) {
    return size_of_ints(is_null(args[1]) ? tuple_new(NULL, 0) : retain(args[1]));
}

static Value size_repr(Value self) {
    OWNED Value list = list_from_iterable(self), items = to_repr(list);
    return is_null(items) ? NULL_VALUE : str_printf("torch.Size(%s)", str_text(items));
}

static Value size_binary(BinaryOp op, Value left, Value right) {
    return size_of_ints(sequence_binary(&tuple_type, op, left, right));
}

static Value size_get_item(Value self, Value key) {
    Value found = sequence_get_item(self, key);
    return is_slice(key) ? torch_size_from(found) : found;
}

static Value size_numel(const Value *args) {
    Value count = int_of(1);
    for (size_t i = 0; !is_null(count) && sequence_has(args[0], i); i++) {
        OWNED Value so_far = count;
        count = binary_op(BINARY_MULTIPLY, so_far, sequence_item(args[0], i));
    }
    return count;
}

static Value size_reduce(const Value *args) {
    OWNED Value items = tuple_from_iterable(args[0]), arguments = TUPLE(items);
    return TUPLE(value_of(&torch_size_type), arguments);
}

static void size_visit(Object *self, Visit *visit, void *context) {
    tuple_type.visit(self, visit, context);
}

static bool size_hash(Value self, int64_t *hash) {
    return tuple_type.hash(self, hash);
}

Type torch_size_type = {
    NATIVE_TYPE("Size", Tuple),
    .module = "torch",
    .base = &tuple_type,
    .flags = TYPE_SEQUENCE | TYPE_MATCHES_SELF,
    .guard = GUARD_TYPE,
    .visit = size_visit,
    .repr = size_repr,
    .hash = size_hash,
    .compare = sequence_compare,
    .binary = size_binary,
    .binary_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_MULTIPLY),
    .length = sequence_length_value,
    .get_item = size_get_item,
    .contains = sequence_contains,
    .iter = tuple_iter,
    .methods =
        (const NativeDef[]){
            {"__new__", size_construct, "cls, iterable=, /", PURE},
            {"__reduce__", size_reduce, "self, /", PURE},
            {"numel", size_numel, "self, /", PURE},
            {0},
        },
};
