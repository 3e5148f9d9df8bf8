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

// One step of a compiled graph, lent to whoever shows it.
typedef struct Part Part;
struct Part {
    NodeId *nodes; // those that it computes, as numbered in the graph that was compiled
    size_t node_count;
    const char *kernel; // the name of its generated code, or NULL if an eager kernel runs it
    // A listing of that kernel alone, or why there is none. The caller frees it.
    char *(*list)(const Part *self, Listing listing);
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
    void (*show_part)(const Part *part); // if set, is given each graph's parts in running order
};

// Runs each node with its eager kernel.
extern Backend replay_backend;
