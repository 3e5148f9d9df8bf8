// Tuples.
#pragma once

#include "interp/object/barrier.h"

struct Tuple {
    Object head;
    size_t length;
    Value items[];
};

extern Type tuple_type;

static inline bool is_tuple(Value v) {
    return is_a(v, &tuple_type);
}

// Whether its instances are immutable, and no program can tell two equal ones apart.
static inline bool is_value_type(const Type *type) {
    return type == &tuple_type ||
           (!is_class(type) && type->same && !(type->flags & TYPE_UNHASHABLE));
}

// Lends the items. For a tuple from outside a trace, that is a copy whose items have been loaded,
// so use `v`, not the result, wherever the tuple itself is meant.
static inline Tuple *as_tuple(Value v) {
    return UNLIKELY(v.ref) ? barriers->open_tuple(v) : as_object(v);
}

// A tuple of nulls, for the caller to fill with values that it owns.
Tuple *tuple_blank(size_t length);

Value tuple_new(const Value *items, size_t length);
Value tuple_from_iterable(Value iterable);

#define TUPLE(...) \
    tuple_new((const Value[]){__VA_ARGS__}, sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value))
