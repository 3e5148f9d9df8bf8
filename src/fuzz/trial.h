// Trying generated programs in workers, so that a crash or a hang is a verdict like any other.
//
// The programs are written, compared and reduced by src/fuzz/lib/sotto_fuzz. The process that
// starts the workers never runs one itself.
#pragma once

#include "capture/capture.h"
#include "src/shared/workers.h"

// X(constant, name)
#define VERDICTS(X)                   \
    X(PASS, "pass")                   \
    X(DIFFERENCE, "difference")       \
    X(CRASH, "crash")                 \
    X(TIMEOUT, "timeout")             \
    X(BACKEND_ERROR, "backend_error") \
    X(LEAK, "leak")                   \
    X(INVALID, "invalid")

// X(constant, the name that `sotto_fuzz.totals` and the report have for it)
#define COUNTERS(X)                   \
    X(FINISHED, "finished")           \
    X(CALLS, "calls")                 \
    X(RETURNED, "returned")           \
    X(UNBROKEN, "unbroken")           \
    X(CACHED, "cached")               \
    X(TRANSLATIONS, "translations")   \
    X(HITS, "hits")                   \
    X(BREAKS, "breaks")               \
    X(FALLBACKS, "fallbacks")         \
    X(BACKWARD_RUNS, "backward_runs") \
    X(KERNELS, "kernels_compiled")

// clang-format off
#define X(constant, name) TRIAL_##constant,
typedef enum { VERDICTS(X) TRIAL_VERDICTS } TrialVerdict;
#undef X
#define X(constant, name) COUNTER_##constant,
typedef enum { COUNTERS(X) COUNTER_COUNT } Counter;
#undef X
// clang-format on

extern const char *const trial_verdict_names[TRIAL_VERDICTS];
extern const char *const counter_names[COUNTER_COUNT];

// What came of one program. It stops at the first back end on which it fails.
typedef struct {
    TrialVerdict verdict;
    Backend *backend;
    size_t counts[COUNTER_COUNT]; // of all its captured runs that agreed
    size_t runs;
    char *message; // owned; empty for a pass
} Trial;

typedef VEC(Backend *) Backends;

// Calls a function of `sotto_fuzz._command`.
Value fuzz_call(const char *function, Args args);

// In a worker: runs a program on each back end. A search for leaks is slow, finds those of earlier
// programs too, and needs a build with sanitizers. Returns whether the worker is fit to go on.
bool trial_run(Value source, const Backends *backends, bool seeks_leaks, Buffer *result);

// In the caller: what a job that called `trial_run` came to.
Trial trial_from(const JobOutcome *outcome, const Backends *backends);

// Runs a program in a new worker. Unless the pool finishes, `*trial` is a pass with no message.
PoolEnding trial_alone(Value source, Backend *backend, double timeout, bool seeks_leaks,
                       Trial *trial);
