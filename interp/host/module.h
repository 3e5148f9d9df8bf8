// The module `_host`: what the bridge needs of Sotto that Python cannot say.
#pragma once

#include "interp/object/native.h"

// Its functions for arrays (arrays.c).
extern const NativeDef host_array_functions[];
// `_workers` (workers.c).
void workers_module_init(Value module);
