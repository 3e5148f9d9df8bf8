// The parts of the `builtins` module that builtins.c gathers from other files.
#pragma once

#include "interp/object/native.h"

extern const NativeDef iteration_builtins[], io_builtins[];
