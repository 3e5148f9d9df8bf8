// Timing the kernels that graphs run.
//
// Bytes and operations are counted from the graph, not measured: each buffer is taken to be read
// once, and each op to cost one operation for an element, or two for a multiply-add.
#pragma once

#include "capture/graph/schedule.h"

// Steps that do the same ops on as much data, for one line of the user's code.
typedef struct {
    char *name; // its ops, such as "mul+exp+sum"
    char *file; // and `line`: of its last op
    uint32_t line;
    uint64_t bytes, operations; // for each run
    uint64_t runs;
    double seconds, least_seconds; // over all the runs, and of the quickest
} KernelProfile;

typedef VEC(KernelProfile) Profile;

// While this is set, each step that any graph runs is added to it.
extern Profile *current_profile;

// Runs the step as its own `run` would, and adds it to the current profile.
bool profile_step(const Graph *graph, const Step *step, void *const *buffers,
                  const Number *arguments);

void profile_free(Profile *profile);
