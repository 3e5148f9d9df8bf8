// The part of a framework's Dialect (bindings/dialect.h) that matters below Python's objects.
#pragma once

#include <stdbool.h>

#include "interp/tensor/base/dtype.h"

typedef struct {
    // Whether tensors with axes promote across kinds (bool, integer, float), or only among floats.
    bool mixes_kinds;
    // The dtype that integers take beside a Python float, or in an op on floats. NULL is float32.
    DType (*float_for_integers)(void);
    // Whether 16-bit floats are multiplied or divided by a scalar without its being rounded first.
    bool scales_widely;
    // Whether a NaN takes the gradient of a maximum or minimum, and has none in `abs`.
    bool nan_wins;
    // The attribute that tells whether a tensor needs a gradient, and its value if one does.
    const char *gradient_flag;
    bool flag_if_needed;
    // Whether tensors of integers and bools have histories, and gradients of their own dtype.
    bool tracks_integers;
    // Whether a gradient that ops gave is itself a leaf that needs one.
    bool has_live_grads;
    // Whether a tensor that retains its gradient has that of the latest pass of any kind, as a hook
    // registered at the same time would see it. Otherwise it accumulates, as a leaf does.
    bool retains_latest;
    // Whether the gradient of a factor counts as a function of that factor, with a slope of zero.
    // That goes for `*` and `/` of two tensors, and for a matrix product if a pass derives both.
    bool ties_factors;
    // Whether a write through a view reaches the history of its base, and so those of all its views
    // (see bases.h). Otherwise it extends the history of that view alone.
    bool follows_bases;
    // Whether a gradient that is assigned is kept as it is, and one that a pass with
    // `creates_graph` stores keeps its history. Otherwise their elements are copied.
    bool keeps_grads;
    // Whether `div`, `max` and `min` save their operands instead of their results, which the
    // program is then free to change.
    bool spares_results;
} Conventions;

extern Conventions conventions;
