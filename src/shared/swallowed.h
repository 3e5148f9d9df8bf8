// Verdicts that a handler of the program was given, and may have dropped.
//
// A gap in Sotto, a broken promise and a failed test count even so. One is struck off only if the
// program has shown that it expects that very thing; see `program_hooks.expecting`.
#pragma once

#include "interp/base/position.h"
#include "interp/object/value.h"

typedef enum {
    SWALLOWED_IMPORT, // of a name that Sotto lacks; doing without one is a program's own affair
    SWALLOWED_GAP,
    SWALLOWED_PROMISE,
    SWALLOWED_TEST,
} SwallowedKind;

typedef struct {
    SwallowedKind kind;
    Position position; // there is one of a kind at a place
    char *summary;     // of the exception
} Swallowed;

typedef VEC(Swallowed) SwallowedList;

extern SwallowedList swallowed;

// Registers the module `_swallowed`. Unless `is_watching`, exceptions are left to the program.
void swallowed_start(bool is_watching);

// Strikes off an exception that has been reported in another way.
void swallowed_forget(Value exception);
void swallowed_clear(void);

// Complains of what is left, and returns the exit code that stands in place of `code`.
int swallowed_overrule(int code);
