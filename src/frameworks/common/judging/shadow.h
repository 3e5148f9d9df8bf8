// A framework's own cache of translations, kept beside Sotto's.
//
// Wherever Sotto looks for an entry, a judge looks for one of the framework's. If none fits, a dry
// run of the tracer stands for the framework's translation, and its tape for the guards. So the
// count is the framework's, and so is the moment at which a number or a size becomes symbolic.
#pragma once

#include <uthash.h>

#include "capture/cache.h"
#include "src/shared/findings/lessons.h"

// The translations that the framework alone makes for one changing value of one function.
typedef struct {
    Miss first;
    VEC(const char *) values; // what was expected, and then what each miss found
} ShadowMisses;

typedef struct {
    Value code;
    size_t translations;
    bool is_broken; // then the framework translates it in pieces, and the count is only a guess
    VEC(ShadowMisses) misses;
} ShadowFunction;

// The sources that a translation had to make constant, and that are never symbolic again.
typedef VEC(uint64_t) Specialised;

typedef struct {
    const Instruction *start; // the key
    Value code;
    CacheLine *kept;
    Specialised specialised;
    Position latest_miss;
    UT_hash_handle hh;
} ShadowLine;

// That of the captured function whose frame this is. It lasts as long as the process.
ShadowFunction *shadow_function(const Frame *frame);

// For all calls of this captured function, or for the whole run if that is NULL.
size_t shadow_translations(const Code *captured);

// Begins a look-up, in the line for the place where `frame` stands.
ShadowLine *shadow_line(const Frame *frame);

// Lends the newest entry that fits, of those in this family, or returns NULL.
Entry *shadow_find(const ShadowLine *line, const Frame *frame, uint64_t family);

// Works out why none fitted, and lends that until the next look-up. Its source may be NULL.
const Miss *shadow_miss(ShadowLine *line);

// Consumes the entry.
void shadow_keep(ShadowLine *line, Entry *entry);

// Says that one of Sotto's own entries has run. After a hit, the miss was the framework's alone.
void shadow_settle(ShadowFunction *function, bool is_hit);

void shadow_clear(void);

// `hints` has a place for each MissKind, which is NULL where Sotto's own hint will do.
void shadow_add_retranslations(Findings *findings, CheckReason reason, const char *const *hints);
