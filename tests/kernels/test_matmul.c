#include "arrays.h"

typedef struct {
    int64_t batch, rows, depth, columns;
} Problem;

static Array product(Problem p, Array a, Array b) {
    return apply(OP_MATMUL, array_new(a.dtype, SIZES(p.batch, p.rows, p.columns)), (Array[]){a, b});
}

static Array reference(Problem p, Array a, Array b) {
    Array result = array_new(DTYPE_FLOAT64, SIZES(p.batch, p.rows, p.columns));
    const double *left = cast(a, DTYPE_FLOAT64).data, *right = cast(b, DTYPE_FLOAT64).data;
    double *next = result.data;
    for (int64_t row = 0; row < p.batch * p.rows; row++)
        for (int64_t column = 0; column < p.columns; column++, next++) {
            *next = 0;
            for (int64_t k = 0; k < p.depth; k++)
                *next += left[row * p.depth + k] *
                         right[(row / p.rows * p.depth + k) * p.columns + column];
        }
    return cast(result, a.dtype);
}

static void products_of_whole_numbers_are_exact(void **state) {
    static const Problem problems[] = {{1, 1, 1, 1},   {2, 7, 5, 19},   {1, 200, 3, 70},
                                       {3, 9, 300, 1}, {1, 2, 600, 33}, {2, 3, 0, 4},
                                       {1, 0, 4, 4}};
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        for (DType dtype = DTYPE_UINT8; dtype < DTYPE_COUNT; dtype++) {
            Problem p = problems[i];
            Array a = array_random(dtype, SIZES(p.batch, p.rows, p.depth), 4, true);
            Array b = array_random(dtype, SIZES(p.batch, p.depth, p.columns), 4, true);
            assert_true(arrays_match(product(p, a, b), reference(p, a, b)));

            a = array_view(a, 0, SIZES(p.batch, p.rows, p.depth), SIZES(0, 1, p.rows));
            b = array_view(b, 0, SIZES(p.batch, p.depth, p.columns),
                           SIZES(p.depth * p.columns, 1, p.depth));
            assert_true(arrays_match(product(p, a, b), reference(p, a, b)));
        }
}

static void products_do_not_depend_on_threads_or_vector_width(void **state) {
    Problem p = {2, 20, 530, 75};
    Array a = array_random(DTYPE_FLOAT32, SIZES(p.batch, p.rows, p.depth), 1, false);
    Array b = array_random(DTYPE_FLOAT32, SIZES(p.batch, p.depth, p.columns), 1, false);
    Array wanted = product(p, a, b);
    for (CpuLevel level = CPU_V1; level <= cpu_host_level(); level++) {
        cpu_set_level(level);
        kernel_set_threads((int)level + 1);
        assert_true(arrays_match(product(p, a, b), wanted));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(products_of_whole_numbers_are_exact),
        TEST(products_do_not_depend_on_threads_or_vector_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
