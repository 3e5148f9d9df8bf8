// Cutting a launch into patches, and sharing them among threads.
//
// Where threads share a reduction, each leaves partial totals. These are whole subtrees of the
// order that lanes.h defines, and the eager kernels' own loops join them.
#include "interp/tensor/kernels/walk.h"
#include "jit/patches.h"

enum {
    LARGE_PATCH = 1 << 16,   // elements
    STAGED_BYTES = 16 << 10, // so that staging buffers stay in the first-level cache
    SMALL_PATCH = 1024,
    // Patches start at multiples of these, so threads share no cache line of a dense result.
    ROW_GRAIN = 16,
    COLUMN_GRAIN = 256,
    // A patch that transposes.
    SQUARE_ROWS = 64,
    SQUARE_COLUMNS = 128,
    // A band's totals should fit in the first-level cache. But long columns come from memory, which
    // is read best in long runs.
    TOTALS_IN_CACHE = 4096,
    LONG_COLUMN = 256,
    WIDE_BAND = 2048,
    PIECES_PER_THREAD = 4,
    MOST_ROUNDS = 4, // each reads its own run of memory, and the processor follows only so many
};

// One run of a launch. Threads only read it.
typedef struct {
    const Launch *launch;
    int64_t rows, columns; // of a whole patch
    Room room;
    char *memory; // `room.bytes` for each part

    // For a shared reduction.
    int64_t blocks, outputs, total_size;
    LaneFunction join;
    char *partials; // [blocks][outputs], in the working type

    // For a reduction of columns.
    int64_t lanes, rounds;
    char *totals; // [bands, or parts if each has all the lanes][lanes][columns]
} Job;

static int64_t at_least(int64_t count, int64_t least) {
    return count < least ? least : count;
}

static void start(Worker *worker, const Job *job, int64_t part) {
    worker_start(worker, job->launch, &job->room,
                 job->memory ? job->memory + part * job->room.bytes : NULL);
}

static bool run_parts(Job *job, RangeTask task, int64_t count, int64_t parts) {
    parts = smaller(parts, count);
    int64_t bytes = parts * job->room.bytes;
    if (bytes && !(job->memory = elements_alloc(bytes)))
        return false;
    parallel_run(task, job, count, parts);
    elements_free(job->memory, bytes);
    return true;
}

static int64_t parts_for(const Launch *launch) {
    return parallel_parts(launch->planes * rows_in(launch) * columns_in(launch), launch->work);
}

// The most elements that a patch should have.
static int64_t patch_limit(const Launch *launch) {
    int64_t staged = launch->style == STYLE_TILED ? sizeof(float) : 0;
    VEC_EACH (access, &launch->accesses)
        if (access->reach == REACH_ALONG && !is_always_direct(launch, access))
            staged += launch->style == STYLE_TILED ? 0 : access->element_size;
    return !staged ? LARGE_PATCH : at_least(STAGED_BYTES / staged, SMALL_PATCH);
}

static bool transposes(const Launch *launch) {
    VEC_EACH (access, &launch->accesses)
        if (llabs(column_stride_of(launch, access)) > 2 &&
            llabs(row_stride_of(launch, access)) == 1)
            return true;
    return false;
}

// Maps, and reductions whose rows each stay on one thread.

static void choose_patch(Job *job, int64_t parts) {
    const Launch *launch = job->launch;
    int64_t rows = rows_in(launch), columns = columns_in(launch);
    int64_t elements =
        smaller(patch_limit(launch), divide_up(launch->planes * rows * columns, parts));
    job->columns = columns;
    if (launch->kind == GROUP_MAP)
        job->columns = smaller(columns, round_up(elements, COLUMN_GRAIN));
    job->rows = divide_up(elements, job->columns);
    if (transposes(launch)) {
        if (launch->kind == GROUP_MAP && rows >= ROW_GRAIN)
            job->columns = smaller(columns, SQUARE_COLUMNS);
        job->rows = at_least(divide_up(elements, job->columns),
                             smaller(SQUARE_ROWS, divide_up(LARGE_PATCH, job->columns)));
    }
    if (launch->style == STYLE_TILED || job->rows / ROW_GRAIN > 3)
        job->rows = round_up(job->rows, ROW_GRAIN);
    job->rows = smaller(job->rows, rows);
}

static void run_patches(void *context, int64_t part, int64_t begin, int64_t end) {
    const Job *job = context;
    int64_t rows = rows_in(job->launch), columns = columns_in(job->launch);
    int64_t down = divide_up(rows, job->rows), along = divide_up(columns, job->columns);
    Patch patch = {begin / along / down, begin / along % down * job->rows,
                   begin % along * job->columns};
    Worker worker;
    start(&worker, job, part);
    for (int64_t item = begin; item < end; item++) {
        patch.rows = smaller(job->rows, rows - patch.row);
        patch.columns = smaller(job->columns, columns - patch.column);
        worker_run(&worker, &patch);
        if ((patch.column += patch.columns) < columns)
            continue;
        patch.column = 0;
        if ((patch.row += patch.rows) < rows)
            continue;
        patch.row = 0;
        patch.plane++;
    }
    worker_finish(&worker);
}

static bool share_patches(Job *job) {
    const Launch *launch = job->launch;
    int64_t parts = parts_for(launch);
    choose_patch(job, parts);
    job->room = room_for(launch, job->rows, job->columns);
    return run_parts(job, run_patches,
                     launch->planes * divide_up(rows_in(launch), job->rows) *
                         divide_up(columns_in(launch), job->columns),
                     parts);
}

// Reductions of few, long rows. A patch's rows are neighbouring blocks of one row.

static char *partial(const Job *job, int64_t block, int64_t output) {
    return job->partials + (block * job->outputs + output) * job->total_size;
}

static void run_blocks(void *context, int64_t part, int64_t begin, int64_t end) {
    const Job *job = context;
    int64_t rows = rows_in(job->launch);
    Worker worker;
    start(&worker, job, part);
    for (int64_t item = begin; item < end;) {
        int64_t output = item / job->blocks, block = item % job->blocks;
        int64_t left = columns_in(job->launch) - block * REDUCE_BLOCK;
        Patch patch = {output / rows,
                       output % rows,
                       block * REDUCE_BLOCK,
                       at_least(smaller(smaller(left / REDUCE_BLOCK, end - item), job->rows), 1),
                       smaller(left, REDUCE_BLOCK),
                       .is_cut_row = true,
                       partial(job, block, output),
                       job->outputs};
        worker_run(&worker, &patch);
        item += patch.rows;
    }
}

static bool share_blocks(Job *job) {
    job->rows = divide_up(patch_limit(job->launch), REDUCE_BLOCK);
    job->room = room_for(job->launch, job->rows, REDUCE_BLOCK);
    return run_parts(job, run_blocks, job->outputs * job->blocks, parts_for(job->launch));
}

// Reductions of columns. A band is some columns of one block, and has a row of running totals for
// each of the reduction's lanes. The kernel joins each row of its patch to one of those. If there
// are few bands, threads share a band's lanes.

static int64_t band_count(const Job *job) {
    return job->launch->planes * job->blocks * divide_up(columns_in(job->launch), job->columns);
}

static int64_t totals_bytes(const Job *job) {
    return round_up(job->lanes * job->columns * job->total_size, VECTOR_ROOM);
}

static Patch start_of_band(const Job *job, int64_t band, int64_t slot) {
    int64_t columns = columns_in(job->launch), along = divide_up(columns, job->columns);
    Patch patch = {band / along / job->blocks, band / along % job->blocks * REDUCE_BLOCK,
                   band % along * job->columns, .totals = job->totals + slot * totals_bytes(job)};
    patch.totals_stride = patch.columns = smaller(job->columns, columns - patch.column);
    return patch;
}

// Does `job->rows` lanes, from `first` on.
static void fill_lanes(Worker *worker, const Job *job, Patch patch, int64_t first) {
    const Node *root = job->launch->root;
    DType type = working_type(root->dtype);
    int64_t end = smaller(rows_in(job->launch), patch.row + REDUCE_BLOCK), identity;
    patch.totals += first * patch.columns * job->total_size;
    reduce_identity(reduce_joiner(root->op), type, &identity);
    lanes_for(cpu_level())->load[type](patch.totals, &identity, 0, job->rows * patch.columns);
    for (patch.row += first; patch.row < end; patch.row += patch.rounds * REDUCE_LANES) {
        patch.rows = smaller(end - patch.row, job->rows);
        patch.rounds = smaller((end - patch.row - patch.rows) / REDUCE_LANES + 1, job->rounds);
        worker_run(worker, &patch);
    }
}

static void join_lanes(const Job *job, Patch band) {
    int64_t bytes = band.columns * job->total_size;
    int64_t output = band.plane * columns_in(job->launch) + band.column;
    reduce_join_blocks(job->join, band.totals, job->lanes, band.columns, bytes);
    memcpy(partial(job, band.row / REDUCE_BLOCK, output), band.totals, bytes);
}

static void run_bands(void *context, int64_t part, int64_t begin, int64_t end) {
    const Job *job = context;
    int64_t pieces = job->lanes / job->rows;
    Worker worker;
    start(&worker, job, part);
    for (int64_t item = begin; item < end; item++) {
        Patch band = start_of_band(job, item / pieces, pieces > 1 ? item / pieces : part);
        fill_lanes(&worker, job, band, item % pieces * job->rows);
        if (pieces == 1)
            join_lanes(job, band);
    }
}

static void choose_band(Job *job, int64_t parts) {
    int64_t length = rows_in(job->launch), columns = columns_in(job->launch);
    // Lanes that get no term would change nothing.
    for (job->lanes = REDUCE_LANES; job->lanes / 2 >= length;)
        job->lanes /= 2;
    int64_t along =
        divide_up(columns, length >= LONG_COLUMN ? WIDE_BAND : TOTALS_IN_CACHE / job->lanes);
    job->columns = along == 1 ? columns : round_up(divide_up(columns, along), IR_MAX_LANES);
    bool is_direct =
        stages_nothing(job->launch) && (along == 1 || job->launch->style == STYLE_PLAIN);
    job->rounds = is_direct ? MOST_ROUNDS : 1;
    int64_t wanted = parts == 1 ? 1 : PIECES_PER_THREAD * parallel_threads();
    for (job->rows = job->lanes; band_count(job) * job->lanes / job->rows < wanted &&
                                 job->rows / 2 * job->columns >= SMALL_PATCH;)
        job->rows /= 2;
}

static bool share_bands(Job *job) {
    int64_t parts = parts_for(job->launch);
    choose_band(job, parts);
    job->room = room_for(job->launch, job->rows, job->columns);
    int64_t bands = band_count(job), pieces = job->lanes / job->rows;
    int64_t bytes = (pieces > 1 ? bands : smaller(parts, bands)) * totals_bytes(job);
    job->totals = elements_alloc(bytes);
    bool has_run = job->totals && run_parts(job, run_bands, bands * pieces, parts);
    for (int64_t band = 0; has_run && pieces > 1 && band < bands; band++)
        join_lanes(job, start_of_band(job, band, band));
    elements_free(job->totals, bytes);
    return has_run;
}

static bool share_reduction(Job *job, void *result) {
    const Launch *launch = job->launch;
    bool is_down = launch->kind == GROUP_COLUMNS;
    int64_t length = is_down ? rows_in(launch) : columns_in(launch);
    DType type = working_type(launch->root->dtype);
    job->outputs = launch->planes * (is_down ? columns_in(launch) : rows_in(launch));
    job->blocks = divide_up(length, REDUCE_BLOCK);
    job->total_size = (int64_t)dtype_size(type);
    job->join = lanes_for(cpu_level())->map[reduce_joiner(launch->root->op)][type];

    int64_t bytes = job->outputs * job->total_size;
    bool is_in_place = job->blocks == 1 && type == launch->root->dtype;
    job->partials = is_in_place ? result : elements_alloc(job->blocks * bytes);
    bool has_run = job->partials && (is_down ? share_bands(job) : share_blocks(job));
    if (is_in_place)
        return has_run;
    if (has_run) {
        reduce_join_blocks(job->join, job->partials, job->blocks, job->outputs, bytes);
        Walk walk;
        walk_line(&walk, result, launch->root->dtype, job->outputs, 1);
        walk_write(&walk, 0, job->outputs, job->partials);
    }
    elements_free(job->partials, job->blocks * bytes);
    return has_run;
}

bool share_among_threads(const Launch *launch, void *root_buffer) {
    Job job = {launch};
    return group_shares_totals(launch->kind) ? share_reduction(&job, root_buffer)
                                             : share_patches(&job);
}
