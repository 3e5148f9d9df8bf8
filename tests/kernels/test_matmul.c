#include "arrays.h"

#include <sys/mman.h>

#include "interp/tensor/kernels/tiles.h"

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

// One entry of a product of dense operands, in the order that tiles.h defines.
#define DEFINE_ENTRY(T, fuse)                                                    \
    static T entry_of_##T(const T *row, const T *column, Problem p) {            \
        T total = -0.0;                                                          \
        for (int64_t run = 0; run < p.depth; run += MATMUL_DEPTH) {              \
            T sum = 0;                                                           \
            for (int64_t k = run; k < smaller(run + MATMUL_DEPTH, p.depth); k++) \
                sum = fuse(row[k], column[k * p.columns], sum);                  \
            total += sum;                                                        \
        }                                                                        \
        return total;                                                            \
    }
DEFINE_ENTRY(float, fmaf)
DEFINE_ENTRY(double, fma)

static void assert_in_order_at_every_level(Problem p, Array a, Array b) {
    Array wanted = array_new(a.dtype, SIZES(p.batch, p.rows, p.columns));
    void *left = cast(a, a.dtype).data, *right = cast(b, b.dtype).data;
    for (int64_t place = 0; place < array_count(wanted); place++) {
        int64_t row = place / p.columns * p.depth;
        int64_t column = place / p.columns / p.rows * p.depth * p.columns + place % p.columns;
        if (a.dtype == DTYPE_FLOAT32)
            ((float *)wanted.data)[place] =
                entry_of_float((float *)left + row, (float *)right + column, p);
        else
            ((double *)wanted.data)[place] =
                entry_of_double((double *)left + row, (double *)right + column, p);
    }
    for (CpuLevel level = CPU_V1; level <= cpu_host_level(); level++) {
        cpu_set_level(level);
        kernel_set_threads(3 - (int)level % 3);
        Array result = product(p, a, b);
        assert_memory_equal(result.data, wanted.data, array_count(wanted) * dtype_size(a.dtype));
    }
}

typedef enum { DENSE, TRANSPOSED, SPACED, BACKWARDS, ARRANGEMENT_COUNT } Arrangement;

static Array matrices(DType dtype, int64_t batch, int64_t rows, int64_t columns, Arrangement how) {
    int64_t area = rows * columns, gap = how == SPACED ? 2 : 1;
    Array elements = array_random(dtype, SIZES(gap * batch * area), 1, false);
    Sizes shape = SIZES(batch, rows, columns);
    if (how == BACKWARDS)
        return array_view(elements, area - 1, shape, SIZES(area, -columns, -1));
    return array_view(elements, 0, shape,
                      how == TRANSPOSED ? SIZES(area, 1, rows)
                                        : SIZES(gap * area, gap * columns, gap));
}

static void terms_are_summed_in_one_order_whatever_the_shape_and_strides(void **state) {
    static const Problem problems[] = {{2, 20, 530, 75},  {1, 1, 300, 1100}, {1, 5, 270, 37},
                                       {1, 140, 19, 300}, {1, 77, 259, 1},   {3, 9, 3, 130},
                                       {1, 16, 64, 50},   {40, 6, 8, 16},    {1, 1, 700, 1}};
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        for (int turn = 0; turn < 2 * ARRANGEMENT_COUNT; turn++) {
            Problem p = problems[i];
            DType dtype = turn < ARRANGEMENT_COUNT ? DTYPE_FLOAT32 : DTYPE_FLOAT64;
            Arrangement left = (turn + i) % ARRANGEMENT_COUNT, right = turn % ARRANGEMENT_COUNT;
            assert_in_order_at_every_level(p, matrices(dtype, p.batch, p.rows, p.depth, left),
                                           matrices(dtype, p.batch, p.depth, p.columns, right));
            arrays_free(state);
        }
}

static void every_size_of_tile_is_right(void **state) {
    for (Problem p = {1, 1, 7}; p.rows <= 2L * TILE_ROWS; p.rows++)
        for (p.columns = 1; p.columns <= 70; p.columns++)
            assert_in_order_at_every_level(
                p, matrices(DTYPE_FLOAT32, 1, p.rows, p.depth, DENSE),
                matrices(DTYPE_FLOAT32, 1, p.depth, p.columns, p.columns % 2 ? DENSE : TRANSPOSED));
}

// As in a convolution: 3 by 3 windows on each of 30 channels.
static void the_right_operand_may_spread_over_several_axes(void **state) {
    static const int64_t sides[] = {1, 7, 16, 20};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        for (int64_t step = 1; step <= 2; step++) {
            int64_t side = sides[i], padded = (side - 1) * step + 3;
            Problem p = {1, step == 1 ? 13 : 2, 30L * 3 * 3, side * side};
            Array image = array_random(DTYPE_FLOAT32, SIZES(30, padded, padded), 1, false);
            Array windows = array_view(image, 0, SIZES(1, 30, 3, 3, side, side),
                                       SIZES(0, padded * padded, padded, 1, step * padded, step));
            assert_in_order_at_every_level(p, matrices(DTYPE_FLOAT32, 1, p.rows, p.depth, DENSE),
                                           windows);
        }
}

// Only the pages that are touched take up memory.
static void operands_may_span_more_than_32_bits_of_index(void **state) {
    const int64_t far = (1LL << 32) + 64, span = 8 * far;
    float *elements = mmap(NULL, span * sizeof(float), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (elements == MAP_FAILED)
        skip();
    for (int64_t row = 0; row < 8; row++)
        for (int64_t column = 0; column < 70; column++)
            elements[row * far + column] = (float)(row * 100 + column);
    Array all = {elements, DTYPE_FLOAT32};
    Array wide = array_view(all, 0, SIZES(1, 8, 70), SIZES(0, far, 1));
    Array tall = array_view(all, 0, SIZES(1, 70, 8), SIZES(0, 1, far));
    assert_true(array_at(cast(wide, DTYPE_FLOAT32), 8 * 70 - 1) == 769);
    assert_in_order_at_every_level((Problem){1, 8, 70, 8}, wide, tall);
    assert_in_order_at_every_level((Problem){1, 70, 8, 70}, tall, wide);
    munmap(elements, span * sizeof(float));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(products_of_whole_numbers_are_exact),
        TEST(terms_are_summed_in_one_order_whatever_the_shape_and_strides),
        TEST(operands_may_span_more_than_32_bits_of_index),
        TEST(every_size_of_tile_is_right),
        TEST(the_right_operand_may_spread_over_several_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
