// Where a command can step into the running of a program.
#pragma once

#include "interp/object/dict.h"

// Any function may be NULL.
typedef struct {
    // Sees each function and class as it is made, before any decorator does. It consumes that, and
    // returns what is to stand in its place.
    Value (*defined)(Value definition);
    // Lends the globals in which module-like code has just run to its end. Returns false if it
    // fails.
    bool (*ran)(Dict *globals);
    // Lends an exception that a handler is about to get, or that a finalizer has let out. A trace
    // may be running.
    void (*catching)(Value exception);
    // Lends one that the program has shown it expects: it names the class in `assertRaises`, or
    // asks `_sotto.is_unsupported`.
    void (*expecting)(Value exception);
    // Lends one that has failed a test of `unittest`.
    void (*test_failed)(Value exception);
    bool defers_imports; // see deferred.h
} ProgramHooks;

extern ProgramHooks program_hooks;

static inline Value offer_definition(Value definition) {
    return program_hooks.defined && !is_null(definition) ? program_hooks.defined(definition)
                                                         : definition;
}
