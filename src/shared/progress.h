// A progress bar on the last line of stderr. Unless that is a terminal, these do nothing.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t done, total;
    double start; // by `seconds_now`
    bool is_shown;
} Progress;

// Seconds on a clock that never goes back.
double seconds_now(void);

void progress_show(Progress *progress);

// Leaves the line empty, for other output.
void progress_hide(Progress *progress);
