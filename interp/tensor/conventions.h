// The part of a framework's Dialect (bindings/dialect.h) that matters below Python's objects.
#pragma once

#include <stdbool.h>

typedef struct {
    // Whether tensors with axes promote across kinds (bool, integer, float), or only among floats.
    bool mixes_kinds;
    // The attribute that tells whether a tensor needs a gradient, and its value if one does.
    const char *gradient_flag;
    bool flag_if_needed;
} Conventions;

extern Conventions conventions;
