#include "interp/tensor/autograd.h"

#include "interp/base/breaks.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/composite.h"
#include "interp/tensor/conventions.h"
#include "interp/tensor/stretch.h"
#include "interp/tensor/view.h"

bool (*stretch_hook)(Stretch *stretch);

void tensor_set_needs_gradient(Tensor *tensor, bool needs_gradient) {
    if (needs_gradient && (!tensor->history || tensor->history->step.is_dead_end))
        history_replace(tensor, history_new(STEP_LEAF));
    tensor->needs_gradient = needs_gradient;
}

bool tensor_is_leaf(const Tensor *tensor) {
    const History *history = tensor->history;
    return !history || history->step.kind == STEP_LEAF || history->step.is_leaf;
}

static bool is_outside(const History *history) {
    return history && history->step.kind == STEP_OUTSIDE;
}

static bool is_before_eager_call(const History *history) {
    return history && is_in_eager_call() && history->birth <= eager_call.horizon;
}

static bool is_out_of_reach(const History *history, const char *detail) {
    bool is_older = is_before_eager_call(history) && history->step.kind != STEP_LEAF;
    return (is_older || is_outside(history)) && !history->step.is_leaf &&
           trace_breaks(BREAK_AUTOGRAD, detail);
}

// Call this before touching `history->grad`.
static bool open_grad(History *history) {
    return !is_outside(history) || outside_history_hook(history, NEED_GRAD);
}

// Only after `open_grad`.
static GradFate fate_of_grad(History *history) {
    if (history->step.grad_fate == GRAD_FATE_UNKNOWN)
        outside_history_hook(history, NEED_FATE);
    return history->step.grad_fate;
}

bool tensor_get_grad(const Tensor *tensor, Tensor **grad) {
    bool is_open = open_grad(tensor->history);
    *grad = is_open && tensor->history ? tensor_retain(tensor->history->grad) : NULL;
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

// What a gradient is to a program that reads it, from the least to the most that it can be. One
// that is unsure is a leaf here, and may be inert in the framework.
typedef enum { STANDING_INERT, STANDING_UNSURE, STANDING_LEAF, STANDING_COMPUTED } Standing;

static Standing standing_of(const Tensor *gradient) {
    return !gradient->needs_gradient           ? STANDING_INERT
           : gradient->history->step.is_unsure ? STANDING_UNSURE
           : tensor_is_leaf(gradient)          ? STANDING_LEAF
                                               : STANDING_COMPUTED;
}

// For a tensor with no history. It gets none that leads anywhere.
static void confer(Tensor *gradient, Standing standing) {
    if (!conventions.has_live_grads || standing == STANDING_INERT)
        return;
    gradient->history = history_new(standing == STANDING_COMPUTED ? STEP_AFTER : STEP_LEAF);
    gradient->history->step.is_unsure = standing == STANDING_UNSURE;
    gradient->needs_gradient = true;
}

// The `values` belong to the caller's scope, here and below.
static bool start_grad(History *history, const Tensor *values, Standing standing) {
    Tensor *grad = tensor_clone(temp(tensor_detach(values)));
    if (!grad)
        return false;
    confer(grad, standing);
    temp(history->grad);
    history->grad = grad;
    return true;
}

static bool overwrite_grad(const History *history, const Tensor *values) {
    return tensor_assign(temp(tensor_detach(history->grad)), NULL, temp(tensor_detach(values)));
}

bool tensor_set_grad(Tensor *tensor, Tensor *grad) {
    if (!open_grad(tensor->history) || (grad && !is_gradient_for(grad, tensor, "grad")))
        return false;
    if (!tensor->history)
        tensor->history = history_new(STEP_LEAF);
    History *history = tensor->history;
    TempScope scope = temp_open();
    bool done = true;
    if (conventions.keeps_grads) {
        temp(history->grad);
        history->grad = tensor_retain(grad);
    } else if (grad && history->grad) {
        done = overwrite_grad(history, grad);
    } else if (grad) {
        bool is_live = fate_of_grad(history) == GRAD_CLEARED_LIVE;
        done = start_grad(history, grad, is_live ? STANDING_LEAF : STANDING_INERT);
    } else if (history->grad) {
        history->step.grad_fate =
            temp(history->grad)->needs_gradient ? GRAD_CLEARED_LIVE : GRAD_CLEARED;
        history->grad = NULL;
    }
    temp_close(scope, NULL);
    return done;
}

bool tensor_supply_grad(Tensor *tensor, const Tensor *values) {
    History *history = tensor->history;
    if (!open_grad(history) || !is_gradient_for(values, tensor, "grad"))
        return false;
    TempScope scope = temp_open();
    bool done = history->grad ? overwrite_grad(history, values)
                              : start_grad(history, values, STANDING_INERT);
    history->step.grad_fate = GRAD_UNTOUCHED;
    temp_close(scope, NULL);
    return done;
}

bool tensor_clear_grad(Tensor *tensor) {
    History *history = tensor->history;
    if (!open_grad(history))
        return false;
    if (!history || !history->grad)
        return true;
    TempScope scope = temp_open();
    bool done = overwrite_grad(history, temp(tensor_scalar(tensor->dtype, number_of_int(0))));
    history->step.grad_fate = GRAD_CLEARED;
    temp_close(scope, NULL);
    return done;
}

Tensor *tensor_with_elements(Tensor *tensor, const Tensor *data) {
    Tensor *result = tensor_detach(data);
    Shape shape = tensor_shape(tensor), given = tensor_shape(data);
    if (tensor->dtype == data->dtype && shape_equal(&shape, &given)) {
        result->history = history_retain(tensor->history);
    } else if (tensor->history) {
        result->history = history_new(STEP_LEAF);
        result->history->hook = tensor->history->hook;
        tensor->history->hook = NULL;
        if (conventions.keeps_grads)
            result->history->grad = tensor_retain(tensor->history->grad);
    }
    result->needs_gradient = tensor->needs_gradient;
    return result;
}

void tensor_drop_history(Tensor *tensor) {
    if (!tensor_is_leaf(tensor)) {
        history_release(tensor->history);
        tensor->history = NULL;
    }
    tensor->needs_gradient = false;
    view_set_stale(tensor, false);
}

Tensor *tensor_watching(Tensor *tensor, const Tensor *watched, uint64_t writes) {
    Tensor *result = tensor_detach(tensor);
    History *history = history_extend(result, STEP_RELAY, &tensor, 1);
    if (!history)
        return result;
    history->saved[0] = (Saved){tensor_detach(watched),
                                watched->storage->version +
                                    writes * (watched->is_quiet ? QUIET_WRITE : LOUD_WRITE)};
    if (!watched->storage->slot) // no guess of a trace may hide that it is a view of another
        tensor_revealed_layout(watched);
    if (history_may_save(history))
        return result;
    tensor_release(result);
    return NULL;
}

bool tensor_retain_grad(Tensor *tensor) {
    if (is_out_of_reach(tensor->history, "Tensor.retain_grads"))
        return false;
    History *history = tensor->history;
    if (!tensor_is_leaf(tensor) && !history->step.retention)
        history->step.retention =
            conventions.retains_latest && !history->hook ? RETAINS_BEFORE_HOOK : RETAINS_AFTER_HOOK;
    return true;
}

bool tensor_open_hook(const Tensor *tensor) {
    return !(is_outside(tensor->history) || is_before_eager_call(tensor->history)) ||
           !trace_breaks(BREAK_AUTOGRAD, "Tensor.register_hook");
}

// What a pass knows of one history. They are kept in the histories' sorted order.
typedef struct Flow {
    History *history;                   // owned, as a hook may drop any other reference
    struct Flow *targets[MAX_OPERANDS]; // of those of its inputs that need a gradient
    Tensor *gradient;                   // the sum so far
    Standing standing;                  // that of its first term
    const struct Flow *first;           // where that came from: itself for a seed
    bool is_wanted;                     // it is one of the pass's inputs
    bool propagates;                    // it has targets
    uint32_t sum;                       // its place in the stretch being gathered, plus 1
} Flow;

// A pass in progress.
typedef struct {
    const BackwardPass *pass;
    Flow *flows;
    size_t count;
    Flow **wanted;           // for each of the pass's inputs; NULL if no output depends on it
    bool (*grad_mode)(void); // the `grad_mode_hook`, which is set aside meanwhile
} Walk;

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
    return saved->tensor && !saved->tensor->is_quiet &&
           saved->tensor->storage->version - saved->version >= LOUD_WRITE;
}

// One count serves all the quiet tensors of a storage, so a write may or may not be this one's own.
static bool may_have_changed(const Saved *saved) {
    return saved->tensor && saved->tensor->is_quiet &&
           (saved->tensor->storage->version - saved->version) % LOUD_WRITE >= QUIET_WRITE;
}

// A routine's derivative repeats its forward steps, which even a quiet write would change.
static bool is_unrepeatable(const History *history, const Saved *saved) {
    return history->step.op == OP_ROUTINE && saved->tensor &&
           saved->tensor->storage->version - saved->version >= QUIET_WRITE;
}

static bool load_saved(const BackwardPass *pass, History *history, Backward *in) {
    Tensor **places[SAVED_COUNT] = {&in->a, &in->b, &in->c, &in->result};
    const char *op = history->step.kind == STEP_OP ? op_info[history->step.op].name : "a function";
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
        if (may_have_changed(saved))
            return tensor_fail(TENSOR_UNSUPPORTED, "a backward pass that needs the `data` of a "
                                                   "tensor, whose `data` has since been written,");
        if (is_unrepeatable(history, saved))
            return tensor_fail(TENSOR_UNSUPPORTED,
                               "a backward pass through a recurrent layer or a like loop, whose "
                               "weights or operands were set or stepped after the forward pass,");
        *places[i] =
            as_operand(pass, saved->tensor, i == SAVED_RESULT ? history : history->inputs[i]);
    }
    return true;
}

// Frees the saved tensors in `places`. Unless `is_final`, they can be unpacked again.
static void spend(History *history, unsigned places, bool is_final) {
    for (int i = 0; i < SAVED_COUNT; i++) {
        if (!(places >> i & 1))
            continue;
        history->step.is_spent |= is_final && history->saved[i].tensor;
        tensor_release(history->saved[i].tensor);
        history->saved[i].tensor = NULL;
    }
}

static bool has_tied_factors(const Flow *flow) {
    const HistoryStep *step = &flow->history->step;
    bool derives_both =
        step->kind == STEP_OP && step->op == OP_MATMUL && flow->targets[0] && flow->targets[1];
    return conventions.ties_factors && (step->is_tied || derives_both);
}

// Gives each operand a term of -0, which changes no sum, but depends on that operand.
static bool tie_factors(const BackwardPass *pass, const Flow *flow) {
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Flow *target = flow->targets[i];
        if (!target)
            continue;
        Tensor *factor = as_operand(pass, target->gradient, target->history);
        Tensor *nothing = temp(tensor_scalar(factor->dtype, number_of_float(-0.0)));
        if (nothing)
            history_extend(nothing, STEP_FOUND, &factor, 1);
        if (!accumulate(&target->gradient, nothing))
            return false;
    }
    return true;
}

// Hands a history's gradient on to those of its inputs that need one.
static bool propagate(const BackwardPass *pass, const Flow *flow) {
    Backward in = {.step = &flow->history->step, .gradient = flow->gradient};
    Tensor **sums[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
        sums[i] = flow->targets[i] ? &flow->targets[i]->gradient : NULL;
    return load_saved(pass, flow->history, &in) && step_propagate(&in, sums) &&
           (!pass->creates_graph || !has_tied_factors(flow) || tie_factors(pass, flow));
}

static bool stores_grad(const BackwardPass *pass, const Flow *flow) {
    const HistoryStep *step = &flow->history->step;
    bool is_chosen =
        !step->is_dead_end && (!pass->input_count || (pass->accumulates && flow->is_wanted));
    return step->retention || (is_chosen && (step->kind == STEP_LEAF || step->is_leaf));
}

// The sum is a new tensor, with a history.
static bool store_with_history(const Flow *flow) {
    History *history = flow->history;
    if (!open_grad(history))
        return false;
    Tensor *sum = history->grad ? tensor_binary(OP_ADD, history->grad, flow->gradient)
                                : tensor_clone(flow->gradient);
    if (sum) {
        temp(history->grad);
        history->grad = sum;
    }
    return sum;
}

static bool store(const Flow *flow) {
    History *history = flow->history;
    if (!open_grad(history))
        return false;
    bool adds = history->grad && !(history->step.retention && conventions.retains_latest) &&
                fate_of_grad(history) == GRAD_UNTOUCHED;
    history->step.grad_fate = GRAD_UNTOUCHED;
    if (!adds)
        return start_grad(history, flow->gradient,
                          flow->gradient->needs_gradient ? STANDING_COMPUTED : flow->standing);
    Tensor *sum = temp(tensor_detach(history->grad)), *term = temp(tensor_detach(flow->gradient));
    return overwrite_grad(history, temp(tensor_binary(OP_ADD, sum, term)));
}

// A hook has given `last` no gradient, so what depends on it alone is left out of the pass.
static void prune(Flow *flows, Flow *last) {
    bool *is_fed = xcalloc((size_t)(last - flows) + 1, sizeof *is_fed);
    for (size_t i = (size_t)(last - flows) + 1; i-- > 0;) {
        flows[i].propagates &= flows[i].gradient || is_fed[i];
        for (int k = 0; k < MAX_OPERANDS && flows[i].propagates; k++)
            if (flows[i].targets[k])
                is_fed[flows[i].targets[k] - flows] = true;
    }
    free(is_fed);
}

static bool unpack(History *history) {
    const GradientHook *hook = history->hook;
    for (int i = 0; i < SAVED_COUNT && !history->step.is_spent; i++) {
        if (!(history->step.packed >> i & 1))
            continue;
        Tensor *tensor = hook->unpack(hook->context, i);
        if (!tensor)
            return false;
        tensor_release(history->saved[i].tensor);
        history->saved[i] = (Saved){tensor, tensor->storage->version};
    }
    return true;
}

static bool show_to_hook(const Walk *walk, Flow *flow) {
    const GradientHook *hook = flow->history->hook;
    bool creates_graph = walk->pass->creates_graph;
    Tensor *given = temp(tensor_clone(flow->gradient)), *onward = NULL; // it is free to change that
    if (!given)
        return false;
    if (!given->needs_gradient)
        confer(given, flow->standing);
    grad_mode_hook = walk->grad_mode;
    bool done = hook->call(hook->context, given, creates_graph, &onward);
    grad_mode_hook = NULL;
    tensor_release(flow->gradient);
    flow->gradient = creates_graph ? tensor_retain(temp(onward)) : tensor_detach(temp(onward));
    if (onward)
        flow->standing = standing_of(onward);
    else if (done)
        prune(walk->flows, flow);
    return done;
}

static bool is_retained_early(const History *history) {
    return history->hook && history->step.retention == RETAINS_BEFORE_HOOK;
}

static bool call_hook(const Walk *walk, Flow *flow) {
    History *history = flow->history;
    if (!history->hook || !flow->gradient)
        return true;
    TempScope scope = temp_open();
    bool done;
    if (history->step.packed) {
        grad_mode_hook = walk->grad_mode;
        done = !flow->propagates || unpack(history);
        grad_mode_hook = NULL;
    } else {
        done = (!is_retained_early(history) || store(flow)) && show_to_hook(walk, flow);
    }
    temp_close(scope, NULL);
    return done;
}

// Whether any order of the pass visits `early` first.
static bool must_precede(const Flow *early, const Flow *late) {
    size_t span = (size_t)(early - late);
    bool *is_reached = xcalloc(span + 1, sizeof *is_reached);
    is_reached[span] = true;
    for (size_t i = span; i > 0; i--)
        for (int k = 0; k < MAX_OPERANDS && is_reached[i]; k++)
            if (late[i].targets[k] && late[i].targets[k] >= late)
                is_reached[late[i].targets[k] - late] = true;
    bool found = is_reached[0];
    free(is_reached);
    return found;
}

// Terms are added into the first, and which that is may depend on how ops are composed. A sum that
// has a history stands as the greatest of them.
static void add_standing(const BackwardPass *pass, Flow *sum, const Flow *source, Standing term) {
    Standing least = term < sum->standing ? term : sum->standing;
    Standing most = term < sum->standing ? sum->standing : term;
    if (!sum->first) {
        sum->first = source;
        sum->standing = term;
    } else if (pass->creates_graph) {
        sum->standing = most;
    } else if (least != most && sum->first != sum && !must_precede(sum->first, source)) {
        sum->standing = least < STANDING_LEAF ? STANDING_UNSURE : most;
    }
}

static void hand_on_standing(const BackwardPass *pass, const Flow *flow) {
    Standing standing = flow->history->step.kind == STEP_RELAY ? flow->standing : STANDING_LEAF;
    for (int i = 0; i < MAX_OPERANDS && conventions.has_live_grads; i++)
        if (flow->targets[i])
            add_standing(pass, flow->targets[i], flow, standing);
}

static bool store_and_tell(const Walk *walk, const Flow *flow) {
    if (!conventions.keeps_grads)
        return store(flow);
    if (!(walk->pass->creates_graph ? store_with_history : store)(flow))
        return false;
    const GradientHook *hook = flow->history->hook;
    if (!hook || flow->history->step.kind != STEP_LEAF)
        return true;
    Tensor *onward = NULL;
    grad_mode_hook = walk->grad_mode;
    bool done = hook->call(hook->context, NULL, walk->pass->creates_graph, &onward);
    grad_mode_hook = NULL;
    tensor_release(onward);
    return done;
}

// An index of 1 is out of range, so a graph makes the same check.
static bool has_no_nan(Tensor *gradient) {
    Tensor *plain = temp(tensor_detach(gradient));
    Tensor *is_nan = temp(tensor_compare(COMPARE_NE, plain, plain));
    if (temp(tensor_check_index(temp(tensor_cast(is_nan, DTYPE_INT64)), dim_of(1))))
        return true;
    return tensor_error_take().kind &&
           tensor_fail(TENSOR_AUTOGRAD_ERROR, "backward: a gradient has nan values");
}

static bool visit(const Walk *walk, Flow *flow, bool is_propagated) {
    const BackwardPass *pass = walk->pass;
    History *history = flow->history;
    TempScope scope = temp_open();
    bool done = !flow->propagates || is_propagated || propagate(pass, flow);
    if (done && flow->propagates) {
        hand_on_standing(pass, flow);
        spend(history, pass->retains_graph ? history->step.packed : ~0U, !pass->retains_graph);
    }
    if (done && pass->refuses_nan && flow->gradient && (flow->is_wanted || stores_grad(pass, flow)))
        done = has_no_nan(flow->gradient);
    if (done && flow->gradient && stores_grad(pass, flow) && !is_retained_early(history))
        done = store_and_tell(walk, flow);
    if (!flow->is_wanted) {
        tensor_release(flow->gradient);
        flow->gradient = NULL;
    }
    temp_close(scope, NULL);
    return done;
}

// A stretch, while it is being gathered.
typedef struct {
    const BackwardPass *pass;
    const Flow *oldest;
    Stretch stretch;
    VEC(Flow *) sources; // of each sum
} Gathering;

static uint32_t sum_for(Gathering *gathering, Flow *flow) {
    if (flow && !flow->sum) {
        bool is_kept =
            flow < gathering->oldest || flow->is_wanted || stores_grad(gathering->pass, flow);
        vec_push(&gathering->stretch.sums, (Sum){tensor_retain(flow->gradient), is_kept});
        vec_push(&gathering->sources, flow);
        flow->sum = (uint32_t)gathering->sources.count;
    }
    return flow ? flow->sum : 0;
}

// Returns false if the history's derivative is bound to fail.
static bool add_link(Gathering *gathering, Flow *flow) {
    const History *history = flow->history;
    Link link = {history->step, .sum = sum_for(gathering, flow)};
    for (int i = 0; i < MAX_OPERANDS; i++)
        link.targets[i] = sum_for(gathering, flow->targets[i]);
    for (int i = 0; i < SAVED_COUNT; i++) {
        const Saved *saved = &history->saved[i];
        if (has_changed(saved) || may_have_changed(saved) || is_unrepeatable(history, saved))
            return false;
        link.saved[i] = history->step.kind == STEP_OP ? saved->tensor : NULL;
    }
    vec_push(&gathering->stretch.links, link);
    return !history->step.is_spent && history->step.kind != STEP_BARRED;
}

// Returns whether `stretch_hook` has propagated the gradients of `count` flows. A stretch that
// would fail is not offered to it, so that the error comes at its own step.
static bool offer_stretch(const BackwardPass *pass, Flow *flows, size_t count, bool *has_failed) {
    Gathering gathering = {pass, flows, {pass->creates_graph}};
    Stretch *stretch = &gathering.stretch;
    bool done = true;
    for (size_t i = count; done && i-- > 0;)
        done = !flows[i].propagates || add_link(&gathering, &flows[i]);
    done = done && stretch->links.count && stretch_hook(stretch);
    *has_failed = stretch->has_failed;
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

// Where the stretch begins that ends at `last`: it spans one run, but stops short of another hook.
static size_t stretch_start(const Flow *flows, size_t last) {
    uint64_t run = flows[last].history->run;
    size_t start = last;
    while (run && start && flows[start - 1].history->run == run && !flows[start - 1].history->hook)
        start--;
    return start;
}

static bool visit_all(const Walk *walk) {
    Flow *flows = walk->flows;
    for (size_t end = walk->count; end;) {
        if (!call_hook(walk, &flows[end - 1]))
            return false;
        size_t start = stretch_start(flows, end - 1);
        bool has_failed = false;
        bool is_propagated = flows[start].history->run && stretch_hook &&
                             offer_stretch(walk->pass, flows + start, end - start, &has_failed);
        if (has_failed)
            return false;
        while (end > start)
            if (!visit(walk, &flows[--end], is_propagated))
                return false;
    }
    return true;
}

// Only while the order is held. NULL for a history that is not in it.
static Flow *flow_of(const Walk *walk, const History *history) {
    return history && history->mark ? &walk->flows[history->mark - 1] : NULL;
}

static bool seed(const Walk *walk, size_t index) {
    const BackwardPass *pass = walk->pass;
    Tensor *output = pass->outputs[index], *given = pass->seeds ? pass->seeds[index] : NULL;
    if (given && !is_gradient_for(given, output, "backward"))
        return false;
    if (!output->needs_gradient)
        return true;
    Shape shape = tensor_shape(output);
    Tensor *gradient = !given                ? tensor_full(output->dtype, &shape, number_of_int(1))
                       : pass->creates_graph ? tensor_retain(given)
                                             : tensor_detach(given);
    Flow *flow = flow_of(walk, output->history);
    flow->standing = STANDING_LEAF;
    flow->first = flow;
    bool done = accumulate(&flow->gradient, gradient);
    tensor_release(gradient);
    return done;
}

// A gradient is needed where it is wanted, and on the way there.
static bool find_targets(const Walk *walk, Flow *flow) {
    History *history = flow->history;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Flow *input = flow_of(walk, history->inputs[i]);
        if (input && (!walk->pass->input_count || input->is_wanted || input->propagates)) {
            flow->targets[i] = input;
            flow->propagates = true;
        }
    }
    if (history->hook && is_before_eager_call(history))
        trace_breaks(BREAK_AUTOGRAD, "a hook");
    if (history->step.anchor && trace_breaks(BREAK_AUTOGRAD, "the base of a view"))
        return false;
    return !is_out_of_reach(history, "backward") &&
           (!is_outside(history) || outside_history_hook(history, NEED_PASSAGE));
}

// The order is given up again before any hook can run.
static bool prepare(Walk *walk) {
    const BackwardPass *pass = walk->pass;
    HistoryOrder order = {0};
    for (size_t i = 0; i < pass->input_count; i++)
        tensor_caught_up(pass->inputs[i]);
    for (size_t i = 0; i < pass->output_count; i++)
        if (tensor_caught_up(pass->outputs[i])->needs_gradient)
            history_gather(&order, pass->outputs[i]->history);
    history_sort(&order);
    walk->flows = xcalloc(order.count + 1, sizeof(Flow));
    walk->wanted = xcalloc(pass->input_count + 1, sizeof(Flow *));
    for (; walk->count < order.count; walk->count++)
        walk->flows[walk->count].history = history_retain(order.items[walk->count]);
    for (size_t i = 0; i < pass->input_count; i++) {
        const Tensor *input = pass->inputs[i];
        walk->wanted[i] = input->needs_gradient ? flow_of(walk, input->history) : NULL;
        if (walk->wanted[i])
            walk->wanted[i]->is_wanted = true;
    }
    bool done = true;
    for (size_t i = 0; i < walk->count && done; i++)
        done = find_targets(walk, &walk->flows[i]);
    for (size_t i = 0; i < pass->output_count && done; i++)
        done = seed(walk, i);
    history_order_free(&order);
    return done;
}

// Copies, as a gradient may be a broadcast view, or share its storage with another.
static bool collect(const Walk *walk, Tensor **gradients) {
    for (size_t i = 0; i < walk->pass->input_count; i++) {
        Tensor *sum =
            walk->wanted[i] && !walk->pass->accumulates ? walk->wanted[i]->gradient : NULL;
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
    // Whether the pass records is up to `creates_graph` alone, through what it lets need gradients.
    Walk walk = {pass, .grad_mode = grad_mode_hook};
    grad_mode_hook = NULL;
    bool done = prepare(&walk) && visit_all(&walk) && collect(&walk, gradients);
    grad_mode_hook = walk.grad_mode;

    for (size_t i = 0; i < walk.count; i++) {
        tensor_release(walk.flows[i].gradient);
        history_release(walk.flows[i].history);
    }
    free(walk.flows);
    free((void *)walk.wanted);
    return done;
}
