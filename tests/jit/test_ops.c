// Every pointwise op and every cast, for every dtype, on each JIT against replay.
#include "graphs.h"

#include <math.h>

// Values on which a careless instruction, or a careless compiler, would differ.
static const double EDGES[] = {0,   -0.0,  0.5,    -0.5,    1,        -1,        2,  -7.5,
                               127, 1e-40, 0x1p31, -0x1p63, INFINITY, -INFINITY, NAN};
enum { EDGE_COUNT = COUNT_OF(EDGES) };

// A square of the edge values, each row the same.
static Operand edges(Builder *builder, DType dtype) {
    Node node = {NODE_CONSTANT, .dtype = dtype, .data = xcalloc(EDGE_COUNT, dtype_size(dtype))};
    for (int i = 0; i < EDGE_COUNT; i++)
        element_store(node.data, dtype, i, number_of_float(EDGES[i]));
    return insert_axis(add_node(builder, node, SHAPE(EDGE_COUNT)), 0, dim_of(EDGE_COUNT));
}

// The results are also folded into one last output, so that a few kernels compute them all.
static void keep(Builder *builder, Operand result, Operand *all) {
    output(builder, result);
    *all = APPLY(builder, OR, *all, cast(builder, result, DTYPE_BOOL));
}

static void check_dtype(DType dtype) {
    Builder builder = {0};
    Operand a = edges(&builder, dtype), b = swap_axes(a, 0, 1);
    Operand condition = input(&builder, DTYPE_BOOL, a.layout), all = condition;
    for (Op op = 0; op < OP_COUNT; op++) {
        OpForm form = op_info[op].form;
        if (form < FORM_UNARY || form > FORM_COMPARE || !(op_info[op].dtypes >> dtype & 1))
            continue;
        Operand second =
            kernel_divides_integers(op, dtype) ? scalar(&builder, number_of_int(-1), a) : b;
        keep(&builder, apply(&builder, op, (Operand[]){a, second}), &all);
    }
    static const double exponents[] = {1, 3, -1, 0.5, -0.5, 1.5};
    for (size_t i = 0; dtype_is_float(dtype) && i < COUNT_OF(exponents); i++)
        keep(&builder, APPLY(&builder, POW, a, scalar(&builder, number_of_float(exponents[i]), a)),
             &all);
    keep(&builder, APPLY(&builder, WHERE, condition, a, b), &all);
    for (DType to = 0; to < DTYPE_COUNT; to++) {
        Operand there = cast(&builder, a, to);
        output(&builder, there);
        keep(&builder, cast(&builder, there, dtype), &all);
    }
    output(&builder, all);
    assert_jits_agree(&builder);
    builder_free(&builder);
}

static void ops_agree_on_edge_values(void **state) {
    for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++)
        check_dtype(dtype);
}

static void float_ops_agree_without_avx(void **state) {
    cpu_set_level(CPU_V1);
    check_dtype(DTYPE_FLOAT32);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ops_agree_on_edge_values),
        cmocka_unit_test(float_ops_agree_without_avx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
