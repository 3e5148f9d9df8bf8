// A tensor graph: what a trace hands to a back end.
//
// Each node is a dense buffer, computed once from earlier nodes and never changed. Views are not
// nodes: an operand is a node seen through a layout. In-place ops have become `write` nodes.
//
// A Dim or Number whose ref is k > 0 stands for `arguments[k - 1]`, which is known only when the
// graph runs; its present value is a hint. Equal refs are equal sizes. A symbolic size is at
// least 1.
#pragma once

#include <stdio.h>

#include "interp/base/position.h"
#include "interp/tensor/base/ops.h"

typedef uint32_t NodeId;

typedef struct {
    NodeId node;
    Layout layout;
} Operand;

typedef enum {
    NODE_INPUT,    // `inputs[input]`, a flat buffer
    NODE_CONSTANT, // `data`, which the graph owns
    NODE_OP,
} NodeKind;

typedef struct {
    NodeKind kind;
    Op op;
    DType dtype;
    Layout layout; // the node's own shape, with row-major strides
    Operand operands[MAX_OPERANDS];
    Number numbers[2];
    Layout region;
    uint32_t input;
    bool is_measured; // its one element goes to the tape, where it is `numbers[0]`; see phases.h
    NodeId origin;    // in a back end's rewritten copy of a graph, the node that this one came from
    void *data;
    const char *api;   // the call that made it, such as "paddle.mean"; static or interned
    Position position; // where the user's code made that call
} Node;

static inline int node_operand_count(const Node *node) {
    return node->kind == NODE_OP ? op_info[node->op].operand_count : 0;
}

static inline bool node_has_region(const Node *node) {
    return node->op == OP_WRITE || node->op == OP_ROUTINE;
}

typedef struct {
    VEC(Node) nodes;
    VEC(NodeId) outputs; // may repeat a node, or name an input or a constant
    uint32_t input_count, argument_count;
} Graph;

// Releases what the graph holds, but not the struct.
void graph_free(Graph *graph);

// For each node up to `last`, whether that is computed from it. The caller frees them.
bool *graph_sources(const Graph *graph, NodeId last);

void graph_print(const Graph *graph, FILE *out);
void graph_print_dot(const Graph *graph, FILE *out);
