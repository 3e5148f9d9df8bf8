// What kind of value Python needed when a trace broke, for that decides how to do without it.
#pragma once

#include "interp/vm/frame.h"

// For a break on a tensor's value in an instruction of `blamed`: "a parameter" that is tested as it
// is, "a setting" that the call does not compute, "a size or a constant" that it has put in a
// tensor, "an array" that is none of those, or else NULL. Call it while the trace is paused.
const char *kind_of_needed_value(const Frame *blamed, bool is_branch);
