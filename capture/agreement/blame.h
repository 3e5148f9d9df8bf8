// Finding the op to blame, once a tensor has turned out to differ.
//
// A witness stands in for a program's executable during one run, and keeps its inputs as they were.
// The graph can then be run again with every node as an output, by the back end and by the eager
// kernels.
#pragma once

#include "capture/graph/program.h"
#include "interp/tensor/exchange.h"

typedef struct {
    Executable executable;
    Program *program;
    Executable *real;
    Attempt attempt; // so that running again exchanges nothing
    VEC(void *) inputs, copies, outputs;
    VEC(Number) arguments;
} Witness;

void witness_begin(Witness *witness, Program *program);

// Gives the program its own executable back.
void witness_end(Witness *witness);

// The first node that differs on the way to the output in `elements`, or NULL if that is no output.
// `*is_miscompiled` says whether the back end is at fault, rather than the graph.
const Node *witness_blame(const Witness *witness, const void *elements, bool *is_miscompiled);
