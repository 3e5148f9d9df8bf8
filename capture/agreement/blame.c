#include "capture/agreement/blame.h"

#include "capture/capture.h"
#include "capture/graph/schedule.h"
#include "interp/tensor/apply.h"

static int64_t element_count(const Node *node, const Number *arguments) {
    int64_t count = 1;
    for (int axis = 0; axis < node->layout.rank; axis++)
        count *= dim_on_run(node->layout.shape[axis], arguments);
    return count;
}

static bool run_witnessed(Executable *self, void *const *inputs, const Number *arguments,
                          void *const *outputs) {
    Witness *witness = (Witness *)self;
    const Program *program = witness->program;
    const Graph *graph = &program->graph;
    for (uint32_t i = 0; i < graph->input_count; i++)
        vec_push(&witness->inputs, inputs[i]);
    for (uint32_t i = 0; i < graph->argument_count; i++)
        vec_push(&witness->arguments, arguments[i]);
    for (size_t i = 0; i < graph->outputs.count; i++)
        vec_push(&witness->outputs, outputs[i]);
    VEC_EACH (node, &graph->nodes) {
        if (node->kind != NODE_INPUT || !program->live_storages[node->input].computed)
            continue;
        size_t bytes = (size_t)element_count(node, arguments) * dtype_size(node->dtype);
        vec_push(&witness->copies, xmemdup(inputs[node->input], bytes));
        witness->inputs.items[node->input] = vec_last(&witness->copies);
    }
    return witness->real->run(witness->real, inputs, arguments, outputs);
}

void witness_begin(Witness *witness, Program *program) {
    *witness = (Witness){{run_witnessed}, program, program->executable, attempt_begin()};
    if (witness->real)
        program->executable = &witness->executable;
}

void witness_end(Witness *witness) {
    witness->program->executable = witness->real;
    attempt_end(witness->attempt, true);
    VEC_EACH (copy, &witness->copies)
        free(*copy);
    vec_free(&witness->inputs);
    vec_free(&witness->copies);
    vec_free(&witness->outputs);
    vec_free(&witness->arguments);
}

// Returns the outputs, which belong to the caller's scope, or NULL if the graph cannot be run.
static Tensor **evaluate(const Witness *witness, const Graph *graph, Backend *backend) {
    const Number *arguments = witness->arguments.items;
    Tensor **results = xcalloc(graph->outputs.count + 1, sizeof(Tensor *));
    void **buffers = xcalloc(graph->outputs.count + 1, sizeof(void *));
    bool done = true;
    for (size_t i = 0; done && i < graph->outputs.count; i++) {
        const Node *node = &graph->nodes.items[graph->outputs.items[i]];
        int64_t count = element_count(node, arguments);
        Shape flat = {1, {dim_of(count)}};
        results[i] = temp(tensor_from_storage(storage_new(node->dtype, count), node->dtype, &flat));
        done = results[i] && (buffers[i] = results[i]->storage->data);
    }
    char *error = NULL;
    Executable *executable = done ? backend->compile(backend, graph, &error) : NULL;
    Attempt present = attempt_go_to(witness->attempt);
    done = executable && executable->run(executable, witness->inputs.items, arguments, buffers);
    attempt_go_to(present);
    if (executable)
        executable->free(executable);
    tensor_error_take();
    free(error);
    free((void *)buffers);
    if (!done)
        free((void *)results);
    return done ? results : NULL;
}

static const Node *first_miscompiled(const Witness *witness, const Graph *graph) {
    TempScope scope = temp_open();
    Tensor **compiled = evaluate(witness, graph, capture_options.backend);
    Tensor **eager = evaluate(witness, graph, &replay_backend);
    const Node *first = NULL;
    for (size_t i = 0; compiled && eager && i < graph->outputs.count; i++) {
        const Node *node = &graph->nodes.items[graph->outputs.items[i]];
        if ((!first || node < first) && !tensor_identical(compiled[i], eager[i]))
            first = node;
    }
    free((void *)compiled);
    free((void *)eager);
    temp_close(scope, NULL);
    return first;
}

// Where an output has been copied into part of an input, the input's buffer is the one to look for.
static const Node *producer_of(const Witness *witness, const void *elements) {
    const Program *program = witness->program;
    for (size_t i = 0; witness->outputs.count && i < program->storages.count; i++) {
        uint32_t output = program->storages.items[i].output;
        if (output && (witness->outputs.items[output - 1] == elements ||
                       (i < program->graph.input_count &&
                        program->live_storages[i].storage->data == elements)))
            return &program->graph.nodes.items[program->graph.outputs.items[output - 1]];
    }
    return NULL;
}

const Node *witness_blame(const Witness *witness, const void *elements, bool *is_miscompiled) {
    const Node *producer = producer_of(witness, elements);
    if (!producer)
        return NULL;
    const Graph *graph = &witness->program->graph;
    const Node *fused = first_miscompiled(witness, graph);
    *is_miscompiled = fused;
    if (!fused)
        return producer;

    // Making a node an output changes how it is fused, so the fault may not show again.
    Graph opened = *graph;
    opened.outputs = (__typeof__(opened.outputs)){0};
    for (const Node *node = graph->nodes.items; node <= fused; node++)
        if (node->kind == NODE_OP)
            vec_push(&opened.outputs, (NodeId)(node - graph->nodes.items));
    const Node *first = first_miscompiled(witness, &opened);
    vec_free(&opened.outputs);
    return first ?: fused;
}
