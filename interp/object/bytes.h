// Immutable bytes. A trace guards their contents when it loads them.
#pragma once

#include "interp/object/type.h"

typedef struct {
    Object head;
    size_t size;
    char bytes[]; // terminated
} Bytes;

extern Type bytes_type;

static inline bool is_bytes(Value v) {
    return is_a(v, &bytes_type);
}

Value bytes_new(const char *bytes, size_t size);
