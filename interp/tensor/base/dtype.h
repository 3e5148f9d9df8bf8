// Element types.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// X(constant, name, bytes)
#define DTYPES(X)              \
    X(BOOL, "bool", 1)         \
    X(UINT8, "uint8", 1)       \
    X(INT8, "int8", 1)         \
    X(INT16, "int16", 2)       \
    X(INT32, "int32", 4)       \
    X(INT64, "int64", 8)       \
    X(FLOAT16, "float16", 2)   \
    X(BFLOAT16, "bfloat16", 2) \
    X(FLOAT32, "float32", 4)   \
    X(FLOAT64, "float64", 8)

// clang-format off
#define X(constant, name, bytes) DTYPE_##constant,
typedef enum { DTYPES(X) DTYPE_COUNT } DType;
#undef X
// clang-format on

// Sets of dtypes, one bit for each.
enum {
    DTYPES_BOOL = 1 << DTYPE_BOOL,
    DTYPES_INTEGER = (1 << DTYPE_FLOAT16) - (1 << DTYPE_UINT8),
    DTYPES_FLOAT = (1 << DTYPE_COUNT) - (1 << DTYPE_FLOAT16),
    DTYPES_BITS = DTYPES_BOOL | DTYPES_INTEGER,
    DTYPES_NUMBER = DTYPES_INTEGER | DTYPES_FLOAT,
    DTYPES_ALL = DTYPES_BOOL | DTYPES_NUMBER,
};

static inline bool dtype_is_float(DType dtype) {
    return dtype >= DTYPE_FLOAT16;
}

static inline size_t dtype_size(DType dtype) {
#define X(constant, name, bytes) bytes,
    static const unsigned char sizes[] = {DTYPES(X)};
#undef X
    return sizes[dtype];
}

static inline const char *dtype_name(DType dtype) {
#define X(constant, name, bytes) name,
    static const char *const names[] = {DTYPES(X)};
#undef X
    return names[dtype];
}
