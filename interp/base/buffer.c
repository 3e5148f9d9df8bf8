#include "interp/base/buffer.h"

#include <stdio.h>
#include <utf8proc.h>

// Counts `count` more bytes as written, and returns where they go. A terminator always fits after.
static char *extend(Buffer *buffer, size_t count) {
    vec_reserve(buffer, buffer->count + count + 1);
    buffer->count += count;
    return buffer->items + buffer->count - count;
}

void buffer_add(Buffer *buffer, const char *bytes, size_t count) {
    if (count)
        memcpy(extend(buffer, count), bytes, count);
}

void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(Buffer *buffer, char c) {
    *extend(buffer, 1) = c;
}

void buffer_repeat(Buffer *buffer, char c, size_t count) {
    memset(extend(buffer, count), c, count);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    vsnprintf(extend(buffer, length), length + 1, format, arguments);
}

void buffer_add_code_point(Buffer *buffer, int32_t code_point) {
    utf8proc_uint8_t bytes[4];
    buffer_add(buffer, (const char *)bytes, (size_t)utf8proc_encode_char(code_point, bytes));
}

const char *buffer_text(Buffer *buffer) {
    *extend(buffer, 0) = '\0';
    return buffer->items;
}

char *buffer_take(Buffer *buffer) {
    buffer_text(buffer);
    char *text = buffer->items;
    *buffer = (Buffer){0};
    return text;
}
