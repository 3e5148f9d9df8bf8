#include "capture/graph/phases.h"

#include "capture/graph/schedule.h"
#include "interp/tensor/kernels/kernels.h"

// Its lists hold the numbers that nodes have in the whole graph.
typedef struct {
    NodeId start, end;
    Graph graph; // shares its constants with the whole
    NodeList inputs, outputs;
    NodeList origins; // of each of its nodes
    Executable *executable;
} Phase;

typedef struct {
    Executable executable;
    const Graph *graph;
    VEC(Phase) phases;
    size_t *last_use; // for each node, the last phase that needs its buffer
    void **buffers;   // for each node that one phase has left for another
    size_t *bytes;
} Phases;

// Cutting.

// A phase has its own copy of such a node, which fuses.
static bool is_copied(const Node *node) {
    return node->kind == NODE_CONSTANT ||
           (node->kind == NODE_OP && (node->op == OP_FILL || node->op == OP_IOTA));
}

static void find_last_uses(Phases *self) {
    const Graph *graph = self->graph;
    NodeId start = 0;
    for (NodeId id = 0; id < graph->nodes.count; id++) {
        const Node *node = &graph->nodes.items[id];
        for (int i = 0; i < node_operand_count(node); i++)
            self->last_use[node->operands[i].node] = self->phases.count;
        if (node->is_measured) {
            vec_push(&self->phases, (Phase){start, id + 1});
            start = id + 1;
        }
    }
    VEC_EACH (output, &graph->outputs)
        self->last_use[*output] = self->phases.count;
    vec_push(&self->phases, (Phase){start, (NodeId)graph->nodes.count});
}

// `places` has each node's number in the phase plus 1, or 0 if it is not there yet.
static NodeId bring_in(const Graph *whole, Phase *phase, NodeId id, NodeId *places) {
    if (places[id])
        return places[id] - 1;
    Node node = whole->nodes.items[id];
    if (node.kind == NODE_INPUT || (id < phase->start && !is_copied(&node))) {
        node = (Node){NODE_INPUT, .dtype = node.dtype, .layout = node.layout,
                      .input = phase->graph.input_count++};
        vec_push(&phase->inputs, id);
    }
    for (int i = 0; i < node_operand_count(&node); i++)
        node.operands[i].node = bring_in(whole, phase, node.operands[i].node, places);
    if (node.is_measured)
        node.numbers[0] = number_of_int(0);
    vec_push(&phase->graph.nodes, node);
    vec_push(&phase->origins, id);
    places[id] = (NodeId)phase->graph.nodes.count;
    return places[id] - 1;
}

static void cut_out(Phases *self, size_t index, NodeId *places) {
    const Graph *whole = self->graph;
    Phase *phase = &self->phases.items[index];
    bool is_last = index + 1 == self->phases.count;
    phase->graph.argument_count = whole->argument_count;
    for (NodeId id = phase->start; id < phase->end; id++) {
        const Node *node = &whole->nodes.items[id];
        if (node->kind != NODE_OP || is_copied(node))
            continue;
        bring_in(whole, phase, id, places);
        if (node->is_measured || self->last_use[id] > index)
            vec_push(&phase->outputs, id);
    }
    const NodeId *outputs = is_last ? whole->outputs.items : phase->outputs.items;
    for (size_t i = 0; i < (is_last ? whole->outputs.count : phase->outputs.count); i++) {
        NodeId output = bring_in(whole, phase, outputs[i], places);
        vec_push(&phase->graph.outputs, output);
    }
    VEC_EACH (origin, &phase->origins)
        places[*origin] = 0;
}

// Running.

static void release(Phases *self, NodeId id) {
    if (self->buffers[id])
        elements_free(self->buffers[id], self->bytes[id]);
    self->buffers[id] = NULL;
}

void phases_give_up(Executable *phases) {
    Phases *self = (Phases *)phases;
    VEC_EACH (phase, &self->phases)
        VEC_EACH (id, &phase->outputs)
            release(self, *id);
}

static bool run_phase(Phases *self, const Phase *phase, void *const *inputs,
                      const Number *arguments, void *const *outputs) {
    void **given = xcalloc(phase->inputs.count + 1, sizeof(void *));
    for (size_t i = 0; i < phase->inputs.count; i++) {
        NodeId id = phase->inputs.items[i];
        const Node *node = &self->graph->nodes.items[id];
        given[i] = node->kind == NODE_INPUT ? inputs[node->input] : self->buffers[id];
    }
    bool done = phase->executable->run(phase->executable, given, arguments, outputs);
    free((void *)given);
    return done;
}

bool phases_measure(Executable *phases, size_t index, void *const *inputs, const Number *arguments,
                    Number *element) {
    Phases *self = (Phases *)phases;
    Phase *phase = &self->phases.items[index];
    const Node *nodes = self->graph->nodes.items;
    void **outputs = xcalloc(phase->outputs.count, sizeof(void *));
    bool done = true;
    for (size_t i = 0; done && i < phase->outputs.count; i++) {
        NodeId id = phase->outputs.items[i];
        self->bytes[id] = node_bytes(&nodes[id], arguments);
        outputs[i] = self->buffers[id] = elements_alloc(self->bytes[id]);
        done = outputs[i];
    }
    done = done && run_phase(self, phase, inputs, arguments, outputs);
    free((void *)outputs);
    if (!done)
        return false;
    *element = element_load(self->buffers[phase->end - 1], nodes[phase->end - 1].dtype, 0);
    VEC_EACH (id, &phase->inputs)
        if (self->last_use[*id] == index)
            release(self, *id);
    return true;
}

static bool run_last(Executable *phases, void *const *inputs, const Number *arguments,
                     void *const *outputs) {
    Phases *self = (Phases *)phases;
    bool done = run_phase(self, &vec_last(&self->phases), inputs, arguments, outputs);
    phases_give_up(phases);
    return done;
}

static void phases_free(Executable *phases) {
    Phases *self = (Phases *)phases;
    phases_give_up(phases);
    VEC_EACH (phase, &self->phases) {
        if (phase->executable)
            phase->executable->free(phase->executable);
        vec_free(&phase->graph.nodes);
        vec_free(&phase->graph.outputs);
        vec_free(&phase->inputs);
        vec_free(&phase->outputs);
        vec_free(&phase->origins);
    }
    vec_free(&self->phases);
    free(self->last_use);
    free((void *)self->buffers);
    free(self->bytes);
    free(self);
}

// Compiling.

// Whoever is shown the parts knows only the whole graph.
static struct {
    void (*show_part)(const Part *part);
    const Phase *phase;
} showing;

static void show_in_whole(const Part *part) {
    for (size_t i = 0; i < part->node_count; i++)
        part->nodes[i] = showing.phase->origins.items[part->nodes[i]];
    showing.show_part(part);
}

Executable *phases_compile(const Graph *graph, Backend *backend, char **error) {
    size_t count = graph->nodes.count;
    Phases *self = xmemdup(&(Phases){{run_last, phases_free}, graph}, sizeof *self);
    self->last_use = xcalloc(count, sizeof(size_t));
    self->buffers = xcalloc(count, sizeof(void *));
    self->bytes = xcalloc(count, sizeof(size_t));
    find_last_uses(self);

    NodeId *places = xcalloc(count, sizeof(NodeId));
    showing.show_part = backend->show_part;
    backend->show_part = showing.show_part ? show_in_whole : NULL;
    bool done = true;
    for (size_t i = 0; done && i < self->phases.count; i++) {
        Phase *phase = &self->phases.items[i];
        cut_out(self, i, places);
        showing.phase = phase;
        phase->executable = backend->compile(backend, &phase->graph, error);
        done = phase->executable;
    }
    backend->show_part = showing.show_part;
    free(places);
    if (done)
        return &self->executable;
    phases_free(&self->executable);
    return NULL;
}
