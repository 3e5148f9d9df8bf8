// The module `_storing`: what lib/_formats needs in C, to replace a file whole and to check one.
#pragma once

#include "interp/object/value.h"

void storing_module_init(Value module);
