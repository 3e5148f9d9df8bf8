// The translation cache: for each instruction where a trace has begun, its entries.
#pragma once

#include "capture/entry.h"

typedef struct SourceHistory SourceHistory;

// Each code object that has a line points to a table of them, with a place for each instruction.
typedef struct CacheLine {
    VEC(Entry *) entries; // the most recently used first
    SourceHistory *sources;
} CacheLine;

CacheLine *cache_add_line(Code *code, uint32_t pc);

// The line for the place where `frame` stands. It lasts until `cache_clear`.
static inline CacheLine *cache_line(const Frame *frame) {
    CacheLine **lines = frame->code->cache_lines;
    return LIKELY(lines && lines[frame->pc]) ? lines[frame->pc]
                                             : cache_add_line(frame->code, frame->pc);
}

// Notes the number that a translation found at a source, named by a hash of the path to it. Returns
// whether an earlier one found another there, in which case the source should be symbolic.
bool cache_source_varies(CacheLine *line, uint64_t source, int64_t bits);

// Why no entry fits the innermost frame, or nothing if there is none. The entry that got furthest
// is taken to be the one that the call was meant for.
Miss cache_explain_miss(const CacheLine *line);

void cache_free_line(CacheLine *line);
void cache_clear(void);

// Entries built since the cache was last cleared.
extern size_t cache_translate_count;

// How many different functions have entries.
size_t cache_code_count(void);
