// `_opcheck`: what the package `opcheck` needs from the program, in a worker or in a reproducer.
#pragma once

#include "src/shared/options.h"

// Call this once the back end has been set.
void register_opcheck_module(const Options *options);
