// Elements that are the same on every call that passes an entry's guards.
//
// An array library's scalar, such as a float32, is held in a tensor but used as a Python number is.
// What is computed from such steady inputs and from constants can be worked out while tracing. So
// reading it is no break, and each of those inputs is then guarded by its value.
#pragma once

#include "capture/graph/program.h"

// Finds the one element of an op's node, or returns false and guards nothing.
bool steady_element(Recorder *recorder, NodeId id, Number *element);
