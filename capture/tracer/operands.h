// Names for what lies on a frame's stack, where a trace finds it when it resumes.
#pragma once

#include "interp/vm/frame.h"

// The expression that gave the stack slot its value, as the user wrote it. The text is interned.
const char *operand_name(const Frame *frame, uint32_t slot);
