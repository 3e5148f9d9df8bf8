#include "interp/tensor/indexing.h"

#include <inttypes.h>

#include "interp/tensor/composite.h"
#include "interp/tensor/measure.h"
#include "interp/tensor/view.h"

// What a subscript selects from one tensor. Its tensors belong to the caller's scope.
typedef struct {
    const Tensor *source;
    int axis; // the next one of the source
    Range ranges[LIMIT_TENSOR_RANK];
    Shape view;                         // of the slice, once axes are dropped and added
    Tensor *indices[LIMIT_TENSOR_RANK]; // for each axis of the view, or NULL
    int index_count;
    unsigned aside; // the axes of the view whose index `is_aside`
} Selection;

static bool add_view_axis(Selection *selection, Dim size, Tensor *index) {
    if (!rank_validate("index", selection->view.rank + 1))
        return false;
    selection->indices[selection->view.rank] = index;
    selection->index_count += index != NULL;
    selection->view.sizes[selection->view.rank++] = size;
    return true;
}

static Dim next_size(const Selection *selection) {
    return selection->source->layout.shape[selection->axis];
}

static bool keep_axis(Selection *selection, Tensor *index) {
    Dim size = next_size(selection);
    selection->axis++;
    return add_view_axis(selection, size, index);
}

static bool select_integer(Selection *selection, Dim index) {
    Dim size = next_size(selection);
    bool is_negative = dim_less(index, dim_of(0));
    Dim place = is_negative ? dim_add(index, size) : index;
    if (is_negative ? dim_less(place, dim_of(0)) : !dim_less(place, size))
        return tensor_fail(TENSOR_INDEX_ERROR,
                           "index %" PRId64 " is out of range for axis %d of size %" PRId64,
                           dim_pin(index), selection->axis, dim_pin(size));
    selection->ranges[selection->axis++] = (Range){place, dim_of(1), 1};
    return true;
}

// A bound that a symbolic size may or may not reach is clamped with no guard, unless it `is_near`.
// Those at either end of an axis are near, as it has at least one place, and so the sizes that they
// give stay plain.
static Dim clamp_bound(Dim bound, Dim size, Dim lowest, Dim highest, bool is_near) {
    bound = dim_settle(bound);
    is_near |= dim_is(bound, 0) || dim_is(bound, -1) || (dim_is(bound, 1) && dim_is(lowest, 0));
    if (!dim_less(bound, dim_of(0)))
        return !is_near ? dim_min(bound, highest) : dim_less(highest, bound) ? highest : bound;
    bound = dim_add(bound, size);
    return !is_near ? dim_max(bound, lowest) : dim_less(bound, lowest) ? lowest : bound;
}

// Whether it is `i:i + 1`, which should have the constant size 1.
static bool takes_one_place(const IndexItem *item) {
    return item->has_start && item->has_stop && item->start.ref && item->stop.ref &&
           dim_is(dim_sub(item->stop, item->start), 1);
}

static bool select_slice(Selection *selection, const IndexItem *item) {
    bool forwards = item->step > 0;
    Dim size = next_size(selection), lowest = dim_of(forwards ? 0 : -1);
    Dim highest = dim_add(size, lowest);
    Dim start = forwards ? lowest : highest, stop = forwards ? highest : lowest;
    bool is_near = takes_one_place(item);
    if (item->has_start)
        start = clamp_bound(item->start, size, lowest, highest, is_near);
    if (item->has_stop)
        stop = clamp_bound(item->stop, size, lowest, highest, is_near);
    Dim count = forwards ? dim_sub(stop, start) : dim_sub(start, stop);
    if (!dim_less(dim_of(0), count))
        count = dim_of(0);
    else if (item->step != 1)
        count = dim_add(dim_div(dim_sub(count, dim_of(1)), dim_of(llabs(item->step))), dim_of(1));
    count = dim_as_size(count);
    // It is another on other data, so Python that asks for it must still find it measured.
    if (!count.ref && number_is_measured(dim_number(size)))
        count = count.unguarded ? dim_min(count, size) : dim_as_size(dim_min(count, size));
    selection->ranges[selection->axis++] = (Range){start, count, item->step};
    return add_view_axis(selection, count, NULL);
}

static bool mask_fits(const Tensor *mask, const Tensor *source, int first_axis) {
    bool fits = mask->layout.rank > 0 && first_axis + mask->layout.rank <= source->layout.rank;
    for (int axis = 0; axis < mask->layout.rank && fits; axis++)
        fits = dim_equal(mask->layout.shape[axis], source->layout.shape[first_axis + axis]);
    return fits || tensor_fail(TENSOR_INDEX_ERROR,
                               "index: a mask of shape %s does not fit shape %s at axis %d",
                               layout_text(&mask->layout).text, layout_text(&source->layout).text,
                               first_axis);
}

static bool select_mask(Selection *selection, Tensor *mask) {
    if (!mask_fits(mask, selection->source, selection->axis))
        return false;
    Tensor *coordinates = temp(tensor_nonzero("a mask as an index", mask));
    for (int axis = 0; axis < mask->layout.rank; axis++) {
        Tensor *column =
            temp(tensor_slice_axis(coordinates, 1, (Range){dim_of(axis), dim_of(1), 1}));
        if (!column || !keep_axis(selection, temp(tensor_squeeze(column, 1))))
            return false;
    }
    return true;
}

static bool is_mask(const IndexItem *item) {
    return item->kind == INDEX_TENSOR && item->tensor->dtype == DTYPE_BOOL;
}

// `spare` is the number of axes that an ellipsis stands for.
static bool select_item(Selection *selection, const IndexItem *item, int64_t spare) {
    switch (item->kind) {
    case INDEX_INTEGER: return select_integer(selection, item->start);
    case INDEX_SLICE: return select_slice(selection, item);
    case INDEX_NEW_AXIS: return add_view_axis(selection, dim_of(1), item->tensor);
    case INDEX_TENSOR:
        selection->aside |= (unsigned)item->is_aside << selection->view.rank;
        return is_mask(item) ? select_mask(selection, item->tensor)
                             : keep_axis(selection, item->tensor);
    default:
        while (spare-- > 0)
            if (!keep_axis(selection, NULL))
                return false;
        return true;
    }
}

static bool select_items(Selection *selection, const Tensor *source, const IndexItem *items,
                         size_t count) {
    int64_t used = 0, ellipses = 0;
    for (const IndexItem *item = items; item < items + count; item++) {
        ellipses += item->kind == INDEX_ELLIPSIS;
        if (item->kind != INDEX_ELLIPSIS && item->kind != INDEX_NEW_AXIS)
            used += is_mask(item) ? item->tensor->layout.rank : 1;
    }
    *selection = (Selection){source};
    if (ellipses > 1)
        return tensor_fail(TENSOR_INDEX_ERROR, "index: only one ellipsis is allowed");
    if (used > source->layout.rank)
        return tensor_fail(TENSOR_INDEX_ERROR,
                           "index: %" PRId64 " indices are too many for shape %s", used,
                           layout_text(&source->layout).text);
    tensor_whole_ranges(source, selection->ranges);
    int64_t spare = source->layout.rank - used;
    for (size_t i = 0; i < count; i++)
        if (!select_item(selection, &items[i], spare))
            return false;
    return ellipses || select_item(selection, &(IndexItem){INDEX_ELLIPSIS}, spare);
}

// A view's indexed axes, moved last and merged into one, for `gather` and `scatter`.
typedef struct {
    int order[LIMIT_TENSOR_RANK];
    Shape permuted;
    Tensor *rows;  // [others..., places]
    Tensor *index; // [others..., picks]
    int position;  // of the picks among the other axes, in the result
    Shape flat;    // the result, with the picks as one axis
    Shape result;
} Picking;

// One index into the merged axes. Each part is checked first, as one could make up for another.
static Tensor *merge_indices(const Selection *selection, const Shape *picks) {
    Shape flat = {1, {shape_count(picks)}};
    Tensor *merged = NULL;
    for (int axis = 0, seen = 0; axis < selection->view.rank; axis++) {
        if (!selection->indices[axis])
            continue;
        Dim size = selection->view.sizes[axis];
        Tensor *part = temp(tensor_wrap_index(selection->indices[axis], size));
        part = temp(tensor_reshape(temp(tensor_expand(part, picks)), &flat));
        if (selection->index_count > 1)
            part = temp(tensor_check_index(part, size));
        if (seen++) {
            Tensor *scale = temp(tensor_scalar(DTYPE_INT64, dim_number(size)));
            part = temp(tensor_binary(OP_ADD, temp(tensor_binary(OP_MUL, merged, scale)), part));
        }
        merged = part;
    }
    return merged;
}

// `others` with `inserted` put in before axis `position`. The ranks have been checked.
static Shape shape_insert(const Shape *others, int position, const Shape *inserted) {
    Shape shape = *others;
    shape.rank = position;
    for (int axis = 0; axis < inserted->rank; axis++)
        shape.sizes[shape.rank++] = inserted->sizes[axis];
    for (int axis = position; axis < others->rank; axis++)
        shape.sizes[shape.rank++] = others->sizes[axis];
    return shape;
}

static bool plan_picking(const Selection *selection, Tensor *view, Picking *picking) {
    Shape others = {0}, indexed = {0}, picks = {0};
    int first = -1, last = -1, other_count = selection->view.rank - selection->index_count;
    *picking = (Picking){0};
    for (int axis = 0; axis < selection->view.rank; axis++) {
        if (!selection->indices[axis]) {
            picking->order[others.rank] = axis;
            others.sizes[others.rank++] = selection->view.sizes[axis];
            continue;
        }
        Shape shape = tensor_shape(selection->indices[axis]);
        if (!shape_broadcast("index", &picks, &shape, &picks))
            return false;
        if (!(selection->aside & 1U << axis)) { // these two count the other axes that come before
            first = first < 0 ? others.rank : first;
            last = others.rank;
        }
        picking->order[other_count + indexed.rank] = axis;
        indexed.sizes[indexed.rank++] = selection->view.sizes[axis];
    }
    if (!rank_validate("index", others.rank + picks.rank))
        return false;
    Shape places = {1, {shape_count(&indexed)}}, flat_picks = {1, {shape_count(&picks)}};
    Shape rows = shape_insert(&others, others.rank, &places);
    Shape index = shape_insert(&others, others.rank, &flat_picks);
    picking->position = first == last && first >= 0 ? first : 0;
    picking->permuted = shape_insert(&others, others.rank, &indexed);
    picking->flat = shape_insert(&others, picking->position, &flat_picks);
    picking->result = shape_insert(&others, picking->position, &picks);
    picking->rows = temp(tensor_reshape(temp(tensor_permute(view, picking->order)), &rows));
    picking->index = temp(tensor_expand(merge_indices(selection, &picks), &index));
    return picking->rows && picking->index;
}

static Tensor *basic_view(Tensor *tensor, const Selection *selection) {
    return tensor_reshape(temp(tensor_slice(tensor, selection->ranges)), &selection->view);
}

static Tensor *get_item(Tensor *tensor, const IndexItem *items, size_t count) {
    Selection selection;
    if (!tensor || !select_items(&selection, tensor, items, count))
        return NULL;
    if (!selection.index_count)
        return basic_view(tensor, &selection);
    Picking picking;
    if (!plan_picking(&selection, temp(basic_view(tensor, &selection)), &picking))
        return NULL;
    Tensor *picked = temp(tensor_apply(OP_GATHER, picking.rows, picking.index, NULL));
    int last = picking.flat.rank - 1;
    if (picking.position != last)
        picked = temp(tensor_clone(temp(tensor_move_axis(picked, last, picking.position))));
    return tensor_reshape(picked, &picking.result);
}

Tensor *tensor_get_item(Tensor *tensor, const IndexItem *items, size_t count) {
    TempScope scope = temp_open();
    return temp_close(scope, get_item(tensor, items, count));
}

// Broadcasts, first dropping any leading axes of size 1 that `shape` has no room for.
static Tensor *fit_values(Tensor *values, const Shape *shape) {
    while (values && values->layout.rank > shape->rank && dim_is_one(values->layout.shape[0]))
        values = temp(tensor_squeeze(values, 0));
    return temp(tensor_expand(values, shape));
}

// The whole view, with the values at the places that its index tensors pick.
static Tensor *scattered(Tensor *tensor, const Selection *selection, Tensor *values) {
    Picking picking;
    if (!plan_picking(selection, temp(basic_view(tensor, selection)), &picking))
        return NULL;
    values = temp(tensor_reshape(fit_values(values, &picking.result), &picking.flat));
    values = temp(tensor_move_axis(values, picking.position, picking.flat.rank - 1));
    Tensor *rows = temp(tensor_apply(OP_SCATTER, picking.rows, picking.index, values));
    int inverse[LIMIT_TENSOR_RANK] = {0};
    for (int axis = 0; axis < picking.permuted.rank; axis++)
        inverse[picking.order[axis]] = axis;
    return temp(tensor_permute(temp(tensor_reshape(rows, &picking.permuted)), inverse));
}

// One value under a mask needs no count of the places.
static bool fill_masked(Tensor *tensor, Tensor *mask, Tensor *value) {
    if (!mask_fits(mask, tensor, 0))
        return false;
    while (mask->layout.rank < tensor->layout.rank)
        mask = temp(tensor_unsqueeze(mask, mask->layout.rank));
    return tensor_assign(tensor, NULL, temp(tensor_where(mask, value, tensor)));
}

static bool set_item(Tensor *tensor, const IndexItem *items, size_t count, Tensor *values) {
    if (!values)
        return false;
    if (count == 1 && is_mask(items) && values->layout.rank == 0)
        return fill_masked(tensor, items->tensor, values);
    Selection selection;
    if (!select_items(&selection, tensor, items, count))
        return false;
    Shape sliced = {tensor->layout.rank};
    for (int axis = 0; axis < sliced.rank; axis++)
        sliced.sizes[axis] = selection.ranges[axis].count;
    values = selection.index_count ? scattered(tensor, &selection, values)
                                   : fit_values(values, &selection.view);
    return tensor_assign(tensor, selection.ranges, temp(tensor_reshape(values, &sliced)));
}

bool tensor_set_item(Tensor *tensor, const IndexItem *items, size_t count, Tensor *values) {
    TempScope scope = temp_open();
    bool done = tensor && set_item(tensor, items, count, temp(tensor_as(values, tensor->dtype)));
    temp_close(scope, NULL);
    return done;
}
