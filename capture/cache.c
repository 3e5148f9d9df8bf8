#include "capture/cache.h"

#include <uthash.h>

struct SourceHistory {
    uint64_t source;
    int64_t bits;
    bool varies;
    UT_hash_handle hh;
};

static Values codes; // those that have lines
static VEC(CacheLine *) lines;
size_t cache_translate_count;

CacheLine *cache_add_line(Code *code, uint32_t pc) {
    if (!code->cache_lines) {
        code->cache_lines = xcalloc(code->bytecode->instruction_count, sizeof(CacheLine *));
        vec_push(&codes, retain(value_of(code)));
    }
    vec_push(&lines, xcalloc(1, sizeof(CacheLine)));
    return code->cache_lines[pc] = vec_last(&lines);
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

Miss cache_explain_miss(const CacheLine *line) {
    Miss closest = {0};
    VEC_EACH (entry, &line->entries) {
        Miss miss = entry_explain_miss(*entry), other = miss;
        if (miss.progress >= closest.progress) {
            other = closest;
            closest = miss;
        }
        free(other.source);
        free(other.was);
        free(other.now);
    }
    return closest;
}

void cache_free_line(CacheLine *line) {
    SourceHistory *history = line->sources;
    HASH_CLEAR(hh, line->sources);
    for (SourceHistory *next; history; history = next) {
        next = history->hh.next;
        free(history);
    }
    VEC_EACH (entry, &line->entries)
        entry_release(*entry);
    vec_free(&line->entries);
    free(line);
}

// Releasing entries can run finalizers, which may capture again, so the tables are emptied first.
void cache_clear(void) {
    Values old_codes = codes;
    __typeof__(lines) old_lines = lines;
    codes = (Values){0};
    lines = (__typeof__(lines)){0};
    VEC_EACH (value, &old_codes) {
        Code *code = as_object(*value);
        free(code->cache_lines);
        code->cache_lines = NULL;
    }
    cache_translate_count = 0;
    VEC_EACH (line, &old_lines)
        cache_free_line(*line);
    vec_free(&old_lines);
    values_free(&old_codes);
}

size_t cache_code_count(void) {
    size_t count = 0;
    VEC_EACH (code, &codes) {
        const CacheLine *first = ((const Code *)as_object(*code))->cache_lines[0];
        count += first && first->entries.count;
    }
    return count;
}
