#include "capture/graph/graph.h"

#include <inttypes.h>

#include "capture/graph/schedule.h"
#include "interp/base/buffer.h"
#include "interp/tensor/exchange.h"
#include "interp/tensor/routine.h"

bool *graph_sources(const Graph *graph, NodeId last) {
    bool *is_used = xcalloc(last + 1, sizeof *is_used);
    is_used[last] = true;
    for (NodeId id = last + 1; id-- > 0;) {
        const Node *node = &graph->nodes.items[id];
        for (int i = 0; is_used[id] && i < node_operand_count(node); i++)
            is_used[node->operands[i].node] = true;
    }
    return is_used;
}

void graph_free(Graph *graph) {
    VEC_EACH (node, &graph->nodes)
        free(node->data);
    vec_free(&graph->nodes);
    vec_free(&graph->outputs);
}

static void add_number(Buffer *out, Number number) {
    if (number.ref)
        buffer_printf(out, "$%" PRIu32, number.ref - 1);
    else if (number.is_float)
        buffer_printf(out, "%.9g", number.unguarded.f);
    else
        buffer_printf(out, "%" PRId64, number.unguarded.i);
}

static void add_dims(Buffer *out, const Dim *dims, int count) {
    buffer_add_char(out, '[');
    for (int i = 0; i < count; i++) {
        buffer_add_text(out, i ? ", " : "");
        add_number(out, dim_number(dims[i]));
    }
    buffer_add_char(out, ']');
}

static bool same_layout(const Layout *a, const Layout *b) {
    bool same = a->rank == b->rank && dims_always_equal(a->offset, b->offset);
    for (int axis = 0; axis < a->rank && same; axis++)
        same = dims_always_equal(a->shape[axis], b->shape[axis]) &&
               dims_always_equal(a->strides[axis], b->strides[axis]);
    return same;
}

// As `[shape]:[strides]+offset`.
static void add_layout(Buffer *out, const Layout *layout) {
    add_dims(out, layout->shape, layout->rank);
    buffer_add_char(out, ':');
    add_dims(out, layout->strides, layout->rank);
    if (!dim_is(layout->offset, 0)) {
        buffer_add_char(out, '+');
        add_number(out, dim_number(layout->offset));
    }
}

static void add_op(Buffer *out, const Graph *graph, const Node *node) {
    buffer_add_text(out, op_info[node->op].name);
    if (node->op == OP_EXCHANGE)
        buffer_printf(out, " (%s)", collective_numbered(node->numbers[0].unguarded.i)->name);
    if (node->op == OP_ROUTINE) {
        buffer_printf(out, " %s", routine_of(&node->region)->name);
        for (int64_t order = routine_order(&node->region); order > 0; order--)
            buffer_add_char(out, '\'');
        add_dims(out, node->region.shape, node->region.rank);
    }
    for (int i = 0; i < node_operand_count(node); i++) {
        const Operand *operand = &node->operands[i];
        buffer_printf(out, "%s %%%" PRIu32, i ? "," : "", operand->node);
        if (!same_layout(&operand->layout, &graph->nodes.items[operand->node].layout))
            add_layout(out, &operand->layout);
    }
    int number_count = node->op == OP_RANDOM ? 2 : node->op == OP_FILL;
    for (int i = 0; i < number_count; i++) {
        buffer_add_text(out, i ? ", " : " ");
        add_number(out, node->numbers[i]);
    }
    if (node->is_measured) {
        buffer_add_text(out, ", measured as ");
        add_number(out, node->numbers[0]);
    }
    if (node->op == OP_WRITE) {
        buffer_add_text(out, " at ");
        add_layout(out, &node->region);
    }
}

// The caller frees the text.
static char *describe(const Graph *graph, NodeId id) {
    const Node *node = &graph->nodes.items[id];
    Buffer out = {0};
    buffer_printf(&out, "%%%" PRIu32 ": %s", id, dtype_name(node->dtype));
    add_dims(&out, node->layout.shape, node->layout.rank);
    buffer_add_text(&out, " = ");
    if (node->kind == NODE_INPUT)
        buffer_printf(&out, "input %" PRIu32, node->input);
    else if (node->kind == NODE_CONSTANT)
        buffer_add_text(&out, "constant");
    else
        add_op(&out, graph, node);
    return buffer_take(&out);
}

// Where a node came from, or "". The caller frees the text.
static char *origin(const Node *node) {
    if (node->kind == NODE_INPUT || !node->position.file)
        return xstrdup("");
    return xformat("%s%s%s:%" PRIu32, node->api ? node->api : "", node->api ? " at " : "",
                   node->position.file, node->position.span.line);
}

static void flush(Buffer *text, FILE *out) {
    (void)fputs(buffer_text(text), out);
    vec_free(text);
}

void graph_print(const Graph *graph, FILE *out) {
    Buffer text = {0};
    for (NodeId id = 0; id < graph->nodes.count; id++) {
        char *node = describe(graph, id), *from = origin(&graph->nodes.items[id]);
        buffer_printf(&text, "  %-*s%s%s\n", *from ? 58 : 0, node, *from ? "  # " : "", from);
        free(node);
        free(from);
    }
    buffer_add_text(&text, "  return");
    for (size_t i = 0; i < graph->outputs.count; i++)
        buffer_printf(&text, "%s %%%" PRIu32, i ? "," : "", graph->outputs.items[i]);
    buffer_add_char(&text, '\n');
    flush(&text, out);
}

// Adds text to a quoted label, and frees it.
static void add_label_text(Buffer *out, char *text) {
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            buffer_printf(out, "\\%c", *c);
        else if (*c == '&' || (unsigned char)*c < ' ')
            buffer_printf(out, "&#%d;", *c);
        else
            buffer_add_char(out, *c);
    }
    free(text);
}

void graph_print_dot(const Graph *graph, FILE *out) {
    Buffer text = {0};
    buffer_add_text(&text, "digraph {\n  node [shape=box, fontname=monospace];\n");
    for (NodeId id = 0; id < graph->nodes.count; id++) {
        const Node *node = &graph->nodes.items[id];
        buffer_printf(&text, "  n%" PRIu32 " [label=\"", id);
        add_label_text(&text, describe(graph, id));
        buffer_add_text(&text, "\\n");
        add_label_text(&text, origin(node));
        buffer_printf(&text, "\"%s];\n", node->kind == NODE_OP ? "" : ", style=rounded");
        for (int i = 0; i < node_operand_count(node); i++)
            buffer_printf(&text, "  n%" PRIu32 " -> n%" PRIu32 ";\n", node->operands[i].node, id);
    }
    for (size_t i = 0; i < graph->outputs.count; i++)
        buffer_printf(
            &text, "  out%zu [label=\"output %zu\", style=rounded];\n  n%" PRIu32 " -> out%zu;\n",
            i, i, graph->outputs.items[i], i);
    buffer_add_text(&text, "}\n");
    flush(&text, out);
}
