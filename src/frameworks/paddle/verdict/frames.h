// Which of the frames in a trace Paddle's translator sees, and how. The trace must be paused.
#pragma once

#include "interp/vm/frame.h"

// Whether it goes through this one instruction by instruction.
bool is_simulated(const Frame *frame);

// Whether its translation begins here, and so does not inline this one.
bool is_outermost(const Frame *frame);

// Whether it runs within a function that `paddle.jit.marker` has Paddle run as a static graph.
bool is_under_marker(const Frame *frame);

// Whether it is the `forward` of `Sequential`.
bool is_sequential(const Code *code);

// Paddle skips a function that has a `try` or a `with`, and translates each that it calls. That
// loses nothing if it is a *relay*: `with` blocks around `return g(x)`. Returns the place of that
// call, or 0.
uint32_t relayed_call(const Code *code);

#define SKIPPED "capture a function with try or with"
