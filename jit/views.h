// Reasoning about layouts, for every value that their symbolic sizes may take.
//
// A view is a Layout over a kernel's loop axes: it says which element of a node each iteration
// sees. A yes from these functions is a proof. Hints serve only to choose between right answers.
#pragma once

#include "capture/graph/schedule.h"
#include "interp/tensor/dim.h"

// The number of elements when the graph was traced.
int64_t count_hint(const Layout *layout);

// The same elements without the axes of size 1.
Layout view_squeezed(const Layout *layout);

bool shapes_equal(const Layout *a, const Layout *b);
bool views_equal(const Layout *a, const Layout *b);

// Whether nothing in the layout is symbolic.
bool view_is_static(const Layout *layout);

// Whether every iteration sees the same element.
bool view_is_uniform(const Layout *view);

// Whether the view does not change along its last axis. True if it has none.
bool view_is_per_row(const Layout *view);

// Whether the view has outer axes, and changes along none of them.
bool view_is_one_row(const Layout *view);

// Whether the view sees each element of the dense layout `node` exactly once.
bool view_covers(const Layout *view, const Layout *node);

// Iterations see a node, whose dense layout is `node`, through `view`, and each element of the node
// is computed from its place in `operand`. Finds the view through which they see that operand.
// Returns false if there is none, or none can be proved.
bool view_compose(const Layout *view, const Layout *node, const Layout *operand, Layout *result);

void view_append_axis(Layout *view, Dim size, Dim stride);
void view_move_last_axis(Layout *view, int place);
