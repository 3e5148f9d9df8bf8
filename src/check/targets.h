// Capturing what a program does not capture itself: `--capture`, and `--model` with its `--input`.
#pragma once

#include "interp/object/value.h"
#include "src/shared/findings/finding.h"
#include "src/shared/options.h"

// From now on, wraps each function and class that has one of these names, as it is defined, or
// else once a module that exports it under that name has loaded.
void targets_start(const Words *names, const Options *options);

// Adds a finding for each name that matched nothing, or nothing that was called.
void targets_add_findings(Findings *findings);

// Returns the inputs, parsed but not made yet, or complains and returns null.
Value parse_inputs(const Words *specs);

// Imports the program, so that its main block does not run, and calls the captured model once.
void run_model(const Options *options, const char *expression, Value inputs);
