// Running a program on hollow tensors, which have shapes and no elements.
//
// Capture goes on as usual, but no graph is compiled or run. Where Python needs an element there is
// no way to go on, so the program is abandoned: none of its handlers run.
#pragma once

#include "interp/base/position.h"

typedef struct {
    Position position;
    char *reader; // what needed the elements, such as "Tensor.item"
} DataNeeded;

void shapes_only_begin(void);

// Call this as soon as the program has ended, before looking for its exception. Returns where it
// was abandoned, or NULL if it ran to its end.
const DataNeeded *shapes_only_end(void);
