// Finishing a recording: from the stand-ins that outlive the trace to plans for their real twins.
#include "capture/graph/program.h"
#include "interp/tensor/bases.h"

static uint32_t add_output(Graph *graph, const Storage *storage) {
    vec_push(&graph->outputs, storage->node);
    return (uint32_t)graph->outputs.count;
}

static uint32_t plan_storage(Program *program, const Tensor *tensor) {
    Storage *storage = tensor->storage;
    if (!storage->slot) {
        vec_push(&program->storages,
                 (StoragePlan){tensor->dtype, add_output(&program->graph, storage),
                               storage->version, storage->is_inferred});
        storage->slot = (uint32_t)program->storages.count;
    }
    return storage->slot;
}

static uint32_t plan_of(const History *history) {
    return history ? (uint32_t)history->mark : 0;
}

// Only a gradient or a base is in more than one place.
static uint32_t earlier_result(const Program *program, const Recorder *recorder,
                               const Tensor *tensor) {
    for (uint32_t i = 0; tensor->refcount > 1 && i < program->result_count; i++)
        if (recorder->results.items[i] == tensor)
            return i + 1;
    return 0;
}

static uint32_t plan_tensor(Program *program, const Recorder *recorder, const Tensor *tensor) {
    if (!tensor)
        return 0;
    uint32_t storage = plan_storage(program, tensor);
    const Tensor *input =
        storage <= recorder->inputs.count ? recorder->inputs.items[storage - 1].stand_in : NULL;
    const Tensor *base = tensor->base;
    vec_push(&program->tensors,
             (TensorPlan){storage, plan_of(tensor->history), input == tensor ? storage : 0,
                          earlier_result(program, recorder, tensor), tensor->needs_gradient,
                          tensor->layout, base ? earlier_result(program, recorder, base) : 0,
                          base && (base == input || base->is_phantom), view_is_stale(tensor),
                          tensor->is_quiet, tensor->origin});
    return (uint32_t)program->tensors.count;
}

// A step that is no op only watches for writes, which cannot come if the program keeps no way to
// the storage. Then the graph need not give its elements.
static bool is_watched_in_vain(const History *history, const Saved *saved) {
    return history->step.kind != STEP_OP && saved->tensor && !saved->tensor->storage->slot &&
           saved->tensor->storage->version == saved->version;
}

static void plan_history(Program *program, const Recorder *recorder, const History *history) {
    HistoryPlan plan = {history->step};
    if (history->step.kind != STEP_OUTSIDE)
        plan.grad = plan_tensor(program, recorder, history->grad);
    for (int i = 0; i < MAX_OPERANDS; i++)
        plan.inputs[i] = plan_of(history->inputs[i]);
    for (int i = 0; i < SAVED_COUNT; i++) {
        if (!is_watched_in_vain(history, &history->saved[i]))
            plan.saved[i] = plan_tensor(program, recorder, history->saved[i].tensor);
        plan.versions[i] = history->saved[i].version;
    }
    vec_push(&program->histories, plan);
}

static bool has_new_autograd_state(const RecordedInput *input) {
    return input->stand_in->history != input->history ||
           input->stand_in->needs_gradient != input->needs_gradient;
}

// The base of the input, if the trace has written to that.
static const Tensor *rewritten_base(const RecordedInput *input) {
    const Tensor *base = input->stand_in->base;
    return base && base->history && base->history->step.kind != STEP_OUTSIDE ? base : NULL;
}

static bool has_new_grad(const RecordedInput *input) {
    return input->is_grad_open && input->history->grad != input->grad;
}

static void plan_input(Program *program, const RecordedInput *input) {
    const Tensor *stand_in = input->stand_in;
    uint64_t writes = stand_in->storage->version;
    uint32_t output = writes >= QUIET_WRITE ? add_output(&program->graph, stand_in->storage) : 0;
    vec_push(&program->inputs, input->plan);
    vec_push(&program->storages, (StoragePlan){stand_in->dtype, output, writes});
    program->writes_inputs |= output > 0;
    program->reaches_histories |= input->plan.is_reached;
}

static void plan_changes(Program *program, const Recorder *recorder, uint32_t index) {
    const RecordedInput *input = &recorder->inputs.items[index];
    if (has_new_grad(input) ||
        (input->is_grad_open && input->history->step.grad_fate != GRAD_FATE_UNKNOWN))
        vec_push(&program->grad_changes,
                 (GradChange){index, plan_tensor(program, recorder, input->history->grad),
                              input->history->step.grad_fate});
    const Tensor *base = rewritten_base(input), *stand_in = input->stand_in;
    if (base)
        vec_push(&program->changes, (AutogradChange){index, plan_of(base->history), true, true});
    if (has_new_autograd_state(input))
        vec_push(&program->changes,
                 (AutogradChange){index, plan_of(stand_in->history), stand_in->needs_gradient,
                                  .is_stale = view_is_stale(stand_in)});
}

static HistoryOrder surviving_histories(const Recorder *recorder) {
    HistoryOrder order = {0};
    VEC_EACH (input, &recorder->inputs) {
        if (has_new_autograd_state(input))
            history_gather(&order, input->stand_in->history);
        if (rewritten_base(input))
            history_gather(&order, rewritten_base(input)->history);
        if (has_new_grad(input) && input->history->grad)
            history_gather(&order, input->history->grad->history);
    }
    VEC_EACH (result, &recorder->results)
        history_gather(&order, (*result)->history);
    for (size_t i = 0; i < order.count; i++)
        if (order.items[i]->grad && order.items[i]->step.kind != STEP_OUTSIDE)
            history_gather(&order, order.items[i]->grad->history);
    return order;
}

static void take_hooks(Recorder *recorder) {
    HistoryOrder order = surviving_histories(recorder);
    VEC_EACH (place, &order) {
        History *history = *place;
        if (history->hook)
            vec_push(&recorder->hooks, (TakenHook){history, *history->hook});
        free(history->hook);
        history->hook = NULL;
    }
    history_order_free(&order);
}

void *recorder_next_hook(Recorder *recorder) {
    if (recorder->hooks_told == recorder->hooks.count)
        take_hooks(recorder);
    return recorder->hooks_told < recorder->hooks.count
               ? recorder->hooks.items[recorder->hooks_told++].hook.context
               : NULL;
}

static void plan_survivors(Program *program, const Recorder *recorder) {
    HistoryOrder order = surviving_histories(recorder);
    history_sort(&order);

    VEC_EACH (input, &recorder->inputs)
        plan_input(program, input);
    VEC_EACH (result, &recorder->results)
        program->result_count = plan_tensor(program, recorder, *result);
    for (uint32_t i = 0; i < recorder->inputs.count; i++)
        plan_changes(program, recorder, i);
    VEC_EACH (history, &order)
        plan_history(program, recorder, *history);
    VEC_EACH (taken, &recorder->hooks) {
        vec_push(&program->hooks, (HookPlan){plan_of(taken->history), taken->hook});
        vec_last(&program->hooks).hook.context = NULL;
    }
    history_order_free(&order);
}

// Every ref that a program holds passes through one of these, once to settle it and, when no more
// can be pinned, once to turn it into an argument.
typedef struct {
    Program *program;
    const RecorderHost *host;
    VEC(uint32_t) argument_of; // indexed by canonical ref
    bool is_settling;
} Renumbering;

static void renumber(Renumbering *renumbering, Number *number) {
    if (renumbering->is_settling) {
        *number = number_settle(*number);
        return;
    }
    Ref ref = number->ref = number->ref ? renumbering->host->canonical(number->ref) : 0;
    if (!ref)
        return;
    while (renumbering->argument_of.count <= ref)
        vec_push(&renumbering->argument_of, 0);
    uint32_t *argument = &renumbering->argument_of.items[ref];
    if (!*argument) {
        vec_push(&renumbering->program->arguments, ref);
        *argument = ++renumbering->program->graph.argument_count;
    }
    number->ref = *argument;
}

static void renumber_dims(Renumbering *renumbering, Dim *dims, int count) {
    for (int i = 0; i < count; i++) {
        Number number = dim_number(dims[i]);
        renumber(renumbering, &number);
        dims[i] = dim_of_number(number);
    }
}

static void renumber_layout(Renumbering *renumbering, Layout *layout) {
    renumber_dims(renumbering, layout->shape, layout->rank);
    renumber_dims(renumbering, layout->strides, layout->rank);
    renumber_dims(renumbering, &layout->offset, 1);
}

static void renumber_program(Renumbering *renumbering) {
    Program *program = renumbering->program;
    VEC_EACH (node, &program->graph.nodes) {
        for (int i = 0; i < MAX_OPERANDS; i++)
            renumber_layout(renumbering, &node->operands[i].layout);
        renumber_layout(renumbering, &node->layout);
        renumber_layout(renumbering, &node->region);
        renumber(renumbering, &node->numbers[0]);
        renumber(renumbering, &node->numbers[1]);
    }
    VEC_EACH (tensor, &program->tensors)
        renumber_layout(renumbering, &tensor->layout);
    VEC_EACH (history, &program->histories) {
        renumber_dims(renumbering, history->step.shape.sizes, history->step.shape.rank);
        renumber_layout(renumbering, &history->step.region);
    }
}

Program *recorder_finish(Recorder *recorder) {
    Program *program = xcalloc(1, sizeof *program);
    program->graph = recorder->graph;
    recorder->graph = (Graph){0};
    plan_survivors(program, recorder);
    guesses_review(recorder, program);
    VEC_EACH (node, &program->graph.nodes)
        program->has_phases |= node->is_measured;

    Renumbering renumbering = {program, &recorder->host, .is_settling = true};
    renumber_program(&renumbering);
    renumbering.is_settling = false;
    renumber_program(&renumbering);
    vec_free(&renumbering.argument_of);

    program->live_inputs = xcalloc(program->inputs.count + 1, sizeof(Tensor *));
    program->live_storages = xcalloc(program->storages.count + 1, sizeof(LiveStorage));
    program->live_histories = xcalloc(program->histories.count + 1, sizeof(History *));
    program->input_buffers = xcalloc(program->graph.input_count + 1, sizeof(void *));
    program->output_buffers = xcalloc(program->graph.outputs.count + 1, sizeof(void *));
    return program;
}
