// A pool of forked workers, which share a numbered list of jobs.
//
// A worker does one job at a time, and sends the result on a socket of its own. What it prints is
// kept apart, with the job that printed it. If it crashes, is killed or overruns, that one job ends
// badly and a fresh fork takes the next. Workers end with the process that started them.
//
// Each worker is a copy of the caller, so whatever was set up beforehand is ready in all of them.
// Threads do not survive a fork: the caller must not have run a kernel large enough to start any.
#pragma once

#include "interp/base/buffer.h"

typedef enum { JOB_DONE, JOB_CRASHED, JOB_TIMED_OUT } JobEnding;

// The texts are terminated, and last until `collect` returns.
typedef struct {
    size_t index;
    JobEnding ending;
    const char *result; // empty unless the job is done
    size_t result_size;
    const char *cause;  // unless it is done, such as "killed by signal 11 (Segmentation fault)"
    const char *stage;  // the last that the job gave to `worker_stage`
    const char *output; // the end of what the job wrote to stdout and stderr
} JobOutcome;

typedef struct {
    size_t count;   // the jobs are numbered from 0
    int workers;    // 0 means one for each core
    double timeout; // seconds for each job; 0 means no limit
    void *context;
    // Runs in a worker. Returns false if the worker should be replaced once it has answered.
    bool (*work)(void *context, size_t index, Buffer *result);
    // Runs in the caller, once for each job, as they end. It may print. Returns false to stop.
    bool (*collect)(void *context, const JobOutcome *outcome);
} Jobs;

typedef enum {
    POOL_FINISHED,
    POOL_STOPPED,     // by `collect`
    POOL_INTERRUPTED, // by Ctrl-C
    POOL_FAILED,      // no worker could be started, and the user has been told why
} PoolEnding;

// Shows a progress bar meanwhile, if stderr is a terminal. No worker is left when it returns.
PoolEnding workers_run(const Jobs *jobs);

// In a worker, says what the job is about to do, so that a crash or a timeout can be placed.
// Elsewhere it does nothing.
void worker_stage(const char *stage);
