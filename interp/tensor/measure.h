// Sizes that depend on data.
//
// To measure is to take an element of a tensor for a size, a bound or a count. Unlike `tensor_data`
// that breaks no trace: the number is symbolic, and the graph computes it on each call.
#pragma once

#include "interp/tensor/tensor.h"

// The element of a tensor that has just one, as an argument of `op`.
bool tensor_measure(const char *op, const Tensor *tensor, Number *element);

// int64[n, rank]: the coordinates of the elements that are not zero.
Tensor *tensor_nonzero(const char *op, const Tensor *tensor);
