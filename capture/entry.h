// A cache entry: one translation, from the instruction where it starts to the one where it stops.
//
// Running it is a transaction. The tape checks the assumptions and the program computes the
// tensors; only when both have succeeded do the effects change frames and objects. The instruction
// that it stops at (a break, a return or a loop's back edge) is left for the interpreter.
#pragma once

#include "capture/events.h"
#include "capture/template.h"
#include "interp/object/list.h"

typedef enum {
    EFFECT_SLOT,    // sets slot `number` of the innermost frame
    EFFECT_ADVANCE, // moves that frame to instruction `number`, with `top` slots in use
    EFFECT_ENTER,   // pushes an empty frame for the code `target`
    EFFECT_FIELD,   // sets the field at offset `number` in `target`
    EFFECT_APPEND,  // to the list `target`
    EFFECT_KEY,     // sets a key (whose hash is `number`) of the dict `target`; null deletes it
    EFFECT_REWRITE, // gives `target` the contents of `value`
} EffectKind;

// The three values are constants or holes of the entry's template.
typedef struct {
    EffectKind kind;
    uint32_t top;
    int64_t number;
    Value target, key, value;
    Value sought;         // of the first KEY for each key: an equal one, with no holes in it
    bool loses_variables; // of an ADVANCE
} EntryEffect;

typedef VEC(EntryEffect) Effects;

typedef struct Entry {
    size_t users; // the cache, and each run in progress
    Tape tape;
    Program *program;
    VEC(Ref) inputs; // the tensors that the program takes
    Template template;
    Effects effects;
    uint32_t frames_entered;
    int64_t steps; // instructions that it stands for, not counting those under C code
    bool has_disagreed;
    bool serves_once; // what stopped it need not stop the next call, whatever its guards say
    bool is_variant;  // it was made for a call on which another entry DIVERGED
    uint64_t family;  // shared with that one; never 0 in a cache
    uint64_t way;     // a hash of what the data decided under PROMISE_DATA_FLOW, or 0

    VEC(Value *) weak_places; // these three are expiry.h's
    bool has_lost_object;
    uint64_t redefinitions;

    bool breaks;
    BreakReason reason;
    BreakEvent *event;   // NULL for a break that merely follows from another
    Values broken_codes; // the code of each traced frame at the break, innermost first
} Entry;

void entry_release(Entry *entry);

typedef enum {
    ENTRY_RAN,
    ENTRY_MISSED,
    ENTRY_DIVERGED, // the call fits, but a size that depends on its data does not
    ENTRY_FAULTED,
    ENTRY_WOULD_FINALIZE, // see deaths.h
} EntryOutcome;

// What the last entry to diverge on a call had measured. Its variants would measure the same, so
// those that cannot fit are passed over without running their graphs.
typedef VEC(Number) Measurements;

// Runs the entry on the innermost frame. Unless it ran, nothing has changed but `known`.
EntryOutcome entry_run(Entry *entry, Measurements *known);

// Explains why the entry misses on the innermost frame.
Miss entry_explain_miss(const Entry *entry);
