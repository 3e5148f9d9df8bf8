// What a program asserts about the capture of one function, and checking it.
#pragma once

#include "capture/entry.h"

// Bits of `Code.promises`.
enum {
    PROMISE_NO_FALLBACK = 1,
    // Paddle's `check_no_breakgraph`, which forgives a tensor branch or an outside iterator in the
    // marked function itself.
    PROMISE_NO_BREAK = 2,
    // Each call that a trace makes of it is a break.
    PROMISE_BREAK = 4,
};

// These raise if a frame from the innermost down to `base` promised that this would not happen.
bool check_break_allowed(const Entry *entry, const Frame *base);
bool check_fallback_allowed(FallbackReason reason, const Frame *base);
