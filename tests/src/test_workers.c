#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/shared/workers.h"

enum { MOST_JOBS = 16, LONG_RESULT = 1 << 20 };

// Each letter of the script is a job, and says how it behaves.
typedef struct {
    const char *script;
    Buffer seen[MOST_JOBS];
    pid_t pids[MOST_JOBS];
} Sweep;

static bool work(void *context, size_t index, Buffer *result) {
    char behaviour = ((const Sweep *)context)->script[index];
    buffer_printf(result, "%d", (int)getpid());
    switch (behaviour) {
    case 'p': printf("stray"); break;
    case 'l': buffer_repeat(result, ' ', LONG_RESULT); break;
    case 'x': _exit(7);
    case 'k':
        worker_stage("compiling");
        fputs("last words", stderr);
        raise(SIGKILL);
        break;
    case 'h':
        for (;;)
            pause();
    default: break;
    }
    return behaviour != 'r';
}

static bool collect(void *context, const JobOutcome *outcome) {
    Sweep *sweep = context;
    static const char *const endings[] = {"done", "crashed", "timed out"};
    buffer_printf(&sweep->seen[outcome->index], "%s|%s|%s|%s%s", endings[outcome->ending],
                  outcome->cause, outcome->stage, outcome->output,
                  outcome->result_size > LONG_RESULT ? "long" : "");
    sweep->pids[outcome->index] = (pid_t)strtol(outcome->result, NULL, 10);
    if (sweep->script[outcome->index] == 'i') {
        kill(sweep->pids[outcome->index], SIGKILL);
        waitid(P_PID, sweep->pids[outcome->index], &(siginfo_t){0}, WEXITED | WNOWAIT);
    }
    return sweep->script[outcome->index] != 's';
}

static PoolEnding run(Sweep *sweep, int workers, double timeout) {
    return workers_run(&(Jobs){strlen(sweep->script), workers, timeout, sweep, work, collect});
}

static void assert_seen(Sweep *sweep, const char *const *wanted) {
    for (size_t i = 0; sweep->script[i]; i++) {
        assert_string_equal(buffer_text(&sweep->seen[i]), wanted[i] ?: "done|||");
        vec_free(&sweep->seen[i]);
    }
}

static void a_death_costs_one_job(void **state) {
    for (int workers = 1; workers <= 3; workers++) {
        Sweep sweep = {".pk.xl.."};
        assert_int_equal(run(&sweep, workers, 0), POOL_FINISHED);
        assert_seen(&sweep, (const char *[MOST_JOBS]){
                                [1] = "done|||stray",
                                [2] = "crashed|killed by signal 9 (Killed)|compiling|last words",
                                [4] = "crashed|exited with 7||",
                                [5] = "done|||long"});
    }
}

static void a_death_between_jobs_costs_none(void **state) {
    Sweep sweep = {".i.."};
    assert_int_equal(run(&sweep, 1, 0), POOL_FINISHED);
    assert_seen(&sweep, (const char *[MOST_JOBS]){0});
}

static void a_hang_is_ended(void **state) {
    Sweep sweep = {"hh"};
    const char *ended = "timed out|no answer in 0.01 s||";
    assert_int_equal(run(&sweep, 1, 0.01), POOL_FINISHED);
    assert_seen(&sweep, (const char *[MOST_JOBS]){ended, ended});
}

static void a_worker_is_kept_until_it_retires(void **state) {
    Sweep sweep = {".r."};
    assert_int_equal(run(&sweep, 1, 0), POOL_FINISHED);
    assert_int_equal(sweep.pids[0], sweep.pids[1]);
    assert_int_not_equal(sweep.pids[1], sweep.pids[2]);
    assert_seen(&sweep, (const char *[MOST_JOBS]){0});
}

static void stopping_leaves_no_worker(void **state) {
    Sweep sweep = {"hs."};
    assert_int_equal(run(&sweep, 2, 0), POOL_STOPPED);
    assert_int_equal(wait(NULL), -1);
    assert_seen(&sweep, (const char *[MOST_JOBS]){[0] = "", [2] = ""});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_death_costs_one_job),
        cmocka_unit_test(a_death_between_jobs_costs_none),
        cmocka_unit_test(a_hang_is_ended),
        cmocka_unit_test(a_worker_is_kept_until_it_retires),
        cmocka_unit_test(stopping_leaves_no_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
