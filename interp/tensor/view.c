#include "interp/tensor/view.h"

#include <inttypes.h>

#include "interp/tensor/apply.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/conventions.h"
#include "interp/tensor/order.h"

// `*step` is the new history's step for the caller to complete, or NULL.
static Tensor *view(Tensor *source, const Layout *layout, StepKind kind, HistoryStep **step) {
    Tensor *result = tensor_new(storage_retain(source->storage), source->dtype, layout);
    History *history = history_extend(result, kind, &source, 1);
    if (step)
        *step = history ? &history->step : NULL;
    result->is_quiet = source->is_quiet;
    if (conventions.follows_bases)
        view_follow(result, source);
    return result;
}

Tensor *tensor_alias(Tensor *tensor) {
    return tensor ? view(tensor, &tensor->layout, STEP_RESHAPE, NULL) : NULL;
}

// Strikes out the symbolic sizes that both have, so that what is inferred from the rest need not be
// symbolic too.
static void cancel_sizes(Shape *a, Shape *b) {
    for (Dim *x = a->sizes; x < a->sizes + a->rank; x++)
        for (Dim *y = b->sizes; x->ref && y < b->sizes + b->rank; y++)
            if (x->ref == y->ref)
                *x = *y = dim_of(1);
}

// Divides the constant sizes of `a` by those of `b` as far as they go, so that what is inferred is
// a plain product if it can be.
static void cancel_factors(Shape *a, Shape *b) {
    for (Dim *x = a->sizes; x < a->sizes + a->rank; x++)
        for (Dim *y = b->sizes; !x->ref && x->unguarded > 1 && y < b->sizes + b->rank; y++) {
            int64_t factor = y->ref || y->unguarded < 1 ? 1 : y->unguarded;
            for (int64_t rest = x->unguarded % factor, last; rest; factor = last) {
                last = rest;
                rest = factor % rest;
            }
            x->unguarded /= factor;
            y->unguarded /= factor;
        }
}

static bool infer_size(Shape *shape, Shape source) {
    int unknown = -1;
    Shape known = *shape;
    for (int axis = 0; axis < shape->rank; axis++) {
        known.sizes[axis] = shape->sizes[axis] = dim_as_size(shape->sizes[axis]);
        if (unknown < 0 && dim_is(shape->sizes[axis], -1)) {
            unknown = axis;
            known.sizes[axis] = dim_of(1);
        } else if (!known.sizes[axis].ref && dim_less(known.sizes[axis], dim_of(0))) {
            return false;
        }
    }
    cancel_sizes(&source, &known);
    if (number_hooks)
        cancel_factors(&source, &known);
    Dim count = shape_count(&source), rest = shape_count(&known);
    if (unknown < 0)
        return dim_equal(rest, count);
    if (dim_is(rest, 0) || !dim_equal(dim_mul(dim_div(count, rest), rest), count))
        return false;
    shape->sizes[unknown] = dim_div(count, rest);
    return true;
}

const Layout *tensor_revealed_layout(const Tensor *tensor) {
    if (recorder_hooks)
        recorder_hooks->revealed(tensor->storage);
    return &tensor->layout;
}

Tensor *tensor_unbased(Tensor *tensor) {
    Tensor *result = tensor_detach(tensor);
    history_extend(result, STEP_RESHAPE, &tensor, 1);
    return result;
}

Tensor *tensor_packed(Tensor *tensor) {
    return tensor && layout_looks_dense(&tensor->layout) ? tensor_unbased(tensor)
                                                         : tensor_clone(tensor);
}

static bool may_guess_copy(void) {
    return recorder_hooks && recorder_hooks->may_guess_copy();
}

static Tensor *copy_for_strides(Tensor *tensor, bool is_guess) {
    Tensor *copy = tensor_clone(tensor);
    if (copy && recorder_hooks)
        recorder_hooks->copied(tensor->storage, copy->storage, is_guess);
    return copy;
}

static Tensor *reshape(Tensor *tensor, const Shape *shape) {
    Layout layout;
    StrideFit fit = layout_reshape(&tensor->layout, shape, false, &layout);
    if (fit == STRIDES_MAY_NOT_FIT && !may_guess_copy())
        fit = layout_reshape(&tensor->layout, shape, true, &layout);
    if (fit == STRIDES_FIT)
        return view(tensor, &layout, STEP_RESHAPE, NULL);
    Tensor *dense = copy_for_strides(tensor, fit == STRIDES_MAY_NOT_FIT);
    layout_make_dense(&layout, shape);
    Tensor *result = dense ? view(dense, &layout, STEP_RESHAPE, NULL) : NULL;
    tensor_release(dense);
    return result;
}

static bool resolve_shape(const Tensor *tensor, const Shape *given, Shape *shape) {
    *shape = *given;
    if (!infer_size(shape, tensor_shape(tensor)))
        return tensor_fail(TENSOR_VALUE_ERROR, "reshape: shape %s cannot become %s",
                           layout_text(&tensor->layout).text, shape_text(given).text);
    return shape_validate("reshape", shape);
}

Tensor *tensor_reshape(Tensor *tensor, const Shape *shape) {
    Shape inferred;
    return tensor && resolve_shape(tensor, shape, &inferred) ? reshape(tensor, &inferred) : NULL;
}

Tensor *tensor_view_as(Tensor *tensor, const Shape *shape) {
    Shape inferred;
    if (!tensor || !resolve_shape(tensor, shape, &inferred))
        return NULL;
    const Layout *own = tensor_revealed_layout(tensor);
    Layout layout;
    if (layout_reshape(own, &inferred, false, &layout) == STRIDES_FIT ||
        layout_reshape(own, &inferred, true, &layout) == STRIDES_FIT)
        return view(tensor, &layout, STEP_RESHAPE, NULL);
    return tensor_fail(TENSOR_VALUE_ERROR,
                       "view: the strides of this tensor of shape %s allow no view of shape %s; "
                       "use reshape",
                       layout_text(own).text, shape_text(&inferred).text);
}

Tensor *tensor_permute(Tensor *tensor, const int *order) {
    if (!tensor)
        return NULL;
    Layout layout = layout_permuted(&tensor->layout, order);
    HistoryStep *step;
    Tensor *result = view(tensor, &layout, STEP_PERMUTE, &step);
    if (step)
        memcpy(step->order, order, (size_t)layout.rank * sizeof *order);
    return result;
}

Tensor *tensor_move_axis(Tensor *tensor, int from, int to) {
    if (!tensor || from == to)
        return tensor_retain(tensor);
    int order[LIMIT_TENSOR_RANK] = {0}, next = 0;
    for (int axis = 0; axis < tensor->layout.rank; axis++) {
        next += axis != to && next == from;
        order[axis] = axis == to ? from : next++;
    }
    return tensor_permute(tensor, order);
}

Tensor *tensor_unsqueeze(Tensor *tensor, int axis) {
    if (!tensor)
        return NULL;
    Shape shape = tensor_shape(tensor);
    if (!rank_validate("unsqueeze", shape.rank + 1))
        return NULL;
    for (int later = shape.rank++; later > axis; later--)
        shape.sizes[later] = shape.sizes[later - 1];
    shape.sizes[axis] = dim_of(1);
    return reshape(tensor, &shape);
}

Tensor *tensor_squeeze(Tensor *tensor, int axis) {
    if (!tensor)
        return NULL;
    Shape shape = tensor_shape(tensor);
    for (shape.rank--; axis < shape.rank; axis++)
        shape.sizes[axis] = shape.sizes[axis + 1];
    return reshape(tensor, &shape);
}

Tensor *tensor_expand(Tensor *tensor, const Shape *shape) {
    if (!tensor)
        return NULL;
    const Layout *from = &tensor->layout;
    int added = shape->rank - from->rank;
    bool fits = added >= 0, grows = added > 0;
    Layout layout;
    layout.rank = shape->rank;
    layout.offset = from->offset;
    for (int axis = 0; axis < shape->rank && fits; axis++) {
        Dim size = layout.shape[axis] = shape->sizes[axis];
        bool repeats =
            axis < added || (!dim_is(size, 1) && size_repeats(from->shape[axis - added], size));
        layout.strides[axis] = repeats ? dim_of(0) : from->strides[axis - added];
        fits = repeats || dim_equal(from->shape[axis - added], size);
        grows |= repeats;
    }
    if (!fits)
        return tensor_fail(TENSOR_VALUE_ERROR, "expand: shape %s does not broadcast to %s",
                           layout_text(from).text, shape_text(shape).text);
    if (!grows)
        return tensor_retain(tensor);
    HistoryStep *step;
    Tensor *result = view(tensor, &layout, STEP_EXPAND, &step);
    if (step) {
        step->region.rank = shape->rank;
        memcpy(step->region.shape, shape->sizes, (size_t)shape->rank * sizeof(Dim));
    }
    return result;
}

void tensor_whole_ranges(const Tensor *tensor, Range *ranges) {
    for (int axis = 0; axis < tensor->layout.rank; axis++)
        ranges[axis] = (Range){dim_of(0), tensor->layout.shape[axis], 1};
}

Tensor *tensor_slice(Tensor *tensor, const Range *ranges) {
    if (!tensor)
        return NULL;
    Layout layout = tensor->layout;
    layout_slice(&layout, ranges);
    HistoryStep *step;
    Tensor *result = view(tensor, &layout, STEP_SLICE, &step);
    if (step) {
        layout_make_dense(&step->region, &step->shape);
        layout_slice(&step->region, ranges);
    }
    return result;
}

Tensor *tensor_slice_axis(Tensor *tensor, int axis, Range range) {
    if (!tensor)
        return NULL;
    Range ranges[LIMIT_TENSOR_RANK];
    tensor_whole_ranges(tensor, ranges);
    ranges[axis] = range;
    return tensor_slice(tensor, ranges);
}

Tensor *tensor_flip(Tensor *tensor, int axis) {
    if (!tensor)
        return NULL;
    Dim size = tensor->layout.shape[axis];
    return tensor_slice_axis(tensor, axis, (Range){dim_sub(size, dim_of(1)), size, -1});
}

static Tensor *window_on(Tensor *tensor, const Layout *window, StepKind kind) {
    if (!tensor)
        return NULL;
    const Layout *own = &tensor->layout;
    bool is_guess = !layout_is_constant(own) && !layout_looks_dense(own) && may_guess_copy();
    Tensor *dense = !is_guess && layout_is_dense(own) ? tensor_retain(tensor)
                                                      : copy_for_strides(tensor, is_guess);
    if (!dense)
        return NULL;
    Layout layout = *window;
    layout.offset = dim_add(dense->layout.offset, window->offset);
    HistoryStep *step;
    Tensor *result = view(dense, &layout, kind, &step);
    if (step)
        step->region = *window;
    tensor_release(dense);
    return result;
}

Tensor *tensor_region(Tensor *tensor, const Layout *region) {
    return window_on(tensor, region, STEP_SLICE);
}

// A distance between elements of a dense tensor of this shape, as one in the layout itself.
static Dim distance_in(const Layout *layout, Dim distance) {
    Shape shape = layout_shape(layout);
    Layout dense;
    layout_make_dense(&dense, &shape);
    Dim total = dim_of(0);
    for (int axis = 0; axis < layout->rank; axis++) {
        if (dim_is(layout->shape[axis], 1))
            continue;
        Dim steps = dim_div(distance, dense.strides[axis]);
        distance = dim_sub(distance, dim_mul(steps, dense.strides[axis]));
        total = dim_add(total, dim_mul(steps, layout->strides[axis]));
    }
    return total;
}

static Tensor *window_along_axes(Tensor *tensor, const Layout *window) {
    Layout layout = *window;
    layout.offset = dim_add(tensor->layout.offset, distance_in(&tensor->layout, window->offset));
    for (int axis = 0; axis < layout.rank; axis++)
        if (!dim_is(layout.shape[axis], 1))
            layout.strides[axis] = distance_in(&tensor->layout, window->strides[axis]);
    HistoryStep *step;
    Tensor *result = view(tensor, &layout, STEP_STRIDED, &step);
    if (step)
        step->region = *window;
    return result;
}

Tensor *tensor_strided(Tensor *tensor, const Layout *window, bool follows_axes) {
    Shape shape = layout_shape(window);
    if (!tensor || !shape_validate("as_strided", &shape))
        return NULL;
    Layout checked;
    if (dim_is(layout_make_dense(&checked, &shape), 0))
        return window_on(tensor, &checked, STEP_STRIDED);
    checked.offset = window->offset;
    for (int axis = 0; axis < shape.rank; axis++)
        if (!dim_is(shape.sizes[axis], 1))
            checked.strides[axis] = window->strides[axis];
    Dim lowest, highest, count = layout_count(&tensor->layout);
    layout_bounds(&checked, &lowest, &highest);
    if (dim_less(lowest, dim_of(0)) || dim_less(highest, lowest) || !dim_less(highest, count))
        return tensor_fail(TENSOR_VALUE_ERROR,
                           "as_strided: a window of shape %s reaches outside %" PRId64 " elements",
                           shape_text(&shape).text, dim_pin(count));
    return follows_axes && !layout_looks_dense(&tensor->layout)
               ? window_along_axes(tensor, &checked)
               : window_on(tensor, &checked, STEP_STRIDED);
}
