#include "interp/base/breaks.h"

void (*break_hook)(BreakReason reason, const char *detail);
