// A record of what the interpreter changes outside a rehearsal, from which that can be undone.
//
// It uses the tracer's barriers, but only those for writes: values carry no refs and tensors are
// real. Each change holds the other version of one place: the old one until `journal_undo`, and the
// rehearsal's from then on.
#pragma once

#include <uthash.h>

#include "capture/entry.h"
#include "interp/tensor/history.h"

typedef enum {
    CHANGE_FIELD,    // `place` is a Value in `object`; the other version is `value`
    CHANGE_TAIL,     // the list `object` from `length` on; `value` is a list of the other items
    CHANGE_CONTENTS, // `value` is a clone of `object`
    CHANGE_AUTOGRAD, // `place` is its Tensor or gradient, with another `history` and flag
    CHANGE_GRAD,     // `place` is its History, with another `grad` and its fate
    CHANGE_ELEMENTS, // `place` is the Storage of it or its gradient, with another `version`
} ChangeKind;

typedef struct {
    void *place;
    ChangeKind kind;
    Object *object;
    Position position; // of the first write or use
    Value value;
    size_t length;
    History *history;
    bool needs_gradient;
    uint64_t stamp;
    Tensor *grad;
    GradFate grad_fate;
    Tensor *whole, *copy; // all of the storage; and its other elements, once it has been written
    uint64_t version;
    UT_hash_handle hh;
} Change;

typedef struct {
    Change *changes;
    Values held; // what a change may displace, so that no finalizer runs until the journal is freed
} Journal;

// Turns the barriers on. A break then aborts the interpreter, as it would a trace.
void journal_begin(Journal *journal);

// Adds a place that an entry is about to change, whether or not the rehearsal does.
void journal_expect(EffectKind kind, Object *target, int64_t offset);

// Turns the barriers off, and puts back what was there. Returns the reason for a break, or NULL.
const ReasonText *journal_undo(Journal *journal);

Change *journal_find(const Journal *journal, const void *place);
void journal_free(Journal *journal);
