#include "capture/graph/preview.h"

#include "capture/graph/schedule.h"
#include "interp/tensor/exchange.h"
#include "interp/tensor/kernels/kernels.h"

enum { MOST_BYTES_KEPT = 1 << 28 };

typedef struct {
    void *data; // NULL unless it is an op's result, and has been kept
    size_t bytes;
    size_t uses; // by the nodes that are waiting to be computed
} Result;

struct Preview {
    VEC(Result) results; // for each node
    NodeList idle;       // those whose last use has passed, in that order
    size_t first_idle, bytes;
};

static void forget(Preview *preview, Result *result) {
    if (!result->data)
        return;
    elements_free(result->data, result->bytes);
    preview->bytes -= result->bytes;
    result->data = NULL;
}

static void make_room(Preview *preview) {
    while (preview->bytes > MOST_BYTES_KEPT && preview->first_idle < preview->idle.count) {
        Result *oldest = &preview->results.items[preview->idle.items[preview->first_idle++]];
        if (!oldest->uses)
            forget(preview, oldest);
    }
}

// To the graph, it starts at its lowest element.
static void *input_buffer(const Tensor *input) {
    Dim lowest = dim_of(0), highest;
    if (!dim_is(layout_count(&input->layout), 0))
        layout_bounds(&input->layout, &lowest, &highest);
    return (char *)input->storage->data + lowest.unguarded * (int64_t)dtype_size(input->dtype);
}

static void *buffer_of(const Recorder *recorder, NodeId id) {
    const Node *node = &recorder->graph.nodes.items[id];
    if (node->kind == NODE_INPUT)
        return input_buffer(recorder->inputs.items[node->input].real);
    return node->kind == NODE_CONSTANT ? node->data : recorder->preview->results.items[id].data;
}

// A routine's kernel would take a ref for a symbol.
static const Layout *as_traced(const Layout *layout, Layout *space) {
    *space = *layout;
    space->offset.ref = 0;
    for (int axis = 0; axis < layout->rank; axis++)
        space->shape[axis].ref = space->strides[axis].ref = 0;
    return space;
}

// A trace never communicates. But an entry that went the same way may have.
static bool recall_exchange(const Graph *graph, NodeId id, const Result *result) {
    size_t earlier = 0;
    for (const Node *node = graph->nodes.items; node < graph->nodes.items + id; node++)
        earlier += node->kind == NODE_OP && node->op == OP_EXCHANGE;
    const Storage *received = exchange_waiting(earlier);
    if (!received || received->bytes < result->bytes)
        return false;
    memcpy(result->data, received->data, result->bytes);
    return true;
}

static bool compute(Recorder *recorder, NodeId id) {
    const Node *nodes = recorder->graph.nodes.items, *node = &nodes[id];
    Result *result = &recorder->preview->results.items[id];
    result->bytes = dtype_size(node->dtype);
    for (int axis = 0; axis < node->layout.rank; axis++)
        result->bytes *= (size_t)node->layout.shape[axis].unguarded;
    result->data = elements_alloc(result->bytes);
    if (!result->data)
        return false;
    recorder->preview->bytes += result->bytes;
    Layout own, region, layouts[MAX_OPERANDS];
    KernelCall call = {.op = node->op,
                       .result = {result->data, node->dtype, as_traced(&node->layout, &own)},
                       .numbers = {node->numbers[0], node->numbers[1]},
                       .region = node_has_region(node) ? as_traced(&node->region, &region) : NULL};
    for (int i = 0; i < node_operand_count(node); i++) {
        const Operand *operand = &node->operands[i];
        call.operands[i] = (Array){buffer_of(recorder, operand->node), nodes[operand->node].dtype,
                                   as_traced(&operand->layout, &layouts[i])};
    }
    KernelFault fault;
    if (node->op == OP_EXCHANGE ? recall_exchange(&recorder->graph, id, result)
                                : kernel_run(&call, &fault))
        return true;
    forget(recorder->preview, result);
    return false;
}

static int by_number(const void *a, const void *b) {
    return (*(const NodeId *)a > *(const NodeId *)b) - (*(const NodeId *)a < *(const NodeId *)b);
}

// The nodes that must be computed for `id`, in order.
static NodeList find_missing(Recorder *recorder, NodeId id) {
    NodeList missing = {0};
    vec_push(&missing, id);
    for (size_t next = 0; next < missing.count; next++) {
        const Node *node = &recorder->graph.nodes.items[missing.items[next]];
        for (int i = 0; i < node_operand_count(node); i++) {
            NodeId operand = node->operands[i].node;
            Result *result = &recorder->preview->results.items[operand];
            if (!result->uses++ && !result->data &&
                recorder->graph.nodes.items[operand].kind == NODE_OP)
                vec_push(&missing, operand);
        }
    }
    qsort(missing.items, missing.count, sizeof(NodeId), by_number);
    return missing;
}

bool preview_element(Recorder *recorder, NodeId id, Number *element) {
    Preview *preview = recorder->preview = recorder->preview ?: xcalloc(1, sizeof *preview);
    while (preview->results.count <= id)
        vec_push(&preview->results, (Result){0});
    const Node *nodes = recorder->graph.nodes.items;
    NodeList missing = find_missing(recorder, id);
    bool done = true;
    VEC_EACH (next, &missing) {
        done = done && compute(recorder, *next);
        for (int i = 0; i < node_operand_count(&nodes[*next]); i++)
            if (!--preview->results.items[nodes[*next].operands[i].node].uses)
                vec_push(&preview->idle, nodes[*next].operands[i].node);
        make_room(preview);
    }
    vec_free(&missing);
    if (done)
        *element = element_load(preview->results.items[id].data, nodes[id].dtype, 0);
    return done;
}

void preview_free(Preview *preview) {
    if (!preview)
        return;
    VEC_EACH (result, &preview->results)
        forget(preview, result);
    vec_free(&preview->results);
    vec_free(&preview->idle);
    free(preview);
}
