#include "interp/tensor/history.h"
#include "samples.h"

static void gradients_accumulate_in_leaves(void **state) {
    Tensor *x = learned(counting(SHAPE(3))), *square = binary(OP_MUL, x, x);
    assert_null(grad_of(x));
    assert_true(backward(binary(OP_ADD, square, x)));
    assert_elements(grad_of(x), 1, 3, 5);
    assert_null(grad_of(square));
    assert_true(backward(total(x)));
    assert_elements(grad_of(x), 2, 4, 6);
}

static void stopping_the_gradient_cuts_the_path(void **state) {
    Tensor *x = learned(counting(SHAPE(3))), *square = binary(OP_MUL, x, x);
    tensor_set_needs_gradient(square, false);
    assert_true(backward(binary(OP_MUL, square, x)));
    assert_elements(grad_of(x), 0, 1, 4);
}

static int mode_reads;

static bool grad_is_off(void) {
    mode_reads++;
    return false;
}

static void grad_mode_is_read_only_when_it_matters(void **state) {
    Tensor *x = counting(SHAPE(2));
    grad_mode_hook = grad_is_off;
    binary(OP_ADD, x, x);
    int idle_reads = mode_reads;
    Tensor *quiet = binary(OP_ADD, learned(x), x);
    grad_mode_hook = NULL;
    assert_int_equal(idle_reads, 0);
    assert_false(quiet->needs_gradient);
}

static void changing_a_saved_tensor_is_an_error(void **state) {
    Tensor *x = learned(counting(SHAPE(2))), *factor = counting(SHAPE(2));
    Tensor *product = binary(OP_MUL, x, factor), *sum = binary(OP_ADD, x, factor);
    assert_true(tensor_assign(factor, NULL, scalar(5)));
    assert_true(backward(sum));
    assert_fails(backward(product), TENSOR_AUTOGRAD_ERROR, "that mul saved has since been changed");
}

static void a_learning_leaf_cannot_be_written(void **state) {
    assert_fails(tensor_assign(learned(counting(SHAPE(2))), NULL, scalar(1)), TENSOR_VALUE_ERROR,
                 "leaf");
}

static void a_second_pass_needs_the_graph_retained(void **state) {
    Tensor *x = learned(scalar(3)), *square = binary(OP_MUL, x, x);
    assert_true(tensor_backward(&(BackwardPass){&square, NULL, 1, .retains_graph = true}, NULL));
    assert_true(backward(square));
    assert_elements(grad_of(x), 12);
    assert_fails(backward(square), TENSOR_AUTOGRAD_ERROR, "retain_graph");
}

static void a_pass_with_inputs_accumulates_nothing(void **state) {
    Tensor *inputs[] = {learned(scalar(3)), learned(scalar(4))}, *gradients[2];
    Tensor *square = binary(OP_MUL, inputs[0], inputs[0]);
    assert_true(tensor_backward(&(BackwardPass){&square, NULL, 1, inputs, 2}, gradients));
    assert_elements(temp(gradients[0]), 6);
    assert_null(gradients[1]);
    assert_null(grad_of(inputs[0]));
}

static void products_have_gradients_at_zeros(void **state) {
    Tensor *x = learned(TENSOR(DTYPE_FLOAT64, SHAPE(4), 2, 0, 3, 0));
    assert_true(backward(temp(tensor_apply(OP_CUMPROD, x, NULL, NULL))));
    assert_elements(grad_of(x), 1, 8, 0, 0);
    Tensor *y = learned(TENSOR(DTYPE_FLOAT64, SHAPE(3), 2, 0, 3));
    assert_true(backward(temp(tensor_apply(OP_PROD, y, NULL, NULL))));
    assert_elements(grad_of(y), 0, 6, 0);
}

static void a_long_history_needs_no_deep_stack(void **state) {
    enum { STEPS = 100000 };
    Tensor *x = learned(scalar(1)), *y = tensor_retain(x);
    for (int step = 0; step < STEPS; step++) {
        Tensor *next = tensor_binary(OP_ADD, y, x);
        tensor_release(y);
        y = next;
    }
    assert_true(backward(temp(y)));
    assert_elements(grad_of(x), STEPS + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(gradients_accumulate_in_leaves),
        SCOPED_TEST(stopping_the_gradient_cuts_the_path),
        SCOPED_TEST(grad_mode_is_read_only_when_it_matters),
        SCOPED_TEST(changing_a_saved_tensor_is_an_error),
        SCOPED_TEST(a_learning_leaf_cannot_be_written),
        SCOPED_TEST(a_second_pass_needs_the_graph_retained),
        SCOPED_TEST(a_pass_with_inputs_accumulates_nothing),
        SCOPED_TEST(products_have_gradients_at_zeros),
        SCOPED_TEST(a_long_history_needs_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
