#include "src/fuzz/trial.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "capture/agreement/agreement.h"
#include "interp/object/exception.h"
#include "interp/object/int.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

#define X(constant, name) name,
const char *const trial_verdict_names[] = {VERDICTS(X)};
const char *const counter_names[] = {COUNTERS(X)};
#undef X

Value fuzz_call(const char *function, Args args) {
    OWNED Value callee = import_attribute("sotto_fuzz._command", function);
    return is_null(callee) ? NULL_VALUE : call(callee, args);
}

// The sanitizer prints what it finds.
static bool has_leaked(void) {
#ifdef __SANITIZE_ADDRESS__
    return __lsan_do_recoverable_leak_check();
#else
    return false;
#endif
}

static void add_counts(Trial *trial, Value counts) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        Value count = dict_get(as_object(counts), str_intern(counter_names[counter]));
        trial->counts[counter] += is_null(count) ? 0 : (size_t)int_value(count);
    }
    trial->runs++;
}

// The worker's stage is the name of the back end during a captured run, and otherwise empty.
static Value announce_backend(const Value *args) {
    worker_stage(capture_options.backend->name);
    return NONE;
}

static TrialVerdict run_on_backend(Value source, Trial *trial, Buffer *message) {
    static const NativeDef announcer = {"announce", announce_backend, "", BREAKS};
    capture_options.backend = trial->backend;
    worker_stage("");
    OWNED Value announce = native_new(&announcer, NULL);
    OWNED Value counts = fuzz_call("run", ARGS(source, announce));
    OWNED Value exception = error_take();
    if (events.backend_error) {
        buffer_add_text(message, events.backend_error);
        return TRIAL_BACKEND_ERROR;
    }
    if (is_null(exception) && disagreements.count) {
        const Disagreement *first = disagreements.items;
        buffer_printf(message, "the agreement check: %s", first->message);
        return TRIAL_DIFFERENCE;
    }
    if (is_null(exception)) {
        add_counts(trial, counts);
        return TRIAL_PASS;
    }
    OWNED Value text = events.mismatches ? to_str(exception) : NULL_VALUE;
    if (is_null(text))
        exception_format(message, exception);
    else
        buffer_add_text(message, str_text(text));
    return events.mismatches ? TRIAL_DIFFERENCE : TRIAL_INVALID;
}

// The result is the Trial's bytes and then its message. A back end has one address in every fork.
bool trial_run(Value source, const Backends *backends, bool seeks_leaks, Buffer *result) {
    Trial trial = {TRIAL_PASS};
    Buffer message = {0};
    for (size_t i = 0; i < backends->count && trial.verdict == TRIAL_PASS; i++) {
        trial.backend = backends->items[i];
        trial.verdict = run_on_backend(source, &trial, &message);
        if (trial.verdict == TRIAL_PASS && seeks_leaks && has_leaked())
            trial.verdict = TRIAL_LEAK;
    }
    buffer_add(result, (const char *)&trial, sizeof trial);
    buffer_add_text(result, buffer_text(&message));
    vec_free(&message);
    return trial.verdict == TRIAL_PASS;
}

Trial trial_from(const JobOutcome *outcome, const Backends *backends) {
    Trial trial = {outcome->ending == JOB_CRASHED ? TRIAL_CRASH : TRIAL_TIMEOUT,
                   backends->items[0]};
    if (outcome->ending == JOB_DONE) {
        memcpy(&trial, outcome->result, sizeof trial);
        trial.message = xformat("%s%s", outcome->result + sizeof trial, outcome->output);
        return trial;
    }
    VEC_EACH (backend, backends)
        if (strcmp((*backend)->name, outcome->stage) == 0)
            trial.backend = *backend;
    // A program that is endless when eager shows nothing about capture.
    bool was_eager = !*outcome->stage;
    if (was_eager && trial.verdict == TRIAL_TIMEOUT)
        trial.verdict = TRIAL_INVALID;
    trial.message =
        xformat("%s%s\n%s", outcome->cause, was_eager ? ", in the eager run" : "", outcome->output);
    return trial;
}

typedef struct {
    Value source;
    Backends backends;
    bool seeks_leaks;
    Trial *trial;
} Lone;

static bool run_lone(void *context, size_t index, Buffer *result) {
    const Lone *lone = context;
    return trial_run(lone->source, &lone->backends, lone->seeks_leaks, result);
}

static bool collect_lone(void *context, const JobOutcome *outcome) {
    const Lone *lone = context;
    *lone->trial = trial_from(outcome, &lone->backends);
    return true;
}

PoolEnding trial_alone(Value source, Backend *backend, double timeout, bool seeks_leaks,
                       Trial *trial) {
    *trial = (Trial){TRIAL_PASS};
    Lone lone = {source, {.items = &backend, .count = 1}, seeks_leaks, trial};
    return workers_run(&(Jobs){1, 1, timeout, &lone, run_lone, collect_lone});
}
