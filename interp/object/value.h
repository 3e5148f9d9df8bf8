// Python values, and who owns them.
//
// Ownership has one convention. Arguments are borrowed, and a container retains what it is given.
// A returned Value is the caller's to release, unless the function says that it lends. A local that
// owns its value is declared OWNED, and is released when it goes out of scope.
//
// Failure has one convention too: the function returns NULL_VALUE, false, NULL or -1, and an
// exception is pending (error.h).
//
// While a trace runs, a value loaded from outside it carries a `ref` to the load on the tape.
// Moving such a value around costs nothing; looking inside it adds a guard. For that to be sound,
// `raw` is read only by the accessors of the value's own type: `int_value`, `as_str` and the like.
#pragma once

#include "interp/base/number.h"

typedef struct Object Object;
typedef struct Type Type;

typedef enum {
    TAG_NULL, // no value: a failure, an unbound variable or an omitted argument
    TAG_NONE,
    TAG_BOOL,
    TAG_INT, // larger ints are objects
    TAG_FLOAT,
    TAG_HOLE, // stands for a value that the tracer has yet to load, or that a cache hit will supply
    TAG_OBJECT,
} Tag;

typedef struct {
    Tag tag;
    Ref ref;
    union {
        int64_t i;
        double f;
        Object *object;
    } raw;
} Value;

enum {
    OBJECT_TRACED = 1, // made during the present trace, so barriers ignore it
    OBJECT_FROZEN = 2, // can never change, so barriers ignore it
    OBJECT_WEAKLY_HELD = 4,
    OBJECT_FINALIZED = 8,
    OBJECT_INTERNED = 16,
    OBJECT_REACHED = 32,       // by the collector
    OBJECT_CLONED = 64,        // made by a cache hit, after one that a trace made
    OBJECT_MARKED = 128,       // for the length of one guard
    OBJECT_STAMP = 0x7FFF0000, // see `eager_call`
};

struct Object {
    uint32_t refs, flags;
    size_t size; // in bytes, from here to the end of the object
    Type *type;
};

// The arguments of a call: `count` positional values, then one for each string in the tuple
// `names`.
typedef struct {
    const Value *values;
    size_t count;
    Value names; // null if there are no keywords
} Args;

#define NULL_VALUE ((Value){.tag = TAG_NULL})
#define NONE ((Value){.tag = TAG_NONE})
#define NOT_IMPLEMENTED value_of(&not_implemented)
#define ELLIPSIS value_of(&ellipsis)

// Objects in static storage start with more references than can be released.
#define IMMORTAL(its_type) \
    { .refs = 1U << 30, .type = (its_type) }

extern Object not_implemented, ellipsis;

static inline Value bool_of(bool b) {
    return (Value){.tag = TAG_BOOL, .raw.i = b};
}

static inline Value int_of(int64_t i) {
    return (Value){.tag = TAG_INT, .raw.i = i};
}

// A NaN equals nothing, so containers go by its identity. Floats have no address to serve for that;
// instead each NaN that is made carries a serial number in the low half of its bits.
extern uint32_t next_nan_serial;
double nan_renewed(double nan);

static inline Value float_of(double f) {
    if (UNLIKELY(__builtin_isnan(f)))
        f = nan_renewed(f);
    return (Value){.tag = TAG_FLOAT, .raw.f = f};
}

// Views any object as a Value, without retaining it.
static inline Value value_of(const void *object) {
    return (Value){.tag = TAG_OBJECT, .raw.object = (Object *)object};
}

static inline Value value_of_number(Number n) {
    if (UNLIKELY(n.is_float && __builtin_isnan(n.unguarded.f)))
        n.unguarded.f = nan_renewed(n.unguarded.f);
    return (Value){.tag = n.is_float ? TAG_FLOAT : TAG_INT, .ref = n.ref, .raw.i = n.unguarded.i};
}

static inline bool is_null(Value v) {
    return v.tag == TAG_NULL;
}

static inline bool is_none(Value v) {
    return v.tag == TAG_NONE;
}

// Whether an optional argument was passed as something other than None.
static inline bool is_given(Value v) {
    return v.tag > TAG_NONE;
}

static inline bool is_bool(Value v) {
    return v.tag == TAG_BOOL;
}

static inline bool bool_value(Value v) {
    return v.raw.i;
}

static inline bool is_object(Value v) {
    return v.tag == TAG_OBJECT;
}

// The object itself. What may change in it is read through barrier.h; tuples and strings are read
// through `as_tuple` and `as_str` instead.
static inline void *as_object(Value v) {
    return v.raw.object;
}

static inline bool is_not_implemented(Value v) {
    return is_object(v) && v.raw.object == &not_implemented;
}

// Whether a machine number holds `v`: a bool, or an exact int or float other than a big int.
static inline bool is_number(Value v) {
    return v.tag >= TAG_BOOL && v.tag <= TAG_FLOAT;
}

static inline bool is_nan_value(Value v) {
    return v.tag == TAG_FLOAT && __builtin_isnan(v.raw.f);
}

static inline uint32_t nan_serial(Value v) {
    return (uint32_t)v.raw.i;
}

// Its quiet bit is set, so that it stays a NaN with any serial number.
static inline Value nan_with_serial(Value nan, uint32_t serial) {
    nan.raw.i = (nan.raw.i & ~(int64_t)UINT32_MAX) | (int64_t)1 << 51 | serial;
    return nan;
}

// Keeps a symbolic value symbolic.
static inline Number as_number(Value v) {
    if (UNLIKELY(is_nan_value(v)))
        v = nan_with_serial(v, 0);
    return (Number){.is_float = v.tag == TAG_FLOAT, .ref = v.ref, .unguarded.i = v.raw.i};
}

void object_destroy(Object *object);

static inline Value retain(Value v) {
    if (is_object(v))
        v.raw.object->refs++;
    return v;
}

static inline void release(Value v) {
    if (is_object(v) && --v.raw.object->refs == 0)
        object_destroy(v.raw.object);
}

// Moves the value out of a place, leaving null.
static inline Value take(Value *place) {
    Value v = *place;
    *place = NULL_VALUE;
    return v;
}

// Moves `owned` into a place, and releases what was there.
static inline void replace(Value *place, Value owned) {
    Value old = *place;
    *place = owned;
    release(old);
}

static inline void release_local(const Value *local) {
    release(*local);
}

#define OWNED __attribute__((cleanup(release_local), unused))

// None, or the failure that `ok` reports.
static inline Value none_if(bool ok) {
    return ok ? NONE : NULL_VALUE;
}

// A bool from 1 or 0, or the failure that -1 reports.
static inline Value bool_from_answer(int answer) {
    return answer < 0 ? NULL_VALUE : bool_of(answer);
}
