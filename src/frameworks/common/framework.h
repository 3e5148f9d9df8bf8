// What a framework gives the rest of Sotto. docs/architecture.md tells how to add one.
//
// The build defines FRAMEWORKS(X) and JUDGES(X), as lists of the names of those that it has.
#pragma once

#include "interp/object/library.h"
#include "src/shared/findings/finding.h"

// Adds the framework's modules, before the interpreter starts.
#define X(name) void add_##name(void);
FRAMEWORKS(X)
#undef X

// Adds them all, and what they share.
void add_frameworks(void);

// For those functions. See FrameworkName for `is_reserved`.
void add_framework(const char *package, const LibraryFile *files, bool is_reserved);

// Predicts what a framework's own tracer would do, for `sotto check --NAME`.
typedef struct {
    const char *name;
    char summary[80]; // of its option
    bool is_asked;
    void (*start)(void); // before the program runs
    // What it does not know is a warning, so that a baseline can accept it.
    void (*add_findings)(Findings *findings);
    // If the check would pass although some of that is not accepted, takes away its verdict.
    void (*withhold)(Findings *findings);
} Judge;

#define X(name) extern Judge name##_judge;
JUDGES(X)
#undef X
