// Passes over a whole graph: constants, common subexpressions and dead code.
//
// None changes a bit of any output, so there is no algebra here: x + 0 is not x when x is -0.
// A node that can fail stays even if nothing uses it.
#pragma once

#include "capture/graph/graph.h"

// The result borrows the constants' data from `graph`. Release it with `simplified_free`.
Graph simplify(const Graph *graph);
void simplified_free(Graph *graph);

static inline bool node_is(const Node *node, Op op) {
    return node->kind == NODE_OP && node->op == op;
}

// The operands from this one on are those that a kernel computes from. A write's base is not among
// them, as the result starts out as a copy of it.
static inline int node_first_term(const Node *node) {
    return node->op == OP_WRITE;
}

// Whether each element is computed from the operands' elements at the same place.
static inline bool op_is_pointwise(Op op) {
    return op_info[op].form >= FORM_CAST && op_info[op].form <= FORM_SELECT;
}

bool node_can_fail(const Graph *graph, const Node *node);
