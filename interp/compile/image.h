// Bytecode as one run of bytes with no pointer in it, which is how the library is built into the
// program. An image is trusted, and is read only by the build that made it.
#pragma once

#include "interp/base/buffer.h"
#include "interp/compile/bytecode.h"

enum { IMAGE_ALIGNMENT = 4 };

// Appends the image of `code`, starting at the next multiple of IMAGE_ALIGNMENT, which it returns.
size_t image_save(const Bytecode *code, Buffer *out);

// The result belongs to `arena`, but its instructions and texts stay in the image.
const Bytecode *image_load(Arena *arena, const char *image);
