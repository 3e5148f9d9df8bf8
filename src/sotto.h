// The whole program: its commands, and running one with every layer set up around it.
#pragma once

#include "src/shared/program.h"

// Each is defined as NAME_command, in the folder of that name.
#define COMMANDS(X) \
    X(run)          \
    X(test)         \
    X(check)        \
    X(explain)      \
    X(trace)        \
    X(dump)         \
    X(opcheck)      \
    X(fuzz)

#define X(name) extern const Command name##_command;
COMMANDS(X)
#undef X

// Runs the command with graphs going to `backend`, and returns the process's exit code.
int run_with_backend(const Options *options, Backend *backend);
