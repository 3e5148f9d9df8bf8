// Caches that make reading and writing a named attribute quick.
//
// What a name means on a type is worked out once, and holds until `type_dicts_version` moves. Each
// code object keeps the latest answer for each of its names, in front of a table that all share.
// A trace has to see each dict that a lookup consults, so it uses neither.
#pragma once

#include "interp/object/code.h"
#include "interp/object/heap.h"
#include "interp/object/protocol.h"

// Where attribute.c would end up, with no hook or descriptor in the way.
typedef enum {
    ROUTE_READS_DICT = 1 << 0, // the instance's dict, if that has the name
    ROUTE_WRITES_DICT = 1 << 1,
    ROUTE_READS_SLOT = 1 << 2, // one of its `__slots__`, if that is filled
    ROUTE_WRITES_SLOT = 1 << 3,
    ROUTE_BINDS = 1 << 4, // the inherited method, unless the instance's dict has the name
    ROUTE_KNOWN = 1 << 5,
} Routes;

typedef struct {
    const Type *type;
    const Object *name;
    uint64_t version;
    const Value *inherited; // its place in the dict of an ancestor, or a null value
    uint32_t routes, slot;
} Meaning;

// Lends a line of the shared table until the next lookup. `name` is interned.
Meaning *type_meaning(Type *type, Value name);

// What a code object remembers about one of its names.
struct NameCache {
    Meaning meaning;
    KeyHint in_instance, in_globals, in_builtins;
};

// Copies the line of the shared table, with its routes worked out (attribute.c).
void renew_meaning(Meaning *meaning, Type *type, Value name);

ALWAYS_INLINE Routes routes_to(Value owner, Value name, Meaning *meaning) {
    Type *type = type_of(owner);
    if (UNLIKELY(meaning->type != type || meaning->version != type_dicts_version))
        renew_meaning(meaning, type, name);
    return meaning->routes;
}

ALWAYS_INLINE Dict *own_dict(Value owner) {
    return as_object(*dict_place(as_object(owner)));
}

// Lends an attribute of `owner` if the cache leads straight to it, or returns NULL. Calls nothing.
ALWAYS_INLINE Value *own_attribute_place(Value owner, const NameCache *cache) {
    const Meaning *meaning = &cache->meaning;
    if (UNLIKELY(!is_exactly(owner, meaning->type) || meaning->version != type_dicts_version))
        return NULL;
    if (LIKELY(meaning->routes & ROUTE_READS_DICT)) {
        DictEntry *entry = dict_entry_at_hint(own_dict(owner), meaning->name, &cache->in_instance);
        return entry ? &entry->value : NULL;
    }
    if (!(meaning->routes & ROUTE_READS_SLOT))
        return NULL;
    Value *slot = slot_place(as_object(owner), meaning->slot);
    return is_null(*slot) ? NULL : slot;
}

// These are `get_attr`, `get_method` and `set_attr` (of a value), which they call when no route
// leads to an answer.

ALWAYS_INLINE Value get_attr_cached(Value owner, Value name, NameCache *cache) {
    Routes routes = routes_to(owner, name, &cache->meaning);
    Value own = NULL_VALUE;
    if (LIKELY(routes & ROUTE_READS_DICT))
        own = dict_get_hinted(own_dict(owner), name, &cache->in_instance);
    else if (routes & ROUTE_READS_SLOT)
        own = *slot_place(as_object(owner), cache->meaning.slot);
    return LIKELY(!is_null(own)) ? retain(own) : get_attr(owner, name);
}

ALWAYS_INLINE Value get_method_cached(Value owner, Value name, NameCache *cache, bool *needs_self) {
    Routes routes = routes_to(owner, name, &cache->meaning);
    if (routes & ROUTE_READS_DICT) {
        // Comparing such keys runs Python code, which could change what the cache holds.
        if (UNLIKELY(own_dict(owner)->private_table.has_custom_keys))
            return get_method(owner, name, needs_self);
        Value own = dict_get_hinted(own_dict(owner), name, &cache->in_instance);
        *needs_self = false;
        if (!is_null(own))
            return retain(own);
    }
    *needs_self = true;
    return routes & ROUTE_BINDS ? retain(*cache->meaning.inherited)
                                : get_method(owner, name, needs_self);
}

ALWAYS_INLINE bool set_attr_cached(Value owner, Value name, Value value, NameCache *cache) {
    Routes routes = routes_to(owner, name, &cache->meaning);
    if (LIKELY(routes & ROUTE_WRITES_DICT))
        return dict_set_hinted(own_dict(owner), name, value, &cache->in_instance);
    if (!(routes & ROUTE_WRITES_SLOT))
        return set_attr(owner, name, value);
    replace(slot_place(as_object(owner), cache->meaning.slot), retain(value));
    return true;
}
