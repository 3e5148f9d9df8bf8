#include "graphs.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/graph/schedule.h"

void builder_free(Builder *builder) {
    graph_free(&builder->graph);
    vec_free(&builder->recipes);
    *builder = (Builder){0};
}

static Ref add_argument(Builder *builder, Recipe recipe) {
    vec_push(&builder->recipes, recipe);
    return ++builder->graph.argument_count;
}

Dim symbolic_size(Builder *builder, int64_t hint) {
    return (Dim){hint, add_argument(builder, (Recipe){true, false, dim_of(hint)})};
}

Number symbolic_float(Builder *builder) {
    return (Number){
        true, .ref = add_argument(builder, (Recipe){true, true, dim_of(3)}), {.f = 0.75}};
}

Dim multiply_add(Builder *builder, Dim a, Dim b, Dim c) {
    Dim result = dim_of(a.unguarded * b.unguarded + c.unguarded);
    if (dim_is(a, 0) || dim_is(b, 0))
        return c;
    if (!a.ref && !b.ref && !c.ref)
        return result;
    if (dim_is(c, 0) && (dim_is(a, 1) || dim_is(b, 1)))
        return dim_is(a, 1) ? b : a;
    for (Ref ref = 1; ref <= builder->recipes.count; ref++) {
        const Recipe *old = &builder->recipes.items[ref - 1];
        if (!old->is_free && dims_always_equal(old->a, a) && dims_always_equal(old->b, b) &&
            dims_always_equal(old->c, c))
            return (Dim){result.unguarded, ref};
    }
    return (Dim){result.unguarded, add_argument(builder, (Recipe){false, false, a, b, c})};
}

Layout shape_of(const int64_t *sizes, size_t rank) {
    Layout shape = {(int)rank};
    for (size_t axis = 0; axis < rank; axis++)
        shape.shape[axis] = dim_of(sizes[axis]);
    return shape;
}

Layout dense(Builder *builder, Layout shape) {
    Dim stride = dim_of(1);
    shape.offset = dim_of(0);
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        shape.strides[axis] = stride;
        stride = multiply_add(builder, stride, shape.shape[axis], dim_of(0));
    }
    return shape;
}

DType dtype_of(const Builder *builder, Operand operand) {
    return builder->graph.nodes.items[operand.node].dtype;
}

Operand add_node(Builder *builder, Node node, Layout shape) {
    node.layout = dense(builder, shape);
    node.api = "test";
    vec_push(&builder->graph.nodes, node);
    return (Operand){builder->graph.nodes.count - 1, node.layout};
}

Operand input(Builder *builder, DType dtype, Layout shape) {
    Layout flat = {1, .shape = {dim_of(1)}}, layout = dense(builder, shape);
    if (shape.rank)
        flat.shape[0] = multiply_add(builder, layout.strides[0], layout.shape[0], dim_of(0));
    Node node = {NODE_INPUT, .dtype = dtype, .input = builder->graph.input_count++};
    return (Operand){add_node(builder, node, flat).node, layout};
}

Operand scalar(Builder *builder, Number number, Operand like) {
    Node node = {NODE_OP, OP_FILL, dtype_of(builder, like), .numbers = {number}};
    Operand fill = add_node(builder, node, (Layout){0});
    for (int axis = 0; axis < like.layout.rank; axis++)
        fill = insert_axis(fill, axis, like.layout.shape[axis]);
    return fill;
}

Operand apply(Builder *builder, Op op, const Operand *operands) {
    OpForm form = op_info[op].form;
    int count = op_info[op].operand_count;
    Node node = {NODE_OP, op, dtype_of(builder, operands[count - 1])};
    memcpy(node.operands, operands, count * sizeof *operands);
    if (form == FORM_COMPARE || form == FORM_LOCATE || form == FORM_SORT)
        node.dtype = form == FORM_COMPARE ? DTYPE_BOOL : DTYPE_INT64;
    Layout shape = operands[0].layout;
    shape.rank -= form == FORM_REDUCE || form == FORM_LOCATE;
    return add_node(builder, node, shape);
}

Operand cast(Builder *builder, Operand a, DType dtype) {
    return add_node(builder, (Node){NODE_OP, OP_CAST, dtype, .operands = {a}}, a.layout);
}

Operand write_into(Builder *builder, Operand base, Operand region, Operand values) {
    Node node = {NODE_OP, OP_WRITE, dtype_of(builder, base), .operands = {base, values},
                 .region = region.layout};
    return add_node(builder, node, base.layout);
}

Operand swap_axes(Operand a, int first, int second) {
    Operand swapped = a;
    swapped.layout.shape[first] = a.layout.shape[second];
    swapped.layout.shape[second] = a.layout.shape[first];
    swapped.layout.strides[first] = a.layout.strides[second];
    swapped.layout.strides[second] = a.layout.strides[first];
    return swapped;
}

Operand insert_axis(Operand a, int axis, Dim size) {
    a.layout.shape[a.layout.rank] = size;
    a.layout.strides[a.layout.rank] = dim_of(0);
    for (int last = a.layout.rank++; last > axis; last--)
        a = swap_axes(a, last, last - 1);
    return a;
}

Operand slice(Builder *builder, Operand a, int axis, int64_t start, int64_t count, int64_t step) {
    Dim stride = a.layout.strides[axis];
    a.layout.offset = multiply_add(builder, stride, dim_of(start), a.layout.offset);
    a.layout.strides[axis] = multiply_add(builder, stride, dim_of(step), dim_of(0));
    a.layout.shape[axis] = dim_of(count);
    return a;
}

Operand row_reduction(Builder *builder, Op op, Operand a) {
    int last = a.layout.rank - 1;
    return insert_axis(apply(builder, op, &a), last, a.layout.shape[last]);
}

void output(Builder *builder, Operand a) {
    vec_push(&builder->graph.outputs, a.node);
}

static Number *arguments_for(const Builder *builder, int64_t growth) {
    Number *arguments = xcalloc(builder->recipes.count, sizeof(Number));
    for (size_t i = 0; i < builder->recipes.count; i++) {
        Recipe recipe = builder->recipes.items[i];
        int64_t value = dim_on_run(recipe.a, arguments);
        value = recipe.is_free
                    ? value + growth
                    : value * dim_on_run(recipe.b, arguments) + dim_on_run(recipe.c, arguments);
        arguments[i] = recipe.is_float ? number_of_float((double)value / 4) : number_of_int(value);
    }
    return arguments;
}

static int64_t count_on_run(const Node *node, const Number *arguments) {
    int64_t count = 1;
    for (int axis = 0; axis < node->layout.rank; axis++)
        count *= dim_on_run(node->layout.shape[axis], arguments);
    return count;
}

// A buffer that ends at a page which may not be touched. The size of its mapping is at the start of
// the page before its own first.
static void *fenced_alloc(size_t bytes) {
    size_t page = getpagesize(), size = (bytes + page - 1) / page * page + 2 * page;
    char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(mapping != MAP_FAILED && mprotect(mapping + size - page, page, PROT_NONE) == 0);
    memcpy(mapping, &size, sizeof size);
    return mapping + size - page - bytes;
}

static void fenced_free(char *buffer) {
    size_t page = getpagesize(), size;
    char *mapping = buffer - (uintptr_t)buffer % page - page;
    memcpy(&size, mapping, sizeof size);
    munmap(mapping, size);
}

// Awkward values come in only one input of three, and only near its start, or most reductions
// would give NaN.
static void *random_elements(DType dtype, int64_t count, unsigned short seed) {
    static const double awkward[] = {0,   -0.0,  1,   -1,      2,   INFINITY, -INFINITY,
                                     NAN, 1e-40, 3e9, -0x1p31, 7e4, -1e19};
    unsigned short state[3] = {seed, 1, (unsigned short)count};
    bool is_awkward = nrand48(state) % 3 == 0;
    void *data = fenced_alloc(count * dtype_size(dtype));
    for (int64_t i = 0; i < count; i++) {
        double value = (erand48(state) - 0.5) * (dtype_is_float(dtype) ? 6 : 300);
        if (dtype == DTYPE_BOOL)
            value = value > 0;
        else if (is_awkward && i < 2000 && nrand48(state) % 8 == 0)
            value = awkward[nrand48(state) % COUNT_OF(awkward)];
        element_store(data, dtype, i, number_of_float(value));
    }
    return data;
}

static void run_on(const Builder *builder, Executable *executable, void *const *inputs,
                   Outcome *outcome) {
    const Graph *graph = &builder->graph;
    for (size_t i = 0; i < graph->outputs.count; i++) {
        const Node *node = &graph->nodes.items[graph->outputs.items[i]];
        size_t bytes = count_on_run(node, outcome->arguments) * dtype_size(node->dtype);
        vec_push(&outcome->outputs, memset(fenced_alloc(bytes), 0x55, bytes));
    }
    outcome->has_succeeded =
        executable->run(executable, inputs, outcome->arguments, outcome->outputs.items);
}

Outcome run_graph(const Builder *builder, Executable *executable, int64_t growth) {
    Outcome outcome = {.arguments = arguments_for(builder, growth)};
    for (NodeId id = 0; id < builder->graph.nodes.count; id++) {
        const Node *node = &builder->graph.nodes.items[id];
        if (node->kind == NODE_INPUT)
            vec_push(&outcome.inputs,
                     random_elements(node->dtype, count_on_run(node, outcome.arguments), id));
    }
    run_on(builder, executable, outcome.inputs.items, &outcome);
    return outcome;
}

void outcome_free(Outcome *outcome) {
    VEC_EACH (buffer, &outcome->inputs)
        fenced_free(*buffer);
    VEC_EACH (buffer, &outcome->outputs)
        fenced_free(*buffer);
    vec_free(&outcome->inputs);
    vec_free(&outcome->outputs);
    free(outcome->arguments);
}

Executable *compile_graph(Backend *backend, const Builder *builder) {
    char *error = NULL;
    Executable *executable = backend->compile(backend, &builder->graph, &error);
    if (!executable)
        fail_msg("%s", error);
    return executable;
}

static bool same_elements(const Node *node, int64_t count, const char *found, const char *wanted) {
    int64_t size = (int64_t)dtype_size(node->dtype);
    for (int64_t i = 0; i < count; i++) {
        if (memcmp(found + i * size, wanted + i * size, size) == 0)
            continue;
        Number a = element_load(found, node->dtype, i), b = element_load(wanted, node->dtype, i);
        if (a.is_float && isnan(a.unguarded.f) && isnan(b.unguarded.f))
            continue;
        print_error("element %ld of a %s has the bits %lx, not %lx\n", i, op_info[node->op].name,
                    a.unguarded.i, b.unguarded.i);
        return false;
    }
    return true;
}

bool agrees_with_replay(const Builder *builder, Executable *executable, int64_t growth) {
    const Graph *graph = &builder->graph;
    Executable *replay = compile_graph(&replay_backend, builder);
    // Replay goes second on the same inputs, so it would show if the first run had changed them.
    Outcome found = run_graph(builder, executable, growth);
    Outcome wanted = {.arguments = arguments_for(builder, growth)};
    run_on(builder, replay, found.inputs.items, &wanted);
    bool agrees = found.has_succeeded == wanted.has_succeeded;
    for (size_t i = 0;
         agrees && wanted.has_succeeded && i < found.outputs.count && i < wanted.outputs.count;
         i++) {
        const Node *node = &graph->nodes.items[graph->outputs.items[i]];
        agrees = same_elements(node, count_on_run(node, found.arguments), found.outputs.items[i],
                               wanted.outputs.items[i]);
    }
    outcome_free(&found);
    outcome_free(&wanted);
    replay->free(replay);
    return agrees;
}

void assert_jits_agree(const Builder *builder) {
    static const char *const names[] = {"orc", "gccjit"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Executable *executable = compile_graph(jit_backend(names[i]), builder);
        assert_true(agrees_with_replay(builder, executable, 0));
        if (builder->recipes.count)
            assert_true(agrees_with_replay(builder, executable, 13));
        executable->free(executable);
    }
}

char *listing_of(const char *name, const Builder *builder, Listing listing) {
    Backend *backend = jit_backend(name);
    char *text;
    size_t size;
    backend->listing = listing;
    backend->listing_file = open_memstream(&text, &size);
    Executable *executable = compile_graph(backend, builder);
    executable->free(executable);
    fclose(backend->listing_file);
    backend->listing = LISTING_NONE;
    return text;
}

Operand softmax(Builder *builder, Operand x) {
    Operand e = APPLY(builder, EXP, APPLY(builder, SUB, x, row_reduction(builder, OP_MAX, x)));
    return APPLY(builder, DIV, e, row_reduction(builder, OP_SUM, e));
}

static Operand row_mean(Builder *builder, Operand x) {
    Operand sum = insert_axis(APPLY(builder, SUM, x), 1, dim_of(1));
    return APPLY(builder, DIV, sum, scalar(builder, dim_number(x.layout.shape[1]), sum));
}

static Operand along_rows(Operand column, Operand like) {
    column.layout.rank = 1;
    return insert_axis(column, 1, like.layout.shape[1]);
}

static Operand row_of_weights(Builder *builder, Operand like) {
    Operand row = input(builder, DTYPE_FLOAT32, (Layout){1, .shape = {like.layout.shape[1]}});
    return insert_axis(row, 0, like.layout.shape[0]);
}

Operand layer_norm(Builder *builder, Operand x) {
    Operand centred = APPLY(builder, SUB, x, along_rows(row_mean(builder, x), x));
    Operand variance = row_mean(builder, APPLY(builder, MUL, centred, centred));
    Operand root =
        APPLY(builder, SQRT,
              APPLY(builder, ADD, variance, scalar(builder, number_of_float(1e-5), variance)));
    Operand scale = APPLY(builder, DIV, scalar(builder, number_of_int(1), root), root);
    Operand normal = APPLY(builder, MUL, centred, along_rows(scale, x));
    Operand weighted = APPLY(builder, MUL, normal, row_of_weights(builder, x));
    return APPLY(builder, ADD, weighted, row_of_weights(builder, x));
}
