// An exception in brief, for reports that have no room for its traceback.
#pragma once

#include "interp/base/position.h"
#include "interp/object/value.h"

// Such as "KeyError: 'x'". The caller frees it.
char *exception_summary(Value exception);

// The user's line that raised it, or that has the syntax error; failing that, line 0 of `file`.
Position exception_place(Value exception, const char *file);
