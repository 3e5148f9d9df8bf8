// Reductions, and the other ops along the last axis.
#include "arrays.h"

static void reductions_count_each_element_once(void **state) {
    static const int64_t lengths[] = {1, 2, 7, 31, 32, 33, 67, 4096, 4097, 13000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        for (DType dtype = DTYPE_INT32; dtype < DTYPE_COUNT; dtype++) {
            Array a = array_random(dtype, SIZES(lengths[i]), 3, true);
            double sum = 0, high = -INFINITY, low = INFINITY;
            for (int64_t j = 0; j < lengths[i]; j++) {
                sum += array_at(a, j);
                high = fmax(high, array_at(a, j));
                low = fmin(low, array_at(a, j));
            }
            assert_true(arrays_match(reduce(OP_SUM, a), cast(VECTOR(FLOAT64, sum), dtype)));
            ASSERT_HOLDS(reduce(OP_MAX, a), high);
            ASSERT_HOLDS(reduce(OP_MIN, a), low);
        }
    ASSERT_HOLDS(reduce(OP_PROD, VECTOR(INT8, 2, -3, 50)), -44);
    ASSERT_HOLDS(reduce(OP_MAX, VECTOR(FLOAT32, 1, NAN, 3)), NAN);
    ASSERT_HOLDS(reduce(OP_MIN, VECTOR(BOOL, 1, 1)), 1);
}

static void half_floats_accumulate_wide(void **state) {
    Array ones = array_view(VECTOR(FLOAT16, 1), 0, SIZES(6000), SIZES(0));
    ASSERT_HOLDS(reduce(OP_SUM, ones), 6000);
    assert_true(array_at(unary(OP_CUMSUM, ones), 5999) == 6000);
}

static void a_long_sum_stays_accurate(void **state) {
    Array tenths = array_view(VECTOR(FLOAT32, 0.1), 0, SIZES(10000000), SIZES(0));
    assert_true(fabs(array_at(reduce(OP_SUM, tenths), 0) - 1e6) < 2);
}

static void sums_do_not_depend_on_strides_threads_or_vector_width(void **state) {
    static const int64_t shapes[][2] = {{40, 5}, {1100, 70}, {19, 9000}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        int64_t rows = shapes[i][0], length = shapes[i][1];
        Array columns = array_view(array_random(DTYPE_FLOAT32, SIZES(length, rows), 1, false), 0,
                                   SIZES(rows, length), SIZES(1, rows));
        Array dense = cast(columns, DTYPE_FLOAT32), wanted = reduce(OP_SUM, dense);
        Array last = array_view(dense, (rows - 1) * length, SIZES(length), SIZES(1));
        ASSERT_HOLDS(reduce(OP_SUM, last), array_at(wanted, rows - 1));
        for (CpuLevel level = CPU_V1; level <= cpu_host_level(); level++) {
            cpu_set_level(level);
            kernel_set_threads((int)level + 1);
            assert_true(arrays_match(reduce(OP_SUM, columns), wanted));
            assert_true(arrays_match(reduce(OP_SUM, dense), wanted));
        }
    }
}

static void empty_rows_give_the_identity(void **state) {
    Array none = array_new(DTYPE_FLOAT32, SIZES(2, 0));
    ASSERT_HOLDS(reduce(OP_SUM, none), 0, 0);
    ASSERT_HOLDS(reduce(OP_PROD, none), 1, 1);
    assert_int_equal(array_count(unary(OP_CUMSUM, none)), 0);
    assert_int_equal(array_count(reduce(OP_MAX, array_new(DTYPE_INT8, SIZES(0, 3)))), 0);
}

static void the_first_extreme_is_located_and_nan_wins(void **state) {
    ASSERT_HOLDS(reduce(OP_ARGMAX, VECTOR(FLOAT32, -5, -0.0, 0, -1)), 1);
    ASSERT_HOLDS(reduce(OP_ARGMIN, VECTOR(FLOAT16, -1, -5, -5, 3)), 1);
    ASSERT_HOLDS(reduce(OP_ARGMIN, VECTOR(FLOAT64, -INFINITY, NAN, NAN)), 1);
    ASSERT_HOLDS(reduce(OP_ARGMAX, VECTOR(FLOAT64, INFINITY, 0, NAN)), 2);
    ASSERT_HOLDS(reduce(OP_ARGMAX, VECTOR(INT64, -0x1p63, -0x1p63)), 0);
}

static void scans_go_from_left_to_right(void **state) {
    Array a = array_view(VECTOR(INT32, 1, 2, 3, 4, 5, 6), 0, SIZES(2, 3), SIZES(1, 2));
    ASSERT_HOLDS(unary(OP_CUMSUM, a), 1, 4, 9, 2, 6, 12);
    ASSERT_HOLDS(unary(OP_CUMPROD, cast(a, DTYPE_FLOAT32)), 1, 3, 15, 2, 8, 48);
}

static void sorting_is_stable_with_nan_last(void **state) {
    ASSERT_HOLDS(unary(OP_ARGSORT, VECTOR(FLOAT32, NAN, 0, -2, -0.0, INFINITY, -3)), 5, 2, 1, 3, 4,
                 0);
}

static void gather_and_scatter_follow_their_indices(void **state) {
    Array a = VECTOR(FLOAT16, 10, 20, 30), indices = VECTOR(INT64, 2, 0, 2, 2);
    Array operands[] = {a, indices, VECTOR(FLOAT16, 1, 2, 3, 4)};
    ASSERT_HOLDS(binary(OP_GATHER, a, indices), 30, 10, 30, 30);
    ASSERT_HOLDS(apply(OP_SCATTER, array_new(a.dtype, SIZES(3)), operands), 2, 20, 4);
    ASSERT_HOLDS(apply(OP_SCATTER_ADD, array_new(a.dtype, SIZES(3)), operands), 12, 20, 38);
}

static void the_first_bad_index_is_the_fault(void **state) {
    KernelCall call = {
        OP_GATHER, array_new(DTYPE_INT8, SIZES(3)), {VECTOR(INT8, 1, 2), VECTOR(INT64, 1, -1, 2)}};
    KernelFault fault;
    assert_false(kernel_run(&call, &fault));
    assert_int_equal(fault.kind, FAULT_INDEX);
    assert_int_equal(fault.index, -1);
    assert_int_equal(fault.size, 2);
}

static void write_changes_only_its_region(void **state) {
    Array a = VECTOR(INT32, 1, 2, 3, 4, 5);
    KernelCall call = {OP_WRITE,
                       array_new(DTYPE_INT32, SIZES(5)),
                       {a, array_view(a, 0, SIZES(3), SIZES(1))},
                       .region = array_view(a, 3, SIZES(3), SIZES(-1)).layout};
    assert_true(kernel_run(&call, NULL));
    ASSERT_HOLDS(call.result, 1, 3, 2, 1, 5);
    call.result = a;
    assert_true(kernel_run(&call, NULL));
    ASSERT_HOLDS(a, 1, 3, 2, 1, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(reductions_count_each_element_once),
        TEST(half_floats_accumulate_wide),
        TEST(a_long_sum_stays_accurate),
        TEST(sums_do_not_depend_on_strides_threads_or_vector_width),
        TEST(empty_rows_give_the_identity),
        TEST(the_first_extreme_is_located_and_nan_wins),
        TEST(scans_go_from_left_to_right),
        TEST(sorting_is_stable_with_nan_last),
        TEST(gather_and_scatter_follow_their_indices),
        TEST(the_first_bad_index_is_the_fault),
        TEST(write_changes_only_its_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
