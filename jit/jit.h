// The back ends that compile graphs to machine code.
#pragma once

#include "capture/graph/backend.h"

// The back end called `name` ("orc" or "gccjit"), or NULL if there is none. Its code generator is a
// plug-in, loaded when the first graph is compiled; failing to load it is that compile's error.
Backend *jit_backend(const char *name);

// Makes kernels' vectors this wide, or if `bytes` is 0, as wide as the processor's. LLVM splits
// those that are too wide, so tests can run AVX-512's loops on any machine. libgccjit cannot.
void jit_set_vector_bytes(int bytes);
