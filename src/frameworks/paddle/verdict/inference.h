// Which sizes of a result Paddle's static graph leaves open, as -1.
//
// For the most part they are those that Sotto's shape rules leave symbolic. This is the rest, and
// what Python then gets when it reads such a size.
#pragma once

#include "src/frameworks/paddle/verdict/step.h"

// The latest op of this translation whose result's sizes were all taken for open, because the rules
// do not vouch for them; or NULL.
extern const char *op_in_doubt;

int rank_of(Value tensor);

// A bit for each, counting from the last.
uint32_t open_axes(Value tensor);

// Before and after an instruction. Both add to the trace, which must not be paused.
void prepare_inference(Step *step);
void infer_result(const Step *step);
