// Routines: composites whose steps depend on their sizes, such as a loop over time, as one op.
//
// A routine is a pure function of two tensors and some sizes. Autograd sees one step, whose
// derivative is again a routine: it runs the function afresh and differentiates that. Where the
// sizes that steer it are constants, a trace records its steps, so that they fuse. Otherwise the
// graph has one node, which runs them with the eager kernels. The bits are the same either way.
//
// An opaque routine is always one node, so it may read elements and call foreign code. If autograd
// cannot follow it, it names an adjoint: a second function, which is its first derivative.
#pragma once

#include "interp/tensor/history.h"

enum { ROUTINE_OPAQUE = -1 }; // as `steering`

typedef struct Routine Routine;
struct Routine {
    const char *module, *name; // these outlive it
    const char *adjoint;       // NULL, or a name in the module; its `b` is the result's gradient
    int steering;              // how many of the sizes, from the first, decide its steps
    // Returns a result of any shape. `is_kernel` says that a graph is running it.
    Tensor *(*run)(const Routine *self, Tensor *a, Tensor *b, const Shape *sizes, bool is_kernel);
};

// The result has one axis, of `count` elements, and so has `a`. No gradient flows to `b`. There is
// at least one size.
Tensor *tensor_routine(const Routine *routine, Tensor *a, Tensor *b, const Shape *sizes,
                       DType dtype, Dim count);

// Nodes and histories describe a call in their `region`, so that its sizes may be symbolic.
const Routine *routine_of(const Layout *call);

// How many times the routine is differentiated in this call.
int64_t routine_order(const Layout *call);

// The gradient of `a`, given that of the call's result.
Tensor *routine_derivative(const Layout *call, Tensor *a, Tensor *b, Tensor *gradient);
