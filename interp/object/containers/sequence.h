// What lists and tuples share. A `sequence` here is an instance of either, or of a subclass, whose
// overrides are ignored. Python code that runs meanwhile may shrink a list, so loops ask
// `sequence_has` at every step and retain the item in hand.
#pragma once

#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/tuple.h"

static inline bool sequence_is_list(Value sequence) {
    return native_of(type_of(sequence))->flags & TYPE_NATIVE_LIST;
}

// Symbolic if it can be.
static inline Number sequence_length_number(Value sequence) {
    return sequence_is_list(sequence) ? list_length_number(as_object(sequence))
                                      : number_of_int((int64_t)as_tuple(sequence)->length);
}

static inline size_t sequence_length(Value sequence) {
    return (size_t)number_pin(sequence_length_number(sequence)).unguarded.i;
}

// Guards the answer, not the length.
static inline bool sequence_has(Value sequence, size_t index) {
    Number length = sequence_length_number(sequence);
    if (UNLIKELY(length.ref))
        return number_compare(COMPARE_LT, number_of_int((int64_t)index), length);
    return index < (size_t)length.unguarded.i;
}

// Lends an item that the sequence has.
static inline Value sequence_item(Value sequence, size_t index) {
    return sequence_is_list(sequence) ? list_item(as_object(sequence), index)
                                      : as_tuple(sequence)->items[index];
}

// Whether `to_index` takes it.
bool is_index(Value v);

// Turns a subscript, which may count from the end, into an index that the sequence has. `what`
// opens the IndexError.
bool sequence_locate(Value sequence, Value key, const char *what, Number *index);

// An index as `insert` and `index` take it: from the end if negative, and then at least 0.
bool sequence_bound(Value sequence, Value bound, size_t *index);

// The position of the first item in [from, to) that equals `item`; answers whether there is one.
int sequence_find(Value sequence, Value item, size_t from, size_t to, size_t *index);

// How often `sequence * factor` repeats it: 0 if the result is empty.
bool sequence_repeat_count(Value sequence, Value factor, size_t *count);

// An operand with a reflected `+` or `*` of its own, as a tensor or its shape has, goes before
// concatenation and repetition, even in place. Returns its result, or NOT_IMPLEMENTED.
Value sequence_defer(BinaryOp op, Value sequence, Value other);

// Slots.
Value sequence_repr(Value self);
Value sequence_compare(CompareOp op, Value self, Value other);
Value sequence_binary(Type *type, BinaryOp op, Value left, Value right);
Value sequence_length_value(Value self);
Value sequence_get_item(Value self, Value key);
int sequence_contains(Value self, Value item);

// Methods.
Value sequence_index(const Value *args);
Value sequence_count(const Value *args);

// In sequence_iterators.c.
Value list_iter(Value self);
Value list_reversed(const Value *args);
Value tuple_iter(Value self);
