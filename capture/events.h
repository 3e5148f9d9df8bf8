// The record of a run: what was translated, where graphs broke, and why entries missed.
//
// It covers the whole process, however often the cache is cleared.
#pragma once

#include "capture/explain.h"

// One source site at which graphs break, for one reason.
typedef struct {
    BreakReason reason;
    char *detail;        // the culprit, such as "print"; may be empty
    VEC(Position) calls; // the user's frames when it first happened, innermost first; never empty
    size_t count;
} BreakEvent;

// X(constant, code, what happened)
#define FALLBACK_REASONS(X)                                                                        \
    X(CACHE_FULL, "cache-full",                                                                    \
      "too many translations start here, so other calls are interpreted")                          \
    X(KERNEL_FAULT, "kernel-fault", "an op failed on its data, so the segment was interpreted")    \
    X(GENERATOR, "generator", "a generator function runs only when it is iterated, uncaptured")    \
    X(FINALIZER, "clean-up",                                                                       \
      "an object dies whose clean-up runs Python code, so the segment was interpreted")            \
    X(UNSTABLE, "unstable", "a new translation did not fit the call that it was made for")         \
    X(CREATE_GRAPH, "create-graph", "a backward pass that builds a graph runs one op at a time")   \
    X(SWITCHED_OFF, "switched-off", "the program had switched capture off, so a call ran eagerly") \
    X(EXPLICIT, "explicit", "the program asked for the rest of a function to run eagerly")

// clang-format off
#define X(constant, code, meaning) FALLBACK_##constant,
typedef enum { FALLBACK_REASONS(X) FALLBACK_REASON_COUNT } FallbackReason;
#undef X
// clang-format on

// A place where code ran eagerly that was meant to be captured.
typedef struct {
    FallbackReason reason;
    Position position;
    size_t count;
} FallbackEvent;

typedef struct {
    size_t translations, hits, fallbacks, mismatches;
    size_t variants;                       // entries that are no translations; see Entry
    size_t break_count, forced_breaks;     // forced breaks are not in `break_count` or `breaks`
    size_t backward_graphs, backward_runs; // see backward.h
    VEC(BreakEvent *) breaks;
    VEC(Miss) misses;
    VEC(FallbackEvent) fallback_sites;
    char *backend_error; // the first failure to compile, after which the run has no verdict
} Events;

extern Events events;

typedef struct {
    const char *code, *meaning;
} ReasonText;

extern const ReasonText break_reasons[BREAK_REASON_COUNT];
extern const ReasonText fallback_reasons[FALLBACK_REASON_COUNT];

// Whether both begin at one character of one file.
bool same_place(Position a, Position b);

// The event for a break where the interpreter is now. A new one has not happened yet: its count is
// 0. The record owns it.
BreakEvent *events_break_here(BreakReason reason, const char *detail);

void events_add_fallback(FallbackReason reason, Position position);

// Appends a line such as "tensor-value: Python needs a tensor's value (math.ceil)".
void break_event_describe(const BreakEvent *event, Buffer *out);
