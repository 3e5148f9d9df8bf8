// Which sizes of a result Paddle's static graph leaves open, as -1.
//
// For the most part they are those that Sotto's shape rules leave symbolic. This is the rest, and
// what Python then gets when it reads such a size.
#pragma once

#include "src/frameworks/paddle/verdict/step.h"

// Before and after an instruction. Both add to the trace, which must not be paused.
void prepare_inference(Step *step);
void infer_result(const Step *step);
