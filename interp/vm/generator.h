// Generators: frames that run a little at a time, under the C code that asks for the next item.
#pragma once

#include "interp/vm/frame.h"

extern Type generator_type;

// Consumes the frame.
Value generator_new(Frame *frame);

// One step of `yield from`. `*result` is what the iterator yielded or returned.
RunStatus delegate_send(Value iterator, Value sent, Value *result);
