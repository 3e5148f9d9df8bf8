#pragma once

#include <stdbool.h>

// Whether SOTTO_FAULT names this fault.
bool is_planted(const char *fault);
