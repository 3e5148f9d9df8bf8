// Numbers that depend on data, such as the length of `x[mask]`.
//
// The trace computes what it has recorded so far, and goes on with the answer as a symbolic number.
// Shape rules and a framework's library guard that as any other, and a call that fails such a guard
// gets a variant of the entry. But if other Python needs the number, the trace breaks.
//
// A size of 0 is a constant, and a size of 1 may become one, so a trace that measures either cannot
// see who needs it. Then a scout goes over the same code, told that it is 2, and finds the
// instruction at which to break.
//
// Under PROMISE_DATA_FLOW, as in a framework's `cond`, any element that Python reads is measured,
// and it may decide anything. The trace takes the way that this call's data does. Another way is a
// variant, so a branch that is not taken is never traced or run. A scout takes the same way.
#pragma once

#include "capture/graph/graph.h"

// What the next trace is told when it measures.
typedef enum {
    MEASURE_AFRESH, // what the graph gives
    MEASURE_AGAIN,  // what the trace before was told
    MEASURE_LARGE,  // the same, but never less than 2
} Measuring;

void measures_begin(Measuring how);

// Whether the last trace that measured afresh measured anything; and any int below 2.
bool measured_any(void);
bool measured_any_small(void);

// A hash of which decisions of the last trace were 0, or 0 if it made none.
uint64_t measured_way(void);

// The hooks of a `RecorderHost`, and those of `NumberHooks`.
bool follows_data(void);
bool measure_node(const char *op, NodeId id, Number *element);
bool is_measured(Ref ref);
void need_number(Ref ref);
