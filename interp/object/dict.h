// Dicts: hash tables that keep insertion order. These accessors are the barriers; dict_methods.c
// builds Python's dict on them.
//
// A key is plain if hashing and comparing it runs no Python code. A trace depends only on the plain
// keys that it asks for; any other key makes it depend on all the keys.
#pragma once

#include "interp/object/barrier.h"

typedef struct {
    Value key, value; // the key is null once the entry is deleted
    int64_t hash;
} DictEntry;

struct Dict {
    Object head;
    struct {
        DictEntry *entries;    // in insertion order; the index table follows them in the same block
        uint32_t first, used;  // the live entries lie in this range
        uint32_t live, filled; // counts of live entries, and of places taken in the index
        uint32_t capacity;
        bool has_custom_keys;
    } private_table;
    const char *owning_type; // its name, if this is the dict of a type
};

extern Type dict_type;

static inline bool is_dict(Value v) {
    return is_a(v, &dict_type);
}

Value dict_new(void);

// Lends the value; or returns null, with no exception pending if the key is simply absent.
// With an exact string as the key, these three cannot fail.
Value dict_get(Dict *dict, Value key);
bool dict_set(Dict *dict, Value key, Value value);
int dict_delete(Dict *dict, Value key); // answers whether it was there

size_t dict_length(Dict *dict);
void dict_clear(Dict *dict);

// Lends the first entry at or after `*position`, which starts at 0, and moves past it. `value` may
// be NULL. Positions mean nothing in a clone of the dict, or after a key has been added.
bool dict_next(Dict *dict, size_t *position, Value *key, Value *value);

// The same from the end, with `*position` starting at SIZE_MAX.
bool dict_previous(Dict *dict, size_t *position, Value *key, Value *value);

// As `dict.update` with one argument: a mapping, or an iterable of pairs (dict_methods.c).
bool dict_update(Dict *dict, Value source);

// For guards, which pass no barrier and run no Python code: the entry whose key is `key` itself or
// plainly equal to it, or NULL.
const DictEntry *dict_probe(const Dict *dict, Value key, int64_t hash);

// Lends the value of a key whose hash is known, passing no barrier.
static inline Value dict_peek(const Dict *dict, Value key, int64_t hash) {
    const DictEntry *entry = dict_probe(dict, key, hash);
    return entry ? entry->value : NULL_VALUE;
}

// For the Type in dict_methods.c.
void dict_visit(Object *self, Visit *visit, void *context);
void dict_destroy(Object *self);
void dict_copy_table(Object *copy);

// Counts changes to the dicts of types, for the cache of their attributes.
extern uint64_t type_dicts_version;
