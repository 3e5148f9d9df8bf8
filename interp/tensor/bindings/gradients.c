// The backward pass and its hooks, as functions of `_tensor`.
#include "interp/base/breaks.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/bindings/dialect.h"
#include "interp/vm/frame.h"
#include "interp/vm/vm.h"

Cell grad_enabled = {.head = IMMORTAL(&cell_type), .name = "the grad mode"};
Cell inference = {.head = IMMORTAL(&cell_type), .name = "the inference mode"};
Cell refuses_nan = {.head = IMMORTAL(&cell_type), .name = "the anomaly mode"};

// The gradient of a complex tensor is that of its pairs, so as an input it needs no rule.
static Value run_backward(const BackwardPass *pass, const Tuple *inputs) {
    Tensor **gradients = xcalloc(pass->input_count + 1, sizeof *gradients);
    Value list = tensor_backward(pass, gradients) ? list_new(NULL, 0) : raise_tensor_error();
    for (size_t i = 0; i < pass->input_count && !is_null(list); i++) {
        Type *type = is_complex_tensor(inputs->items[i]) ? type_of(inputs->items[i]) : &tensor_type;
        OWNED Value gradient = gradients[i] ? tensor_result_as(type, gradients[i]) : NONE;
        list_append(as_object(list), gradient);
    }
    free(gradients);
    return list;
}

static bool to_inputs(const Tuple *given, TensorList *inputs) {
    for (size_t i = 0; i < given->length; i++) {
        if (!is_tensor(given->items[i]) && !to_tensor_argument("backward", given->items[i]))
            return false;
        vec_push(inputs, as_tensor(given->items[i]));
    }
    return true;
}

static Value start_pass(const Value *args, bool accumulates) {
    OWNED Value given = tuple_from_iterable(args[2]);
    if (is_null(given))
        return NULL_VALUE;
    TempScope scope = temp_open();
    TensorList outputs = {0}, seeds = {0}, inputs = {0};
    Value result = NULL_VALUE;
    int retains = truth(args[3]), creates = retains < 0 ? -1 : truth(args[4]);
    if (creates >= 0 && to_tensor_list("backward", args[0], false, &outputs) &&
        to_tensor_list("backward", args[1], true, &seeds) && to_inputs(as_tuple(given), &inputs)) {
        BackwardPass pass = {
            outputs.items, seeds.items,  outputs.count,
            inputs.items,  inputs.count, retains,
            creates,       accumulates,  dialect->has_modes && truth(cell_get(&refuses_nan)) > 0};
        result =
            seeds.count == outputs.count
                ? run_backward(&pass, as_tuple(given))
                : raise_error(&ValueError, "backward: %zu gradients were given for %zu outputs",
                              seeds.count, outputs.count);
    }
    vec_free(&outputs);
    vec_free(&seeds);
    vec_free(&inputs);
    temp_close(scope, NULL);
    return result;
}

// Returns a gradient or None for each input. If there are no inputs, it accumulates in the leaves.
static Value backward(const Value *args) {
    return start_pass(args, false);
}

// The same, but it accumulates in the inputs, and returns None for each.
static Value accumulate(const Value *args) {
    return start_pass(args, true);
}

// The callable answers for the shape and dtype of what it returns. None is no gradient.
static bool call_hook(void *callable, Tensor *gradient, bool creates_graph, Tensor **onward) {
    OWNED Value given = gradient ? tensor_object_new(tensor_retain(gradient)) : NONE;
    OWNED Value result = call(value_of(callable), ARGS(given, bool_of(creates_graph)));
    Tensor *tensor = is_given(result) ? to_tensor_argument("hook", result) : NULL;
    *onward = tensor_retain(tensor_caught_up(tensor));
    return !error_pending();
}

static void release_hook(void *callable) {
    release(value_of(callable));
}

// Gives a tensor's history this hook unless it has one already, and returns the one that it has.
static Value ensure_hook(const Value *args) {
    const Tensor *tensor = tensor_caught_up(to_tensor_argument("register_hook", args[0]));
    if (!tensor)
        return NULL_VALUE;
    if (!tensor->needs_gradient)
        return raise_error(&RuntimeError, "register_hook: the tensor needs no gradient");
    if (!is_callable(args[1]))
        return raise_error(&TypeError, "register_hook: a '%s' is not callable", type_name(args[1]));
    if (!tensor_open_hook(tensor))
        return NULL_VALUE;
    if (conventions.retains_latest && tensor->history->step.retention == RETAINS_AFTER_HOOK)
        return raise_unsupported(&NotImplementedError,
                                 "retain_grads between two hooks of one tensor is not supported");
    GradientHook **hook = &tensor->history->hook;
    if (!*hook)
        *hook = xmemdup(&(GradientHook){call_hook, release_hook, as_object(retain(args[1]))},
                        sizeof **hook);
    return retain(value_of((*hook)->context));
}

static Tensor *unpack(void *callable, int place) {
    OWNED Value result = call(value_of(callable), ARGS(int_of(place)));
    return is_null(result) ? NULL : tensor_detach(to_tensor_argument("unpack_hook", result));
}

static bool is_grad_enabled(void) {
    Value mode = cell_get(&grad_enabled);
    return (!is_bool(mode) || bool_value(mode)) && !is_inferring();
}

// One constant, however it is broadcast, may well be a Python number to the program.
static bool is_worth_packing(const History *history, int place) {
    const Tensor *saved = history->saved[place].tensor;
    if (!saved || place == SAVED_RESULT || history->inputs[place] || history->step.is_tied)
        return saved;
    for (int axis = 0; axis < saved->layout.rank; axis++)
        if (!dim_is(saved->layout.strides[axis], 0) && !dim_is_one(saved->layout.shape[axis]))
            return true;
    return false;
}

// A grad mode that is callable is given a list with a tensor or None for each place, and the name
// of the function or operator that the program called. It returns a callable that gives back the
// tensor at a place. A choice needs only its mask, but stands for ops that keep their result.
static bool pack_saved(const Tensor *result) {
    History *history = result->history;
    OWNED Value packer = retain(cell_get(&grad_enabled));
    if (is_bool(packer))
        return true;
    if (history->step.op == OP_WHERE) {
        TempScope scope = temp_open();
        history->saved[SAVED_RESULT].tensor =
            temp_close(scope, tensor_clone(temp(tensor_detach(result))));
        if (!history->saved[SAVED_RESULT].tensor)
            return false;
    }
    const char *name =
        running_role() == ROLE_USER ? op_info[history->step.op].name : outermost_composite();
    OWNED Value tensors = list_new(NULL, 0);
    unsigned packed = 0;
    for (int i = 0; i < SAVED_COUNT; i++) {
        packed |= is_worth_packing(history, i) ? 1U << i : 0;
        OWNED Value tensor =
            packed >> i ? tensor_object_new(tensor_detach(history->saved[i].tensor)) : NONE;
        if (packed >> i)
            tensor_set_needs_gradient(as_tensor(tensor), i == SAVED_RESULT || history->inputs[i]);
        list_append(as_object(tensors), tensor);
    }
    Value unpacker = packed ? call(packer, ARGS(tensors, str_intern(name ?: ""))) : NULL_VALUE;
    if (is_null(unpacker))
        return !packed;
    history->step.packed = packed;
    history->hook = xmemdup(&(GradientHook){NULL, release_hook, as_object(unpacker), unpack},
                            sizeof(GradientHook));
    for (int i = 0; i < SAVED_COUNT; i++) {
        if (packed >> i & 1) {
            tensor_release(history->saved[i].tensor);
            history->saved[i] = (Saved){0};
        }
    }
    return true;
}

static bool crosses_kinds(bool to_floats) {
    return !dialect->crosses_kinds || dialect->crosses_kinds(outermost_composite(), to_floats);
}

void autograd_install(void) {
    crossing_hook = crosses_kinds;
    grad_mode_hook = is_grad_enabled;
    saved_tensors_hook = pack_saved;
}

// A view of all of `x`, whose hook decides what the gradient of `x` is like.
static Value relay(const Value *args) {
    Tensor *tensor = to_tensor_argument("relay", args[0]);
    if (!tensor)
        return NULL_VALUE;
    Tensor *result = tensor_detach(tensor);
    history_extend(result, STEP_RELAY, &tensor, 1);
    return tensor_object_new(result);
}

// The integers `places`, as an op found them in `x`. Where they are tracked, `x` gets a gradient of
// zero from them.
static Value found_in(const Value *args) {
    const Tensor *places = to_tensor_argument("found_in", args[0]);
    Tensor *source = places ? to_tensor_argument("found_in", args[1]) : NULL;
    if (!source)
        return NULL_VALUE;
    Tensor *result = tensor_detach(places);
    history_extend(result, STEP_FOUND, &source, 1);
    return tensor_object_new(result);
}

// Says whether the step that has just made `y` ties its operands, whatever op it is. Returns `y`.
static Value tie(const Value *args) {
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "tie: expected a tensor");
    if (as_tensor(args[0])->needs_gradient)
        as_tensor(args[0])->history->step.is_tied = truth(args[1]) > 0;
    return retain(args[0]);
}

static Value clear_grad(const Value *args) {
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "clear_grad: expected a tensor");
    return none_or_tensor_error(tensor_clear_grad(as_tensor(args[0])));
}

void count_named_change(Value tensor) {
    const Frame *outermost = NULL;
    for (Frame *frame = vm.frame; frame && frame->code->source->role == ROLE_FRAMEWORK;
         frame = frame->caller)
        outermost = frame;
    const char *name = outermost ? str_text(outermost->code->qualified_name) : "_";
    if (name[strlen(name) - 1] == '_' && !strstr(name, "__"))
        as_tensor(tensor)->storage->version += NAMED_CHANGE;
}

static Value count_change(const Value *args) {
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "count_change: expected a tensor");
    int64_t times = 1;
    if (is_given(args[1]) && !to_int64(args[1], &times))
        return NULL_VALUE;
    as_tensor(args[0])->storage->version += (uint64_t)times * NAMED_CHANGE;
    return NONE;
}

// A trace knows the count only of what it made itself. It is that of the named changes, or else of
// all loud writes.
static Value changes(const Value *args) {
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "changes: expected a tensor");
    const Storage *storage = as_tensor(args[0])->storage;
    if (storage->slot &&
        trace_breaks(BREAK_NATIVE_CALL, "the count of a tensor's changes in place"))
        return NULL_VALUE;
    bool counts_all = is_bool(args[1]) && bool_value(args[1]);
    return int_of(
        (int64_t)(counts_all ? storage->version / LOUD_WRITE : storage->version % QUIET_WRITE));
}

// The elements of `x`, with a history that a pass visits before those of `a` and `b`. Their hooks
// have to supply their gradients.
static Value after(const Value *args) {
    Tensor *tensors[3];
    for (size_t i = 0; i < COUNT_OF(tensors); i++) {
        tensors[i] = to_tensor_argument("after", args[i]);
        if (!tensors[i])
            return NULL_VALUE;
    }
    Tensor *result = tensor_detach(tensors[0]);
    history_extend(result, STEP_AFTER, tensors + 1, 2);
    return tensor_object_new(result);
}

// Complex tensors take part as their pairs, in this and the next.
static Value overwrite(const Value *args) {
    if (!is_tensor(args[0]) || !is_tensor(args[1]))
        return raise_error(&TypeError, "overwrite: expected two tensors");
    return none_or_tensor_error(tensor_assign_quietly(as_tensor(args[0]), as_tensor(args[1])));
}

// Makes the object `x` stand for the elements of `data`, and returns the tensor that it was.
static Value rebind(const Value *args) {
    if (!is_tensor(args[0]) || !is_tensor(args[1]))
        return raise_error(&TypeError, "data must be a Tensor, not %s", type_name(args[1]));
    if (is_complex_tensor(args[0]) != is_complex_tensor(args[1]))
        return raise_unsupported(&NotImplementedError,
                                 "changing a tensor between real and complex in place");
    Tensor *old = tensor_caught_up(as_tensor(args[0]));
    Tensor *made = tensor_with_elements(old, as_tensor(args[1]));
    made->is_quiet = old->is_quiet;
    if (!conventions.keeps_grads) {
        ((TensorObject *)as_object(args[0]))->private_tensor = made;
        return tensor_object_new(old);
    }
    Tensor former = *old; // it may be a gradient, whose history must see the change
    *old = *made;
    *made = former;
    old->refcount = former.refcount;
    made->refcount = 1;
    return tensor_object_new(made);
}

// Makes the object `x` stand for `view`, history and all.
static Value become(const Value *args) {
    if (!is_tensor(args[0]) || type_of(args[0]) != type_of(args[1]))
        return raise_error(&TypeError, "become: expected two tensors of one kind");
    TensorObject *object = as_object(args[0]);
    Tensor *view = tensor_retain(as_tensor(args[1]));
    if (conventions.follows_bases)
        view_supersede(view, as_tensor(args[0]));
    before_rewrite(object);
    replace(&object->shown_grad, NULL_VALUE);
    Tensor *old = object->private_tensor;
    object->private_tensor = view;
    tensor_release(old);
    return NONE;
}

// `x`, with a history at which a pass fails if `watched`, or else `x`, has had more than so many
// `writes` since. Hooks for saved tensors keep no such count. For a complex `x` it does nothing.
static Value watching(const Value *args) {
    Value watched = is_given(args[1]) ? args[1] : args[0];
    int64_t writes = 0;
    if (!is_tensor(args[0]) || !is_tensor(watched))
        return raise_error(&TypeError, "watching: expected tensors");
    if (is_given(args[2]) && !to_int64(args[2], &writes))
        return NULL_VALUE;
    Tensor *tensor = as_tensor(args[0]);
    if (is_complex_tensor(args[0]) || !tensor_is_tracked(tensor) ||
        !is_bool(cell_get(&grad_enabled)))
        return retain(args[0]);
    return tensor_result(tensor_watching(tensor, as_tensor(watched), (uint64_t)writes));
}

// What these ask of a complex tensor, they ask of its pairs.
static Tensor *to_any_tensor(Value v) {
    return tensor_caught_up(is_tensor(v) ? as_tensor(v) : to_tensor_argument("autograd", v));
}

static Value drop_history(const Value *args) {
    Tensor *tensor = to_any_tensor(args[0]);
    if (tensor)
        tensor_drop_history(tensor);
    return tensor ? NONE : NULL_VALUE;
}

static Value is_inferred(const Value *args) {
    const Tensor *tensor = to_any_tensor(args[0]);
    return tensor ? bool_of(tensor_is_inferred(tensor)) : NULL_VALUE;
}

// The name of the last step that made a tensor, and whether that retains its gradient.
static Value last_step(const Value *args) {
    static const char *const names[STEP_BARRED + 1] = {
        [STEP_RESHAPE] = "view", [STEP_PERMUTE] = "permute", [STEP_EXPAND] = "expand",
        [STEP_SLICE] = "slice",  [STEP_ASSIGN] = "copy",     [STEP_STRIDED] = "as_strided",
        [STEP_PLACE] = "cat"};
    const Tensor *tensor = to_any_tensor(args[0]);
    if (!tensor || tensor_is_leaf(tensor))
        return tensor ? TUPLE(NONE, bool_of(false)) : NULL_VALUE;
    const HistoryStep *step = &tensor->history->step;
    if (step->kind == STEP_OUTSIDE && trace_breaks(BREAK_AUTOGRAD, "the step that made a tensor"))
        return NULL_VALUE;
    const char *name = step->kind == STEP_OP ? op_info[step->op].name : names[step->kind];
    return TUPLE(str_intern(name ?: "function"), bool_of(step->retention));
}

EXTEND(backward, 5)
EXTEND(accumulate, 5)

const NativeDef autograd_functions[] = {
    {"backward", extended_backward, "outputs, seeds, inputs, retain_graph, create_graph, /",
     GRAPH_OP},
    {"accumulate", extended_accumulate, "outputs, seeds, inputs, retain_graph, create_graph, /",
     GRAPH_OP},
    {"watching", watching, "x, watched=, writes=, /", GRAPH_OP},
    {"drop_history", drop_history, "x, /", GRAPH_OP},
    {"is_inferred", is_inferred, "x, /", PURE},
    {"last_step", last_step, "x, /", PURE},
    {"ensure_hook", ensure_hook, "x, hook, /", GRAPH_OP},
    {"overwrite", overwrite, "target, values, /", GRAPH_OP},
    {"rebind", rebind, "x, data, /", BREAKS},
    {"become", become, "x, view, /", GRAPH_OP},
    {"after", after, "x, a, b, /", GRAPH_OP},
    {"relay", relay, "x, /", GRAPH_OP},
    {"found_in", found_in, "places, x, /", GRAPH_OP},
    {"tie", tie, "y, is_tied, /", GRAPH_OP},
    {"clear_grad", clear_grad, "x, /", GRAPH_OP},
    {"count_change", count_change, "x, times=, /", GRAPH_OP},
    {"changes", changes, "x, counts_all=, /", PURE},
    {0},
};
