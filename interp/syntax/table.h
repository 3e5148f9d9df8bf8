// A set of byte strings, numbered in the order of their arrival: the names, constants or variables
// of one piece of code. It lives in an arena, and needs no freeing.
#pragma once

#include "interp/base/arena.h"
#include "interp/base/memory.h"

typedef struct TableEntry {
    struct TableEntry *next;
    const char *key; // a terminated copy
    uint32_t index;
    void *value; // for the table's user; NULL at first
} TableEntry;

// All zeroes is the empty table.
typedef struct {
    TableEntry *first, *last;
    uint32_t count;
    struct HashedEntry *hashed;
} Table;

// The entry for `name`, or NULL.
TableEntry *table_find(const Table *table, const char *name);

// The entry for a key, made if it is missing.
TableEntry *table_enter(Arena *arena, Table *table, const char *name);
TableEntry *table_enter_bytes(Arena *arena, Table *table, const char *key, size_t size);

// Enters `name`, and returns whether it was there already.
bool table_repeats(Arena *arena, Table *table, const char *name);
