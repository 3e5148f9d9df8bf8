// Iterators that walk by index. Each drops its sequence at the end, so that it stays exhausted
// even if the sequence grows.
#include "interp/object/builtin_types.h"
#include "interp/object/containers/iterators.h"
#include "interp/object/containers/sequence.h"
#include "interp/object/native.h"
#include "interp/object/str.h"

typedef struct {
    Object head;
    Value sequence;
    Value remaining; // starts as the length, so it may be symbolic
} Backward;

static Value finish(Value *sequence) {
    replace(sequence, NULL_VALUE);
    return NULL_VALUE;
}

// Asks the sequence's own `__getitem__`, which ends the iteration by raising.
static Value subscript(Value *sequence, Value index) {
    OWNED Value held = retain(*sequence);
    Value item = get_item(held, index);
    if (is_null(item) && (error_catch(&IndexError) || error_catch(&StopIteration)))
        return finish(sequence);
    return item;
}

static Value forward_new(Type *type, Value sequence) {
    Forward *iterator = object_new(type, 0);
    iterator->sequence = retain(sequence);
    return value_of(iterator);
}

__attribute__((noinline)) static Value forward_next_guarded(Forward *iterator) {
    if (is_null(iterator->sequence) || !sequence_has(iterator->sequence, iterator->index))
        return finish(&iterator->sequence);
    return retain(sequence_item(iterator->sequence, iterator->index++));
}

static Value forward_next(Value self) {
    const Value *item = is_tracing() ? NULL : forward_step(as_object(self));
    return item ? retain(*item) : forward_next_guarded(as_object(self));
}

static Value subscripting_next(Value self) {
    Forward *iterator = as_object(self);
    if (is_null(iterator->sequence))
        return NULL_VALUE;
    Value item = subscript(&iterator->sequence, int_of((int64_t)iterator->index));
    iterator->index += !is_null(item);
    return item;
}

#define FORWARD_TYPE(name, step) \
    { NATIVE_TYPE(name, Forward), .field_count = 1, .next = (step) }

Type list_iterator_type = FORWARD_TYPE("list_iterator", forward_next);
Type tuple_iterator_type = FORWARD_TYPE("tuple_iterator", forward_next);
static Type subscripting_type = FORWARD_TYPE("iterator", subscripting_next);

Value list_iter(Value self) {
    return forward_new(&list_iterator_type, self);
}

Value tuple_iter(Value self) {
    return forward_new(&tuple_iterator_type, self);
}

Value sequence_iterator_new(Value sequence) {
    return forward_new(&subscripting_type, sequence);
}

static Value backward_new(Type *type, Value sequence, Value length) {
    Backward *iterator = object_new(type, 0);
    iterator->sequence = retain(sequence);
    iterator->remaining = length;
    return value_of(iterator);
}

// Moves to the index before, and says whether there is one.
static bool step_back(Backward *iterator, Number *index) {
    *index = as_number(iterator->remaining);
    if (is_null(iterator->sequence) || !number_compare(COMPARE_GT, *index, number_of_int(0)))
        return false;
    number_binary(BINARY_SUBTRACT, *index, number_of_int(1), index);
    iterator->remaining = value_of_number(*index);
    return true;
}

static Value list_backward_next(Value self) {
    Backward *iterator = as_object(self);
    List *list = as_object(iterator->sequence);
    Number index;
    if (step_back(iterator, &index) && number_compare(COMPARE_LT, index, list_length_number(list)))
        return retain(list_item_at(list, index));
    return finish(&iterator->sequence);
}

static Type list_backward_type = {
    NATIVE_TYPE("list_reverseiterator", Backward),
    .field_count = 2,
    .next = list_backward_next,
};

Value list_reversed(const Value *args) {
    return backward_new(&list_backward_type, args[0], sequence_length_value(args[0]));
}

static Value reversed_next(Value self) {
    Backward *iterator = as_object(self);
    Number index;
    return step_back(iterator, &index) ? subscript(&iterator->sequence, value_of_number(index))
                                       : finish(&iterator->sequence);
}

static Value reversed_construct(const Value *args) {
    Value sequence = args[1];
    Value method = type_lookup(type_of(sequence), NAME("__reversed__"));
    if (is_given(method))
        return call_special(sequence, NAME("__reversed__"), NO_ARGS);
    if (is_none(method) || is_null(type_lookup(type_of(sequence), NAME("__getitem__"))))
        return raise_error(&TypeError, "'%s' object is not reversible", type_name(sequence));
    Value length = length_value(sequence);
    return is_null(length) ? length : backward_new(as_object(args[0]), sequence, length);
}

Type reversed_type = {
    NATIVE_TYPE("reversed", Backward),
    .flags = TYPE_SUBCLASSABLE,
    .field_count = 2,
    .next = reversed_next,
    .methods = (const NativeDef[]){{"__new__", reversed_construct, "cls, sequence, /", PURE}, {0}},
};
