// Whose verdict a check gives: that of the framework which the program uses, or Sotto's alone.
#pragma once

#include "src/frameworks/common/framework.h"

// All that the build has, and then NULL.
extern Judge *const judges[];

// NULL if there is none.
const Judge *judge_named(const char *name);

// Complains unless their options can all be followed.
bool judges_agree(bool confirms);

// Call this last before the program runs. A judge starts once its package has been imported.
void judges_start(void);

// That of the framework which the program has imported so far, unless it was declined; or NULL.
const Judge *judge_in_force(void);

// Adds the judge's findings to Sotto's own. A place at which both break is listed once, as Sotto's.
// One at which the judge knows that only Sotto does becomes a note.
void judge_add_findings(const Judge *judge, Findings *findings);
