// Running a graph in which some sizes depend on data.
//
// Such a graph is cut after each measured node, and a back end compiles each phase as a graph of
// its own. Between two phases, the tape works out the arguments that the later ones need. Only the
// last fills the outputs, so a run that stops half way has changed nothing.
#pragma once

#include "capture/graph/backend.h"

// The result runs the last phase, and so may be run only after all the others. The graph must
// outlive it. Errors are as in `Backend`.
Executable *phases_compile(const Graph *graph, Backend *backend, char **error);

// Runs the phase that ends in measured node number `index`, counted from 0, and gives its element.
// Returns false as `Executable.run` does.
bool phases_measure(Executable *phases, size_t index, void *const *inputs, const Number *arguments,
                    Number *element);

// Frees what a run that will go no further has computed.
void phases_give_up(Executable *phases);
