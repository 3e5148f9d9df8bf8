#include "capture/graph/schedule.h"

#include "capture/graph/profile.h"
#include "interp/tensor/kernels/kernels.h"

enum { NO_OUTPUT = -1 };

// What the plan knows of one node's buffer.
typedef struct {
    NodeId heir;      // the last node of the chain of writes that share the buffer
    int64_t output;   // the first output that the node is, or NO_OUTPUT
    size_t last_step; // that reads or fills it
    bool is_borrowed; // it is the buffer of the write's base
    size_t bytes;     // while the buffer is ours to free; otherwise SIZE_MAX
} Slot;

typedef struct {
    Executable executable;
    const Graph *graph;
    StepList steps;
    NodeList inputs;
    Slot *slots;
    void **buffers;
} Schedule;

size_t node_bytes(const Node *node, const Number *arguments) {
    size_t bytes = dtype_size(node->dtype);
    for (int axis = 0; axis < node->layout.rank; axis++)
        if (__builtin_mul_overflow(bytes, dim_on_run(node->layout.shape[axis], arguments), &bytes))
            bytes = SIZE_MAX;
    return bytes;
}

static const Layout *layout_on_run(const Layout *layout, const Number *arguments, Layout *space) {
    space->rank = layout->rank;
    space->offset = (Dim){dim_on_run(layout->offset, arguments)};
    for (int axis = 0; axis < layout->rank; axis++) {
        space->shape[axis] = (Dim){dim_on_run(layout->shape[axis], arguments)};
        space->strides[axis] = (Dim){dim_on_run(layout->strides[axis], arguments)};
    }
    return space;
}

static bool run_node(const Step *step, void *const *buffers, const Number *arguments) {
    const Node *node = step->context;
    Layout own, region, layouts[MAX_OPERANDS];
    KernelCall call = {
        .op = node->op,
        .result = {buffers[step->results.items[0]], node->dtype,
                   layout_on_run(&node->layout, arguments, &own)},
        .numbers = {number_on_run(node->numbers[0], arguments),
                    number_on_run(node->numbers[1], arguments)},
        .region = node_has_region(node) ? layout_on_run(&node->region, arguments, &region) : NULL,
    };
    const Node *nodes = node - step->results.items[0];
    for (size_t i = 0; i < step->reads.count; i++) {
        const Operand *operand = &node->operands[i];
        call.operands[i] = (Array){buffers[operand->node], nodes[operand->node].dtype,
                                   layout_on_run(&operand->layout, arguments, &layouts[i])};
    }
    KernelFault fault;
    return kernel_run(&call, &fault);
}

Step step_for_node(const Graph *graph, NodeId id) {
    const Node *node = &graph->nodes.items[id];
    Step step = {run_node, (void *)node};
    vec_push(&step.results, id);
    for (int i = 0; i < op_info[node->op].operand_count; i++)
        vec_push(&step.reads, node->operands[i].node);
    return step;
}

static bool provide(Schedule *schedule, NodeId id, const Number *arguments, void *const *outputs) {
    const Node *node = &schedule->graph->nodes.items[id];
    Slot *slot = &schedule->slots[id];
    int64_t output = schedule->slots[slot->heir].output;
    if (output != NO_OUTPUT) {
        schedule->buffers[id] = outputs[output];
    } else if (slot->is_borrowed) {
        Slot *base = &schedule->slots[node->operands[0].node];
        schedule->buffers[id] = schedule->buffers[node->operands[0].node];
        slot->bytes = base->bytes;
        base->bytes = SIZE_MAX;
    } else {
        size_t bytes = node_bytes(node, arguments);
        schedule->buffers[id] = elements_alloc(bytes);
        if (!schedule->buffers[id])
            return false;
        slot->bytes = bytes;
    }
    return true;
}

static void release(Schedule *schedule, NodeId id) {
    Slot *slot = &schedule->slots[id];
    if (slot->bytes != SIZE_MAX)
        elements_free(schedule->buffers[id], slot->bytes);
    slot->bytes = SIZE_MAX;
}

static inline void release_dead(Schedule *schedule, NodeList *nodes, size_t step) {
    VEC_EACH (id, nodes)
        if (schedule->slots[*id].last_step == step)
            release(schedule, *id);
}

static bool run_steps(Schedule *schedule, const Number *arguments, void *const *outputs) {
    for (size_t i = 0; i < schedule->steps.count; i++) {
        Step *step = &schedule->steps.items[i];
        VEC_EACH (id, &step->results)
            if (!provide(schedule, *id, arguments, outputs))
                return false;
        if (UNLIKELY(current_profile)
                ? !profile_step(schedule->graph, step, schedule->buffers, arguments)
                : !step->run(step, schedule->buffers, arguments))
            return false;
        release_dead(schedule, &step->reads, i);
        release_dead(schedule, &step->results, i);
    }
    return true;
}

static bool run(Executable *self, void *const *inputs, const Number *arguments,
                void *const *outputs) {
    Schedule *schedule = (Schedule *)self;
    const Graph *graph = schedule->graph;
    VEC_EACH (id, &schedule->inputs)
        schedule->buffers[*id] = inputs[graph->nodes.items[*id].input];
    if (!run_steps(schedule, arguments, outputs)) {
        for (NodeId id = 0; id < graph->nodes.count; id++)
            release(schedule, id);
        return false;
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        NodeId id = graph->outputs.items[i];
        if (schedule->buffers[id] == outputs[i])
            continue;
        size_t bytes = node_bytes(&graph->nodes.items[id], arguments);
        if (bytes)
            memcpy(outputs[i], schedule->buffers[id], bytes);
    }
    return true;
}

static void schedule_free(Executable *self) {
    Schedule *schedule = (Schedule *)self;
    VEC_EACH (step, &schedule->steps) {
        vec_free(&step->reads);
        vec_free(&step->results);
    }
    vec_free(&schedule->steps);
    vec_free(&schedule->inputs);
    free(schedule->slots);
    free(schedule->buffers);
    free(schedule);
}

// A dense view as large as its node is the whole node, under another shape perhaps.
static bool is_as_large(const Layout *view, const Layout *node) {
    uint64_t view_size = 1, node_size = 1;
    unsigned matched = 0;
    for (int axis = 0; axis < view->rank; axis++) {
        Dim size = view->shape[axis];
        if (!size.ref) {
            view_size *= size.unguarded;
            continue;
        }
        int same = 0;
        while (same < node->rank && (node->shape[same].ref != size.ref || (matched >> same & 1)))
            same++;
        if (same == node->rank)
            return false;
        matched |= 1U << same;
    }
    for (int axis = 0; axis < node->rank; axis++)
        if (!node->shape[axis].ref)
            node_size *= node->shape[axis].unguarded;
        else if (!(matched >> axis & 1))
            return false;
    return view_size == node_size;
}

static bool can_write_in_place(const Schedule *schedule, const Node *node, size_t step) {
    if (node->op != OP_WRITE)
        return false;
    const Operand *base = &node->operands[0];
    const Node *base_node = &schedule->graph->nodes.items[base->node];
    const Slot *slot = &schedule->slots[base->node];
    return base_node->kind == NODE_OP && slot->last_step == step && slot->output == NO_OUTPUT &&
           node->operands[1].node != base->node && is_as_large(&base->layout, &base_node->layout);
}

static void plan(Schedule *schedule) {
    const Graph *graph = schedule->graph;
    Slot *slots = schedule->slots;
    for (size_t i = graph->outputs.count; i-- > 0;)
        slots[graph->outputs.items[i]].output = (int64_t)i;
    for (size_t i = 0; i < schedule->steps.count; i++) {
        VEC_EACH (id, &schedule->steps.items[i].reads)
            slots[*id].last_step = i;
        VEC_EACH (id, &schedule->steps.items[i].results)
            slots[*id].last_step = i;
    }
    for (size_t i = schedule->steps.count; i-- > 0;)
        VEC_EACH (id, &schedule->steps.items[i].results) {
            const Node *node = &graph->nodes.items[*id];
            slots[*id].is_borrowed = can_write_in_place(schedule, node, i);
            if (slots[*id].is_borrowed)
                slots[node->operands[0].node].heir = slots[*id].heir;
        }
}

Executable *schedule_new(const Graph *graph, StepList *steps) {
    Schedule *schedule = xcalloc(1, sizeof *schedule);
    schedule->executable = (Executable){run, schedule_free};
    schedule->graph = graph;
    schedule->steps = *steps;
    *steps = (StepList){0};
    schedule->slots = xcalloc(graph->nodes.count, sizeof(Slot));
    schedule->buffers = xcalloc(graph->nodes.count, sizeof(void *));
    for (NodeId id = 0; id < graph->nodes.count; id++) {
        const Node *node = &graph->nodes.items[id];
        schedule->slots[id] = (Slot){.heir = id, .output = NO_OUTPUT, .bytes = SIZE_MAX};
        if (node->kind == NODE_INPUT)
            vec_push(&schedule->inputs, id);
        else if (node->kind == NODE_CONSTANT)
            schedule->buffers[id] = node->data;
    }
    plan(schedule);
    return &schedule->executable;
}
