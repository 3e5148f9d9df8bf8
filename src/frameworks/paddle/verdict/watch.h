// Following one of Paddle's translations, in a dry run of Sotto's tracer.
#pragma once

#include "capture/cache.h"
#include "src/frameworks/paddle/verdict/sizes.h"

// `at` is in the user's code, and `vm.frame` is the innermost frame. No trace is heard meanwhile.
typedef void ConstructListener(const char *construct, Position at);

void listen_to_constructs(ConstructListener *listener);
void tell_of(const char *construct, Position at);

// Hears of each tensor that a translation returns, with a bit for each open axis. It serves to
// learn which ops cast doubt on their results' sizes, so while there is one, none does.
typedef void AxesListener(int rank, uint32_t open);
extern AxesListener *axes_listener;

// How often it has told of one that splits a function, or keeps Paddle from translating it.
extern size_t failures_told;

typedef struct {
    Entry *entry; // with Paddle's guards, for the caller to release; NULL if Paddle keeps none
    size_t count; // its own, and one for resuming after each break
    Position abandoned_at; // where the dry run broke or raised, if it has a file
} Translation;

// The line and `specialised` have what earlier translations from this place learnt of its numbers.
Translation watch_translation(Frame *frame, CacheLine *line, Specialised *specialised);
