// Where the interpreter meets the tracer.
//
// Tracing runs the ordinary interpreter. It learns what a function depends on, and what it changes,
// because every read or write of an object from outside the trace passes one of these hooks. They
// are called by a few accessors (below, and in list.h, dict.h, tuple.h, str.h and
// tensor_object.h); other code just keeps to the accessors, and calls `trace_breaks` before any
// effect that a trace could not undo.
#pragma once

#include "interp/base/breaks.h"
#include "interp/object/type.h"

typedef struct List List;
typedef struct Dict Dict;
typedef struct Tuple Tuple;
typedef struct Tensor Tensor;

// A hook that reads lends the same value back, with a ref. One that writes runs before the change.
typedef struct {
    Value (*read_field)(Object *owner, const Value *field);
    void (*write_field)(Object *owner, Value *field);

    Number (*list_length)(List *list);
    Value (*list_item)(List *list, Number index);
    void (*list_append)(List *list);

    // `found` is what the dict holds for `key`, or null.
    Value (*dict_read)(Dict *dict, Value key, int64_t hash, Value found);
    void (*dict_write)(Dict *dict, Value key, Value value);
    void (*dict_keys)(Dict *dict);

    void (*rewrite)(Object *object);

    void (*pin)(Value v);
    void (*loosen)(Value v);
    Tuple *(*open_tuple)(Value v);
    Tensor *(*open_tensor)(Object *object);
    // For the object that stands for `grad`, the gradient of a tensor from outside. Null if none
    // does.
    Value (*shown_grad)(Object *owner, Tensor *grad);
    // For the first use of a variable of the frame that the trace began in.
    Value (*load_slot)(uint32_t slot);
    // For the exception that the callers of that frame are handling.
    Value (*outer_exception)(void);
    void (*compared_identity)(Value a, Value b, bool outcome);
    // For observers, and may be NULL. What the call does to the trace is up to its row.
    void (*call_native)(const char *title, const NativeDef *def);
} Barriers;

// Set while a trace runs, and NULL otherwise.
extern const Barriers *barriers;

static inline bool is_tracing(void) {
    return UNLIKELY(barriers);
}

// Whether a trace is running, and `object` is older than it.
static inline bool is_outside(const void *object) {
    return is_tracing() && !(((const Object *)object)->flags & (OBJECT_TRACED | OBJECT_FROZEN));
}

// Lends a Value that is stored in `owner`. It may be null.
static inline Value field_get(const void *owner, const Value *field) {
    return is_outside(owner) ? barriers->read_field((Object *)owner, field) : *field;
}

static inline void field_set(void *owner, Value *field, Value value) {
    if (is_outside(owner))
        barriers->write_field(owner, field);
    replace(field, retain(value));
}

// Call this before advancing an iterator or a generator: one from outside moves only between
// traces.
bool advancing_breaks(Value iterator);

// Whether a trace runs, or `eager_break_hook` is to hear what would have broken one.
static inline bool breaks_are_heard(void) {
    return is_tracing() || eager_call.stamp;
}

// Call this before changing an object whose policy is GUARD_CONTENTS.
static inline void before_rewrite(void *object) {
    if (is_outside(object))
        barriers->rewrite(object);
}

// The same value as a constant of the trace: numbers and strings are guarded by value, tuples item
// by item, and other objects by identity.
static inline Value pinned(Value v) {
    if (UNLIKELY(v.ref))
        barriers->pin(v);
    v.ref = 0;
    return v;
}

// Says that a number just read will differ on every call, as a random counter does, so that it is
// symbolic in the first translation already.
static inline Value loosened(Value v) {
    if (UNLIKELY(v.ref))
        barriers->loosen(v);
    return v;
}

// Caches and other things that outlive a trace are built between these two calls, where no trace
// seems to be running. Values with refs must not be used there.
typedef struct {
    const Barriers *barriers;
    bool (*break_hook)(BreakReason, const char *);
} TracePause;

TracePause trace_pause(void);
void trace_continue(TracePause pause);
