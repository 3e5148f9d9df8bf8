// Ranges. Their bounds are pinned, so a loop over one unrolls with a constant counter.
#include "interp/object/builtin_types.h"
#include "interp/object/containers/iterators.h"
#include "interp/object/containers/progression.h"
#include "interp/object/containers/sequence.h"
#include "interp/object/int.h"
#include "interp/object/native.h"
#include "interp/object/str.h"

typedef struct {
    Object head;
    Progression terms;
} Range;

// For a range whose bounds are not all machine ints.
typedef struct {
    Object head;
    Progression terms;
    int64_t index;
} LongRangeIterator;

static const Progression *terms_of(Value range) {
    return &((Range *)as_object(range))->terms;
}

static Value long_range_iterator_next(Value self) {
    LongRangeIterator *iterator = as_object(self);
    if (compare_bool(COMPARE_LT, int_of(iterator->index), iterator->terms.length) <= 0)
        return NULL_VALUE;
    return progression_term(&iterator->terms, int_of(iterator->index++));
}

Type range_iterator_type = {
    NATIVE_TYPE("range_iterator", RangeIterator),
    .next = range_iterator_next,
};

static Type long_range_iterator_type = {
    NATIVE_TYPE("longrange_iterator", LongRangeIterator),
    .field_count = 4,
    .next = long_range_iterator_next,
};

static Value range_iter(Value self) {
    const Progression *terms = terms_of(self);
    if (is_object(terms->start) || is_object(terms->stop) || is_object(terms->step) ||
        is_object(terms->length)) {
        LongRangeIterator *iterator = object_new(&long_range_iterator_type, 0);
        iterator->terms = (Progression){retain(terms->start), retain(terms->stop),
                                        retain(terms->step), retain(terms->length)};
        return value_of(iterator);
    }
    RangeIterator *iterator = object_new(&range_iterator_type, 0);
    iterator->next = (uint64_t)int_value(terms->start);
    iterator->step = (uint64_t)int_value(terms->step);
    iterator->remaining = (uint64_t)int_value(terms->length);
    return value_of(iterator);
}

// From exact ints.
static Value range_new(Value start, Value stop, Value step) {
    Range *range = object_new(&range_type, 0);
    OWNED Value result = value_of(range);
    range->terms = (Progression){retain(pinned(start)), retain(pinned(stop)), retain(pinned(step))};
    return progression_measure(&range->terms) ? take(&result) : NULL_VALUE;
}

static Value range_construct(const Value *args) {
    bool has_start = !is_null(args[2]);
    OWNED Value start = has_start ? to_index(args[1]) : int_of(0);
    OWNED Value stop = is_null(start) ? start : to_index(args[has_start ? 2 : 1]);
    OWNED Value step = is_null(stop) ? stop : is_null(args[3]) ? int_of(1) : to_index(args[3]);
    if (is_null(step))
        return NULL_VALUE;
    if (!truth(step))
        return raise_error(&ValueError, "range() arg 3 must not be zero");
    return range_new(start, stop, step);
}

static bool range_same(const Object *a, const Object *b) {
    const Progression *x = &((const Range *)a)->terms, *y = &((const Range *)b)->terms;
    return value_same(x->start, y->start) && value_same(x->stop, y->stop) &&
           value_same(x->step, y->step);
}

static Value range_repr(Value self) {
    const Progression *terms = terms_of(self);
    OWNED Value bounds = identical(terms->step, int_of(1))
                             ? TUPLE(terms->start, terms->stop)
                             : TUPLE(terms->start, terms->stop, terms->step);
    OWNED Value text = to_repr(bounds);
    return is_null(text) ? text : str_concat((Value[]){NAME("range"), text}, 2);
}

static int range_truth(Value self) {
    return truth(terms_of(self)->length);
}

// A tuple that is equal for ranges with the same terms.
static Value range_essence(Value self) {
    const Progression *terms = terms_of(self);
    if (!range_truth(self))
        return TUPLE(terms->length, NONE, NONE);
    bool is_single = identical(terms->length, int_of(1));
    return TUPLE(terms->length, terms->start, is_single ? NONE : terms->step);
}

static bool range_hash(Value self, int64_t *hash) {
    OWNED Value essence = range_essence(self);
    return hash_value(essence, hash);
}

static Value range_compare(CompareOp op, Value self, Value other) {
    if (!is_exactly(other, &range_type) || (op != COMPARE_EQ && op != COMPARE_NE))
        return retain(NOT_IMPLEMENTED);
    OWNED Value a = range_essence(self);
    OWNED Value b = range_essence(other);
    return compare_op(op, a, b);
}

static Value range_length(Value self) {
    Value length = terms_of(self)->length;
    return is_object(length)
               ? raise_error(&OverflowError, "Python int too large to convert to C ssize_t")
               : length;
}

static bool has_index(const Progression *terms, Value index) {
    return !is_negative(index) && compare_bool(COMPARE_LT, index, terms->length) > 0;
}

static Value range_get_slice(const Progression *terms, Value slice) {
    OWNED_PROGRESSION Progression picked = {0};
    if (!slice_unpack(slice, &picked) || !progression_clip(&picked, terms->length))
        return NULL_VALUE;
    OWNED Value start = progression_term(terms, picked.start);
    OWNED Value stop = is_null(start) ? start : progression_term(terms, picked.stop);
    OWNED Value step = is_null(stop) ? stop : binary_op(BINARY_MULTIPLY, terms->step, picked.step);
    return is_null(step) ? step : range_new(start, stop, step);
}

static Value range_get_item(Value self, Value key) {
    const Progression *terms = terms_of(self);
    if (is_slice(key))
        return range_get_slice(terms, key);
    if (!is_index(key))
        return raise_error(&TypeError, "range indices must be integers or slices, not %s",
                           type_name(key));
    OWNED Value index = to_index(key);
    if (!is_null(index) && is_negative(index))
        replace(&index, binary_op(BINARY_ADD, index, terms->length));
    if (is_null(index))
        return NULL_VALUE;
    return has_index(terms, index) ? progression_term(terms, index)
                                   : raise_error(&IndexError, "range object index out of range");
}

// The index of `item`, or None.
static Value range_find(Value self, Value item) {
    const Progression *terms = terms_of(self);
    if (type_of(item) == &int_type || is_bool(item)) {
        OWNED Value offset = binary_op(BINARY_SUBTRACT, item, terms->start);
        OWNED Value parts =
            is_null(offset) ? offset : binary_op(BINARY_DIVMOD, offset, terms->step);
        if (is_null(parts))
            return NULL_VALUE;
        Value index = as_tuple(parts)->items[0], rest = as_tuple(parts)->items[1];
        return !truth(rest) && has_index(terms, index) ? retain(index) : NONE;
    }
    int64_t index = 0;
    FOR_EACH (term, self) {
        int found = equivalent(term, item);
        if (found)
            return found < 0 ? NULL_VALUE : int_of(index);
        index++;
    }
    return none_if(!error_pending());
}

static int range_contains(Value self, Value item) {
    OWNED Value index = range_find(self, item);
    return is_null(index) ? -1 : !is_none(index);
}

static Value range_index(const Value *args) {
    Value index = range_find(args[0], args[1]);
    if (!is_none(index))
        return index;
    OWNED Value text = to_repr(args[1]);
    return is_null(text) ? text : raise_error(&ValueError, "%s is not in range", str_text(text));
}

static Value range_count(const Value *args) {
    int64_t count = 0;
    if (type_of(args[1]) == &int_type) {
        count = range_contains(args[0], args[1]);
        return count < 0 ? NULL_VALUE : int_of(count);
    }
    FOR_EACH (term, args[0]) {
        int equal = equivalent(term, args[1]);
        if (equal < 0)
            break;
        count += equal;
    }
    return error_pending() ? NULL_VALUE : int_of(count);
}

static Value range_reversed(const Value *args) {
    OWNED Value backwards = slice_new(NONE, NONE, int_of(-1));
    OWNED Value range = range_get_slice(terms_of(args[0]), backwards);
    return is_null(range) ? range : range_iter(range);
}

static Value range_reduce(const Value *args) {
    const Progression *terms = terms_of(args[0]);
    OWNED Value bounds = TUPLE(terms->start, terms->stop, terms->step);
    return TUPLE(value_of(&range_type), bounds);
}

static Value range_start(Value self) {
    return retain(terms_of(self)->start);
}

static Value range_stop(Value self) {
    return retain(terms_of(self)->stop);
}

static Value range_step(Value self) {
    return retain(terms_of(self)->step);
}

Type range_type = {
    NATIVE_TYPE("range", Range),
    .flags = TYPE_SEQUENCE,
    .guard = GUARD_CONTENTS,
    .field_count = 4,
    .same = range_same,
    .repr = range_repr,
    .hash = range_hash,
    .truth = range_truth,
    .compare = range_compare,
    .length = range_length,
    .get_item = range_get_item,
    .contains = range_contains,
    .iter = range_iter,
    .methods =
        (const NativeDef[]){
            {"__new__", range_construct, "cls, start, stop=, step=, /", PURE},
            {"__reduce__", range_reduce, "self, /", PURE},
            {"__reversed__", range_reversed, "self, /", PURE},
            {"count", range_count, "self, value, /", PURE},
            {"index", range_index, "self, value, /", PURE},
            {0},
        },
    .properties =
        (const PropertyDef[]){
            {"start", range_start},
            {"stop", range_stop},
            {"step", range_step},
            {0},
        },
};
