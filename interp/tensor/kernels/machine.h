// The processor that kernels run on: how wide its vectors are, and its threads.
//
// Neither changes any result. Only one thread, the interpreter's, may call these functions.
#pragma once

#include <stdint.h>

// The levels of the x86-64 psABI: SSE2, SSE4.2, AVX2 with FMA, and AVX-512.
typedef enum { CPU_V1, CPU_V2, CPU_V3, CPU_V4, CPU_LEVEL_COUNT } CpuLevel;

// The level to use: the host's, unless the environment variable SOTTO_CPU names a lower one.
CpuLevel cpu_level(void);
CpuLevel cpu_host_level(void);

// Overrides the choice. Code for a level above the host's can be compiled, but not run.
void cpu_set_level(CpuLevel level);

// The name that compilers and SOTTO_CPU know the level by, such as "x86-64-v3".
const char *cpu_level_name(CpuLevel level);

// Work is counted roughly, in arithmetic on single elements. Less than this stays on one thread.
enum { PARALLEL_WORK = 1 << 16 };

// Does items `begin` up to `end`. No two tasks of one loop have the same `part`.
typedef void (*RangeTask)(void *context, int64_t part, int64_t begin, int64_t end);

// How many threads kernels use, the caller included.
int parallel_threads(void);

// How many parts `count` items, which cost `work` each, are best cut into. At least 1.
int64_t parallel_parts(int64_t count, int64_t work);

// Cuts `count` items into `parts` ranges, and returns when the threads have done them all.
void parallel_run(RangeTask task, void *context, int64_t count, int64_t parts);

static inline void parallel_for(RangeTask task, void *context, int64_t count, int64_t work) {
    parallel_run(task, context, count, parallel_parts(count, work));
}

static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}
