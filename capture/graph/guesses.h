// What a trace takes the liberty of guessing about strides, so that it need not guard them.
//
// `reshape` gives a view if strides allow, and otherwise a copy. With symbolic sizes that may
// differ from call to call, so the trace just copies. It also takes a dense input to be dense on
// every call, and a run copies one that is not. Neither changes a value. The difference shows only
// if the program writes to such a storage, keeps a view of it or asks about its strides; then the
// guess is refuted, and gives way to guards.
#pragma once

#include "capture/graph/recorder.h"
#include "interp/tensor/tensor.h"

// A copy that was made for want of the right strides. It owns both storages.
typedef struct {
    Storage *source, *copy;
    uint64_t version; // of the source, at the time
    uint32_t guess;   // its number, or 0 if the copy was certain, given the source's strides
    bool is_result;   // it is no copy, but an op's result, whose layout follows that of the source
} StrideCopy;

typedef struct {
    VEC(StrideCopy) copies;
    VEC(Storage *) revealed; // owned
    uint32_t count;
    GuessList *refuted; // or NULL
} Guesses;

// These four are the recorder's hooks (see apply.h).
bool guesses_allow_another(Guesses *guesses);
void guesses_note_copy(Guesses *guesses, Storage *source, Storage *copy, bool is_guess);
void guesses_note_followed(Guesses *guesses, Storage *source, Storage *result);
void guesses_note_revealed(Guesses *guesses, Storage *storage);

// Once the program's tensors are planned, refutes guesses, and frees the inputs that may be so
// freed from being dense.
void guesses_review(Recorder *recorder, Program *program);

void guesses_free(Guesses *guesses);
