// `Tensor`: its operators, conversions and attributes. A framework's package adds its other
// methods.
#include <math.h>

#include "interp/object/builtin_types.h"
#include "interp/object/float.h"
#include "interp/object/int.h"
#include "interp/object/interpreter.h"
#include "interp/object/list.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/bindings/dialect.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/view.h"
#include "interp/vm/frame.h"
#include "interp/vm/vm.h"

// A layer's methods are not looked past, and private modules only take steps on others' behalf.
const char *outermost_composite(void) {
    const char *found = NULL;
    for (Frame *frame = vm.frame; frame && frame->code->source->role == ROLE_FRAMEWORK;
         frame = frame->caller) {
        const char *name = str_text(frame->code->qualified_name);
        Value module = dict_get(as_object(frame_globals(frame)), NAME("__name__"));
        if (strchr(name, '<') || (is_str(module) && str_text(module)[0] == '_'))
            continue;
        if (strchr(name, '.'))
            break;
        found = name[0] == '_' ? found : name;
    }
    return found;
}

bool is_on_users_behalf(void) {
    return running_role() == ROLE_USER || running_role() == ROLE_STANDARD;
}

bool is_dialect_spoken(void) {
    for (Frame *frame = vm.frame; frame && frame->code->source->role == ROLE_FRAMEWORK;
         frame = frame->caller) {
        Value module = dict_get(as_object(frame_globals(frame)), NAME("__name__"));
        const FrameworkName *framework = is_str(module) ? framework_of(str_text(module)) : NULL;
        if (framework)
            return !strcmp(framework->package, dialect->package);
    }
    return true;
}

Type *error_type(TensorErrorKind kind) {
    static Type *const types[] = {
        [TENSOR_TYPE_ERROR] = &TypeError,        [TENSOR_VALUE_ERROR] = &ValueError,
        [TENSOR_INDEX_ERROR] = &IndexError,      [TENSOR_ZERO_DIVISION] = &ZeroDivisionError,
        [TENSOR_OUT_OF_MEMORY] = &MemoryError,   [TENSOR_AUTOGRAD_ERROR] = &RuntimeError,
        [TENSOR_EXCHANGE_ERROR] = &RuntimeError, [TENSOR_AXIS_ERROR] = &ValueError,
    };
    bool is_misfit =
        kind == TENSOR_TYPE_ERROR || kind == TENSOR_VALUE_ERROR || kind == TENSOR_ZERO_DIVISION;
    Type *own = is_misfit                   ? dialect->misfit
                : kind == TENSOR_AXIS_ERROR ? dialect->wrong_axis
                                            : NULL;
    return own && is_dialect_spoken() ? own : types[kind];
}

// A message starts with the name of a primitive. Users know the function that they called instead.
Value raise_tensor_error(void) {
    TensorError error = tensor_error_take();
    if (error.kind == TENSOR_NO_ERROR || error_pending())
        return NULL_VALUE;
    if (error.kind == TENSOR_UNSUPPORTED)
        return raise_unsupported(&NotImplementedError, "%s is not supported", error.message);
    const char *composite = error.kind == TENSOR_EXCHANGE_ERROR ? NULL : outermost_composite();
    const char *rest = error.message + strcspn(error.message, ": ");
    if (!composite)
        return raise_error(error_type(error.kind), "%s", error.message);
    return raise_error(error_type(error.kind), "%s: %s", composite,
                       *rest == ':' ? rest + strlen(": ") : error.message);
}

static Value instance_of(Type *type, Tensor *tensor) {
    TensorObject *object = object_new(type, 0);
    object->private_tensor = tensor;
    return value_of(object);
}

Value tensor_object_new(Tensor *tensor) {
    return instance_of(&tensor_type, tensor);
}

Value tensor_result_as(Type *type, Tensor *tensor) {
    if (UNLIKELY(!tensor))
        return raise_tensor_error();
    if (UNLIKELY(tensor->base) && tensor->base->refcount == 1 && tensor->refcount == 1) {
        tensor_release(tensor->base); // only a step on the way, which a trace may take otherwise
        tensor->base = NULL;
    }
    if (LIKELY(tensor->refcount == 1))
        return instance_of(type, tensor);
    Tensor *twin = tensor_alias(tensor);
    tensor_release(tensor);
    return instance_of(type, twin);
}

Value tensor_result(Tensor *tensor) {
    return tensor_result_as(&tensor_type, tensor);
}

Value scoped_result(TempScope scope, Tensor *tensor) {
    return tensor_result(temp_close(scope, tensor));
}

Value none_or_tensor_error(bool done) {
    return done ? NONE : raise_tensor_error();
}

static void tensor_copy(Object *clone) {
    tensor_retain(((TensorObject *)clone)->private_tensor);
}

static void tensor_visit(Object *self, Visit *visit, void *context) {
    visit(&((TensorObject *)self)->shown_grad, context);
}

static void tensor_destroy(Object *self) {
    tensor_release(((TensorObject *)self)->private_tensor);
}

// Ints are the sizes of a tensor of zeros, and nothing at all makes an empty one.
static Value construct_from_sizes(Type *type, Value first, const Tuple *more) {
    Shape shape = {1, {dim_of(0)}};
    OWNED Value sizes = list_new(more->items, more->length), all = list_new(&first, 1);
    if (!is_null(first) && !(list_extend(as_object(all), sizes) && to_shape("Tensor", all, &shape)))
        return NULL_VALUE;
    Number zero = number_of_int(0);
    return tensor_result_as(type, tensor_source(OP_FILL, DTYPE_FLOAT32, &shape, zero, zero));
}

// Given a tensor, the new one shares its elements but not its history. A list gives floats.
static Value construct(const Value *args) {
    if (is_null(args[1]) || is_int(args[1]) || as_tuple(args[2])->length)
        return construct_from_sizes(as_object(args[0]), args[1], as_tuple(args[2]));
    if (is_complex_tensor(args[1]) && !refuse_complex("Tensor"))
        return NULL_VALUE;
    OWNED Value dtype = is_list(args[1]) || is_tuple(args[1]) ? dtype_value(DTYPE_FLOAT32) : NONE;
    Tensor *tensor =
        is_tensor(args[1]) ? tensor_detach(as_tensor(args[1])) : tensor_from_value(args[1], dtype);
    if (!tensor)
        return raise_tensor_error();
    tensor->is_quiet = false;
    return instance_of(as_object(args[0]), tensor);
}

EXTEND(construct, 3)

static Value tensor_repr(Value self) {
    const Tensor *tensor = as_tensor(self);
    if (!dialect->printer || (is_hollow(tensor->storage) && !is_complex_tensor(self)))
        return str_printf("Tensor(shape=%s, dtype=%s, no data)", layout_text(&tensor->layout).text,
                          dtype_name(tensor->dtype));
    if ((!tensor->storage->is_placeholder && !tensor_data(tensor, "repr")) ||
        !may_show_flag(tensor))
        return NULL_VALUE;
    OWNED Value describe = import_attribute(dialect->printer, "describe");
    return is_null(describe) ? NULL_VALUE : call(describe, ARGS(self));
}

// Operators.

static const Op binary_primitives[BINARY_OP_COUNT] = {
    [BINARY_ADD] = OP_ADD,      [BINARY_SUBTRACT] = OP_SUB,
    [BINARY_MULTIPLY] = OP_MUL, [BINARY_MATMUL] = OP_MATMUL,
    [BINARY_DIVIDE] = OP_DIV,   [BINARY_FLOOR_DIVIDE] = OP_FLOOR_DIV,
    [BINARY_POWER] = OP_POW,    [BINARY_REMAINDER] = OP_REMAINDER,
    [BINARY_AND] = OP_AND,      [BINARY_OR] = OP_OR,
    [BINARY_XOR] = OP_XOR,
};

static bool is_operand(Value v) {
    return is_number(v) || is_tensor(v) || is_scalar(v) || is_complex(v);
}

Value tensor_operate(BinaryOp op, Value left, Value right) {
    return apply_primitive(binary_primitives[op], (Value[]){left, right});
}

static bool may_meet(Value left, Value right) {
    return !dialect->may_meet || running_role() != ROLE_USER || dialect->may_meet(left, right);
}

static Value tensor_operator(BinaryOp op, Value left, Value right) {
    if (op != BINARY_MATMUL && !may_meet(left, right))
        return NULL_VALUE;
    if (!is_operand(left) || !is_operand(right))
        return retain(NOT_IMPLEMENTED);
    bool is_users = dialect->operate && running_role() == ROLE_USER;
    return (is_users ? dialect->operate : tensor_operate)(op, left, right);
}

static Value tensor_comparison(CompareOp op, Value self, Value other) {
    if (!may_meet(self, other))
        return NULL_VALUE;
    if (is_str(other) && dialect->number_in_text && running_role() == ROLE_USER)
        other = dialect->number_in_text(str_text(other), as_tensor(self)->dtype);
    if (!is_operand(other))
        return retain(NOT_IMPLEMENTED);
    if (op == COMPARE_EQ)
        return apply_primitive(OP_EQUAL, (Value[]){self, other});
    if (op == COMPARE_NE &&
        (is_complex_tensor(self) || is_complex_tensor(other) || is_complex(other)))
        return call_library("_complex", "not_equal", ARGS(self, other));
    TempScope scope = temp_open();
    Tensor *a, *b;
    bool read = to_operands(compare_symbols[op], self, other, &a, &b);
    return scoped_result(scope, read ? tensor_compare(op, a, b) : NULL);
}

static Value tensor_prefix(UnaryOp op, Value self) {
    if (op == UNARY_POSITIVE)
        return retain(self);
    Op primitive = op == UNARY_NEGATIVE ? OP_NEG : op == UNARY_INVERT ? OP_NOT : OP_ABS;
    return apply_primitive(primitive, &self);
}

static Value tensor_length(Value self) {
    const Layout *layout = &as_tensor(self)->layout;
    if (layout->rank == 0)
        return raise_error(dialect->no_length ?: dialect->not_a_number,
                           "a tensor of rank 0 has no len()");
    return value_of_number(dim_number(layout->shape[0]));
}

static Value tensor_iter(Value self) {
    Value length = tensor_length(self);
    if (is_null(length))
        return NULL_VALUE;
    number_need(as_number(length));
    if (!conventions.follows_bases || !is_on_users_behalf() || !tensor_is_tracked(as_tensor(self)))
        return sequence_iterator_new(self);
    OWNED Value rows = call_method(self, NAME("unbind"), NO_ARGS); // which cannot follow their base
    return is_null(rows) ? NULL_VALUE : sequence_iterator_new(rows);
}

// Conversions. They need exactly one element.

static int tensor_truth(Value self) {
    Value element =
        tensor_to_scalar(as_tensor(self), "bool", dialect->ambiguous ?: dialect->not_a_number);
    if (is_null(element))
        return -1;
    bool compares = dialect->needs_positive_truth && running_role() != ROLE_FRAMEWORK;
    return compares ? compare_bool(COMPARE_GT, element, int_of(0)) : truth(element);
}

static Value rounded(Value self, const char *reader, double (*round_off)(double)) {
    Value element = tensor_to_scalar(as_tensor(self), reader, dialect->not_a_number);
    if (is_null(element))
        return NULL_VALUE;
    return is_float(element) ? int_from_double(round_off(float_value(element)))
                             : int_exact(element);
}

static Value tensor_int(const Value *args) {
    return rounded(args[0], "int", trunc);
}

static bool converts_strictly(void) {
    return dialect->converts_strictly && is_on_users_behalf();
}

static Value tensor_index(const Value *args) {
    const Tensor *tensor = as_tensor(args[0]);
    if (converts_strictly() &&
        (dtype_is_float(tensor->dtype) || !dim_is_one(layout_count(&tensor->layout))))
        return raise_error(&TypeError, "only a tensor of one integer can be an index");
    return rounded(args[0], "use as an integer (an index, chr, range...)", trunc);
}

static Value tensor_ceil(const Value *args) {
    return rounded(args[0], "math.ceil", ceil);
}

static Value tensor_floor(const Value *args) {
    return rounded(args[0], "math.floor", floor);
}

static Value tensor_float(const Value *args) {
    Value element = tensor_to_scalar(as_tensor(args[0]), "float", dialect->not_a_number);
    return is_null(element) ? NULL_VALUE : float_from_number(element);
}

// For a call such as `Tensor.detach(z)`, which passes over the method of a complex tensor's class.
static Value call_override(Value self, const char *name, Args args) {
    return call_method(self, str_intern(name), args);
}

// Takes no index, a row-major one, or one for each axis.
static Value tensor_item(const Value *args) {
    Tensor *tensor = as_tensor(args[0]);
    size_t count = as_tuple(args[1])->length;
    if (is_complex_tensor(args[0]))
        return call_override(args[0], "item", (Args){as_tuple(args[1])->items, count});
    Type *error = dialect->ambiguous && is_dialect_spoken() ? dialect->ambiguous : &ValueError;
    if (count == 0)
        return tensor_to_scalar(tensor, "Tensor.item", error);
    if (converts_strictly())
        return raise_error(&TypeError, "Tensor.item() takes no arguments");
    Shape flat = {1, {layout_count(&tensor->layout)}};
    OWNED Value source = count > 1 ? retain(args[0]) : tensor_result(tensor_reshape(tensor, &flat));
    OWNED Value picked = is_null(source) ? NULL_VALUE : tensor_subscript(source, args[1]);
    return is_null(picked) ? NULL_VALUE
                           : tensor_to_scalar(as_tensor(picked), "Tensor.item", &ValueError);
}

static Value tensor_tolist(const Value *args) {
    if (is_complex_tensor(args[0]))
        return call_override(args[0], "tolist", NO_ARGS);
    return tensor_to_list(as_tensor(args[0]));
}

static Value tensor_detached(const Value *args) {
    if (is_complex_tensor(args[0]))
        return call_override(args[0], "detach", NO_ARGS);
    return tensor_object_new(tensor_detach(as_tensor(args[0])));
}

static Value tensor_is_contiguous(const Value *args) {
    return bool_of(layout_is_dense(tensor_revealed_layout(as_tensor(args[0]))));
}

Value tensor_retain_grads(const Value *args) {
    return none_or_tensor_error(tensor_retain_grad(tensor_caught_up(as_tensor(args[0]))));
}

// Attributes.

static Value get_shape(Value self) {
    const Layout *layout = &as_tensor(self)->layout;
    Value sizes[LIMIT_TENSOR_RANK] = {0};
    for (int axis = 0; axis < layout->rank; axis++)
        sizes[axis] = value_of_number(dim_number(layout->shape[axis]));
    Value list = list_new(sizes, (size_t)layout->rank);
    return dialect->shape_from ? dialect->shape_from(list) : list;
}

static Value get_ndim(Value self) {
    return int_of(as_tensor(self)->layout.rank);
}

Value tensor_get_count(Value self) {
    Shape shape = tensor_shape(as_tensor(self));
    shape.rank -= is_complex_tensor(self);
    return value_of_number(dim_number(shape_count(&shape)));
}

static Value get_dtype(Value self) {
    return dtype_value(as_tensor(self)->dtype);
}

static Value get_is_leaf(Value self) {
    return bool_of(tensor_is_leaf(tensor_caught_up(as_tensor(self))));
}

// Consumes `grad`.
static Value object_for_grad(Value owner, Tensor *grad) {
    return instance_of(is_complex_tensor(owner) ? complex_tensor_type : &tensor_type, grad);
}

Value tensor_shown_grad(TensorObject *owner) {
    const History *history = owner->private_tensor->history;
    if (!history || !history->grad)
        return NULL_VALUE;
    Value shown = owner->shown_grad;
    if (is_null(shown) || ((TensorObject *)as_object(shown))->private_tensor != history->grad)
        replace(&owner->shown_grad, object_for_grad(value_of(owner), tensor_retain(history->grad)));
    return owner->shown_grad;
}

// The same object on each read, for as long as the gradient is the same tensor. Consumes `grad`.
static Value kept_grad(Value self, Tensor *grad) {
    TensorObject *owner = as_object(self);
    Value shown = is_outside(owner) ? barriers->shown_grad(&owner->head, grad) : owner->shown_grad;
    if (!is_null(shown) && as_tensor(shown) == grad) {
        tensor_release(grad);
        return retain(shown);
    }
    shown = object_for_grad(self, grad);
    field_set(owner, &owner->shown_grad, shown);
    return shown;
}

// Optimizers and the like need no lasting object for it, and unless gradients are kept as they are,
// only its elements.
static Value get_grad(Value self) {
    Tensor *grad;
    if (!tensor_get_grad(as_tensor(self), &grad))
        return NULL_VALUE;
    if (!grad)
        return NONE;
    bool is_inner = running_role() == ROLE_FRAMEWORK;
    if (conventions.keeps_grads)
        return (is_inner ? object_for_grad : kept_grad)(self, grad);
    TempScope scope = temp_open();
    OWNED Value result =
        object_for_grad(self, temp_close(scope, is_inner ? tensor_detach(temp(grad)) : grad));
    if (is_inner || !dialect->grad_class || is_null(result))
        return take(&result);
    OWNED Value class = get_attr(self, str_intern(dialect->grad_class));
    return is_null(class) ? NULL_VALUE : is_none(class) ? take(&result) : call(class, ARGS(result));
}

Value tensor_grad(const Value *args) {
    return get_grad(args[0]);
}

static bool set_grad(Value self, Value value) {
    Tensor *grad = NULL;
    if (is_given(value)) {
        bool are_pairs = is_complex_tensor(self) && is_complex_tensor(value);
        if (is_complex_tensor(self) && !are_pairs)
            return fail(&ValueError, "grad: the gradient of a complex tensor is a complex tensor");
        grad = are_pairs ? as_tensor(value) : to_tensor_argument("grad", value);
    }
    if (!grad && is_given(value))
        return false;
    if (grad == as_tensor(self) && conventions.keeps_grads)
        return fail(&RuntimeError, "grad: a tensor cannot be its own gradient");
    if (is_null(none_or_tensor_error(tensor_set_grad(as_tensor(self), grad))))
        return false;
    TensorObject *owner = as_object(self);
    if (conventions.keeps_grads)
        field_set(owner, &owner->shown_grad, grad ? value : NULL_VALUE);
    return true;
}

static const NativeDef methods[] = {
    {"__new__", extended_construct, "cls, data=, *sizes", GRAPH_OP},
    {"__int__", tensor_int, "self, /", PURE},
    {"__index__", tensor_index, "self, /", PURE},
    {"__float__", tensor_float, "self, /", PURE},
    {"__ceil__", tensor_ceil, "self, /", PURE},
    {"__floor__", tensor_floor, "self, /", PURE},
    {"item", tensor_item, "self, /, *index", PURE},
    {"tolist", tensor_tolist, "self, /", PURE},
    {"detach", tensor_detached, "self, /", GRAPH_OP},
    {"is_contiguous", tensor_is_contiguous, "self, /", PURE},
    {0},
};

static const PropertyDef properties[] = {
    {"shape", get_shape},     {"ndim", get_ndim},           {"dtype", get_dtype},
    {"is_leaf", get_is_leaf}, {"grad", get_grad, set_grad}, {0},
};

Type tensor_type = {
    NATIVE_TYPE("Tensor", TensorObject),
    .module = "_tensor",
    .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT | TYPE_WEAKREFABLE | TYPE_EXTENSIBLE | TYPE_LISTED,
    .guard = GUARD_TYPE,
    .visit = tensor_visit,
    .copy = tensor_copy,
    .destroy = tensor_destroy,
    .repr = tensor_repr,
    .truth = tensor_truth,
    .compare = tensor_comparison,
    .binary = tensor_operator,
    .unary = tensor_prefix,
    .binary_ops = (OP_BIT(BINARY_OP_COUNT) - 1) &
                  ~(OP_BIT(BINARY_SHIFT_LEFT) | OP_BIT(BINARY_SHIFT_RIGHT) | OP_BIT(BINARY_DIVMOD)),
    .unary_ops = OP_BIT(UNARY_OP_COUNT) - 1,
    .length = tensor_length,
    .get_item = tensor_subscript,
    .set_item = tensor_store_subscript,
    .iter = tensor_iter,
    .methods = methods,
    .properties = properties,
};
