#include "src/frameworks/paddle/dialect.h"

#include <math.h>

#include "interp/object/float.h"
#include "interp/object/int.h"
#include "interp/object/interpreter.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/tuple.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/view.h"

// Paddle's `reshape` also takes floats, such as `n / 2`.
static bool to_new_shape(Value v, Shape *shape) {
    if (to_shape("reshape", v, shape))
        return true;
    if (!(is_list(v) || is_tuple(v)) || !error_catch(&TypeError))
        return false;
    OWNED Value sizes = list_new(NULL, 0);
    FOR_EACH (item, v) {
        OWNED Value size = is_float(item) ? call(value_of(&int_type), ARGS(item)) : retain(item);
        if (is_null(size))
            return false;
        list_append(as_object(sizes), size);
    }
    return !error_pending() && to_shape("reshape", sizes, shape);
}

// Where a shape has both 0 and -1, Paddle leaves the zeros out of both products.
static void infer_beside_zero(const Layout *layout, Shape *shape) {
    Dim have = dim_of(1), given = dim_of(1), *unknown = NULL;
    bool has_zero = false;
    for (Dim *size = shape->sizes; size < shape->sizes + shape->rank; size++) {
        if (dim_is(*size, -1))
            unknown = size;
        else if (dim_is(*size, 0))
            has_zero = true;
        else
            given = dim_mul(given, *size);
    }
    if (!unknown || !has_zero || !dim_less(dim_of(0), given))
        return;
    for (int axis = 0; axis < layout->rank; axis++)
        have = dim_is(layout->shape[axis], 0) ? have : dim_mul(have, layout->shape[axis]);
    if (dim_equal(dim_mul(dim_div(have, given), given), have))
        *unknown = dim_div(have, given);
}

// A size of 0 copies that of the same axis, unless the tensor is empty.
static bool read_new_shape(Value sizes, const Layout *old, Shape *shape) {
    if (!to_new_shape(sizes, shape))
        return false;
    for (int axis = 0; axis < shape->rank; axis++)
        shape->sizes[axis] = dim_as_size(shape->sizes[axis]);
    if (dim_is(layout_count(old), 0))
        infer_beside_zero(old, shape);
    for (int axis = 0; axis < shape->rank && axis < old->rank; axis++)
        if (dim_is(shape->sizes[axis], 0) && !dim_is(layout_count(old), 0))
            shape->sizes[axis] = old->shape[axis];
    return true;
}

static bool is_beyond_int32(Value number, Value tensor) {
    if (number.tag != TAG_INT || !is_tensor(tensor) || as_tensor(tensor)->dtype != DTYPE_INT32)
        return false;
    return number_compare(COMPARE_LT, as_number(number), number_of_int(INT32_MIN)) ||
           number_compare(COMPARE_GT, as_number(number), number_of_int(INT32_MAX));
}

// Paddle makes the number a tensor of shape [1].
static Value floor_divide_with_number(Value left, Value right) {
    OWNED Value result = tensor_operate(BINARY_FLOOR_DIVIDE, left, right);
    if (is_null(result) || !is_tensor(result) || as_tensor(result)->layout.rank > 0)
        return take(&result);
    return tensor_result(tensor_unsqueeze(as_tensor(result), 0));
}

// `@` does not promote: it converts its right operand.
static Value operate(BinaryOp op, Value left, Value right) {
    if ((op == BINARY_AND || op == BINARY_OR || op == BINARY_XOR) && is_scalar(right))
        return raise_error(&ValueError, "%s: the right operand must be a Tensor, not %s",
                           binary_symbols[op], type_name(right));
    if ((op == BINARY_ADD || op == BINARY_SUBTRACT || op == BINARY_MULTIPLY) &&
        (is_beyond_int32(left, right) || is_beyond_int32(right, left)))
        return raise_unsupported(
            &NotImplementedError,
            "`%s` of an int32 tensor and an int beyond int32 is not supported: "
            "Paddle's result is arbitrary",
            binary_symbols[op]);
    if (op == BINARY_FLOOR_DIVIDE && !(is_tensor(left) && is_tensor(right)))
        return floor_divide_with_number(left, right);
    if (op != BINARY_MATMUL || !is_tensor(left) || !is_tensor(right) || is_complex_tensor(left) ||
        is_complex_tensor(right) || as_tensor(left)->dtype == as_tensor(right)->dtype)
        return tensor_operate(op, left, right);
    OWNED Value converted = tensor_result(tensor_cast(as_tensor(right), as_tensor(left)->dtype));
    return is_null(converted) ? NULL_VALUE : tensor_operate(op, left, converted);
}

// The decimal number that it starts with, or else 0.
static Value number_in_text(const char *text, DType dtype) {
    char digits[64];
    bool is_word = !strcmp(text, "inf") || !strcmp(text, "-inf") || !strcmp(text, "nan");
    size_t length = is_word ? strlen(text) : strspn(text, " +-.0123456789eE");
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    double number = strtod(digits, NULL);
    return dtype_is_float(dtype) || !(fabs(number) < 0x1p63) ? float_of(number)
                                                             : int_of((int64_t)number);
}

// Paddle runs no op for slices that keep everything. That shows in a leaf, and under `no_grad`.
static bool is_same_again(const Tensor *source, const IndexItem *items, size_t count,
                          const Tensor *result) {
    for (size_t i = 0; i < count; i++)
        if (items[i].kind != INDEX_ELLIPSIS && (items[i].kind != INDEX_SLICE || items[i].step != 1))
            return false;
    if (result->needs_gradient && !tensor_is_leaf(source))
        return false;
    Shape before = tensor_shape(source), after = tensor_shape(result);
    return shape_equal(&before, &after);
}

static int rank_of_index(const IndexItem *item) {
    return item->kind == INDEX_TENSOR ? item->tensor->layout.rank : 0;
}

// A tensor of one integer counts as an int. Paddle loses count of the
// axes after a new one or a mask of several, and applies a later index tensor to the wrong axis.
static bool adjust_subscript(IndexItem *items, const Value *keys, size_t count) {
    bool has_picks = false, has_true = false, is_count_lost = false;
    for (size_t i = 0; i < count; i++) {
        const IndexItem *item = &items[i];
        int rank = rank_of_index(item);
        if ((rank && is_count_lost) || (is_bool(keys[i]) && (has_picks || has_true)))
            return !is_null(raise_unsupported(
                &NotImplementedError,
                "a subscript with a tensor or list after None or a mask of several axes, or with "
                "True beside one, is not supported: Paddle applies it to the wrong axis"));
        has_picks |= rank > 0;
        has_true |= is_bool(keys[i]);
        is_count_lost |=
            item->kind == INDEX_NEW_AXIS || (rank > 1 && item->tensor->dtype == DTYPE_BOOL);
    }
    for (size_t i = 0; i < count && has_picks; i++)
        items[i].is_aside = !rank_of_index(&items[i]);
    return true;
}

// Paddle's cast has a derivative for any dtypes. Its other ops make integers out of autograd's
// sight, and so do those of floats alone when they are given integers. `updated` is the body of
// `cast_`.
static bool crosses_kinds(const char *function, bool to_floats) {
    static const char *const by_cast =
        "astype cast count_nonzero cumprod cumsum mean mse_loss nanmedian nansum prod "
        "sum to type_as updated var";
    static const char *const of_floats =
        "acos acosh asin asinh atan atanh cos cosh digamma erf erfinv hypot i0 i0e i1 i1e lgamma "
        "logcumsumexp logit logsumexp polygamma reciprocal rsqrt sigmoid sin sinh sqrt stanh std "
        "tan tanh";
    if (!function)
        return to_floats || running_role() == ROLE_USER;
    return to_floats ? !is_word_among(function, of_floats) : is_word_among(function, by_cast);
}

static const Dialect paddle = {
    .package = "paddle",
    .conventions = {.mixes_kinds = false,
                    .gradient_flag = "stop_gradient",
                    .flag_if_needed = false,
                    .tracks_integers = true,
                    .has_live_grads = true,
                    .retains_latest = true,
                    .ties_factors = true},
    .grad_mode = "paddle.is_grad_enabled()",
    .printer = "paddle.tensor.printing",
    .grad_class = "_grad_class",
    .not_a_number = &AssertionError,
    .properties = (const PropertyDef[]){{"size", tensor_get_count, .when_called = "_size"}, {0}},
    .dtype_properties = (const PropertyDef[]){{"name", dtype_get_name}, {0}},
    .methods = (const NativeDef[]){{"_grad_ivar", tensor_grad, "self, /", PURE},
                                   {"retain_grads", tensor_retain_grads, "self, /", PURE},
                                   {0}},
    .member_tables = {"_parameters", "_sub_layers", "_buffers"},
    .shape_from = size_from_list,
    .read_new_shape = read_new_shape,
    .crosses_kinds = crosses_kinds,
    .operate = operate,
    .needs_positive_truth = true,
    .number_in_text = number_in_text,
    .is_same_again = is_same_again,
    .adjust_subscript = adjust_subscript,
};

void dialect_module_init(Value module) {
    if (dialect_adopt(&paddle))
        module_add_type(module, &size_type);
}
