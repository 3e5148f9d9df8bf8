// The result of each test that `sotto test` ran, for the report and the formats that tools read.
#pragma once

#include <stdio.h>

#include "interp/object/value.h"

// `_test_runner.py` gives a test one of the first four, by its number.
typedef enum {
    VERDICT_PASSED,
    VERDICT_SKIPPED,
    VERDICT_FAILED,
    VERDICT_LACKS, // it needed something that Sotto lacks
    VERDICT_ERROR, // the run itself went wrong
    VERDICT_COUNT
} TestVerdict;

// A tuple that says how each verdict is printed.
Value verdict_labels(bool in_colour);

size_t results_count(TestVerdict verdict);

// Adds a row of `_test_runner.Session`.
void results_add_test(const char *file, Value row);

// Adds a failure that belongs to no test: of a file to load, or of the run to give a verdict.
void results_add_exception(const char *file, Value exception);
void results_add_error(const char *file, const char *message);

void results_add_to_report(void);
void results_print_junit(FILE *out);
void results_print_github(FILE *out);
