// Showing a compiled graph's parts: which nodes each kernel computes, and its listings.
#pragma once

#include "jit/emitter.h"
#include "jit/fuse.h"

// Gives the back end's `show_part` one group of a simplified graph. An eager one has no routine.
void show_group(const Backend *backend, const Emitter *emitter, const Graph *graph,
                const Group *group, const Routine *routine);
