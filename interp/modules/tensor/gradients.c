// The backward pass, as a function of `_tensor`.
#include "interp/modules/tensor/bindings.h"
#include "interp/object/list.h"
#include "interp/tensor/autograd.h"

Cell grad_enabled = {.head = IMMORTAL(&cell_type), .name = "paddle.is_grad_enabled()"};

static Value run_backward(const BackwardPass *pass) {
    Tensor **gradients = xcalloc(pass->input_count + 1, sizeof *gradients);
    Value list = tensor_backward(pass, gradients) ? list_new(NULL, 0) : raise_tensor_error();
    for (size_t i = 0; i < pass->input_count && !is_null(list); i++) {
        OWNED Value gradient = gradients[i] ? tensor_result(gradients[i]) : NONE;
        list_append(as_object(list), gradient);
    }
    free(gradients);
    return list;
}

// Returns a gradient or None for each input. If there are no inputs, it accumulates in the leaves.
static Value backward(const Value *args) {
    TempScope scope = temp_open();
    TensorList outputs = {0}, seeds = {0}, inputs = {0};
    Value result = NULL_VALUE;
    int retains = truth(args[3]), creates = retains < 0 ? -1 : truth(args[4]);
    if (creates >= 0 && to_tensor_list("backward", args[0], false, &outputs) &&
        to_tensor_list("backward", args[1], true, &seeds) &&
        to_tensor_list("backward", args[2], false, &inputs)) {
        BackwardPass pass = {outputs.items, seeds.items, outputs.count, inputs.items,
                             inputs.count,  retains,     creates};
        result =
            seeds.count == outputs.count
                ? run_backward(&pass)
                : raise_error(&ValueError, "backward: %zu gradients were given for %zu outputs",
                              seeds.count, outputs.count);
    }
    vec_free(&outputs);
    vec_free(&seeds);
    vec_free(&inputs);
    temp_close(scope, NULL);
    return result;
}

const NativeDef autograd_functions[] = {
    {"backward", backward, "outputs, seeds, inputs, retain_graph, create_graph, /", GRAPH_OP},
    {0},
};
