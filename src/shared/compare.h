// The comparator: whether two results agree, and if not, where they first differ and how.
//
// It walks containers and attributes, and checks types, lengths, shapes, dtypes and values.
// Tensors' elements are left to interp/tensor/compare.h. All NaNs are one.
#pragma once

#include "interp/object/value.h"

// `_compare`, which compares captured with eager bit for bit, or a result with an expected value
// under a tolerance, and counts the mismatches. A comparison gives None if they agree, or else a
// string whose first line names the first difference; for tensors, more lines give the statistics.
void compare_module_init(Value module);
