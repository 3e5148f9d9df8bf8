// The loop IR as LLVM IR.
#pragma once

#include <llvm-c/Core.h>

#include "jit/emitter.h"

// Adds the routine to the module, as a function for the CPU level `cpu`.
void orc_translate(LLVMModuleRef module, const Routine *routine, const char *cpu);
