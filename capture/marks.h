// Sizes that a program says will vary, so that they are symbolic in the first translation already.
//
// A mark is only a hint: nothing guards it, and an entry serves marked and unmarked tensors alike.
#pragma once

#include "interp/vm/frame.h"

// The marks that a captured function puts on the arguments of one call. `axes` is null, or a dict
// from parameters' names to nests of tuples and dicts, in which each int is a set of axes, as bits.
typedef struct {
    const Frame *frame;
    Value axes; // lent
} ArgumentMarks;

// Those of the innermost captured call.
extern ArgumentMarks argument_marks;

// The marked axes of a tensor object, as bits: its own, and those that it has as an argument of
// `frame`.
unsigned marked_axes(const Object *tensor, const Frame *frame);
