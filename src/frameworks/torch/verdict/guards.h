// Which numbers and sizes Dynamo makes symbolic, and what it guards that Sotto does not.
#pragma once

#include "capture/cache.h"
#include "capture/tracer/dry_run.h"

// Fills in that part of a dry run.
void guards_begin(DryRun *run, CacheLine *line);

// Before each of its traces.
void guards_restart(void);

// Whether this trace has made anything symbolic that it was given.
extern bool has_backed_symbols;
