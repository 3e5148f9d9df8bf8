// What the two halves of lowering share: lower.c makes the loops, and lower_items.c their bodies.
#pragma once

#include "jit/lower.h"
#include "jit/passes.h"

// The IR values that stand for an item.
typedef struct {
    Value value;
    Value first, row_stride, column_stride; // of its access, if it has one
    Value address;                          // of the access in this row
    Value function;                         // the eager loop that it calls, if any
    Value scratch;                          // its row of scratch memory, if any
    bool is_hoisted;                        // out of the loop over rows
} Slot;

typedef struct {
    Kernel *kernel;
    Launch *launch;
    Passes passes;
    Slot *slots; // by item
    Value columns, scratch;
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

// Adds an argument with a first value, and returns the IR's reading of it.
Value new_argument(Lowering *lowering, int64_t value);

// Reads, ahead of all loops, the arguments that an item needs.
void declare_item(Lowering *lowering, const Item *item);

// Computes an item that does not vary along a row, and is not a reduction.
void emit_once(Lowering *lowering, const Item *item);

// Gives such an item, or a reduction, its value, and stores it if it is to be stored.
void finish_once(Lowering *lowering, const Item *item, Value value);

// Computes one vector of each item that the pass needs, and stores those that it stores.
void emit_body(Lowering *lowering, int pass, Place place);

Value emit_load_one(Kernel *kernel, DType dtype, Value address, Value place);
void emit_store_one(Kernel *kernel, DType dtype, Value address, Value place, Value value);
