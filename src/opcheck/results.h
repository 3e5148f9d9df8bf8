// The results of a sweep, and the folder that keeps them.
//
// A row is a JSON object that says what became of one call; docs/opcheck.md lists its fields. Each
// row goes to a journal as soon as it is known, so a sweep that is cut short loses only the calls
// that were running. The journal and the report are the only files that are ever read back.
#pragma once

#include <stdio.h>

#include "interp/base/exit_code.h"
#include "interp/object/value.h"
#include "src/shared/formats/json.h"

// X(constant, name, exit code, has a reproducer, meaning)
#define VERDICTS(X)                                                                               \
    X(PASS, "pass", EXIT_PASSED, false, "every comparison agreed")                                \
    X(ACCURACY_ERROR, "accuracy_error", EXIT_MISMATCH, true, "results differ")                    \
    X(EAGER_ERROR, "eager_error", EXIT_NO_VERDICT, true, "the call raises, eagerly and captured") \
    X(BACKEND_ERROR, "backend_error", EXIT_FAILED, true, "it fails only when captured")           \
    X(CRASH, "crash", EXIT_FAILED, true, "the worker died")                                       \
    X(TIMEOUT, "timeout", EXIT_FAILED, true, "the worker gave no answer in time")                 \
    X(UNSUPPORTED, "unsupported", EXIT_UNSUPPORTED, false, "it needs what Sotto lacks")           \
    X(BAD_LINE, "bad_line", EXIT_NO_VERDICT, false, "the line is not a recorded call")

// What a pass covers. X(name, meaning)
#define COVERAGE(X)                                                          \
    X("compiled", "ran as kernels of a graph, with no break")                \
    X("partly_compiled", "broke the graph, so part ran eagerly")             \
    X("not_compiled", "gave the back end nothing to run, as a view does")    \
    X("compiled_gradients", "had gradients compared, from a backward graph") \
    X("eager_gradients", "had gradients compared, but no backward graph")    \
    X("no_gradients", "had no gradient to compare")                          \
    X("closed_form", "agreed with closed forms")                             \
    X("reference", "agreed with a reference")                                \
    X("mixed_precision", "had float32 inputs cast to 16 bits")               \
    X("other_dtypes", "passed in other dtypes too")

// clang-format off
#define X(constant, ...) VERDICT_##constant,
typedef enum { VERDICTS(X) VERDICT_COUNT } Verdict;
#undef X
// clang-format on

typedef struct {
    const char *name;
    ExitCode code;
    bool has_reproducer;
    const char *meaning;
} VerdictInfo;

extern const VerdictInfo verdicts[VERDICT_COUNT];

typedef struct {
    char *folder;
    json_t *settings;   // all that the verdicts depend on, the lists' digest included
    VEC(json_t *) rows; // by the call's place among all the lists' calls; NULL until it is known
    size_t expected;    // how many of them this run is meant to fill
    FILE *journal;
} Results;

// VERDICT_COUNT if there is none of that name.
Verdict verdict_named(const char *name);

// A field of a row, or 0 if it is no count.
size_t row_count(const json_t *row, const char *field);

static inline Verdict row_verdict(const json_t *row) {
    return verdict_named(row_text(row, "verdict"));
}

bool row_covers(const json_t *row, const char *coverage);

// For the package `opcheck` to read.
Value json_as_str(const json_t *json);

// These complain if they return false.

// Makes the folder, and locks it against other sweeps. Then either takes the rows of its journal,
// or starts it afresh.
bool results_open(Results *results, bool resumes);

// Consumes `row`. Writes it to the journal, and its reproducer if it should have one.
bool results_add(Results *results, json_t *row);

// Takes the settings and the rows of a report, or of the report in a folder, but writes nothing.
bool results_merge(Results *results, const char *path);

// Writes a list for each verdict and each kind of coverage.
bool results_write_lists(const Results *results);

// Whether `results_write_lists` would replace the file at `path`. This one does not complain.
bool results_would_replace(const Results *results, const char *path);

void results_free(Results *results);
