#include "interp/tensor/autograd.h"

#include "interp/base/breaks.h"
#include "interp/tensor/composite.h"
#include "interp/tensor/derivatives.h"

void tensor_set_needs_gradient(Tensor *tensor, bool needs_gradient) {
    if (needs_gradient && !tensor->history)
        tensor->history = history_new(STEP_LEAF);
    tensor->needs_gradient = needs_gradient;
}

bool tensor_is_leaf(const Tensor *tensor) {
    const History *history = tensor->history;
    return !history || history->step.kind == STEP_LEAF || history->step.is_leaf;
}

static bool is_out_of_reach(const History *history, const char *detail) {
    return history && history->step.kind == STEP_OUTSIDE && trace_breaks(BREAK_AUTOGRAD, detail);
}

bool tensor_get_grad(const Tensor *tensor, Tensor **grad) {
    *grad = tensor->history ? tensor_detach(tensor->history->grad) : NULL;
    return !is_out_of_reach(tensor->history, "Tensor.grad");
}

static bool is_gradient_for(const Tensor *gradient, const Tensor *tensor, const char *op) {
    Shape shape = tensor_shape(tensor), given = tensor_shape(gradient);
    if (gradient->dtype == tensor->dtype && shape_equal(&shape, &given))
        return true;
    return tensor_fail(TENSOR_VALUE_ERROR, "%s: a tensor of %s%s cannot have a gradient of %s%s",
                       op, dtype_name(tensor->dtype), shape_text(&shape).text,
                       dtype_name(gradient->dtype), shape_text(&given).text);
}

bool tensor_set_grad(Tensor *tensor, const Tensor *grad) {
    if (is_out_of_reach(tensor->history, "Tensor.grad") ||
        (grad && !is_gradient_for(grad, tensor, "grad")))
        return false;
    if (!tensor->history)
        tensor->history = history_new(STEP_LEAF);
    Tensor *old = tensor->history->grad;
    tensor->history->grad = tensor_detach(grad);
    tensor_release(old);
    return true;
}

bool tensor_retain_grad(Tensor *tensor) {
    if (is_out_of_reach(tensor->history, "Tensor.retain_grads"))
        return false;
    if (tensor->history)
        tensor->history->step.retains_grad = true;
    return true;
}

// What a pass knows of one history. They are kept in the histories' sorted order.
typedef struct {
    Tensor *gradient; // the sum so far
    bool is_wanted;   // it is one of the pass's inputs
    bool is_needed;   // it is wanted, or leads to one that is
} Flow;

static Flow *flow_of(Flow *flows, const History *history) {
    return &flows[history->mark - 1];
}

static bool accumulate(Tensor **sum, Tensor *term) {
    Tensor *total = *sum ? tensor_binary(OP_ADD, *sum, term) : tensor_retain(term);
    if (!total)
        return false;
    tensor_release(*sum);
    *sum = total;
    return true;
}

static Tensor *as_operand(const BackwardPass *pass, const Tensor *value, History *history) {
    Tensor *tensor = temp(tensor_detach(value));
    if (tensor && history && pass->creates_graph) {
        tensor->history = history_retain(history);
        tensor->needs_gradient = true;
    }
    return tensor;
}

static bool load_saved(const BackwardPass *pass, History *history, Backward *in) {
    Tensor **places[SAVED_COUNT] = {&in->a, &in->b, &in->c, &in->result};
    const char *op = op_info[history->step.op].name;
    if (history->step.is_spent)
        return tensor_fail(TENSOR_AUTOGRAD_ERROR,
                           "backward: an earlier pass freed the tensors that %s saved; give that "
                           "pass retain_graph=True",
                           op);
    for (int i = 0; i < SAVED_COUNT; i++) {
        const Saved *saved = &history->saved[i];
        if (saved->tensor && saved->tensor->storage->version != saved->version)
            return tensor_fail(TENSOR_AUTOGRAD_ERROR,
                               "backward: a tensor of shape %s that %s saved has since been "
                               "changed in place",
                               layout_text(&saved->tensor->layout).text, op);
        *places[i] =
            as_operand(pass, saved->tensor, i == SAVED_RESULT ? history : history->inputs[i]);
    }
    return true;
}

static void spend(History *history) {
    for (int i = 0; i < SAVED_COUNT; i++) {
        history->step.is_spent |= history->saved[i].tensor != NULL;
        tensor_release(history->saved[i].tensor);
        history->saved[i].tensor = NULL;
    }
}

// Hands a history's gradient on to those of its inputs that need one.
static bool propagate(const BackwardPass *pass, Flow *flows, History *history) {
    Backward in = {.step = &history->step, .gradient = flow_of(flows, history)->gradient};
    bool is_loaded = false;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Flow *flow = history->inputs[i] ? flow_of(flows, history->inputs[i]) : NULL;
        if (!flow || !flow->is_needed)
            continue;
        if (!is_loaded && !load_saved(pass, history, &in))
            return false;
        is_loaded = true;
        if (!accumulate(&flow->gradient, step_derivative(&in, i)))
            return false;
    }
    if (is_loaded && !pass->retains_graph)
        spend(history);
    return true;
}

// A stored gradient is dense and has its storage to itself. Later passes add to it in place.
static bool store(History *history, Tensor *gradient) {
    Tensor *plain = temp(tensor_detach(gradient));
    if (history->grad)
        return tensor_assign(history->grad, NULL,
                             temp(tensor_binary(OP_ADD, history->grad, plain)));
    history->grad = tensor_clone(plain);
    return history->grad;
}

static bool seed(const BackwardPass *pass, Flow *flows, size_t index) {
    Tensor *output = pass->outputs[index], *given = pass->seeds ? pass->seeds[index] : NULL;
    if (given && !is_gradient_for(given, output, "backward"))
        return false;
    if (!output->needs_gradient)
        return true;
    Shape shape = tensor_shape(output);
    Tensor *gradient = !given                ? tensor_full(output->dtype, &shape, number_of_int(1))
                       : pass->creates_graph ? tensor_retain(given)
                                             : tensor_detach(given);
    bool done = accumulate(&flow_of(flows, output->history)->gradient, gradient);
    tensor_release(gradient);
    return done;
}

static bool is_reached(const Tensor *input) {
    return input->needs_gradient && input->history->mark;
}

static bool find_needed(const BackwardPass *pass, const HistoryOrder *order, Flow *flows) {
    for (size_t i = 0; i < pass->input_count; i++)
        if (is_reached(pass->inputs[i]))
            flow_of(flows, pass->inputs[i]->history)->is_wanted = true;
    for (size_t i = 0; i < order->count; i++) {
        const History *history = order->items[i];
        if (is_out_of_reach(history, "backward"))
            return false;
        flows[i].is_needed = flows[i].is_wanted || !pass->input_count;
        for (int k = 0; k < MAX_OPERANDS; k++)
            if (history->inputs[k])
                flows[i].is_needed |= flow_of(flows, history->inputs[k])->is_needed;
    }
    return true;
}

static bool run_pass(const BackwardPass *pass, const HistoryOrder *order, Flow *flows) {
    bool done = find_needed(pass, order, flows);
    for (size_t i = 0; i < pass->output_count && done; i++)
        done = seed(pass, flows, i);
    for (size_t i = order->count; done && i-- > 0;) {
        History *history = order->items[i];
        if (!flows[i].gradient)
            continue;
        TempScope scope = temp_open();
        done = propagate(pass, flows, history);
        if (done && !pass->input_count &&
            (history->step.kind == STEP_LEAF || history->step.retains_grad))
            done = store(history, flows[i].gradient);
        if (!flows[i].is_wanted) {
            tensor_release(flows[i].gradient);
            flows[i].gradient = NULL;
        }
        temp_close(scope, NULL);
    }
    return done;
}

// Copies, as a gradient may be a broadcast view, or share its storage with another.
static bool collect(const BackwardPass *pass, Flow *flows, Tensor **gradients) {
    for (size_t i = 0; i < pass->input_count; i++) {
        const Tensor *input = pass->inputs[i];
        Tensor *sum = is_reached(input) ? flow_of(flows, input->history)->gradient : NULL;
        gradients[i] = tensor_clone(sum);
        if (sum && !gradients[i]) {
            while (i-- > 0)
                tensor_release(gradients[i]);
            return false;
        }
    }
    return true;
}

bool tensor_backward(const BackwardPass *pass, Tensor **gradients) {
    HistoryOrder order = {0};
    for (size_t i = 0; i < pass->output_count; i++)
        if (pass->outputs[i]->needs_gradient)
            history_sort(&order, pass->outputs[i]->history);
    Flow *flows = xcalloc(order.count + 1, sizeof *flows);

    // Whether the pass records is up to `creates_graph` alone, through what it lets need gradients.
    bool (*grad_mode)(void) = grad_mode_hook;
    grad_mode_hook = NULL;
    bool done = run_pass(pass, &order, flows) && collect(pass, flows, gradients);
    grad_mode_hook = grad_mode;

    for (size_t i = 0; i < order.count; i++)
        tensor_release(flows[i].gradient);
    free(flows);
    history_order_free(&order);
    return done;
}
