// What `--help` prints.
#pragma once

#include "src/shared/options.h"

extern const char introduction[];
extern const Choice exit_codes[];

// For one command, or for the whole program if that is NULL.
void print_help(const Command *command);
