// Paddle's cache of translations, kept beside Sotto's.
//
// Wherever Sotto looks for an entry, this looks for one of Paddle's. If none fits, a dry run of the
// tracer (watch.h) stands for Paddle's translation, and its tape for Paddle's guards. So the count
// is Paddle's, and so is the moment at which a number or a size becomes symbolic.
#pragma once

#include "capture/explain.h"
#include "src/frameworks/paddle/verdict/watch.h"

// The translations that Paddle alone makes for one changing value of one function.
typedef struct {
    Miss first;
    VEC(const char *) values; // what was expected, and then what each miss found
} PaddleMisses;

typedef struct {
    Value code;
    size_t translations;
    bool is_broken; // then Paddle translates it in pieces, and the count is only a guess
    VEC(PaddleMisses) misses;
} PaddleFunction;

typedef VEC(PaddleFunction) PaddleFunctions;

// Each that has been captured and called.
extern PaddleFunctions paddle_functions;

// From now on, tells the listener of each construct each time that Paddle would translate it.
void paddle_cache_start(ConstructListener *listener);

// For all calls of this captured function, or for the whole run if that is NULL.
size_t paddle_translations(const Code *captured);
