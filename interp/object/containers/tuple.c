#include "interp/object/tuple.h"

#include "interp/object/containers/sequence.h"
#include "interp/object/native.h"

static Tuple empty = {.head = IMMORTAL(&tuple_type)};

static Tuple *allocate(Type *type, size_t length) {
    Tuple *tuple = object_new(type, length * sizeof(Value));
    tuple->length = length;
    return tuple;
}

static Value filled(Tuple *tuple, const Value *items) {
    for (size_t i = 0; i < tuple->length; i++)
        tuple->items[i] = retain(items[i]);
    return value_of(tuple);
}

Tuple *tuple_blank(size_t length) {
    return length ? allocate(&tuple_type, length) : as_object(retain(value_of(&empty)));
}

Value tuple_new(const Value *items, size_t length) {
    return filled(tuple_blank(length), items);
}

Value tuple_from_iterable(Value iterable) {
    if (is_exactly(iterable, &tuple_type))
        return retain(iterable);
    OWNED Value list = is_native_list(iterable) ? retain(iterable) : list_from_iterable(iterable);
    if (is_null(list))
        return NULL_VALUE;
    Tuple *tuple = tuple_blank(list_length(as_object(list)));
    for (size_t i = 0; i < tuple->length; i++)
        tuple->items[i] = retain(list_item(as_object(list), i));
    return value_of(tuple);
}

static void tuple_visit(Object *self, Visit *visit, void *context) {
    Tuple *tuple = (Tuple *)self;
    for (size_t i = 0; i < tuple->length; i++)
        visit(&tuple->items[i], context);
}

// One lane of xxHash, with CPython's finish, so that sets of tuples iterate in the same order.
static bool tuple_hash(Value self, int64_t *hash) {
    const uint64_t prime1 = 11400714785074694791U, prime2 = 14029467366897019727U,
                   prime5 = 2870177450012600261U;
    const Tuple *tuple = as_tuple(self);
    uint64_t state = prime5;
    for (size_t i = 0; i < tuple->length; i++) {
        if (!hash_value(tuple->items[i], hash))
            return false;
        state += (uint64_t)*hash * prime2;
        state = (state << 31 | state >> 33) * prime1;
    }
    state += tuple->length ^ prime5 ^ 3527539;
    *hash = state == UINT64_MAX ? 1546275796 : (int64_t)state;
    return true;
}

static Value tuple_binary(BinaryOp op, Value left, Value right) {
    return sequence_binary(&tuple_type, op, left, right);
}

static Value tuple_construct(const Value *args) {
    Type *type = as_object(args[0]);
    OWNED Value plain = is_null(args[1]) ? tuple_new(NULL, 0) : tuple_from_iterable(args[1]);
    if (is_null(plain) || type == &tuple_type)
        return take(&plain);
    const Tuple *source = as_tuple(plain);
    return filled(allocate(type, source->length), source->items);
}

static Value tuple_getnewargs(const Value *args) {
    const Tuple *self = as_tuple(args[0]);
    OWNED Value plain = tuple_new(self->items, self->length);
    return TUPLE(plain);
}

Type tuple_type = {
    NATIVE_TYPE("tuple", Tuple),
    .flags = TYPE_SUBCLASSABLE | TYPE_SEQUENCE | TYPE_MATCHES_SELF | TYPE_GENERIC,
    .guard = GUARD_TYPE,
    .visit = tuple_visit,
    .repr = sequence_repr,
    .hash = tuple_hash,
    .compare = sequence_compare,
    .binary = tuple_binary,
    .binary_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_MULTIPLY),
    .length = sequence_length_value,
    .get_item = sequence_get_item,
    .contains = sequence_contains,
    .iter = tuple_iter,
    .methods =
        (const NativeDef[]){
            {"__new__", tuple_construct, "cls, iterable=, /", PURE},
            {"__getnewargs__", tuple_getnewargs, "self, /", PURE},
            {"count", sequence_count, "self, value, /", PURE},
            {"index", sequence_index, "self, value, start=, stop=, /", PURE},
            {0},
        },
};
