// A recorded call as Python values.
#pragma once

#include "interp/object/value.h"

// Returns the API's name, a list of arguments and a dict of keywords, or raises SyntaxError.
// `make(name, parts)` makes what Python has no literal for, such as "Tensor".
Value parse_recorded_call(Value line, Value make);
