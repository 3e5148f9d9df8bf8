// What Paddle guards.
//
// It guards more than Sotto of what the user's code handles: all of a value, once any of it is
// used, and objects by their identity. And it guards nothing of what goes on inside its own ops.
#pragma once

#include "capture/tape.h"
#include "src/frameworks/paddle/verdict/step.h"

// These two add to the trace, which must not be paused. The second also sets `has_symbols`.
void guard_whole(Value v);
void guard_operands(Step *step);

// Says whether what the tape gains from now on comes from inside one of Paddle's ops.
void mark_tape(bool is_opaque);

// Takes out of the finished tape all that is Sotto's concern alone.
void keep_paddles_guards(Tape *tape);

// Whether the trace reached this load through a NumPy array.
bool is_within_array(Ref load);
