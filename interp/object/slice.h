// Slice objects.
#pragma once

#include "interp/object/barrier.h"

typedef struct {
    Object head;
    Value start, stop, step; // read with `field_get`; None where omitted
} Slice;

// The items that a slice picks from a sequence: `count` of them, from `start`, `step` apart.
typedef struct {
    int64_t start, step;
    size_t count;
} SliceRange;

extern Type slice_type;

static inline bool is_slice(Value v) {
    return is_exactly(v, &slice_type);
}

Value slice_new(Value start, Value stop, Value step);

// Guards the bounds.
bool slice_resolve(Value slice, size_t length, SliceRange *range);
