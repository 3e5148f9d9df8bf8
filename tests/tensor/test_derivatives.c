// Every derivative against finite differences in float64, to first and second order.
#include <math.h>

#include "interp/tensor/derivatives.h"
#include "samples.h"

enum { ELEMENTS = 6 };

// A function of two 2x3 tensors. `variant` says which op or view.
typedef Tensor *Function(int variant, Tensor *a, Tensor *b);

// What one check differentiates. An op saves less if only one operand is learned, so each is tried
// alone too.
typedef struct {
    const char *name;
    Function *function;
    int variant, order;
    bool is_learned[2];
} Check;

static Tensor *primitive(int variant, Tensor *a, Tensor *b) {
    Op op = variant;
    Tensor *index = TENSOR(DTYPE_INT64, SHAPE(2, 3), 2, 0, 2, 1, 1, 0);
    if (op == OP_ERFINV) // which is defined only between -1 and 1
        a = temp(tensor_unary(OP_COS, a));
    switch (op_info[op].form) {
    case FORM_CAST: return tensor_clone(a);
    case FORM_SELECT: return tensor_apply(op, TENSOR(DTYPE_BOOL, SHAPE(2, 3), 1, 0), a, b);
    case FORM_GATHER: return tensor_apply(op, a, index, NULL);
    case FORM_SCATTER: return tensor_apply(op, a, index, b);
    case FORM_MATMUL: return tensor_apply(op, a, temp(tensor_move_axis(b, 0, 1)), NULL);
    default: return tensor_apply(op, a, b, NULL);
    }
}

static Tensor *rearrangement(int variant, Tensor *a, Tensor *b) {
    Range ranges[] = {{dim_of(1), dim_of(1), 1}, {dim_of(2), dim_of(2), -2}};
    Layout window = {2, dim_of(1), {dim_of(3), dim_of(3)}, {dim_of(1), dim_of(1)}};
    Tensor *deep = temp(tensor_reshape(a, SHAPE(2, 1, 3))), *copy = temp(tensor_clone(a));
    switch ((StepKind)variant) {
    case STEP_RESHAPE: return tensor_reshape(temp(tensor_move_axis(a, 0, 1)), SHAPE(6));
    case STEP_PERMUTE: return tensor_permute(deep, (const int[]){2, 0, 1});
    case STEP_EXPAND: return tensor_expand(deep, SHAPE(2, 2, 4, 3));
    case STEP_SLICE: return tensor_slice(a, ranges);
    case STEP_STRIDED: return tensor_strided(a, &window, false);
    case STEP_PLACE: return tensor_concat((Tensor *[]){a, b, a}, 3, 1);
    default: assert_true(tensor_assign(copy, ranges, total(b))); return tensor_retain(copy);
    }
}

// Nonlinear, and different for each element, so that no mistake in a derivative cancels.
static Tensor *score(Tensor *tensor) {
    assert_non_null(tensor);
    Shape shape = tensor_shape(tensor);
    Tensor *shifted = binary(OP_ADD, binary(OP_MUL, tensor, scalar(0.3)), counting(&shape));
    return total(temp(tensor_unary(OP_SIN, shifted)));
}

static void differentiate(Tensor *output, Tensor **inputs, Tensor **gradients) {
    assert_true(
        tensor_backward(&(BackwardPass){&output, NULL, 1, inputs, 2, true, true}, gradients));
    for (int i = 0; i < 2; i++)
        gradients[i] = gradients[i] ? temp(gradients[i]) : TENSOR(DTYPE_FLOAT64, SHAPE(2, 3), 0);
}

// For order 2, a score of the first gradients, whose own gradient takes second derivatives.
static Tensor *objective(const Check *check, const double *point, Tensor **inputs) {
    for (size_t i = 0; i < 2; i++) {
        inputs[i] = sample(DTYPE_FLOAT64, SHAPE(2, 3), point + i * ELEMENTS, ELEMENTS);
        tensor_set_needs_gradient(inputs[i], check->is_learned[i]);
    }
    Tensor *value = score(temp(check->function(check->variant, inputs[0], inputs[1]))),
           *gradients[2];
    if (check->order == 1)
        return value;
    differentiate(value, inputs, gradients);
    return binary(OP_SUB, score(gradients[0]), score(gradients[1]));
}

// Returns false if the function is not defined at the point.
static bool check_at(const Check *check, double sign) {
    double point[] = {0.62, 1.35, 2.21, 1.83, 0.44, 1.17, 1.41, 0.58, 0.93, 2.07, 1.66, 0.35};
    point[1] *= sign;
    point[4] *= sign;
    const double step = 1e-6;
    Tensor *inputs[2], *gradients[2];
    Tensor *value = objective(check, point, inputs);
    if (isnan(element(value, 0)))
        return false;
    differentiate(value, inputs, gradients);
    for (size_t i = 0; i < COUNT_OF(point); i++) {
        if (!check->is_learned[i / ELEMENTS])
            continue;
        double centre = point[i], exact = element(gradients[i / ELEMENTS], (int64_t)(i % ELEMENTS));
        point[i] = centre + step;
        double above = element(objective(check, point, inputs), 0);
        point[i] = centre - step;
        double below = element(objective(check, point, inputs), 0);
        point[i] = centre;
        double estimate = (above - below) / (2 * step);
        if (!(fabs(exact - estimate) <= 1e-7 * (1 + fabs(estimate))))
            fail_msg("%s, order %d, element %zu: %.9g, not %.9g", check->name, check->order, i,
                     exact, estimate);
    }
    return true;
}

static void check(const char *name, Function *function, int variant) {
    for (int order = 1; order <= 2; order++)
        for (unsigned learners = 1; learners <= 3; learners++) {
            Check each = {name, function, variant, order, {learners & 1, learners & 2}};
            assert_true(check_at(&each, 1));
            check_at(&each, -1);
            temp_close(0, NULL);
        }
}

static bool maps_floats_to_floats(Op op) {
    OpForm form = op_info[op].form;
    return op_info[op].dtypes & DTYPES_FLOAT && form != FORM_SOURCE && form != FORM_COMPARE &&
           form != FORM_LOCATE && form != FORM_SORT;
}

// `write` is STEP_ASSIGN, below. As in Paddle, no gradient flows through `floor_div`.
static void every_primitive_matches_finite_differences(void **state) {
    for (Op op = 0; op < OP_COUNT; op++) {
        bool is_differentiable = maps_floats_to_floats(op) && op != OP_WRITE && op != OP_FLOOR_DIV;
        if (op == OP_EXCHANGE) // it needs other ranks; see ranks/
            continue;
        if (op == OP_ROUTINE) // it needs the interpreter; see capture/test_varying_sizes.py
            continue;
        assert_int_equal(derivatives[op].rule != NULL, is_differentiable);
        if (is_differentiable)
            check(op_info[op].name, primitive, (int)op);
    }
}

static void every_view_and_write_matches_finite_differences(void **state) {
    for (int kind = STEP_RESHAPE; kind <= STEP_PLACE; kind++)
        check((char[]){'#', (char)('0' + kind), '\0'}, rearrangement, kind);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(every_primitive_matches_finite_differences),
        SCOPED_TEST(every_view_and_write_matches_finite_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
