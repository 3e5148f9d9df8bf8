#include "interp/object/containers/set_table.h"

#include "interp/object/protocol.h"

enum { FEWEST_SLOTS = 8, NEIGHBOURS = 9, LARGE_SET = 50000 };

static const SetEntry REMOVED = {.hash = -1};

// The slots that a hash visits: one, then its neighbours if they all exist, then a jump.
typedef struct {
    size_t base, offset, mask;
    uint64_t perturbation;
} Probe;

static Probe probe_start(const SetTable *table, int64_t hash) {
    return (Probe){(size_t)hash & table->mask, 0, table->mask, (uint64_t)hash};
}

static size_t probe_next(Probe *probe) {
    size_t slot = probe->base + probe->offset++;
    if (probe->offset > NEIGHBOURS || probe->base + NEIGHBOURS > probe->mask) {
        probe->perturbation >>= 5;
        probe->base = (probe->base * 5 + 1 + probe->perturbation) & probe->mask;
        probe->offset = 0;
    }
    return slot;
}

static bool is_free(const SetEntry *entry) {
    return is_null(entry->key) && !entry->hash;
}

static SetTable table_new(size_t slots) {
    return (SetTable){.entries = xcalloc(slots, sizeof(SetEntry)), .mask = slots - 1};
}

Set *set_allocate(Type *type) {
    Set *set = object_new(type, 0);
    set->table = table_new(FEWEST_SLOTS);
    return set;
}

// Consumes an entry that is known to be absent, in a table with room and with no removals.
static void place(SetTable *table, SetEntry entry) {
    Probe probe = probe_start(table, entry.hash);
    size_t slot = probe_next(&probe);
    while (!is_free(&table->entries[slot]))
        slot = probe_next(&probe);
    table->entries[slot] = entry;
    table->live++;
    table->used++;
}

static void rebuild(SetTable *table, size_t more_than) {
    size_t slots = FEWEST_SLOTS;
    while (slots <= more_than)
        slots *= 2;
    SetTable old = *table;
    *table = table_new(slots);
    table->finger = old.finger;
    for (size_t i = 0; i <= old.mask; i++)
        if (!is_null(old.entries[i].key))
            place(table, old.entries[i]);
    free(old.entries);
}

static void rebuild_roomy(SetTable *table) {
    rebuild(table, table->live * (table->live > LARGE_SET ? 2 : 4));
}

static bool is_crowded(const SetTable *table, size_t extra) {
    return (table->used + extra) * 5 >= table->mask * 3;
}

// The slot that holds the key, or else the one that it would go in; or NULL on failure.
static SetEntry *find(SetTable *table, SetEntry wanted) {
    SetEntry *vacancy = NULL;
    for (Probe probe = probe_start(table, wanted.hash);;) {
        size_t slot = probe_next(&probe);
        SetEntry *entry = &table->entries[slot];
        if (is_free(entry))
            return vacancy ? vacancy : entry;
        if (is_null(entry->key)) {
            vacancy = entry;
        } else if (entry->hash == wanted.hash) {
            SetTable before = *table;
            OWNED Value key = retain(entry->key);
            int equal = equivalent(key, wanted.key);
            if (equal < 0)
                return NULL;
            // An `__eq__` may have changed the set.
            if (table->entries != before.entries || table->mask != before.mask ||
                table->live != before.live || !value_same(entry->key, key) ||
                (vacancy && !is_null(vacancy->key))) {
                probe = probe_start(table, wanted.hash);
                vacancy = NULL;
            } else if (equal) {
                return entry;
            }
        }
    }
}

int set_has(Set *set, SetEntry wanted) {
    const SetEntry *slot = find(&set->table, wanted);
    return slot ? !is_null(slot->key) : -1;
}

int set_insert(Set *set, SetEntry entry) {
    before_rewrite(set);
    SetTable *table = &set->table;
    bool has_room = !is_crowded(table, 1) || check_room_for(table->live + 1, 4 * sizeof(SetEntry));
    SetEntry *slot = has_room ? find(table, entry) : NULL;
    if (!slot || !is_null(slot->key))
        return slot ? 1 : -1;
    bool was_free = is_free(slot);
    *slot = (SetEntry){retain(entry.key), entry.hash};
    table->live++;
    table->used += was_free;
    if (was_free && is_crowded(table, 0))
        rebuild_roomy(table);
    return 0;
}

static Value vacate(SetTable *table, SetEntry *slot) {
    Value key = slot->key;
    *slot = REMOVED;
    table->live--;
    return key;
}

int set_erase(Set *set, SetEntry wanted) {
    before_rewrite(set);
    SetEntry *slot = find(&set->table, wanted);
    if (!slot || is_null(slot->key))
        return slot ? 0 : -1;
    release(vacate(&set->table, slot));
    return 1;
}

void set_reserve(Set *set, size_t extra) {
    before_rewrite(set);
    if (is_crowded(&set->table, extra))
        rebuild(&set->table, (set->table.live + extra) * 2);
}

void set_tidy(Set *set) {
    before_rewrite(set);
    if (set->table.used - set->table.live > set->table.mask / 4)
        rebuild_roomy(&set->table);
}

bool set_merge(Set *set, Set *other) {
    SetTable *to = &set->table, *from = &other->table;
    if (!from->live || identical(value_of(set), value_of(other)))
        return true;
    set_reserve(set, from->live);
    if (to->used) {
        SET_EACH (entry, other)
            if (set_insert(set, entry) < 0)
                return false;
        return true;
    }
    bool keeps_layout = to->mask == from->mask && from->used == from->live;
    for (size_t i = 0; i <= from->mask; i++) {
        SetEntry entry = {retain(from->entries[i].key), from->entries[i].hash};
        if (keeps_layout)
            to->entries[i] = entry;
        else if (!is_null(entry.key))
            place(to, entry);
    }
    to->live = to->used = from->live;
    return true;
}

void set_swap(Set *set, Set *fresh) {
    before_rewrite(set);
    SetTable old = set->table;
    set->table = fresh->table;
    set->table.finger = old.finger;
    fresh->table = old;
}

void set_clear(Set *set) {
    OWNED Value emptied = value_of(set_allocate(native_of(set->head.type)));
    set_swap(set, as_object(emptied));
}

Value set_take_any(Set *set) {
    before_rewrite(set);
    SetTable *table = &set->table;
    size_t slot = table->finger & table->mask;
    while (is_null(table->entries[slot].key))
        slot = (slot + 1) & table->mask;
    table->finger = slot + 1;
    return vacate(table, &table->entries[slot]);
}

bool set_step(const Set *set, size_t *position, SetEntry *held) {
    replace(&held->key, NULL_VALUE);
    while (is_null(held->key) && *position <= set->table.mask)
        *held = set->table.entries[(*position)++];
    return !is_null(retain(held->key));
}

void set_visit(Object *self, Visit *visit, void *context) {
    SetTable *table = &((Set *)self)->table;
    for (size_t i = 0; table->entries && i <= table->mask; i++)
        if (!is_null(table->entries[i].key))
            visit(&table->entries[i].key, context);
}

void set_destroy(Object *self) {
    free(((Set *)self)->table.entries);
}

void set_copy_table(Object *copy) {
    SetTable *table = &((Set *)copy)->table;
    table->entries = xmemdup(table->entries, (table->mask + 1) * sizeof(SetEntry));
}

bool set_same(const Object *a, const Object *b) {
    const SetTable *x = &((const Set *)a)->table, *y = &((const Set *)b)->table;
    if (x->mask != y->mask || x->live != y->live || x->finger != y->finger)
        return false;
    for (size_t i = 0; i <= x->mask; i++) {
        SetEntry p = x->entries[i], q = y->entries[i];
        if (p.hash != q.hash || is_null(p.key) != is_null(q.key) ||
            (!is_null(p.key) && !value_same(p.key, q.key)))
            return false;
    }
    return true;
}
