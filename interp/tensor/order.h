// The order in which axes lie in memory, for frameworks whose pointwise results keep that of their
// operands. It changes no value and no history: only which later reshapes can be views.
#pragma once

#include "interp/tensor/tensor.h"

// Whether the running op keeps the order. It is asked only if that may not be row-major. While it
// is NULL, none does.
extern bool (*keeps_order_hook)(void);

// Finds the order for the result of operands of one shape, outermost axis first. Returns false if
// it is row-major. Of two operands that disagree the first decides, but not where it is broadcast.
bool memory_order(Tensor *const *operands, int count, int *order);

// The same, but false too unless the running op keeps the order.
bool kept_order(Tensor *const *operands, int count, int *order);

// Whether axis 1 is the innermost of 4 or 5, and the others are in their own order. If so, it finds
// that order.
bool has_channels_last(Tensor *tensor, int *order);

// Whether each stride is positive and less than the one before. Such an operand gives a
// result the order that a dense one would. Not for stand-ins.
bool layout_descends(const Layout *layout);

// Axis i of the result is axis `order[i]`.
Layout layout_permuted(const Layout *layout, const int *order);
