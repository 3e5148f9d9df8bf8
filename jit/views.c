#include "jit/views.h"

enum { NO_AXIS = -1 };

int64_t count_hint(const Layout *layout) {
    int64_t count = 1;
    for (int axis = 0; axis < layout->rank; axis++)
        if (__builtin_mul_overflow(count, layout->shape[axis].unguarded, &count))
            count = INT64_MAX;
    return count;
}

void view_append_axis(Layout *view, Dim size, Dim stride) {
    view->shape[view->rank] = size;
    view->strides[view->rank++] = dim_is(size, 1) ? dim_of(0) : stride;
}

void view_move_last_axis(Layout *view, int place) {
    int last = view->rank - 1;
    Dim size = view->shape[last], stride = view->strides[last];
    memmove(&view->shape[place + 1], &view->shape[place], (last - place) * sizeof(Dim));
    memmove(&view->strides[place + 1], &view->strides[place], (last - place) * sizeof(Dim));
    view->shape[place] = size;
    view->strides[place] = stride;
}

Layout view_squeezed(const Layout *layout) {
    Layout view = {.offset = layout->offset};
    for (int axis = 0; axis < layout->rank; axis++)
        if (!dim_is(layout->shape[axis], 1))
            view_append_axis(&view, layout->shape[axis], layout->strides[axis]);
    return view;
}

static bool axes_equal(const Layout *a, int a_axis, const Layout *b, int b_axis) {
    return dims_always_equal(a->shape[a_axis], b->shape[b_axis]) &&
           dims_always_equal(a->strides[a_axis], b->strides[b_axis]);
}

bool shapes_equal(const Layout *a, const Layout *b) {
    bool are_equal = a->rank == b->rank;
    for (int axis = 0; are_equal && axis < a->rank; axis++)
        are_equal = dims_always_equal(a->shape[axis], b->shape[axis]);
    return are_equal;
}

bool views_equal(const Layout *a, const Layout *b) {
    if (a->rank != b->rank || !dims_always_equal(a->offset, b->offset))
        return false;
    for (int axis = 0; axis < a->rank; axis++)
        if (!dim_is(a->shape[axis], 1) && !axes_equal(a, axis, b, axis))
            return false;
    return true;
}

static bool moves_along(const Layout *view, int axis) {
    return !dim_is(view->strides[axis], 0) && !dim_is(view->shape[axis], 1);
}

bool view_is_uniform(const Layout *view) {
    for (int axis = 0; axis < view->rank; axis++)
        if (moves_along(view, axis))
            return false;
    return true;
}

bool view_is_per_row(const Layout *view) {
    return view->rank == 0 || !moves_along(view, view->rank - 1);
}

bool view_is_one_row(const Layout *view) {
    for (int axis = 0; axis < view->rank - 1; axis++)
        if (moves_along(view, axis))
            return false;
    return view->rank > 1;
}

bool view_is_static(const Layout *layout) {
    for (int axis = 0; axis < layout->rank; axis++)
        if (layout->shape[axis].ref || layout->strides[axis].ref)
            return false;
    return !layout->offset.ref;
}

// If the view only permutes and broadcasts the node's axes, finds the one behind each of its own.
static bool match_axes(const Layout *view, const Layout *node, int *matches) {
    unsigned taken = 0;
    for (int axis = 0; axis < view->rank; axis++) {
        matches[axis] = NO_AXIS;
        if (!moves_along(view, axis))
            continue;
        int own = 0;
        while (own < node->rank && !axes_equal(view, axis, node, own))
            own++;
        if (own == node->rank || (taken >> own & 1))
            return false;
        taken |= 1U << own;
        matches[axis] = own;
    }
    return dim_is(view->offset, 0);
}

// Whether some order of the view's axes is dense.
static bool is_packed(const Layout *view) {
    int64_t stride = 1;
    for (int found = 0; found < view->rank; found++) {
        int axis = 0;
        while (axis < view->rank && view->strides[axis].unguarded != stride)
            axis++;
        if (axis == view->rank)
            return false;
        stride *= view->shape[axis].unguarded;
    }
    return view->offset.unguarded == 0;
}

bool view_covers(const Layout *view, const Layout *node) {
    Layout seen = view_squeezed(view), own = view_squeezed(node);
    if (view_is_static(&seen) && view_is_static(&own))
        return count_hint(&seen) == count_hint(&own) && is_packed(&seen);
    int matches[LIMIT_TENSOR_RANK];
    if (seen.rank != own.rank || !match_axes(&seen, &own, matches))
        return false;
    for (int axis = 0; axis < seen.rank; axis++)
        if (matches[axis] == NO_AXIS)
            return false;
    return true;
}

// With plain numbers, slices and reshapes can be followed too. Each run of the operand's axes that
// steps as one is a digit of the node's row-major place. The view must move one digit with each of
// its axes, and never carry into the next.
static bool compose_digits(const Layout *view, const Layout *operand, Layout *result) {
    Layout digits = view_squeezed(operand);
    int64_t unit = 1;
    int unplaced = 0;
    for (int axis = 0; axis < view->rank; axis++)
        unplaced += moves_along(view, axis);
    for (int last = digits.rank - 1, next = last; last >= 0; last = next) {
        int64_t stride = digits.strides[last].unguarded, size = 1;
        for (; next >= 0 && digits.strides[next].unguarded == size * stride; next--)
            size *= digits.shape[next].unguarded;
        int64_t start = view->offset.unguarded / unit % size, low = start, high = start;
        result->offset.unguarded += start * stride;
        for (int axis = 0; axis < view->rank; axis++) {
            int64_t step = view->strides[axis].unguarded / unit;
            if (!moves_along(view, axis) || view->strides[axis].unguarded % unit ||
                llabs(step) >= size)
                continue;
            *(step < 0 ? &low : &high) += step * (view->shape[axis].unguarded - 1);
            result->strides[axis] = dim_of(step * stride);
            unplaced--;
        }
        if (low < 0 || high >= size)
            return false;
        unit *= size;
    }
    return unplaced == 0;
}

bool view_compose(const Layout *view, const Layout *node, const Layout *operand, Layout *result) {
    *result = *view;
    if (views_equal(node, operand))
        return true;
    result->offset = operand->offset;
    for (int axis = 0; axis < view->rank; axis++)
        result->strides[axis] = dim_of(0);
    if (view_is_uniform(operand))
        return true;
    int matches[LIMIT_TENSOR_RANK];
    if (!match_axes(view, node, matches))
        return view_is_static(view) && view_is_static(operand) &&
               compose_digits(view, operand, result);
    for (int axis = 0; axis < view->rank; axis++)
        if (matches[axis] != NO_AXIS)
            result->strides[axis] = operand->strides[matches[axis]];
    return true;
}
