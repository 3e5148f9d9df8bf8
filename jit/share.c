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
    // Totals of columns: how many fit in the first-level cache, and how many lie side by side.
    TOTALS_IN_CACHE = 4096,
    WIDE_BAND = 2048,
    // With so many terms it pays to read wide bands, even though the rows then come out of order.
    DEEP_COLUMN = 256,
    LANE_GROUPS = 4,
};

// One run of a launch. Threads only read it.
typedef struct {
    const Launch *launch;
    int64_t rows, columns; // of a whole patch
    Room room;
    char *memory; // `room.bytes` for each part

    // For a shared reduction.
    int64_t blocks, lane_groups;
    bool is_deep;
    int64_t outputs, total_size;
    LaneFunction join;
    char *partials; // [lane groups][blocks][outputs], in the working type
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
    if (launch->style == STYLE_TILED || job->rows > 4 * ROW_GRAIN)
        job->rows = round_up(job->rows, ROW_GRAIN);
    job->rows = smaller(job->rows, rows);
}

static void run_patches(void *context, int64_t part, int64_t begin, int64_t end) {
    const Job *job = context;
    int64_t rows = rows_in(job->launch), columns = columns_in(job->launch);
    int64_t down = divide_up(rows, job->rows), along = divide_up(columns, job->columns);
    Patch patch = {begin / along / down, begin / along % down * job->rows,
                   begin % along * job->columns, .rows_down = 1};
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

static char *partial(const Job *job, int64_t lane_group, int64_t block, int64_t output) {
    int64_t place = (lane_group * job->blocks + block) * job->outputs + output;
    return job->partials + place * job->total_size;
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
                       .columns_along = REDUCE_BLOCK,
                       partial(job, 0, block, output),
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

// Reductions of columns. The kernel joins each row of its patch to a row of running totals. There
// is such a row for each of the reduction's lanes, across a band of columns.

// How many lanes get a term from a block of this length, as a power of two.
static int64_t lanes_used(int64_t length) {
    int64_t lanes = 1;
    while (lanes < smaller(length, REDUCE_LANES))
        lanes *= 2;
    return lanes;
}

// Takes the rows in order, a row for each lane at a time.
static void add_to_all_lanes(Worker *worker, Patch patch, int64_t length) {
    patch.rows_down = 1;
    patch.totals_stride = patch.columns;
    for (int64_t left = length; left > 0; left -= REDUCE_LANES, patch.row += REDUCE_LANES) {
        patch.rows = smaller(left, REDUCE_LANES);
        worker_run(worker, &patch);
    }
}

// Takes one lane's rows after another's, for the lanes of one group.
static void add_to_lane_group(Worker *worker, const Job *job, Patch patch, int64_t length,
                              int64_t group) {
    int64_t first = patch.row;
    patch.rows_down = REDUCE_LANES;
    for (int64_t lane = group; lane < REDUCE_LANES; lane += LANE_GROUPS) {
        for (int64_t next = lane; next < length; next += patch.rows * REDUCE_LANES) {
            patch.row = first + next;
            patch.rows = smaller(divide_up(length - next, REDUCE_LANES), job->rows);
            worker_run(worker, &patch);
        }
        patch.totals += patch.columns * job->total_size;
    }
}

static int64_t totals_bytes(const Job *job) {
    int64_t lanes = lanes_used(rows_in(job->launch)) / job->lane_groups;
    return round_up(lanes * job->columns * job->total_size, VECTOR_ROOM);
}

static void run_bands(void *context, int64_t part, int64_t begin, int64_t end) {
    const Job *job = context;
    const Launch *launch = job->launch;
    int64_t columns = columns_in(launch), bands = divide_up(columns, job->columns), identity;
    DType type = working_type(launch->root->dtype);
    reduce_identity(reduce_joiner(launch->root->op), type, &identity);
    Worker worker;
    start(&worker, job, part);
    char *totals = worker.memory + job->room.bytes - totals_bytes(job);
    for (int64_t item = begin; item < end; item++) {
        int64_t group = item % job->lane_groups, band = item / job->lane_groups;
        int64_t block = band / bands % job->blocks;
        Patch patch = {band / bands / job->blocks, block * REDUCE_BLOCK,
                       band % bands * job->columns, .totals = totals};
        patch.columns = smaller(job->columns, columns - patch.column);
        int64_t length = smaller(rows_in(launch) - patch.row, REDUCE_BLOCK);
        int64_t lanes = job->is_deep ? REDUCE_LANES / LANE_GROUPS : lanes_used(length);
        int64_t bytes = patch.columns * job->total_size;
        lanes_for(cpu_level())->load[type](totals, &identity, 0, lanes * patch.columns);
        if (job->is_deep)
            add_to_lane_group(&worker, job, patch, length, group);
        else
            add_to_all_lanes(&worker, patch, length);
        reduce_join_blocks(job->join, totals, lanes, patch.columns, bytes);
        memcpy(partial(job, group, block, patch.plane * columns + patch.column), totals, bytes);
    }
}

static bool share_bands(Job *job) {
    const Launch *launch = job->launch;
    int64_t columns = columns_in(launch), lanes = lanes_used(rows_in(launch));
    int64_t widest = job->is_deep ? WIDE_BAND : TOTALS_IN_CACHE / lanes;
    int64_t bands = divide_up(columns, widest);
    job->columns = bands == 1 ? columns : round_up(divide_up(columns, bands), IR_MAX_LANES);
    job->rows = job->is_deep ? divide_up(patch_limit(launch), job->columns) : lanes;
    job->room = room_for(launch, job->rows, job->columns);
    job->room.bytes += totals_bytes(job);
    return run_parts(job, run_bands,
                     launch->planes * job->blocks * divide_up(columns, job->columns) *
                         job->lane_groups,
                     parts_for(launch));
}

static bool share_reduction(Job *job, void *result) {
    const Launch *launch = job->launch;
    bool is_down = launch->kind == GROUP_COLUMNS;
    int64_t length = is_down ? rows_in(launch) : columns_in(launch);
    DType type = working_type(launch->root->dtype);
    job->outputs = launch->planes * (is_down ? columns_in(launch) : rows_in(launch));
    job->blocks = divide_up(length, REDUCE_BLOCK);
    job->is_deep = is_down && launch->style == STYLE_PLAIN && length >= DEEP_COLUMN &&
                   columns_in(launch) > TOTALS_IN_CACHE / REDUCE_LANES;
    job->lane_groups = job->is_deep ? LANE_GROUPS : 1;
    job->total_size = (int64_t)dtype_size(type);
    job->join = lanes_for(cpu_level())->map[reduce_joiner(launch->root->op)][type];

    int64_t bytes = job->outputs * job->total_size, copies = job->lane_groups * job->blocks;
    bool is_in_place = copies == 1 && type == launch->root->dtype;
    job->partials = is_in_place ? result : elements_alloc(copies * bytes);
    bool has_run = job->partials && (is_down ? share_bands(job) : share_blocks(job));
    if (is_in_place)
        return has_run;
    if (has_run) {
        reduce_join_blocks(job->join, job->partials, job->lane_groups, job->blocks * job->outputs,
                           job->blocks * bytes);
        reduce_join_blocks(job->join, job->partials, job->blocks, job->outputs, bytes);
        Walk walk;
        walk_line(&walk, result, launch->root->dtype, job->outputs, 1);
        walk_write(&walk, 0, job->outputs, job->partials);
    }
    elements_free(job->partials, copies * bytes);
    return has_run;
}

bool share_among_threads(const Launch *launch, void *root_buffer) {
    Job job = {launch};
    return group_shares_totals(launch->kind) ? share_reduction(&job, root_buffer)
                                             : share_patches(&job);
}
