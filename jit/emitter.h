// What a code generator's plug-in provides. It exports one Emitter, named `sotto_emitter`.
#pragma once

#include "capture/graph/backend.h"
#include "interp/tensor/kernels/machine.h"
#include "jit/ir.h"

// A verified kernel, under a name that no other kernel of the process has.
typedef struct {
    const Kernel *kernel;
    const char *name;
    KernelCode code; // set by `compile`
} Routine;

// Kernels that are compiled together.
typedef struct {
    Routine *routines;
    size_t count;
    CpuLevel level;
    const char *level_name;
} Unit;

// On failure, a function returns NULL and sets `*error`, which the caller frees.
typedef struct {
    int vector_bytes[CPU_LEVEL_COUNT];
    // The routines' code lives until the result is passed to `release`.
    void *(*compile)(const Unit *unit, char **error);
    void (*release)(void *compiled);
    // The compiler's own IR or its assembly, which the caller frees.
    char *(*list)(const Unit *unit, Listing listing, char **error);
} Emitter;

extern const Emitter sotto_emitter __attribute__((visibility("default")));
