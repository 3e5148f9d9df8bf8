#include "capture/cache.h"

#include "capture/backward.h"

struct SourceHistory {
    uint64_t source;
    int64_t bits;
    bool varies;
    UT_hash_handle hh;
};

static CacheLine *lines;
size_t cache_translate_count;

static unsigned hash_key(struct CacheKey key) {
    return (unsigned)((((uintptr_t)key.code + key.pc) * 0x9E3779B97F4A7C15U) >> 32);
}

CacheLine *cache_line(const Frame *frame) {
    struct CacheKey key = {frame->code, frame->pc};
    CacheLine *line = NULL;
    HASH_FIND_BYHASHVALUE(hh, lines, &key, sizeof key, hash_key(key), line);
    if (!line) {
        line = xcalloc(1, sizeof *line);
        line->key = key;
        retain(value_of(key.code));
        HASH_ADD_BYHASHVALUE(hh, lines, key, sizeof key, hash_key(key), line);
    }
    return line;
}

bool cache_source_varies(CacheLine *line, uint64_t source, int64_t bits) {
    SourceHistory *history = NULL;
    HASH_FIND_BYHASHVALUE(hh, line->sources, &source, sizeof source, (unsigned)(source >> 32),
                          history);
    if (!history) {
        history = xmemdup(&(SourceHistory){source, bits}, sizeof *history);
        HASH_ADD_BYHASHVALUE(hh, line->sources, source, sizeof source, (unsigned)(source >> 32),
                             history);
    }
    return history->varies |= history->bits != bits;
}

static void free_line(CacheLine *line) {
    SourceHistory *history = line->sources;
    HASH_CLEAR(hh, line->sources);
    for (SourceHistory *next; history; history = next) {
        next = history->hh.next;
        free(history);
    }
    VEC_EACH (entry, &line->entries)
        entry_release(*entry);
    vec_free(&line->entries);
    release(value_of(line->key.code));
    free(line);
}

// Releasing entries can run finalizers, which may capture again, so the table is emptied first.
void cache_clear(void) {
    CacheLine *line = lines;
    HASH_CLEAR(hh, lines);
    cache_translate_count = 0;
    backward_cache_clear();
    for (CacheLine *next; line; line = next) {
        next = line->hh.next;
        free_line(line);
    }
}

size_t cache_code_count(void) {
    size_t count = 0;
    for (const CacheLine *line = lines; line; line = line->hh.next)
        count += line->key.pc == 0 && line->entries.count;
    return count;
}
