// When Dynamo compiles, and what it keeps, in a shadow of its cache.
#pragma once

#include <stdbool.h>

#include "interp/base/position.h"

// From now on, each captured call is judged, and what is found is only noted.
void dynamo_judge_all(void);

// Outside a check, only *strict* calls are judged, and raise where Dynamo would. Those are calls of
// a function with `fullgraph=True`, and any while `errors_on_break` is set. So is a function with
// a back end of the program's, which has to be called. Returns false if the judge is declined.
bool dynamo_judge_strict(void);
extern bool errors_on_break;

// Has each call looked up from now on, so that a recompilation can raise. Returns false if the
// count would be wrong, as calls have gone unjudged.
bool dynamo_count_all(void);

// See Judge.
bool dynamo_excuses(Position at);
