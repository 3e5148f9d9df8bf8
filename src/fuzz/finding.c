#include "src/fuzz/finding.h"

#include <math.h>

#include "interp/object/error.h"
#include "interp/object/int.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/outputs.h"
#include "src/shared/progress.h"

// An edit can make a loop endless, and reducing a hang means waiting for many more. So a candidate
// gets this long, or a few times what the whole program took.
static const double LEAST_CANDIDATE_SECONDS = 2, CANDIDATE_SLACK = 5;

// What the reducer's callback works on.
static struct {
    Finding *finding;
    double timeout;
} reduction;

// True if `source` fails as the finding did, whose trial it then replaces.
static Value fails_alike(Value source, Finding *finding, double timeout) {
    Trial trial, *known = &finding->trial;
    switch (trial_alone(source, known->backend, timeout, known->verdict == TRIAL_LEAK, &trial)) {
    case POOL_INTERRUPTED: return raise_error(&KeyboardInterrupt, "while reducing");
    case POOL_FAILED: return raise_error(&OSError, "no worker could be started");
    default: break;
    }
    bool is_alike = trial.verdict == known->verdict;
    free(is_alike ? known->message : trial.message);
    if (is_alike)
        *known = trial;
    return bool_of(is_alike);
}

static Value candidate_fails(const Value *args) {
    return fails_alike(args[0], reduction.finding, reduction.timeout);
}

static bool still_fails(Value source, Finding *finding, double timeout) {
    return !is_null(source) && value_same(fails_alike(source, finding, timeout), bool_of(true));
}

Value finding_reduce(Finding *finding, double timeout) {
    static const NativeDef callback = {"fails", candidate_fails, "source, /", BREAKS};
    OWNED Value whole = fuzz_call("source_of", ARGS(int_of(finding->seed)));
    double start = seconds_now();
    finding->recurs = still_fails(whole, finding, timeout);
    // Any edit can make a program invalid, so that would reduce to nonsense.
    if (!finding->recurs || finding->trial.verdict == TRIAL_INVALID)
        return error_pending() ? NULL_VALUE : retain(whole);

    double usual = finding->trial.verdict == TRIAL_TIMEOUT ? 0 : seconds_now() - start;
    reduction.finding = finding;
    reduction.timeout = fmin(timeout, fmax(LEAST_CANDIDATE_SECONDS, CANDIDATE_SLACK * usual));
    OWNED Value fails = native_new(&callback, NULL);
    OWNED Value reduced = fuzz_call("reduce", ARGS(int_of(finding->seed), fails));
    bool holds = still_fails(reduced, finding, timeout);
    return error_pending() ? NULL_VALUE : retain(holds ? reduced : whole);
}

bool finding_save(Finding *finding, Value source, const char *folder) {
    const char *verdict = trial_verdict_names[finding->trial.verdict];
    char *name = xformat("%s_%ld.py", verdict, (long)finding->seed);
    char *text = xformat("# sotto fuzz, program %ld: %s on %s\n%s", (long)finding->seed, verdict,
                         finding->trial.backend->name, str_text(source));
    make_folders(folder); // if it fails, so will writing there
    bool is_saved = folder_store(folder, name, text);
    for (const char *next = text; *next; next++)
        finding->lines += *next == '\n';
    finding->path = is_saved ? xformat("%s/%s", folder, name) : NULL;
    free(text);
    free(name);
    return is_saved;
}

json_t *finding_json(const Finding *finding) {
    const Trial *trial = &finding->trial;
    return json_pack("{s:I, s:s, s:s, s:o, s:b, s:o, s:o}", "seed", (json_int_t)finding->seed,
                     "verdict", trial_verdict_names[trial->verdict], "backend",
                     trial->backend->name, "message", json_text(trial->message), "recurs",
                     finding->recurs, "file",
                     finding->path ? json_text(finding->path) : json_null(), "lines",
                     json_count(finding->lines));
}

void finding_free(Finding *finding) {
    free(finding->trial.message);
    free(finding->path);
}
