// Arithmetic progressions, which is what both a range and a slice of a sequence are. They compute
// with Python's own ints, so their terms may be of any size, or symbolic.
#pragma once

#include "interp/object/protocol.h"
#include "interp/object/slice.h"

// Exact ints, owned.
typedef struct {
    Value start, stop, step, length;
} Progression;

void progression_free(const Progression *progression);

#define OWNED_PROGRESSION __attribute__((cleanup(progression_free)))

// Of an exact int.
static inline bool is_negative(Value v) {
    return is_object(v) ? compare_bool(COMPARE_LT, v, int_of(0)) > 0
                        : number_compare(COMPARE_LT, as_number(v), number_of_int(0));
}

// Sets `length` from the other three.
bool progression_measure(Progression *progression);

// `start + index * step`.
Value progression_term(const Progression *progression, Value index);

// Resolving a slice takes two steps, since the first may run Python code that resizes the sequence.
// This one converts the bounds, leaving None for an omitted `start` or `stop` (slice.c).
bool slice_unpack(Value slice, Progression *progression);

// And this one makes them the indices that are picked from `length` items.
bool progression_clip(Progression *progression, Value length);

// The guarded indices of a clipped progression (slice.c).
SliceRange slice_range_of(const Progression *picked);
