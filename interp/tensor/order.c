#include "interp/tensor/order.h"

bool (*keeps_order_hook)(void);

// A no is not guarded, and may be wrong.
static bool looks_row_major(const Layout *layout) {
    Dim inner = dim_of(0), span = dim_of(1);
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        Dim size = layout->shape[axis], stride = layout->strides[axis];
        if (dim_is(size, 1) || dim_is(stride, 0))
            continue;
        if (stride.ref || inner.ref ? !dim_matches(stride, span) : !dim_less(inner, stride))
            return false;
        inner = stride;
        span = dim_mul(size, stride);
    }
    return true;
}

static bool all_look_row_major(Tensor *const *operands, int count) {
    for (int i = 0; i < count; i++)
        if (!looks_row_major(&operands[i]->layout))
            return false;
    return true;
}

static bool is_broadcast(const Layout *layout, int axis) {
    return dim_equal(layout->strides[axis], dim_of(0));
}

// Whether the first operand that has any say settles every pair of axes. Those whose size may be 1
// can then be sorted with the rest, at no cost in guards.
static bool has_one_leader(Tensor *const *operands, int count) {
    for (int i = 0; i < count; i++) {
        const Layout *layout = &operands[i]->layout;
        bool has_say = false, has_gap = false;
        for (int axis = 0; axis < layout->rank; axis++)
            if (!dim_is(layout->shape[axis], 1))
                *(is_broadcast(layout, axis) ? &has_gap : &has_say) = true;
        if (has_say)
            return !has_gap;
    }
    return true;
}

// 1 if the axes are to change places, -1 if they are to stay, and 0 if no operand says. Unless
// the axes overlap, equal strides mean a size of 1, whose place is of no account. So the guards
// admit them either way.
static int compare_axes(Tensor *const *operands, int count, int outer, int inner) {
    for (int i = 0; i < count; i++) {
        const Layout *layout = &operands[i]->layout;
        if (is_broadcast(layout, outer) || is_broadcast(layout, inner))
            continue;
        Dim a = layout->strides[outer], b = layout->strides[inner];
        const Dim *sizes = layout->shape;
        if (a.unguarded == b.unguarded && sizes[outer].unguarded > 1 &&
            sizes[inner].unguarded > 1) {
            if (dim_equal(a, b) && dim_less(sizes[outer], sizes[inner]))
                return 1;
            continue;
        }
        bool swaps =
            a.unguarded == b.unguarded ? sizes[outer].unguarded == 1 : a.unguarded < b.unguarded;
        dim_compare(swaps ? COMPARE_LE : COMPARE_GE, a, b);
        return swaps ? 1 : -1;
    }
    return 0;
}

static bool sort_axes(Tensor *const *operands, int count, int *order) {
    const Layout *first = &operands[0]->layout;
    bool is_led = has_one_leader(operands, count), has_moved = false;
    int *places[LIMIT_TENSOR_RANK], wide = 0; // innermost first
    for (int axis = first->rank - 1; axis >= 0; axis--) {
        order[axis] = axis;
        if (dim_is(first->shape[axis], 0))
            return false;
        if (!(is_led ? dim_is(first->shape[axis], 1) : dim_is_one(first->shape[axis])))
            places[wide++] = &order[axis];
    }
    for (int next = 1; next < wide; next++) {
        for (int outer = next, inner = next - 1, verdict = 0; inner >= 0 && verdict >= 0; inner--) {
            verdict = compare_axes(operands, count, *places[outer], *places[inner]);
            if (verdict <= 0)
                continue;
            int axis = *places[outer];
            *places[outer] = *places[inner];
            *places[outer = inner] = axis;
            has_moved = true;
        }
    }
    return has_moved;
}

bool memory_order(Tensor *const *operands, int count, int *order) {
    return !all_look_row_major(operands, count) && sort_axes(operands, count, order);
}

bool kept_order(Tensor *const *operands, int count, int *order) {
    return !all_look_row_major(operands, count) && keeps_order_hook() &&
           sort_axes(operands, count, order);
}

bool has_channels_last(Tensor *tensor, int *order) {
    const Layout *layout = &tensor->layout;
    if (layout->rank < 4 || layout->rank > 5 || !memory_order(&tensor, 1, order))
        return false;
    int latest = -1; // of the axes that are wider than 1, counting the channels as the last
    bool has_moved = false;
    for (int i = 0; i < layout->rank; i++) {
        int place = order[i] == 1 ? layout->rank : order[i];
        if (dim_is_one(layout->shape[order[i]]))
            continue;
        if (place < latest)
            return false;
        has_moved = latest > 1 && order[i] == 1;
        latest = place;
    }
    for (int i = 0; i < layout->rank; i++)
        order[i] = !i ? 0 : i == layout->rank - 1 ? 1 : i + 1;
    return has_moved;
}

bool layout_descends(const Layout *layout) {
    int64_t least = 1;
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        if (dim_is(layout->shape[axis], 1))
            continue;
        if (layout->strides[axis].unguarded < least)
            return layout_is_dense(layout); // as an empty one is
        least = layout->strides[axis].unguarded + 1;
    }
    return true;
}

Layout layout_permuted(const Layout *layout, const int *order) {
    Layout result = *layout;
    for (int axis = 0; axis < layout->rank; axis++) {
        result.shape[axis] = layout->shape[order[axis]];
        result.strides[axis] = layout->strides[order[axis]];
    }
    return result;
}
