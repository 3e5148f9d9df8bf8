#include "jit/variants.h"

#include "capture/graph/schedule.h"
#include "jit/simplify.h"
#include "jit/views.h"

enum {
    MOST_VARIANTS = 4,
    FAR = 4,                // times larger or smaller
    LARGE_TENSOR = 1 << 20, // elements; with fewer, compiling would take long to repay
};

typedef struct {
    Executable *executable;
    VEC(Dim) sizes; // each symbolic size, with the value that the variant was compiled for
} Variant;

typedef struct {
    Executable executable;
    const Graph *graph;
    Backend *backend;
    CompileVariant compile;     // NULL once there are to be no more
    VEC(const Layout *) shapes; // the graph's symbolic shapes, each once
    Variant variants[MOST_VARIANTS];
    int count;
} Variants;

static bool has_size(const Variant *variant, Ref ref) {
    VEC_EACH (size, &variant->sizes)
        if (size->ref == ref)
            return true;
    return false;
}

// With no arguments, the sizes are the traced ones.
static void add_variant(Variants *self, Executable *executable, const Number *arguments) {
    Variant *variant = &self->variants[self->count++];
    variant->executable = executable;
    VEC_EACH (shape, &self->shapes)
        for (int axis = 0; axis < (*shape)->rank; axis++) {
            Dim size = (*shape)->shape[axis];
            if (arguments)
                size.unguarded = dim_on_run(size, arguments);
            if (size.ref && !has_size(variant, size.ref))
                vec_push(&variant->sizes, size);
        }
}

static bool suits(const Variant *variant, const Number *arguments) {
    VEC_EACH (size, &variant->sizes) {
        int64_t now = dim_on_run(*size, arguments);
        if (now / FAR >= size->unguarded || size->unguarded / FAR >= now)
            return false;
    }
    return true;
}

static void retune_dim(Dim *dim, const Number *arguments) {
    dim->unguarded = dim_on_run(*dim, arguments);
}

static void retune_layout(Layout *layout, const Number *arguments) {
    retune_dim(&layout->offset, arguments);
    for (int axis = 0; axis < layout->rank; axis++) {
        retune_dim(&layout->shape[axis], arguments);
        retune_dim(&layout->strides[axis], arguments);
    }
}

// Sizes that no machine has memory for are left to fail in the first variant.
static bool is_worth_a_variant(const Variants *self, const Number *arguments) {
    double largest = 0;
    VEC_EACH (shape, &self->shapes) {
        double count = 1;
        for (int axis = 0; axis < (*shape)->rank; axis++)
            count *= (double)dim_on_run((*shape)->shape[axis], arguments);
        largest = count > largest ? count : largest;
    }
    return largest >= LARGE_TENSOR && largest < 0x1p40;
}

static Executable *compile_for(const Variants *self, const Number *arguments) {
    Graph graph = *self->graph;
    graph.nodes.items = xmemdup(graph.nodes.items, graph.nodes.count * sizeof(Node));
    VEC_EACH (node, &graph.nodes) {
        retune_layout(&node->layout, arguments);
        for (int i = 0; i < node_operand_count(node); i++)
            retune_layout(&node->operands[i].layout, arguments);
        if (node_is(node, OP_WRITE))
            retune_layout(&node->region, arguments);
    }
    Executable *executable = self->compile(self->backend, &graph);
    free(graph.nodes.items);
    return executable;
}

static Executable *choose(Variants *self, const Number *arguments) {
    for (int i = 0; i < self->count; i++)
        if (suits(&self->variants[i], arguments))
            return self->variants[i].executable;
    if (!self->compile || !is_worth_a_variant(self, arguments))
        return self->variants[0].executable;
    Executable *executable = compile_for(self, arguments);
    if (executable)
        add_variant(self, executable, arguments);
    if (!executable || self->count == MOST_VARIANTS)
        self->compile = NULL;
    return executable ?: self->variants[0].executable;
}

static bool variants_run(Executable *self, void *const *inputs, const Number *arguments,
                         void *const *outputs) {
    Executable *chosen = choose((Variants *)self, arguments);
    return chosen->run(chosen, inputs, arguments, outputs);
}

static void variants_free(Executable *executable) {
    Variants *self = (Variants *)executable;
    for (Variant *variant = self->variants; variant < self->variants + self->count; variant++) {
        variant->executable->free(variant->executable);
        vec_free(&variant->sizes);
    }
    vec_free(&self->shapes);
    free(self);
}

static void note_shape(Variants *self, const Layout *layout) {
    bool is_new = false;
    for (int axis = 0; axis < layout->rank; axis++)
        is_new = is_new || layout->shape[axis].ref;
    for (size_t i = self->shapes.count; is_new && i-- > 0;)
        is_new = !shapes_equal(self->shapes.items[i], layout);
    if (is_new)
        vec_push(&self->shapes, layout);
}

Executable *with_variants(Executable *first, const Graph *graph, Backend *backend,
                          CompileVariant compile) {
    Variants self = {{variants_run, variants_free}, graph, backend, compile};
    VEC_EACH (node, &graph->nodes) {
        note_shape(&self, &node->layout);
        for (int i = 0; i < node_operand_count(node); i++)
            note_shape(&self, &node->operands[i].layout);
    }
    if (self.shapes.count == 0)
        return first;
    add_variant(&self, first, NULL);
    return xmemdup(&self, sizeof self);
}
