// Fusion: which nodes are computed together, under one nest of loops.
//
// Nodes are visited from last to first. Each joins the group of its earliest user if the loops
// there can compute it, and otherwise becomes the root of a new group. So no node is computed by
// two groups, and running the groups in the order of their roots respects every dependence.
//
// A `write` is always a root. Its loops go over its region, so its values are stored where they
// belong as they are computed.
//
// A `fill` belongs to no group, unless something needs it in memory: its users hold the number.
#pragma once

#include "capture/graph/graph.h"

// This bounds the size of a kernel, and so keeps compile time linear in the size of a graph.
enum { MOST_MEMBERS = 48 };

typedef enum {
    GROUP_EAGER,   // one node, which its eager kernel runs
    GROUP_MAP,     // pointwise nodes
    GROUP_ROWS,    // those, and reductions along the last loop axis; a row stays on one thread
    GROUP_BLOCKS,  // pointwise nodes under a reduction of few, long rows, which threads share
    GROUP_COLUMNS, // pointwise nodes under a reduction along an outer loop axis
} GroupKind;

// Whether the last loop axis is one that is reduced.
static inline bool group_reduces_rows(GroupKind kind) {
    return kind == GROUP_ROWS || kind == GROUP_BLOCKS;
}

// Whether the root is a reduction whose totals are complete only after the kernel has run.
static inline bool group_shares_totals(GroupKind kind) {
    return kind == GROUP_BLOCKS || kind == GROUP_COLUMNS;
}

// A node, and the views (see views.h) through which the loops see it and its operands.
typedef struct {
    NodeId node;
    bool is_stored; // something outside the group needs it
    Layout view, operands[MAX_OPERANDS];
} Member;

// The root is the first member, and users come before what they use. A member that the group uses
// is always seen through its own view.
typedef struct {
    GroupKind kind;
    bool is_final; // nothing in the graph reads the root
    VEC(Member) members;
} Group;

typedef VEC(Group) GroupList;

// The groups in the order that they run. Release them with `groups_free`.
GroupList fuse(const Graph *graph);
void groups_free(GroupList *groups);

// A layout whose shape is the group's loops.
static inline const Layout *group_loops(const Group *group) {
    return &group->members.items[0].view;
}
