// Numbers that a trace knows without running its graph.
//
// Programs often put sizes in a tensor and take them out again, as in `x[: paddle.shape(x)[0] //
// 2]`. Such an element comes from Python's ints by copies and simple arithmetic, so the tape can
// compute it. Reading it is then no break, and a size that is symbolic stays so. Generated
// graphs pass their constants the same way, floats included.
#pragma once

#include "capture/graph/graph.h"

// Finds the element of an operand with this row-major index, or returns false. Either way
// it may add guards.
bool known_element(const Graph *graph, const Operand *operand, int64_t index, Number *element);
