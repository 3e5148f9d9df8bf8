#include "jit/simplify.h"

#include <uthash.h>

#include "interp/base/arena.h"
#include "interp/tensor/kernels/kernels.h"
#include "jit/views.h"

// Whether the operand is one number, the same on every run. If so, stores it in its dtype.
static bool read_constant(const Graph *graph, const Operand *operand, int64_t *element) {
    const Node *node = &graph->nodes.items[operand->node];
    if (!node_is(node, OP_FILL) || node->numbers[0].ref)
        return false;
    element_store(element, node->dtype, 0, node->numbers[0]);
    return true;
}

static bool constant_value(const Graph *graph, const Operand *operand, double *value) {
    int64_t element;
    if (!read_constant(graph, operand, &element))
        return false;
    Number number = element_load(&element, graph->nodes.items[operand->node].dtype, 0);
    *value = number.is_float ? number.unguarded.f : (double)number.unguarded.i;
    return true;
}

bool node_can_fail(const Graph *graph, const Node *node) {
    if (node->kind != NODE_OP || !kernel_can_fail(node->op, node->dtype))
        return false;
    double divisor;
    return !(kernel_divides_integers(node->op, node->dtype) &&
             constant_value(graph, &node->operands[1], &divisor) && divisor != 0);
}

static void become_fill(Node *node, const void *element) {
    node->numbers[0] = element_load(element, node->dtype, 0);
    node->kind = NODE_OP;
    node->op = OP_FILL;
    node->data = NULL;
}

// The eager kernel does the folding, so it cannot disagree with itself.
static void fold_constants(const Graph *graph, Node *node) {
    static const Layout scalar;
    int64_t elements[MAX_OPERANDS], result;
    KernelCall call = {node->op, {&result, node->dtype, &scalar}};
    for (int i = 0; i < node_operand_count(node); i++) {
        const Operand *operand = &node->operands[i];
        if (!read_constant(graph, operand, &elements[i]))
            return;
        call.operands[i] = (Array){&elements[i], graph->nodes.items[operand->node].dtype, &scalar};
    }
    KernelFault fault;
    if (kernel_run(&call, &fault))
        become_fill(node, &result);
}

static void rewrite(const Graph *graph, Node *node) {
    double exponent;
    if (node_is(node, OP_POW) && constant_value(graph, &node->operands[1], &exponent) &&
        exponent == 2) {
        node->op = OP_MUL;
        node->operands[1] = node->operands[0];
    }
    if (node->kind == NODE_CONSTANT && count_hint(&node->layout) == 1)
        become_fill(node, node->data);
    else if (node->kind == NODE_OP && op_is_pointwise(node->op))
        fold_constants(graph, node);
}

// All that a node's value depends on.
typedef VEC(int64_t) Key;

static void key_add(Key *key, Ref ref, int64_t value) {
    vec_push(key, ref);
    vec_push(key, ref ? 0 : value);
}

static void key_add_layout(Key *key, const Layout *layout) {
    vec_push(key, layout->rank);
    key_add(key, layout->offset.ref, layout->offset.unguarded);
    for (int axis = 0; axis < layout->rank; axis++) {
        key_add(key, layout->shape[axis].ref, layout->shape[axis].unguarded);
        key_add(key, layout->strides[axis].ref, layout->strides[axis].unguarded);
    }
}

static void key_of(Key *key, const Node *node) {
    key->count = 0;
    vec_push(key, node->op);
    vec_push(key, node->dtype);
    key_add_layout(key, &node->layout);
    for (int i = 0; i < node_operand_count(node); i++) {
        vec_push(key, node->operands[i].node);
        key_add_layout(key, &node->operands[i].layout);
    }
    for (size_t i = 0; i < COUNT_OF(node->numbers); i++) {
        vec_push(key, node->numbers[i].is_float);
        key_add(key, node->numbers[i].ref, node->numbers[i].unguarded.i);
    }
    if (node_has_region(node))
        key_add_layout(key, &node->region);
}

typedef struct {
    NodeId id;
    UT_hash_handle hh;
} Seen;

typedef struct {
    Graph graph;
    Seen *seen;
    Key key;
    Arena arena;
} Interner;

// Returns an equal node if there is one, and otherwise adds this one.
static NodeId intern(Interner *interner, const Node *node) {
    // An `empty` that two writes shared would have to be copied for one of them.
    if (node->kind == NODE_OP && node->op != OP_EMPTY && node->op != OP_EXCHANGE) {
        key_of(&interner->key, node);
        size_t bytes = interner->key.count * sizeof(int64_t);
        Seen *seen;
        HASH_FIND(hh, interner->seen, interner->key.items, bytes, seen);
        if (seen)
            return seen->id;
        seen = arena_alloc(&interner->arena, sizeof *seen);
        seen->id = interner->graph.nodes.count;
        const void *key = arena_copy(&interner->arena, interner->key.items, bytes);
        HASH_ADD_KEYPTR(hh, interner->seen, key, bytes, seen);
    }
    vec_push(&interner->graph.nodes, *node);
    return interner->graph.nodes.count - 1;
}

// A copy of a whole node, as a write to a whole tensor makes, is that node: none is ever changed.
static bool is_plain_copy(const Graph *graph, const Node *node) {
    if (!node_is(node, OP_CAST))
        return false;
    const Node *source = &graph->nodes.items[node->operands[0].node];
    Layout own = view_squeezed(&node->layout), seen = view_squeezed(&node->operands[0].layout);
    // Were an input or an `empty` an output, one thread would copy it all the same.
    return source->kind == NODE_OP && source->op != OP_EMPTY && source->dtype == node->dtype &&
           views_equal(&own, &seen) && view_covers(&seen, &source->layout);
}

static void rename_operands(Node *node, const NodeId *renamed) {
    for (int i = 0; i < node_operand_count(node); i++)
        node->operands[i].node = renamed[node->operands[i].node];
}

static Graph fold_and_share(const Graph *graph, NodeId *renamed) {
    Interner interner = {
        .graph = {.input_count = graph->input_count, .argument_count = graph->argument_count}};
    vec_reserve(&interner.graph.nodes, graph->nodes.count);
    for (NodeId id = 0; id < graph->nodes.count; id++) {
        Node node = graph->nodes.items[id];
        node.origin = id;
        rename_operands(&node, renamed);
        rewrite(&interner.graph, &node);
        renamed[id] = is_plain_copy(&interner.graph, &node) ? node.operands[0].node
                                                            : intern(&interner, &node);
    }
    for (size_t i = 0; i < graph->outputs.count; i++)
        vec_push(&interner.graph.outputs, renamed[graph->outputs.items[i]]);
    HASH_CLEAR(hh, interner.seen);
    vec_free(&interner.key);
    arena_free(&interner.arena);
    return interner.graph;
}

static void remove_dead_nodes(Graph *graph, NodeId *renamed) {
    Node *nodes = graph->nodes.items;
    bool *is_live = xcalloc(graph->nodes.count, sizeof(bool));
    VEC_EACH (output, &graph->outputs)
        is_live[*output] = true;
    for (NodeId id = graph->nodes.count; id-- > 0;) {
        is_live[id] = is_live[id] || node_can_fail(graph, &nodes[id]);
        for (int i = 0; is_live[id] && i < node_operand_count(&nodes[id]); i++)
            is_live[nodes[id].operands[i].node] = true;
    }
    NodeId kept = 0;
    for (NodeId id = 0; id < graph->nodes.count; id++)
        if (is_live[id]) {
            rename_operands(&nodes[id], renamed);
            memmove(&nodes[kept], &nodes[id], sizeof(Node));
            renamed[id] = kept++;
        }
    graph->nodes.count = kept;
    VEC_EACH (output, &graph->outputs)
        *output = renamed[*output];
    free(is_live);
}

Graph simplify(const Graph *graph) {
    NodeId *renamed = xcalloc(graph->nodes.count, sizeof(NodeId));
    Graph simplified = fold_and_share(graph, renamed);
    remove_dead_nodes(&simplified, renamed);
    free(renamed);
    return simplified;
}

void simplified_free(Graph *graph) {
    vec_free(&graph->nodes);
    vec_free(&graph->outputs);
}
