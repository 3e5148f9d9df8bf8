// Small tensors for tests, and assertions on them. Every tensor made here belongs to a scope that
// the fixture of SCOPED_TEST closes.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "interp/tensor/autograd.h"
#include "interp/tensor/composite.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/view.h"

#define LIST(Type, ...) (const Type[]){__VA_ARGS__}, COUNT_OF(((const Type[]){__VA_ARGS__}))
#define SHAPE(...) fill_shape(&(Shape){0}, LIST(int64_t, __VA_ARGS__))
#define NO_AXES (&(Shape){0})
#define TENSOR(dtype, shape, ...) sample(dtype, shape, LIST(double, __VA_ARGS__))
#define assert_elements(tensor, ...) check_elements(tensor, LIST(double, __VA_ARGS__))
#define assert_shape(tensor, want) assert_string_equal(layout_text(&(tensor)->layout).text, want)
#define SCOPED_TEST(test) cmocka_unit_test_teardown(test, close_scope)

static inline int close_scope(void **state) {
    temp_close(0, NULL);
    return tensor_error_take().kind != TENSOR_NO_ERROR;
}

static inline const Shape *fill_shape(Shape *shape, const int64_t *sizes, size_t rank) {
    for (size_t axis = 0; axis < rank; axis++)
        shape->sizes[shape->rank++] = dim_of(sizes[axis]);
    return shape;
}

// The values repeat to fill the shape.
static inline Tensor *sample(DType dtype, const Shape *shape, const double *values, size_t count) {
    int64_t size = dim_pin(shape_count(shape));
    Storage *storage = storage_new(dtype, size);
    for (int64_t i = 0; i < size; i++)
        element_store(storage->data, dtype, i, number_of_float(values[(size_t)i % count]));
    return temp(tensor_from_storage(storage, dtype, shape));
}

// 0, 1, 2, ... as float64.
static inline Tensor *counting(const Shape *shape) {
    return temp(tensor_source(OP_IOTA, DTYPE_FLOAT64, shape, number_of_int(0), number_of_int(0)));
}

static inline Tensor *scalar(double value) {
    return temp(tensor_scalar(DTYPE_FLOAT64, number_of_float(value)));
}

static inline Tensor *binary(Op op, Tensor *a, Tensor *b) {
    return temp(tensor_binary(op, a, b));
}

static inline Tensor *total(Tensor *tensor) {
    return temp(tensor_reduce(OP_SUM, tensor, ~0U, false));
}

static inline Tensor *learned(Tensor *tensor) {
    tensor_set_needs_gradient(tensor, true);
    return tensor;
}

static inline bool backward(Tensor *output) {
    return tensor_backward(&(BackwardPass){&output, NULL, 1}, NULL);
}

static inline Tensor *grad_of(const Tensor *tensor) {
    Tensor *grad;
    assert_true(tensor_get_grad(tensor, &grad));
    return temp(grad);
}

static inline double element(const Tensor *tensor, int64_t index) {
    Number n =
        element_load(tensor_data(tensor, "test"), tensor->dtype, tensor_place(tensor, index));
    return n.is_float ? n.unguarded.f : (double)n.unguarded.i;
}

static inline void check_elements(const Tensor *tensor, const double *values, size_t count) {
    if (!tensor) {
        fail_msg("no tensor: %s", tensor_error_take().message);
        return;
    }
    assert_int_equal(dim_pin(layout_count(&tensor->layout)), count);
    for (size_t i = 0; i < count; i++)
        if (element(tensor, (int64_t)i) != values[i])
            fail_msg("element %zu is %g, not %g", i, element(tensor, (int64_t)i), values[i]);
}

static inline void assert_fails(bool succeeded, TensorErrorKind kind, const char *fragment) {
    TensorError error = tensor_error_take();
    assert_false(succeeded);
    assert_int_equal(error.kind, kind);
    if (!strstr(error.message, fragment))
        fail_msg("\"%s\" lacks \"%s\"", error.message, fragment);
}
