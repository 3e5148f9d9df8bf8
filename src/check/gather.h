// Findings from how a program ended, and from the record of its capture.
#pragma once

#include "capture/shapes_only.h"
#include "src/shared/findings/finding.h"

// Call this before the program runs.
void gather_start(void);

void gather_early_stop(Findings *findings, const DataNeeded *needed);

// Takes the pending exception, if any, and shows it as Python would. Returns the code that the
// program would exit with under `sotto run`.
int gather_ending(Findings *findings, const char *program);

// Breaks, fallbacks, mismatches, and whatever else the events show.
void gather_events(Findings *findings, const char *program);
