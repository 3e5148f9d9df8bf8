// Prints what this machine can do on THREADS threads: bytes a second, and then FLOP/s.
//
// Usage: machine THREADS
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __AVX512F__
typedef float Vector __attribute__((vector_size(64)));
#else
typedef float Vector __attribute__((vector_size(32)));
#endif

enum { BYTES = 128 << 20, STEPS = 1 << 22, CHAINS = 12, MOST_THREADS = 256, ROUNDS = 7 };

static volatile float sink = 1;

// Several streams at once keep more loads in flight than one does.
static void *read_memory(void *block) {
    enum { STREAMS = 4, COUNT = BYTES / sizeof(Vector) / STREAMS };
    const Vector *x = block;
    Vector sums[STREAMS] = {0};
    for (size_t i = 0; i < COUNT; i++)
        for (size_t k = 0; k < STREAMS; k++)
            sums[k] += x[k * COUNT + i];
    sink = (sums[0] + sums[1] + sums[2] + sums[3])[0];
    return NULL;
}

static void *multiply_and_add(void *unused) {
    Vector chains[CHAINS], factor = (Vector){0} + (float)(sink != 0) / 2, total = {0};
    for (int k = 0; k < CHAINS; k++)
        chains[k] = factor + (float)k;
    for (int step = 0; step < STEPS; step++)
#pragma GCC unroll 12
        for (int k = 0; k < CHAINS; k++)
            chains[k] = chains[k] * factor + factor;
    for (int k = 0; k < CHAINS; k++)
        total += chains[k];
    sink = total[0];
    return unused;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double shortest(void *(*job)(void *), void **blocks, int count) {
    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[MOST_THREADS];
        double start = now();
        for (int i = 0; i < count; i++)
            pthread_create(&threads[i], NULL, job, blocks[i]);
        for (int i = 0; i < count; i++)
            pthread_join(threads[i], NULL);
        double taken = now() - start;
        best = taken < best ? taken : best;
    }
    return best;
}

int main(int argc, char **argv) {
    int count = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > MOST_THREADS)
        return EXIT_FAILURE;
    static void *blocks[MOST_THREADS];
    for (int i = 0; i < count; i++)
        blocks[i] = memset(aligned_alloc(sizeof(Vector), BYTES), 0x3f, BYTES);
    size_t lanes = sizeof(Vector) / sizeof(float);
    printf("%g ", (double)count * BYTES / shortest(read_memory, blocks, count));
    printf("%g\n", 2.0 * count * STEPS * CHAINS * (double)lanes /
                       shortest(multiply_and_add, blocks, count));
}
