// The agreement check: each run of an entry is compared with interpreting the same segment.
//
// The segment is first rehearsed by the interpreter, with the eager kernels, while a journal keeps
// what it overwrites. Exchanging the old contents for the new undoes the rehearsal and leaves its
// outcome in the journal. Then the entry runs, and what it did is compared with that. So no effect
// happens twice, and the program goes on with the captured results.
#pragma once

#include "capture/entry.h"

typedef struct {
    Position position; // of the first op that differs, or else of the write or the segment's end
    char *message;
} Disagreement;

// At most one for each entry. Each also counts among `events.mismatches`.
typedef VEC(Disagreement) Disagreements;
extern Disagreements disagreements;

// How many runs of entries, backward graphs included, have been compared.
extern size_t agreement_runs;

// As `entry_run`.
EntryOutcome entry_run_checked(Entry *entry, Measurements *known);

// Records that an object's death ran the program's code while the entry ran. The interpreter would
// have run that code in the middle of the segment. This needs no rehearsal, so it is always on.
void note_late_finalizer(Entry *entry);

// Records that an exchange which is served again would have sent something else. It is always on.
void note_unequal_exchange(const char *name);

// As `program_run` for the program of a backward graph, whose results should be `expected`.
bool backward_run_checked(Entry *entry, Tensor *const *inputs, const Number *arguments,
                          Tensor **results, Tensor *const *expected);
