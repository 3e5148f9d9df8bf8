// Why each function needs several entries, in terms that do not depend on the order of its calls.
//
// A miss names only the first guard that failed in the closest entry, and which that is depends on
// what came before. Here each miss is held against all guards of all entries instead.
#pragma once

#include "capture/tape.h"
#include "src/shared/formats/json.h"

typedef struct Variation {
    Position position; // somewhere in the function
    json_t *values;    // its keys are the values that differ between entries, such as "x.shape[0]"
    // Retranslations, but for those that only replace an entry with one in which numbers or sizes
    // are symbolic. How many of those it takes depends on the order.
    size_t count;
} Variation;

// Call this before the program runs.
void variations_start(void);

// That of the function which is running. It lasts, and is complete once the program has ended.
Variation *current_variation(void);
