// The constructs of a captured call itself: what is captured, and by which means.
#pragma once

#include "interp/vm/frame.h"

// Tells the listeners of watch.h of them, before the frame begins to run. Returns false if the call
// goes to Paddle's other converter, of which nothing is predicted.
bool tell_of_capturing(Value captured, const Frame *frame);
