// Running a generated kernel.
//
// A kernel does a patch of rows and columns, and is told all else through its arguments. A launch
// does the rest: it fills in symbolic sizes, merges axes that step as one, walks any further axes,
// and shares the patches among threads. So one kernel serves many shapes and ranks.
#pragma once

#include "capture/graph/schedule.h"
#include "jit/fuse.h"
#include "jit/ir.h"

// The arguments that every kernel has. Scratch memory is SCRATCH_HEADER bytes, and then rows that
// are PITCH bytes apart, each with room for a whole vector past its last column.
enum { ARGUMENT_ROWS, ARGUMENT_COLUMNS, ARGUMENT_SCRATCH, ARGUMENT_PITCH, FIXED_ARGUMENTS };
enum { VECTOR_ROOM = 64, SCRATCH_HEADER = MAX_OPERANDS * VECTOR_ROOM };

// Each access has three arguments. The row stride is in bytes, and the column stride in elements.
enum { ACCESS_ADDRESS, ACCESS_ROW_STRIDE, ACCESS_COLUMN_STRIDE, ACCESS_ARGUMENTS };

// A node's buffer, which the kernel loads from or stores to.
typedef struct {
    NodeId node;
    bool is_store;
    int64_t element_size;
    uint32_t argument; // its first
    Layout view;
    // On this run, over the launch's merged axes.
    int64_t offset, strides[LIMIT_TENSOR_RANK + 1];
} Access;

// A symbolic `fill`. The argument is the address of its element.
typedef struct {
    const Node *node;
    uint32_t argument;
    int64_t element;
} Scalar;

typedef struct {
    GroupKind kind;
    const Node *root;
    KernelCode code;
    Layout loops;
    VEC(Access) accesses; // the root's is the last
    VEC(Scalar) scalars;
    VEC(int64_t) arguments;
    bool needs_scratch;
    int64_t scratch_rows;
    int64_t work; // for each element, as `parallel_parts` counts it

    bool is_symbolic;
    int rank; // at least 2, from the first run on
    int64_t shape[LIMIT_TENSOR_RANK + 1], rows;
} Launch;

// The launch must outlive the step, and needs its `code` only by the time that the step runs.
Step step_for_launch(Launch *launch);

void launch_free(Launch *launch);
