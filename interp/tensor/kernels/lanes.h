// The innermost loops of the eager kernels, compiled once for each CPU level.
//
// Arithmetic happens in four working types: int32, int64, float32 and float64. Elements of a
// narrower dtype are widened when they are loaded, and wrapped or rounded when they are stored.
// Except in `load` and `store`, the loops see only dense runs of a working type.
#pragma once

#include "interp/tensor/base/ops.h"
#include "interp/tensor/kernels/machine.h"

static inline DType working_type(DType dtype) {
    return dtype < DTYPE_INT32                                 ? DTYPE_INT32
           : dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16 ? DTYPE_FLOAT32
                                                               : dtype;
}

// The order of a reduction, whatever the vector width and the number of threads. A row is cut into
// blocks. Element i of a block joins lane i % REDUCE_LANES, and each lane starts at the identity.
// Then the upper half of the lanes joins the lower half until one is left, and so do the blocks.
enum { REDUCE_LANES = 32, REDUCE_BLOCK = 4096 };

// `result` may be `a` itself. Operands that the op lacks are not read.
typedef void (*LaneFunction)(void *result, const void *a, const void *b, const void *c,
                             int64_t count);

typedef struct {
    void (*load[DTYPE_COUNT])(void *run, const void *elements, int64_t stride, int64_t count);
    void (*store[DTYPE_COUNT])(void *elements, int64_t stride, const void *run, int64_t count);
    // From a working type, to a working type or to bool.
    LaneFunction cast[DTYPE_COUNT][DTYPE_COUNT];
    // By the working type of the last operand.
    LaneFunction map[OP_COUNT][DTYPE_COUNT];
    // Reduces one block to one element, by the op that joins two.
    void (*fold[OP_COUNT][DTYPE_COUNT])(void *result, const void *block, int64_t count);
} Lanes;

extern const Lanes lanes_v1, lanes_v3, lanes_v4;

static inline const Lanes *lanes_for(CpuLevel level) {
    return level == CPU_V4 ? &lanes_v4 : level == CPU_V3 ? &lanes_v3 : &lanes_v1;
}

// The loop that casts a run of `from`'s working type to one that can be stored as `to`.
static inline LaneFunction lanes_cast(const Lanes *lanes, DType from, DType to) {
    return lanes->cast[working_type(from)][to == DTYPE_BOOL ? to : working_type(to)];
}

// The binary op by which a reduction joins two values.
Op reduce_joiner(Op reduction);

// Writes the value that `joiner` leaves others unchanged by, in the working type `type`.
void reduce_identity(Op joiner, DType type, void *element);

// Joins the results of `blocks` blocks, each a dense run of `bytes` that holds `count` rows'
// values, and leaves the totals in the first.
void reduce_join_blocks(LaneFunction join, void *partials, int64_t blocks, int64_t count,
                        int64_t bytes);
