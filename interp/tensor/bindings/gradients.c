// The backward pass and its hooks, as functions of `_tensor`.
#include "interp/object/list.h"
#include "interp/object/tuple.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/history.h"

Cell grad_enabled = {.head = IMMORTAL(&cell_type), .name = "the grad mode"};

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

// Returns a gradient or None for each input. If there are no inputs, it accumulates in the leaves.
static Value backward(const Value *args) {
    OWNED Value given = tuple_from_iterable(args[2]);
    if (is_null(given))
        return NULL_VALUE;
    TempScope scope = temp_open();
    TensorList outputs = {0}, seeds = {0}, inputs = {0};
    Value result = NULL_VALUE;
    int retains = truth(args[3]), creates = retains < 0 ? -1 : truth(args[4]);
    if (creates >= 0 && to_tensor_list("backward", args[0], false, &outputs) &&
        to_tensor_list("backward", args[1], true, &seeds) && to_inputs(as_tuple(given), &inputs)) {
        BackwardPass pass = {outputs.items, seeds.items, outputs.count, inputs.items,
                             inputs.count,  retains,     creates};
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

// The callable answers for the shape and dtype of what it returns. None is no gradient.
static bool call_hook(void *callable, Tensor *gradient, bool creates_graph, Tensor **onward) {
    OWNED Value given = tensor_object_new(tensor_retain(gradient));
    OWNED Value result = call(value_of(callable), ARGS(given, bool_of(creates_graph)));
    Tensor *tensor = is_given(result) ? to_tensor_argument("hook", result) : NULL;
    *onward = creates_graph ? tensor_retain(tensor) : tensor_detach(tensor);
    return !error_pending();
}

static void release_hook(void *callable) {
    release(value_of(callable));
}

// Gives a tensor's history this hook unless it has one already, and returns the one that it has.
static Value ensure_hook(const Value *args) {
    const Tensor *tensor = to_tensor_argument("register_hook", args[0]);
    if (!tensor)
        return NULL_VALUE;
    if (!tensor->needs_gradient)
        return raise_error(&RuntimeError, "register_hook: the tensor needs no gradient");
    if (!is_callable(args[1]))
        return raise_error(&TypeError, "register_hook: a '%s' is not callable", type_name(args[1]));
    if (!tensor_open_hook(tensor))
        return NULL_VALUE;
    GradientHook **hook = &tensor->history->hook;
    if (!*hook)
        *hook = xmemdup(&(GradientHook){call_hook, release_hook, as_object(retain(args[1]))},
                        sizeof **hook);
    return retain(value_of((*hook)->context));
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
    Tensor *old = as_tensor(args[0]);
    ((TensorObject *)as_object(args[0]))->private_tensor =
        tensor_with_elements(old, as_tensor(args[1]));
    return tensor_object_new(old);
}

// Makes the object `x` stand for `view`, history and all.
static Value become(const Value *args) {
    if (!is_tensor(args[0]) || type_of(args[0]) != type_of(args[1]))
        return raise_error(&TypeError, "become: expected two tensors of one kind");
    TensorObject *object = as_object(args[0]);
    Tensor *view = tensor_retain(as_tensor(args[1]));
    before_rewrite(object);
    Tensor *old = object->private_tensor;
    object->private_tensor = view;
    tensor_release(old);
    return NONE;
}

EXTEND(backward, 5)

const NativeDef autograd_functions[] = {
    {"backward", extended_backward, "outputs, seeds, inputs, retain_graph, create_graph, /",
     GRAPH_OP},
    {"ensure_hook", ensure_hook, "x, hook, /", GRAPH_OP},
    {"overwrite", overwrite, "target, values, /", GRAPH_OP},
    {"rebind", rebind, "x, data, /", BREAKS},
    {"become", become, "x, view, /", GRAPH_OP},
    {"after", after, "x, a, b, /", GRAPH_OP},
    {0},
};
