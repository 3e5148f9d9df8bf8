// What a program assumes of each input, apart from its sizes.
#include <inttypes.h>

#include "capture/graph/program.h"
#include "interp/base/buffer.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/conventions.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/order.h"

// X(constant, name)
#define ATTRIBUTES(X)                           \
    X(DTYPE, "dtype")                           \
    X(PLACEHOLDER, "device")                    \
    X(RANK, "ndim")                             \
    X(STRIDES, "strides")                       \
    X(GRADIENT_FLAG, conventions.gradient_flag) \
    X(HISTORY, "grad_fn")                       \
    X(KINSHIP, "_base")                         \
    X(INFERRED, "is_inference()")               \
    X(GRAD, "grad")                             \
    X(GRAD_FATE, "grad")                        \
    X(VALUE, "item()")

// clang-format off
#define X(constant, name) ATTRIBUTE_##constant,
typedef enum { ATTRIBUTES(X) ATTRIBUTE_NONE } Attribute;
#undef X
// clang-format on

typedef enum {
    HISTORY_NONE,
    HISTORY_LEAF,
    HISTORY_HOOKED_LEAF,
    HISTORY_COMPUTED,
    HISTORY_UNSURE_LEAF,
    HISTORY_UNSURE_COMPUTED,
    HISTORY_DEAD_END,
} HistoryState;

// Its shape and layout follow from the tensor's.
typedef struct {
    bool is_present, needs_gradient, is_odd; // see `has_plain_grad`
    HistoryState history;
    DType dtype; // a hook may have given another than the tensor's
} GradState;

struct InputSpec {
    DType dtype;
    int rank;
    bool is_dense, needs_gradient;
    bool takes_any_history;
    HistoryState history;
    bool has_grad_state, has_grad_fate;
    GradState grad;
    GradFate grad_fate;
    unsigned free_strides; // the axes whose strides may be anything
    int64_t strides[LIMIT_TENSOR_RANK];
    bool has_value, is_placeholder;
    bool must_descend; // see `layout_descends`
    bool is_stale, has_kinship, has_inferred, is_inferred;
    unsigned kinship;
    Number value;
};

static HistoryState history_state(const Tensor *tensor) {
    if (!tensor->history)
        return HISTORY_NONE;
    if (tensor->history->step.is_dead_end)
        return HISTORY_DEAD_END;
    bool is_unsure = tensor->history->step.is_unsure;
    if (!tensor_is_leaf(tensor))
        return is_unsure ? HISTORY_UNSURE_COMPUTED : HISTORY_COMPUTED;
    return tensor->history->hook ? HISTORY_HOOKED_LEAF
           : is_unsure           ? HISTORY_UNSURE_LEAF
                                 : HISTORY_LEAF;
}

bool has_plain_grad(const Tensor *tensor) {
    const Tensor *grad = tensor->history ? tensor->history->grad : NULL;
    if (!grad || !conventions.keeps_grads)
        return true;
    Shape shape = tensor_shape(tensor), given = tensor_shape(grad);
    return layout_is_dense(&grad->layout) && shape_equal(&shape, &given) && !view_is_stale(grad) &&
           !grad->storage->is_inferred;
}

static GradState grad_state(const Tensor *tensor) {
    const Tensor *grad = tensor->history ? tensor->history->grad : NULL;
    return grad ? (GradState){true, grad->needs_gradient, !has_plain_grad(tensor),
                              history_state(grad), grad->dtype}
                : (GradState){0};
}

static GradFate grad_fate(const Tensor *tensor) {
    return tensor->history ? tensor->history->step.grad_fate : GRAD_UNTOUCHED;
}

static bool has_grad_state(const InputSpec *spec, const Tensor *tensor) {
    GradState state = grad_state(tensor);
    return state.is_present == spec->grad.is_present && state.dtype == spec->grad.dtype &&
           state.is_odd == spec->grad.is_odd && state.needs_gradient == spec->grad.needs_gradient &&
           state.history == spec->grad.history;
}

static InputSpec spec_of(const Tensor *tensor) {
    const Layout *layout = &tensor->layout;
    InputSpec spec = {tensor->dtype,
                      layout->rank,
                      layout_is_dense(layout),
                      tensor->needs_gradient,
                      .history = history_state(tensor),
                      .is_placeholder = tensor->storage->is_placeholder,
                      .is_stale = view_is_stale(tensor)};
    for (int axis = 0; axis < layout->rank; axis++)
        spec.strides[axis] = dim_pin(layout->strides[axis]);
    return spec;
}

InputSpec *input_spec_new(const Tensor *tensor, const Layout *layout) {
    InputSpec spec = spec_of(tensor);
    for (int axis = 0; axis < spec.rank && !spec.is_dense; axis++)
        if (layout->strides[axis].ref || dim_is(layout->shape[axis], 1))
            spec.free_strides |= 1U << axis;
    return xmemdup(&spec, sizeof spec);
}

bool input_spec_waive_strides(InputSpec *spec) {
    if (!spec->is_dense)
        return false;
    spec->is_dense = false;
    spec->must_descend = keeps_order_hook;
    spec->free_strides = (1U << spec->rank) - 1;
    return true;
}

void input_spec_waive_history(InputSpec *spec) {
    spec->takes_any_history = true;
    spec->has_grad_fate = spec->has_kinship = false;
}

void input_spec_loosen(InputSpec *spec) {
    spec->is_dense = true;
    spec->has_grad_state = spec->has_inferred = false;
    input_spec_waive_history(spec);
    input_spec_waive_strides(spec);
    spec->must_descend = false;
}

static bool has_any_strides(const InputSpec *spec) {
    return !spec->is_dense && spec->free_strides == (1U << spec->rank) - 1;
}

void input_spec_require_grad(InputSpec *spec, const Tensor *tensor) {
    spec->has_grad_state = true;
    spec->grad = grad_state(tensor);
}

void input_spec_require_grad_fate(InputSpec *spec, const Tensor *tensor) {
    spec->has_grad_fate = true;
    spec->grad_fate = grad_fate(tensor);
}

void input_spec_require_kinship(InputSpec *spec, const Tensor *tensor) {
    spec->has_kinship = true;
    spec->kinship = tensor_kinship(tensor);
}

void input_spec_require_inferred(InputSpec *spec, const Tensor *tensor) {
    spec->has_inferred = true;
    spec->is_inferred = tensor->storage->is_inferred;
}

static bool has_kinship(const InputSpec *spec, const Tensor *tensor) {
    return (spec->takes_any_history || (tensor->base && view_is_stale(tensor)) == spec->is_stale) &&
           (!spec->has_kinship || tensor_kinship(tensor) == spec->kinship);
}

// A hollow scalar has none.
static bool value_of_scalar(const Tensor *scalar, Number *value) {
    if (is_hollow(scalar->storage))
        return false;
    *value = element_load(scalar->storage->data, scalar->dtype, tensor_place(scalar, 0));
    return true;
}

void input_spec_require_value(InputSpec *spec, const Tensor *scalar) {
    spec->has_value = value_of_scalar(scalar, &spec->value);
}

static bool has_value(const InputSpec *spec, const Tensor *scalar) {
    Number value;
    return value_of_scalar(scalar, &value) && value.unguarded.i == spec->value.unguarded.i;
}

static bool has_strides(const InputSpec *spec, const Layout *layout) {
    if (spec->is_dense)
        return layout_is_dense(layout);
    if (spec->must_descend)
        return layout_descends(layout);
    for (int axis = 0; axis < layout->rank && !has_any_strides(spec); axis++)
        if (!(spec->free_strides >> axis & 1) && !dim_is(layout->shape[axis], 1) &&
            !dim_is(layout->strides[axis], spec->strides[axis]))
            return false;
    return true;
}

static Attribute first_difference(const InputSpec *spec, const Tensor *tensor) {
    if (tensor->dtype != spec->dtype)
        return ATTRIBUTE_DTYPE;
    if (tensor->storage->is_placeholder != spec->is_placeholder)
        return ATTRIBUTE_PLACEHOLDER;
    if (tensor->layout.rank != spec->rank)
        return ATTRIBUTE_RANK;
    if (!has_strides(spec, &tensor->layout))
        return ATTRIBUTE_STRIDES;
    if (tensor->needs_gradient != spec->needs_gradient)
        return ATTRIBUTE_GRADIENT_FLAG;
    if (!spec->takes_any_history && history_state(tensor) != spec->history)
        return ATTRIBUTE_HISTORY;
    if (!has_kinship(spec, tensor))
        return ATTRIBUTE_KINSHIP;
    if (spec->has_inferred && tensor->storage->is_inferred != spec->is_inferred)
        return ATTRIBUTE_INFERRED;
    if (spec->has_grad_state && !has_grad_state(spec, tensor))
        return ATTRIBUTE_GRAD;
    if (spec->has_grad_fate && grad_fate(tensor) != spec->grad_fate)
        return ATTRIBUTE_GRAD_FATE;
    return spec->has_value && !has_value(spec, tensor) ? ATTRIBUTE_VALUE : ATTRIBUTE_NONE;
}

bool input_spec_differs_in_value(const InputSpec *spec, const Tensor *tensor) {
    return first_difference(spec, tensor) == ATTRIBUTE_VALUE;
}

bool input_spec_admits(const InputSpec *spec, const Tensor *tensor) {
    return first_difference(spec, tensor) == ATTRIBUTE_NONE;
}

static void add_strides(Buffer *out, const InputSpec *spec) {
    if (spec->is_dense) {
        buffer_add_text(out, "dense");
        return;
    }
    for (int axis = 0; axis < spec->rank; axis++)
        buffer_printf(out, "%s%" PRId64, axis ? ", " : "[", spec->strides[axis]);
    buffer_add_char(out, ']');
}

static void add_value(Buffer *out, const InputSpec *spec) {
    if (spec->value.is_float)
        buffer_printf(out, "%.8g", spec->value.unguarded.f);
    else
        buffer_printf(out, "%" PRId64, spec->value.unguarded.i);
}

static const char *const histories[] = {"none",
                                        "leaf",
                                        "leaf with a hook",
                                        "computed",
                                        "leaf, of mixed terms",
                                        "computed, of mixed terms",
                                        "none, of a view taken with the grad mode off"};

static char *grad_text(GradState grad, DType dtype) {
    if (!grad.is_present)
        return xstrdup("None");
    if (grad.is_odd)
        return xstrdup("a Tensor that is laid out in its own way");
    if (grad.dtype != dtype)
        return xformat("a Tensor of %s", dtype_name(grad.dtype));
    if (grad.needs_gradient == conventions.has_live_grads && grad.history <= HISTORY_LEAF)
        return xstrdup("a Tensor");
    return xformat("a Tensor (%s=%s, grad_fn: %s)", conventions.gradient_flag,
                   grad.needs_gradient == conventions.flag_if_needed ? "True" : "False",
                   histories[grad.history]);
}

static char *kinship_text(const InputSpec *spec) {
    unsigned bits = spec->kinship;
    return xformat("%s%s%s%s",
                   spec->is_stale                      ? "a Tensor that has been written"
                   : !(bits & KIN_IS_VIEW)             ? "None"
                   : !(bits & KIN_BASE_NEEDS_GRADIENT) ? "a Tensor"
                   : bits & KIN_BASE_IS_LEAF           ? "a leaf that needs a gradient"
                                                       : "a Tensor that needs a gradient",
                   bits & KIN_IS_UNRECORDED ? ", viewed with the grad mode off" : "",
                   bits & KIN_IS_SEALED ? ", split or handed on" : "",
                   bits & KIN_IS_UNUSUAL ? ", with a retained gradient or odd strides" : "");
}

static char *attribute_text(const InputSpec *spec, Attribute attribute) {
    static const char *const fates[] = {"not cleared", "cleared", "dropped"};
    Buffer out = {0};
    switch (attribute) {
    case ATTRIBUTE_DTYPE: return xstrdup(dtype_name(spec->dtype));
    case ATTRIBUTE_PLACEHOLDER: return xstrdup(spec->is_placeholder ? "meta" : "cpu");
    case ATTRIBUTE_RANK: return xformat("%d", spec->rank);
    case ATTRIBUTE_STRIDES: add_strides(&out, spec); return buffer_take(&out);
    case ATTRIBUTE_GRADIENT_FLAG:
        return xstrdup(spec->needs_gradient == conventions.flag_if_needed ? "True" : "False");
    case ATTRIBUTE_KINSHIP: return kinship_text(spec);
    case ATTRIBUTE_INFERRED: return xstrdup(spec->is_inferred ? "True" : "False");
    case ATTRIBUTE_GRAD: return grad_text(spec->grad, spec->dtype);
    case ATTRIBUTE_GRAD_FATE: return xstrdup(fates[spec->grad_fate]);
    case ATTRIBUTE_VALUE: add_value(&out, spec); return buffer_take(&out);
    default: return xstrdup(histories[spec->history]);
    }
}

const char *input_spec_difference(const InputSpec *spec, const Tensor *tensor, char **was,
                                  char **now) {
#define X(constant, name) name,
    const char *const names[] = {ATTRIBUTES(X) NULL};
#undef X
    Attribute attribute = first_difference(spec, tensor);
    InputSpec actual = spec_of(tensor);
    actual.grad = grad_state(tensor);
    input_spec_require_kinship(&actual, tensor);
    input_spec_require_inferred(&actual, tensor);
    actual.grad_fate = grad_fate(tensor);
    if (attribute == ATTRIBUTE_VALUE)
        input_spec_require_value(&actual, tensor);
    *was = attribute == ATTRIBUTE_NONE ? NULL : attribute_text(spec, attribute);
    *now = attribute == ATTRIBUTE_NONE ? NULL : attribute_text(&actual, attribute);
    return names[attribute];
}

void input_spec_describe(const InputSpec *spec, Buffer *out) {
    buffer_printf(out, "%s, rank %d", dtype_name(spec->dtype), spec->rank);
    if (!has_any_strides(spec)) {
        buffer_add_text(out, spec->is_dense ? ", " : ", strides ");
        add_strides(out, spec);
    }
    if (spec->needs_gradient)
        buffer_add_text(out, spec->history == HISTORY_LEAF ? ", a leaf that needs a gradient"
                                                           : ", needs a gradient");
    if (spec->has_kinship)
        buffer_add_text(out, spec->kinship & KIN_IS_VIEW ? ", a view" : ", no view");
    if (spec->has_grad_state)
        buffer_add_text(out, spec->grad.is_present ? ", has .grad" : ", has no .grad");
    if (spec->has_grad_fate)
        buffer_add_text(out, spec->grad_fate ? " (cleared)" : " (not cleared)");
    if (spec->has_value) {
        buffer_add_text(out, ", equal to ");
        add_value(out, spec);
    }
}
