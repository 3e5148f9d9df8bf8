// Following one translation, from its first trace to the entry that it makes.
#pragma once

#include "src/trace/story.h"

// Observes the traces.
extern Observer step_observer;

// Fills in the translation from the traces since the last one (steps.c).
void steps_finish(Translation *translation, const Entry *entry);
void steps_free(void);

// What only the trace knew of one input of its graph.
typedef struct {
    const char *name;
    Layout layout;
    uint64_t version; // of its storage, which counts writes in place
} ShownInput;

// Puts the entry's graph into words, and adds a note for each node that has none (nodes.c).
// `inputs` is NULL for a backward graph.
void describe_nodes(Translation *translation, const Entry *entry, const ShownInput *inputs);

// Folds the steps that are out of focus and, unless all is shown, long loops and recursion
// (fold.c).
void fold_steps(Translation *translation);
