#include "interp/object/slice.h"

#include "interp/object/containers/progression.h"
#include "interp/object/containers/sequence.h"
#include "interp/object/int.h"
#include "interp/object/native.h"
#include "interp/object/str.h"

Value slice_new(Value start, Value stop, Value step) {
    Slice *slice = object_new(&slice_type, 0);
    slice->start = is_null(start) ? NONE : retain(start);
    slice->stop = is_null(stop) ? NONE : retain(stop);
    slice->step = is_null(step) ? NONE : retain(step);
    return value_of(slice);
}

static bool unpack_bound(Value bound, Value *index) {
    if (!is_none(bound) && !is_index(bound))
        return fail(&TypeError,
                    "slice indices must be integers or None or have an __index__ method");
    *index = is_none(bound) ? NONE : to_index(bound);
    return !is_null(*index);
}

bool slice_unpack(Value slice, Progression *progression) {
    Slice *bounds = as_object(slice);
    if (!unpack_bound(field_get(bounds, &bounds->step), &progression->step))
        return false;
    if (is_none(progression->step))
        progression->step = int_of(1);
    else if (!truth(progression->step))
        return fail(&ValueError, "slice step cannot be zero");
    return unpack_bound(field_get(bounds, &bounds->start), &progression->start) &&
           unpack_bound(field_get(bounds, &bounds->stop), &progression->stop);
}

SliceRange slice_range_of(const Progression *picked) {
    // No sequence is as long as this, so a longer step picks the same item.
    const int64_t longest = INT64_MAX / 2;
    int64_t step = !is_object(picked->step)    ? int_value(picked->step)
                   : is_negative(picked->step) ? -longest
                                               : longest;
    step = step > longest ? longest : step < -longest ? -longest : step;
    return (SliceRange){int_value(picked->start), step, (size_t)int_value(picked->length)};
}

bool slice_resolve(Value slice, size_t length, SliceRange *range) {
    OWNED_PROGRESSION Progression picked = {0};
    if (!slice_unpack(slice, &picked) || !progression_clip(&picked, int_of((int64_t)length)))
        return false;
    *range = slice_range_of(&picked);
    return true;
}

static Value slice_as_tuple(Value self) {
    Slice *slice = as_object(self);
    return TUPLE(field_get(slice, &slice->start), field_get(slice, &slice->stop),
                 field_get(slice, &slice->step));
}

static Value slice_repr(Value self) {
    OWNED Value bounds = slice_as_tuple(self);
    OWNED Value text = to_repr(bounds);
    return is_null(text) ? text : str_concat((Value[]){NAME("slice"), text}, 2);
}

static Value slice_compare(CompareOp op, Value self, Value other) {
    if (!is_slice(other))
        return retain(NOT_IMPLEMENTED);
    OWNED Value a = slice_as_tuple(self);
    OWNED Value b = slice_as_tuple(other);
    return compare_op(op, a, b);
}

static Value slice_construct(const Value *args) {
    return is_null(args[2]) ? slice_new(NONE, args[1], NONE) : slice_new(args[1], args[2], args[3]);
}

static Value slice_indices(const Value *args) {
    OWNED Value length = to_index(args[1]);
    if (is_null(length))
        return NULL_VALUE;
    if (is_negative(length))
        return raise_error(&ValueError, "length should not be negative");
    OWNED_PROGRESSION Progression picked = {0};
    if (!slice_unpack(args[0], &picked) || !progression_clip(&picked, length))
        return NULL_VALUE;
    return TUPLE(picked.start, picked.stop, picked.step);
}

static Value slice_reduce(const Value *args) {
    OWNED Value bounds = slice_as_tuple(args[0]);
    return TUPLE(value_of(&slice_type), bounds);
}

Type slice_type = {
    NATIVE_TYPE("slice", Slice),
    .flags = TYPE_UNHASHABLE,
    .guard = GUARD_TYPE,
    .field_count = 3,
    .repr = slice_repr,
    .compare = slice_compare,
    .methods =
        (const NativeDef[]){
            {"__new__", slice_construct, "cls, start, stop=, step=, /", PURE},
            {"__reduce__", slice_reduce, "self, /", PURE},
            {"indices", slice_indices, "self, length, /", PURE},
            {0},
        },
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("start", Slice, start)},
            {FIELD_PROPERTY("stop", Slice, stop)},
            {FIELD_PROPERTY("step", Slice, step)},
            {0},
        },
};
