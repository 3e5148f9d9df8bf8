#include "interp/vm/hooks.h"

ProgramHooks program_hooks;
