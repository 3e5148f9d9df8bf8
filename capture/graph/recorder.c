// Turning the ops of a trace into nodes.
#include "capture/graph/known.h"
#include "capture/graph/preview.h"
#include "capture/graph/schedule.h"
#include "capture/graph/steady.h"
#include "interp/base/breaks.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/bases.h"

static Recorder *active;

static Storage *add_node(Node *node) {
    const char *api = active->host.api ? active->host.api() : NULL;
    node->api = api || node->kind != NODE_OP ? api : op_info[node->op].name;
    node->position = active->host.position();
    vec_push(&active->graph.nodes, *node);
    return storage_new_stand_in((NodeId)active->graph.nodes.count - 1);
}

// A tensor from outside must come in through `recorder_input`, or nothing would guard it.
static bool operand_of(const Tensor *tensor, Operand *operand) {
    if (tensor->storage->data)
        return !trace_breaks(BREAK_NATIVE_CALL, "a tensor that the trace did not load");
    *operand = (Operand){tensor->storage->node, tensor->layout};
    return true;
}

// Unused axes are zeroed, so that equal nodes have equal bytes.
static Layout tidy(const Layout *layout) {
    Layout result = {layout->rank, layout->offset};
    for (int axis = 0; axis < layout->rank; axis++) {
        result.shape[axis] = layout->shape[axis];
        result.strides[axis] = layout->strides[axis];
    }
    return result;
}

static Storage *record_apply(const Application *application) {
    if (active->graph.nodes.count >= LIMIT_GRAPH_OPS &&
        trace_breaks(BREAK_UNROLL, "the size of its graph"))
        return NULL;
    Node node = {.kind = NODE_OP,
                 .op = application->op,
                 .dtype = application->dtype,
                 .layout = tidy(&application->layout),
                 .numbers = {number_settle(application->numbers[0]),
                             number_settle(application->numbers[1])}};
    if (node.op == OP_ROUTINE)
        node.region = *application->call;
    for (int i = 0; i < op_info[node.op].operand_count; i++)
        if (!operand_of(application->operands[i], &node.operands[i]))
            return NULL;
    return add_node(&node);
}

static bool may_write_input(const RecordedInput *input) {
    if (input->stand_in->storage->version >= QUIET_WRITE)
        return true;
    VEC_EACH (other, &active->inputs)
        if (other != input && other->real->storage == input->real->storage &&
            trace_breaks(BREAK_TENSOR_ALIAS, NULL))
            return false;
    vec_push(&active->written, input->real->storage);
    return true;
}

static bool covers(const Layout *region, const Layout *whole) {
    return dim_is(region->offset, 0) &&
           dims_always_equal(layout_count(region), layout_count(whole)) &&
           layout_looks_dense(region);
}

static bool record_write(const Application *application) {
    Storage *storage = application->operands[0]->storage;
    Node node = {.kind = NODE_OP, .op = OP_WRITE, .dtype = application->dtype};
    if (!operand_of(application->operands[0], &node.operands[0]) ||
        !operand_of(application->operands[1], &node.operands[1]) ||
        (storage->slot && !may_write_input(&active->inputs.items[storage->slot - 1])))
        return false;
    VEC_EACH (view, &active->copied_views)
        view->has_diverged |=
            (storage == view->source || storage == view->copy) && view->copy->refcount > 1;
    node.layout = node.operands[0].layout = active->graph.nodes.items[storage->node].layout;
    node.region = tidy(&application->layout);
    if (covers(&node.region, &node.layout)) {
        // Nothing of the old value is left, so the new one is a plain copy, which fuses.
        Shape shape = layout_shape(&node.region);
        node = (Node){NODE_OP, OP_CAST, node.dtype, .operands = {node.operands[1]}};
        layout_make_dense(&node.layout, &shape);
    }
    Storage *written = add_node(&node);
    storage->node = written->node;
    storage_release(written);
    return true;
}

static Storage *record_constant(Storage *storage, DType dtype, const Layout *layout) {
    Node node = {.kind = NODE_CONSTANT,
                 .dtype = dtype,
                 .layout = tidy(layout),
                 .data = xmemdup(storage->data, storage->bytes)};
    storage_release(storage);
    return add_node(&node);
}

static bool recall_element(const Tensor *tensor, int64_t index, Number *element) {
    Operand operand = {tensor->storage->node, tensor->layout};
    active->latest_asked = tensor->storage->data ? 0 : operand.node + 1;
    return !tensor->storage->data && known_element(&active->graph, &operand, index, element);
}

static bool record_measure(const char *op, const Tensor *scalar, Number *element) {
    if (!active->host.measure(op, scalar->storage->node, element))
        return false;
    Node *node = &active->graph.nodes.items[scalar->storage->node];
    node->is_measured = true;
    node->numbers[0] = *element;
    return true;
}

static bool follows_data(void) {
    return active->host.follows_data();
}

static void note_steady(const Tensor *scalar) {
    if (!scalar->storage->data && scalar->storage->slot)
        active->inputs.items[scalar->storage->slot - 1].is_steady = true;
}

static bool recall_steady(const Tensor *scalar, Number *element) {
    return steady_element(active, scalar->storage->node, element);
}

static bool may_copy_view(Storage *source, Storage *copy) {
    if (active->copied_views.count == active->most_copied_views)
        return false;
    vec_push(&active->copied_views, (CopiedView){storage_retain(source), storage_retain(copy)});
    return true;
}

static bool may_guess_copy(void) {
    return guesses_allow_another(&active->guesses);
}

static void note_copy(Storage *source, Storage *copy, bool is_guess) {
    guesses_note_copy(&active->guesses, source, copy, is_guess);
}

static void note_revealed(Storage *storage) {
    guesses_note_revealed(&active->guesses, storage);
}

static void note_followed(Storage *source, Storage *result) {
    guesses_note_followed(&active->guesses, source, result);
}

static RecordedInput *input_with(const Storage *storage) {
    return storage->slot && !storage->data ? &active->inputs.items[storage->slot - 1] : NULL;
}

static void find_base(Tensor *tensor) {
    RecordedInput *input = input_with(tensor->storage);
    if (!input || input->stand_in != tensor || input->is_base_known)
        return;
    input->is_base_known = true;
    if (input->plan.is_grad || tensor_kinship(input->real) & KIN_IS_UNUSUAL) {
        trace_breaks(BREAK_AUTOGRAD, input->plan.is_grad ? "a gradient that is changed in place"
                                                         : "the base or the gradient of a view");
        return;
    }
    input_spec_require_kinship(input->spec, input->real);
    stand_in_find_base(tensor, input->real, tensor->storage->slot - 1);
}

static void find_inferred(const Storage *storage) {
    const RecordedInput *input = input_with(storage);
    if (input && input->spec)
        input_spec_require_inferred(input->spec, input->real);
}

void recorder_check_guesses(Recorder *recorder, GuessList *refuted) {
    recorder->guesses.refuted = refuted;
}

void recorder_allow_copied_views(Recorder *recorder, size_t count) {
    recorder->most_copied_views = count;
}

size_t recorder_exposed_view(const Recorder *recorder) {
    VEC_EACH (view, &recorder->copied_views)
        if (view->has_diverged || view->copy->slot)
            return (size_t)(view - recorder->copied_views.items);
    return SIZE_MAX;
}

// Lays `real` out on a buffer that starts at its lowest element, and returns that buffer's size.
static Dim lay_out_input(const Tensor *real, const Layout *seen, Layout *layout) {
    Shape shape = {real->layout.rank};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.sizes[axis] = dim_as_size(seen->shape[axis]);
    Dim count = layout_make_dense(layout, &shape), lowest, highest;
    if (layout_is_dense(&real->layout))
        return count;
    for (int axis = 0; axis < shape.rank; axis++)
        layout->strides[axis] = seen->strides[axis];
    layout_bounds(layout, &lowest, &highest);
    layout->offset = dim_sub(dim_of(0), lowest);
    return dim_add(dim_sub(highest, lowest), dim_of(1));
}

// The result lasts until the next input is added.
static RecordedInput *add_input(Tensor *real, const Layout *seen, InputPlan plan) {
    uint32_t index = active->graph.input_count++;
    Node node = {.kind = NODE_INPUT, .dtype = real->dtype, .input = index};
    Layout layout;
    layout_make_dense(&node.layout, &(Shape){1, {lay_out_input(real, seen, &layout)}});
    Tensor *stand_in = tensor_new(add_node(&node), real->dtype, &layout);
    stand_in->storage->slot = index + 1;
    stand_in->storage->is_placeholder = real->storage->is_placeholder;
    stand_in->storage->is_inferred = real->storage->is_inferred;
    stand_in->needs_gradient = real->needs_gradient;
    if (real->history) {
        stand_in->history = history_new(STEP_OUTSIDE);
        stand_in->history->step.input = index;
        stand_in->history->step.is_leaf = tensor_is_leaf(real);
        stand_in->history->step.is_unsure = real->history->step.is_unsure;
        stand_in->history->step.is_dead_end = real->history->step.is_dead_end;
        stand_in->history->step.grad_fate = GRAD_FATE_UNKNOWN;
    }
    vec_push(&active->inputs,
             (RecordedInput){plan, stand_in, tensor_retain(real), history_retain(stand_in->history),
                             real->needs_gradient});
    return &vec_last(&active->inputs);
}

static bool breaks_if_written(const Tensor *real) {
    VEC_EACH (written, &active->written)
        if (*written == real->storage)
            return trace_breaks(BREAK_TENSOR_ALIAS, NULL);
    return false;
}

// A gradient that a tensor from outside already has is one more input.
static bool reach_history(History *history, HistoryNeed need) {
    RecordedInput *owner = &active->inputs.items[history->step.input];
    if (need == NEED_FATE) {
        input_spec_require_grad_fate(owner->spec, owner->real);
        history->step.grad_fate = owner->real->history->step.grad_fate;
        return true;
    }
    if (need == NEED_PASSAGE && owner->real->history->hook &&
        trace_breaks(BREAK_AUTOGRAD, "a hook"))
        return false;
    owner->plan.is_reached = true;
    if (need == NEED_PASSAGE || owner->is_grad_open)
        return true;
    if (owner->plan.is_grad)
        return !trace_breaks(BREAK_AUTOGRAD, "the gradient of a gradient");
    Tensor *real = owner->real->history->grad;
    if (real && breaks_if_written(real))
        return false;
    if (!has_plain_grad(owner->real) &&
        trace_breaks(BREAK_AUTOGRAD, "a gradient that is laid out in its own way"))
        return false;
    owner->is_grad_open = true;
    input_spec_require_grad(owner->spec, owner->real);
    if (real) {
        InputPlan plan = {owner->plan.given, .is_grad = true};
        history->grad = tensor_retain(add_input(real, &owner->stand_in->layout, plan)->stand_in);
    }
    active->inputs.items[history->step.input].grad = history->grad;
    return true;
}

Recorder *recorder_new(const RecorderHost *host) {
    static const RecorderHooks hooks = {
        record_apply,   record_write,  record_constant, recall_element, may_copy_view,
        may_guess_copy, note_copy,     note_revealed,   record_measure, follows_data,
        note_steady,    recall_steady, note_followed,   find_base,      find_inferred};
    active = xcalloc(1, sizeof *active);
    active->host = *host;
    recorder_hooks = &hooks;
    outside_history_hook = reach_history;
    return active;
}

void recorder_free(Recorder *recorder) {
    if (!recorder)
        return;
    VEC_EACH (input, &recorder->inputs) {
        tensor_release(input->stand_in);
        history_release(input->history);
        tensor_release(input->real);
    }
    VEC_EACH (result, &recorder->results)
        tensor_release(*result);
    VEC_EACH (view, &recorder->copied_views) {
        storage_release(view->source);
        storage_release(view->copy);
    }
    VEC_EACH (taken, &recorder->hooks)
        taken->hook.release(taken->hook.context);
    vec_free(&recorder->hooks);
    guesses_free(&recorder->guesses);
    vec_free(&recorder->copied_views);
    vec_free(&recorder->inputs);
    vec_free(&recorder->results);
    vec_free(&recorder->written);
    preview_free(recorder->preview);
    graph_free(&recorder->graph);
    free(recorder);
    active = NULL;
    recorder_hooks = NULL;
    outside_history_hook = NULL;
}

Tensor *recorder_input(Recorder *recorder, Tensor *real, const Layout *layout, InputSpec **spec) {
    breaks_if_written(real);
    RecordedInput *input = add_input(real, layout, (InputPlan){recorder->given_count++});
    input->spec = *spec = input_spec_new(real, layout);
    if (view_is_stale(real))
        find_base(input->stand_in);
    return input->stand_in;
}

bool recorder_is_grad_of(const Recorder *recorder, const Tensor *grad, const Tensor *owner) {
    return recorder->inputs.items[owner->storage->slot - 1].grad == grad;
}

// The base of a view is a result too, and comes before it, unless it is an input's.
static void add_base(Recorder *recorder, Tensor *base) {
    const RecordedInput *input = input_with(base->storage);
    if (base->is_phantom || (input && input->stand_in == base))
        return;
    VEC_EACH (result, &recorder->results)
        if (*result == base)
            return;
    vec_push(&recorder->results, tensor_retain(base));
}

uint32_t recorder_result(Recorder *recorder, Tensor *tensor) {
    if (tensor->base)
        add_base(recorder, tensor->base);
    vec_push(&recorder->results, tensor_retain(tensor));
    return (uint32_t)recorder->results.count - 1;
}
