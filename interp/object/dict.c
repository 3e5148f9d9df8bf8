#include "interp/object/dict.h"

#include "interp/object/bytes.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

enum { SMALLEST_CAPACITY = 4, VACANT = -1 };

uint64_t type_dicts_version = 1;
static uint64_t last_keys_version;

// The index has two places for each entry. It is probed in steps of 1, 2, 3..., which reach them
// all.
static int32_t *index_of(const Dict *dict) {
    return (int32_t *)(dict->private_table.entries + dict->private_table.capacity);
}

static size_t block_size(size_t capacity) {
    return capacity * (sizeof(DictEntry) + 2 * sizeof(int32_t));
}

typedef struct {
    size_t place, step;
} Probe;

static Probe probe_start(int64_t hash) {
    return (Probe){((uint64_t)hash * 0x9E3779B97F4A7C15U) >> 32, 0};
}

static int32_t *probe_next(const Dict *dict, Probe *probe) {
    probe->place = (probe->place + probe->step++) & (2 * (size_t)dict->private_table.capacity - 1);
    return &index_of(dict)[probe->place];
}

// The next live entry with this hash, or NULL.
static inline DictEntry *next_candidate(const Dict *dict, Probe *probe, int64_t hash) {
    if (!dict->private_table.live)
        return NULL;
    for (int32_t at; (at = *probe_next(dict, probe)) != VACANT;) {
        DictEntry *entry = &dict->private_table.entries[at];
        if (entry->hash == hash && !is_null(entry->key))
            return entry;
    }
    return NULL;
}

static bool is_plain(Value key) {
    if (!is_object(key))
        return true;
    const Type *type = type_of(key);
    if (type != &tuple_type)
        return type == &str_type || type == &bytes_type || (!is_open(type) && !type->hash);
    const Tuple *tuple = as_tuple(key);
    for (size_t i = 0; i < tuple->length; i++)
        if (!is_plain(tuple->items[i]))
            return false;
    return true;
}

// Hashing has already guarded both keys, so this may look at them directly.
static bool plainly_equal(Value a, Value b) {
    a.ref = b.ref = 0;
    if (is_number(a) && is_number(b) && number_compare(COMPARE_EQ, as_number(a), as_number(b)))
        return true;
    if (!is_exactly(a, &tuple_type) || !is_exactly(b, &tuple_type))
        return value_same(a, b);
    const Tuple *x = as_tuple(a), *y = as_tuple(b);
    bool equal = x->length == y->length;
    for (size_t i = 0; equal && i < x->length; i++)
        equal = plainly_equal(x->items[i], y->items[i]);
    return equal;
}

static inline bool are_same_bits(Value a, Value b) {
    return a.tag == b.tag && a.raw.i == b.raw.i;
}

static inline bool are_same_text(Value a, Value b) {
    return is_exactly(a, &str_type) && is_exactly(b, &str_type) &&
           str_equal(as_object(a), as_object(b));
}

ALWAYS_INLINE DictEntry *find_plainly(const Dict *dict, Value key, int64_t hash) {
    Probe probe = probe_start(hash);
    for (DictEntry *entry; (entry = next_candidate(dict, &probe, hash));)
        if (are_same_bits(entry->key, key) || are_same_text(entry->key, key) ||
            plainly_equal(entry->key, key))
            return entry;
    return NULL;
}

const DictEntry *dict_probe(const Dict *dict, Value key, int64_t hash) {
    return find_plainly(dict, key, hash);
}

static void aim_hint(const Dict *dict, const DictEntry *entry, KeyHint *hint) {
    *hint = (KeyHint){dict->private_table.keys_version,
                      entry ? (uint32_t)(entry - dict->private_table.entries) + 1 : 0};
}

bool dict_renew_hint(const Dict *dict, Value key, int64_t hash, KeyHint *hint, DictEntry **entry) {
    *entry = find_plainly(dict, key, hash);
    if (!*entry && dict->private_table.has_custom_keys)
        return false;
    aim_hint(dict, *entry, hint);
    return true;
}

typedef struct {
    int64_t hash;
    bool is_plain;    // the key is, and so are all the dict's keys
    DictEntry *entry; // NULL if the key is absent
} Lookup;

// `__eq__` may change the dict, and then the search starts again.
static bool find_by_equality(Dict *dict, Value key, Lookup *lookup) {
    Probe probe = probe_start(lookup->hash);
    while ((lookup->entry = next_candidate(dict, &probe, lookup->hash))) {
        const DictEntry *entries = dict->private_table.entries;
        uint32_t capacity = dict->private_table.capacity;
        OWNED Value candidate = retain(lookup->entry->key);
        int equal = equivalent(candidate, key);
        if (equal < 0)
            return false;
        if (entries != dict->private_table.entries || capacity != dict->private_table.capacity ||
            !value_same(lookup->entry->key, candidate))
            probe = probe_start(lookup->hash);
        else if (equal)
            break;
    }
    return true;
}

ALWAYS_INLINE bool find(Dict *dict, Value key, Lookup *lookup) {
    bool is_text = is_exactly(key, &str_type);
    if (is_text)
        lookup->hash = str_hash(as_str(key));
    else if (!hash_value(key, &lookup->hash))
        return false;
    lookup->is_plain =
        !dict->private_table.has_custom_keys && (is_text || !is_object(key) || is_plain(key));
    if (lookup->is_plain) {
        lookup->entry = find_plainly(dict, key, lookup->hash);
        return true;
    }
    if (is_outside(dict))
        barriers->dict_keys(dict);
    return find_by_equality(dict, key, lookup);
}

static Value read_entry(Dict *dict, const DictEntry *entry) {
    return is_outside(dict) ? barriers->dict_read(dict, entry->key, entry->hash, entry->value)
                            : entry->value;
}

static inline Value read_lookup(Dict *dict, Value key, const Lookup *lookup) {
    if (lookup->entry)
        return read_entry(dict, lookup->entry);
    if (is_outside(dict) && lookup->is_plain)
        barriers->dict_read(dict, key, lookup->hash, NULL_VALUE);
    return NULL_VALUE;
}

Value dict_get(Dict *dict, Value key) {
    Lookup lookup;
    return find(dict, key, &lookup) ? read_lookup(dict, key, &lookup) : NULL_VALUE;
}

Value dict_get_unhinted(Dict *dict, Value name, KeyHint *hint) {
    if (is_tracing() || dict->private_table.has_custom_keys)
        return dict_get(dict, name);
    const DictEntry *entry = find_plainly(dict, name, str_hash(as_str(name)));
    aim_hint(dict, entry, hint);
    return entry ? entry->value : NULL_VALUE;
}

const Value *dict_value_place(Dict *dict, Value key) {
    Lookup lookup;
    return find(dict, key, &lookup) && lookup.entry ? &lookup.entry->value : NULL;
}

// Whether it could be a descriptor, or become one.
static bool may_bind(Value attribute) {
    const Type *type = type_of(attribute);
    return is_open(type) || type->get || type->set;
}

// `entry` is the key's, if it has one. A null value deletes it, and a null key deletes them all.
static inline void before_change(Dict *dict, const DictEntry *entry, Value key, Value value,
                                 bool is_plain_change) {
    if (UNLIKELY(dict->owning_type))
        type_dicts_version += !entry || is_null(value) || may_bind(entry->value) || may_bind(value);
    if (!is_outside(dict))
        return;
    if (is_plain_change)
        barriers->dict_write(dict, key, value);
    else
        barriers->rewrite(&dict->head);
}

static inline void append_entry(Dict *dict, DictEntry entry) {
    Probe probe = probe_start(entry.hash);
    int32_t *place;
    do
        place = probe_next(dict, &probe);
    while (*place != VACANT);
    *place = (int32_t)dict->private_table.used;
    dict->private_table.entries[dict->private_table.used++] = entry;
    dict->private_table.live++;
    dict->private_table.filled++;
}

static void make_room(Dict *dict) {
    __typeof__(dict->private_table) old = dict->private_table;
    uint32_t capacity = SMALLEST_CAPACITY;
    while (capacity <= old.live + old.live / 2)
        capacity *= 2;
    dict->private_table = (__typeof__(old)){.entries = pool_take(block_size(capacity)),
                                            .capacity = capacity,
                                            .has_custom_keys = old.has_custom_keys};
    memset(index_of(dict), VACANT, 2 * sizeof(int32_t) * SMALLEST_CAPACITY);
    if (!old.entries)
        return;
    memset(index_of(dict), VACANT, 2 * sizeof(int32_t) * capacity);
    for (uint32_t i = old.first; i < old.used; i++)
        if (!is_null(old.entries[i].key))
            append_entry(dict, old.entries[i]);
    pool_free(old.entries, block_size(old.capacity));
}

ALWAYS_INLINE bool store(Dict *dict, Value key, Value value, KeyHint *hint) {
    Lookup lookup;
    if (!find(dict, key, &lookup))
        return false;
    before_change(dict, lookup.entry, key, value, lookup.is_plain);
    if (lookup.entry) {
        if (hint && lookup.is_plain)
            aim_hint(dict, lookup.entry, hint);
        replace(&lookup.entry->value, retain(value));
        return true;
    }
    if (dict->private_table.filled == dict->private_table.capacity) {
        if (!check_room_for(2 * (uint64_t)dict->private_table.live, 2 * sizeof(DictEntry)))
            return false;
        make_room(dict);
    }
    dict->private_table.has_custom_keys |= !lookup.is_plain;
    dict->private_table.keys_version = ++last_keys_version;
    append_entry(dict, (DictEntry){retain(key), retain(value), lookup.hash});
    return true;
}

bool dict_set(Dict *dict, Value key, Value value) {
    return store(dict, key, value, NULL);
}

bool dict_set_unhinted(Dict *dict, Value name, Value value, KeyHint *hint) {
    return store(dict, name, value, hint);
}

int dict_delete(Dict *dict, Value key) {
    Lookup lookup;
    if (!find(dict, key, &lookup))
        return -1;
    if (is_null(read_lookup(dict, key, &lookup)))
        return 0;
    before_change(dict, lookup.entry, key, NULL_VALUE, lookup.is_plain);
    OWNED Value old_key = take(&lookup.entry->key);
    OWNED Value old_value = take(&lookup.entry->value);

    // Trimming both ends keeps a dict that is used as a queue or a stack quick.
    __typeof__(dict->private_table) *table = &dict->private_table;
    table->keys_version = ++last_keys_version;
    table->live--;
    while (table->used > table->first && is_null(table->entries[table->used - 1].key))
        table->used--;
    while (table->first < table->used && is_null(table->entries[table->first].key))
        table->first++;
    return 1;
}

size_t dict_length(Dict *dict) {
    if (is_outside(dict))
        barriers->dict_keys(dict);
    return dict->private_table.live;
}

void dict_clear(Dict *dict) {
    before_change(dict, NULL, NULL_VALUE, NULL_VALUE, false);
    __typeof__(dict->private_table) old = dict->private_table;
    dict->private_table = (__typeof__(old)){0};
    for (uint32_t i = old.first; i < old.used; i++) {
        release(old.entries[i].key);
        release(old.entries[i].value);
    }
    pool_free(old.entries, block_size(old.capacity));
}

static bool lend_entry(Dict *dict, size_t at, Value *key, Value *value) {
    const DictEntry *entry = &dict->private_table.entries[at];
    if (is_null(entry->key))
        return false;
    *key = entry->key;
    if (value)
        *value = read_entry(dict, entry);
    return true;
}

bool dict_next(Dict *dict, size_t *position, Value *key, Value *value) {
    dict_length(dict);
    if (*position < dict->private_table.first)
        *position = dict->private_table.first;
    while (*position < dict->private_table.used)
        if (lend_entry(dict, (*position)++, key, value))
            return true;
    return false;
}

bool dict_previous(Dict *dict, size_t *position, Value *key, Value *value) {
    dict_length(dict);
    if (*position > dict->private_table.used)
        *position = dict->private_table.used;
    while (*position > dict->private_table.first)
        if (lend_entry(dict, --*position, key, value))
            return true;
    return false;
}

Value dict_new(void) {
    return value_of(object_new(&dict_type, 0));
}

void dict_visit(Object *self, Visit *visit, void *context) {
    const Dict *dict = (Dict *)self;
    for (uint32_t i = dict->private_table.first; i < dict->private_table.used; i++) {
        visit(&dict->private_table.entries[i].key, context);
        visit(&dict->private_table.entries[i].value, context);
    }
}

void dict_destroy(Object *self) {
    const Dict *dict = (Dict *)self;
    type_dicts_version += dict->owning_type != NULL;
    if (dict->private_table.entries)
        pool_free(dict->private_table.entries, block_size(dict->private_table.capacity));
}

void dict_copy_table(Object *copy) {
    Dict *dict = (Dict *)copy;
    size_t size = block_size(dict->private_table.capacity);
    if (dict->private_table.has_custom_keys) // a cache hit may fill in other objects for those
        dict->private_table.keys_version = ++last_keys_version;
    if (size)
        dict->private_table.entries = memcpy(pool_take(size), dict->private_table.entries, size);
}
