// Running a generated kernel.
//
// A kernel does a patch of rows and columns, and is told all else through its arguments. A launch
// does the rest: it fills in symbolic sizes, merges axes that step as one, walks any further axes,
// and shares the patches among threads. So one kernel serves many shapes and ranks.
//
// Kernels load and store only neighbouring elements. What lies otherwise in memory is *staged*: the
// launch copies it, a patch at a time, to or from a buffer that stays in the cache.
#pragma once

#include "capture/graph/schedule.h"
#include "jit/fuse.h"
#include "jit/ir.h"

// How a kernel goes through its patch. The last two are for short rows.
typedef enum {
    STYLE_PLAIN, // a row at a time, masking the vector that holds its end
    STYLE_FLAT,  // as one long row, so what is broadcast must be staged in full
    // In tiles of as many rows as a vector has lanes, so that one vector holds a value for each
    // row. Nothing is masked: the kernel runs past the last row and the last column.
    STYLE_TILED,
} Style;

// How the root's elements bypass the cache, if they do. A tiled kernel can stream only whole rows
// of whole vectors, and otherwise leaves it to the copy out of a staging buffer.
typedef enum { STREAM_NOTHING, STREAM_BY_KERNEL, STREAM_BY_COPY } Streaming;

// The arguments that every kernel has. Scratch memory is SCRATCH_HEADER bytes, and then rows that
// are PITCH bytes apart. A reduction of columns joins ROUNDS rows to each row of totals: its own,
// and those that follow at steps of REDUCE_LANES.
enum {
    ARGUMENT_ROWS,
    ARGUMENT_COLUMNS,
    ARGUMENT_ROUNDS,
    ARGUMENT_SCRATCH,
    ARGUMENT_PITCH,
    FIXED_ARGUMENTS,
};
enum { VECTOR_ROOM = 64, SCRATCH_HEADER = MAX_OPERANDS * VECTOR_ROOM };

// A row of scratch memory has room for a whole vector past its last column.
static inline int64_t scratch_pitch(int64_t columns) {
    return (columns * (int64_t)sizeof(double) / VECTOR_ROOM + 2) * VECTOR_ROOM;
}

// Each access has two arguments. The stride is in bytes.
enum { ACCESS_ADDRESS, ACCESS_ROW_STRIDE, ACCESS_ARGUMENTS };

// What one load or store of an access takes.
typedef enum {
    REACH_ONE,    // the one element that a row has
    REACH_ALONG,  // a vector along a row
    REACH_ACROSS, // a vector with the one element of each row of a tile
} Reach;

// Launches have an axis of size 1 before the loops' own.
enum { MOST_AXES = LIMIT_TENSOR_RANK + 1 };

// A node's buffer, which the kernel loads from or stores to.
typedef struct {
    NodeId node;
    bool is_store;
    Reach reach;
    int64_t element_size;
    uint32_t argument; // its first
    Layout view;

    // On this run, in elements, over the launch's merged axes.
    int64_t offset, strides[MOST_AXES];
    int64_t furthest; // from `offset`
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
    Style style;
    int lanes;
    Streaming streaming;
    Layout loops;
    VEC(Access) accesses; // the root's is the last
    VEC(Scalar) scalars;
    VEC(int64_t) arguments;
    bool needs_scratch;
    int64_t scratch_rows;
    int64_t work; // for each element, as `parallel_parts` counts it
    bool is_symbolic;

    // From the first run on. The last two axes are the patches' rows and columns.
    int rank;
    int64_t shape[MOST_AXES];
    int64_t planes;   // iterations of the axes before those
    bool is_one_call; // `arguments` describe all the work, and there is too little to share
} Launch;

// The launch must outlive the step, and needs its `code` only by the time that the step runs.
Step step_for_launch(Launch *launch);

void launch_free(Launch *launch);
