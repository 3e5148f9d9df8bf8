// Whether what an entry left behind is just like what a rehearsal did.
//
// What was there before both must be the very same. Whatever each made afresh must pair off, one to
// one, so that sharing among objects and among storages is compared too. No Python code runs.
#pragma once

#include "capture/agreement/journal.h"

typedef struct {
    char *message; // NULL if there is no difference; the caller frees it
    Position position;
    const void *elements; // if two tensors differ, the buffer of the captured one
} Difference;

// The two sides of one run.
typedef struct {
    const Tape *tape; // names the objects from outside,
    const Value *registers;
    const Journal *journal;
    const Frame *captured, *eager; // the innermost of each
    uint32_t frame_count;
    uint64_t first_birth; // of the histories that either side made
} Outcomes;

Difference find_difference(const Outcomes *outcomes);

// Says how two tensors differ, as in "differs in 2 of 6 elements, ...". The caller frees that.
// Returns NULL if they are identical.
char *describe_tensor_difference(const Tensor *captured, const Tensor *eager);
