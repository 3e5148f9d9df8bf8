// Numbers that depend on data, such as the length of `x[mask]`.
//
// The trace computes what it has recorded so far, and goes on with the answer as a symbolic number.
// Shape rules and a framework's library guard that as any other, and a call that fails such a guard
// gets a variant of the entry. But if other Python needs the number, the trace breaks.
//
// Three things *hide* who needs such a number, for they give constants: a size of 0, a size that a
// guard has fixed, and the outcome of a comparison, which may be only for an op. Then a scout goes
// over the same code, and finds the instruction at which to break. To a scout, none of those is a
// constant. The first is told that each size is at least 2, so that it meets no shortcut for empty
// tensors. If the code will not have that, a second is told the true sizes.
//
// Under PROMISE_DATA_FLOW, as in a framework's `cond`, any element that Python reads is measured,
// and it may decide anything. The trace takes the way that this call's data does. Another way is a
// variant, so a branch that is not taken is never traced or run. A scout takes the same way.
#pragma once

#include "capture/graph/graph.h"
#include "interp/vm/frame.h"

// What the next trace is told when it measures.
typedef enum {
    MEASURE_AFRESH, // what the graph gives
    MEASURE_AGAIN,  // what the trace before was told
    MEASURE_LARGE,  // the same, but never less than 2
} Measuring;

void measures_begin(Measuring how);

// Whether the last trace that measured afresh measured anything; any int below 2; and anything
// that was then hidden.
bool measured_any(void);
bool measured_any_small(void);
bool measured_any_hidden(void);

// How many times this trace has measured so far.
size_t measured_count(void);

// Before each instruction.
void measures_watch(Frame *frame);

// Whether the trace may take `ref` for a constant, now that a guard has fixed it.
bool may_forget(Ref ref);

// A hash of which decisions of the last trace were 0, or 0 if it made none.
uint64_t measured_way(void);

// The hooks of a `RecorderHost`, and those of `NumberHooks`.
bool follows_data(void);
bool measure_node(const char *op, NodeId id, Number *element);
bool is_measured(Ref ref);
void need_number(Ref ref);
bool may_be_empty(Ref ref);
