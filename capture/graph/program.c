// Running a program: the tensor half of a cache hit.
#include "capture/graph/program.h"

#include "capture/graph/phases.h"
#include "capture/graph/schedule.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/shared.h"

void program_free(Program *program) {
    if (!program)
        return;
    if (program->executable)
        program->executable->free(program->executable);
    graph_free(&program->graph);
    vec_free(&program->arguments);
    vec_free(&program->inputs);
    vec_free(&program->storages);
    vec_free(&program->tensors);
    vec_free(&program->histories);
    vec_free(&program->hooks);
    vec_free(&program->changes);
    vec_free(&program->grad_changes);
    free(program->live_inputs);
    free(program->live_storages);
    free(program->live_histories);
    free(program->input_buffers);
    free(program->output_buffers);
    free(program);
}

const Graph *program_graph(const Program *program) {
    return &program->graph;
}

const Ref *program_arguments(const Program *program, size_t *count) {
    *count = program->arguments.count;
    return program->arguments.items;
}

static bool has_work(Graph *graph) {
    VEC_EACH (node, &graph->nodes)
        if (node->kind == NODE_OP && kernel_can_fail(node->op, node->dtype))
            return true;
    return graph->outputs.count > 0;
}

bool program_compile(Program *program, Backend *backend, char **error) {
    if (hollow_read_hook || !(program->has_phases || has_work(&program->graph)))
        return true;
    program->executable = program->has_phases ? phases_compile(&program->graph, backend, error)
                                              : backend->compile(backend, &program->graph, error);
    program->phases = program->has_phases ? program->executable : NULL;
    return program->executable;
}

void program_compile_fleeting(Program *program) {
    program->is_fleeting = true;
    program_compile(program, &replay_backend, NULL);
}

// The graph's inputs: the caller's, and the gradients that the trace found on them.
static Tensor *const *all_inputs(Program *program, Tensor *const *given) {
    if (!program->reaches_histories)
        return given;
    for (size_t i = 0; i < program->inputs.count; i++) {
        const InputPlan *plan = &program->inputs.items[i];
        Tensor *tensor = given[plan->given];
        program->live_inputs[i] = plan->is_grad ? tensor->history->grad : tensor;
    }
    return program->live_inputs;
}

// Between passes, histories have no use for their marks, so here those count the inputs that share
// each.
static bool reached_histories_are_separate(const Program *program, Tensor *const *inputs) {
    size_t count = program->inputs.count;
    bool separate = true;
    for (size_t i = 0; i < count; i++)
        if (inputs[i]->history)
            inputs[i]->history->mark++;
    for (size_t i = 0; i < count; i++)
        if (inputs[i]->history && program->inputs.items[i].is_reached)
            separate &= inputs[i]->history->mark == 1;
    for (size_t i = 0; i < count; i++)
        if (inputs[i]->history)
            inputs[i]->history->mark = 0;
    return separate;
}

// Real storages have no use for their slots, so here those count the inputs that share each.
static bool written_inputs_are_separate(const Program *program, Tensor *const *inputs) {
    uint32_t count = program->graph.input_count;
    bool separate = true;
    for (uint32_t i = 0; i < count; i++)
        inputs[i]->storage->slot++;
    for (uint32_t i = 0; i < count; i++)
        separate &= !program->storages.items[i].output || inputs[i]->storage->slot == 1;
    for (uint32_t i = 0; i < count; i++)
        inputs[i]->storage->slot = 0;
    return separate;
}

bool program_admits_aliasing(Program *program, Tensor *const *inputs) {
    inputs = all_inputs(program, inputs);
    if (program->reaches_histories && !reached_histories_are_separate(program, inputs))
        return false;
    for (size_t change = 0; change < program->changes.count; change++) {
        uint32_t changed = program->changes.items[change].input;
        for (uint32_t i = 0; i < program->graph.input_count; i++)
            if (i != changed && inputs[i] == inputs[changed])
                return false;
    }
    return !program->writes_inputs || written_inputs_are_separate(program, inputs);
}

static void resolve_dims(Dim *dims, int count, const Number *arguments) {
    for (int i = 0; i < count; i++)
        dims[i] = dim_of(dim_on_run(dims[i], arguments));
}

static void resolve_layout(Layout *layout, const Number *arguments) {
    resolve_dims(layout->shape, layout->rank, arguments);
    resolve_dims(layout->strides, layout->rank, arguments);
    resolve_dims(&layout->offset, 1, arguments);
}

// The copy lasts as long as the run, and nothing that outlives the run refers to it.
static bool bind_copy(Program *program, uint32_t index, const Tensor *input) {
    Tensor *plain = tensor_detach(input), *copy = tensor_clone(plain);
    tensor_release(plain);
    if (!copy) {
        tensor_error_take(); // the interpreter may do without
        return false;
    }
    program->live_storages[index] = (LiveStorage){input->storage, storage_retain(copy->storage),
                                                  .version = input->storage->version};
    program->input_buffers[index] = copy->storage->data;
    tensor_release(copy);
    return true;
}

static bool bind_input(Program *program, uint32_t index, const Tensor *input) {
    if (UNLIKELY(input->storage->is_placeholder) ||
        (UNLIKELY(input->storage->is_watched) && program->storages.items[index].output))
        return false;
    if (program->inputs.items[index].is_packed && UNLIKELY(!layout_is_dense(&input->layout)))
        return bind_copy(program, index, input);
    Dim lowest = input->layout.offset, highest;
    for (int axis = 0; axis < input->layout.rank; axis++)
        if (UNLIKELY(dim_less(input->layout.strides[axis], dim_of(0))))
            layout_bounds(&input->layout, &lowest, &highest);
    int64_t base = dim_is(layout_count(&input->layout), 0) ? 0 : dim_pin(lowest);
    Storage *storage = input->storage;
    program->live_storages[index] =
        (LiveStorage){storage, .base = base, .version = storage->version};
    program->input_buffers[index] =
        (char *)storage->data + base * (int64_t)dtype_size(input->dtype);
    return true;
}

static bool allocate_output(Program *program, size_t index, const Number *arguments) {
    const StoragePlan *plan = &program->storages.items[index];
    LiveStorage *live = &program->live_storages[index];
    const Graph *graph = &program->graph;
    const Layout *layout = &graph->nodes.items[graph->outputs.items[plan->output - 1]].layout;
    Dim count = dim_of(1);
    for (int axis = 0; axis < layout->rank; axis++)
        count = dim_mul(count, dim_of(dim_on_run(layout->shape[axis], arguments)));
    live->count = dim_pin(count);
    live->computed =
        (hollow_read_hook ? storage_new_hollow : storage_new)(plan->dtype, live->count);
    if (!live->computed) {
        tensor_error_take(); // the interpreter will meet it again
        return false;
    }
    live->computed->is_inferred = plan->is_inferred;
    if (index >= graph->input_count)
        live->storage = live->computed;
    program->output_buffers[plan->output - 1] = live->computed->data;
    return true;
}

static History *live_history(const Program *program, uint32_t plan) {
    return plan ? history_retain(program->live_histories[plan - 1]) : NULL;
}

static bool is_quiet_input(const Program *program, uint32_t storage, Tensor *const *inputs) {
    return storage < program->graph.input_count && inputs[storage]->is_quiet;
}

// A trace counts the writes to an input as loud, which they are not if it is quiet.
static uint64_t as_counted(uint64_t writes, bool is_quiet) {
    return is_quiet ? writes % LOUD_WRITE + writes / LOUD_WRITE * QUIET_WRITE : writes;
}

static Tensor *build_tensor(const Program *program, uint32_t index, Tensor *const *inputs,
                            const Number *arguments) {
    if (!index)
        return NULL;
    const TensorPlan *plan = &program->tensors.items[index - 1];
    if (plan->input)
        return tensor_retain(inputs[plan->input - 1]);
    const LiveStorage *live = &program->live_storages[plan->storage - 1];
    Tensor *tensor = tensor_new(storage_retain(live->storage),
                                program->storages.items[plan->storage - 1].dtype, &plan->layout);
    if (program->arguments.count)
        resolve_layout(&tensor->layout, arguments);
    tensor->layout.offset = dim_add(tensor->layout.offset, dim_of(live->base));
    tensor->history = live_history(program, plan->history);
    tensor->needs_gradient = plan->needs_gradient;
    tensor->is_quiet = plan->is_quiet || is_quiet_input(program, plan->storage - 1, inputs);
    return tensor;
}

// Only once all bases have their histories.
static void attach_base(const TensorPlan *plan, Tensor *view, Tensor *const *inputs,
                        Tensor *const *results) {
    if (plan->input || plan->result || !(plan->base || plan->views_input))
        return;
    Tensor *source = plan->base ? results[plan->base - 1] : inputs[plan->storage - 1];
    view->base = tensor_retain(tensor_base(source) ?: source);
    view->origin = plan->origin ?: source->origin;
    view_set_stale(view, plan->is_stale);
}

// For one that may be among the `results` built so far.
static Tensor *build_shared(const Program *program, uint32_t index, Tensor *const *inputs,
                            const Number *arguments, Tensor *const *results) {
    uint32_t result = index ? program->tensors.items[index - 1].result : 0;
    return result ? tensor_retain(results[result - 1])
                  : build_tensor(program, index, inputs, arguments);
}

static History *build_history(const Program *program, const HistoryPlan *plan, uint64_t run,
                              Tensor *const *inputs, const Number *arguments) {
    if (plan->step.kind == STEP_OUTSIDE) {
        const Tensor *input = inputs[plan->step.input];
        return history_retain((plan->step.anchor ? input->base : input)->history);
    }
    History *history = history_new(plan->step.kind);
    history->step = plan->step;
    history->step.is_measured = program->has_phases;
    history->run = program->is_fleeting ? 0 : run;
    resolve_dims(history->step.shape.sizes, history->step.shape.rank, arguments);
    resolve_layout(&history->step.region, arguments);
    if (plan->step.anchor) {
        Dim *offset = &history->step.region.offset;
        *offset = dim_add(*offset, dim_of(program->live_storages[plan->step.input].base));
        step_anchor(&history->step, inputs[plan->step.input]);
    }
    for (int i = 0; i < MAX_OPERANDS; i++)
        history->inputs[i] = live_history(program, plan->inputs[i]);
    for (int i = 0; i < SAVED_COUNT; i++) {
        if (!plan->saved[i])
            continue;
        uint32_t storage = program->tensors.items[plan->saved[i] - 1].storage - 1;
        uint64_t writes = as_counted(plan->versions[i], is_quiet_input(program, storage, inputs));
        history->saved[i] = (Saved){build_tensor(program, plan->saved[i], inputs, arguments),
                                    program->live_storages[storage].version + writes};
    }
    return history;
}

static void commit_storage(const StoragePlan *plan, const LiveStorage *live, bool is_quiet) {
    Storage *storage = live->storage, *computed = live->computed;
    storage->version += as_counted(plan->writes, is_quiet);
    if (!computed || computed == storage || !live->count)
        return;
    if (is_hollow(computed)) {
        storage_hollow_out(storage);
    } else if (computed->bytes == storage->bytes) {
        storage_exchange(storage, computed);
    } else {
        memcpy((char *)storage->data + live->base * (int64_t)dtype_size(plan->dtype),
               computed->data, computed->bytes);
    }
}

// Nothing here can fail.
static void commit(Program *program, Tensor *const *inputs, const Number *arguments,
                   Tensor **results) {
    static uint64_t runs;
    runs++;
    for (size_t i = 0; i < program->histories.count; i++)
        program->live_histories[i] =
            build_history(program, &program->histories.items[i], runs, inputs, arguments);
    VEC_EACH (plan, &program->hooks)
        plan->live = program->live_histories[plan->history - 1];
    for (uint32_t i = 0; i < program->result_count; i++)
        results[i] = build_shared(program, i + 1, inputs, arguments, results);
    for (size_t i = 0; i < program->histories.count; i++) {
        uint32_t grad = program->histories.items[i].grad;
        if (grad)
            program->live_histories[i]->grad =
                build_shared(program, grad, inputs, arguments, results);
    }
    for (uint32_t i = 0; i < program->storages.count; i++)
        commit_storage(&program->storages.items[i], &program->live_storages[i],
                       is_quiet_input(program, i, inputs));
    TempScope scope = temp_open(); // for the old gradients, which may be inputs
    VEC_EACH (change, &program->grad_changes) {
        History *history = inputs[change->input]->history;
        temp(history->grad);
        history->grad = build_shared(program, change->grad, inputs, arguments, results);
        if (change->fate != GRAD_FATE_UNKNOWN)
            history->step.grad_fate = change->fate;
    }
    VEC_EACH (change, &program->changes) {
        Tensor *input = change->is_of_base ? inputs[change->input]->base : inputs[change->input];
        history_release(input->history);
        input->history = live_history(program, change->history);
        input->needs_gradient = change->needs_gradient;
        view_set_stale(input, change->is_stale);
    }
    for (uint32_t i = 0; i < program->result_count; i++)
        attach_base(&program->tensors.items[i], results[i], inputs, results);
    for (size_t i = 0; i < program->histories.count; i++)
        history_release(program->live_histories[i]);
    temp_close(scope, NULL);
}

static bool bind_inputs(Program *program, Tensor *const *inputs) {
    for (uint32_t i = 0; i < program->graph.input_count; i++)
        if (!bind_input(program, i, inputs[i]))
            return false;
    return true;
}

static void release_computed(Program *program) {
    for (size_t i = 0; i < program->storages.count; i++) {
        storage_release(program->live_storages[i].computed);
        program->live_storages[i].computed = NULL;
    }
}

bool program_measure(Program *program, size_t index, Tensor *const *inputs, const Number *arguments,
                     Number *element) {
    return (index || bind_inputs(program, all_inputs(program, inputs))) &&
           phases_measure(program->phases, index, program->input_buffers, arguments, element);
}

void program_give_up(Program *program) {
    if (!program->phases)
        return;
    phases_give_up(program->phases);
    release_computed(program);
}

bool program_run(Program *program, Tensor *const *inputs, const Number *arguments,
                 Tensor **results) {
    inputs = all_inputs(program, inputs);
    bool done = program->has_phases || bind_inputs(program, inputs);
    for (size_t i = 0; i < program->storages.count && done; i++)
        done = !program->storages.items[i].output || allocate_output(program, i, arguments);
    Executable *executable = program->executable;
    done = done && (!executable || executable->run(executable, program->input_buffers, arguments,
                                                   program->output_buffers));
    if (done)
        commit(program, inputs, arguments, results);
    release_computed(program);
    return done;
}

void program_attach_hook(Program *program, size_t index, void *context) {
    const HookPlan *plan = &program->hooks.items[index];
    plan->live->hook = xmemdup(&plan->hook, sizeof plan->hook);
    plan->live->hook->context = context;
}
