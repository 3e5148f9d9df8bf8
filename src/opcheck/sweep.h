// Judging the calls of some lists, each in a worker.
#pragma once

#include "capture/graph/backend.h"
#include "src/opcheck/notation.h"
#include "src/opcheck/results.h"
#include "src/shared/workers.h"

typedef struct {
    const char *file;
    int list; // counted from 1
    ListLine line;
} RecordedCall;

// All zeroes is a sweep of nothing.
typedef struct {
    Arena arena;
    VEC(RecordedCall) calls;
    uint64_t digest; // of their text and line numbers
    VEC(Backend *) backends;
    size_t shard, shard_count; // it does the calls whose place leaves this remainder
} Sweep;

// These complain if they return false.
bool sweep_read_list(Sweep *sweep, const char *path, int list);
bool sweep_add_backend(Sweep *sweep, Backend *backend);

// Judges the shard's calls that have no row yet, and prints the shard's rows in order.
PoolEnding sweep_run(const Sweep *sweep, Results *results, int workers, double timeout);

void sweep_free(Sweep *sweep);
