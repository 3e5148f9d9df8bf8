// Bytes and bytearrays. A trace guards their contents when it loads them.
#pragma once

#include "interp/base/buffer.h"
#include "interp/object/type.h"

typedef struct {
    Object head;
    size_t size;
    char bytes[]; // terminated
} Bytes;

extern Type bytes_type, bytearray_type;

static inline bool is_bytes(Value v) {
    return is_a(v, &bytes_type);
}

static inline bool is_bytes_like(Value v) {
    return is_bytes(v) || is_a(v, &bytearray_type);
}

Value bytes_new(const char *bytes, size_t size);
Value bytes_from_buffer(Buffer *buffer); // empties the buffer

// What `bytes(source)` makes of a bytes-like object or an iterable of ints.
Value bytes_from_object(Value source);

// Lends the terminated contents of a bytes or a bytearray. Those of a bytearray last only until
// Python code next runs.
const char *bytes_contents(Value v, size_t *size);
