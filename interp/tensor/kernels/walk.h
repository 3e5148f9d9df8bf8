// An array's elements in row-major order, whatever its strides.
//
// Kernels take elements a run at a time, in their working type (see lanes.h). So dtypes and strides
// are dealt with here, and nowhere else.
#pragma once

#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/kernels/lanes.h"

enum { RUN_LENGTH = 1024 };

// Room for a run of any working type.
typedef struct {
    _Alignas(64) char bytes[RUN_LENGTH * sizeof(double)];
} Run;

// Axes of size 1 are dropped, and neighbours that step as one are merged. The rank is at least 1.
typedef struct {
    const Lanes *lanes;
    char *first;
    DType dtype;
    int rank;
    int64_t count, element_size;
    int64_t shape[LIMIT_TENSOR_RANK], strides[LIMIT_TENSOR_RANK];
} Walk;

// Walks the array's axes from `begin` up to `end`, with its other indices at 0.
void walk_between(Walk *walk, const Array *array, int begin, int end);

static inline void walk_axes(Walk *walk, const Array *array, int rank) {
    walk_between(walk, array, 0, rank);
}

static inline void walk_all(Walk *walk, const Array *array) {
    walk_axes(walk, array, array->layout->rank);
}

// Walks `count` elements that are `stride` apart.
void walk_line(Walk *walk, void *first, DType dtype, int64_t count, int64_t stride);

// The address of the element at row-major `place`.
char *walk_address(const Walk *walk, int64_t place);

// How far each of `count` elements, from `start` on, is from the first.
void walk_offsets(const Walk *walk, int64_t start, int64_t count, int64_t *offsets);

// Returns `count` elements, from `start` on, as a dense run: where they lie if they are one
// already, and otherwise copied to `space`.
const void *walk_read(const Walk *walk, int64_t start, int64_t count, void *space);

// The same, cast to `type`, a working type. `count` is at most RUN_LENGTH.
const void *walk_read_as(const Walk *walk, int64_t start, int64_t count, DType type, void *space);

void walk_write(const Walk *walk, int64_t start, int64_t count, const void *run);

// The same, for a run of the working type `type`. `count` is at most RUN_LENGTH.
void walk_write_as(const Walk *walk, int64_t start, int64_t count, DType type, const void *run);

// Casts each element of `from` to its place in `to`.
void walk_copy(const Walk *to, const Walk *from);

static inline int64_t array_size(const Array *array, int from_end) {
    return array->layout->shape[array->layout->rank - from_end].unguarded;
}

static inline int64_t array_stride(const Array *array, int from_end) {
    return array->layout->strides[array->layout->rank - from_end].unguarded;
}
