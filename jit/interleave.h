// Interleaving copies of a stretch of loop IR.
//
// A long chain of dependent instructions leaves the processor idle, as it looks only so far ahead.
// Several chains that take turns, an instruction at a time, keep it busy.
#pragma once

#include "jit/ir.h"

typedef struct {
    Value first;
    int count;
    Value *values; // [old value - first][copy]
} Copies;

// Rewrites the instructions from `first` to the kernel's end, so that they do their work `count`
// times: for `index`, for `index + step`, and so on. What does not depend on the index is done
// once, and no loop may. The copies must not meet in memory. Release the result's `values`.
Copies interleave(Kernel *kernel, Value first, Value index, int count, int64_t step);

// What an old value has become in one copy.
static inline Value copy_of(const Copies *copies, Value value, int copy) {
    return value < copies->first ? value
                                 : copies->values[(value - copies->first) * copies->count + copy];
}
