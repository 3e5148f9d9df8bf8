// Running a graph as a list of steps, and the buffers that pass between them.
//
// A step computes some nodes from others: one node by its eager kernel, or several by generated
// code. A buffer lives from the step that fills it to the last that reads it. Outputs are computed
// straight into the caller's buffers, and a `write` takes over its base's buffer if that is dead.
#pragma once

#include "capture/graph/backend.h"

typedef VEC(NodeId) NodeList;

typedef struct Step Step;
struct Step {
    // `buffers` is indexed by node. Returns false if an op fails on its data or memory runs out.
    bool (*run)(const Step *step, void *const *buffers, const Number *arguments);
    void *context;
    NodeList reads, results;
};

typedef VEC(Step) StepList;

// The step that runs one node's eager kernel.
Step step_for_node(const Graph *graph, NodeId id);

// Takes over the steps. The graph and the steps' contexts must outlive the result.
Executable *schedule_new(const Graph *graph, StepList *steps);

// SIZE_MAX if that overflows: sizes fit when they are traced, but a symbolic one can be anything.
size_t node_bytes(const Node *node, const Number *arguments);

static inline int64_t dim_on_run(Dim dim, const Number *arguments) {
    return dim.ref ? arguments[dim.ref - 1].unguarded.i : dim.unguarded;
}

static inline Number number_on_run(Number number, const Number *arguments) {
    return number.ref ? arguments[number.ref - 1] : number;
}

// Whether the two are equal on every run.
static inline bool dims_always_equal(Dim a, Dim b) {
    return a.ref == b.ref && (a.ref || a.unguarded == b.unguarded);
}
