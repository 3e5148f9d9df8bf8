// Each JIT against replay, on seeded random graphs.
//
// The arguments FIRST COUNT run other seeds than the usual ones.
#include "graphs.h"

#include "capture/graph/schedule.h"

enum { MOST_ELEMENTS = 100000, MOST_RANK = 4, STEPS = 14 };

static unsigned long first_seed = 0, seed_count = 36;

typedef struct {
    Builder builder;
    unsigned short state[3];
    VEC(Operand) tensors;
} Maker;

static int below(Maker *maker, int64_t limit) {
    return (int)(nrand48(maker->state) % limit);
}

static Dim random_size(Maker *maker) {
    static const int sizes[] = {1,  2,  3,  4,  6,   8,    12,   16,  17,
                                31, 32, 33, 70, 257, 4096, 4100, 9001};
    int size = below(maker, 60) ? sizes[below(maker, COUNT_OF(sizes))] : 0;
    return size > 1 && !below(maker, 4) ? symbolic_size(&maker->builder, size) : dim_of(size);
}

// An empty axis does not excuse the others' sizes, as a reduction may take it away.
static Operand widened(Maker *maker, Operand a, int axis) {
    Operand wider = insert_axis(a, axis, random_size(maker));
    int64_t count = 1;
    for (int i = 0; i < wider.layout.rank; i++)
        count *= dim_is(wider.layout.shape[i], 0) ? 1 : wider.layout.shape[i].unguarded;
    return wider.layout.rank <= MOST_RANK && count <= MOST_ELEMENTS ? wider : a;
}

static DType random_dtype(Maker *maker, unsigned allowed) {
    if (below(maker, 2) && (allowed >> DTYPE_FLOAT32 & 1))
        return DTYPE_FLOAT32;
    for (;;) {
        DType dtype = below(maker, DTYPE_COUNT);
        if (allowed >> dtype & 1)
            return dtype;
    }
}

static Operand random_input(Maker *maker) {
    Operand shape = {0};
    for (int axes = below(maker, MOST_RANK) + 1; axes > 0; axes--)
        shape = widened(maker, shape, 0);
    return input(&maker->builder, random_dtype(maker, DTYPES_ALL), shape.layout);
}

static Operand sliced(Maker *maker, Operand a, int axis) {
    // A symbolic size only grows from its hint.
    int64_t size = a.layout.shape[axis].unguarded;
    if (size < 2)
        return a;
    int64_t step = 1 + below(maker, 2), start = below(maker, size / 2);
    int64_t count = (size - 1 - start) / step + 1;
    if (below(maker, 3))
        return slice(&maker->builder, a, axis, start, count, step);
    return slice(&maker->builder, a, axis, start + (count - 1) * step, count, -step);
}

// Splits an axis in two, or merges it into the next.
static Operand reshaped(Maker *maker, Operand a, int axis) {
    Builder *builder = &maker->builder;
    Dim size = a.layout.shape[axis], stride = a.layout.strides[axis], zero = dim_of(0);
    if (!size.ref && size.unguarded % 2 == 0 && a.layout.rank < MOST_RANK && below(maker, 2)) {
        a = insert_axis(a, axis, dim_of(size.unguarded / 2));
        a.layout.strides[axis] = multiply_add(builder, stride, dim_of(2), zero);
        a.layout.shape[axis + 1] = dim_of(2);
        return a;
    }
    Layout *layout = &a.layout;
    if (axis + 1 == layout->rank ||
        !dims_always_equal(stride, multiply_add(builder, layout->strides[axis + 1],
                                                layout->shape[axis + 1], zero)))
        return a;
    layout->shape[axis + 1] = multiply_add(builder, layout->shape[axis + 1], size, zero);
    for (; axis + 1 < layout->rank; axis++)
        a = swap_axes(a, axis, axis + 1);
    layout->rank--;
    return a;
}

static Operand random_view(Maker *maker, Operand a) {
    while (!below(maker, 3)) {
        int rank = a.layout.rank;
        switch (rank ? below(maker, 4) : 0) {
        case 0: a = widened(maker, a, below(maker, rank + 1)); break;
        case 1: a = swap_axes(a, below(maker, rank), rank - 1); break;
        case 2: a = sliced(maker, a, below(maker, rank)); break;
        default: a = reshaped(maker, a, below(maker, rank)); break;
        }
    }
    return a;
}

static Operand recent_tensor(Maker *maker) {
    size_t back = below(maker, 3) ? 0 : below(maker, (int64_t)maker->tensors.count);
    return maker->tensors.items[maker->tensors.count - 1 - back];
}

static Operand as(Maker *maker, Operand a, DType dtype) {
    return dtype_of(&maker->builder, a) == dtype ? a : cast(&maker->builder, a, dtype);
}

// Broadcasts `a` to the shape of `like`, if its axes are among those, in order.
static bool stretch(Operand *a, Operand like) {
    Operand stretched = *a;
    for (int axis = 0; axis < like.layout.rank; axis++)
        if (axis == stretched.layout.rank ||
            !dims_always_equal(stretched.layout.shape[axis], like.layout.shape[axis]))
            stretched = insert_axis(stretched, axis, like.layout.shape[axis]);
    *a = stretched;
    return stretched.layout.rank == like.layout.rank;
}

static Operand partner(Maker *maker, Operand like, DType dtype) {
    Builder *builder = &maker->builder;
    for (int tries = below(maker, 5); tries > 0; tries--) {
        Operand old = as(maker, recent_tensor(maker), dtype);
        if (stretch(&old, like))
            return old;
    }
    if (below(maker, 2)) {
        Number number =
            below(maker, 3) ? number_of_float(below(maker, 9) / 2.0 - 1) : symbolic_float(builder);
        Operand number_like = {as(maker, like, dtype).node, like.layout};
        return scalar(builder, number, number_like);
    }
    Layout shape = {0};
    for (int axis = 0; axis < like.layout.rank; axis++)
        if (below(maker, 4))
            shape.shape[shape.rank++] = like.layout.shape[axis];
    Operand fresh = input(builder, dtype, shape);
    assert_true(stretch(&fresh, like));
    return fresh;
}

static Op random_op(Maker *maker, OpForm first, OpForm last) {
    for (;;) {
        Op op = below(maker, OP_COUNT);
        if (op_info[op].form >= first && op_info[op].form <= last)
            return op;
    }
}

static Operand suited(Maker *maker, Operand a, Op op) {
    bool is_allowed = op_info[op].dtypes >> dtype_of(&maker->builder, a) & 1;
    return is_allowed ? a : cast(&maker->builder, a, random_dtype(maker, op_info[op].dtypes));
}

static Operand pointwise(Maker *maker, Operand a, Op op) {
    a = suited(maker, a, op);
    DType dtype = dtype_of(&maker->builder, a);
    Operand operands[MAX_OPERANDS] = {a};
    if (op == OP_WHERE) {
        operands[0] = partner(maker, a, DTYPE_BOOL);
        operands[2] = a;
    }
    if (op_info[op].operand_count > 1)
        operands[1] = partner(maker, a, dtype);
    // Most graphs should get past their divisions.
    if (kernel_divides_integers(op, dtype) && below(maker, 8))
        operands[1] =
            APPLY(&maker->builder, OR, operands[1], scalar(&maker->builder, number_of_int(1), a));
    return apply(&maker->builder, op, operands);
}

static Operand along_rows(Maker *maker, Operand a, Op op) {
    a = suited(maker, a, op);
    if (op_info[op].form != FORM_REDUCE || below(maker, 2))
        return apply(&maker->builder, op, &a);
    Operand reduced = row_reduction(&maker->builder, op, a);
    vec_push(&maker->tensors, reduced);
    bool is_bool = dtype_of(&maker->builder, a) == DTYPE_BOOL;
    return apply(&maker->builder, is_bool ? OP_XOR : OP_SUB, (Operand[]){a, reduced});
}

static Operand written(Maker *maker, Operand a) {
    DType dtype = dtype_of(&maker->builder, a);
    Operand base = {a.node, maker->builder.graph.nodes.items[a.node].layout};
    Operand region = base.layout.rank ? sliced(maker, base, below(maker, base.layout.rank)) : base;
    return write_into(&maker->builder, base, region, partner(maker, region, dtype));
}

static Operand random_step(Maker *maker) {
    static const Op common[] = {OP_ADD, OP_SUB, OP_MUL, OP_MAXIMUM, OP_WHERE, OP_EXP, OP_TANH};
    Operand a = random_view(maker, recent_tensor(maker));
    int choice = below(maker, 20);
    if (choice < 6 && a.layout.rank > 0)
        return along_rows(maker, a,
                          random_op(maker, FORM_REDUCE, choice ? FORM_REDUCE : FORM_SCAN));
    if (choice < 7)
        return written(maker, a);
    if (choice < 9)
        return cast(&maker->builder, a, random_dtype(maker, DTYPES_ALL));
    if (choice < 14)
        return pointwise(maker, a, common[below(maker, COUNT_OF(common))]);
    return pointwise(maker, a, random_op(maker, FORM_UNARY, FORM_SELECT));
}

static Builder random_graph(unsigned long seed) {
    Maker maker = {.state = {0x330E, seed, seed >> 16}};
    vec_push(&maker.tensors, random_input(&maker));
    for (int step = 1; step <= STEPS; step++) {
        Operand result = random_step(&maker);
        vec_push(&maker.tensors, result);
        if (step == STEPS || !below(&maker, 4))
            output(&maker.builder, result);
    }
    vec_free(&maker.tensors);
    return maker.builder;
}

static void check_seeds(const char *name, unsigned long first, unsigned long count) {
    for (unsigned long seed = first; seed < first + count; seed++) {
        cpu_set_level(seed % 2 ? cpu_host_level() : seed / 2 % (cpu_host_level() + 1));
        kernel_set_threads(1 + (int)(seed / 8 % 3));
        Builder builder = random_graph(seed);
        Executable *executable = compile_graph(jit_backend(name), &builder);
        if (!agrees_with_replay(&builder, executable, 0) ||
            !agrees_with_replay(&builder, executable, 3)) {
            graph_print(&builder.graph, stderr);
            fail_msg("seed %lu, for %s", seed, cpu_level_name(cpu_level()));
        }
        executable->free(executable);
        builder_free(&builder);
    }
}

static void orc_agrees_with_replay(void **state) {
    check_seeds("orc", first_seed, seed_count);
}

static void gccjit_agrees_with_replay(void **state) {
    check_seeds("gccjit", first_seed + seed_count, seed_count);
}

static void loops_for_avx512_agree_with_replay(void **state) {
    jit_set_vector_bytes(64);
    check_seeds("orc", first_seed + 2 * seed_count, seed_count / 2);
    jit_set_vector_bytes(0);
}

// The host may be unable to run it.
static void code_for_avx512_compiles(void **state) {
    cpu_set_level(CPU_V4);
    for (unsigned long seed = first_seed; seed < first_seed + seed_count / 4; seed++) {
        Builder builder = random_graph(seed);
        Executable *executable = compile_graph(jit_backend(seed % 3 ? "orc" : "gccjit"), &builder);
        executable->free(executable);
        builder_free(&builder);
    }
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = strtoul(argv[1], NULL, 10);
        seed_count = strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orc_agrees_with_replay),
        cmocka_unit_test(gccjit_agrees_with_replay),
        cmocka_unit_test(loops_for_avx512_agree_with_replay),
        cmocka_unit_test(code_for_avx512_compiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
