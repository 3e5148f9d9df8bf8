// The life of an object: allocation, traversal, cloning and collection.
//
// In memory, an object is [slots, last first][dict][link][header, fields, the rest]. Only objects
// that can hold references have a link, which chains them for the cycle collector.
#pragma once

#include "interp/object/type.h"

typedef struct Link {
    struct Link *previous, *next;
} Link;

static inline Link *link_of(Object *object) {
    return (Link *)object - 1;
}

static inline Value *dict_place(Object *object) {
    return (Value *)link_of(object) - 1;
}

static inline Value *slot_place(Object *object, unsigned index) {
    return dict_place(object) - 1 - index;
}

// Visits every place in the object that holds a reference, null or not.
void object_visit(Object *object, Visit *visit, void *context);

// A shallow copy that no trace made. The caller owns it.
Object *object_clone(Object *object);

// The same without the `__dict__` and the `__slots__`, for the program never to see. It is never
// finalized.
Object *object_clone_contents(Object *object);

// Exchanges the native contents of two objects of one layout, leaving dicts and slots in place.
void object_swap(Object *a, Object *b);

// Runs `__del__` or its native counterpart, once in an object's life. Returns whether there was
// one.
bool object_finalize(Object *object);

// Whether the program would get control if the object died now: through `__del__`, a weak
// reference's callback or a generator's clean-up. The bridge's own housekeeping does not count.
bool death_runs_code(Object *object);

// How many such deaths there have been, and the name of the latest one's type.
extern size_t noticed_deaths;
extern const char *latest_noticed_death;

// Releases all that the object refers to.
void object_clear(Object *object);

// The collector (collector.c).
extern Link collected_objects;
extern size_t collected_count;
extern size_t fewest_since_collection; // the lowest that the count has been since then
extern bool collector_enabled;

// The heap may double between collections, which keeps their total cost linear.
static inline bool is_collection_due(void) {
    enum { HEADROOM = 20000 };
    return collected_count > 2 * fewest_since_collection + HEADROOM && collector_enabled;
}

// Frees unreachable cycles, and returns how many objects they held.
size_t collect_cycles(void);

// From now on, what the object holds counts as held from outside the heap.
void hide_from_collector(Object *object);

// Lets go of the chain, so that a leak checker sees what nothing else points at.
void collector_forget_all(void);

// Weak references (weakref.c).
Value weakref_new(Value target);
Value weakref_target(Value reference); // lends it, or returns None

// Clears the references to `object`, and calls their callbacks.
void weakrefs_clear(Object *object);

// Whether one of those callbacks is the program's.
bool weakrefs_call_program(Object *object);

// Makes the reference in `place`, which is not the last, a weak one. When its object dies, `place`
// gets `lost_object` instead and `*is_lost` is set. Removing it leaves None there.
void weak_place_add(Value *place, bool *is_lost);
void weak_place_remove(Value *place);
extern Object lost_object;
