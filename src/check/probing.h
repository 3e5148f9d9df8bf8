// Runs a check's program in the project's Python, under the installed framework and its probe.
//
// That comes before Sotto's own run. So the framework, whose word counts, finds files as the user
// left them, and a framework that cannot be watched is refused before anything else has happened.
#pragma once

#include "src/shared/formats/json.h"
#include "src/shared/options.h"

typedef struct {
    const Words *captures, *inputs;
    const char *model; // may be NULL
} Captures;

// Returns the record that `_confirm/record.py` writes, with `death` if the process ended before it
// was complete. Otherwise complains, sets `*code` and returns NULL.
json_t *probe_program(const Options *options, Captures captures, int *code);

// Between these, the program runs again: it reads what it read in the probed run, and is not heard.
void probing_begin_repeat(void);
void probing_end_repeat(void);
