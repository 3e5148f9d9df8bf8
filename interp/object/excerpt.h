// Quoting the user's code in a message.
#pragma once

#include "interp/base/buffer.h"
#include "interp/object/code.h"

// Appends the text of `span` on one line: trimmed, with one space for each run of white space.
void source_add_span(const Source *source, Span span, Buffer *out);
