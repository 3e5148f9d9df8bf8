#include "interp/tensor/kernels/pool.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Waking a thread takes longer than many a kernel, so one that waits stays awake for this long.
enum { WAKEFUL_NANOSECONDS = 200 * 1000, POLLS = 64 };

// What a thread does with that time. An idle worker yields to anything else that wants its core.
// The caller does not, since it would lose the core for far longer than a part takes.
typedef enum { SPIN, YIELD, SLEEP } Patience;

// A count that threads can wait on.
typedef struct {
    _Alignas(64) _Atomic uint32_t count;
    _Atomic uint32_t sleepers;
} Signal;

// The parts of one thread's share that nobody has begun.
typedef struct {
    _Alignas(8) uint32_t begin;
    uint32_t end;
} Span;

typedef struct {
    _Alignas(64) _Atomic Span span;
} Share;

// Every share is empty between loops. A loop cannot end while a thread holds one of its parts, so
// such a thread, and no other, may read `task` and `context`.
static struct {
    Signal loops_begun, loops_ended;
    Share shares[POOL_MOST_THREADS];
    PartTask task;
    void *context;
    _Atomic int threads; // that the present loop may use
    _Atomic int core;    // that its caller began it on
    int workers;         // that have been started
    bool is_refused;     // the system has no more threads to give
    _Atomic int64_t parts_left;
} pool;

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void signal_raise(Signal *signal) {
    signal->count++;
    if (signal->sleepers)
        syscall(SYS_futex, &signal->count, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static bool signal_poll(Signal *signal, uint32_t seen) {
    for (int poll = 0; poll < POLLS; poll++) {
        if (signal->count != seen)
            return true;
        __builtin_ia32_pause();
    }
    return false;
}

// Waits until the count is no longer `seen`.
static void signal_await(Signal *signal, uint32_t seen, Patience patience) {
    if (signal_poll(signal, seen))
        return;
    int64_t until = nanoseconds() + WAKEFUL_NANOSECONDS;
    while (patience != SLEEP && nanoseconds() < until) {
        if (patience == YIELD)
            sched_yield();
        if (signal_poll(signal, seen))
            return;
    }
    signal->sleepers++;
    while (signal->count == seen)
        syscall(SYS_futex, &signal->count, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
    signal->sleepers--;
}

// The owner takes from the front of a share and others from the back. Returns -1 if it is empty.
static int64_t take_part(Share *share, bool is_owner) {
    Span span = share->span;
    while (span.begin < span.end) {
        Span rest = {span.begin + is_owner, span.end - !is_owner};
        if (atomic_compare_exchange_weak(&share->span, &span, rest))
            return is_owner ? span.begin : rest.end;
    }
    return -1;
}

static void do_parts(int thread, int threads) {
    int64_t done = 0;
    for (int turn = 0; turn < threads; turn++) {
        Share *share = &pool.shares[(thread + turn) % threads];
        for (int64_t part; (part = take_part(share, turn == 0)) >= 0; done++)
            pool.task(pool.context, part);
    }
    if (done && atomic_fetch_sub(&pool.parts_left, done) == done)
        signal_raise(&pool.loops_ended);
}

// On a busy machine the system tends to wake a thread on its waker's core, where it is no help.
static void leave_core(int core) {
    cpu_set_t allowed, others;
    if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    others = allowed;
    CPU_CLR(core, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

static void *work(void *share) {
    int thread = (int)((Share *)share - pool.shares);
    for (;;) {
        uint32_t seen = pool.loops_begun.count;
        int threads = pool.threads;
        if (thread < threads) {
            leave_core(pool.core);
            do_parts(thread, threads);
        }
        signal_await(&pool.loops_begun, seen, thread < threads ? YIELD : SLEEP);
    }
    return NULL;
}

static void forget_workers(void) {
    pool.workers = 0;
    pool.loops_begun.sleepers = 0;
}

static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, forget_workers);
}

// Workers block every signal, so that handlers run on the interpreter's thread.
static void start_workers(int count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool.workers < count && !pool.is_refused) {
        pthread_t worker;
        pool.is_refused = pthread_create(&worker, NULL, work, &pool.shares[pool.workers + 1]) != 0;
        if (!pool.is_refused) {
            pthread_detach(worker);
            pool.workers++;
        }
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void pool_run(PartTask task, void *context, int64_t parts, int threads) {
    if (pool.workers < threads - 1 && !pool.is_refused)
        start_workers(threads - 1);
    uint32_t ended = pool.loops_ended.count;
    pool.task = task;
    pool.context = context;
    atomic_store_explicit(&pool.threads, threads, memory_order_relaxed);
    atomic_store_explicit(&pool.core, sched_getcpu(), memory_order_relaxed);
    atomic_store_explicit(&pool.parts_left, parts, memory_order_relaxed);
    for (int thread = 0; thread < threads; thread++) {
        Span span = {parts * thread / threads, parts * (thread + 1) / threads};
        atomic_store_explicit(&pool.shares[thread].span, span, memory_order_release);
    }
    signal_raise(&pool.loops_begun);
    do_parts(0, threads);
    signal_await(&pool.loops_ended, ended, SPIN);
}
