// The innermost loops of the matrix product, compiled once for each CPU level and working type.
//
// Strides and offsets count elements.
#pragma once

#include "interp/tensor/base/dtype.h"
#include "interp/tensor/kernels/machine.h"

// The order of a matrix product. Each run of this many terms is summed from zero by fused
// multiply-adds, and the runs are added from left to right.
enum { MATMUL_DEPTH = 256 };

// A tile of the result has this many rows and one panel's columns. Its sums fill the registers.
enum { TILE_ROWS = 6 };

// The most bytes in a row of a block: one that is copied to panels, and one that is read in place.
enum { BLOCK_BYTES = 1024, IN_PLACE_BYTES = 4096 };

// How many of the right operand's rows are read side by side, or asked for ahead of their use.
enum { ROWS_IN_FLIGHT = 8 };

enum { CACHE_LINE = 64, MOST_LINES = 1024 };

// The right operand's share of one run of terms. Entry (k, j) is at `rows[k] + columns[j]`.
// ROWS_IN_FLIGHT further `rows` lead on to the top of the next panel.
typedef struct {
    const void *first;
    const int64_t *rows, *columns;
    bool are_rows_adjacent;
} Block;

// Addresses in lines of memory. There is at least one.
typedef struct {
    int64_t count;
    const char *items[MOST_LINES];
} Lines;

// One run of terms for up to TILE_ROWS rows of the result.
typedef struct {
    char *result;
    const char *a;
    char *b;
    int64_t result_stride, a_row_stride, a_depth_stride;
    int64_t rows, width, depth;
    bool is_first; // the result is set, rather than added to
} Strip;

typedef struct {
    int64_t panel_columns;
    // `strip->b` is panels, each of `depth` dense rows. Unless `source` is NULL, they are filled
    // from it on the way. The lines that are `wanted` next are fetched meanwhile, at an even pace.
    void (*multiply)(const Strip *strip, const Block *source, const Lines *wanted);
    // `strip->b` is rows that lie `b_stride` apart. Slower for each term, but it needs no copy.
    void (*multiply_in_place)(const Strip *strip, int64_t b_stride);
    // Copies the strip's share of the left operand to `space`, with a term's factors side by side.
    void (*gather_factors)(const Strip *strip, void *space);
} Tiles;

// By working type.
extern const Tiles *const tiles_v1[DTYPE_COUNT], *const tiles_v3[DTYPE_COUNT],
                                                     *const tiles_v4[DTYPE_COUNT];

static inline const Tiles *tiles_for(CpuLevel level, DType type) {
    return (level == CPU_V4 ? tiles_v4 : level == CPU_V3 ? tiles_v3 : tiles_v1)[type];
}
