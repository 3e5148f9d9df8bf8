// One CPU level's table of the loops that tiles.h describes. The including file defines TILES, the
// table's name, and VECTOR_BYTES. It has chosen an instruction set, and defines HAS_FMA if that
// has fused multiply-adds.
#pragma once

// Otherwise GCC passes some of a tile's sums from register to register inside its loop.
#ifndef __clang__
#pragma GCC optimize("no-tree-coalesce-vars", "fp-contract=off")
#endif

#include <math.h>
#include <string.h>

#include "interp/tensor/kernels/tiles.h"

// A tile's sums fill the vector registers, but for those that hold a row of the panel and a factor.
enum { PANEL_VECTORS = VECTOR_BYTES == 64 ? 4 : 2 };

// A tile fetches a line of memory for later once in this many terms.
enum { TERMS_PER_FETCH = 8 / PANEL_VECTORS };

// So many rows of a panel stay in the first-level cache while they are filled from left to right.
enum { ROWS_PER_FILL = (16 << 10) / (PANEL_VECTORS * VECTOR_BYTES) };

// How far a strip has got through its lines. Both counts are in 65536ths of a line.
typedef struct {
    const char *const *lines;
    uint32_t place, step;
} Pace;

static inline Pace pace_of(const Lines *lines, int64_t terms) {
    uint32_t fetches = terms / TERMS_PER_FETCH + 1;
    return (Pace){lines->items, 0, ((uint32_t)smaller(lines->count, fetches) << 16) / fetches};
}

static inline void fetch_next(Pace *pace) {
    __builtin_prefetch(pace->lines[pace->place >> 16], 0, 2);
    pace->place += pace->step;
}

static bool are_adjacent(const int64_t *offsets, int64_t count) {
    for (int64_t i = 1; i < count; i++)
        if (offsets[i] != offsets[0] + i)
            return false;
    return true;
}

// Integers are unsigned here, so that they wrap.
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))

#define T uint32_t
#define NAMED(name) name##_int32
#define FUSE MULTIPLY_ADD
#include "interp/tensor/kernels/tiles_template.h"

#define T uint64_t
#define NAMED(name) name##_int64
#define FUSE MULTIPLY_ADD
#include "interp/tensor/kernels/tiles_template.h"

#define T float
#define NAMED(name) name##_float32
#define FUSE fmaf
#define FUSE_INSTRUCTION "vfmadd231ps"
#include "interp/tensor/kernels/tiles_template.h"

#define T double
#define NAMED(name) name##_float64
#define FUSE fma
#define FUSE_INSTRUCTION "vfmadd231pd"
#include "interp/tensor/kernels/tiles_template.h"

const Tiles *const TILES[DTYPE_COUNT] = {
    [DTYPE_INT32] = &tiles_int32,
    [DTYPE_INT64] = &tiles_int64,
    [DTYPE_FLOAT32] = &tiles_float32,
    [DTYPE_FLOAT64] = &tiles_float64,
};
