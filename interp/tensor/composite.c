#include "interp/tensor/composite.h"

#include "interp/tensor/conventions.h"
#include "interp/tensor/history.h"
#include "interp/tensor/view.h"

Conventions conventions = {
    .mixes_kinds = true, .gradient_flag = "needs_gradient", .flag_if_needed = true};

typedef enum { KIND_BOOL, KIND_INTEGER, KIND_FLOAT } DTypeKind;

static DTypeKind kind_of(DType dtype) {
    return dtype_is_float(dtype) ? KIND_FLOAT : dtype == DTYPE_BOOL ? KIND_BOOL : KIND_INTEGER;
}

DType float_for_integers(void) {
    return conventions.float_for_integers ? conventions.float_for_integers() : DTYPE_FLOAT32;
}

DType dtype_join(DType a, DType b) {
    if (a != b && kind_of(a) == kind_of(b) && dtype_size(a) == dtype_size(b))
        return dtype_is_float(a) ? DTYPE_FLOAT32 : DTYPE_INT16;
    return a > b ? a : b;
}

bool tensor_promote(const char *op, const Tensor *a, const Tensor *b, DType *result) {
    *result = dtype_join(a->dtype, b->dtype);
    if (a->dtype == b->dtype || (!a->layout.rank && !b->layout.rank))
        return true;
    if (!a->layout.rank || !b->layout.rank) {
        const Tensor *scalar = a->layout.rank ? b : a, *array = a->layout.rank ? a : b;
        *result = kind_of(scalar->dtype) > kind_of(array->dtype) ? scalar->dtype : array->dtype;
        return true;
    }
    return conventions.mixes_kinds || (dtype_is_float(a->dtype) && dtype_is_float(b->dtype)) ||
           tensor_fail(TENSOR_TYPE_ERROR, "%s: dtypes %s and %s do not promote; cast one of them",
                       op, dtype_name(a->dtype), dtype_name(b->dtype));
}

Tensor *tensor_scalar_beside(const Tensor *tensor, Number value, bool is_bool) {
    if (!tensor)
        return NULL;
    if (dtype_is_float(tensor->dtype))
        return tensor_scalar(tensor->dtype, value);
    DType own = value.is_float ? float_for_integers() : is_bool ? DTYPE_BOOL : DTYPE_INT64;
    return tensor_scalar(kind_of(own) > kind_of(tensor->dtype) ? own : tensor->dtype, value);
}

// The dtype in which `op` treats operands of `dtype`.
static DType working_dtype(Op op, DType dtype) {
    return op_info[op].dtypes == DTYPES_FLOAT && !dtype_is_float(dtype) ? float_for_integers()
                                                                        : dtype;
}

Tensor *tensor_unary(Op op, Tensor *tensor) {
    if (!tensor)
        return NULL;
    if ((op == OP_FLOOR || op == OP_CEIL || op == OP_RINT) && !dtype_is_float(tensor->dtype))
        return tensor_clone(tensor);
    TempScope scope = temp_open();
    Tensor *operand = temp(tensor_as(tensor, working_dtype(op, tensor->dtype)));
    return temp_close(scope, tensor_apply(op, operand, NULL, NULL));
}

// Whether the sizes are the same on every call.
static bool has_shape(const Tensor *tensor, const Dim *sizes, int rank) {
    bool same = tensor->layout.rank == rank;
    for (int axis = 0; axis < rank && same; axis++)
        same = tensor->layout.shape[axis].ref == sizes[axis].ref &&
               dim_equal(tensor->layout.shape[axis], sizes[axis]);
    return same;
}

// The result lasts as long as `tensor` and the caller's scope do.
static Tensor *fit(Tensor *tensor, DType dtype, const Shape *shape) {
    if (tensor->dtype == dtype && has_shape(tensor, shape->sizes, shape->rank))
        return tensor;
    return temp(tensor_expand(tensor->dtype == dtype ? tensor : temp(tensor_convert(tensor, dtype)),
                              shape));
}

// Widens `shape` so that `tensor` broadcasts to it.
static bool make_room(Op op, Shape *shape, const Tensor *tensor) {
    if (!tensor->layout.rank || has_shape(tensor, shape->sizes, shape->rank))
        return true;
    Shape other = tensor_shape(tensor);
    return shape_broadcast(op_info[op].name, shape, &other, shape);
}

Tensor *tensor_binary(Op op, Tensor *a, Tensor *b) {
    DType dtype;
    if (!a || !b || !tensor_promote(op_info[op].name, a, b, &dtype))
        return NULL;
    Shape shape = tensor_shape(a);
    if (!make_room(op, &shape, b))
        return NULL;
    TempScope scope = temp_open();
    if (dtype == DTYPE_BOOL && (op == OP_ADD || op == OP_MUL)) {
        if (tensor_is_tracked(a) || tensor_is_tracked(b)) { // bitwise ops have no derivative
            Tensor *left = fit(a, DTYPE_INT8, &shape), *right = fit(b, DTYPE_INT8, &shape);
            return temp_close(scope, tensor_cast(temp(tensor_apply(op, left, right, NULL)), dtype));
        }
        op = op == OP_ADD ? OP_OR : OP_AND;
    }
    dtype = working_dtype(op, dtype);
    Tensor *left = fit(a, dtype, &shape), *right = fit(b, dtype, &shape);
    return temp_close(scope, tensor_apply(op, left, right, NULL));
}

Tensor *tensor_compare(CompareOp op, Tensor *a, Tensor *b) {
    switch (op) {
    case COMPARE_LT: return tensor_binary(OP_LESS, a, b);
    case COMPARE_LE: return tensor_binary(OP_LESS_EQUAL, a, b);
    case COMPARE_GT: return tensor_binary(OP_LESS, b, a);
    case COMPARE_GE: return tensor_binary(OP_LESS_EQUAL, b, a);
    case COMPARE_EQ: return tensor_binary(OP_EQUAL, a, b);
    default: {
        TempScope scope = temp_open();
        return temp_close(scope, tensor_unary(OP_NOT, temp(tensor_binary(OP_EQUAL, a, b))));
    }
    }
}

Tensor *tensor_where(Tensor *condition, Tensor *a, Tensor *b) {
    DType dtype;
    if (!condition || !a || !b || !tensor_promote("where", a, b, &dtype))
        return NULL;
    Shape shape = tensor_shape(condition);
    if (!make_room(OP_WHERE, &shape, a) || !make_room(OP_WHERE, &shape, b))
        return NULL;
    TempScope scope = temp_open();
    Tensor *chosen = fit(a, dtype, &shape), *otherwise = fit(b, dtype, &shape);
    Tensor *mask = fit(condition, condition->dtype, &shape);
    return temp_close(scope, tensor_apply(OP_WHERE, mask, chosen, otherwise));
}

Tensor *tensor_reduce(Op op, Tensor *tensor, unsigned axes, bool keeps_axes) {
    if (!tensor)
        return NULL;
    Shape kept = tensor_shape(tensor), rows = {0}, reduced = {0};
    int order[LIMIT_TENSOR_RANK] = {0};
    for (int axis = 0; axis < kept.rank; axis++) {
        if (axes & 1U << axis)
            continue;
        order[rows.rank] = axis;
        rows.sizes[rows.rank++] = kept.sizes[axis];
    }
    for (int axis = 0; axis < kept.rank; axis++) {
        if (!(axes & 1U << axis))
            continue;
        order[rows.rank + reduced.rank] = axis;
        reduced.sizes[reduced.rank++] = kept.sizes[axis];
        kept.sizes[axis] = dim_of(1);
    }
    if (!rank_validate(op_info[op].name, rows.rank + 1))
        return NULL;
    rows.sizes[rows.rank++] = shape_count(&reduced);

    TempScope scope = temp_open();
    Tensor *operand = temp(tensor_permute(tensor, order));
    if (reduced.rank != 1)
        operand = temp(tensor_reshape(operand, &rows));
    Tensor *result = tensor_apply(op, operand, NULL, NULL);
    return temp_close(scope, keeps_axes ? tensor_reshape(temp(result), &kept) : result);
}

static Tensor *as_index(Tensor *index) {
    if (index && kind_of(index->dtype) != KIND_INTEGER)
        return tensor_fail(TENSOR_TYPE_ERROR, "index: expected integers, not %s",
                           dtype_name(index->dtype));
    return tensor_as(index, DTYPE_INT64);
}

// The gather is there only to fail, which it does even though nothing uses its result.
Tensor *tensor_check_index(Tensor *index, Dim size) {
    Shape places = {1, {size}};
    if (!index || !shape_validate("index", &places))
        return NULL;
    TempScope scope = temp_open();
    Tensor *given = temp(as_index(index));
    Tensor *row = temp(tensor_expand(temp(tensor_scalar(DTYPE_BOOL, number_of_int(0))), &places));
    Tensor *flat = temp(tensor_reshape(given, &(Shape){1, {layout_count(&index->layout)}}));
    bool is_within = temp(tensor_apply(OP_GATHER, row, flat, NULL));
    return temp_close(scope, is_within ? tensor_retain(given) : NULL);
}

Tensor *tensor_wrap_index(Tensor *index, Dim size) {
    if (!index)
        return NULL;
    TempScope scope = temp_open();
    Tensor *given = temp(as_index(index));
    Tensor *zero = temp(tensor_scalar(DTYPE_INT64, number_of_int(0)));
    Tensor *length = temp(tensor_scalar(DTYPE_INT64, dim_number(size)));
    Tensor *wrapped = temp(tensor_binary(OP_ADD, given, length));
    Tensor *is_negative = temp(tensor_binary(OP_LESS, given, zero));
    Tensor *is_within = temp(tensor_binary(OP_LESS_EQUAL, zero, wrapped));
    Tensor *wraps = temp(tensor_binary(OP_AND, is_negative, is_within));
    return temp_close(scope, tensor_where(wraps, wrapped, given));
}

Tensor *tensor_along(Op op, int axis, Tensor *tensor, Tensor *index, Tensor *values) {
    if (!tensor)
        return NULL;
    int last = tensor->layout.rank - 1;
    TempScope scope = temp_open();
    Tensor *operands[] = {tensor, temp(tensor_wrap_index(index, tensor->layout.shape[axis])),
                          values};
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (operands[i] && operands[i]->layout.rank == last + 1) // else the shape rule objects
            operands[i] = temp(tensor_move_axis(operands[i], axis, last));
    Tensor *result = tensor_apply(op, operands[0], operands[1], operands[2]);
    if (axis != last)
        result = tensor_clone(temp(tensor_move_axis(temp(result), last, axis)));
    return temp_close(scope, result);
}

// `matrices` under the batch axes `batch`. The result belongs to the caller's scope.
static Tensor *batched(Tensor *matrices, DType dtype, Shape batch) {
    for (int axis = matrices->layout.rank - 2; axis < matrices->layout.rank; axis++)
        batch.sizes[batch.rank++] = matrices->layout.shape[axis];
    return fit(matrices, dtype, &batch);
}

static Tensor *multiply_matrices(Tensor *a, Tensor *b) {
    Shape batch = tensor_shape(a), other = tensor_shape(b);
    batch.rank -= 2;
    other.rank -= 2;
    DType dtype;
    if (!tensor_promote("matmul", a, b, &dtype) ||
        !shape_broadcast("matmul", &batch, &other, &batch))
        return NULL;
    if (other.rank == 0 && batch.rank > 0) {
        // One tall product, so that the gradient of `b` is not computed for each batch.
        Shape result = tensor_shape(a);
        Dim inner = result.sizes[--result.rank];
        Tensor *tall = temp(tensor_reshape(a, &(Shape){2, {shape_count(&result), inner}}));
        result.sizes[result.rank++] = b->layout.shape[1];
        return tall ? tensor_reshape(temp(multiply_matrices(tall, b)), &result) : NULL;
    }
    Tensor *left = batched(a, dtype, batch), *right = batched(b, dtype, batch);
    return tensor_apply(OP_MATMUL, left, right, NULL);
}

Tensor *tensor_matmul(Tensor *a, Tensor *b) {
    if (!a || !b)
        return NULL;
    int a_rank = a->layout.rank, b_rank = b->layout.rank;
    if (!a_rank || !b_rank ||
        !dim_equal(a->layout.shape[a_rank - 1], b->layout.shape[b_rank > 1 ? b_rank - 2 : 0]))
        return tensor_fail(TENSOR_VALUE_ERROR, "matmul: shapes %s and %s do not fit",
                           layout_text(&a->layout).text, layout_text(&b->layout).text);
    TempScope scope = temp_open();
    Tensor *left = a_rank == 1 ? temp(tensor_unsqueeze(a, 0)) : a;
    Tensor *right = b_rank == 1 ? temp(tensor_unsqueeze(b, 1)) : b;
    Tensor *result = multiply_matrices(left, right);
    if (result && a_rank == 1)
        result = tensor_squeeze(temp(result), result->layout.rank - 2);
    if (result && b_rank == 1)
        result = tensor_squeeze(temp(result), result->layout.rank - 1);
    return temp_close(scope, result);
}

Tensor *tensor_matmul_reshaped(Tensor *a, Tensor *b, const Shape *matrices) {
    if (!a || !b)
        return NULL;
    TempScope scope = temp_open();
    Shape batch = *matrices;
    batch.rank -= 2;
    // The copy is for every size, or else a trace would have to guard whether a view is saved.
    if (tensor_is_tracked(a) || tensor_is_tracked(b) || a->layout.rank < 2 || batch.rank < 0 ||
        dim_is(layout_count(&b->layout), 0))
        return temp_close(scope,
                          tensor_matmul(a, temp(tensor_reshape(temp(tensor_clone(b)), matrices))));
    return temp_close(scope, tensor_apply(OP_MATMUL, batched(a, a->dtype, batch), b, NULL));
}

static bool joins(const Tensor *first, const Tensor *part, int axis) {
    if (part->dtype != first->dtype)
        return tensor_fail(TENSOR_VALUE_ERROR, "concat: dtypes %s and %s differ",
                           dtype_name(first->dtype), dtype_name(part->dtype));
    Shape expected = tensor_shape(first), shape = tensor_shape(part);
    expected.sizes[axis] = shape.sizes[axis];
    return shape_equal(&expected, &shape) ||
           tensor_fail(TENSOR_VALUE_ERROR, "concat: shapes %s and %s do not join along axis %d",
                       layout_text(&first->layout).text, shape_text(&shape).text, axis);
}

Tensor *tensor_concat(Tensor *const *parts, size_t count, int axis) {
    Dim total = dim_of(0);
    for (size_t i = 0; i < count; i++) {
        if (!parts[i] || !joins(parts[0], parts[i], axis))
            return NULL;
        total = dim_add(total, parts[i]->layout.shape[axis]);
    }
    Shape shape = tensor_shape(parts[0]);
    shape.sizes[axis] = total;
    Number none = number_of_int(0);
    Tensor *result = tensor_source(OP_EMPTY, parts[0]->dtype, &shape, none, none);
    Dim start = dim_of(0);
    for (size_t i = 0; i < count && result; i++) {
        Layout region = result->layout;
        region.offset = dim_mul(start, region.strides[axis]);
        region.shape[axis] = parts[i]->layout.shape[axis];
        start = dim_add(start, region.shape[axis]);
        if (!tensor_assign_region(result, &region, parts[i], true)) {
            tensor_release(result);
            return NULL;
        }
    }
    return result;
}
