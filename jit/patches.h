// What the files of a launch share. launch.c finds the axes, share.c cuts them into patches for
// threads, and patches.c runs the kernel on one patch.
#pragma once

#include "interp/tensor/kernels/machine.h"
#include "jit/launch.h"

enum {
    // Each member has its operands to load, and a result to store.
    MOST_ACCESSES = MOST_MEMBERS * (MAX_OPERANDS + 1),
    // It may also call two functions.
    MOST_ARGUMENTS = FIXED_ARGUMENTS + MOST_ACCESSES * ACCESS_ARGUMENTS + 2 * MOST_MEMBERS,
};

static inline int64_t rows_in(const Launch *launch) {
    return launch->shape[launch->rank - 2];
}

static inline int64_t columns_in(const Launch *launch) {
    return launch->shape[launch->rank - 1];
}

static inline int64_t row_stride_of(const Launch *launch, const Access *access) {
    return access->strides[launch->rank - 2];
}

static inline int64_t column_stride_of(const Launch *launch, const Access *access) {
    return access->strides[launch->rank - 1];
}

static inline int64_t round_up(int64_t count, int64_t unit) {
    return divide_up(count, unit) * unit;
}

// The work of one call of a kernel.
typedef struct {
    int64_t plane, row, column; // where it starts
    int64_t rows, columns;
    int64_t rounds;  // more than 1 only if nothing is staged
    bool is_cut_row; // its rows are neighbouring pieces of one row
    // Where a shared reduction's totals go, `totals_stride` elements to a row.
    char *totals;
    int64_t totals_stride;
} Patch;

// Whether the kernel can use the access where it lies, in any patch of neighbouring rows.
bool is_always_direct(const Launch *launch, const Access *access);

bool stages_nothing(const Launch *launch);

// The memory that one thread works in.
typedef struct {
    int64_t scratch_bytes;
    int64_t staged_elements; // of each access
    int64_t bytes;
} Room;

// Room for patches of up to this size.
Room room_for(const Launch *launch, int64_t rows, int64_t columns);

// What a staging buffer holds. A bias, which each patch reads, is then copied only once.
typedef struct {
    const char *source;
    int64_t rows, columns;
} Staged;

// One thread's state.
typedef struct {
    const Launch *launch;
    const Room *room;
    char *memory;
    int64_t arguments[MOST_ARGUMENTS];
    Staged staged[MOST_ACCESSES];
} Worker;

// `memory` has `room->bytes`.
void worker_start(Worker *worker, const Launch *launch, const Room *room, char *memory);
void worker_run(Worker *worker, const Patch *patch);
void worker_finish(const Worker *worker);

// Runs all of a launch whose arguments are filled in. Returns false if memory runs out.
bool share_among_threads(const Launch *launch, void *root_buffer);
