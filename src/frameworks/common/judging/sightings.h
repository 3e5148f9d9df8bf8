// The places at which a judge has met something that its framework is not known to capture.
#pragma once

#include "src/shared/findings/finding.h"

typedef struct {
    const char *what; // interned
    const void *rule; // the judge's, or NULL if it has none for this
    Position position;
    VEC(Position) calls; // when it was first traced, innermost first
} Sighting;

typedef VEC(Sighting) Sightings;

// In the order in which they were first met.
extern Sightings sightings;

// `at` is in the user's code, and `vm.frame` is the innermost frame. A repeat is left out.
void add_sighting(const char *what, const void *rule, Position at);

// Gives the finding the sighting's calls and subject, and adds it.
void report_sighting(const Sighting *sighting, Finding finding, Findings *findings);

void forget_sightings(void);

// For a Judge's `withhold`.
void withhold_for_unknowns(Findings *findings, const char *code);
