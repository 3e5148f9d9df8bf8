// What `--help` prints.
#pragma once

#include "src/options.h"

// For one command, or for the whole program if that is NULL.
void print_help(const Command *command);
