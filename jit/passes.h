// The plan of one kernel: its values, and when along a row each is computed.
//
// What depends on a reduction must wait until the whole row has been seen. So a kernel makes
// several passes over each row, which stays in the cache meanwhile: softmax makes three. A value
// that two passes need is computed again if it is cheap, and otherwise kept in a row of scratch
// memory.
#pragma once

#include "jit/fuse.h"

// One bit for each pass. There is at most one more pass than there are members.
typedef uint64_t PassSet;
_Static_assert(MOST_MEMBERS < 64, "a PassSet has too few bits");

// A light pass is bound by its loads and stores, and a heavy one by its arithmetic.
enum { LIGHT_PASS = 8, HEAVY_PASS = 20 };

typedef enum {
    ITEM_NUMBER,
    ITEM_LOAD,
    ITEM_POINTWISE,
    ITEM_REDUCTION, // of the row
    ITEM_TOTALS,    // of the columns so far, which lie in memory and which each row joins
} ItemKind;

typedef struct {
    ItemKind kind;
    NodeId id;
    const Node *node;
    const Layout *view;
    size_t operands[MAX_OPERANDS]; // earlier items
    int operand_count;
    bool is_stored;
    bool varies; // along a row; if not, it is computed once, just before pass `stage`
    int stage;   // the first pass that could use it
    int cost;    // in simple instructions, of computing it from memory
    PassSet used_in;
    // For an item that varies. It is stored in the first pass that computes it.
    PassSet computed_in, reloaded_in;
} Item;

typedef struct {
    VEC(Item) items;
    int pass_count;
    bool is_flat;
} Passes;

// The result points into the graph and the group. Release its `items`. A flat kernel (see launch.h)
// has no rows, so there whatever is not uniform varies.
Passes plan_passes(const Graph *graph, const Group *group, bool is_flat);

// Whether the item is its one operand, in another dtype perhaps.
static inline bool item_converts(const Item *item) {
    return item->node->op == OP_CAST || item->node->op == OP_WRITE;
}

static inline bool pass_is_in(int pass, PassSet set) {
    return set >> pass & 1;
}

static inline bool item_is_stored_in(const Item *item, int pass) {
    return item->is_stored && item->varies && __builtin_ctzl(item->computed_in) == pass;
}

static inline bool item_is_reduced_in(const Item *item, int pass) {
    return item->kind == ITEM_REDUCTION && item->stage == pass + 1;
}

// Both are rough, in simple instructions for each vector.
int item_own_cost(const Item *item);
int pass_cost(const Passes *passes, int pass);
