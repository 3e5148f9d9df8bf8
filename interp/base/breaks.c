#include "interp/base/breaks.h"

bool (*break_hook)(BreakReason reason, const char *detail);
void (*eager_break_hook)(BreakReason reason, const char *detail);
EagerCall eager_call;
