// Subscripts.
//
// Integers, slices and new axes give a view. Index tensors then pick from that view, which copies:
// they broadcast together, and their shape takes their place if they are adjacent, or else comes
// first.
#pragma once

#include "interp/tensor/tensor.h"

typedef struct {
    enum { INDEX_INTEGER, INDEX_SLICE, INDEX_NEW_AXIS, INDEX_ELLIPSIS, INDEX_TENSOR } kind;
    Dim start, stop; // `start` is also the integer
    bool has_start, has_stop;
    int64_t step;   // not 0
    Tensor *tensor; // integers, or a mask; a new axis may have integers too
    bool is_aside;  // the tensor is one integer, and has no say in where the others' shape goes
} IndexItem;

Tensor *tensor_get_item(Tensor *tensor, const IndexItem *items, size_t count);
bool tensor_set_item(Tensor *tensor, const IndexItem *items, size_t count, Tensor *values);
