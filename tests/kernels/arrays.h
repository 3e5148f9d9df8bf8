// Small arrays for the kernel tests. They all live until `arrays_free`.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/kernels/lanes.h"

typedef struct {
    int rank;
    int64_t sizes[6];
} Sizes;

#define SIZES(...) ((Sizes){sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}})
#define DOUBLES(...) (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)
#define VECTOR(dtype, ...) array_of(DTYPE_##dtype, DOUBLES(__VA_ARGS__))
#define ASSERT_HOLDS(array, ...) assert_true(array_holds(array, DOUBLES(__VA_ARGS__)))

// The unit test `name`, followed by `arrays_free`.
#define TEST(name) cmocka_unit_test_teardown(name, arrays_free)

Array array_new(DType dtype, Sizes shape);
Array array_of(DType dtype, const double *values, size_t count);

// Whole numbers from -`limit` to `limit` if `is_whole`, and otherwise any in that range.
Array array_random(DType dtype, Sizes shape, double limit, bool is_whole);

Array array_view(Array array, int64_t offset, Sizes shape, Sizes strides);

int64_t array_count(Array array);

// The element at a row-major place.
double array_at(Array array, int64_t place);

// NaN equals NaN, and the zeros differ. Prints the first difference.
bool array_holds(Array array, const double *values, size_t count);
bool arrays_match(Array a, Array b);

// Runs an op that must not fail.
Array apply(Op op, Array result, const Array *operands);
Array unary(Op op, Array a);
Array binary(Op op, Array a, Array b);
Array cast(Array a, DType dtype);

// For ops that drop the last axis.
Array reduce(Op op, Array a);

// Also restores the CPU level and the thread count.
int arrays_free(void **state);
