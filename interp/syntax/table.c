#include "interp/syntax/table.h"

#undef uthash_malloc
#define uthash_malloc(size) arena_alloc(arena, size)
#define uthash_free(block, size) ((void)0)
#define HASH_FUNCTION HASH_FNV
#include <uthash.h>

typedef struct HashedEntry {
    TableEntry entry;
    UT_hash_handle hh;
} HashedEntry;

static TableEntry *find_bytes(const Table *table, const char *key, size_t size) {
    HashedEntry *found;
    HASH_FIND(hh, table->hashed, key, size, found);
    return found ? &found->entry : NULL;
}

TableEntry *table_find(const Table *table, const char *name) {
    return find_bytes(table, name, strlen(name));
}

TableEntry *table_enter_bytes(Arena *arena, Table *table, const char *key, size_t size) {
    TableEntry *found = find_bytes(table, key, size);
    if (found)
        return found;
    HashedEntry *added = arena_alloc(arena, sizeof *added);
    added->entry = (TableEntry){.key = arena_text(arena, key, size), .index = table->count++};
    HASH_ADD_KEYPTR(hh, table->hashed, added->entry.key, size, added);
    *(table->last ? &table->last->next : &table->first) = &added->entry;
    return table->last = &added->entry;
}

TableEntry *table_enter(Arena *arena, Table *table, const char *name) {
    return table_enter_bytes(arena, table, name, strlen(name));
}

bool table_repeats(Arena *arena, Table *table, const char *name) {
    uint32_t count = table->count;
    return table_enter(arena, table, name)->index < count;
}
