// Paths, as the system takes them.
#pragma once

#include "interp/object/type.h"

// `os.fspath`: a string or bytes.
Value path_of(Value path_like);

// Bytes with no null among them, which `path_text` lends as a C string.
Value path_encode(Value path_like);
const char *path_text(Value encoded);
