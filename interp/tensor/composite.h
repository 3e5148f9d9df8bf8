// The primitives as users meet them: with type promotion, with broadcasting, and along
// any axis. Axes here are already resolved to [0, rank).
#pragma once

#include "interp/tensor/apply.h"

// As the conventions have it.
DType float_for_integers(void);

// The narrowest dtype that holds both.
DType dtype_join(DType a, DType b);

// The dtype that two tensors meet in. The conventions say which may differ.
bool tensor_promote(const char *op, const Tensor *a, const Tensor *b, DType *result);

// `value` as a rank-0 partner for `tensor`. It takes the tensor's dtype unless it is of a higher
// kind (bool, integer, float).
Tensor *tensor_scalar_beside(const Tensor *tensor, Number value, bool is_bool);

// Integers pass through rounding unchanged, and become floats for the other functions of floats.
Tensor *tensor_unary(Op op, Tensor *tensor);

// A binary op or a comparison.
Tensor *tensor_binary(Op op, Tensor *a, Tensor *b);
Tensor *tensor_compare(CompareOp op, Tensor *a, Tensor *b);
Tensor *tensor_where(Tensor *condition, Tensor *a, Tensor *b);

// Reduces or locates over a set of axes, one bit for each, taken together in row-major order.
Tensor *tensor_reduce(Op op, Tensor *tensor, unsigned axes, bool keeps_axes);

// Scans, sorts, gathers or scatters along `axis`. The other sizes of the operands agree. An index
// may be of any integer dtype, and counts from the end if it is negative.
Tensor *tensor_along(Op op, int axis, Tensor *tensor, Tensor *index, Tensor *values);

// An int64 index into an axis of `size`, from one that may count from the end. Those out of range
// stay so.
Tensor *tensor_wrap_index(Tensor *index, Dim size);

// `index` as int64, once it has been found to lie in [0, size).
Tensor *tensor_check_index(Tensor *index, Dim size);

// Broadcasts the batch axes, and takes vectors too.
Tensor *tensor_matmul(Tensor *a, Tensor *b);

// The product of `a` with `b` reshaped to `matrices`, which merges axes after the batch's. `a`
// broadcasts to that batch. `b` is read in place whatever its strides, unless autograd needs a
// copy.
Tensor *tensor_matmul_reshaped(Tensor *a, Tensor *b, const Shape *matrices);

// There is at least one part.
Tensor *tensor_concat(Tensor *const *parts, size_t count, int axis);
