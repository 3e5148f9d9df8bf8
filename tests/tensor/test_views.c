#include "samples.h"

static Tensor *transposed(Tensor *matrix) {
    return temp(tensor_move_axis(matrix, 0, 1));
}

static Tensor *part(Tensor *tensor, int axis, int64_t start, int64_t count, int64_t step) {
    return temp(tensor_slice_axis(tensor, axis, (Range){dim_of(start), dim_of(count), step}));
}

static void reshape_is_a_view_when_strides_allow(void **state) {
    Tensor *x = counting(SHAPE(4, 6)), *left = part(x, 1, 0, 4, 1);
    Tensor *split = temp(tensor_reshape(left, SHAPE(2, 2, 1, -1, 2)));
    assert_shape(split, "[2, 2, 1, 2, 2]");
    assert_ptr_equal(split->storage, x->storage);
    assert_elements(split, 0, 1, 2, 3, 6, 7, 8, 9, 12, 13, 14, 15, 18, 19, 20, 21);
    Tensor *merged = temp(tensor_reshape(transposed(counting(SHAPE(2, 3))), SHAPE(6)));
    assert_elements(merged, 0, 3, 1, 4, 2, 5);
    assert_ptr_not_equal(temp(tensor_reshape(left, SHAPE(2, 8)))->storage, x->storage);
}

static void reshape_refuses_another_count(void **state) {
    Tensor *x = counting(SHAPE(2, 3));
    assert_fails(tensor_reshape(x, SHAPE(4, -1)), TENSOR_VALUE_ERROR,
                 "[2, 3] cannot become [4, -1]");
    assert_fails(tensor_reshape(x, SHAPE(-1, -1)), TENSOR_VALUE_ERROR, "cannot become");
    assert_fails(tensor_reshape(x, SHAPE(-2, -3)), TENSOR_VALUE_ERROR, "cannot become");
    assert_fails(tensor_reshape(counting(SHAPE(0)), SHAPE(0, -1)), TENSOR_VALUE_ERROR, "reshape");
}

static void writes_reach_every_view_and_count(void **state) {
    Tensor *x = counting(SHAPE(2, 3));
    assert_true(tensor_assign(part(transposed(x), 0, 2, 2, -2), NULL, scalar(9)));
    assert_elements(x, 9, 1, 9, 9, 4, 9);
    assert_int_equal(x->storage->version, LOUD_WRITE);
}

static void a_write_reads_the_old_values_of_its_own_storage(void **state) {
    Tensor *x = counting(SHAPE(5000)); // more than a kernel reads at once
    assert_true(tensor_assign(x, NULL, temp(tensor_flip(x, 0))));
    assert_true(tensor_identical(x, temp(tensor_flip(counting(SHAPE(5000)), 0))));
}

static void a_target_that_overlaps_itself_is_refused(void **state) {
    Tensor *x = counting(SHAPE(4));
    Layout window = {2, dim_of(0), {dim_of(3), dim_of(2)}, {dim_of(1), dim_of(1)}};
    Tensor *pairs = temp(tensor_strided(x, &window, false));
    assert_elements(pairs, 0, 1, 1, 2, 2, 3);
    assert_fails(tensor_assign(pairs, NULL, scalar(1)), TENSOR_VALUE_ERROR, "share memory");
    assert_fails(tensor_assign(temp(tensor_expand(x, SHAPE(2, 4))), NULL, scalar(1)),
                 TENSOR_VALUE_ERROR, "share memory");
}

static void a_window_stays_inside_its_tensor(void **state) {
    const int64_t strides[] = {2, -1, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        Layout window = {1, dim_of(0), {dim_of(3)}, {dim_of(strides[i])}};
        assert_fails(tensor_strided(counting(SHAPE(4)), &window, false), TENSOR_VALUE_ERROR,
                     "outside 4");
    }
}

static void impossible_sizes_are_refused(void **state) {
    Number zero = number_of_int(0);
    assert_fails(tensor_full(DTYPE_INT8, SHAPE(2, -1), zero), TENSOR_VALUE_ERROR, "negative");
    assert_fails(tensor_full(DTYPE_INT8, SHAPE(1LL << 40, 0, 1LL << 40), zero),
                 TENSOR_OUT_OF_MEMORY, "too many elements");
    Tensor *row = temp(tensor_expand(scalar(1), SHAPE(1LL << 40)));
    assert_fails(tensor_binary(OP_ADD, row, temp(tensor_unsqueeze(row, 1))), TENSOR_OUT_OF_MEMORY,
                 "too many elements");
}

static void identical_compares_bits_but_not_those_of_nans(void **state) {
    Tensor *x = TENSOR(DTYPE_FLOAT32, SHAPE(2), 0.0, __builtin_nan(""));
    assert_true(tensor_identical(x, TENSOR(DTYPE_FLOAT32, SHAPE(2), 0.0, -__builtin_nan(""))));
    assert_false(tensor_identical(x, TENSOR(DTYPE_FLOAT32, SHAPE(2), -0.0, __builtin_nan(""))));
    assert_false(tensor_identical(x, temp(tensor_unsqueeze(x, 0))));
    assert_false(tensor_identical(x, temp(tensor_cast(x, DTYPE_FLOAT64))));
    assert_true(tensor_identical(transposed(counting(SHAPE(2, 2))),
                                 TENSOR(DTYPE_FLOAT64, SHAPE(2, 2), 0, 2, 1, 3)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(reshape_is_a_view_when_strides_allow),
        SCOPED_TEST(reshape_refuses_another_count),
        SCOPED_TEST(writes_reach_every_view_and_count),
        SCOPED_TEST(a_write_reads_the_old_values_of_its_own_storage),
        SCOPED_TEST(a_target_that_overlaps_itself_is_refused),
        SCOPED_TEST(a_window_stays_inside_its_tensor),
        SCOPED_TEST(impossible_sizes_are_refused),
        SCOPED_TEST(identical_compares_bits_but_not_those_of_nans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
