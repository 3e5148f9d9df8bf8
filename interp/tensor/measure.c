#include "interp/tensor/measure.h"

#include "interp/tensor/composite.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/view.h"

static bool measure_in_trace(const char *op, const Tensor *tensor, Number *element) {
    if (recorder_hooks->element(tensor, 0, element))
        return true;
    TempScope scope = temp_open();
    Tensor *scalar = temp(tensor_reshape(temp(tensor_detach(tensor)), &(Shape){0}));
    scalar = temp(tensor_clone(scalar));
    bool done = scalar && recorder_hooks->measure(op, scalar, element);
    temp_close(scope, NULL);
    return done;
}

bool tensor_measure(const char *op, const Tensor *tensor, Number *element) {
    if (!tensor)
        return false;
    if (!dim_is_one(layout_count(&tensor->layout)))
        return tensor_fail(TENSOR_VALUE_ERROR, "%s: expected one element, not shape %s", op,
                           layout_text(&tensor->layout).text);
    if (recorder_hooks)
        return measure_in_trace(op, tensor, element);
    if (!has_elements(tensor->storage, op))
        return false;
    *element = element_load(tensor->storage->data, tensor->dtype, tensor_place(tensor, 0));
    return true;
}

// The helpers' results belong to the caller's scope.

static Tensor *integer(Dim value) {
    return temp(tensor_scalar(DTYPE_INT64, dim_number(value)));
}

// Each place that holds is sent to its rank among them, and the others to a spare one at the end.
static Tensor *places_that_hold(const char *op, Tensor *holds) {
    Tensor *ones = temp(tensor_cast(holds, DTYPE_INT64));
    Number total;
    if (!tensor_measure(op, temp(tensor_apply(OP_SUM, ones, NULL, NULL)), &total))
        return NULL;
    Dim found = dim_as_size(dim_of_number(total));
    Number zero = number_of_int(0);
    Shape shape = tensor_shape(ones);
    Tensor *counts = temp(tensor_apply(OP_CUMSUM, ones, NULL, NULL));
    Tensor *ranks = temp(tensor_binary(OP_SUB, counts, integer(dim_of(1))));
    Tensor *targets = temp(tensor_where(holds, ranks, integer(found)));
    Tensor *places = temp(tensor_source(OP_IOTA, DTYPE_INT64, &shape, zero, zero));
    Tensor *room = temp(tensor_full(DTYPE_INT64, &(Shape){1, {dim_add(found, dim_of(1))}}, zero));
    Tensor *sent = temp(tensor_apply(OP_SCATTER, room, targets, places));
    return temp(tensor_slice_axis(sent, 0, (Range){dim_of(0), found, 1}));
}

static Tensor *coordinates_of(Tensor *places, const Shape *shape) {
    if (!places)
        return NULL;
    if (!shape->rank)
        return tensor_full(DTYPE_INT64, &(Shape){2, {places->layout.shape[0], dim_of(0)}},
                           number_of_int(0));
    Tensor *columns[LIMIT_TENSOR_RANK] = {temp(tensor_unsqueeze(places, 1))};
    for (int axis = shape->rank - 1; axis > 0; axis--) {
        Tensor *size = integer(shape->sizes[axis]);
        columns[axis] = temp(tensor_binary(OP_REMAINDER, columns[0], size));
        columns[0] = temp(tensor_binary(OP_FLOOR_DIV, columns[0], size));
    }
    return tensor_concat(columns, (size_t)shape->rank, 1);
}

Tensor *tensor_nonzero(const char *op, const Tensor *tensor) {
    if (!tensor)
        return NULL;
    TempScope scope = temp_open();
    Shape shape = tensor_shape(tensor), flat = {1, {shape_count(&shape)}};
    Tensor *holds = temp(tensor_as(temp(tensor_detach(tensor)), DTYPE_BOOL));
    Tensor *places = places_that_hold(op, temp(tensor_reshape(holds, &flat)));
    return temp_close(scope, coordinates_of(places, &shape));
}
