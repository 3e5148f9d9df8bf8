#include "jit/fuse.h"

#include "interp/tensor/kernels/lanes.h"
#include "jit/simplify.h"
#include "jit/views.h"

enum {
    FEW_ELEMENTS = 1024, // computing so many again costs less than another kernel
    FEW_ROWS = 16,
};

// Who wants a node, of the users seen so far.
typedef struct {
    bool is_used;
    size_t group, member; // the earliest group that uses it, and one use there
    int operand;
    bool must_be_loaded; // that group is eager, writes over it, or sees it through several views
    bool is_needed_elsewhere;
} Demand;

typedef struct {
    const Graph *graph;
    GroupList groups; // last to run first
    Demand *demands;
} Fuser;

static bool is_reduction(const Node *node) {
    return op_info[node->op].form == FORM_REDUCE;
}

static Dim row_length(const Node *reduction) {
    const Layout *operand = &reduction->operands[0].layout;
    return operand->shape[operand->rank - 1];
}

// `terms` is a reduction's operand, with no outer axis of size 1. Returns where among its outer
// axes the reduced one belongs in the order of memory, which for a reduction of rows is after all.
static int place_of_reduced_axis(const Layout *terms) {
    int place = terms->rank - 1;
    int64_t stride = llabs(terms->strides[place].unguarded);
    while (place > 0 && stride > 1 && llabs(terms->strides[place - 1].unguarded) < stride)
        place--;
    return place;
}

// Vectors along the rows of such a reduction would each touch many cache lines.
static bool reduces_columns(const Node *reduction) {
    Layout terms = view_squeezed(&reduction->operands[0].layout);
    return !dim_is(row_length(reduction), 1) && count_hint(&terms) > FEW_ROWS &&
           place_of_reduced_axis(&terms) < terms.rank - 1;
}

// Whether the write could be done in place by a kernel that stores its values over its region.
static bool is_plain_write(const Node *node) {
    const Layout *values = &node->operands[1].layout;
    return shapes_equal(values, &node->region) && count_hint(values) > 0 &&
           node->operands[1].node != node->operands[0].node &&
           views_equal(&node->operands[0].layout, &node->layout);
}

static GroupKind kind_for(const Graph *graph, const Node *node) {
    if (count_hint(&node->layout) == 0 || node_can_fail(graph, node))
        return GROUP_EAGER;
    if (node->op == OP_FILL || op_is_pointwise(node->op) ||
        (node->op == OP_WRITE && is_plain_write(node)))
        return GROUP_MAP;
    if (!is_reduction(node) || dim_is(row_length(node), 0))
        return GROUP_EAGER;
    if (reduces_columns(node))
        return GROUP_COLUMNS;
    int64_t rows = count_hint(&node->layout);
    Dim length = row_length(node);
    bool may_be_long = length.unguarded > REDUCE_BLOCK || (length.ref && rows == 1);
    return may_be_long && rows < FEW_ROWS ? GROUP_BLOCKS : GROUP_ROWS;
}

static const Layout *demanded_view(const Fuser *fuser, const Demand *demand) {
    const Group *group = &fuser->groups.items[demand->group];
    return &group->members.items[demand->member].operands[demand->operand];
}

static void note_use(Fuser *fuser, NodeId id, Demand use) {
    Demand *demand = &fuser->demands[id];
    if (!demand->is_used || use.group > demand->group) {
        use.is_needed_elsewhere = demand->is_used || demand->is_needed_elsewhere;
        *demand = use;
    } else if (use.group < demand->group) {
        demand->is_needed_elsewhere = true;
    } else if (!views_equal(demanded_view(fuser, demand), demanded_view(fuser, &use))) {
        demand->must_be_loaded = true;
    }
}

static void add_member(Fuser *fuser, size_t index, const Member *member) {
    Group *group = &fuser->groups.items[index];
    const Node *nodes = fuser->graph->nodes.items, *node = &nodes[member->node];
    vec_push(&group->members, *member);
    for (int i = 0; i < node_operand_count(node); i++) {
        NodeId operand = node->operands[i].node;
        bool is_loaded = group->kind == GROUP_EAGER || i < node_first_term(node);
        if (is_loaded || !node_is(&nodes[operand], OP_FILL))
            note_use(fuser, operand, (Demand){true, index, group->members.count - 1, i, is_loaded});
    }
}

// Finds the member's operand views from its own. A reduction's view is of the outer loops alone,
// and gains the last here.
static bool find_operand_views(Member *member, const Node *node) {
    for (int i = 0; i < node_operand_count(node); i++) {
        Layout operand = node->operands[i].layout;
        operand.rank -= is_reduction(node);
        if (!view_compose(&member->view, &node->layout, &operand, &member->operands[i]))
            return false;
        if (is_reduction(node)) {
            view_append_axis(&member->operands[i], row_length(node), operand.strides[operand.rank]);
            view_append_axis(&member->view, row_length(node), dim_of(0));
        }
    }
    return true;
}

static void start_group(Fuser *fuser, NodeId id, GroupKind kind) {
    const Node *node = &fuser->graph->nodes.items[id];
    Member root = {id, true, view_squeezed(&node->layout)};
    if (node->op == OP_WRITE) {
        root.view = view_squeezed(&node->region);
        root.operands[1] = view_squeezed(&node->operands[1].layout);
    } else if (kind != GROUP_EAGER && !find_operand_views(&root, node)) {
        kind = GROUP_EAGER;
    }
    if (kind == GROUP_COLUMNS) {
        int place = place_of_reduced_axis(&root.operands[0]);
        view_move_last_axis(&root.view, place);
        view_move_last_axis(&root.operands[0], place);
    }
    vec_push(&fuser->groups, (Group){kind, !fuser->demands[id].is_used});
    add_member(fuser, fuser->groups.count - 1, &root);
}

// The loops under which a member is computed: one that is the same along a row is done once for it.
static Layout computing_loops(Layout view) {
    if (view.rank > 0 && view_is_per_row(&view))
        view.rank--;
    return view;
}

static bool pointwise_fits(const Member *member, const Node *node) {
    Layout loops = computing_loops(member->view);
    if (member->is_stored)
        return view_covers(&loops, &node->layout);
    int64_t times = count_hint(&loops);
    return view_is_uniform(&loops) || times <= count_hint(&node->layout) || times <= FEW_ELEMENTS;
}

// The group's loops become the outer ones, and what it holds so far is computed once for each row.
static void add_row_loop(Group *group, Dim length) {
    VEC_EACH (member, &group->members) {
        int rank = member->view.rank;
        view_append_axis(&member->view, length, dim_of(0));
        for (int i = 0; i < MAX_OPERANDS; i++) {
            member->operands[i].rank = rank;
            view_append_axis(&member->operands[i], length, dim_of(0));
        }
    }
}

static bool admit_reduction(Group *group, Member *member, const Node *node) {
    Layout *view = &member->view;
    Dim length = row_length(node);
    bool has_row_loop = view->rank > 0 && view_is_per_row(view) &&
                        dims_always_equal(view->shape[view->rank - 1], length);
    bool gains_row_loop = group->kind == GROUP_MAP && view->rank < LIMIT_TENSOR_RANK;
    if (group_shares_totals(group->kind) || !(has_row_loop || gains_row_loop))
        return false;
    view->rank -= has_row_loop;
    if (!view_covers(view, &node->layout) || !find_operand_views(member, node))
        return false;
    if (!has_row_loop)
        add_row_loop(group, length);
    group->kind = GROUP_ROWS;
    return true;
}

// Whether the node reads what the group may be overwriting.
static bool reads_base(const Graph *graph, const Group *group, const Node *node) {
    const Node *root = &graph->nodes.items[group->members.items[0].node];
    for (int i = 0; root->op == OP_WRITE && i < node_operand_count(node); i++)
        if (node->operands[i].node == root->operands[0].node)
            return true;
    return false;
}

static bool join_user(Fuser *fuser, NodeId id, GroupKind kind) {
    const Node *node = &fuser->graph->nodes.items[id];
    const Demand *demand = &fuser->demands[id];
    if (!demand->is_used || demand->must_be_loaded || kind == GROUP_EAGER ||
        group_shares_totals(kind) || node->op == OP_WRITE)
        return false;
    Group *group = &fuser->groups.items[demand->group];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a node that is used has a user.
    if (group->members.count == MOST_MEMBERS || reads_base(fuser->graph, group, node))
        return false;
    Member member = {id, demand->is_needed_elsewhere, *demanded_view(fuser, demand)};
    bool joins = kind == GROUP_ROWS
                     ? admit_reduction(group, &member, node)
                     : pointwise_fits(&member, node) && find_operand_views(&member, node);
    if (joins)
        add_member(fuser, demand->group, &member);
    return joins;
}

GroupList fuse(const Graph *graph) {
    Fuser fuser = {graph, .demands = xcalloc(graph->nodes.count, sizeof(Demand))};
    for (size_t i = 0; i < graph->outputs.count; i++)
        fuser.demands[graph->outputs.items[i]].is_needed_elsewhere = true;
    for (NodeId id = graph->nodes.count; id-- > 0;) {
        const Node *node = &graph->nodes.items[id];
        const Demand *demand = &fuser.demands[id];
        bool is_wanted = demand->is_used || demand->is_needed_elsewhere;
        if (node->kind != NODE_OP || (node->op == OP_FILL && !is_wanted))
            continue;
        GroupKind kind = kind_for(graph, node);
        if (!join_user(&fuser, id, kind))
            start_group(&fuser, id, kind);
    }
    GroupList in_order = {0};
    for (size_t i = fuser.groups.count; i-- > 0;)
        vec_push(&in_order, fuser.groups.items[i]);
    vec_free(&fuser.groups);
    free(fuser.demands);
    return in_order;
}

void groups_free(GroupList *groups) {
    VEC_EACH (group, groups)
        vec_free(&group->members);
    vec_free(groups);
}
