// The translation cache: for each instruction where a trace has begun, its entries.
#pragma once

#include <uthash.h>

#include "capture/entry.h"

typedef struct SourceHistory SourceHistory;

typedef struct {
    struct CacheKey {
        Code *code; // owned
        size_t pc;
    } key;
    VEC(Entry *) entries; // the most recently used first
    SourceHistory *sources;
    UT_hash_handle hh;
} CacheLine;

// The line for the place where `frame` stands. It lasts until `cache_clear`.
CacheLine *cache_line(const Frame *frame);

// Notes the number that a translation found at a source, named by a hash of the path to it. Returns
// whether an earlier one found another there, in which case the source should be symbolic.
bool cache_source_varies(CacheLine *line, uint64_t source, int64_t bits);

void cache_clear(void);

// Entries built since the cache was last cleared.
extern size_t cache_translate_count;

// How many different functions have entries.
size_t cache_code_count(void);
