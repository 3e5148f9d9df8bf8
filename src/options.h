// The command line.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "interp/base/exit_code.h"

// X(constant, name, what it prints)
#define STAGES(X)                                              \
    X(BYTECODE, "bytecode", "the file's bytecode, unrun")      \
    X(GUARDS, "guards", "what each translation assumes")       \
    X(GRAPH, "graph", "each tensor graph")                     \
    X(DOT, "dot", "each tensor graph, for Graphviz")           \
    X(LOOPS, "loops", "the fused kernels, in the loop IR")     \
    X(IR, "ir", "what the back end's code generator is given") \
    X(ASM, "asm", "the machine code")

// clang-format off
#define X(constant, name, meaning) STAGE_##constant,
typedef enum { STAGE_NONE, STAGES(X) STAGE_COUNT } Stage;
#undef X
// clang-format on

typedef struct Options Options;

typedef struct {
    const char *name, *operands, *summary;
    int (*run)(const Options *options); // returns an ExitCode, or the program's own
} Command;

struct Options {
    const Command *command;
    const char *backend, *report;
    int threads;
    int64_t forced_break;
    Stage stage;
    char **operands; // at least one
    int operand_count;
};

// Returns false if there is nothing to run, having printed the help, the version or a complaint.
bool options_parse(int argc, char **argv, Options *options, ExitCode *code);

extern const Command run_command, test_command, dump_command;
