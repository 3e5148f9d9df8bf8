// The back end that changes nothing: each node runs in turn, with its eager kernel.
#include "capture/graph/schedule.h"

static Executable *replay_compile(Backend *self, const Graph *graph, char **error) {
    StepList steps = {0};
    for (NodeId id = 0; id < graph->nodes.count; id++)
        if (graph->nodes.items[id].kind == NODE_OP)
            vec_push(&steps, step_for_node(graph, id));
    return schedule_new(graph, &steps);
}

Backend replay_backend = {"replay", replay_compile};
