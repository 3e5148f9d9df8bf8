// The back ends that compile graphs to machine code.
#pragma once

#include "capture/graph/backend.h"

// The back end called `name` ("orc" or "gccjit"), or NULL if there is none. Its code generator is a
// plug-in, loaded when the first graph is compiled; failing to load it is that compile's error.
Backend *jit_backend(const char *name);
