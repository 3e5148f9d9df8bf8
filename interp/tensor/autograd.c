#include "interp/tensor/autograd.h"

#include "interp/base/breaks.h"
#include "interp/tensor/composite.h"
#include "interp/tensor/stretch.h"

bool (*stretch_hook)(Stretch *stretch);

void tensor_set_needs_gradient(Tensor *tensor, bool needs_gradient) {
    if (needs_gradient && !tensor->history)
        tensor->history = history_new(STEP_LEAF);
    tensor->needs_gradient = needs_gradient;
}

bool tensor_is_leaf(const Tensor *tensor) {
    const History *history = tensor->history;
    return !history || history->step.kind == STEP_LEAF || history->step.is_leaf;
}

static bool is_outside(const History *history) {
    return history && history->step.kind == STEP_OUTSIDE;
}

static bool is_out_of_reach(const History *history, const char *detail) {
    return is_outside(history) && !history->step.is_leaf && trace_breaks(BREAK_AUTOGRAD, detail);
}

// Call this before touching `history->grad`.
static bool open_grad(History *history) {
    return !is_outside(history) || outside_history_hook(history, true);
}

bool tensor_get_grad(const Tensor *tensor, Tensor **grad) {
    bool is_open = open_grad(tensor->history);
    *grad = is_open && tensor->history ? tensor_detach(tensor->history->grad) : NULL;
    return is_open;
}

static bool is_gradient_for(const Tensor *gradient, const Tensor *tensor, const char *op) {
    Shape shape = tensor_shape(tensor), given = tensor_shape(gradient);
    if (gradient->dtype == tensor->dtype && shape_equal(&shape, &given))
        return true;
    return tensor_fail(TENSOR_VALUE_ERROR, "%s: a tensor of %s%s cannot have a gradient of %s%s",
                       op, dtype_name(tensor->dtype), shape_text(&shape).text,
                       dtype_name(gradient->dtype), shape_text(&given).text);
}

// `values` has no history.
static bool overwrite_grad(History *history, Tensor *values) {
    if (history->grad)
        return tensor_assign(history->grad, NULL, values);
    history->grad = tensor_clone(values);
    return history->grad;
}

bool tensor_set_grad(Tensor *tensor, const Tensor *grad) {
    if (!open_grad(tensor->history) || (grad && !is_gradient_for(grad, tensor, "grad")))
        return false;
    if (!tensor->history)
        tensor->history = history_new(STEP_LEAF);
    if (!grad) {
        tensor_release(tensor->history->grad);
        tensor->history->grad = NULL;
        return true;
    }
    Tensor *plain = tensor_detach(grad);
    bool done = overwrite_grad(tensor->history, plain);
    tensor_release(plain);
    return done;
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
    uint32_t sum;     // its place in the stretch being gathered, plus 1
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

bool step_propagate(const Backward *in, Tensor **const sums[MAX_OPERANDS]) {
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (sums[i] && !accumulate(sums[i], step_derivative(in, i)))
            return false;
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

static bool has_changed(const Saved *saved) {
    return saved->tensor && saved->tensor->storage->version != saved->version;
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
        if (has_changed(saved))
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

// The flow of a history's input, if it needs a gradient.
static Flow *outflow(Flow *flows, const History *history, int input) {
    Flow *flow = history->inputs[input] ? flow_of(flows, history->inputs[input]) : NULL;
    return flow && flow->is_needed ? flow : NULL;
}

static bool has_outflow(Flow *flows, const History *history) {
    bool found = false;
    for (int i = 0; i < MAX_OPERANDS && !found; i++)
        found = outflow(flows, history, i);
    return found;
}

// Hands a history's gradient on to those of its inputs that need one.
static bool propagate(const BackwardPass *pass, Flow *flows, History *history) {
    Backward in = {.step = &history->step, .gradient = flow_of(flows, history)->gradient};
    Tensor **sums[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Flow *flow = outflow(flows, history, i);
        sums[i] = flow ? &flow->gradient : NULL;
    }
    return load_saved(pass, history, &in) && step_propagate(&in, sums);
}

static bool stores_grad(const BackwardPass *pass, const History *history) {
    const HistoryStep *step = &history->step;
    return !pass->input_count && (step->kind == STEP_LEAF || step->is_leaf || step->retains_grad);
}

static bool store(History *history, Tensor *gradient) {
    if (!open_grad(history))
        return false;
    Tensor *plain = temp(tensor_detach(gradient));
    return overwrite_grad(history, history->grad ? temp(tensor_binary(OP_ADD, history->grad, plain))
                                                 : plain);
}

static bool visit(const BackwardPass *pass, Flow *flows, History *history, bool is_propagated) {
    Flow *flow = flow_of(flows, history);
    TempScope scope = temp_open();
    bool done = true;
    if (has_outflow(flows, history)) {
        done = is_propagated || propagate(pass, flows, history);
        if (done && !pass->retains_graph)
            spend(history);
    }
    done = done && (!stores_grad(pass, history) || store(history, flow->gradient));
    if (!flow->is_wanted) {
        tensor_release(flow->gradient);
        flow->gradient = NULL;
    }
    temp_close(scope, NULL);
    return done;
}

// A stretch, while it is being gathered from the histories of one run.
typedef struct {
    const BackwardPass *pass;
    Flow *flows;
    uint64_t run;
    Stretch stretch;
    VEC(Flow *) sources; // of each sum
} Gathering;

static uint32_t sum_for(Gathering *gathering, const History *history) {
    Flow *flow = flow_of(gathering->flows, history);
    if (!flow->sum) {
        bool is_kept = history->run != gathering->run || flow->is_wanted ||
                       stores_grad(gathering->pass, history);
        vec_push(&gathering->stretch.sums, (Sum){tensor_retain(flow->gradient), is_kept});
        vec_push(&gathering->sources, flow);
        flow->sum = (uint32_t)gathering->sources.count;
    }
    return flow->sum;
}

// Returns false if the history's derivative is bound to fail.
static bool add_link(Gathering *gathering, const History *history) {
    Link link = {history->step, .sum = sum_for(gathering, history)};
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (outflow(gathering->flows, history, i))
            link.targets[i] = sum_for(gathering, history->inputs[i]);
    for (int i = 0; i < SAVED_COUNT; i++) {
        if (has_changed(&history->saved[i]))
            return false;
        link.saved[i] = history->saved[i].tensor;
    }
    vec_push(&gathering->stretch.links, link);
    return !history->step.is_spent;
}

// Offers `stretch_hook` the histories that one run made, of which `order[last]` is the youngest.
// Returns whether their gradients have been propagated. A stretch that would fail is not offered,
// so that the error comes at its own step.
static bool propagate_run(const BackwardPass *pass, const HistoryOrder *order, Flow *flows,
                          size_t last) {
    Gathering gathering = {pass, flows, order->items[last]->run, {pass->creates_graph}};
    Stretch *stretch = &gathering.stretch;
    bool done = true;
    for (size_t i = last + 1; done && i-- > 0 && order->items[i]->run == gathering.run;)
        done = !has_outflow(flows, order->items[i]) || add_link(&gathering, order->items[i]);
    done = done && stretch->links.count && stretch_hook(stretch);
    for (size_t i = 0; i < gathering.sources.count; i++) {
        Flow *flow = gathering.sources.items[i];
        Tensor *sum = stretch->sums.items[i].tensor;
        tensor_release(done ? flow->gradient : sum);
        flow->gradient = done ? sum : flow->gradient;
        flow->sum = 0;
    }
    vec_free(&gathering.sources);
    vec_free(&stretch->links);
    vec_free(&stretch->sums);
    return done;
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
        History *history = order->items[i];
        if (is_out_of_reach(history, "backward") ||
            (is_outside(history) && !outside_history_hook(history, false)))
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
    uint64_t run = 0;
    bool is_propagated = false;
    for (size_t i = order->count; done && i-- > 0;) {
        History *history = order->items[i];
        if (history->run != run) {
            run = history->run;
            is_propagated = run && stretch_hook && propagate_run(pass, order, flows, i);
        }
        done = visit(pass, flows, history, is_propagated);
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
            history_gather(&order, pass->outputs[i]->history);
    history_sort(&order);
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
