// From a launch's loops to the axes of one run.
#include "interp/tensor/kernels/kernels.h"
#include "jit/patches.h"
#include "jit/views.h"

// A plane with fewer elements costs more to start than to do.
enum { SMALL_PLANE = 128 };

static void push_axis(Launch *launch) {
    VEC_EACH (access, &launch->accesses)
        access->strides[launch->rank] = 0;
    launch->shape[launch->rank++] = 1;
}

static bool steps_as_one(Launch *launch, int axis, const Number *arguments) {
    int64_t size = dim_on_run(launch->loops.shape[axis], arguments);
    VEC_EACH (access, &launch->accesses)
        if (access->strides[launch->rank - 1] !=
            size * dim_on_run(access->view.strides[axis], arguments))
            return false;
    return true;
}

static void merge_axes(Launch *launch, const Number *arguments) {
    const Layout *loops = &launch->loops;
    launch->rank = 0;
    push_axis(launch);
    for (int axis = 0; axis < loops->rank; axis++) {
        bool is_reduced = group_reduces_rows(launch->kind) && axis == loops->rank - 1;
        if (axis == 0 || is_reduced || !steps_as_one(launch, axis, arguments))
            push_axis(launch);
        launch->shape[launch->rank - 1] *= dim_on_run(loops->shape[axis], arguments);
        VEC_EACH (access, &launch->accesses)
            access->strides[launch->rank - 1] = dim_on_run(access->view.strides[axis], arguments);
    }
    if (launch->rank == 1)
        push_axis(launch);
}

// The axis that the patches' rows go down. Only the order of a reduction's terms matters.
static int choose_row_axis(const Launch *launch) {
    int usual = launch->rank - 2, largest = usual;
    if (launch->kind == GROUP_BLOCKS)
        return usual;
    if (launch->kind == GROUP_COLUMNS) {
        int reduced = usual;
        while (vec_last(&launch->accesses).strides[reduced] != 0)
            reduced--;
        return reduced;
    }
    // A patch of a transposed access should use all of each cache line that it touches.
    VEC_EACH (access, &launch->accesses)
        for (int axis = usual; axis > 0; axis--)
            if (access->strides[axis] == 1 && llabs(column_stride_of(launch, access)) > 2)
                return axis;
    for (int axis = usual; axis > 0; axis--) {
        if (launch->shape[axis] * columns_in(launch) >= SMALL_PLANE)
            return axis;
        if (launch->shape[axis] > launch->shape[largest])
            largest = axis;
    }
    return largest;
}

// Moves `values[from]` to the later place `to`, and those between them back by one.
static void move_later(int64_t *values, int from, int to) {
    int64_t moved = values[from];
    for (int i = from; i < to; i++)
        values[i] = values[i + 1];
    values[to] = moved;
}

static void resolve(Launch *launch, const Number *arguments) {
    merge_axes(launch, arguments);
    int row_axis = choose_row_axis(launch);
    move_later(launch->shape, row_axis, launch->rank - 2);
    launch->planes = 1;
    for (int axis = 0; axis < launch->rank - 2; axis++)
        launch->planes *= launch->shape[axis];

    int64_t rows = rows_in(launch), columns = columns_in(launch), *values = launch->arguments.items;
    values[ARGUMENT_ROWS] = rows;
    values[ARGUMENT_COLUMNS] = columns;
    VEC_EACH (access, &launch->accesses) {
        move_later(access->strides, row_axis, launch->rank - 2);
        access->offset = dim_on_run(access->view.offset, arguments);
        access->furthest = 0;
        for (int axis = 1; axis < launch->rank; axis++)
            if (access->strides[axis] > 0)
                access->furthest += (launch->shape[axis] - 1) * access->strides[axis];
        values[access->argument + ACCESS_ROW_STRIDE] =
            row_stride_of(launch, access) * access->element_size;
    }
    launch->is_one_call = !group_shares_totals(launch->kind) && launch->planes == 1 &&
                          !launch->needs_scratch && (launch->style == STYLE_PLAIN || rows == 1) &&
                          rows * columns * launch->work < PARALLEL_WORK && stages_nothing(launch);
}

// A write's buffer is its base's own if the schedule can spare that, and otherwise starts as a
// copy.
static void copy_base(const Node *write, void *to, void *base, const Number *arguments) {
    if (to == base)
        return;
    Layout line = {1, .shape = {{1}}, .strides = {{1}}};
    for (int axis = 0; axis < write->layout.rank; axis++)
        line.shape[0].unguarded *= dim_on_run(write->layout.shape[axis], arguments);
    KernelFault fault;
    kernel_run(&(KernelCall){OP_CAST, {to, write->dtype, &line}, {{base, write->dtype, &line}}},
               &fault);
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
    void *result = buffers[vec_last(&launch->accesses).node];
    if (launch->root->op == OP_WRITE)
        copy_base(launch->root, result, buffers[launch->root->operands[0].node], arguments);
    if (!launch->is_one_call)
        return share_among_threads(launch, result);
    launch->code(values);
    return true;
}

Step step_for_launch(Launch *launch) {
    Step step = {run_launch, launch};
    launch->is_symbolic = !view_is_static(&launch->loops);
    VEC_EACH (access, &launch->accesses) {
        vec_push(access->is_store ? &step.results : &step.reads, access->node);
        launch->is_symbolic = launch->is_symbolic || !view_is_static(&access->view);
    }
    if (launch->root->op == OP_WRITE)
        vec_push(&step.reads, launch->root->operands[0].node);
    VEC_EACH (scalar, &launch->scalars)
        launch->arguments.items[scalar->argument] = (intptr_t)&scalar->element;
    return step;
}

void launch_free(Launch *launch) {
    vec_free(&launch->accesses);
    vec_free(&launch->scalars);
    vec_free(&launch->arguments);
}
