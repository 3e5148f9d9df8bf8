// The JSON report of a run. docs/commands.md describes its fields.
#pragma once

#include "src/shared/formats/json.h"

typedef struct {
    size_t passed, failed, skipped;
} TestCounts;

// Sets a field of the report, in place of any that it would have. Consumes `value`.
void report_add(const char *field, json_t *value);
void report_add_tests(TestCounts counts);

// The report as this rank alone would give it.
json_t *report_of_rank(void);

// Makes the report that of a whole job, unless it is already. Each row has a rank's own "report".
void report_merge(const json_t *rows);

void report_print(FILE *out);

// Replaces the file, or sets `errno` and returns false.
bool report_write(const char *path);
