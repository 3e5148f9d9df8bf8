// Python's list. Releasing an item may run a finaliser that looks at the list, so every change is
// complete before anything is released.
#include "interp/object/builtin_types.h"
#include "interp/object/containers/progression.h"
#include "interp/object/containers/sequence.h"
#include "interp/object/int.h"
#include "interp/object/native.h"

Value list_new(const Value *items, size_t length) {
    List *list = object_new(&list_type, 0);
    if (length)
        list->private_items = (Values){xmemdup(items, length * sizeof(Value)), length, length};
    for (size_t i = 0; i < length; i++)
        retain(items[i]);
    return value_of(list);
}

Value list_from_iterable(Value iterable) {
    OWNED Value list = list_new(NULL, 0);
    return list_extend(as_object(list), iterable) ? take(&list) : NULL_VALUE;
}

// The limit on size is no part of a program's meaning, so this looks past the barrier.
static bool has_room(const List *list, size_t extra) {
    return check_sequence_size(list->private_items.count + extra) &&
           check_room_for(extra, sizeof(Value));
}

static bool append_sequence(List *list, Value sequence, size_t length) {
    if (!has_room(list, length))
        return false;
    for (size_t i = 0; i < length; i++)
        list_append(list, sequence_item(sequence, i));
    return true;
}

bool list_extend(List *list, Value iterable) {
    if (is_native_list(iterable) || is_exactly(iterable, &tuple_type) ||
        (is_list(iterable) && identical(iterable, value_of(list))))
        return append_sequence(list, iterable, sequence_length(iterable));
    size_t length;
    if (is_exactly(iterable, &range_type) &&
        !(length_of(iterable, &length) && has_room(list, length)))
        return false;
    FOR_EACH (item, iterable) {
        if (!has_room(list, 1))
            return false;
        list_append(list, item);
    }
    return !error_pending();
}

void values_free(Values *values) {
    VEC_EACH (item, values)
        release(*item);
    vec_free(values);
}

// Replaces `count` items at `start` with `length` others.
static void splice(Values *values, size_t start, size_t count, const Value *items, size_t length) {
    Values removed = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&removed, values->items[start + i]);
    size_t tail = values->count - start - count;
    vec_reserve(values, start + length + tail);
    memmove(values->items + start + length, values->items + start + count, tail * sizeof(Value));
    for (size_t i = 0; i < length; i++)
        values->items[start + i] = retain(items[i]);
    values->count = start + length + tail;
    values_free(&removed);
}

// Returns the item.
static Value remove_at(List *list, size_t index) {
    Values *values = list_edit(list);
    Value item = values->items[index];
    values->count--;
    memmove(values->items + index, values->items + index + 1,
            (values->count - index) * sizeof(Value));
    return item;
}

static void clear(List *list) {
    Values *values = list_edit(list), old = *values;
    *values = (Values){0};
    values_free(&old);
}

// Overwrites the items that `range` picks, or deletes them if `items` is NULL.
static void replace_strided(Values *values, SliceRange range, const Value *items) {
    Values removed = {0};
    for (size_t i = 0; i < range.count; i++) {
        Value *place = &values->items[range.start + (int64_t)i * range.step];
        vec_push(&removed, *place);
        *place = items ? retain(items[i]) : NULL_VALUE;
    }
    if (!items) {
        size_t kept = 0;
        for (size_t i = 0; i < values->count; i++)
            if (!is_null(values->items[i]))
                values->items[kept++] = values->items[i];
        values->count = kept;
    }
    values_free(&removed);
}

static bool set_slice(List *list, Value slice, Value iterable) {
    bool deletes = is_null(iterable);
    OWNED_PROGRESSION Progression picked = {0};
    if (!slice_unpack(slice, &picked))
        return false;
    if (!deletes && !is_iterable(iterable))
        return fail(&TypeError, "can only assign an iterable");
    OWNED Value source = deletes ? tuple_new(NULL, 0) : tuple_from_iterable(iterable);
    if (is_null(source) || !progression_clip(&picked, int_of((int64_t)list_length(list))))
        return false;

    SliceRange range = slice_range_of(&picked);
    const Tuple *items = as_tuple(source);
    if (!has_room(list, items->length))
        return false;
    if (range.step == 1)
        splice(list_edit(list), (size_t)range.start, range.count, items->items, items->length);
    else if (deletes || items->length == range.count)
        replace_strided(list_edit(list), range, deletes ? NULL : items->items);
    else
        return fail(&ValueError,
                    "attempt to assign sequence of size %zu to extended slice of size %zu",
                    items->length, range.count);
    return true;
}

static bool locate(Value self, Value key, const char *what, size_t *index) {
    Number position = {0};
    bool found = sequence_locate(self, key, what, &position);
    *index = found ? (size_t)number_pin(position).unguarded.i : 0;
    return found;
}

static bool list_set_item(Value self, Value key, Value value) {
    List *list = as_object(self);
    if (is_slice(key))
        return set_slice(list, key, value);
    size_t index;
    if (!locate(self, key, "list assignment", &index))
        return false;
    if (is_null(value))
        release(remove_at(list, index));
    else
        replace(&list_edit(list)->items[index], retain(value));
    return true;
}

static Value list_binary(BinaryOp op, Value left, Value right) {
    return sequence_binary(&list_type, op, left, right);
}

static Value list_inplace(BinaryOp op, Value self, Value other) {
    List *list = as_object(self);
    OWNED Value theirs =
        is_exactly(self, &list_type) ? sequence_defer(op, self, other) : retain(NOT_IMPLEMENTED);
    if (!is_not_implemented(theirs))
        return take(&theirs);
    if (op == BINARY_ADD)
        return list_extend(list, other) ? retain(self) : NULL_VALUE;
    size_t count;
    if (!sequence_repeat_count(self, other, &count))
        return NULL_VALUE;
    if (!count)
        clear(list);
    for (size_t length = list_length(list); count > 1; count--)
        append_sequence(list, self, length);
    return retain(self);
}

static Value list_init(const Value *args) {
    clear(as_object(args[0]));
    return none_if(is_null(args[1]) || list_extend(as_object(args[0]), args[1]));
}

static Value list_append_method(const Value *args) {
    if (!has_room(as_object(args[0]), 1))
        return NULL_VALUE;
    list_append(as_object(args[0]), args[1]);
    return NONE;
}

static Value list_extend_method(const Value *args) {
    return none_if(list_extend(as_object(args[0]), args[1]));
}

static Value list_insert(const Value *args) {
    List *list = as_object(args[0]);
    size_t index;
    if (!sequence_bound(args[0], args[1], &index) || !has_room(list, 1))
        return NULL_VALUE;
    Values *values = list_edit(list);
    splice(values, index < values->count ? index : values->count, 0, &args[2], 1);
    return NONE;
}

static Value list_pop(const Value *args) {
    OWNED Value key = is_null(args[1]) ? int_of(-1) : to_index(args[1]);
    if (is_null(key))
        return NULL_VALUE;
    if (!sequence_has(args[0], 0))
        return raise_error(&IndexError, "pop from empty list");
    size_t index;
    return locate(args[0], key, "pop", &index) ? remove_at(as_object(args[0]), index) : NULL_VALUE;
}

static Value list_remove(const Value *args) {
    size_t index;
    int found = sequence_find(args[0], args[1], 0, SIZE_MAX, &index);
    if (!found)
        return raise_error(&ValueError, "list.remove(x): x not in list");
    if (found > 0 && sequence_has(args[0], index))
        release(remove_at(as_object(args[0]), index));
    return none_if(found > 0);
}

static Value list_clear(const Value *args) {
    clear(as_object(args[0]));
    return NONE;
}

static Value list_copy(const Value *args) {
    Value copy = list_new(NULL, 0);
    append_sequence(as_object(copy), args[0], sequence_length(args[0]));
    return copy;
}

static Value list_reverse(const Value *args) {
    Values *values = list_edit(as_object(args[0]));
    for (size_t i = 0; i < values->count / 2; i++) {
        Value *front = &values->items[i], *back = &values->items[values->count - 1 - i];
        Value item = *front;
        *front = *back;
        *back = item;
    }
    return NONE;
}

static Value list_sort_method(const Value *args) {
    int64_t reverse = 0;
    return none_if((is_null(args[2]) || to_int64(args[2], &reverse)) &&
                   list_sort(as_object(args[0]), args[1], reverse));
}

static void list_visit(Object *self, Visit *visit, void *context) {
    VEC_EACH (item, &((List *)self)->private_items)
        visit(item, context);
}

static void list_destroy(Object *self) {
    vec_free(&((List *)self)->private_items);
}

static void list_copy_items(Object *copy) {
    Values *values = &((List *)copy)->private_items;
    values->items = values->count ? xmemdup(values->items, values->count * sizeof(Value)) : NULL;
    values->capacity = values->count;
}

Type list_type = {
    NATIVE_TYPE("list", List),
    .flags = TYPE_SUBCLASSABLE | TYPE_UNHASHABLE | TYPE_SEQUENCE | TYPE_MATCHES_SELF |
             TYPE_GENERIC | TYPE_NATIVE_LIST,
    .guard = GUARD_TYPE,
    .visit = list_visit,
    .destroy = list_destroy,
    .copy = list_copy_items,
    .repr = sequence_repr,
    .compare = sequence_compare,
    .binary = list_binary,
    .inplace = list_inplace,
    .binary_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_MULTIPLY),
    .inplace_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_MULTIPLY),
    .length = sequence_length_value,
    .get_item = sequence_get_item,
    .set_item = list_set_item,
    .contains = sequence_contains,
    .iter = list_iter,
    .methods =
        (const NativeDef[]){
            {"__new__", construct_blank, "cls, /, *args, **kwargs", PURE},
            {"__init__", list_init, "self, iterable=, /", PURE},
            {"__reversed__", list_reversed, "self, /", PURE},
            {"append", list_append_method, "self, object, /", PURE},
            {"clear", list_clear, "self, /", PURE},
            {"copy", list_copy, "self, /", PURE},
            {"count", sequence_count, "self, value, /", PURE},
            {"extend", list_extend_method, "self, iterable, /", PURE},
            {"index", sequence_index, "self, value, start=, stop=, /", PURE},
            {"insert", list_insert, "self, index, object, /", PURE},
            {"pop", list_pop, "self, index=, /", PURE},
            {"remove", list_remove, "self, value, /", PURE},
            {"reverse", list_reverse, "self, /", PURE},
            {"sort", list_sort_method, "self, /, *, key=, reverse=", PURE},
            {0},
        },
};
