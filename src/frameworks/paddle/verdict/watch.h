// Following the constructs of a program as it is traced.
#pragma once

#include "interp/vm/frame.h"

// `at` is in the user's code, and `vm.frame` is the innermost frame. The trace is paused.
typedef void ConstructListener(const char *construct, Position at);

// From now on, tells the listener of each construct each time that it is traced.
void watch_constructs(ConstructListener *listener);

// `_constructs`, through which the oracle learns the rules and the tests read them.
void constructs_module_init(Value module);
