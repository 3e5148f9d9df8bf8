// The choices that make a kernel fast: its style, the width of its vectors, and whether it streams.
//
// They rest on the sizes that the graph was traced with. At any other size a kernel may be slower,
// but gives the same result.
#pragma once

#include "jit/launch.h"
#include "jit/passes.h"

typedef struct {
    Style style;
    int lanes;
    bool streams;  // the root's elements bypass the cache
    bool is_large; // its loads come from memory, not from a cache
} Strategy;

// `passes` are the group's as a plain kernel.
Strategy choose_strategy(const Group *group, const Passes *passes, VectorSizes vectors);
