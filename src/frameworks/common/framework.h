// What a framework gives the rest of Sotto. docs/architecture.md tells how to add one.
//
// The build defines FRAMEWORKS(X) and JUDGES(X), as lists of the names of those that it has.
#pragma once

#include "interp/object/code.h"
#include "src/shared/findings/finding.h"

// Adds the framework's modules, before the interpreter starts.
#define X(name) void add_##name(void);
FRAMEWORKS(X)
#undef X

// Adds them all, and what they share.
void add_frameworks(void);

// For those functions. See FrameworkName for `is_reserved`.
void add_framework(const char *package, const LibraryFile *files, bool is_reserved);

// Predicts what a framework's own tracer would do. `sotto check` asks it about each program that
// imports its package, unless `--no-NAME` is given.
typedef struct {
    const char *name;            // of its option, and the start of its field in the report
    const char *package;         // such as "paddle"
    const char *title, *version; // of what it predicts, such as "Paddle" and "3.3.1"
    bool is_asked, is_declined;  // by its two options
    void (*start)(void);         // as soon as the package has been imported
    // What it does not know is a warning, so that a baseline can accept it.
    void (*add_findings)(Findings *findings);
    // If the check would pass although some of that is not accepted, takes away its verdict.
    void (*withhold)(Findings *findings);
    // How many translations the framework would have made so far: in all calls of this captured
    // function, or in the whole run for NULL. It may be asked at any time, after
    // `add_findings` too. A judge that cannot count leaves it NULL.
    size_t (*translations)(const Code *captured);
    // Whether Sotto's own break at this place is known to be none of the framework's, and so only a
    // note. It may be NULL.
    bool (*excuses)(Position at);
    // For `--confirm`: Python that watches the real framework (src/check/lib/_confirm), or NULL.
    const LibraryFile *probe;
} Judge;

#define X(name) extern Judge name##_judge;
JUDGES(X)
#undef X
