#include "jit/passes.h"

#include "interp/tensor/kernels/lanes.h"
#include "jit/arithmetic.h"
#include "jit/simplify.h"
#include "jit/views.h"

// Anything dearer than CHEAP is worth a store and a load to keep.
enum { CHEAP = 4, DEAR = 20, MOST_COST = 1000 };

int item_own_cost(const Item *item) {
    const Node *node = item->node;
    if (item->kind == ITEM_NUMBER)
        return 0;
    if (element_for(node->dtype) != node->dtype)
        return DEAR;
    if (item->kind != ITEM_POINTWISE || item_converts(item))
        return 1;
    switch (node->op) {
    case OP_DIV:
    case OP_SQRT: return CHEAP + 1;
    case OP_EXP:
    case OP_LOG:
    case OP_TANH:
    case OP_ERF:
    case OP_ERFINV:
    case OP_EXPM1:
    case OP_LOG1P: return DEAR;
    default: return has_formula(node->op, node->dtype) ? 1 : DEAR;
    }
}

static bool varies(const Passes *passes, const Layout *view) {
    return !(passes->is_flat ? view_is_uniform(view) : view_is_per_row(view));
}

// The item for a node seen through a view. If no member is that, it comes from outside the group.
static size_t item_for(Passes *passes, const Graph *graph, NodeId id, const Layout *view) {
    const Node *node = &graph->nodes.items[id];
    bool is_number = node_is(node, OP_FILL);
    for (size_t i = 0; i < passes->items.count; i++) {
        const Item *item = &passes->items.items[i];
        if (item->id == id && (is_number || views_equal(item->view, view)))
            return i;
    }
    Item item = {is_number ? ITEM_NUMBER : ITEM_LOAD, id, node, view,
                 .varies = !is_number && varies(passes, view)};
    item.cost = item_own_cost(&item);
    vec_push(&passes->items, item);
    return passes->items.count - 1;
}

static ItemKind kind_of(const Member *member, const Node *node) {
    if (node->op == OP_FILL)
        return ITEM_NUMBER;
    if (op_is_pointwise(node->op) || node->op == OP_WRITE)
        return ITEM_POINTWISE;
    return view_is_per_row(&member->view) ? ITEM_REDUCTION : ITEM_TOTALS;
}

static void add_member(Passes *passes, const Graph *graph, const Member *member) {
    const Node *node = &graph->nodes.items[member->node];
    int first = node_first_term(node);
    Item item = {kind_of(member, node),
                 member->node,
                 node,
                 &member->view,
                 .operand_count = node_operand_count(node) - first,
                 .is_stored = member->is_stored,
                 .varies = varies(passes, &member->view)};
    item.cost = item_own_cost(&item);
    for (int i = 0; i < item.operand_count; i++) {
        item.operands[i] =
            item_for(passes, graph, node->operands[first + i].node, &member->operands[first + i]);
        const Item *operand = &passes->items.items[item.operands[i]];
        if (operand->stage > item.stage)
            item.stage = operand->stage;
        if (operand->varies)
            item.cost = (int)smaller(item.cost + operand->cost, MOST_COST);
    }
    item.stage += item.kind == ITEM_REDUCTION;
    if (item.stage >= passes->pass_count)
        passes->pass_count = item.stage + 1;
    vec_push(&passes->items, item);
}

// Users come first, so an item's `used_in` is complete when its turn comes.
static void choose_passes(Passes *passes) {
    for (size_t i = passes->items.count; i-- > 0;) {
        Item *item = &passes->items.items[i];
        PassSet needed = item->used_in ? item->used_in : (PassSet)1 << item->stage;
        bool is_kept = item->kind == ITEM_POINTWISE && item->cost > CHEAP;
        item->computed_in = !item->varies ? 0 : is_kept ? needed & -needed : needed;
        item->reloaded_in = item->varies ? needed & ~item->computed_in : 0;
        PassSet uses =
            item->kind == ITEM_REDUCTION ? (PassSet)1 << (item->stage - 1) : item->computed_in;
        for (int j = 0; j < item->operand_count; j++)
            passes->items.items[item->operands[j]].used_in |= uses;
    }
}

Passes plan_passes(const Graph *graph, const Group *group, bool is_flat) {
    Passes passes = {.is_flat = is_flat};
    for (size_t i = group->members.count; i-- > 0;)
        add_member(&passes, graph, &group->members.items[i]);
    choose_passes(&passes);
    return passes;
}

int pass_cost(const Passes *passes, int pass) {
    int cost = 0;
    for (size_t i = 0; i < passes->items.count; i++) {
        const Item *item = &passes->items.items[i];
        if (pass_is_in(pass, item->computed_in) || item_is_reduced_in(item, pass))
            cost += item_own_cost(item) + item_is_stored_in(item, pass);
    }
    return cost;
}
