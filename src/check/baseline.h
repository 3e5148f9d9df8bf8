// The findings that a project has agreed to live with, for each of its checks.
//
// An entry names a file, a function, a code and a subject, but never a line, and its file is given
// from the baseline's folder. So neither moving code nor running from another folder changes it.
#pragma once

#include "src/shared/findings/finding.h"
#include "src/shared/formats/json.h"

// It owns all but `path`.
typedef struct {
    const char *path;
    char *folder;     // that holds it
    char *old_folder; // from which version 1 gave its files
    char *name;       // of this check
    json_t *document; // see baseline_file.h
} Baseline;

// `program` is NULL if it is no FILE.
Baseline baseline_at(const char *path, const char *program);
void baseline_free(Baseline *baseline);

// Reads the file, for the check of this name. Complains and returns false unless all of it is
// understood, and it has that check or is about to get it.
bool baseline_read(Baseline *baseline, const char *name, bool will_be_updated);

// Accepts the findings that the baseline covers, makes errors of the warnings that it does not and
// of the functions that are no longer captured, and adds a note for each entry that is not needed.
void baseline_apply(const Baseline *baseline, Findings *findings);

// Makes this check's part of the baseline and its file cover these findings, unless the run was
// incomplete. Adds a finding that says which it did.
void baseline_update(Baseline *baseline, Findings *findings);
