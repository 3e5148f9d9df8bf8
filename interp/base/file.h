// Whole files. On failure these return false and leave the reason in errno.
#pragma once

#include "interp/base/buffer.h"

// Appends the file to `contents`, but stops soon after `limit` bytes, for the caller to refuse.
bool file_read(const char *path, size_t limit, Buffer *contents);

// Readers see the old contents or the new, never a mixture.
bool file_replace(const char *path, const char *bytes, size_t size);
