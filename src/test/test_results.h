// The result of each test that `sotto test` ran, for the report and the formats that tools read.
#pragma once

#include <stdio.h>

#include "interp/object/value.h"

// Adds a row of `_test_runner.Session`, and lends its verdict: "ok", "skip", "FAIL" or "LACKS".
const char *results_add_test(const char *file, Value row);

// Adds a failure that belongs to no test: of a file to load, or of the run to give a verdict.
void results_add_exception(const char *file, Value exception);
void results_add_error(const char *file, const char *message);

void results_add_to_report(void);
void results_print_junit(FILE *out);
void results_print_github(FILE *out);
