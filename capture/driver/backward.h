// The backward passes of captured functions, as compiled graphs.
//
// When an eager pass comes to histories that a program made, autograd offers them as a stretch (see
// interp/tensor/stretch.h). Its derivatives are recorded, by running their ordinary rules on
// stand-ins, and compiled. The result serves each later stretch of the same structure. As in a
// trace, sizes are constants at first, and those that cause a miss become symbolic.
#pragma once

#include "interp/tensor/stretch.h"

// The `stretch_hook`. Each stretch that it declines is recorded as a fallback.
bool backward_run(Stretch *stretch);

void backward_cache_clear(void);
