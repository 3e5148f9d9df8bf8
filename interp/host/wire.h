// Messages as bytes, in version 2 of the format of CPython's `marshal`.
//
// A message is made of None, bools, numbers, strings, bytes, tuples and lists, all exact.
#pragma once

#include "interp/base/buffer.h"
#include "interp/object/value.h"

void wire_write(Buffer *out, Value message);

// Returns null, with no exception, for what is not a message.
Value wire_read(const char *bytes, size_t size);
