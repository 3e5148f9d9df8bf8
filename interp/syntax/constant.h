// Values that are known before a program runs. They own nothing: their parts live in an arena.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Bytecode Bytecode;

typedef enum {
    CONSTANT_NONE,
    CONSTANT_TRUE,
    CONSTANT_FALSE,
    CONSTANT_ELLIPSIS,
    CONSTANT_INT,       // `integer`
    CONSTANT_BIG_INT,   // `text`: an optional minus sign and digits, in base `base`
    CONSTANT_FLOAT,     // `real`
    CONSTANT_IMAGINARY, // `real`, times i
    CONSTANT_STR,       // `text`: UTF-8, in which surrogates may appear
    CONSTANT_BYTES,     // `text`
    CONSTANT_TUPLE,     // `tuple`
    CONSTANT_CODE,      // `code`
} ConstantKind;

typedef struct Constant {
    ConstantKind kind;
    union {
        int64_t integer;
        double real;
        struct {
            const char *bytes; // terminated, though it may also contain NUL
            size_t size;
            int base;
        } text;
        struct {
            const struct Constant *items;
            size_t count;
        } tuple;
        const Bytecode *code;
    };
} Constant;

static inline bool constant_has_text(Constant constant) {
    return constant.kind == CONSTANT_BIG_INT || constant.kind == CONSTANT_STR ||
           constant.kind == CONSTANT_BYTES;
}

// Whether `integer` holds all of it, if only as bits.
static inline bool constant_is_word(Constant constant) {
    return constant.kind == CONSTANT_INT || constant.kind == CONSTANT_FLOAT ||
           constant.kind == CONSTANT_IMAGINARY;
}
