// What the parts of lowering share. lower.c makes the loops over rows, lower_sweeps.c those along a
// row, and lower_items.c their bodies.
#pragma once

#include "jit/lower.h"
#include "jit/strategy.h"

// The IR values that stand for an item.
typedef struct {
    Value value;
    Value first, row_stride; // of its access, if it has one
    Value address;           // of the access in this row
    Value function;          // the eager loop that it calls, if any
    Value scratch_rows;      // its scratch memory, if any: a row for each row of a tile
    Value scratch;           // this row's
    bool is_hoisted;         // out of the loop over rows
} Slot;

typedef struct {
    Kernel *kernel;
    Launch *launch;
    Strategy strategy;
    Passes passes;
    Slot *slots; // by item
    Value columns, rounds, scratch, pitch;
    Value lane; // of a reduction of columns: the row of totals that is being joined to
} Lowering;

// Where in a row a loop's body works.
typedef struct {
    Value column;
    Value count;          // of lanes in use, or NO_VALUE for all
    const Item *streamed; // the item whose store is aligned here, if any
} Place;

static inline Slot *slot_of(const Lowering *lowering, const Item *item) {
    return &lowering->slots[item - lowering->passes.items.items];
}

static inline const Item *operand_of(const Lowering *lowering, const Item *item, int operand) {
    return &lowering->passes.items.items[item->operands[operand]];
}

static inline bool is_tiled(const Lowering *lowering) {
    return lowering->strategy.style == STYLE_TILED;
}

// lower.c

// Points the accesses at a row, and computes what its first pass needs.
void enter_row(Lowering *lowering, Value row);

// lower_sweeps.c

// Whether a row's reductions may have more than one block, and so need scratch memory.
bool may_have_several_blocks(const Lowering *lowering);

// How many copies of the pass's body are worth interleaving.
int chains_for(const Lowering *lowering, int pass);

// Goes along the row. The value of each reduction is then a vector with lanes yet to be joined.
void emit_pass(Lowering *lowering, int pass);

// lower_items.c

// Adds an argument with a first value, and returns the IR's reading of it.
Value new_argument(Lowering *lowering, int64_t value);

// Reads, ahead of all loops, the arguments that an item needs.
void declare_item(Lowering *lowering, const Item *item);

// Computes an item that does not vary along a row, and is not a reduction. In a tile, its lanes are
// the rows, unless it is hoisted.
void emit_once(Lowering *lowering, const Item *item);

// Gives such an item, or a reduction, its value, and stores it if it is to be stored.
void finish_once(Lowering *lowering, const Item *item, Value value);

// Computes one vector of each item that the pass needs, and stores those that it stores.
void emit_body(Lowering *lowering, int pass, Place place);

// Joins two values as the reduction does.
Value emit_join(Kernel *kernel, const Item *reduction, Value a, Value b);

Value emit_load(Kernel *kernel, DType dtype, Value address, Place place);
void emit_store(Kernel *kernel, DType dtype, Value address, Place place, Value value);
Value emit_load_one(Kernel *kernel, DType dtype, Value address, Value place);
