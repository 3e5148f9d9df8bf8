// The hash table of a set. It probes and grows as CPython's does, because programs see the order
// of a set's items, and for ints that order is the same in every run.
//
// A slot with a null key is free if its hash is 0, and otherwise marks a removed item. Functions
// that change a set tell the trace first.
#pragma once

#include "interp/object/barrier.h"

typedef struct {
    Value key;
    int64_t hash;
} SetEntry;

typedef struct {
    SetEntry *entries;
    size_t mask;       // one less than the number of slots
    size_t live, used; // items, and slots that are not free
    size_t finger;     // where `pop` looks first
} SetTable;

typedef struct {
    Object head;
    SetTable table;
} Set;

Set *set_allocate(Type *type);

// These take a key with its hash, and answer whether it was there.
int set_has(Set *set, SetEntry wanted);
int set_insert(Set *set, SetEntry entry);
int set_erase(Set *set, SetEntry wanted);

// Makes room for `extra` more items in one step.
void set_reserve(Set *set, size_t extra);

// Rebuilds the table if removals have left it littered.
void set_tidy(Set *set);

bool set_merge(Set *set, Set *other);
void set_swap(Set *set, Set *fresh);
void set_clear(Set *set);

// Removes and returns some item of a set that is not empty.
Value set_take_any(Set *set);

// Moves `held` on to the next item, and releases the one before. `*position` starts at 0.
bool set_step(const Set *set, size_t *position, SetEntry *held);

static inline void release_entry(const SetEntry *entry) {
    release(entry->key);
}

// Runs a body, which may change the set, with `entry` holding each item.
#define SET_EACH(entry, set)                                                                 \
    for (size_t entry##_position = 0, entry##_once = 1; entry##_once; entry##_once = 0)      \
        for (__attribute__((cleanup(release_entry))) SetEntry entry = {.key.tag = TAG_NULL}; \
             set_step(set, &entry##_position, &entry);)

// For the Types in set_methods.c.
void set_visit(Object *self, Visit *visit, void *context);
void set_destroy(Object *self);
void set_copy_table(Object *copy);
bool set_same(const Object *a, const Object *b);
