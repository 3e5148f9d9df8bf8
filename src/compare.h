// The comparator: whether two results agree, and if not, where they first differ and how.
//
// It walks containers and attributes, and checks types, lengths, shapes, dtypes and values.
// Tensors' elements are left to interp/tensor/compare.h. All NaNs are one.
#pragma once

#include "interp/object/value.h"

// Compares bit for bit. Returns None if they agree, or else a string. Its first line names the
// first difference; for tensors, more lines give the statistics.
Value compare_results(Value captured, Value eager);

// `_compare`, which offers that to Python, and comparison with an expected value under a tolerance
// too. It also counts the mismatches.
void compare_module_init(Value module);
