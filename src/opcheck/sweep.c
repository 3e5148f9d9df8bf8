#include "src/opcheck/sweep.h"

#include <errno.h>

#include "interp/base/file.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "src/opcheck/summary.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/program.h"

// FNV-1a
static void add_to_digest(uint64_t *digest, const ListLine *line) {
    const uint64_t prime = 0x100000001B3;
    *digest = (*digest ^ line->number) * prime;
    for (const char *c = line->text; *c; c++)
        *digest = (*digest ^ (unsigned char)*c) * prime;
}

bool sweep_read_list(Sweep *sweep, const char *path, int list) {
    Buffer bytes = {0};
    ListLines lines = {0};
    Diagnostic fault = {0};
    bool is_read = false;
    if (!file_read(path, LIMIT_SOURCE_BYTES, &bytes))
        complain("cannot read %s: %s", path, strerror(errno));
    else if (!notation_split(&sweep->arena, buffer_text(&bytes), bytes.count, &lines, &fault))
        complain("%s:%u: %s", path, fault.span.line, fault.message);
    else
        is_read = true;
    VEC_EACH (line, &lines) {
        vec_push(&sweep->calls, (RecordedCall){path, list, *line});
        add_to_digest(&sweep->digest, line);
    }
    vec_free(&lines);
    vec_free(&bytes);
    return is_read;
}

// Compiling nothing loads the plug-in, once for all the workers.
bool sweep_add_backend(Sweep *sweep, Backend *backend) {
    VEC_EACH (known, &sweep->backends)
        if (*known == backend)
            return true;
    static const Graph nothing;
    char *error = NULL;
    Executable *executable = backend->compile(backend, &nothing, &error);
    if (!executable) {
        complain("no verdict: %s", error);
        free(error);
        return false;
    }
    executable->free(executable);
    vec_push(&sweep->backends, backend);
    return true;
}

void sweep_free(Sweep *sweep) {
    vec_free(&sweep->calls);
    vec_free(&sweep->backends);
    arena_free(&sweep->arena);
}

typedef struct {
    const Sweep *sweep;
    Results *results;
    Value judge, settings;
    VEC(size_t) waiting; // the call of each job
    size_t unprinted;    // the first call whose row has not been printed
} Work;

// In a worker

typedef struct {
    size_t translations, hits, fallbacks, kernels_compiled;
} Counts;

static Counts counts_now(const Sweep *sweep) {
    Counts counts = {events.translations, events.hits, events.fallbacks};
    VEC_EACH (backend, &sweep->backends)
        counts.kernels_compiled += (*backend)->kernels_compiled;
    return counts;
}

static json_t *counts_since(const Sweep *sweep, Counts before) {
    Counts now = counts_now(sweep);
#define GROWTH(field) #field, json_count(now.field - before.field)
    return json_pack("{so so so so}", GROWTH(translations), GROWTH(hits), GROWTH(fallbacks),
                     GROWTH(kernels_compiled));
#undef GROWTH
}

static bool judge_call(void *context, size_t job, Buffer *result) {
    const Work *work = context;
    Counts before = counts_now(work->sweep);
    OWNED Value line = str_from_text(work->sweep->calls.items[work->waiting.items[job]].line.text);
    OWNED Value answer = call(work->judge, ARGS(line, work->settings));
    if (is_null(answer)) { // with no row, this counts as a crash
        conclude();
        return false;
    }
    json_t *row = json_loads(str_text(as_tuple(answer)->items[0]), 0, NULL);
    json_object_set_new(row, "counts", counts_since(work->sweep, before));
    char *text = json_dumps(row, JSON_COMPACT);
    buffer_add_text(result, text ?: "");
    free(text);
    json_decref(row);
    return truth(as_tuple(answer)->items[1]) > 0;
}

// In the caller

static json_t *row_without_answer(const JobOutcome *outcome) {
    Verdict verdict = outcome->ending == JOB_TIMED_OUT ? VERDICT_TIMEOUT : VERDICT_CRASH;
    char *detail =
        xformat("%s%s%s", *outcome->cause ? outcome->cause : "the worker gave no verdict",
                *outcome->output ? "\n" : "", outcome->output);
    json_t *row =
        json_pack("{ss so}", "verdict", verdicts[verdict].name, "detail", json_text(detail));
    free(detail);
    return row;
}

// A stage is a word and then, if the call that was running is not the line's own, that call.
static void add_stage(json_t *row, const char *stage) {
    size_t size = strcspn(stage, " ");
    if (size)
        json_object_set_new(row, "stage", json_stringn(stage, size));
    if (stage[size])
        json_object_set_new(row, "variant", json_text(stage + size + 1));
}

static void print_rows(Work *work, bool skips_gaps) {
    for (; work->unprinted < work->results->rows.count;
         work->unprinted += work->sweep->shard_count) {
        const json_t *row = work->results->rows.items[work->unprinted];
        if (row)
            summary_print_row(row);
        else if (!skips_gaps)
            return;
    }
}

static bool collect_row(void *context, const JobOutcome *outcome) {
    Work *work = context;
    size_t index = work->waiting.items[outcome->index];
    const RecordedCall *recorded = &work->sweep->calls.items[index];
    json_t *row = json_pack("{so si so si ss}", "index", json_count(index), "list", recorded->list,
                            "file", json_text(recorded->file), "line", (int)recorded->line.number,
                            "call", recorded->line.text);
    json_object_update_new(row, json_loadb(outcome->result, outcome->result_size, 0, NULL)
                                    ?: row_without_answer(outcome));
    if (verdicts[row_verdict(row)].has_reproducer)
        add_stage(row, outcome->stage);
    bool is_kept = results_add(work->results, row);
    print_rows(work, false);
    return is_kept;
}

PoolEnding sweep_run(const Sweep *sweep, Results *results, int workers, double timeout) {
    OWNED Value judge = import_attribute("opcheck.verdicts", "judge");
    if (is_null(judge))
        return conclude() == EXIT_INTERRUPTED ? POOL_INTERRUPTED : POOL_FAILED;
    OWNED Value settings = json_as_str(results->settings);
    Work work = {sweep, results, judge, settings, .unprinted = sweep->shard};
    size_t known = 0;
    for (size_t index = sweep->shard; index < sweep->calls.count; index += sweep->shard_count) {
        results->expected++;
        if (results->rows.items[index])
            known++;
        else
            vec_push(&work.waiting, index);
    }
    if (known)
        printf("resuming: %zu of %zu calls have a verdict already\n", known, results->expected);
    PoolEnding ending =
        workers_run(&(Jobs){work.waiting.count, workers, timeout, &work, judge_call, collect_row});
    print_rows(&work, true);
    vec_free(&work.waiting);
    return ending;
}
