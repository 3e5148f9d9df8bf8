// Text under construction.
#pragma once

#include <stdarg.h>

#include "interp/base/memory.h"

// All zeroes is the empty buffer. Release it with `vec_free` or `buffer_take`.
typedef VEC(char) Buffer;

void buffer_add(Buffer *buffer, const char *bytes, size_t count);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char c);
void buffer_repeat(Buffer *buffer, char c, size_t count);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

// Appends a code point as UTF-8. Surrogates are encoded like any other.
void buffer_add_code_point(Buffer *buffer, int32_t code_point);

// The text so far, terminated. It is valid until the buffer next changes.
const char *buffer_text(Buffer *buffer);

// Empties the buffer and returns its text, which the caller frees.
char *buffer_take(Buffer *buffer);
