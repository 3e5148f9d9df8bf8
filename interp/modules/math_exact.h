// What the two files of the module `math` share.
#pragma once

#include "interp/object/native.h"

// The functions that are computed with big integers (math_exact.c).
extern const NativeDef exact_math_functions[];
