// The state of the trace in progress, shared by the files that implement its hooks.
//
// Invariants:
// - Every object from outside the trace that it has touched has one `Outside` record, and one ref.
//   Two loads that yield the same object are guarded to keep doing so.
// - An outside object is really changed while the trace runs, so that the interpreter sees its own
//   writes. Its record holds what it takes to undo that, and to redo it on a hit.
// - Every value that was loaded is kept alive until the trace ends.
#pragma once

#include <uthash.h>

#include "capture/cache.h"
#include "capture/tracer/dry_run.h"
#include "interp/object/barrier.h"

// What the trace knows about the result of one tape instruction.
typedef struct {
    Value value;     // owned; what it is in this call
    uint64_t source; // a hash of the path to it, the same in every translation
    Ref alias;       // an earlier ref that it is guarded to equal, or 0
    bool varies;     // a number that is to stay symbolic
    bool is_pinned;
    Tuple *opened; // owned; for a tuple, a copy whose items have been loaded
} Fact;

typedef struct {
    Value *place;
    Value before; // owned
} FieldWrite;

typedef struct {
    Value key, value; // owned; a null value deletes
    Value sought;     // owned; as in EntryEffect
    int64_t hash;
} KeyWrite;

typedef struct {
    Object *object;
    Ref ref;
    Object *before;    // owned; a copy from before the first change to its contents, or NULL
    bool is_rewritten; // all that it held has been loaded, and a hit replaces its contents whole
    bool has_keys_guarded;
    VEC(FieldWrite) fields;
    VEC(KeyWrite) keys; // in order
    Value key_index;    // owned; a dict from each key written to its place in `keys`
    Tensor *stand_in;   // the recorder's
    UT_hash_handle hh;
} Outside;

typedef struct Emitted Emitted;

typedef struct {
    Entry *entry; // under construction
    CacheLine *line;
    const Frame *real; // the frame that the trace began in, which it leaves alone
    Recorder *recorder;
    const DryRun *dry; // NULL in a translation
    VEC(Fact) facts;   // one for each instruction of the tape
    Emitted *emitted;
    Outside *outside; // in the order that they were met
    Arena arena;
} Trace;

extern Trace trace;

// Building the tape (emit.c).

// Adds an instruction, unless the tape has the same one, and returns its ref. It consumes the
// instruction's constant and details, and retains `result`. `*is_new` may be NULL.
Ref trace_emit(TapeInstruction instruction, Value result, bool *is_new);
void trace_guard(TapeInstruction guard);
void trace_forget_facts(void);

static inline Fact *fact(Ref ref) {
    return &trace.facts.items[ref];
}

static inline TapeNote *note(Ref ref) {
    return &trace.entry->tape.notes.items[ref];
}

static inline uint32_t phase_of(Ref ref) {
    return ref ? trace.entry->tape.code.items[ref].phase : 0;
}

uint64_t source_within(uint64_t parent, uint64_t step);

// Whether the number `bits` should be symbolic. It is what `load` gave, or its size on `axis`.
bool source_varies(Ref load, int axis, int64_t bits);

// Symbolic numbers (symbols.c).
extern const NumberHooks symbol_hooks;
Ref canonical_ref(Ref ref);

// The ref of a number that has been settled: its own, or a constant's.
Ref operand_ref(Number number);

// Adds arithmetic whose result stays symbolic. `is_users` says that it stands in the user's code.
Ref emit_symbolic(TapeInstruction instruction, Number result, bool is_users);

// A ref for the bool that a test of `operand` gave. Only a trace whose graph never runs has any.
Ref symbolic_outcome(Ref operand, bool outcome);

// Reading (reads.c).
Outside *find_outside(const Object *object);
Outside *outside_record(void *object);

// A copy of `v`, with no refs in it, that may outlive the trace. `v` is pinned.
Value constant_copy(Value v);

// How the user would refer to a field.
TapeNote field_note(Object *owner, const Value *field);

Value load_slot(uint32_t slot);
Value load_outer_exception(void);
Value read_field(Object *owner, const Value *field);
Number read_list_length(List *list);
Value read_list_item(List *list, Number index);
Value read_dict_key(Dict *dict, Value key, int64_t hash, Value found);
void read_dict_keys(Dict *dict);
Tuple *open_tuple(Value v);
Tensor *open_tensor(Object *object);
Value read_shown_grad(Object *owner, Tensor *grad);
void pin_value(Value v);
void loosen_value(Value v);

// Guards which instance a variable of the first frame holds, until that has caused one miss.
void guard_called_instance(Value v);
void guard_identity_test(Value a, Value b, bool outcome);

// Writing (writes.c).
void write_field(Object *owner, Value *field);
void write_list_end(List *list);
void write_dict_key(Dict *dict, Value key, Value value);
void rewrite_object(Object *object);

// Undoes every write. Unless `effects` is NULL, adds to it what redoes them, and guards that the
// objects written are not also others that were read.
void roll_back(Effects *effects);

// Leaving (snapshot.c): adds the effects that turn the real frame into the traced ones, from the
// innermost down to `root`.
void snapshot_frames(const Frame *root, Effects *effects);
