// What capture cost each captured function, and why functions were translated again.
#pragma once

#include "interp/object/code.h"
#include "src/shared/findings/finding.h"

// What happens during a call, in the functions that it inlines too, counts for the one called.
typedef struct {
    const char *name; // interned
    Position position;
    const Code *code; // owned; NULL if only the real framework got as far as calling it
    size_t calls, hits, translations;
    size_t judged_translations; // the framework's; the check fills it in
    size_t graphs, ops;         // a translation with no tensor op has no graph
    size_t failures;            // calls that raised
    const char *failure;        // what the first of those raised; interned
    Position failure_position;
    double seconds; // spent translating and compiling
} FunctionProfile;

typedef VEC(FunctionProfile) FunctionProfiles;

// In the order of their first calls.
extern FunctionProfiles function_profiles;

// Call this before the program runs.
void profile_start(void);

// Adds a finding for each function of which no call returned.
void profile_add_failures(Findings *findings);

// Adds a warning for each cause of retranslation. The breaks are among `findings` already.
void profile_add_findings(Findings *findings);
