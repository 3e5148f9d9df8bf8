// The comparator: whether what a captured call produced is what the eager call produced.
//
// There is no tolerance. Types, structure and bits must agree, except that all NaNs are one.
#pragma once

#include "interp/object/value.h"

// Returns None if they agree, or else a string that says where they first differ and how.
Value compare_results(Value captured, Value eager);

// `_compare`, which offers that to Python and counts the mismatches.
void compare_module_init(Value module);
