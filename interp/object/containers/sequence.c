#include "interp/object/containers/sequence.h"

#include "interp/object/containers/progression.h"
#include "interp/object/int.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"

static Type *kind_of(Value sequence) {
    Type *native = native_of(type_of(sequence));
    return native->base == &tuple_type || native->base == &list_type ? native->base : native;
}

// A list or tuple of `length` nulls, which the caller fills through `items` before any Python code
// runs.
static Value sequence_blank(const Type *type, size_t length, Value **items) {
    if (type == &tuple_type) {
        Tuple *tuple = tuple_blank(length);
        *items = tuple->items;
        return value_of(tuple);
    }
    Value list = list_new(NULL, 0);
    Values *values = list_edit(as_object(list));
    *items = memset(vec_reserve(values, length), 0, length * sizeof(Value));
    values->count = length;
    return list;
}

// Returns the end of what it wrote.
static Value *copy_items(Value *to, Value sequence, size_t length) {
    for (size_t i = 0; i < length; i++)
        *to++ = retain(sequence_item(sequence, i));
    return to;
}

bool is_index(Value v) {
    return is_int(v) || !is_null(type_lookup(type_of(v), NAME("__index__")));
}

bool sequence_locate(Value sequence, Value key, const char *what, Number *index) {
    if (key.tag != TAG_INT && !is_index(key))
        return fail(&TypeError, "%s indices must be integers or slices, not %s",
                    kind_of(sequence)->name, type_name(key));
    OWNED Value position = key.tag == TAG_INT ? key : to_index(key);
    if (is_null(position))
        return false;
    if (is_object(position))
        return fail(&IndexError, "cannot fit '%s' into an index-sized integer", type_name(key));

    Number length = sequence_length_number(sequence), zero = number_of_int(0);
    *index = as_number(position);
    bool inside = number_compare(COMPARE_LT, *index, zero)
                      ? number_binary(BINARY_ADD, *index, length, index) &&
                            number_compare(COMPARE_GE, *index, zero)
                      : number_compare(COMPARE_LT, *index, length);
    return inside || fail(&IndexError, "%s index out of range", what);
}

bool sequence_bound(Value sequence, Value bound, size_t *index) {
    OWNED Value position = to_index(bound);
    if (is_null(position))
        return false;
    int64_t i = !is_object(position)    ? int_value(position)
                : is_negative(position) ? INT64_MIN
                                        : INT64_MAX;
    if (i < 0)
        i += (int64_t)sequence_length(sequence);
    *index = i < 0 ? 0 : (size_t)i;
    return true;
}

int sequence_find(Value sequence, Value item, size_t from, size_t to, size_t *index) {
    for (*index = from; *index < to && sequence_has(sequence, *index); ++*index) {
        OWNED Value candidate = retain(sequence_item(sequence, *index));
        int found = equivalent(candidate, item);
        if (found)
            return found;
    }
    return 0;
}

static bool add_items(Buffer *text, Value sequence) {
    size_t i = 0;
    for (; sequence_has(sequence, i); i++) {
        OWNED Value item = retain(sequence_item(sequence, i));
        buffer_add_text(text, i ? ", " : "");
        if (!buffer_add_repr(text, item))
            return false;
    }
    if (i == 1 && !sequence_is_list(sequence))
        buffer_add_char(text, ',');
    return true;
}

Value sequence_repr(Value self) {
    const char *brackets = sequence_is_list(self) ? "[]" : "()";
    if (!repr_enter(self))
        return str_printf("%c...%c", brackets[0], brackets[1]);
    Buffer text = {0};
    buffer_add_char(&text, brackets[0]);
    bool ok = add_items(&text, self);
    buffer_add_char(&text, brackets[1]);
    repr_leave();
    OWNED Value result = str_from_buffer(&text);
    return ok ? take(&result) : NULL_VALUE;
}

static bool compare_lengths(CompareOp op, Value a, Value b) {
    return number_compare(op, sequence_length_number(a), sequence_length_number(b));
}

Value sequence_compare(CompareOp op, Value self, Value other) {
    if (kind_of(other) != kind_of(self))
        return retain(NOT_IMPLEMENTED);
    bool is_equality = op == COMPARE_EQ || op == COMPARE_NE;
    // Tuples compare their items even then, which shows if an item's `__eq__` raises.
    if (is_equality && sequence_is_list(self) && compare_lengths(COMPARE_NE, self, other))
        return bool_of(op == COMPARE_NE);
    for (size_t i = 0; sequence_has(self, i) && sequence_has(other, i); i++) {
        OWNED Value a = retain(sequence_item(self, i));
        OWNED Value b = retain(sequence_item(other, i));
        int equal = equivalent(a, b);
        if (equal < 0)
            return NULL_VALUE;
        if (!equal)
            return is_equality ? bool_of(op == COMPARE_NE) : compare_op(op, a, b);
    }
    return bool_of(compare_lengths(op, self, other));
}

static Value concatenate(Value left, Value right) {
    size_t left_length = sequence_length(left), right_length = sequence_length(right);
    if (!check_room_for(left_length + right_length, sizeof(Value)))
        return NULL_VALUE;
    if (!right_length && is_exactly(left, &tuple_type))
        return retain(left);
    if (!left_length && is_exactly(right, &tuple_type))
        return retain(right);
    Value *items;
    Value result = sequence_blank(kind_of(left), left_length + right_length, &items);
    copy_items(copy_items(items, left, left_length), right, right_length);
    return result;
}

bool sequence_repeat_count(Value sequence, Value factor, size_t *count) {
    if (!is_index(factor))
        return fail(&TypeError, "can't multiply sequence by non-int of type '%s'",
                    type_name(factor));
    int64_t times;
    if (!to_int64(factor, &times))
        return false;
    size_t length = sequence_length(sequence);
    *count = times > 0 && length ? (size_t)times : 0;
    return check_sequence_size(*count) && check_room_for(*count * length, sizeof(Value));
}

static Value repeat(Value sequence, Value factor) {
    size_t count = 0;
    if (!sequence_repeat_count(sequence, factor, &count))
        return NULL_VALUE;
    if (count == 1 && is_exactly(sequence, &tuple_type))
        return retain(sequence);
    size_t length = sequence_length(sequence);
    Value *items;
    Value result = sequence_blank(kind_of(sequence), length * count, &items);
    while (count--)
        items = copy_items(items, sequence, length);
    return result;
}

static bool joins_in_its_own_way(Value v) {
    return is_native_list(v) && !is_exactly(v, &list_type);
}

Value sequence_defer(BinaryOp op, Value sequence, Value other) {
    if (op == BINARY_ADD && joins_in_its_own_way(other))
        return type_of(other)->binary(op, sequence, other);
    Value result = NULL_VALUE;
    if (is_open(type_of(other)) && kind_of(other) != kind_of(sequence))
        result = call_special(other, op == BINARY_ADD ? NAME("__radd__") : NAME("__rmul__"),
                              ARGS(sequence));
    return is_null(result) && !error_pending() ? retain(NOT_IMPLEMENTED) : result;
}

Value sequence_binary(Type *type, BinaryOp op, Value left, Value right) {
    if (kind_of(left) != type)
        return op == BINARY_MULTIPLY && is_index(left) ? repeat(right, left)
                                                       : retain(NOT_IMPLEMENTED);
    if (op == BINARY_ADD && kind_of(right) == type && !joins_in_its_own_way(right))
        return concatenate(left, right);
    OWNED Value theirs = sequence_defer(op, left, right);
    if (!is_not_implemented(theirs))
        return take(&theirs);
    if (op == BINARY_MULTIPLY)
        return repeat(left, right);
    return raise_error(&TypeError, "can only concatenate %s (not \"%s\") to %s", type->name,
                       type_name(right), type->name);
}

Value sequence_length_value(Value self) {
    return value_of_number(sequence_length_number(self));
}

static Value item_at(Value sequence, Number index) {
    return retain(sequence_is_list(sequence)
                      ? list_item_at(as_object(sequence), index)
                      : as_tuple(sequence)->items[number_pin(index).unguarded.i]);
}

// Guards the number of items but not where they start, so `history[-3:]` suits a growing list.
static Value get_slice(Value sequence, Value slice) {
    OWNED_PROGRESSION Progression picked = {0};
    if (!slice_unpack(slice, &picked))
        return NULL_VALUE;
    if (!progression_clip(&picked, sequence_length_value(sequence)))
        return NULL_VALUE;
    size_t count = (size_t)int_value(picked.length);
    Number step = number_of_int(count > 1 ? int_value(picked.step) : 1);
    if (is_exactly(sequence, &tuple_type) && count == sequence_length(sequence) &&
        step.unguarded.i == 1)
        return retain(sequence);
    if (!check_room_for(count, sizeof(Value)))
        return NULL_VALUE;

    Value *items;
    Value result = sequence_blank(kind_of(sequence), count, &items);
    Number index = as_number(picked.start);
    for (size_t i = 0; i < count; i++) {
        if (i)
            number_binary(BINARY_ADD, index, step, &index);
        items[i] = item_at(sequence, index);
    }
    return result;
}

Value sequence_get_item(Value self, Value key) {
    if (is_slice(key))
        return get_slice(self, key);
    Number index = {0};
    return sequence_locate(self, key, kind_of(self)->name, &index) ? item_at(self, index)
                                                                   : NULL_VALUE;
}

int sequence_contains(Value self, Value item) {
    size_t index;
    return sequence_find(self, item, 0, SIZE_MAX, &index);
}

Value sequence_index(const Value *args) {
    Value self = args[0], item = args[1], start = args[2], stop = args[3];
    size_t from = 0, to = SIZE_MAX, index;
    if ((!is_null(start) && !sequence_bound(self, start, &from)) ||
        (!is_null(stop) && !sequence_bound(self, stop, &to)))
        return NULL_VALUE;
    int found = sequence_find(self, item, from, to, &index);
    if (found)
        return found < 0 ? NULL_VALUE : int_of((int64_t)index);
    if (!sequence_is_list(self))
        return raise_error(&ValueError, "tuple.index(x): x not in tuple");
    OWNED Value text = to_repr(item);
    return is_null(text) ? text : raise_error(&ValueError, "%s is not in list", str_text(text));
}

Value sequence_count(const Value *args) {
    int64_t count = 0;
    for (size_t index = 0;; index++, count++) {
        int found = sequence_find(args[0], args[1], index, SIZE_MAX, &index);
        if (found <= 0)
            return found < 0 ? NULL_VALUE : int_of(count);
    }
}
