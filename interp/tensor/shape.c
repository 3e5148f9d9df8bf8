#include "interp/tensor/shape.h"

#include <inttypes.h>
#include <stdio.h>

#include "interp/tensor/fault.h"

Shape layout_shape(const Layout *layout) {
    Shape shape;
    shape.rank = layout->rank;
    memcpy(shape.sizes, layout->shape, sizeof shape.sizes);
    return shape;
}

// From the last axis, as strides are, so that both come from the same tape instructions.
static Dim product(const Dim *sizes, int rank) {
    Dim count = dim_of(1);
    for (int axis = rank - 1; axis >= 0; axis--)
        count = dim_mul(sizes[axis], count);
    return count;
}

Dim shape_count(const Shape *shape) {
    return product(shape->sizes, shape->rank);
}

Dim layout_count(const Layout *layout) {
    return product(layout->shape, layout->rank);
}

bool shape_equal(const Shape *a, const Shape *b) {
    if (a->rank != b->rank)
        return false;
    for (int axis = 0; axis < a->rank; axis++)
        if (!dim_equal(a->sizes[axis], b->sizes[axis]))
            return false;
    return true;
}

bool rank_validate(const char *op, int64_t rank) {
    if (rank > LIMIT_TENSOR_RANK)
        tensor_fail(TENSOR_VALUE_ERROR, "%s: a tensor has at most %d axes, not %" PRId64, op,
                    LIMIT_TENSOR_RANK, rank);
    return rank <= LIMIT_TENSOR_RANK;
}

bool shape_validate(const char *op, Shape *shape) {
    Dim room = dim_of(1); // even an empty tensor has strides, which must not overflow
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        Dim size = shape->sizes[axis] = dim_as_size(shape->sizes[axis]);
        if (!size.ref && dim_less(size, dim_of(0)))
            return tensor_fail(TENSOR_VALUE_ERROR, "%s: shape %s has a negative size", op,
                               shape_text(shape).text);
        if (!dim_is(size, 0))
            room = dim_mul(size, room);
    }
    if (dim_is_huge(room))
        return tensor_fail(TENSOR_OUT_OF_MEMORY, "%s: shape %s has too many elements", op,
                           shape_text(shape).text);
    return true;
}

bool size_repeats(Dim size, Dim other) {
    if (LIKELY(size.unguarded != 1))
        return false;
    return !dim_settle(size).ref || (other.unguarded != 1 && dim_is_one(size));
}

bool shape_broadcast(const char *op, const Shape *a, const Shape *b, Shape *result) {
    const Shape *longer = a->rank >= b->rank ? a : b, *shorter = longer == a ? b : a;
    Shape both = *longer;
    for (int axis = 0; axis < shorter->rank; axis++) {
        Dim size = shorter->sizes[axis], *joint = &both.sizes[axis + both.rank - shorter->rank];
        if (size_repeats(size, *joint))
            continue;
        bool gives_way = size_repeats(*joint, size);
        if (!gives_way && !dim_equal(*joint, size))
            return tensor_fail(TENSOR_VALUE_ERROR, "%s: shapes %s and %s do not broadcast", op,
                               shape_text(a).text, shape_text(b).text);
        if (gives_way || !size.ref)
            *joint = size;
    }
    *result = both;
    return true;
}

bool axis_resolve(const char *op, int64_t axis, int rank, int *result) {
    bool within = axis >= -rank && axis < rank;
    *result = !within ? 0 : (int)(axis < 0 ? axis + rank : axis);
    if (!within)
        tensor_fail(TENSOR_AXIS_ERROR, "%s: axis %" PRId64 " is out of range for rank %d", op, axis,
                    rank);
    return within;
}

ShapeText shape_text(const Shape *shape) {
    ShapeText out = {"["};
    size_t length = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%" PRId64,
                                   axis ? ", " : "", dim_pin(shape->sizes[axis]));
    out.text[length] = ']';
    return out;
}

ShapeText layout_text(const Layout *layout) {
    Shape shape = layout_shape(layout);
    return shape_text(&shape);
}

Dim layout_make_dense(Layout *layout, const Shape *shape) {
    Dim count = dim_of(1);
    layout->rank = shape->rank;
    layout->offset = dim_of(0);
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        layout->shape[axis] = shape->sizes[axis];
        layout->strides[axis] = count;
        count = dim_mul(shape->sizes[axis], count);
    }
    return count;
}

static bool is_empty(const Layout *layout) {
    for (int axis = 0; axis < layout->rank; axis++)
        if (dim_is(layout->shape[axis], 0))
            return true;
    return false;
}

static bool is_dense(const Layout *layout, bool exact) {
    if (is_empty(layout))
        return true;
    Dim count = dim_of(1);
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        Dim size = layout->shape[axis], stride = layout->strides[axis];
        if (!dim_is(dim_settle(size), 1) && !dim_matches(stride, count) &&
            !(exact && (dim_is_one(size) || dim_equal(stride, count))))
            return false;
        count = dim_mul(size, count);
    }
    return true;
}

bool layout_is_dense(const Layout *layout) {
    return is_dense(layout, true);
}

bool layout_looks_dense(const Layout *layout) {
    return is_dense(layout, false);
}

// Each axis steps over all that the finer ones reach.
bool layout_is_one_to_one(const Layout *layout) {
    if (layout_looks_dense(layout))
        return true;
    Dim steps[LIMIT_TENSOR_RANK];
    for (int axis = 0; axis < layout->rank; axis++) {
        Dim stride = layout->strides[axis];
        steps[axis] = dim_less(stride, dim_of(0)) ? dim_sub(dim_of(0), stride) : stride;
    }
    for (int axis = 0; axis < layout->rank; axis++) {
        if (dim_is_one(layout->shape[axis]))
            continue;
        Dim reach = dim_of(0);
        for (int finer = 0; finer < layout->rank; finer++) {
            Dim last = dim_sub(layout->shape[finer], dim_of(1));
            if (finer != axis && !dim_is(last, 0) && !dim_less(steps[axis], steps[finer]))
                reach = dim_add(reach, dim_mul(last, steps[finer]));
        }
        if (!dim_less(reach, steps[axis]))
            return false;
    }
    return true;
}

bool layout_is_constant(const Layout *layout) {
    for (int axis = 0; axis < layout->rank; axis++)
        if (layout->shape[axis].ref || layout->strides[axis].ref)
            return false;
    return true;
}

void layout_slice(Layout *layout, const Range *ranges) {
    for (int axis = 0; axis < layout->rank; axis++) {
        Dim count = layout->shape[axis] = dim_as_size(ranges[axis].count);
        Dim *stride = &layout->strides[axis];
        if (dim_is(count, 0))
            continue;
        layout->offset = dim_add(layout->offset, dim_mul(ranges[axis].start, *stride));
        bool may_overflow = llabs(ranges[axis].step) > INT32_MAX; // only if it is never taken
        if (!dim_is(count, 1) && !(may_overflow && dim_is_one(count)))
            *stride = dim_mul(*stride, dim_of(ranges[axis].step));
    }
}

// The nearest axis below `axis` whose size is not 1, or -1.
static int wide_axis_below(const Dim *sizes, int axis) {
    do
        axis--;
    while (axis >= 0 && dim_is(sizes[axis], 1));
    return axis;
}

// Adding and removing axes of size 1 leaves the other strides as they are. This guards nothing.
static bool reshape_by_ones(const Layout *layout, Layout *result) {
    int from = layout->rank, to = result->rank;
    for (;;) {
        from = wide_axis_below(layout->shape, from);
        to = wide_axis_below(result->shape, to);
        if (from < 0 || to < 0)
            return from < 0 && to < 0;
        Dim was = layout->shape[from], now = result->shape[to];
        if (was.ref != now.ref || !dim_equal(was, now))
            return false;
        result->strides[to] = layout->strides[from];
    }
}

// A search for the strides of a new shape.
typedef struct {
    bool exact;
    bool is_unsure; // it has passed over something symbolic without a guard
} Search;

static bool are_equal(Search *search, Dim a, Dim b) {
    if (search->exact)
        return dim_equal(a, b);
    search->is_unsure |= a.ref || b.ref;
    return dim_matches(a, b);
}

static bool falls_short(Search *search, Dim taken, Dim run) {
    return search->exact ? dim_less(taken, run)
                         : !are_equal(search, taken, run) && taken.unguarded <= run.unguarded;
}

// A run is a stretch of axes that steps through memory as one. Each run of the old shape must be
// cut into whole axes of the new.
static bool reshape_by_runs(Search *search, const Layout *layout, Layout *result) {
    int from = wide_axis_below(layout->shape, layout->rank), to = result->rank - 1;
    while (from >= 0) {
        Dim step = layout->strides[from], run = dim_of(1), taken = dim_of(1);
        do {
            run = dim_mul(layout->shape[from], run);
            from = wide_axis_below(layout->shape, from);
        } while (from >= 0 && are_equal(search, layout->strides[from], dim_mul(run, step)));
        for (; to >= 0 && (from < 0 || falls_short(search, taken, run)); to--) {
            result->strides[to] = dim_mul(taken, step);
            taken = dim_mul(result->shape[to], taken);
        }
        if (from >= 0 && !are_equal(search, taken, run)) {
            search->is_unsure |= !search->exact && layout->shape[from].ref; // it may vanish
            return false;
        }
    }
    return true;
}

// With the constant 1 for each size that is known to be that, or if `exact`, that is that now.
static const Layout *with_plain_ones(const Layout *layout, bool exact, Layout *space) {
    for (int axis = 0; axis < layout->rank; axis++) {
        Dim size = layout->shape[axis];
        if (LIKELY(!size.ref) || !(exact ? dim_is_one(size) : dim_is(dim_settle(size), 1)))
            continue;
        if (layout != space)
            *space = *layout;
        space->shape[axis] = dim_of(1);
        layout = space;
    }
    return layout;
}

StrideFit layout_reshape(const Layout *layout, const Shape *shape, bool exact, Layout *result) {
    layout_make_dense(result, shape);
    if (is_empty(layout))
        return STRIDES_FIT;
    result->offset = layout->offset;
    Layout space;
    layout = with_plain_ones(layout, exact, &space);
    Search search = {exact};
    if (reshape_by_ones(layout, result) || reshape_by_runs(&search, layout, result))
        return STRIDES_FIT;
    return search.is_unsure ? STRIDES_MAY_NOT_FIT : STRIDES_DO_NOT_FIT;
}

void layout_bounds(const Layout *layout, Dim *lowest, Dim *highest) {
    *lowest = *highest = layout->offset;
    for (int axis = 0; axis < layout->rank; axis++) {
        Dim stride = layout->strides[axis];
        Dim *end = dim_less(stride, dim_of(0)) ? lowest : highest;
        *end = dim_add(*end, dim_mul(dim_sub(layout->shape[axis], dim_of(1)), stride));
    }
}
