#include "interp/tensor/conventions.h"
#include "samples.h"

static DType sum_dtype(DType a, const Shape *a_shape, DType b, const Shape *b_shape) {
    return binary(OP_ADD, TENSOR(a, a_shape, 1), TENSOR(b, b_shape, 1))->dtype;
}

static void dtypes_promote_by_the_conventions(void **state) {
    assert_int_equal(sum_dtype(DTYPE_INT64, SHAPE(2), DTYPE_FLOAT16, SHAPE(2)), DTYPE_FLOAT16);
    conventions.mixes_kinds = false;
    assert_int_equal(sum_dtype(DTYPE_FLOAT16, SHAPE(2), DTYPE_BFLOAT16, SHAPE(2)), DTYPE_FLOAT32);
    assert_int_equal(sum_dtype(DTYPE_FLOAT32, SHAPE(2), DTYPE_FLOAT64, SHAPE(2)), DTYPE_FLOAT64);
    assert_int_equal(sum_dtype(DTYPE_FLOAT32, SHAPE(2), DTYPE_FLOAT64, NO_AXES), DTYPE_FLOAT32);
    assert_int_equal(sum_dtype(DTYPE_INT8, SHAPE(2), DTYPE_INT64, NO_AXES), DTYPE_INT8);
    assert_int_equal(sum_dtype(DTYPE_INT64, SHAPE(2), DTYPE_FLOAT64, NO_AXES), DTYPE_FLOAT64);
    assert_int_equal(sum_dtype(DTYPE_INT8, NO_AXES, DTYPE_UINT8, NO_AXES), DTYPE_INT16);
    assert_fails(tensor_binary(OP_ADD, TENSOR(DTYPE_INT64, SHAPE(2), 1), counting(SHAPE(2))),
                 TENSOR_TYPE_ERROR, "add: dtypes int64 and float64");
}

static void integers_divide_as_float32(void **state) {
    Tensor *half =
        binary(OP_DIV, TENSOR(DTYPE_INT64, SHAPE(1), 1), TENSOR(DTYPE_INT64, NO_AXES, 2));
    assert_int_equal(half->dtype, DTYPE_FLOAT32);
    assert_elements(half, 0.5);
}

static void shapes_broadcast(void **state) {
    assert_elements(binary(OP_SUB, counting(SHAPE(2, 1)), counting(SHAPE(3))), 0, -1, -2, 1, 0, -1);
    assert_shape(binary(OP_ADD, counting(SHAPE(2, 1)), counting(SHAPE(0))), "[2, 0]");
    assert_fails(tensor_binary(OP_MUL, counting(SHAPE(2, 3)), counting(SHAPE(2))),
                 TENSOR_VALUE_ERROR, "mul: shapes [2, 3] and [2]");
}

static void reductions_take_any_axes(void **state) {
    Tensor *x = counting(SHAPE(2, 3, 2)), *outer = temp(tensor_reduce(OP_SUM, x, 5, true));
    assert_shape(outer, "[1, 3, 1]");
    assert_elements(outer, 14, 22, 30);
    assert_elements(temp(tensor_reduce(OP_ARGMAX, x, ~0U, false)), 11);
    assert_elements(temp(tensor_reduce(OP_SUM, counting(SHAPE(0, 2)), 1, false)), 0, 0);
    assert_fails(tensor_reduce(OP_MAX, counting(SHAPE(0, 2)), 1, false), TENSOR_VALUE_ERROR,
                 "max: cannot reduce an axis of size 0");
}

static void matmul_takes_vectors_and_batches(void **state) {
    Tensor *vector = counting(SHAPE(2)), *batch = counting(SHAPE(2, 2, 2));
    assert_shape(temp(tensor_matmul(vector, vector)), "[]");
    assert_elements(temp(tensor_matmul(batch, vector)), 1, 3, 5, 7);
    assert_elements(temp(tensor_matmul(vector, batch)), 2, 3, 6, 7);
    assert_fails(tensor_matmul(batch, counting(SHAPE(3, 2))), TENSOR_VALUE_ERROR,
                 "[2, 2, 2] and [3, 2]");
}

static void concat_joins_along_an_axis(void **state) {
    Tensor *parts[] = {counting(SHAPE(2, 2)), counting(SHAPE(2, 0)), counting(SHAPE(2, 1))};
    assert_elements(temp(tensor_concat(parts, 3, 1)), 0, 1, 0, 2, 3, 1);
    assert_fails(tensor_concat(parts, 3, 0), TENSOR_VALUE_ERROR, "[2, 2] and [2, 0]");
}

static void faults_in_the_data_name_their_values(void **state) {
    Tensor *x = counting(SHAPE(3)), *zero = TENSOR(DTYPE_INT32, SHAPE(1), 0);
    assert_elements(temp(tensor_along(OP_GATHER, 0, x, TENSOR(DTYPE_INT32, SHAPE(1), -3), NULL)),
                    0);
    assert_fails(tensor_along(OP_GATHER, 0, x, TENSOR(DTYPE_INT32, SHAPE(1), -4), NULL),
                 TENSOR_INDEX_ERROR, "index -4 is out of range for an axis of size 3");
    assert_fails(tensor_binary(OP_FLOOR_DIV, zero, zero), TENSOR_ZERO_DIVISION, "floor_div");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(dtypes_promote_by_the_conventions),
        SCOPED_TEST(integers_divide_as_float32),
        SCOPED_TEST(shapes_broadcast),
        SCOPED_TEST(reductions_take_any_axes),
        SCOPED_TEST(matmul_takes_vectors_and_batches),
        SCOPED_TEST(concat_joins_along_an_axis),
        SCOPED_TEST(faults_in_the_data_name_their_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
