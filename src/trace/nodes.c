// A graph's nodes as a reader wants them: inputs by name and in their own shapes, sizes as symbols,
// and a lone number written where it is used.
#include "interp/tensor/dim.h"
#include "src/trace/steps.h"
#include "src/trace/words.h"

typedef struct {
    const Graph *graph;
    const Tape *tape;
    const Ref *arguments;
    const ShownInput *inputs;
} Context;

static Number on_tape(const Context *context, Number number) {
    number.ref = number.ref ? context->arguments[number.ref - 1] : 0;
    return number;
}

static Layout sizes_on_tape(const Context *context, Layout layout) {
    for (int axis = 0; axis < layout.rank; axis++)
        layout.shape[axis] = dim_of_number(on_tape(context, dim_number(layout.shape[axis])));
    return layout;
}

// To the graph, an input is a flat buffer.
static Layout layout_of(const Context *context, const Node *node) {
    return node->kind == NODE_INPUT && context->inputs ? context->inputs[node->input].layout
                                                       : sizes_on_tape(context, node->layout);
}

static bool is_lone_number(const Context *context, NodeId id) {
    const Node *node = &context->graph->nodes.items[id];
    return node->kind == NODE_OP && node->op == OP_FILL && !node->layout.rank &&
           !was_node_shown(id);
}

static bool look_the_same(const Layout *a, const Layout *b) {
    bool same = a->rank == b->rank && a->offset.unguarded == b->offset.unguarded;
    for (int axis = 0; same && axis < a->rank; axis++)
        same = a->shape[axis].unguarded == b->shape[axis].unguarded &&
               (a->shape[axis].unguarded == 1 ||
                a->strides[axis].unguarded == b->strides[axis].unguarded);
    return same;
}

static void add_operand(Buffer *out, const Context *context, const Operand *operand) {
    const Node *node = &context->graph->nodes.items[operand->node];
    if (is_lone_number(context, operand->node)) {
        add_number(out, on_tape(context, node->numbers[0]), context->tape);
        return;
    }
    Layout own = layout_of(context, node), view = sizes_on_tape(context, operand->layout);
    buffer_printf(out, "%%%u", operand->node);
    if (!look_the_same(&own, &view)) {
        buffer_add_text(out, " as ");
        add_sizes(out, &view, context->tape);
    }
}

static const char *op_text(const Context *context, const Node *node) {
    if (node->kind == NODE_INPUT)
        return context->inputs ? context->inputs[node->input].name
                               : story_format("%u", node->input);
    if (node->kind == NODE_CONSTANT)
        return "constant";
    Buffer text = {0};
    buffer_add_text(&text, op_info[node->op].name);
    for (int i = 0; i < op_info[node->op].operand_count; i++) {
        buffer_add_text(&text, i ? ", " : " ");
        add_operand(&text, context, &node->operands[i]);
    }
    if (node->op == OP_FILL || node->is_measured) {
        buffer_add_text(&text, node->is_measured ? ", measured as " : " ");
        add_number(&text, on_tape(context, node->numbers[0]), context->tape);
    }
    return story_keep(&text);
}

static ShownNode show_node(const Context *context, const Node *node) {
    Buffer type = {0};
    Layout layout = layout_of(context, node);
    add_tensor_type(&type, node->dtype, &layout, context->tape);
    ShownNode shown = {op_text(context, node), story_keep(&type),
                       .is_input = node->kind == NODE_INPUT};
    for (int i = 0; i < node_operand_count(node); i++)
        shown.operands[shown.operand_count++] = node->operands[i].node;
    return shown;
}

void describe_nodes(Translation *translation, const Entry *entry, const ShownInput *inputs) {
    size_t unused, noted = 0;
    const Graph *graph = program_graph(entry->program);
    Context context = {graph, &entry->tape, program_arguments(entry->program, &unused), inputs};
    VEC_EACH (node, &graph->nodes)
        vec_push(&translation->nodes, show_node(&context, node));
    VEC_EACH (output, &graph->outputs)
        translation->nodes.items[*output].is_output = true;

    VEC_EACH (note, &translation->notes)
        noted += note->kind == NOTE_NODE;
    for (NodeId id = (NodeId)noted; id < graph->nodes.count; id++)
        vec_push(&translation->notes,
                 (Note){NOTE_NODE, id, .place = story_find_place(graph->nodes.items[id].position)});
    VEC_EACH (note, &translation->notes) {
        if (note->kind != NOTE_NODE || note->id >= graph->nodes.count)
            continue;
        const ShownNode *node = &translation->nodes.items[note->id];
        note->text = story_format("%%%u:%s = %s%s", note->id, node->type,
                                  node->is_input ? "input " : "", node->op);
        note->is_routine = is_lone_number(&context, note->id);
    }
}
