#include "interp/object/hooks.h"

ProgramHooks program_hooks;
