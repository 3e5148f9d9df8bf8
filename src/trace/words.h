// The values of a trace in a reader's words. Those of the tape come from capture/explain.h.
//
// This runs no Python code and passes no barrier, so it reads containers' private fields. During a
// trace, call it only while the trace is paused.
#pragma once

#include "src/trace/story.h"

// A translation's symbols are named s0, s1, ... in the order that they are shown.
void words_forget_symbols(void);
void words_free(void);

// A value of the trace in progress.
const Shown *show_traced(Value v);

// A value outside any trace.
void add_value(Buffer *out, Value v);

// As `f32[s0,4]`. The sizes refer to `tape`.
void add_tensor_type(Buffer *out, DType dtype, const Layout *layout, const Tape *tape);
void add_sizes(Buffer *out, const Layout *layout, const Tape *tape);

// A number whose ref, if any, is one of `tape`.
void add_number(Buffer *out, Number number, const Tape *tape);

// Whether a value that was shown stood for this node.
bool was_node_shown(NodeId node);

// As `s0 = x.shape[0]`, or NULL if no symbol for `ref` was shown.
const char *symbol_text(const Tape *tape, Ref ref);

// Whether the guard is about how Python finds things, and not about the program's own data.
bool is_routine_guard(const Tape *tape, Ref ref, bool is_in_library);
