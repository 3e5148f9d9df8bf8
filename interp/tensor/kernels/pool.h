// The threads that kernels share their work with.
//
// The caller works too, and waits only for parts that another thread has begun. So a worker that
// is asleep, or has lost its core to another process, delays nothing. Workers start on first use,
// and start afresh in the child of a `fork`.
#pragma once

#include <stdint.h>

enum { POOL_MOST_THREADS = 256 };

typedef void (*PartTask)(void *context, int64_t part);

// Does each part below `parts`, which is less than 2^32, on up to `threads` threads. A thread tends
// to get the same stretch of parts each time, and so to find their data in its own cache.
void pool_run(PartTask task, void *context, int64_t parts, int threads);
