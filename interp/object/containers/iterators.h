// The iterators that most loops use, laid open so that the dispatch loop can step them in line.
#pragma once

#include "interp/object/list.h"
#include "interp/object/tuple.h"

// Of a list, a tuple, or anything with `__getitem__`.
typedef struct {
    Object head;
    Value sequence; // null once it has ended
    size_t index;
} Forward;

// Of a range whose bounds are machine ints.
typedef struct {
    Object head;
    uint64_t next, step, remaining; // unsigned, since the step past the last term may wrap
} RangeIterator;

extern Type list_iterator_type, tuple_iterator_type, range_iterator_type;

static inline Value range_iterator_next(Value self) {
    RangeIterator *iterator = as_object(self);
    if (!iterator->remaining)
        return NULL_VALUE;
    uint64_t term = iterator->next;
    iterator->next += iterator->step;
    iterator->remaining--;
    return int_of((int64_t)term);
}

// The items of a native list, or of an exact tuple if it is only to be read; or NULL. Passes no
// barrier.
ALWAYS_INLINE Value *items_of(const Value *sequence, bool to_change, size_t *length) {
    if (is_native_list(*sequence)) {
        const Values *items = &((List *)as_object(*sequence))->private_items;
        *length = items->count;
        return items->items;
    }
    if (to_change || !is_exactly(*sequence, &tuple_type))
        return NULL;
    Tuple *tuple = as_object(*sequence);
    *length = tuple->length;
    return tuple->items;
}

// Lends the next item of a native list or an exact tuple, and moves past it; or returns NULL and
// leaves the rest to the iterator's slot. Passes no barrier.
ALWAYS_INLINE const Value *forward_step(Forward *iterator) {
    size_t length = 0;
    const Value *items = items_of(&iterator->sequence, false, &length);
    return iterator->index < length ? &items[iterator->index++] : NULL;
}
