// A stretch: the part of a backward pass that goes through what one run of a captured program did,
// set out as plain data so that it can be compiled.
#pragma once

#include "interp/tensor/derivatives.h"

// The gradient of one history, which grows as the pass goes on.
typedef struct {
    Tensor *tensor; // owned; NULL until there is a first term
    bool is_kept;   // the pass needs it after the stretch
} Sum;

// One step to differentiate. Sums go by their index plus 1.
typedef struct {
    HistoryStep step;
    Tensor *saved[SAVED_COUNT];     // borrowed
    uint32_t sum;                   // the gradient of its result, complete by now
    uint32_t targets[MAX_OPERANDS]; // where that of each operand is added, or 0
} Link;

typedef struct {
    bool creates_graph;
    VEC(Link) links; // in the order of the pass
    VEC(Sum) sums;
    bool has_failed; // the hook has raised, so the pass must stop
} Stretch;

// Adds the gradient of each operand to its sum, unless that is NULL. The caller has a scope open.
bool step_propagate(const Backward *in, Tensor **const sums[MAX_OPERANDS]);

// Does what `step_propagate` would for each link, leaving NULL in the sums that are not kept. Or
// else it changes nothing and returns false, and the pass goes one op at a time.
extern bool (*stretch_hook)(Stretch *stretch);
