#include "capture/graph/steady.h"

#include "capture/graph/preview.h"
#include "interp/tensor/hollow.h"

static bool is_symbolic(const Layout *layout) {
    bool is = layout->offset.ref;
    for (int axis = 0; axis < layout->rank; axis++)
        is |= layout->shape[axis].ref || layout->strides[axis].ref;
    return is;
}

static bool is_steady(const Recorder *recorder, const Node *node) {
    if (node->kind == NODE_INPUT) {
        const RecordedInput *input = &recorder->inputs.items[node->input];
        return input->is_steady && !input->real->layout.rank && !is_hollow(input->real->storage);
    }
    bool varies = (node->kind == NODE_OP && op_is_unforeseeable(node->op)) ||
                  node->numbers[0].ref || node->numbers[1].ref || is_symbolic(&node->layout) ||
                  is_symbolic(&node->region);
    for (int i = 0; i < node_operand_count(node); i++)
        varies |= is_symbolic(&node->operands[i].layout);
    return !varies;
}

bool steady_element(Recorder *recorder, NodeId id, Number *element) {
    const Node *nodes = recorder->graph.nodes.items;
    bool *is_used = graph_sources(&recorder->graph, id), is_found = true;
    for (NodeId each = 0; is_found && each <= id; each++)
        is_found = !is_used[each] || is_steady(recorder, &nodes[each]);
    is_found = is_found && preview_element(recorder, id, element);
    for (NodeId each = 0; is_found && each <= id; each++) {
        if (!is_used[each] || nodes[each].kind != NODE_INPUT)
            continue;
        const RecordedInput *input = &recorder->inputs.items[nodes[each].input];
        input_spec_require_value(input->spec, input->real);
    }
    free(is_used);
    return is_found;
}
