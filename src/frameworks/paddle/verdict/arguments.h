// The constructs of an op's arguments, by the names of its parameters.
//
// The static form of an op takes less than the eager one: perhaps no symbolic number where it wants
// an int, no int where it wants a list, or no input with an open size on some axis.
#pragma once

#include "src/frameworks/paddle/verdict/constructs.h"

// Adds to `symbolic` one for each symbolic argument, and to `details` those of the other arguments,
// of the open axes, and of a layer's settings.
void add_arguments(const Call *call, Constructs *symbolic, Constructs *details);

// Lends what the call gives for this parameter, or its default, or null.
Value argument_named(const Call *call, const char *name);
