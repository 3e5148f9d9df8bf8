// How long a loop may be unrolled, and which loop to cut when a trace has grown too long.
//
// Each call pays only for the instructions of its own function, and the library pays nothing. So a
// model is not charged for its depth, while a loop that goes round and round soon runs out.
#pragma once

#include "interp/vm/frame.h"

// Charges the innermost frame for the instruction that it is about to run, and returns false if it
// must not go round again. `step` counts from 1 the instructions that a trace can stop before, and
// is 0 for one under C code.
bool budget_spend(const Frame *frame, int64_t step);

// The step that ended the first turn of the innermost loop of the user's that is still running and
// has taken most of these `steps`, or 0 if there is none.
int64_t budget_step_to_cut(int64_t steps);

// Called at the end of each trace.
void budget_forget(void);
