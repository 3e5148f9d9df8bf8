// Lists. These accessors are the barriers; list_methods.c builds Python's list on them.
#pragma once

#include "interp/object/barrier.h"

typedef VEC(Value) Values;

struct List {
    Object head;
    Values private_items;
};

extern Type list_type;

static inline bool is_list(Value v) {
    return is_a(v, &list_type);
}

// Whether its items are all there is to reading it, since no program can have overridden that.
static inline bool is_native_list(Value v) {
    return is_object(v) && (v.raw.object->type->flags & TYPE_NATIVE_LIST);
}

// Symbolic if it can be.
static inline Number list_length_number(List *list) {
    return is_outside(list) ? barriers->list_length(list)
                            : number_of_int((int64_t)list->private_items.count);
}

static inline size_t list_length(List *list) {
    return (size_t)number_pin(list_length_number(list)).unguarded.i;
}

// Lends an item. The index is in range, and may be symbolic.
static inline Value list_item_at(List *list, Number index) {
    return is_outside(list) ? barriers->list_item(list, index)
                            : list->private_items.items[number_pin(index).unguarded.i];
}

static inline Value list_item(List *list, size_t index) {
    return list_item_at(list, number_of_int((int64_t)index));
}

// Depends on nothing that the list holds, not even its length.
static inline void list_append(List *list, Value item) {
    if (is_outside(list))
        barriers->list_append(list);
    vec_push(&list->private_items, retain(item));
}

// The items, for any other change. A trace then depends on all of them.
static inline Values *list_edit(List *list) {
    before_rewrite(list);
    return &list->private_items;
}

Value list_new(const Value *items, size_t length);
Value list_from_iterable(Value iterable);
bool list_extend(List *list, Value iterable);

// Stable. A null or None `key` is no key.
bool list_sort(List *list, Value key, bool reverse);

// Releases the values, and frees the array.
void values_free(Values *values);
