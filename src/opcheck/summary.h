// Telling the user what a sweep found: on stdout, in the report, and by the exit code.
#pragma once

#include "src/opcheck/results.h"

// Prints a call that did not pass, or the kernels of one that was profiled. Otherwise nothing.
void summary_print_row(const json_t *row);

// Prints the counts, and gives them and the rows to the report. Verdicts in `allowed`, a set with a
// bit for each, leave the exit code alone.
ExitCode summary_conclude(const Results *results, unsigned allowed);
