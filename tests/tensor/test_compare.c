#include "samples.h"

#include <math.h>

#include "interp/tensor/compare.h"

static Mismatches found;

static void assert_described(const Tensor *actual, const Tensor *expected, int listed,
                             const char *wanted) {
    Buffer text = {0};
    assert_false(tensors_agree(actual, expected, NULL, &found));
    mismatches_describe(&found, actual, expected, listed, &text);
    assert_string_equal(buffer_text(&text), wanted);
    vec_free(&text);
}

static void only_bits_agree_but_nans_are_one(void **state) {
    for (DType dtype = DTYPE_FLOAT16; dtype < DTYPE_COUNT; dtype++) {
        Tensor *x = TENSOR(dtype, SHAPE(3), NAN, 0.0, INFINITY);
        assert_true(tensors_agree(x, TENSOR(dtype, SHAPE(3), -NAN, 0.0, INFINITY), NULL, &found));
        assert_false(tensors_agree(x, TENSOR(dtype, SHAPE(3), 1, -0.0, -INFINITY), NULL, &found));
        assert_int_equal(found.count, 3);
    }
}

static void statistics_name_full_indices(void **state) {
    assert_described(TENSOR(DTYPE_FLOAT16, SHAPE(2, 3), 1.001, 2, 3.5, 5, 100, 6),
                     TENSOR(DTYPE_FLOAT16, SHAPE(2, 3), 1, 2, 3, 4, 100, 6), 2,
                     "3 of 6 elements differ (50%); largest error: 1 absolute, 0.25 relative, "
                     "256 ulp; longest run: 2 from [0, 2]\n"
                     "  [0, 0]: 1.001, not 1.0\n  [0, 2]: 3.5, not 3.0\n  and 1 more");
}

static void a_run_goes_on_across_blocks_of_a_view(void **state) {
    Tensor *x = temp(tensor_move_axis(counting(SHAPE(50, 60)), 0, 1));
    assert_false(tensors_agree(x, binary(OP_ADD, x, x), NULL, &found));
    assert_int_equal(found.longest_run, 2999);
    assert_int_equal(found.longest_run_start, 1);
    assert_int_equal(found.first[MISMATCHES_LISTED - 1], MISMATCHES_LISTED);
}

static void a_tolerance_does_not_excuse_what_is_not_finite(void **state) {
    Tolerance loose = {.relative = 0.1, .absolute = 0.5};
    Tensor *reference = TENSOR(DTYPE_FLOAT64, SHAPE(6), 10, 10, INFINITY, 1, 1e9, 0);
    Tensor *x = TENSOR(DTYPE_FLOAT16, SHAPE(6), 11.5, 11.75, 60000, NAN, INFINITY, -0.0);
    assert_false(tensors_agree(x, reference, &loose, &found));
    assert_int_equal(found.count, 3);
    assert_int_equal(found.longest_run_start, 1);
    assert_int_equal(found.longest_run, 3);
}

static void large_integers_are_not_rounded(void **state) {
    Number big = number_of_int(INT64_MAX), next = number_of_int(INT64_MAX - 1);
    assert_false(numbers_agree(big, next, DTYPE_INT64, &(Tolerance){0}));
    assert_int_equal(numbers_distance(big, number_of_int(-2), DTYPE_INT64).ulps, (1ULL << 63) + 1);
}

static void tolerances_grow_with_the_terms(void **state) {
    Tolerance one = tolerance_for(DTYPE_FLOAT32, 1), many = tolerance_for(DTYPE_FLOAT32, 1 << 16);
    assert_true(many.relative == 3 * one.relative && many.absolute == 256 * one.absolute);
    assert_true(tolerance_for(DTYPE_INT32, 1000).absolute == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(only_bits_agree_but_nans_are_one),
        SCOPED_TEST(statistics_name_full_indices),
        SCOPED_TEST(a_run_goes_on_across_blocks_of_a_view),
        SCOPED_TEST(a_tolerance_does_not_excuse_what_is_not_finite),
        SCOPED_TEST(large_integers_are_not_rounded),
        SCOPED_TEST(tolerances_grow_with_the_terms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
