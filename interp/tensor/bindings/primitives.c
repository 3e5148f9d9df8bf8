// One function for each row of the op table, under the op's name. Its form fixes its signature.
#include "interp/object/float.h"
#include "interp/object/int.h"
#include "interp/tensor/bindings/dialect.h"
#include "interp/tensor/history.h"
#include "interp/tensor/view.h"

Cell random_seed = {.head = IMMORTAL(&cell_type), .name = "the random seed"};
Cell random_counter = {.head = IMMORTAL(&cell_type), .name = "the count of random numbers drawn"};

// Squares are common, and a product is many times quicker than a power.
static bool is_square(Op op, Value base, Value exponent) {
    return op == OP_POW && is_number(exponent) && is_tensor(base) &&
           dtype_is_float(as_tensor(base)->dtype) &&
           (is_float(exponent) ? number_compare(COMPARE_EQ, as_number(exponent), number_of_int(2))
                               : dim_equal(dim_of_number(as_number(exponent)), dim_of(2)));
}

static bool holds_integers(Value v) {
    return is_tensor(v) && !dtype_is_float(as_tensor(v)->dtype);
}

static bool holds_halves(Value v) {
    return is_tensor(v) && dtype_is_float(as_tensor(v)->dtype) &&
           dtype_size(as_tensor(v)->dtype) == 2;
}

// Whether `factor` is a number, or a tensor that gives way to the dtype of `scaled` as one does.
static bool is_narrowed_factor(Value scaled, Value factor) {
    if (!holds_halves(scaled) || !is_tensor(factor))
        return holds_halves(scaled) && is_scalar(factor);
    return as_tensor(scaled)->layout.rank > 0 && as_tensor(factor)->layout.rank == 0 &&
           as_tensor(factor)->dtype != as_tensor(scaled)->dtype && !is_complex_tensor(factor);
}

static Value apply_binary(Op op, Value a, Value b);

static Value scale_widely(Op op, Value scaled, Value factor) {
    OWNED Value wide = tensor_result(tensor_convert(as_tensor(scaled), DTYPE_FLOAT32));
    OWNED Value result = is_null(wide) ? NULL_VALUE : apply_binary(op, wide, factor);
    return is_null(result)
               ? NULL_VALUE
               : tensor_result(tensor_convert(as_tensor(result), as_tensor(scaled)->dtype));
}

// Either operand may be a number. For an op on floats, it need not fit the other's integers.
static Value apply_binary(Op op, Value a, Value b) {
    if (is_square(op, a, b))
        return apply_binary(OP_MUL, a, a);
    if (conventions.scales_widely && (op == OP_MUL || op == OP_DIV || op == OP_FLOOR_DIV)) {
        if (is_narrowed_factor(a, b) && is_dialect_spoken())
            return scale_widely(op, a, b);
        if (op == OP_MUL && is_scalar(a) && holds_halves(b) && is_dialect_spoken())
            return scale_widely(op, b, a);
    }
    TempScope scope = temp_open();
    Tensor *left, *right;
    Value *partner = is_scalar(b) ? &a : is_scalar(a) ? &b : NULL;
    OWNED Value floats = NULL_VALUE;
    if (op_info[op].dtypes == DTYPES_FLOAT && partner && holds_integers(*partner))
        *partner = floats =
            tensor_result(tensor_convert(as_tensor(*partner), float_for_integers()));
    if (is_null(a) || is_null(b) || !to_operands(op_info[op].name, a, b, &left, &right))
        return scoped_result(scope, NULL);
    is_op_of_tensors = !partner;
    Tensor *result = op == OP_MATMUL ? tensor_matmul(left, right) : tensor_binary(op, left, right);
    is_op_of_tensors = false;
    return scoped_result(scope, result);
}

// Each element takes one step of the counter.
static Tensor *draw(DType dtype, const Shape *shape) {
    Value seed = loosened(cell_get(&random_seed)), counter = loosened(cell_get(&random_counter));
    if (seed.tag != TAG_INT || counter.tag != TAG_INT)
        return tensor_fail(TENSOR_TYPE_ERROR, "random: the seed and counter must be 64-bit ints");
    Tensor *result = tensor_source(OP_RANDOM, dtype, shape, as_number(seed), as_number(counter));
    if (result) {
        Dim next = dim_add(dim_of_number(as_number(counter)), layout_count(&result->layout));
        cell_set(&random_counter, value_of_number(dim_number(next)));
    }
    return result;
}

static Value call_source(Op op, const Value *args) {
    Shape shape;
    DType dtype = DTYPE_FLOAT32;
    Number value = number_of_int(0);
    if (!to_shape(op_info[op].name, args[0], &shape) || !to_dtype(args[1], &dtype) ||
        (is_given(args[2]) && !to_scalar(args[2], &value)))
        return NULL_VALUE;
    if (!is_given(args[1]))
        dtype = default_float_dtype();
    return tensor_result(op == OP_RANDOM
                             ? draw(dtype, &shape)
                             : tensor_source(op, dtype, &shape, value, number_of_int(0)));
}

static Value call_where(Tensor *condition, const Value *args) {
    TempScope scope = temp_open();
    Tensor *a, *b;
    bool read = to_operands("where", args[1], args[2], &a, &b);
    return scoped_result(scope, read ? tensor_where(condition, a, b) : NULL);
}

static bool add_axis(const char *op, Value v, int rank, unsigned *axes) {
    int axis;
    if (!to_axis(op, v, rank ? rank : 1, &axis)) // a tensor of rank 0 answers to axes 0 and -1
        return false;
    if (*axes & 1U << axis)
        return fail(error_type(TENSOR_VALUE_ERROR), "%s: axis %d is given twice", op, axis);
    *axes |= 1U << axis;
    return true;
}

// None and an empty list both mean all the axes.
static bool to_axes(const char *op, Value v, int rank, unsigned *axes) {
    *axes = 0;
    if (is_one_integer(v))
        return add_axis(op, v, rank, axes);
    if (is_given(v)) {
        FOR_EACH (axis, v) {
            if (!add_axis(op, axis, rank, axes))
                return false;
        }
    }
    *axes = *axes ? *axes : ~0U;
    return !error_pending();
}

static Value call_reduction(Op op, Tensor *tensor, const Value *args) {
    unsigned axes;
    if (!to_axes(op_info[op].name, args[1], tensor->layout.rank, &axes))
        return NULL_VALUE;
    int keeps_axes = is_given(args[2]) ? truth(args[2]) : 0;
    return keeps_axes < 0 ? NULL_VALUE : tensor_result(tensor_reduce(op, tensor, axes, keeps_axes));
}

static Value call_along(Op op, Tensor *tensor, const Value *args) {
    const OpInfo *info = &op_info[op];
    int axis, rank = tensor->layout.rank;
    Tensor *operands[MAX_OPERANDS] = {tensor};
    if (!to_axis(info->name, args[1], rank ? rank : 1, &axis))
        return NULL_VALUE;
    for (int i = 1; i < info->operand_count; i++) {
        operands[i] = to_tensor_argument(info->name, args[i + 1]);
        if (!operands[i])
            return NULL_VALUE;
    }
    if (rank || info->operand_count > 1)
        return tensor_result(tensor_along(op, axis, tensor, operands[1], operands[2]));
    TempScope scope = temp_open();
    Tensor *row = temp(tensor_apply(op, temp(tensor_unsqueeze(tensor, 0)), NULL, NULL));
    return scoped_result(scope, tensor_squeeze(row, 0));
}

static Value call_primitive(Op op, const Value *args) {
    const OpInfo *info = &op_info[op];
    if (info->form == FORM_ROUTINE)
        return call_routine(args);
    if (info->form == FORM_EXCHANGE)
        return call_exchange(args);
    if (info->form == FORM_SOURCE)
        return call_source(op, args);
    if (info->form == FORM_BINARY || info->form == FORM_COMPARE || info->form == FORM_MATMUL)
        return apply_binary(op, args[0], args[1]);
    Tensor *tensor = to_tensor_argument(info->name, args[0]);
    if (!tensor)
        return NULL_VALUE;
    DType dtype = tensor->dtype;
    switch (info->form) {
    case FORM_CAST:
        return to_dtype(args[1], &dtype) ? tensor_result(tensor_convert(tensor, dtype))
                                         : NULL_VALUE;
    case FORM_UNARY: return tensor_result(tensor_unary(op, tensor));
    case FORM_SELECT: return call_where(tensor, args);
    case FORM_REDUCE:
    case FORM_LOCATE: return call_reduction(op, tensor, args);
    case FORM_WRITE:
        if (!tensor_assign(tensor, NULL, to_tensor_argument("write", args[1])))
            return raise_tensor_error();
        count_named_change(args[0]);
        return NONE;
    default: return call_along(op, tensor, args);
    }
}

#define SIGNATURE_SOURCE "shape, dtype, value=, /"
#define SIGNATURE_CAST "x, dtype=, /"
#define SIGNATURE_UNARY "x, /"
#define SIGNATURE_BINARY "x, y, /"
#define SIGNATURE_COMPARE SIGNATURE_BINARY
#define SIGNATURE_SELECT "condition, x, y, /"
#define SIGNATURE_REDUCE "x, axis=, keepdim=, /"
#define SIGNATURE_LOCATE SIGNATURE_REDUCE
#define SIGNATURE_SCAN "x, axis, /"
#define SIGNATURE_SORT SIGNATURE_SCAN
#define SIGNATURE_GATHER "x, axis, index, /"
#define SIGNATURE_SCATTER "x, axis, index, values, /"
#define SIGNATURE_WRITE "target, values, /"
#define SIGNATURE_MATMUL SIGNATURE_BINARY
#define SIGNATURE_EXCHANGE "rows, name, ranks, /"
#define SIGNATURE_ROUTINE "function, a, b, steering, others, shape, dtype=, adjoint=, /"

static const int argument_counts[] = {
    [FORM_SOURCE] = 3,  [FORM_CAST] = 2,   [FORM_UNARY] = 1,   [FORM_BINARY] = 2,
    [FORM_COMPARE] = 2, [FORM_SELECT] = 3, [FORM_REDUCE] = 3,  [FORM_LOCATE] = 3,
    [FORM_SCAN] = 2,    [FORM_SORT] = 2,   [FORM_GATHER] = 3,  [FORM_SCATTER] = 4,
    [FORM_WRITE] = 2,   [FORM_MATMUL] = 2, [FORM_ROUTINE] = 3, [FORM_EXCHANGE] = 3,
};

#define X(constant, name, form, dtypes)                                          \
    static Value real_##name(const Value *args) {                                \
        return call_primitive(OP_##constant, args);                              \
    }                                                                            \
    static Value primitive_##name(const Value *args) {                           \
        return extended(#name, real_##name, args, argument_counts[FORM_##form]); \
    }
OPS(X)
#undef X

const NativeDef primitive_functions[] = {
#define X(constant, name, form, dtypes) {#name, primitive_##name, SIGNATURE_##form, GRAPH_OP},
    OPS(X)
#undef X
        {0},
};

Value apply_primitive(Op op, const Value *args) {
    return primitive_functions[op].function(args);
}
