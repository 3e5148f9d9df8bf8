#include "src/frameworks/torch/dialect.h"

#include "interp/object/int.h"
#include "interp/object/module.h"
#include "interp/object/str.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/view.h"

// A negative number wraps around to a byte.
bool torch_holds(DType dtype, Value number) {
    Number given;
    if (!(DTYPES_INTEGER & 1U << dtype) || (dtype == DTYPE_INT64 && is_int(number)))
        return true;
    if (!to_scalar(number, &given))
        return false;
    int64_t most = dtype == DTYPE_UINT8 ? UINT8_MAX : INT64_MAX >> (64 - 8 * dtype_size(dtype));
    return (number_compare(COMPARE_GE, given, number_of_int(-most - (dtype != DTYPE_UINT8))) &&
            number_compare(COMPARE_LE, given, number_of_int(most))) ||
           fail(&RuntimeError, "a number cannot be converted to %s without overflow",
                dtype_name(dtype));
}

static bool has_dtype_among(Value v, unsigned dtypes) {
    return is_tensor(v) && dtypes & 1U << as_tensor(v)->dtype;
}

// What the primitives could compute, but PyTorch refuses.
static bool is_allowed(BinaryOp op, Value left, Value right) {
    switch (op) {
    case BINARY_SUBTRACT:
        return !(is_bool(left) || is_bool(right) || has_dtype_among(left, DTYPES_BOOL) ||
                 has_dtype_among(right, DTYPES_BOOL)) ||
               fail(&NotImplementedError, "a bool cannot be in a subtraction; use `~` or `^`");
    case BINARY_POWER:
        return !has_dtype_among(left, DTYPES_BITS) || !is_int(right) ||
               compare_bool(COMPARE_GE, right, int_of(0)) > 0 ||
               fail(&RuntimeError, "integers cannot be raised to a negative integer power");
    case BINARY_MATMUL:
        if (!is_tensor(left) || !is_tensor(right))
            return fail(&TypeError, "both operands of `@` must be tensors");
        return (as_tensor(left)->dtype == as_tensor(right)->dtype &&
                is_complex_tensor(left) == is_complex_tensor(right)) ||
               fail(&RuntimeError, "matmul: dtypes %s and %s differ",
                    dtype_name(as_tensor(left)->dtype), dtype_name(as_tensor(right)->dtype));
    default: return true;
    }
}

// A power of one half is a root, also for -0 and minus infinity.
static bool is_tracked(Value v) {
    return is_tensor(v) && tensor_is_tracked(as_tensor(v));
}

// Consumes `v`, which may be null. A derivative saves the one, and the program may change the
// other.
static Value twin_if_tracked(Value v) {
    OWNED Value given = v;
    return !is_null(v) && is_tracked(v) ? apply_primitive(OP_CAST, (Value[]){v, NONE})
                                        : take(&given);
}

static Value product_of_casts(Value left, Value right) {
    Value pair[] = {retain(left), retain(right)};
    bool ok = torch_cast_arguments(NAME("matmul"), pair, 2);
    OWNED Value a = pair[0], b = pair[1];
    return ok && is_allowed(BINARY_MATMUL, a, b) ? tensor_operate(BINARY_MATMUL, a, b) : NULL_VALUE;
}

static Value operate(BinaryOp op, Value left, Value right) {
    if (op == BINARY_MATMUL && torch_is_casting())
        return product_of_casts(left, right);
    if (op == BINARY_POWER && is_tensor(left) && right.tag == TAG_FLOAT &&
        number_compare(COMPARE_EQ, as_number(right), number_of_float(0.5)))
        return twin_if_tracked(apply_primitive(OP_SQRT, &left));
    if (!is_allowed(op, left, right))
        return NULL_VALUE;
    bool is_of_number = is_number(left) && is_tensor(right) && !is_complex_tensor(right);
    if (!is_of_number || (op != BINARY_DIVIDE && op != BINARY_POWER))
        return tensor_operate(op, left, right);
    OWNED Value operand = op == BINARY_DIVIDE ? twin_if_tracked(retain(right))
                                              : tensor_result(tensor_packed(as_tensor(right)));
    return is_null(operand) ? NULL_VALUE : tensor_operate(op, left, operand);
}

static Value subtract(const Value *args) {
    return operate(BINARY_SUBTRACT, args[0], args[1]);
}

static Value power(const Value *args) {
    return operate(BINARY_POWER, args[0], args[1]);
}

static Value retain_grad(const Value *args) {
    return is_tensor(args[0]) || to_tensor_argument("retain_grad", args[0])
               ? tensor_retain_grads(args)
               : NULL_VALUE;
}

static Value check_range(const Value *args) {
    DType dtype = DTYPE_BOOL;
    return to_dtype(args[0], &dtype) && torch_holds(dtype, args[1]) ? NONE : NULL_VALUE;
}

static void refuse_reading(const char *reader) {
    raise_error(&NotImplementedError, "%s needs elements, and a meta tensor has none", reader);
}

// A dense tensor of the same shape and dtype. Its memory is never touched.
static Value placeholder(const Value *args) {
    const Tensor *model = to_tensor_argument("the meta device", args[0]);
    if (!model)
        return NULL_VALUE;
    placeholder_read_hook = refuse_reading;
    Shape shape = tensor_shape(model);
    Storage *storage = storage_new(model->dtype, dim_pin(shape_count(&shape)));
    if (storage)
        storage->is_placeholder = true;
    return tensor_result(tensor_from_storage(storage, model->dtype, &shape));
}

static Value is_placeholder(const Value *args) {
    return bool_of(is_tensor(args[0]) && as_tensor(args[0])->storage->is_placeholder);
}

// For the package, whose own operators are plain.
static const NativeDef functions[] = {
    {"sub", subtract, "x, y, /", GRAPH_OP},
    {"pow", power, "x, y, /", GRAPH_OP},
    {"retain_grad", retain_grad, "x, /", PURE},
    {"placeholder", placeholder, "model, /", BREAKS},
    {"is_placeholder", is_placeholder, "x, /", PURE},
    {"check_range", check_range, "dtype, number, /", PURE},
    {"check_calls", torch_check_calls, "function, /", BREAKS},
    {"check_apart", torch_check_apart, "target, source, /", PURE},
    {"note_conjugate", torch_note_conjugate, "conjugate, source, /", BREAKS},
    {"is_conjugate", torch_is_conjugate, "x, /", PURE},
    {0},
};

static const Dialect torch = {
    .package = "torch",
    .conventions = {.mixes_kinds = true,
                    .float_for_integers = default_float_dtype,
                    .scales_widely = true,
                    .nan_wins = true,
                    .gradient_flag = "requires_grad",
                    .flag_if_needed = true,
                    .follows_bases = true,
                    .keeps_grads = true,
                    .spares_results = true},
    .grad_mode = "torch.is_grad_enabled()",
    .printer = "torch._printing",
    .not_a_number = &ValueError,
    .no_length = &TypeError,
    .ambiguous = &RuntimeError,
    .misfit = &RuntimeError,
    .wrong_axis = &IndexError,
    .member_tables = {"_parameters", "_modules", "_buffers"},
    .shape_from = torch_size_from,
    .joins_leaves = true,
    .holds = torch_holds,
    .converts_strictly = true,
    .may_meet = torch_may_meet,
    .operate = operate,
    .is_many_indices = torch_is_many_indices,
    .read_index = torch_read_index,
    .may_assign = torch_may_assign,
    .keeps_order = torch_keeps_order,
    .has_modes = true,
    .may_set_flag = torch_may_set_flag,
};

void torch_module_init(Value module) {
    if (!dialect_adopt(&torch))
        return;
    write_rule_hook = torch_may_write;
    module_add_type(module, &torch_size_type);
    module_add_functions(module, functions);
    torch_add_casts(module);
}
