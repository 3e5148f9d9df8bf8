// The outcome of a check, in each format.
#pragma once

#include <stdio.h>

#include "interp/base/buffer.h"
#include "src/frameworks/common/framework.h"

typedef struct {
    const char *program;
    const Findings *findings; // sorted
    int exit_code;
    bool is_verbose;
    const Judge *judge;            // NULL if Sotto's tracer alone has spoken
    const char *confirmed_version; // of the installed framework; NULL for a prediction
    bool has_count; // the judge gave `translations`, and each function's `judged_translations`
    size_t translations;
    size_t own_translations, hits; // of Sotto's tracer
} Outcome;

// Adds the fields that only a check has to the report, which is also the JSON format.
void add_to_report(const Outcome *outcome);

void render_text(const Outcome *outcome, FILE *out);
void render_json(const Outcome *outcome, FILE *out);
void render_junit(const Outcome *outcome, FILE *out);
void render_sarif(const Outcome *outcome, FILE *out);
void render_github(const Outcome *outcome, FILE *out);

// The parts of the text that other formats quote. The caller frees them.
char *describe_finding(const Finding *finding); // the message, and under it the calls and the fix
char *describe_outcome(const Outcome *outcome); // one line

// "passed", "failed", "no verdict" or "mismatch".
const char *verdict_name(const Outcome *outcome);
