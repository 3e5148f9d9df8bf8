// Cells: one variable, shared by closures. The interpreter keeps its own ambient state in cells
// too, so that a trace guards it like anything else.
#pragma once

#include "interp/object/barrier.h"

typedef struct {
    Object head;
    Value private_contents;
    const char *name; // of ambient state, for explaining a miss
} Cell;

extern Type cell_type;

Value cell_new(Value contents);

// Lends the contents, which are null if the cell is empty.
static inline Value cell_get(const Cell *cell) {
    return field_get(cell, &cell->private_contents);
}

static inline void cell_set(Cell *cell, Value contents) {
    field_set(cell, &cell->private_contents, contents);
}
