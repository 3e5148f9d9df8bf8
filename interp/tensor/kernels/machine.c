#include "interp/tensor/kernels/machine.h"

#include <sched.h>
#include <stdio.h>

#include "interp/base/exit_code.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/kernels/pool.h"

// With several parts for each thread, one that falls behind loses its work to the others.
enum { PARTS_PER_THREAD = 8 };

static CpuLevel chosen_level = CPU_LEVEL_COUNT;
static int thread_count;

const char *cpu_level_name(CpuLevel level) {
    static const char *const names[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
    return names[level];
}

CpuLevel cpu_host_level(void) {
#define HAS __builtin_cpu_supports
    if (!(HAS("sse4.2") && HAS("popcnt")))
        return CPU_V1;
    if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2")))
        return CPU_V2;
    if (!(HAS("avx512f") && HAS("avx512bw") && HAS("avx512cd") && HAS("avx512dq") &&
          HAS("avx512vl")))
        return CPU_V3;
    return CPU_V4;
#undef HAS
}

static CpuLevel highest_level_allowed(void) {
    const char *name = getenv("SOTTO_CPU");
    if (!name || !*name)
        return CPU_V4;
    for (CpuLevel level = CPU_V1; level < CPU_LEVEL_COUNT; level++)
        if (strcmp(name, cpu_level_name(level)) == 0)
            return level;
    fputs("sotto: SOTTO_CPU must be x86-64, x86-64-v2, x86-64-v3 or x86-64-v4\n", stderr);
    exit(EXIT_NO_VERDICT);
}

CpuLevel cpu_level(void) {
    if (UNLIKELY(chosen_level == CPU_LEVEL_COUNT))
        chosen_level = smaller(cpu_host_level(), highest_level_allowed());
    return chosen_level;
}

void cpu_set_level(CpuLevel level) {
    chosen_level = level;
}

void kernel_set_threads(int count) {
    cpu_set_t cores;
    if (count <= 0)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    thread_count = (int)smaller(count, POOL_MOST_THREADS);
}

int parallel_threads(void) {
    if (!thread_count)
        kernel_set_threads(0);
    return thread_count;
}

int64_t parallel_parts(int64_t count, int64_t work) {
    int64_t total;
    if (__builtin_mul_overflow(count, work, &total))
        total = INT64_MAX;
    if (total < PARALLEL_WORK)
        return 1;
    if (parallel_threads() == 1)
        return 1;
    int64_t each = smaller(divide_up(total / PARALLEL_WORK, thread_count), PARTS_PER_THREAD);
    return smaller(count, each * thread_count);
}

typedef struct {
    RangeTask task;
    void *context;
    int64_t count, parts;
} Loop;

static int64_t part_start(const Loop *loop, int64_t part) {
    return part * (loop->count / loop->parts) + smaller(part, loop->count % loop->parts);
}

static void run_part(void *context, int64_t part) {
    const Loop *loop = context;
    loop->task(loop->context, part, part_start(loop, part), part_start(loop, part + 1));
}

void parallel_run(RangeTask task, void *context, int64_t count, int64_t parts) {
    if (parts <= 1) {
        task(context, 0, 0, count);
        return;
    }
    pool_run(run_part, &(Loop){task, context, count, parts}, parts, parallel_threads());
}
