// What the JIT decides: what it folds, fuses and shares, and what it shows of that.
#include "graphs.h"

#include "jit/fuse.h"
#include "jit/simplify.h"

static Builder the_builder, *const b = &the_builder;

static int start_afresh(void **state) {
    builder_free(b);
    cpu_set_level(cpu_host_level());
    kernel_set_threads(2);
    jit_set_vector_bytes(0);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start_afresh, start_afresh)

static Operand floats(Layout shape) {
    return input(b, DTYPE_FLOAT32, shape);
}

static Operand plus(Operand a, double number) {
    return APPLY(b, ADD, a, scalar(b, number_of_float(number), a));
}

// Makes `result` an output, and checks the steps that the graph then runs in: Eager, Map, Rows,
// Blocks or Columns.
static void assert_steps(Operand result, const char *wanted) {
    output(b, result);
    Graph graph = simplify(&b->graph);
    GroupList groups = fuse(&graph);
    char found[16] = "";
    for (size_t i = 0; i < groups.count && i + 1 < sizeof found; i++)
        found[i] = "EMRBC"[groups.items[i].kind];
    groups_free(&groups);
    simplified_free(&graph);
    assert_string_equal(found, wanted);
    assert_jits_agree(b);
    builder_free(b);
}

static Layout symbolic_matrix(int64_t rows, int64_t columns) {
    return (Layout){2, .shape = {symbolic_size(b, rows), symbolic_size(b, columns)}};
}

static void softmax_is_one_kernel(void **state) {
    assert_steps(softmax(b, floats(SHAPE(300, 1024))), "R");
    assert_steps(softmax(b, floats(SHAPE(2, 3, 37, 37))), "R");
    assert_steps(softmax(b, floats(SHAPE(17, 9000))), "R");
    assert_steps(softmax(b, floats(symbolic_matrix(20, 4090))), "R");
}

static void layer_norm_is_one_kernel(void **state) {
    assert_steps(layer_norm(b, floats(SHAPE(300, 1024))), "R");
    assert_steps(layer_norm(b, floats(symbolic_matrix(5, 7))), "R");
}

static void a_value_needed_outside_is_stored_on_the_way(void **state) {
    Operand x = floats(SHAPE(9, 50)), e = APPLY(b, EXP, x), sums = row_reduction(b, OP_SUM, e);
    output(b, e);
    output(b, sums);
    assert_steps(APPLY(b, DIV, e, sums), "R");
}

static void producers_are_inlined_through_views(void **state) {
    assert_steps(plus(swap_axes(APPLY(b, EXP, floats(symbolic_matrix(9, 50))), 0, 1), 1), "M");
    Operand shifted =
        APPLY(b, ADD, floats(SHAPE(9, 50)), insert_axis(floats(SHAPE(50)), 0, dim_of(9)));
    assert_steps(plus(slice(b, shifted, 1, 48, 20, -2), 1), "M");
}

static void a_widely_broadcast_producer_is_computed_once(void **state) {
    assert_steps(plus(insert_axis(APPLY(b, EXP, floats(SHAPE(100))), 0, dim_of(100)), 1), "MM");
}

static void a_producer_seen_two_ways_is_stored(void **state) {
    Operand e = APPLY(b, EXP, floats(SHAPE(9, 9)));
    assert_steps(APPLY(b, ADD, e, swap_axes(e, 0, 1)), "MM");
}

static void threads_share_a_full_reduction(void **state) {
    Operand x = floats(SHAPE(500, 301)), squares = APPLY(b, MUL, x, x);
    squares.layout = dense(b, SHAPE(150500));
    assert_steps(APPLY(b, SUM, squares), "B");
}

static void large_reductions_take_rows_in_pairs(void **state) {
    assert_steps(APPLY(b, SUM, floats(SHAPE(2100001))), "B");
    assert_steps(plus(APPLY(b, MAX, floats(SHAPE(2101, 1001))), 1), "R");
}

static Operand column_reduction(Op op, Operand a) {
    return apply(b, op, (Operand[]){swap_axes(a, a.layout.rank - 2, a.layout.rank - 1)});
}

// Each shape is shared among threads in another way: see share.c.
static void columns_are_reduced_in_one_kernel(void **state) {
    static const int64_t shapes[][2] = {{100, 64}, {3, 5001}, {9001, 7}, {4101, 131}, {300, 2051}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Operand x = floats(shape_of(shapes[i], 2));
        assert_steps(column_reduction(OP_SUM, APPLY(b, MUL, x, x)), "C");
    }
    assert_steps(column_reduction(OP_MAX, floats(symbolic_matrix(4094, 3))), "C");
    assert_steps(column_reduction(OP_SUM, input(b, DTYPE_FLOAT16, SHAPE(3, 260, 130))), "C");
}

static void assert_lists(const char *backend, Listing listing, const char *wanted) {
    char *text = listing_of(backend, b, listing);
    assert_non_null(strstr(text, wanted));
    free(text);
}

static void short_rows_are_reduced_a_tile_at_a_time(void **state) {
    static const int64_t lengths[] = {2, 7, 16, 37};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        Operand result = softmax(b, floats(SHAPE(1003, lengths[i])));
        output(b, result);
        assert_lists("orc", LISTING_LOOPS, "pick");
        assert_steps(result, "R");
    }
    assert_steps(layer_norm(b, floats(SHAPE(300001, 7))), "R");
}

static void assert_agrees_in_wide_vectors(Operand result) {
    output(b, result);
    jit_set_vector_bytes(64);
    assert_lists("orc", LISTING_LOOPS, "f32x16");
    Executable *executable = compile_graph(jit_backend("orc"), b);
    assert_true(agrees_with_replay(b, executable, 0));
    executable->free(executable);
    builder_free(b);
}

static void each_style_works_in_vectors_of_64_bytes(void **state) {
    assert_agrees_in_wide_vectors(softmax(b, floats(SHAPE(1003, 37))));
    assert_agrees_in_wide_vectors(layer_norm(b, floats(SHAPE(66001, 32))));
    assert_agrees_in_wide_vectors(layer_norm(b, floats(SHAPE(2100, 1001))));
    assert_agrees_in_wide_vectors(column_reduction(OP_SUM, floats(SHAPE(4101, 21))));
}

static void tiled_rows_may_grow_past_a_block(void **state) {
    output(b, softmax(b, floats(symbolic_matrix(20, 9))));
    Executable *executable = compile_graph(jit_backend("orc"), b);
    assert_true(agrees_with_replay(b, executable, 0));
    // Only the rows' length may grow so much, or the test would be slow.
    b->recipes.items[0] = (Recipe){.a = dim_of(20), .b = dim_of(1)};
    assert_true(agrees_with_replay(b, executable, 9000));
    executable->free(executable);
}

static void what_is_broadcast_over_short_rows_is_staged(void **state) {
    Operand x = floats(SHAPE(5003, 5)), bias = insert_axis(floats(SHAPE(5)), 0, dim_of(5003));
    Operand scale = insert_axis(floats(SHAPE(5003)), 1, dim_of(5));
    assert_steps(APPLY(b, MUL, APPLY(b, ADD, x, bias), scale), "M");
}

static void strided_loads_and_stores_are_staged(void **state) {
    Operand stored = APPLY(b, NEG, floats(SHAPE(203, 301)));
    output(b, stored);
    assert_steps(APPLY(b, ADD, swap_axes(stored, 0, 1), floats(SHAPE(301, 203))), "M");
    assert_steps(plus(slice(b, floats(SHAPE(40, 113)), 1, 0, 57, 2), 1), "M");
    assert_steps(plus(swap_axes(input(b, DTYPE_INT16, SHAPE(70, 5, 90)), 0, 2), 1), "M");
}

static void values_are_computed_into_the_region_of_a_write(void **state) {
    Operand base = plus(floats(SHAPE(40, 90)), 1), region = slice(b, base, 1, 3, 37, 1);
    assert_steps(write_into(b, base, region, softmax(b, floats(SHAPE(40, 37)))), "MR");
    // An input is not the graph's to overwrite, so this write starts from a copy.
    base = floats(SHAPE(40, 90));
    region = slice(b, base, 1, 80, 37, -2);
    assert_steps(write_into(b, base, region, plus(floats(SHAPE(40, 37)), 1)), "M");
}

static void values_that_come_from_the_base_are_computed_before_a_write(void **state) {
    Operand base = plus(floats(SHAPE(300)), 1), shifted = plus(slice(b, base, 0, 0, 280, 1), 2);
    assert_steps(write_into(b, base, slice(b, base, 0, 20, 280, 1), shifted), "MMM");
}

static void a_plain_copy_is_no_step(void **state) {
    Operand moment = plus(floats(SHAPE(9, 50)), 1);
    output(b, cast(b, moment, DTYPE_FLOAT32));
    assert_steps(APPLY(b, SQRT, moment), "M");
}

static void large_results_are_streamed(void **state) {
    Operand result = plus(insert_axis(floats(SHAPE(1001)), 0, dim_of(2100)), 1);
    output(b, result);
    char *loops = listing_of("orc", b, LISTING_LOOPS);
    assert_non_null(strstr(loops, "stream"));
    free(loops);
    assert_steps(result, "M");
    assert_steps(softmax(b, input(b, DTYPE_FLOAT32, SHAPE(2100, 1001))), "R");
    assert_steps(plus(input(b, DTYPE_FLOAT64, SHAPE(350001, 3)), 1), "M");
}

static void long_chains_are_cut_into_kernels(void **state) {
    Operand x = floats(SHAPE(10));
    for (int i = 0; i < 3 * MOST_MEMBERS; i++)
        x = plus(x, i);
    assert_steps(x, "MMM");
}

static void equal_constant_and_dead_nodes_go(void **state) {
    Operand x = floats(SHAPE(4)), three = plus(scalar(b, number_of_int(1), x), 2);
    APPLY(b, TANH, x);
    Operand first = APPLY(b, MUL, x, three), second = APPLY(b, MUL, x, three);
    output(b, APPLY(b, SUB, first, second));
    Graph graph = simplify(&b->graph);
    assert_int_equal(graph.nodes.count, 4);
    assert_true(node_is(&graph.nodes.items[1], OP_FILL));
    assert_true(graph.nodes.items[1].numbers[0].unguarded.f == 3);
    simplified_free(&graph);
}

static void opposite_zeros_are_not_shared(void **state) {
    Operand x = floats(SHAPE(4)), zero = scalar(b, number_of_float(0), x);
    output(b, APPLY(b, DIV, x, zero));
    assert_steps(APPLY(b, DIV, x, scalar(b, number_of_float(-0.0), x)), "MM");
}

static void an_unused_division_by_zero_still_fails(void **state) {
    Operand x = input(b, DTYPE_INT32, SHAPE(4));
    APPLY(b, FLOOR_DIV, x, scalar(b, number_of_int(0), x));
    output(b, APPLY(b, NEG, x));
    Executable *executable = compile_graph(jit_backend("orc"), b);
    Outcome outcome = run_graph(b, executable, 0);
    assert_false(outcome.has_succeeded);
    outcome_free(&outcome);
    executable->free(executable);
}

// The first write may take over its base's buffer. The second may not, as its base is read later.
static void a_write_spares_a_base_that_is_still_needed(void **state) {
    Operand places = add_node(b, (Node){NODE_OP, OP_IOTA, DTYPE_INT32}, SHAPE(4));
    Operand low = slice(b, places, 0, 0, 2, 1), high = slice(b, places, 0, 2, 2, 1);
    Operand first = write_into(b, places, low, scalar(b, number_of_int(10), low));
    Operand second = write_into(b, first, high, scalar(b, number_of_int(20), high));
    output(b, second);
    output(b, APPLY(b, ADD, first, second));
    output(b, second);
    Backend *backends[] = {&replay_backend, jit_backend("orc")};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        Executable *executable = compile_graph(backends[i], b);
        Outcome outcome = run_graph(b, executable, 0);
        assert_memory_equal(outcome.outputs.items[1], ((int32_t[]){20, 20, 22, 23}), 16);
        assert_memory_equal(outcome.outputs.items[2], ((int32_t[]){10, 10, 20, 20}), 16);
        outcome_free(&outcome);
        executable->free(executable);
    }
}

static size_t kernels_added_for(Operand result) {
    Backend *orc = jit_backend("orc");
    size_t before = orc->kernels_compiled;
    output(b, result);
    Executable *executable = compile_graph(orc, b);
    assert_true(agrees_with_replay(b, executable, 0));
    executable->free(executable);
    builder_free(b);
    return orc->kernels_compiled - before;
}

static void graphs_share_kernels_across_shapes(void **state) {
    assert_int_equal(kernels_added_for(plus(floats(SHAPE(2)), 41)), 1);
    assert_int_equal(kernels_added_for(plus(floats(SHAPE(3, 4, 5)), 41)), 0);
    assert_int_equal(kernels_added_for(plus(floats(SHAPE(2)), 42)), 1);
}

static void a_large_run_far_from_the_traced_sizes_is_compiled_for_once(void **state) {
    Backend *orc = jit_backend("orc");
    output(b, softmax(b, plus(floats(symbolic_matrix(20, 9)), 44)));
    Executable *executable = compile_graph(orc, b);
    size_t before = orc->kernels_compiled;
    static const struct {
        int64_t growth;
        size_t kernels;
    } runs[] = {{500, 0}, {1100, 1}, {1200, 1}, {0, 1}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_true(agrees_with_replay(b, executable, runs[i].growth));
        assert_int_equal(orc->kernels_compiled - before, runs[i].kernels);
    }
    executable->free(executable);
}

static void listings_show_packed_arithmetic(void **state) {
    output(b, softmax(b, floats(SHAPE(8, 100))));
    cpu_set_level(CPU_V1);
    assert_lists("orc", LISTING_LOOPS, "f32x4 = divide");
    assert_lists("orc", LISTING_IR, "fdiv <4 x float>");
    assert_lists("orc", LISTING_ASM, "\tdivps");
    assert_lists("gccjit", LISTING_IR, "vector_size");
    assert_lists("gccjit", LISTING_ASM, "\tdivps");
    cpu_set_level(CPU_V3);
    assert_lists("orc", LISTING_ASM, "%ymm");
    assert_lists("gccjit", LISTING_ASM, "%ymm");
    cpu_set_level(CPU_V4);
    assert_lists("orc", LISTING_ASM, "%zmm");
}

static void gccjit_without_an_assembler_is_an_error_until_it_has_one(void **state) {
    Backend *gccjit = jit_backend("gccjit");
    output(b, plus(floats(SHAPE(3)), 43));
    const char *found = getenv("PATH");
    char *path = xstrdup(found ? found : ""), *error = NULL;
    setenv("PATH", "/no/such/folder", true);
    Executable *executable = gccjit->compile(gccjit, &b->graph, &error);
    setenv("PATH", path, true);
    assert_null(executable);
    assert_non_null(strstr(error, "`as`"));
    assert_jits_agree(b);
    free(error);
    free(path);
}

static void an_unknown_name_is_no_back_end(void **state) {
    assert_null(jit_backend("replay"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(softmax_is_one_kernel),
        TEST(layer_norm_is_one_kernel),
        TEST(a_value_needed_outside_is_stored_on_the_way),
        TEST(producers_are_inlined_through_views),
        TEST(a_widely_broadcast_producer_is_computed_once),
        TEST(a_producer_seen_two_ways_is_stored),
        TEST(threads_share_a_full_reduction),
        TEST(large_reductions_take_rows_in_pairs),
        TEST(columns_are_reduced_in_one_kernel),
        TEST(short_rows_are_reduced_a_tile_at_a_time),
        TEST(each_style_works_in_vectors_of_64_bytes),
        TEST(tiled_rows_may_grow_past_a_block),
        TEST(what_is_broadcast_over_short_rows_is_staged),
        TEST(strided_loads_and_stores_are_staged),
        TEST(values_are_computed_into_the_region_of_a_write),
        TEST(values_that_come_from_the_base_are_computed_before_a_write),
        TEST(a_plain_copy_is_no_step),
        TEST(large_results_are_streamed),
        TEST(long_chains_are_cut_into_kernels),
        TEST(equal_constant_and_dead_nodes_go),
        TEST(opposite_zeros_are_not_shared),
        TEST(an_unused_division_by_zero_still_fails),
        TEST(a_write_spares_a_base_that_is_still_needed),
        TEST(graphs_share_kernels_across_shapes),
        TEST(a_large_run_far_from_the_traced_sizes_is_compiled_for_once),
        TEST(listings_show_packed_arithmetic),
        TEST(gccjit_without_an_assembler_is_an_error_until_it_has_one),
        TEST(an_unknown_name_is_no_back_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
