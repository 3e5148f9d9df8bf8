// Places in source text.
#pragma once

#include <stdint.h>

// Lines count from 1. Columns count code points from 0, and `end_column` is exclusive.
typedef struct {
    uint32_t line, column, end_line, end_column;
} Span;

// A span in a file. Both names are interned for the life of the process.
typedef struct {
    const char *file, *function;
    Span span;
} Position;
