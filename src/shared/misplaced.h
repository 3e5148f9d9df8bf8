// Options of Sotto's that were typed after FILE, where they belong to the program.
//
// A program may have an option of the same name. So one is a mistake only if the program never
// reads its arguments, in Sotto or in the host. Nothing is watched unless there is such a word.
#pragma once

#include "src/shared/options.h"

// Call this before the program runs. Returns false if it fails, with an exception pending.
bool misplaced_watch(const Options *options);

// Once the program has ended, says where such an option belongs, or returns NULL if there is no
// mistake. The caller frees it. Later calls return NULL.
char *misplaced_complaint(void);
