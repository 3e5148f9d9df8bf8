// Paddle's verdict is `paddle_judge`, of framework.h. This module shows how it comes about.
#pragma once

#include "interp/object/value.h"

void constructs_module_init(Value module);
