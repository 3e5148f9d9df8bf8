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
    Streaming streaming;
    int64_t columns; // that a call of the kernel is likely to have
    bool is_large;   // its loads come from memory, not from a cache
} Strategy;

// `passes` are the group's as a plain kernel.
Strategy choose_strategy(const Group *group, const Passes *passes, int vector_bytes);
