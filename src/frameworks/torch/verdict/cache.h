// When Dynamo compiles, and what it keeps, in a shadow of its cache.
#pragma once

#include <stdbool.h>

#include "interp/base/position.h"

// From now on, each captured call is judged, and what is found is only noted.
void dynamo_judge_all(void);

// Outside a check, only *strict* calls are judged, and raise where Dynamo would. Those are calls of
// a function with `fullgraph=True`, and any while `errors_on_break` is set.
void dynamo_judge_strict(void);
extern bool errors_on_break;

// See Judge.
bool dynamo_excuses(Position at);
