// Running a kernel on one patch, and staging what it cannot use in place.
#include "jit/patches.h"

#include <xmmintrin.h>

#include "jit/copy.h"

// An access's part in one patch.
typedef struct {
    Grid grid;
    int64_t rows, columns;
    int64_t ahead; // elements that are sure to exist after its first
} Piece;

// The shape that a tiled kernel really touches.
static Piece padded(const Launch *launch, const Access *access, Piece piece) {
    if (launch->style == STYLE_TILED) {
        piece.rows = (piece.rows + launch->lanes - 1) & -launch->lanes;
        if (access->reach == REACH_ALONG)
            piece.columns = (piece.columns + launch->lanes - 1) & -launch->lanes;
    }
    return piece;
}

// Partial totals lie where a patch says, as densely as any kernel could want.
static bool is_totals(const Launch *launch, const Access *access) {
    return group_shares_totals(launch->kind) && access == &vec_last(&launch->accesses);
}

static Streaming streaming_of(const Launch *launch, const Access *access) {
    return access == &vec_last(&launch->accesses) ? launch->streaming : STREAM_NOTHING;
}

// A tiled kernel takes it for granted that what it streams is aligned.
static bool suits_streaming(const Launch *launch, const Access *access, const char *first) {
    switch (streaming_of(launch, access)) {
    case STREAM_BY_KERNEL: return (uintptr_t)first % (launch->lanes * access->element_size) == 0;
    case STREAM_BY_COPY: return false;
    default: return true;
    }
}

static bool is_direct(const Launch *launch, const Access *access, const Piece *piece) {
    const Grid *grid = &piece->grid;
    if (access->reach == REACH_ONE)
        return true;
    if (access->reach == REACH_ACROSS ? grid->row_stride != 1
                                      : grid->column_stride != 1 && piece->columns > 1)
        return false;
    if (launch->style != STYLE_TILED)
        return launch->style == STYLE_PLAIN || piece->rows == 1 ||
               grid->row_stride == piece->columns;
    Piece touched = padded(launch, access, *piece);
    if (touched.rows == piece->rows && touched.columns == piece->columns)
        return suits_streaming(launch, access, grid->first);
    return !access->is_store && grid->row_stride >= 0 &&
           (touched.rows - 1) * grid->row_stride + touched.columns - 1 <= piece->ahead;
}

bool is_always_direct(const Launch *launch, const Access *access) {
    Piece whole = {{NULL, row_stride_of(launch, access), column_stride_of(launch, access)},
                   rows_in(launch),
                   access->reach == REACH_ALONG ? columns_in(launch) : 1};
    return is_totals(launch, access) || is_direct(launch, access, &whole);
}

bool stages_nothing(const Launch *launch) {
    VEC_EACH (access, &launch->accesses)
        if (!is_always_direct(launch, access))
            return false;
    return true;
}

Room room_for(const Launch *launch, int64_t rows, int64_t columns) {
    Room room = {0};
    if (launch->needs_scratch)
        room.scratch_bytes = SCRATCH_HEADER + launch->scratch_rows * scratch_pitch(columns);
    room.bytes = room.scratch_bytes;
    // A flat kernel may have to stage even dense rows, if a patch takes only a part of each.
    if (launch->style == STYLE_PLAIN && stages_nothing(launch))
        return room;
    if (launch->style == STYLE_TILED)
        rows = round_up(rows, launch->lanes);
    room.staged_elements = round_up(rows * columns, VECTOR_ROOM) + VECTOR_ROOM;
    VEC_EACH (access, &launch->accesses)
        room.bytes += room.staged_elements * access->element_size;
    return room;
}

void worker_start(Worker *worker, const Launch *launch, const Room *room, char *memory) {
    worker->launch = launch;
    worker->room = room;
    worker->memory = memory;
    memcpy(worker->arguments, launch->arguments.items, launch->arguments.count * sizeof(int64_t));
    memset(worker->staged, 0, launch->accesses.count * sizeof(Staged));
    worker->arguments[ARGUMENT_SCRATCH] = (intptr_t)memory;
}

// The patch's first place along each axis.
static void find_start(const Launch *launch, const Patch *patch, int64_t *start) {
    int64_t plane = patch->plane;
    start[launch->rank - 1] = patch->column;
    start[launch->rank - 2] = patch->row;
    for (int axis = launch->rank - 3; axis > 1; axis--) {
        start[axis] = plane % launch->shape[axis];
        plane /= launch->shape[axis];
    }
    if (launch->rank > 3)
        start[1] = plane;
}

static Piece piece_of(const Launch *launch, const Access *access, const Patch *patch,
                      const int64_t *start) {
    Piece piece = {.rows = patch->rows,
                   .columns = access->reach == REACH_ALONG ? patch->columns : 1};
    if (is_totals(launch, access)) {
        piece.grid = (Grid){patch->totals, patch->totals_stride, 1};
        return piece;
    }
    int64_t offset = 0, column_stride = column_stride_of(launch, access);
    for (int axis = 1; axis < launch->rank; axis++)
        offset += start[axis] * access->strides[axis];
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer before it was an argument.
    char *first = (char *)launch->arguments.items[access->argument + ACCESS_ADDRESS];
    int64_t row_stride =
        patch->is_cut_row ? patch->columns * column_stride : row_stride_of(launch, access);
    piece.grid = (Grid){first + offset * access->element_size, row_stride, column_stride};
    piece.ahead = access->furthest - offset;
    return piece;
}

// Returns the row stride of the copy.
static int64_t stage_in(const Launch *launch, const Access *access, Piece piece, char *buffer,
                        Staged *staged) {
    bool is_one_row =
        piece.grid.row_stride == 0 && access->reach == REACH_ALONG && launch->style != STYLE_FLAT;
    if (is_one_row)
        piece.rows = 1;
    if (staged->source != piece.grid.first || staged->rows < piece.rows ||
        staged->columns != piece.columns) {
        copy_grid((Grid){buffer, piece.columns, 1}, piece.grid, piece.rows, piece.columns,
                  access->element_size);
        *staged = (Staged){piece.grid.first, piece.rows, piece.columns};
    }
    return is_one_row ? 0 : piece.columns;
}

static void stage_out(const Launch *launch, const Access *access, Piece piece, char *buffer) {
    if (streaming_of(launch, access) == STREAM_BY_COPY && piece.grid.row_stride == piece.columns)
        copy_streaming(piece.grid.first, buffer, piece.rows * piece.columns * access->element_size);
    else
        copy_grid(piece.grid, (Grid){buffer, piece.columns, 1}, piece.rows, piece.columns,
                  access->element_size);
}

// Staged rows have no gaps. What a tiled kernel stores past the end of one, it then overwrites with
// the next.
void worker_run(Worker *worker, const Patch *patch) {
    const Launch *launch = worker->launch;
    int64_t start[MOST_AXES], *arguments = worker->arguments;
    find_start(launch, patch, start);
    struct {
        const Access *access;
        Piece piece;
        char *buffer;
    } stores[MOST_MEMBERS];
    int store_count = 0;

    int64_t place = worker->room->scratch_bytes;
    for (size_t i = 0; i < launch->accesses.count; i++) {
        const Access *access = &launch->accesses.items[i];
        Piece piece = piece_of(launch, access, patch, start);
        Grid used = piece.grid;
        if (!is_direct(launch, access, &piece)) {
            used = (Grid){worker->memory + place, piece.columns};
            if (access->is_store)
                stores[store_count++] = (__typeof__(*stores)){access, piece, used.first};
            else
                used.row_stride = stage_in(launch, access, piece, used.first, &worker->staged[i]);
        }
        arguments[access->argument + ACCESS_ADDRESS] = (intptr_t)used.first;
        arguments[access->argument + ACCESS_ROW_STRIDE] = used.row_stride * access->element_size;
        place += worker->room->staged_elements * access->element_size;
    }

    bool is_flat = launch->style == STYLE_FLAT;
    arguments[ARGUMENT_ROWS] = is_flat ? 1 : patch->rows;
    arguments[ARGUMENT_COLUMNS] = is_flat ? patch->rows * patch->columns : patch->columns;
    arguments[ARGUMENT_ROUNDS] = patch->rounds;
    arguments[ARGUMENT_PITCH] = scratch_pitch(patch->columns);
    launch->code(arguments);
    for (int i = 0; i < store_count; i++)
        stage_out(launch, stores[i].access, stores[i].piece, stores[i].buffer);
}

void worker_finish(const Worker *worker) {
    if (worker->launch->streaming != STREAM_NOTHING)
        _mm_sfence();
}
