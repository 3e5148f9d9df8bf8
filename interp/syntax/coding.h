// Coding comments (PEP 263): one on the first or second line of a file names its encoding.
#pragma once

#include "interp/base/arena.h"
#include "interp/syntax/diagnostic.h"

// Returns a terminated copy of a file's bytes in `arena`, converted to UTF-8 if they name another
// encoding, and updates `*size`. On failure, fills in `diagnostic` and copies them as they are.
const char *decode_source(Arena *arena, const char *bytes, size_t *size, Diagnostic *diagnostic);
