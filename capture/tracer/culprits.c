#include "capture/tracer/culprits.h"

#include "capture/graph/program.h"
#include "capture/tracer/trace.h"
#include "interp/object/str.h"

// Whether the library is at work on something that only lends a tensor.
static bool reads_array(const Frame *blamed) {
    for (const Frame *frame = vm.frame; frame != blamed->caller && is_library(frame->code);
         frame = frame->caller) {
        Value first = frame->code->bytecode->variable_count ? frame->slots[FIRST_VARIABLE] : NONE;
        if (is_object(first) && !is_null(type_lookup(type_of(first), NAME("__sotto_tensor__"))))
            return true;
    }
    return false;
}

// Whether the way to it leads through an attribute or a global.
static bool is_stored(Ref ref) {
    const Tape *tape = &trace.entry->tape;
    for (; ref; ref = tape->code.items[ref].a)
        if (tape->code.items[ref].op == TAPE_KEY &&
            note(tape->code.items[ref].a)->keys != KEYS_ARE_ITEMS)
            return true;
    return false;
}

static bool may_be_setting(const Node *node, bool is_array) {
    if (number_is_measured(node->numbers[0]))
        return false;
    if (node->kind != NODE_INPUT)
        return node->kind == NODE_CONSTANT || !op_is_unforeseeable(node->op);
    const RecordedInput *input = &trace.recorder->inputs.items[node->input];
    return is_stored(trace.entry->inputs.items[input->plan.given]) && !input->needs_gradient &&
           (is_array || layout_count(&input->real->layout).unguarded == 1);
}

// NULL if the call's data goes into it.
static const char *kind_of_sources(NodeId last, bool is_array) {
    const Graph *graph = &trace.recorder->graph;
    bool *is_used = graph_sources(graph, last), all_are_settings = true, has_input = false;
    for (NodeId id = 0; all_are_settings && id <= last; id++) {
        all_are_settings = !is_used[id] || may_be_setting(&graph->nodes.items[id], is_array);
        has_input |= is_used[id] && graph->nodes.items[id].kind == NODE_INPUT;
    }
    free(is_used);
    return !all_are_settings ? NULL : has_input ? "a setting" : "a size or a constant";
}

static bool is_parameter(const Node *node) {
    if (node->kind != NODE_INPUT)
        return false;
    const RecordedInput *input = &trace.recorder->inputs.items[node->input];
    return input->needs_gradient && input->history->step.is_leaf && !input->plan.is_grad &&
           is_stored(trace.entry->inputs.items[input->plan.given]);
}

const char *kind_of_needed_value(const Frame *blamed, bool is_branch) {
    NodeId asked = trace.recorder->latest_asked;
    bool is_array = reads_array(blamed);
    if (!asked || !(is_branch || is_array))
        return NULL;
    if (is_parameter(&trace.recorder->graph.nodes.items[asked - 1]))
        return is_array ? NULL : "a parameter";
    return kind_of_sources(asked - 1, is_array) ?: is_array ? "an array" : NULL;
}
