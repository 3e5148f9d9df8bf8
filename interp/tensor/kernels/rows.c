// Ops that go through each row from left to right: locate, scan, sort, gather and scatter.
//
// They compute in int64 or float64, which hold every dtype's values exactly.
#include <math.h>

#include "interp/tensor/kernels/forms.h"

typedef union {
    int64_t i;
    uint64_t wrapping;
    double f;
} Wide;

// Computes one row of the result from that row of each operand.
typedef void (*RowFunction)(Op op, const Walk *result, const Walk *operands);

typedef struct {
    Op op;
    RowFunction function;
    const Walk *result;
    int64_t result_length;
    Rows operands[MAX_OPERANDS];
} RowLoop;

static void row_range(void *context, int64_t part, int64_t begin, int64_t end) {
    const RowLoop *loop = context;
    for (int64_t row = begin; row < end; row++) {
        Walk result, operands[MAX_OPERANDS];
        walk_line(&result, walk_address(loop->result, row * loop->result_length),
                  loop->result->dtype, loop->result_length, 1);
        for (int i = 0; i < op_info[loop->op].operand_count; i++)
            walk_row(&operands[i], &loop->operands[i], row);
        loop->function(loop->op, &result, operands);
    }
}

static void for_each_row(const KernelCall *call, const Walk *result, RowFunction function) {
    RowLoop loop = {call->op, function, result};
    for (int i = 0; i < op_info[call->op].operand_count; i++)
        rows_of(&loop.operands[i], &call->operands[i]);
    loop.result_length = op_info[call->op].form == FORM_LOCATE ? 1 : array_size(&call->result, 1);
    int64_t rows = result->count / loop.result_length;
    parallel_for(row_range, &loop, rows, 4 * (loop.operands[0].length + loop.result_length));
}

static DType wide_type(const Walk *walk) {
    return dtype_is_float(walk->dtype) ? DTYPE_FLOAT64 : DTYPE_INT64;
}

// Copies the run that begins at `start` to `run`, and returns its length.
static int64_t read_wide(const Walk *walk, int64_t start, Wide *run) {
    int64_t count = smaller(RUN_LENGTH, walk->count - start);
    const void *found = walk_read_as(walk, start, count, wide_type(walk), run);
    if (found != run)
        memcpy(run, found, count * sizeof *run);
    return count;
}

// The same, with each element turned into an integer that orders as it does. NaN becomes `nan`.
static int64_t read_keys(const Walk *walk, int64_t start, Wide *run, int64_t nan) {
    int64_t count = read_wide(walk, start, run);
    if (dtype_is_float(walk->dtype))
        for (int64_t i = 0; i < count; i++)
            run[i].i = isnan(run[i].f) ? nan : run[i].i < 0 ? INT64_MIN - run[i].i : run[i].i;
    return count;
}

static void locate_row(Op op, const Walk *result, const Walk *row) {
    // Flipping every bit reverses the order.
    int64_t flip = op == OP_ARGMIN ? -1 : 0, best = INT64_MIN, place = 0;
    Wide run[RUN_LENGTH];
    for (int64_t start = 0; start < row->count; start += RUN_LENGTH) {
        int64_t count = read_keys(row, start, run, INT64_MAX ^ flip);
        for (int64_t i = 0; i < count; i++)
            if ((run[i].i ^ flip) > best) {
                best = run[i].i ^ flip;
                place = start + i;
            }
    }
    *(int64_t *)result->first = place;
}

static Wide join(bool is_product, bool is_float, Wide a, Wide b) {
    if (is_float)
        return (Wide){.f = is_product ? a.f * b.f : a.f + b.f};
    return (Wide){.wrapping = is_product ? a.wrapping * b.wrapping : a.wrapping + b.wrapping};
}

static void scan_row(Op op, const Walk *result, const Walk *row) {
    Wide run[RUN_LENGTH], total = {0};
    for (int64_t start = 0; start < row->count; start += RUN_LENGTH) {
        int64_t count = read_wide(row, start, run);
        for (int64_t i = 0; i < count; i++) {
            if (start + i > 0)
                run[i] = join(op == OP_CUMPROD, dtype_is_float(row->dtype), total, run[i]);
            total = run[i];
        }
        walk_write_as(result, start, count, wide_type(row), run);
    }
}

static int compare_places(const void *left, const void *right, void *context) {
    const Wide *keys = context;
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    if (keys[a].i != keys[b].i)
        return keys[a].i < keys[b].i ? -1 : 1;
    return (a > b) - (a < b);
}

static void sort_row(Op op, const Walk *result, const Walk *row) {
    Wide *keys = xcalloc(row->count, sizeof *keys);
    for (int64_t start = 0; start < row->count; start += RUN_LENGTH)
        read_keys(row, start, keys + start, INT64_MAX);
    int64_t *places = (int64_t *)result->first;
    for (int64_t i = 0; i < row->count; i++)
        places[i] = i;
    qsort_r(places, row->count, sizeof *places, compare_places, keys);
    free(keys);
}

static char *element(const Walk *row, int64_t index) {
    return row->first + index * row->strides[0] * row->element_size;
}

static int64_t index_at(const Walk *indices, int64_t place) {
    return *(const int64_t *)element(indices, place);
}

static inline void move(void *to, const void *from, int64_t size) {
    switch (size) {
    case 1: memcpy(to, from, 1); break;
    case 2: memcpy(to, from, 2); break;
    case 4: memcpy(to, from, 4); break;
    default: memcpy(to, from, 8); break;
    }
}

// `size` is a constant, so that each element is one load and one store.
static inline void gather_sized(const Walk *result, const Walk *operands, int64_t size) {
    char *to = result->first;
    const char *from = operands[0].first;
    const int64_t *index = (const int64_t *)operands[1].first;
    int64_t pitch = operands[0].strides[0] * size, step = operands[1].strides[0];
    for (int64_t i = 0, count = result->count; i < count; i++)
        memcpy(to + i * size, from + index[i * step] * pitch, size);
}

static void gather_row(Op op, const Walk *result, const Walk *operands) {
    switch (result->element_size) {
    case 1: gather_sized(result, operands, 1); break;
    case 2: gather_sized(result, operands, 2); break;
    case 4: gather_sized(result, operands, 4); break;
    default: gather_sized(result, operands, 8); break;
    }
}

static void scatter_row(Op op, const Walk *result, const Walk *operands) {
    const Walk *indices = &operands[1], *values = &operands[2];
    for (int64_t i = 0; i < result->count; i++)
        move(element(result, i), element(&operands[0], i), result->element_size);
    for (int64_t i = 0; i < indices->count; i++)
        move(element(result, index_at(indices, i)), element(values, i), result->element_size);
}

static void scatter_add_row(Op op, const Walk *result, const Walk *operands) {
    const Walk *indices = &operands[1], *values = &operands[2];
    Wide run[RUN_LENGTH], few[RUN_LENGTH];
    Wide *totals = result->count <= RUN_LENGTH ? few : xmalloc(result->count * sizeof *totals);
    bool is_float = dtype_is_float(result->dtype);
    int64_t step = indices->strides[0];
    for (int64_t start = 0; start < result->count; start += RUN_LENGTH)
        read_wide(&operands[0], start, totals + start);
    for (int64_t start = 0; start < values->count; start += RUN_LENGTH) {
        int64_t count = read_wide(values, start, run);
        const int64_t *index = (const int64_t *)element(indices, start);
        for (int64_t i = 0; i < count; i++) {
            Wide *total = &totals[index[i * step]];
            *total = join(false, is_float, *total, run[i]);
        }
    }
    for (int64_t start = 0; start < result->count; start += RUN_LENGTH)
        walk_write_as(result, start, smaller(RUN_LENGTH, result->count - start), wide_type(result),
                      totals + start);
    if (totals != few)
        free(totals);
}

void run_locate(const KernelCall *call, const Walk *result) {
    for_each_row(call, result, locate_row);
}

void run_scan(const KernelCall *call, const Walk *result) {
    for_each_row(call, result, scan_row);
}

void run_sort(const KernelCall *call, const Walk *result) {
    for_each_row(call, result, sort_row);
}

void run_gather(const KernelCall *call, const Walk *result) {
    for_each_row(call, result, gather_row);
}

void run_scatter(const KernelCall *call, const Walk *result) {
    for_each_row(call, result, call->op == OP_SCATTER_ADD ? scatter_add_row : scatter_row);
}
