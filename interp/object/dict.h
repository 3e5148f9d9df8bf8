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
        // Two tables with one version have the same keys in the same entries. It travels with the
        // table, so it stays true through cloning, swapping and roll-back.
        uint64_t keys_version;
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

// Where one plain key was last found, or not found. A hint is checked each time that it is used, so
// it may be tried on any dict and never needs clearing. All zeroes is a hint too.
typedef struct {
    uint64_t keys_version;
    uint32_t position; // of the entry plus 1, or 0 if the key was absent
} KeyHint;

// The entry that the hint points at, if it holds this very object. Instances of one class differ in
// version, but mostly not in the order of their keys.
ALWAYS_INLINE DictEntry *dict_entry_at_hint(const Dict *dict, const Object *key,
                                            const KeyHint *hint) {
    uint32_t at = hint->position - 1;
    if (at >= dict->private_table.used)
        return NULL;
    DictEntry *entry = &dict->private_table.entries[at];
    return LIKELY(as_object(entry->key) == key && is_object(entry->key)) ? entry : NULL;
}

// Whether the hint holds for this dict. If so, `*entry` is the key's, or NULL.
ALWAYS_INLINE bool dict_follows_hint(const Dict *dict, Value key, const KeyHint *hint,
                                     DictEntry **entry) {
    if (LIKELY(hint->keys_version == dict->private_table.keys_version)) {
        *entry = hint->position ? &dict->private_table.entries[hint->position - 1] : NULL;
        return true;
    }
    return is_object(key) && (*entry = dict_entry_at_hint(dict, as_object(key), hint));
}

// Makes the hint hold, unless only Python code could tell whether the key is there.
bool dict_renew_hint(const Dict *dict, Value key, int64_t hash, KeyHint *hint, DictEntry **entry);

// `dict_get` and `dict_set` for an exact string. The first two also renew the hint.
Value dict_get_unhinted(Dict *dict, Value name, KeyHint *hint);
bool dict_set_unhinted(Dict *dict, Value name, Value value, KeyHint *hint);

ALWAYS_INLINE Value dict_get_hinted(Dict *dict, Value name, KeyHint *hint) {
    DictEntry *entry;
    if (UNLIKELY(is_tracing() || !dict_follows_hint(dict, name, hint, &entry)))
        return dict_get_unhinted(dict, name, hint);
    return entry ? entry->value : NULL_VALUE;
}

ALWAYS_INLINE bool dict_set_hinted(Dict *dict, Value name, Value value, KeyHint *hint) {
    DictEntry *entry;
    if (is_tracing() || dict->owning_type || !dict_follows_hint(dict, name, hint, &entry) || !entry)
        return dict_set_unhinted(dict, name, value, hint);
    replace(&entry->value, retain(value));
    return true;
}

// Lends the place of a key's value, or returns NULL. Not for use in a trace.
const Value *dict_value_place(Dict *dict, Value key);

// For the Type in dict_methods.c.
void dict_visit(Object *self, Visit *visit, void *context);
void dict_destroy(Object *self);
void dict_copy_table(Object *copy);

// Counts changes to the dicts of types, for the caches of their attributes (lookup.h). One piece of
// plain data taking the place of another, as in `Counter.total += 1`, is no change.
extern uint64_t type_dicts_version;
