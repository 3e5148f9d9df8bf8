// When Paddle translates, and what it keeps, in a shadow of its cache.
#pragma once

#include "src/frameworks/paddle/verdict/watch.h"

// From now on, tells the listener of each construct each time that Paddle would translate it.
void paddle_cache_start(ConstructListener *listener);
