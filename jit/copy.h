// The copies that staging makes. They use only the vectors that every x86-64 has.
#pragma once

#include <stdint.h>

// Elements in rows and columns. The strides are in elements.
typedef struct {
    char *first;
    int64_t row_stride, column_stride;
} Grid;

// If `from` repeats an element along each row, up to 15 bytes past each row of `to` may be written.
void copy_grid(Grid to, Grid from, int64_t rows, int64_t columns, int64_t element_size);

// A `memcpy` that bypasses the cache. Other threads see its bytes only after a fence.
void copy_streaming(char *to, const char *from, int64_t bytes);
