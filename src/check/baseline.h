// The findings that a project has agreed to live with.
//
// An entry names a file, a function, a code and a subject, but never a line, and its file is given
// from the folder of the program that is checked. So neither moving code nor running from another
// folder changes it.
#pragma once

#include "src/check/finding.h"

typedef struct {
    char *file, *function, *code, *subject;
    size_t sites, count; // how many places in the function, and how often they happen in all
} BaselineEntry;

typedef VEC(BaselineEntry) BaselineEntries;

typedef struct {
    const char *path;
    const char *program; // NULL if it is no FILE; its folder is then the working one
    BaselineEntries entries;
} Baseline;

// Reads the file at `baseline->path`. Complains and returns false unless all of it is understood.
bool baseline_read(Baseline *baseline, bool may_be_missing);
void baseline_free(Baseline *baseline);

// Accepts the findings that the baseline covers, makes errors of the warnings that it does not, and
// adds a note for each entry that is no longer needed.
void baseline_apply(const Baseline *baseline, Findings *findings);

// Makes the baseline and its file cover these findings, unless the run was incomplete. Adds a
// finding that says which it did.
void baseline_update(Baseline *baseline, Findings *findings);
