// Where a tensor's elements lie in a buffer, in sizes that may be symbolic.
#pragma once

#include "interp/base/limits.h"
#include "interp/base/number.h"

// A size, stride or offset, in elements. Like a Number, it carries its present value, and under a
// trace perhaps a ref too. Shape rules compute with it only through dim.h.
typedef struct {
    int64_t unguarded;
    Ref ref;
} Dim;

// Element (i, j, ...) is at `offset + i * strides[0] + j * strides[1] + ...`. A stride may be zero
// or negative.
typedef struct {
    int rank;
    Dim offset;
    Dim shape[LIMIT_TENSOR_RANK], strides[LIMIT_TENSOR_RANK];
} Layout;
