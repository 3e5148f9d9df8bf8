// The trace in progress, as an observer may see it. Nothing here adds to the tape or the graph.
//
// Call these between `trace_pause` and `trace_continue`. Results are lent until the trace goes on.
#pragma once

#include "capture/observer.h"

const Tape *traced_tape(void);
const Graph *traced_graph(void);

// The load that led to an object from outside, or 0 if there was none.
Ref traced_ref(const Object *object);

// The ref that stands for the number `ref` if that is symbolic, and otherwise 0.
Ref traced_symbol(Ref ref);

// The stand-in of a tensor object, or its real tensor if no op has taken it yet.
const Tensor *traced_tensor(const Object *object);

// The stand-in for one of the graph's inputs. Unless `name` is NULL, appends where it came from.
const Tensor *traced_input(uint32_t index, Buffer *name);

// Appends an expression for what is changed, such as `self.steps` or `cache['k']`.
void traced_place(const Change *change, Buffer *out);
