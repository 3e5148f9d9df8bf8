// Shapes, and the arithmetic of layouts. Nothing here touches a tensor.
#pragma once

#include "interp/tensor/dim.h"

typedef struct {
    int rank;
    Dim sizes[LIMIT_TENSOR_RANK];
} Shape;

// `count` places along one axis: `start`, `start + step`, and so on.
typedef struct {
    Dim start, count;
    int64_t step;
} Range;

Shape layout_shape(const Layout *layout);
Dim shape_count(const Shape *shape);
Dim layout_count(const Layout *layout);
bool shape_equal(const Shape *a, const Shape *b);

// Whether a tensor may have `rank` axes. If not, fails with an error that names `op`.
bool rank_validate(const char *op, int64_t rank);

// Makes sizes that a user chose fit for a tensor, or fails with an error that names `op`.
bool shape_validate(const char *op, Shape *shape);

// Whether an axis of this size is to be broadcast to the `other`. A symbolic one is guarded to be 1
// only if the two differ. Otherwise it is for the caller to guard that they are equal.
bool size_repeats(Dim size, Dim other);

// The shape that both broadcast to, or an error that names `op`.
bool shape_broadcast(const char *op, const Shape *a, const Shape *b, Shape *result);

// Turns an axis that may count from the end into one in [0, rank), or fails.
bool axis_resolve(const char *op, int64_t axis, int rank, int *result);

// A shape as "[2, 3]", for messages: the sizes are pinned.
typedef struct {
    char text[22 * LIMIT_TENSOR_RANK + 3];
} ShapeText;
ShapeText shape_text(const Shape *shape);
ShapeText layout_text(const Layout *layout);

// Lays `shape` out in row-major order at offset 0, and returns the number of elements.
Dim layout_make_dense(Layout *layout, const Shape *shape);

// Whether the elements lie in row-major order with no gaps, at any offset.
bool layout_is_dense(const Layout *layout);

// The same, but that a no is not guarded, and may be wrong where the layout is symbolic.
bool layout_looks_dense(const Layout *layout);

// Whether no two elements share a place.
bool layout_is_one_to_one(const Layout *layout);

bool layout_is_constant(const Layout *layout);

// Keeps `ranges[i]` of each axis i. The ranges lie within the shape.
void layout_slice(Layout *layout, const Range *ranges);

typedef enum { STRIDES_FIT, STRIDES_DO_NOT_FIT, STRIDES_MAY_NOT_FIT } StrideFit;

// The same elements in the same order under `shape`, if strides can express that. Where that turns
// on the symbolic sizes, as it may when one is 1, they are guarded only if it is to be `exact`.
StrideFit layout_reshape(const Layout *layout, const Shape *shape, bool exact, Layout *result);

// The lowest and highest places that a layout with elements reaches.
void layout_bounds(const Layout *layout, Dim *lowest, Dim *highest);
