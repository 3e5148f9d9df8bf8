#include "jit/launch.h"

#include "interp/tensor/kernels/walk.h"
#include "jit/views.h"

enum {
    // Each member has its operands to load, a result to store, and perhaps a function to call.
    MOST_ARGUMENTS = FIXED_ARGUMENTS + MOST_MEMBERS * ((MAX_OPERANDS + 1) * ACCESS_ARGUMENTS + 2),
    // Threads share a map in pieces of this many elements, and so never share a cache line.
    GRAIN = 256,
};

static int64_t columns_of(const Launch *launch) {
    return launch->shape[launch->rank - 1];
}

static void push_axis(Launch *launch, int64_t size) {
    VEC_EACH (access, &launch->accesses)
        access->strides[launch->rank] = 0;
    launch->shape[launch->rank++] = size;
}

static bool steps_as_one(Launch *launch, int axis, const Number *arguments) {
    int64_t size = dim_on_run(launch->loops.shape[axis], arguments);
    VEC_EACH (access, &launch->accesses)
        if (access->strides[launch->rank - 1] !=
            size * dim_on_run(access->view.strides[axis], arguments))
            return false;
    return true;
}

static void resolve(Launch *launch, const Number *arguments) {
    const Layout *loops = &launch->loops;
    launch->rank = 0;
    push_axis(launch, 1);
    for (int axis = 0; axis < loops->rank; axis++) {
        bool is_reduced = launch->kind != GROUP_MAP && axis == loops->rank - 1;
        if (axis == 0 || is_reduced || !steps_as_one(launch, axis, arguments))
            push_axis(launch, 1);
        launch->shape[launch->rank - 1] *= dim_on_run(loops->shape[axis], arguments);
        VEC_EACH (access, &launch->accesses)
            access->strides[launch->rank - 1] = dim_on_run(access->view.strides[axis], arguments);
    }
    if (launch->rank == 1)
        push_axis(launch, 1);
    launch->rows = 1;
    for (int axis = 0; axis < launch->rank - 1; axis++)
        launch->rows *= launch->shape[axis];

    int64_t *values = launch->arguments.items;
    values[ARGUMENT_ROWS] = launch->shape[launch->rank - 2];
    values[ARGUMENT_COLUMNS] = columns_of(launch);
    values[ARGUMENT_PITCH] = (divide_up(columns_of(launch) * 8, VECTOR_ROOM) + 1) * VECTOR_ROOM;
    VEC_EACH (access, &launch->accesses) {
        const int64_t *last = &access->strides[launch->rank - 1];
        access->offset = dim_on_run(access->view.offset, arguments);
        values[access->argument + ACCESS_ROW_STRIDE] = last[-1] * access->element_size;
        values[access->argument + ACCESS_COLUMN_STRIDE] = last[0];
    }
}

// One run of a launch. Threads only read it.
typedef struct {
    Launch *launch;
    char *scratch;
    int64_t scratch_bytes; // for each part
    char *partials;        // of GROUP_BLOCKS: [blocks][rows], in the working type
} Job;

static void start_part(const Job *job, int64_t part, int64_t *values) {
    const Launch *launch = job->launch;
    memcpy(values, launch->arguments.items, launch->arguments.count * sizeof *values);
    values[ARGUMENT_SCRATCH] = (intptr_t)job->scratch + part * job->scratch_bytes;
}

// Points each access at a row, counted over all the outer axes, and a column.
static void move_to(Launch *launch, int64_t row, int64_t column, int64_t *values) {
    int64_t index[LIMIT_TENSOR_RANK + 1];
    index[launch->rank - 1] = column;
    for (int axis = launch->rank - 2; axis > 0; axis--) {
        index[axis] = row % launch->shape[axis];
        row /= launch->shape[axis];
    }
    VEC_EACH (access, &launch->accesses) {
        int64_t offset = 0;
        for (int axis = 1; axis < launch->rank; axis++)
            offset += index[axis] * access->strides[axis];
        uint32_t address = access->argument + ACCESS_ADDRESS;
        values[address] = launch->arguments.items[address] + offset * access->element_size;
    }
}

static int64_t grain_of(const Launch *launch) {
    return launch->kind == GROUP_MAP ? GRAIN : columns_of(launch);
}

static void run_patches(void *context, int64_t part, int64_t begin, int64_t end) {
    const Job *job = context;
    Launch *launch = job->launch;
    int64_t values[MOST_ARGUMENTS];
    start_part(job, part, values);
    int64_t columns = columns_of(launch), patch_rows = launch->shape[launch->rank - 2];
    int64_t stop = smaller(end * grain_of(launch), launch->rows * columns);
    for (int64_t place = begin * grain_of(launch); place < stop;) {
        int64_t row = place / columns, column = place % columns;
        int64_t width = smaller(columns - column, stop - place);
        int64_t height =
            width < columns ? 1 : smaller((stop - place) / columns, patch_rows - row % patch_rows);
        values[ARGUMENT_ROWS] = height;
        values[ARGUMENT_COLUMNS] = width;
        move_to(launch, row, column, values);
        launch->code(values);
        place += height * width;
    }
}

static int64_t blocks_of(const Launch *launch) {
    return divide_up(columns_of(launch), REDUCE_BLOCK);
}

static void run_blocks(void *context, int64_t part, int64_t begin, int64_t end) {
    const Job *job = context;
    Launch *launch = job->launch;
    const Access *result = &vec_last(&launch->accesses);
    int64_t values[MOST_ARGUMENTS];
    start_part(job, part, values);
    values[ARGUMENT_ROWS] = 1;
    for (int64_t item = begin; item < end; item++) {
        int64_t row = item / blocks_of(launch), block = item % blocks_of(launch);
        values[ARGUMENT_COLUMNS] = smaller(REDUCE_BLOCK, columns_of(launch) - block * REDUCE_BLOCK);
        move_to(launch, row, block * REDUCE_BLOCK, values);
        values[result->argument + ACCESS_ADDRESS] =
            (intptr_t)job->partials + (block * launch->rows + row) * result->element_size;
        launch->code(values);
    }
}

static bool reduce_in_blocks(Job *job, int64_t parts, void *result) {
    const Launch *launch = job->launch;
    DType type = working_type(launch->root->dtype);
    int64_t blocks = blocks_of(launch), bytes = launch->rows * (int64_t)dtype_size(type);
    job->partials = elements_alloc(blocks * bytes);
    if (!job->partials)
        return false;
    parallel_run(run_blocks, job, launch->rows * blocks, parts);
    Walk walk;
    walk_line(&walk, result, launch->root->dtype, launch->rows, 1);
    reduce_join_blocks(walk.lanes->map[reduce_joiner(launch->root->op)][type], job->partials,
                       blocks, launch->rows, bytes);
    walk_write(&walk, 0, launch->rows, job->partials);
    elements_free(job->partials, blocks * bytes);
    return true;
}

static bool run_in_parts(Launch *launch, void *const *buffers) {
    bool is_blocked = launch->kind == GROUP_BLOCKS;
    int64_t size = is_blocked ? smaller(REDUCE_BLOCK, columns_of(launch)) : grain_of(launch);
    int64_t count = is_blocked ? launch->rows * blocks_of(launch)
                               : divide_up(launch->rows * columns_of(launch), size);
    int64_t parts = parallel_parts(count, size * launch->work);
    Job job = {launch};
    if (launch->needs_scratch) {
        job.scratch_bytes =
            SCRATCH_HEADER + launch->scratch_rows * launch->arguments.items[ARGUMENT_PITCH];
        job.scratch = elements_alloc(parts * job.scratch_bytes);
        if (!job.scratch)
            return false;
    }
    bool has_run = true;
    if (is_blocked)
        has_run = reduce_in_blocks(&job, parts, buffers[vec_last(&launch->accesses).node]);
    else
        parallel_run(run_patches, &job, count, parts);
    elements_free(job.scratch, parts * job.scratch_bytes);
    return has_run;
}

static bool run_launch(const Step *step, void *const *buffers, const Number *arguments) {
    Launch *launch = step->context;
    if (launch->is_symbolic || launch->rank == 0)
        resolve(launch, arguments);
    int64_t *values = launch->arguments.items;
    VEC_EACH (access, &launch->accesses)
        values[access->argument + ACCESS_ADDRESS] =
            (intptr_t)buffers[access->node] + access->offset * access->element_size;
    VEC_EACH (scalar, &launch->scalars)
        element_store(&scalar->element, scalar->node->dtype, 0,
                      number_on_run(scalar->node->numbers[0], arguments));
    // Small work is one patch, and the arguments describe that already.
    if (launch->rows == values[ARGUMENT_ROWS] && launch->kind != GROUP_BLOCKS &&
        !launch->needs_scratch &&
        launch->rows * columns_of(launch) * launch->work < PARALLEL_WORK) {
        launch->code(values);
        return true;
    }
    return run_in_parts(launch, buffers);
}

Step step_for_launch(Launch *launch) {
    Step step = {run_launch, launch};
    launch->is_symbolic = !view_is_static(&launch->loops);
    VEC_EACH (access, &launch->accesses) {
        vec_push(access->is_store ? &step.results : &step.reads, access->node);
        launch->is_symbolic = launch->is_symbolic || !view_is_static(&access->view);
    }
    VEC_EACH (scalar, &launch->scalars)
        launch->arguments.items[scalar->argument] = (intptr_t)&scalar->element;
    return step;
}

void launch_free(Launch *launch) {
    vec_free(&launch->accesses);
    vec_free(&launch->scalars);
    vec_free(&launch->arguments);
}
