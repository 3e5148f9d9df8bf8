// What turns a graph into something that runs.
#pragma once

#include "capture/graph/graph.h"

// What a back end can show of its work.
typedef enum { LISTING_NONE, LISTING_LOOPS, LISTING_IR, LISTING_ASM } Listing;

typedef struct Executable Executable;
struct Executable {
    // Fills each of the caller's `outputs`, and changes no input. Returns false if an op fails on
    // its data (even one whose result is unused) or memory runs out.
    bool (*run)(Executable *self, void *const *inputs, const Number *arguments,
                void *const *outputs);
    void (*free)(Executable *self);
};

typedef struct Backend Backend;
struct Backend {
    const char *name;
    // The graph outlives the result. On failure, returns NULL and sets `*error`, which the caller
    // frees.
    Executable *(*compile)(Backend *self, const Graph *graph, char **error);
    Listing listing; // printed to `listing_file` for each graph compiled
    FILE *listing_file;
    size_t kernels_compiled;
};

// Runs each node with its eager kernel.
extern Backend replay_backend;
