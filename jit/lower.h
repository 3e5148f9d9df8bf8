// From a fused group to a kernel in the loop IR, and the launch that will run it.
#pragma once

#include "jit/launch.h"

// The caller releases the kernel's `code`, and the launch, which points into the graph.
void lower(const Graph *graph, const Group *group, int vector_bytes, Kernel *kernel,
           Launch *launch);
