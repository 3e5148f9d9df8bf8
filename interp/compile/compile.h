// Source text to bytecode.
#pragma once

#include "interp/compile/bytecode.h"
#include "interp/syntax/diagnostic.h"
#include "interp/syntax/mode.h"

// Compiles UTF-8 source as it was saved: a byte order mark and any kind of line ending are fine.
// The result belongs to `arena`. On failure, returns NULL and fills in `diagnostic`.
const Bytecode *compile_source(Arena *arena, const char *source, size_t size, CompileMode mode,
                               Diagnostic *diagnostic);
