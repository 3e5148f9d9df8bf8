// Strings: immutable UTF-8, in which surrogates may appear.
#pragma once

#include "interp/base/buffer.h"
#include "interp/object/barrier.h"

typedef struct {
    Object head;
    size_t length, size; // in code points and in bytes; equal for ASCII
    int64_t hash;        // 0 until it is first needed
    char bytes[];        // terminated
} Str;

extern Type str_type;

static inline bool is_str(Value v) {
    return is_a(v, &str_type);
}

// Guards the contents.
static inline Str *as_str(Value v) {
    if (UNLIKELY(v.ref))
        barriers->pin(v);
    return as_object(v);
}

// Lends the text.
static inline const char *str_text(Value v) {
    return as_str(v)->bytes;
}

// These trust their input to be well formed.
Value str_new(const char *bytes, size_t size);
Value str_from_text(const char *text);
Value str_from_buffer(Buffer *buffer); // empties the buffer
Value str_from_code_point(int32_t code_point);

// For bytes from the system, such as a path, and for messages: an ill-formed byte becomes a
// surrogate, as with Python's "surrogateescape".
Value str_from_system(const char *text);
Value str_printf(const char *format, ...) PRINTF_LIKE(1, 2);

// Lends the one exact string with this text, which lives as long as the process.
Value str_intern(const char *text);

#define NAME(text)                    \
    __extension__({                   \
        static Value name_;           \
        if (UNLIKELY(is_null(name_))) \
            name_ = str_intern(text); \
        name_;                        \
    })

int64_t str_compute_hash(Str *str);

// The same in every run.
static inline int64_t str_hash(Str *str) {
    return LIKELY(str->hash) ? str->hash : str_compute_hash(str);
}

static inline bool str_equal(const Str *a, const Str *b) {
    return a == b || (a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0);
}

// Concatenates `count` strings.
Value str_concat(const Value *parts, size_t count);

// What `ascii` does to the result of `repr`.
Value str_escape_non_ascii(Value text);
