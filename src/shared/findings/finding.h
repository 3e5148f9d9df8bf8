// What a check has to say about one place in a program.
//
// Everything that `sotto check` reports is a Finding, and each format, the baseline and the exit
// code are worked out from the list of them alone. So a new kind of check only adds findings.
#pragma once

#include "interp/base/exit_code.h"
#include "interp/base/memory.h"
#include "interp/base/position.h"

// X(constant, label, exit code), the mildest first. The gravest finding decides how a check exits.
#define SEVERITIES(X)                              \
    X(NOTE, "note", EXIT_PASSED)                   \
    X(WARNING, "warning", EXIT_PASSED)             \
    X(ERROR, "error", EXIT_FAILED)                 \
    X(NO_VERDICT, "no verdict", EXIT_NO_VERDICT)   \
    X(UNSUPPORTED, "no verdict", EXIT_UNSUPPORTED) \
    X(MISMATCH, "error", EXIT_MISMATCH)

// clang-format off
#define X(constant, label, exit_code) SEVERITY_##constant,
typedef enum { SEVERITIES(X) SEVERITY_COUNT } Severity;
#undef X
// clang-format on

extern const char *const severity_labels[SEVERITY_COUNT];

// A finding owns its strings and its calls.
typedef struct {
    const char *code; // stable, such as "tensor-branch"; static or interned
    Severity severity;
    Position position; // on line 0 if it concerns a whole file
    char *message;
    char *fix;           // may be NULL
    VEC(Position) calls; // that led to `position`, innermost first
    size_t count;        // how often it happened; 0 if that means nothing
    double seconds;      // what it cost; 0 if that is not known

    // What a baseline knows it by, within its function: usually `source_text(position)`. It must
    // not depend on line numbers. No baseline can accept a finding that has none.
    char *subject;
    VEC(const struct Variation *) variations; // that a retranslation is known by instead; lent
    bool is_accepted;                         // by the baseline, so that it fails nothing
    bool follows;        // from an earlier break, so that mending that may well mend this
    bool cuts_run_short; // the rest went unchecked, as it does with any severity above ERROR
} Finding;

typedef VEC(Finding) Findings;

void findings_free(Findings *findings);

// Puts the gravest first, and those of one severity in the order of the source.
void findings_sort(Findings *findings);

// How many have this severity and are not accepted.
size_t findings_count(const Findings *findings, Severity severity);

ExitCode findings_exit_code(const Findings *findings);

// Whether all of the program was run and judged.
bool findings_are_complete(const Findings *findings);

// The message of a retranslation, such as "2× n: 4 → 5 → 6". The caller frees it.
char *describe_changes(size_t times, const char *source, const char *const *values, size_t count);

static inline bool finding_fails(const Finding *finding) {
    return finding->severity >= SEVERITY_ERROR && !finding->is_accepted;
}
