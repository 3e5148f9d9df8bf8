// Reductions, in the order that lanes.h defines.
//
// Long dense rows are folded one at a time. Short or strided rows, such as a matrix's columns, are
// taken many at once, with a row in each vector lane. The order is the same either way.
#include <math.h>

#include "interp/tensor/kernels/forms.h"

Op reduce_joiner(Op reduction) {
    switch (reduction) {
    case OP_SUM: return OP_ADD;
    case OP_PROD: return OP_MUL;
    case OP_MAX: return OP_MAXIMUM;
    default: return OP_MINIMUM;
    }
}

void reduce_identity(Op joiner, DType type, void *element) {
#define IDENTITY(lowest, highest) \
    (joiner == OP_MAXIMUM ? (lowest) : joiner == OP_MINIMUM ? (highest) : joiner == OP_MUL)
    switch (type) {
    case DTYPE_INT32: *(int32_t *)element = IDENTITY(INT32_MIN, INT32_MAX); break;
    case DTYPE_INT64: *(int64_t *)element = IDENTITY(INT64_MIN, INT64_MAX); break;
    case DTYPE_FLOAT32: *(float *)element = IDENTITY(-INFINITY, INFINITY); break;
    default: *(double *)element = IDENTITY(-INFINITY, INFINITY); break;
    }
#undef IDENTITY
}

void reduce_join_blocks(LaneFunction join, void *partials, int64_t blocks, int64_t count,
                        int64_t bytes) {
    while (blocks > 1) {
        int64_t upper = blocks / 2;
        blocks -= upper;
        join(partials, partials, (char *)partials + blocks * bytes, NULL, upper * count);
    }
}

typedef struct {
    Rows rows;
    Op joiner;
    DType type;
    LaneFunction join;
    int64_t blocks;
    char *partials; // [blocks][rows], in the working type
} Reduction;

static void *partial(const Reduction *reduction, int64_t block, int64_t row) {
    int64_t place = block * reduction->rows.starts.count + row;
    return reduction->partials + place * dtype_size(reduction->type);
}

static int64_t block_length(const Reduction *reduction, int64_t block) {
    return smaller(REDUCE_BLOCK, reduction->rows.length - block * REDUCE_BLOCK);
}

static void fold_along(void *context, int64_t part, int64_t begin, int64_t end) {
    const Reduction *reduction = context;
    Run space[REDUCE_BLOCK / RUN_LENGTH];
    for (int64_t item = begin; item < end; item++) {
        int64_t row = item / reduction->blocks, block = item % reduction->blocks;
        int64_t count = block_length(reduction, block);
        Walk walk;
        walk_row(&walk, &reduction->rows, row);
        const void *run = count ? walk_read(&walk, block * REDUCE_BLOCK, count, space) : space;
        walk.lanes->fold[reduction->joiner][reduction->type](partial(reduction, block, row), run,
                                                             count);
    }
}

// One block of each of `count` rows.
typedef struct {
    const Reduction *reduction;
    int64_t block, row, count;
    Run identities;
} Band;

static void fold_lane(const Band *band, int64_t lane, void *totals) {
    const Reduction *reduction = band->reduction;
    const Rows *rows = &reduction->rows;
    Walk column = rows->starts;
    Run space;
    const void *so_far = &band->identities;
    for (int64_t i = lane; i < block_length(reduction, band->block); i += REDUCE_LANES) {
        int64_t offset = (band->block * REDUCE_BLOCK + i) * rows->stride;
        column.first = rows->starts.first + offset * column.element_size;
        reduction->join(totals, so_far, walk_read(&column, band->row, band->count, &space), NULL,
                        band->count);
        so_far = totals;
    }
}

// Joins lanes `lane`, `lane + step`, and so on. Lanes that get no element would change nothing.
static void fold_lanes(const Band *band, int64_t lane, int64_t step, void *totals) {
    if (step == REDUCE_LANES || lane + step >= block_length(band->reduction, band->block)) {
        fold_lane(band, lane, totals);
        return;
    }
    Run upper;
    fold_lanes(band, lane, 2 * step, totals);
    fold_lanes(band, lane + step, 2 * step, &upper);
    band->reduction->join(totals, totals, &upper, NULL, band->count);
}

static int64_t band_count(const Reduction *reduction) {
    return divide_up(reduction->rows.starts.count, RUN_LENGTH);
}

static void fold_across(void *context, int64_t part, int64_t begin, int64_t end) {
    Band band;
    const Reduction *reduction = band.reduction = context;
    int64_t rows = reduction->rows.starts.count, bands = band_count(reduction), identity;
    int64_t width = bands > 1 ? divide_up(rows, bands) : rows;
    reduce_identity(reduction->joiner, reduction->type, &identity);
    reduction->rows.starts.lanes->load[reduction->type](&band.identities, &identity, 0, width);
    for (int64_t item = begin; item < end; item++) {
        band.block = item / bands;
        band.row = item % bands * width;
        band.count = smaller(width, rows - band.row);
        fold_lanes(&band, 0, 1, partial(reduction, band.block, band.row));
    }
}

static bool is_better_across(const Rows *rows) {
    const Walk *starts = &rows->starts;
    if (starts->count < 16 || rows->length == 0)
        return false;
    int last = starts->rank - 1;
    return rows->length < REDUCE_LANES / 2 ||
           (starts->shape[last] >= 8 && llabs(starts->strides[last]) < llabs(rows->stride));
}

void run_reduce(const KernelCall *call, const Walk *result) {
    Reduction reduction;
    rows_of(&reduction.rows, &call->operands[0]);
    int64_t rows = result->count, length = reduction.rows.length;
    reduction.joiner = reduce_joiner(call->op);
    reduction.type = working_type(result->dtype);
    reduction.join = result->lanes->map[reduction.joiner][reduction.type];
    reduction.blocks = length ? divide_up(length, REDUCE_BLOCK) : 1;
    int64_t bytes = rows * (int64_t)dtype_size(reduction.type);
    bool is_direct = reduction.blocks == 1 && reduction.type == result->dtype;
    reduction.partials = is_direct ? result->first : xcalloc(reduction.blocks, bytes);

    int64_t work = smaller(length, REDUCE_BLOCK);
    if (is_better_across(&reduction.rows))
        parallel_for(fold_across, &reduction, band_count(&reduction) * reduction.blocks,
                     work * smaller(rows, RUN_LENGTH));
    else
        parallel_for(fold_along, &reduction, rows * reduction.blocks, work);

    if (!is_direct) {
        reduce_join_blocks(reduction.join, reduction.partials, reduction.blocks, rows, bytes);
        walk_write(result, 0, rows, reduction.partials);
        free(reduction.partials);
    }
}
