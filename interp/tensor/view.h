// Views: new tensors over the same storage. They compute nothing, and add no node to a graph.
#pragma once

#include "interp/tensor/tensor.h"

// One size may be -1, to be inferred. Copies if strides cannot express the new shape.
Tensor *tensor_reshape(Tensor *tensor, const Shape *shape);

// The same, but it fails rather than copy.
Tensor *tensor_view_as(Tensor *tensor, const Shape *shape);

// All of it, as it is.
Tensor *tensor_alias(Tensor *tensor);

// The layout, for telling to the program: whatever a trace has assumed of it must then be true.
const Layout *tensor_revealed_layout(const Tensor *tensor);

// The same elements, as a copy would have them: with no base. Nothing else is to use the storage.
Tensor *tensor_unbased(Tensor *tensor);

// A dense tensor that may or may not share the storage, which nothing else is to use any more.
Tensor *tensor_packed(Tensor *tensor);

// Axis i of the result is axis `order[i]`, which is a permutation.
Tensor *tensor_permute(Tensor *tensor, const int *order);
Tensor *tensor_move_axis(Tensor *tensor, int from, int to);

// Adds or drops an axis of size 1.
Tensor *tensor_unsqueeze(Tensor *tensor, int axis);
Tensor *tensor_squeeze(Tensor *tensor, int axis);

// Broadcasts to `shape`. If that is the shape already, the result is `tensor` itself.
Tensor *tensor_expand(Tensor *tensor, const Shape *shape);

// Fills `ranges` with the whole of each axis.
void tensor_whole_ranges(const Tensor *tensor, Range *ranges);

// Keeps `ranges[i]` of each axis i. The ranges lie within the shape.
Tensor *tensor_slice(Tensor *tensor, const Range *ranges);
Tensor *tensor_slice_axis(Tensor *tensor, int axis, Range range);
Tensor *tensor_flip(Tensor *tensor, int axis);

// Any window on the elements, as if they were dense from offset 0; they are copied if they are
// not. The window may overlap itself, and is checked against the bounds.
// If it `follows_axes`, never stepping from the end of one to the next, it is always a view.
Tensor *tensor_strided(Tensor *tensor, const Layout *window, bool follows_axes);

// The same for a window known to be a slice, which makes the derivative cheaper.
Tensor *tensor_region(Tensor *tensor, const Layout *region);
