// Computing a node while its graph is still being recorded, to learn a size that depends on data.
//
// Nodes run with their eager kernels, at the sizes of the call being traced. The latest results are
// kept for the next question, and others are computed again if it needs them.
#pragma once

#include "capture/graph/program.h"

// Gives the first element of a node. Returns false if an op fails on its data, memory runs out,
// or it depends on an exchange that is yet to happen.
bool preview_element(Recorder *recorder, NodeId id, Number *element);

// Accepts NULL.
void preview_free(Preview *preview);
