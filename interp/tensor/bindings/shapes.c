// The functions of `_tensor` that make tensors from data, or rearrange them.
#include "interp/base/breaks.h"
#include "interp/object/bytes.h"
#include "interp/object/list.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bindings/dialect.h"
#include "interp/tensor/measure.h"
#include "interp/tensor/view.h"

static Value from_data(const Value *args) {
    return tensor_result(tensor_from_value(args[0], args[1]));
}

// The elements are in row-major order and the machine's byte order, here and in `to_bytes`.
static Value from_bytes(const Value *args) {
    DType dtype = DTYPE_UINT8;
    if (!is_bytes(args[0]))
        return raise_error(&TypeError, "from_bytes: expected bytes, not %s", type_name(args[0]));
    if (!to_dtype(args[1], &dtype))
        return NULL_VALUE;
    size_t size;
    const char *bytes = bytes_contents(args[0], &size);
    if (size % dtype_size(dtype) != 0)
        return raise_error(&ValueError, "from_bytes: %zu bytes are no whole number of %s elements",
                           size, dtype_name(dtype));
    int64_t count = (int64_t)(size / dtype_size(dtype));
    Storage *storage = storage_new(dtype, count);
    if (storage)
        memcpy(storage->data, bytes, size);
    for (size_t i = 0; storage && dtype == DTYPE_BOOL && i < size; i++)
        ((char *)storage->data)[i] = (char)(bytes[i] != 0);
    return tensor_result(tensor_from_storage(storage, dtype, &(Shape){1, {dim_of(count)}}));
}

static Value to_bytes(const Value *args) {
    Tensor *tensor = to_tensor_argument("to_bytes", args[0]);
    Tensor *dense = tensor ? tensor_cast(tensor, tensor->dtype) : NULL;
    const char *data = dense ? tensor_data(dense, "to_bytes") : NULL;
    size_t size =
        data ? (size_t)dim_pin(layout_count(&dense->layout)) * dtype_size(dense->dtype) : 0;
    Value bytes = data && check_room_for(size, 1) ? bytes_new(data, size) : raise_tensor_error();
    tensor_release(dense);
    return bytes;
}

static Value nonzero(const Value *args) {
    const char *op = is_str(args[1]) ? str_text(args[1]) : "nonzero";
    return tensor_result(tensor_nonzero(op, to_tensor_argument(op, args[0])));
}

// `item`, for an element that is only to be an argument of ops. See measure.h.
static Value measure(const Value *args) {
    const char *op = is_str(args[1]) ? str_text(args[1]) : "measure";
    Number element;
    return tensor_measure(op, to_tensor_argument(op, args[0]), &element) ? value_of_number(element)
                                                                         : raise_tensor_error();
}

// For a size that decides how many results `op` has, which no graph can leave open.
static Value unmeasured(const Value *args) {
    Dim size;
    if (!to_dim(args[0], &size))
        return NULL_VALUE;
    const char *op = is_str(args[1]) ? str_text(args[1]) : "unmeasured";
    bool breaks = number_is_measured(dim_number(size)) && trace_breaks(BREAK_TENSOR_SHAPE, op);
    return breaks ? NULL_VALUE : int_of(dim_pin(size));
}

// Returns `x`, having said that it holds a scalar that never changes.
static Value steady(const Value *args) {
    if (recorder_hooks && is_tensor(args[0]))
        recorder_hooks->steady(as_tensor(args[0]));
    return retain(args[0]);
}

static Value steady_item(const Value *args) {
    if (is_complex_tensor(args[0]))
        return call_method(args[0], str_intern("item"), NO_ARGS);
    const Tensor *tensor = to_tensor_argument("item", args[0]);
    return tensor ? tensor_to_steady_scalar(tensor) : NULL_VALUE;
}

static Value check_index(const Value *args) {
    Tensor *index = to_tensor_argument("index", args[0]);
    Dim size;
    return index && to_dim(args[1], &size) ? tensor_result(tensor_check_index(index, size))
                                           : NULL_VALUE;
}

static Value resolve_axis(const Value *args) {
    int64_t rank;
    int axis;
    if (!to_int64(args[2], &rank))
        return NULL_VALUE;
    if (rank < 0 || !rank_validate("axis", rank))
        return rank < 0 ? raise_error(&ValueError, "a rank is not negative") : raise_tensor_error();
    OWNED Value op = to_str(args[0]);
    return !is_null(op) && to_axis(str_text(op), args[1], (int)rank, &axis) ? int_of(axis)
                                                                            : NULL_VALUE;
}

static Value reshape(const Value *args) {
    Tensor *tensor = to_tensor_argument("reshape", args[0]);
    Shape shape;
    bool is_read = tensor && (dialect->read_new_shape
                                  ? dialect->read_new_shape(args[1], &tensor->layout, &shape)
                                  : to_shape("reshape", args[1], &shape));
    return is_read ? tensor_result(tensor_reshape(tensor, &shape)) : NULL_VALUE;
}

static Value count(const Value *args) {
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "count: expected a Tensor, not %s", type_name(args[0]));
    return tensor_get_count(args[0]);
}

// A size of -1 keeps the axis as it is.
static Value expand(const Value *args) {
    Tensor *tensor = to_tensor_argument("expand", args[0]);
    Shape shape;
    if (!tensor || !to_shape("expand", args[1], &shape))
        return NULL_VALUE;
    for (int axis = shape.rank - 1, own = tensor->layout.rank - 1; axis >= 0 && own >= 0;
         axis--, own--)
        if (dim_is(dim_as_size(shape.sizes[axis]), -1))
            shape.sizes[axis] = tensor->layout.shape[own];
    return tensor_result(shape_validate("expand", &shape) ? tensor_expand(tensor, &shape) : NULL);
}

static Value permute(const Value *args) {
    Tensor *tensor = to_tensor_argument("transpose", args[0]);
    Shape axes;
    if (!tensor || !to_shape("transpose", args[1], &axes))
        return NULL_VALUE;
    int rank = tensor->layout.rank, order[LIMIT_TENSOR_RANK] = {0};
    unsigned seen = 0;
    for (int i = 0; i < axes.rank; i++) {
        if (!axis_resolve("transpose", dim_pin(axes.sizes[i]), rank, &order[i]))
            return raise_tensor_error();
        seen |= 1U << order[i];
    }
    if (axes.rank != rank || seen != (1U << rank) - 1)
        return raise_error(error_type(TENSOR_VALUE_ERROR),
                           "transpose: %s is no permutation of the axes of shape %s",
                           shape_text(&axes).text, layout_text(&tensor->layout).text);
    return tensor_result(tensor_permute(tensor, order));
}

static Value matmul_reshaped(const Value *args) {
    Tensor *a = to_tensor_argument("matmul", args[0]);
    Tensor *b = a ? to_tensor_argument("matmul", args[1]) : NULL;
    Shape matrices;
    if (!b || !to_shape("matmul", args[2], &matrices))
        return NULL_VALUE;
    return tensor_result(tensor_matmul_reshaped(a, b, &matrices));
}

static Value concat(const Value *args) {
    TempScope scope = temp_open();
    TensorList parts = {0};
    Tensor *result = NULL;
    int axis;
    if (to_tensor_list("concat", args[0], false, &parts)) {
        if (!parts.count)
            raise_error(&ValueError, "concat: there is nothing to join");
        else if (to_axis("concat", args[1], parts.items[0]->layout.rank, &axis))
            result = tensor_concat(parts.items, parts.count, axis);
    }
    vec_free(&parts);
    return scoped_result(scope, result);
}

// `min` and `max` of two ints, which guard nothing.
static Value extreme(Dim (*choose)(Dim, Dim), const Value *args) {
    Dim a, b;
    return to_dim(args[0], &a) && to_dim(args[1], &b) ? value_of_number(dim_number(choose(a, b)))
                                                      : NULL_VALUE;
}

static Value lesser(const Value *args) {
    return extreme(dim_min, args);
}

static Value greater(const Value *args) {
    return extreme(dim_max, args);
}

// What two sizes broadcast to, or None. A symbolic one is asked if it is 1 only at need. That takes
// C: Python must run the same instructions for a symbolic number as for a plain one.
static Value joint_size(const Value *args) {
    Dim a, b;
    if (!to_dim(args[0], &a) || !to_dim(args[1], &b))
        return NULL_VALUE;
    if (size_repeats(b, a))
        return retain(args[0]);
    return size_repeats(a, b) || dim_equal(a, b) ? retain(args[1]) : NONE;
}

EXTEND(from_data, 2)
EXTEND(from_bytes, 2)
EXTEND(to_bytes, 1)
EXTEND(reshape, 2)
EXTEND(expand, 2)
EXTEND(permute, 2)
EXTEND(concat, 2)

const NativeDef shape_functions[] = {
    {"from_data", extended_from_data, "data, dtype=, /", GRAPH_OP},
    {"from_bytes", extended_from_bytes, "data, dtype, /", GRAPH_OP},
    {"to_bytes", extended_to_bytes, "x, /", PURE},
    {"nonzero", nonzero, "x, op=, /", GRAPH_OP},
    {"measure", measure, "x, op, /", GRAPH_OP},
    {"unmeasured", unmeasured, "size, op, /", PURE},
    {"steady", steady, "x, /", GRAPH_OP},
    {"steady_item", steady_item, "x, /", GRAPH_OP},
    {"check_index", check_index, "index, size, /", GRAPH_OP},
    {"resolve_axis", resolve_axis, "op, axis, rank, /", PURE},
    {"reshape", extended_reshape, "x, shape, /", GRAPH_OP},
    {"expand", extended_expand, "x, shape, /", GRAPH_OP},
    {"permute", extended_permute, "x, order, /", GRAPH_OP},
    {"matmul_reshaped", matmul_reshaped, "a, b, shape, /", GRAPH_OP},
    {"concat", extended_concat, "parts, axis, /", GRAPH_OP},
    {"count", count, "x, /", PURE},
    {"lesser", lesser, "a, b, /", PURE},
    {"greater", greater, "a, b, /", PURE},
    {"joint_size", joint_size, "a, b, /", PURE},
    {0},
};
