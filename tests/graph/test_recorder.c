#include "../tensor/samples.h"
#include "capture/graph/recorder.h"
#include "interp/base/breaks.h"

// A stand-in for the tracer: a tape of arithmetic and guards on the first size of each input.

typedef struct {
    enum { SIZE, COMPUTE, COMPARE } kind;
    int op; // for SIZE, the input
    Number a, b, value;
    bool outcome;
} Instruction;

static Instruction tape[2000];
static Ref tape_end;
static int last_break;

static Ref emit(Instruction instruction) {
    assert_true(tape_end + 1 < COUNT_OF(tape));
    tape[++tape_end] = instruction;
    return tape_end;
}

static Ref on_binary(BinaryOp op, Number a, Number b, Number result) {
    return emit((Instruction){COMPUTE, (int)op, a, b, result});
}

static void on_compare(CompareOp op, Number a, Number b, bool outcome) {
    emit((Instruction){COMPARE, (int)op, a, b, .outcome = outcome});
}

static void on_pin(Ref ref) {
    on_compare(COMPARE_EQ, (Number){.ref = ref}, tape[ref].value, true);
}

static bool always(Number a, Number b) {
    return true;
}

static Ref same_ref(Ref ref) {
    return ref;
}

static bool on_break(BreakReason reason, const char *detail) {
    last_break = (int)reason;
    return true;
}

static Position nowhere(void) {
    return (Position){"a \"quoted\\\" name.py", "f", {7}};
}

static Number present(Number n) {
    return n.ref ? tape[n.ref].value : n;
}

static bool guards_pass(Tensor *const *inputs) {
    for (Instruction *at = tape + 1; at <= tape + tape_end; at++) {
        if (at->kind == SIZE)
            at->value = dim_number(inputs[at->op]->layout.shape[0]);
        else if (at->kind == COMPUTE)
            assert_true(number_binary(at->op, present(at->a), present(at->b), &at->value));
        else if (number_compare(at->op, present(at->a), present(at->b)) != at->outcome)
            return false;
    }
    return true;
}

static bool is_measured(Ref ref) {
    return false;
}

static void on_need(Ref ref) {
}

// A function of two tensors with two results, which belong to the caller's scope.
typedef void Function(Tensor **in, Tensor **out);

static Program *program;
static InputSpec *specs[2];

static int forget_program(void **state) {
    program_free(program);
    program = NULL;
    for (int i = 0; i < 2; i++) {
        free(specs[i]);
        specs[i] = NULL;
    }
    return close_scope(state);
}

// Leaves `program` NULL if the trace breaks.
static void record(Function *function, Tensor **inputs, bool is_symbolic) {
    static const NumberHooks hooks = {on_binary, NULL,        on_compare, on_pin,     same_ref,
                                      always,    is_measured, on_need,    is_measured};
    tape_end = 0;
    last_break = -1;
    number_hooks = &hooks;
    break_hook = on_break;
    Recorder *recorder = recorder_new(&(RecorderHost){nowhere, same_ref});
    TempScope scope = temp_open();
    Tensor *in[2], *out[2] = {0};
    for (int i = 0; i < 2; i++) {
        Layout seen = inputs[i]->layout;
        if (is_symbolic)
            seen.shape[0].ref = emit((Instruction){SIZE, i, .value = dim_number(seen.shape[0])});
        in[i] = recorder_input(recorder, inputs[i], &seen, &specs[i]);
    }
    function(in, out);
    for (int i = 0; i < 2 && last_break < 0; i++)
        assert_int_equal(recorder_result(recorder, out[i]), i);
    program = last_break < 0 ? recorder_finish(recorder) : NULL;
    temp_close(scope, NULL);
    recorder_free(recorder);
    break_hook = NULL;
    char *error;
    assert_true(!program || program_compile(program, &replay_backend, &error));
}

static bool run(Tensor **inputs, Tensor **results) {
    assert_true(input_spec_admits(specs[0], inputs[0]) && input_spec_admits(specs[1], inputs[1]));
    assert_true(guards_pass(inputs) && program_admits_aliasing(program, inputs));
    size_t count;
    const Ref *refs = program_arguments(program, &count);
    Number arguments[COUNT_OF(tape)];
    for (size_t i = 0; i < count; i++)
        arguments[i] = tape[refs[i]].value;
    if (!program_run(program, inputs, arguments, results))
        return false;
    temp(results[0]);
    temp(results[1]);
    return true;
}

static Tensor *rows(Tensor *tensor, int64_t start, Dim count, int64_t step) {
    return temp(tensor_slice_axis(tensor, 0, (Range){dim_of(start), count, step}));
}

static void network(Tensor **in, Tensor **out) {
    Tensor *joined = temp(tensor_concat(in, 2, 0));
    Tensor *tail = rows(joined, 1, dim_sub(joined->layout.shape[0], dim_of(1)), 1);
    Tensor *square = temp(tensor_matmul(temp(tensor_move_axis(tail, 0, 1)), tail));
    out[0] = temp(tensor_unary(OP_SIN, binary(OP_MUL, square, total(in[0]))));
    out[1] = binary(OP_DIV, temp(tensor_reshape(tail, SHAPE(-1))), total(out[0]));
}

static void one_program_equals_eager_at_other_sizes_gradients_included(void **state) {
    record(network, (Tensor *[]){learned(counting(SHAPE(3, 2))), counting(SHAPE(4, 2))}, true);
    for (int64_t size = 2; size < 7; size++) {
        Tensor *in[2][2], *out[2][2];
        for (int i = 0; i < 2; i++) {
            in[i][0] = learned(TENSOR(DTYPE_FLOAT64, SHAPE(size, 2), 0.1, 0.7, 0.3));
            in[i][1] = counting(SHAPE(9 - size, 2));
        }
        network(in[0], out[0]);
        assert_true(run(in[1], out[1]));
        assert_true(tensor_identical(out[0][0], out[1][0]) &&
                    tensor_identical(out[0][1], out[1][1]));
        assert_true(backward(out[0][1]) && backward(out[1][1]));
        assert_true(tensor_identical(grad_of(in[0][0]), grad_of(in[1][0])));
    }
    assert_false(guards_pass((Tensor *[]){counting(SHAPE(0, 2)), counting(SHAPE(4, 2))}));
}

static void sum_and_product(Tensor **in, Tensor **out) {
    out[0] = binary(OP_ADD, in[0], in[1]);
    out[1] = binary(OP_MUL, in[0], in[1]);
}

static void broadcasting_guards_that_sizes_agree(void **state) {
    record(sum_and_product, (Tensor *[]){counting(SHAPE(3)), counting(SHAPE(3))}, true);
    assert_true(guards_pass((Tensor *[]){counting(SHAPE(5)), counting(SHAPE(5))}));
    assert_false(guards_pass((Tensor *[]){counting(SHAPE(5)), counting(SHAPE(4))}));
}

static void flatten_rows(Tensor **in, Tensor **out) {
    out[0] = out[1] =
        temp(tensor_reshape(in[0], &(Shape){2, {in[0]->layout.shape[0], dim_of(-1)}}));
    assert_true(dim_is(out[0]->layout.shape[1], 6));
}

static void an_inferred_size_is_constant_if_it_can_be(void **state) {
    Tensor *out[2];
    record(flatten_rows, (Tensor *[]){counting(SHAPE(4, 2, 3)), counting(SHAPE(2))}, true);
    assert_true(run((Tensor *[]){counting(SHAPE(5, 2, 3)), counting(SHAPE(2))}, out));
    assert_shape(out[0], "[5, 6]");
}

static void a_saved_input_that_changes_later_is_noticed(void **state) {
    Tensor *in[] = {learned(counting(SHAPE(2))), counting(SHAPE(2))}, *out[2];
    assert_true(tensor_assign(in[1], NULL, scalar(3)));
    record(sum_and_product, in, false);
    assert_true(run(in, out) && backward(out[1]));
    assert_true(run(in, out) && tensor_assign(in[1], NULL, scalar(4)));
    assert_fails(backward(out[1]), TENSOR_AUTOGRAD_ERROR, "changed in place");
}

static void a_spec_names_what_differs(void **state) {
    Tensor *x = counting(SHAPE(2, 2));
    record(sum_and_product, (Tensor *[]){x, counting(SHAPE(2))}, false);
    const struct {
        Tensor *tensor;
        const char *attribute, *was, *now;
    } cases[] = {
        {TENSOR(DTYPE_INT8, SHAPE(2, 2), 1), "dtype", "float64", "int8"},
        {counting(SHAPE(4)), "ndim", "2", "1"},
        {temp(tensor_move_axis(x, 0, 1)), "strides", "dense", "[1, 2]"},
        {learned(counting(SHAPE(2, 2))), "needs_gradient", "False", "True"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *was, *now;
        assert_false(input_spec_admits(specs[0], cases[i].tensor));
        assert_string_equal(input_spec_difference(specs[0], cases[i].tensor, &was, &now),
                            cases[i].attribute);
        assert_string_equal(was, cases[i].was);
        assert_string_equal(now, cases[i].now);
        free(was);
        free(now);
    }
}

static void write_then_view(Tensor **in, Tensor **out) {
    tensor_assign(rows(in[0], 1, dim_of(1), 1), NULL, total(in[1]));
    out[0] = rows(in[0], 1, dim_of(2), 1);
    out[1] = in[1];
}

static void writes_and_views_reach_a_strided_input(void **state) {
    Tensor *whole = counting(SHAPE(8)), *out[2];
    Tensor *in[] = {rows(whole, 6, dim_of(3), -2), TENSOR(DTYPE_FLOAT64, SHAPE(2), 20, 30)};
    record(write_then_view, in, false);
    assert_elements(whole, 0, 1, 2, 3, 4, 5, 6, 7);
    in[0] = rows(whole, 7, dim_of(3), -2);
    assert_true(run(in, out));
    assert_elements(whole, 0, 1, 2, 3, 4, 50, 6, 7);
    assert_int_equal(whole->storage->version, LOUD_WRITE);
    assert_elements(out[0], 50, 3);
    assert_ptr_equal(out[0]->storage, whole->storage);
    assert_ptr_equal(out[1], in[1]);
    assert_false(
        program_admits_aliasing(program, (Tensor *[]){in[0], rows(whole, 0, dim_of(2), 1)}));
}

static void a_write_to_shared_inputs_breaks(void **state) {
    Tensor *x = counting(SHAPE(4));
    record(write_then_view, (Tensor *[]){x, rows(x, 0, dim_of(2), 1)}, false);
    assert_int_equal(last_break, BREAK_TENSOR_ALIAS);
}

static void write_then_gather(Tensor **in, Tensor **out) {
    tensor_assign(in[0], NULL, binary(OP_ADD, in[0], scalar(1)));
    temp(tensor_apply(OP_GATHER, in[0], in[1], NULL));
    out[0] = out[1] = in[1];
}

static void a_failed_run_changes_nothing(void **state) {
    Tensor *x = counting(SHAPE(2)), *out[2];
    Tensor *good[] = {x, TENSOR(DTYPE_INT64, SHAPE(1), 1)};
    record(write_then_gather, good, false);
    assert_false(run((Tensor *[]){x, TENSOR(DTYPE_INT64, SHAPE(1), 2)}, out));
    assert_elements(x, 0, 1);
    assert_int_equal(x->storage->version, 0);
    assert_true(run(good, out));
    assert_elements(x, 1, 2);
}

static void constant_and_its_view(Tensor **in, Tensor **out) {
    out[0] = TENSOR(DTYPE_FLOAT64, SHAPE(2), 5, 6);
    out[1] = temp(tensor_flip(out[0], 0));
}

static void constants_are_fresh_on_each_run_and_views_stay_views(void **state) {
    Tensor *in[] = {scalar(0), scalar(0)}, *out[2];
    record(constant_and_its_view, in, false);
    for (int turn = 0; turn < 2; turn++) {
        assert_true(run(in, out));
        assert_elements(out[1], 6, 5);
        assert_true(tensor_assign(out[0], NULL, scalar(9)));
        assert_elements(out[1], 9, 9);
    }
}

static void learn_and_absorb(Tensor **in, Tensor **out) {
    tensor_assign(in[1], NULL, binary(OP_MUL, learned(in[0]), scalar(3)));
    out[0] = out[1] = in[0];
}

static void changes_to_the_autograd_state_of_inputs_are_committed(void **state) {
    Tensor *in[] = {scalar(2), scalar(0)}, *out[2];
    record(learn_and_absorb, in, false);
    assert_false(in[0]->needs_gradient);
    assert_true(run(in, out) && backward(in[1]));
    assert_elements(in[1], 6);
    assert_elements(grad_of(in[0]), 3);
}

static void differentiate_first(Tensor **in, Tensor **out) {
    out[0] = out[1] = in[0]->needs_gradient ? in[0] : learned(temp(tensor_clone(in[0])));
    backward(binary(OP_MUL, out[0], in[1]));
}

static void a_backward_pass_within_the_trace_is_captured(void **state) {
    Tensor *in[] = {scalar(2), scalar(7)}, *out[2];
    record(differentiate_first, in, false);
    assert_true(run(in, out));
    assert_elements(grad_of(out[0]), 7);
}

static void a_gradient_from_outside_is_guarded_and_added_to_in_place(void **state) {
    Tensor *in[] = {learned(scalar(2)), scalar(7)}, *out[2];
    assert_true(tensor_set_grad(in[0], scalar(1)));
    Tensor *held = grad_of(in[0]);
    record(differentiate_first, in, false);
    assert_elements(held, 1);
    assert_true(run(in, out) && run(in, out));
    assert_elements(held, 15);
    assert_false(input_spec_admits(specs[0], learned(scalar(2))));
}

static void a_backward_pass_through_a_history_from_outside_breaks(void **state) {
    Tensor *computed = binary(OP_MUL, learned(scalar(2)), scalar(3));
    record(differentiate_first, (Tensor *[]){computed, scalar(7)}, false);
    assert_int_equal(last_break, BREAK_AUTOGRAD);
}

static void assert_prints(void (*print)(const Graph *, FILE *), const char *fragment) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    print(program_graph(program), file);
    assert_int_equal(fclose(file), 0);
    if (!strstr(text, fragment))
        fail_msg("%s lacks %s", text, fragment);
    free(text);
}

static void graphs_print_as_text_and_as_dot(void **state) {
    record(sum_and_product, (Tensor *[]){counting(SHAPE(2)), scalar(1)}, false);
    assert_prints(graph_print, "%2: float64[2] = add %0, %1[2]:[0]");
    assert_prints(graph_print, "return %2, %3\n");
    assert_prints(graph_print_dot, "add at a \\\"quoted\\\\\\\" name.py:7\"];\n  n0 -> n2;");
}

#define RECORDER_TEST(test) cmocka_unit_test_teardown(test, forget_program)

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORDER_TEST(one_program_equals_eager_at_other_sizes_gradients_included),
        RECORDER_TEST(broadcasting_guards_that_sizes_agree),
        RECORDER_TEST(an_inferred_size_is_constant_if_it_can_be),
        RECORDER_TEST(a_saved_input_that_changes_later_is_noticed),
        RECORDER_TEST(a_spec_names_what_differs),
        RECORDER_TEST(writes_and_views_reach_a_strided_input),
        RECORDER_TEST(a_write_to_shared_inputs_breaks),
        RECORDER_TEST(a_failed_run_changes_nothing),
        RECORDER_TEST(constants_are_fresh_on_each_run_and_views_stay_views),
        RECORDER_TEST(changes_to_the_autograd_state_of_inputs_are_committed),
        RECORDER_TEST(a_backward_pass_within_the_trace_is_captured),
        RECORDER_TEST(a_gradient_from_outside_is_guarded_and_added_to_in_place),
        RECORDER_TEST(a_backward_pass_through_a_history_from_outside_breaks),
        RECORDER_TEST(graphs_print_as_text_and_as_dot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
