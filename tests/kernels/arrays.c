#include "arrays.h"

#include "interp/base/arena.h"

static Arena arena;

Array array_view(Array array, int64_t offset, Sizes shape, Sizes strides) {
    Layout *layout = arena_alloc(&arena, sizeof *layout);
    layout->rank = shape.rank;
    layout->offset.unguarded = offset;
    for (int axis = 0; axis < shape.rank; axis++) {
        layout->shape[axis].unguarded = shape.sizes[axis];
        layout->strides[axis].unguarded = strides.sizes[axis];
    }
    return (Array){array.data, array.dtype, layout};
}

Array array_new(DType dtype, Sizes shape) {
    Sizes strides = shape;
    int64_t count = 1;
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        strides.sizes[axis] = count;
        count *= shape.sizes[axis];
    }
    // Stale bytes show if a kernel leaves part of its result unwritten.
    void *data =
        memset(arena_alloc(&arena, count * dtype_size(dtype) + 1), 0x55, count * dtype_size(dtype));
    return array_view((Array){data, dtype}, 0, shape, strides);
}

Array array_of(DType dtype, const double *values, size_t count) {
    Array array = array_new(dtype, SIZES(count));
    for (size_t i = 0; i < count; i++)
        element_store(array.data, dtype, (int64_t)i, number_of_float(values[i]));
    return array;
}

Array array_random(DType dtype, Sizes shape, double limit, bool is_whole) {
    static unsigned short seed[3] = {1, 2, 3};
    Array array = array_new(dtype, shape);
    for (int64_t i = 0, count = array_count(array); i < count; i++) {
        double value = (2 * erand48(seed) - 1) * limit;
        element_store(array.data, dtype, i, number_of_float(is_whole ? round(value) + 0.0 : value));
    }
    return array;
}

static Sizes shape_of(Array array) {
    Sizes shape = {array.layout->rank};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.sizes[axis] = array.layout->shape[axis].unguarded;
    return shape;
}

int64_t array_count(Array array) {
    int64_t count = 1;
    for (int axis = 0; axis < array.layout->rank; axis++)
        count *= array.layout->shape[axis].unguarded;
    return count;
}

double array_at(Array array, int64_t place) {
    const Layout *layout = array.layout;
    int64_t index = layout->offset.unguarded;
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        index += place % layout->shape[axis].unguarded * layout->strides[axis].unguarded;
        place /= layout->shape[axis].unguarded;
    }
    Number number = element_load(array.data, array.dtype, index);
    return number.is_float ? number.unguarded.f : (double)number.unguarded.i;
}

static bool is_at(Array array, int64_t place, double wanted) {
    double found = array_at(array, place);
    if (isnan(wanted) ? isnan(found) : found == wanted && !signbit(found) == !signbit(wanted))
        return true;
    print_error("element %ld is %.17g, not %.17g\n", place, found, wanted);
    return false;
}

bool array_holds(Array array, const double *values, size_t count) {
    assert_int_equal(array_count(array), count);
    for (size_t i = 0; i < count; i++)
        if (!is_at(array, (int64_t)i, values[i]))
            return false;
    return true;
}

bool arrays_match(Array a, Array b) {
    assert_int_equal(array_count(a), array_count(b));
    for (int64_t i = 0, count = array_count(a); i < count; i++)
        if (!is_at(a, i, array_at(b, i)))
            return false;
    return true;
}

Array apply(Op op, Array result, const Array *operands) {
    KernelCall call = {op, result};
    for (int i = 0; i < op_info[op].operand_count; i++)
        call.operands[i] = operands[i];
    KernelFault fault;
    assert_true(kernel_run(&call, &fault));
    return result;
}

Array unary(Op op, Array a) {
    return apply(op, array_new(op == OP_ARGSORT ? DTYPE_INT64 : a.dtype, shape_of(a)), &a);
}

Array binary(Op op, Array a, Array b) {
    DType dtype = op_info[op].form == FORM_COMPARE ? DTYPE_BOOL : a.dtype;
    return apply(op, array_new(dtype, shape_of(b)), (Array[]){a, b});
}

Array cast(Array a, DType dtype) {
    return apply(OP_CAST, array_new(dtype, shape_of(a)), &a);
}

Array reduce(Op op, Array a) {
    Sizes shape = shape_of(a);
    shape.rank--;
    return apply(op, array_new(op_info[op].form == FORM_LOCATE ? DTYPE_INT64 : a.dtype, shape), &a);
}

int arrays_free(void **state) {
    arena_free(&arena);
    arena = (Arena){0};
    cpu_set_level(cpu_host_level());
    kernel_set_threads(0);
    return 0;
}
