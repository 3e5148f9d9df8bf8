// How Paddle 3.3.1's SOT fares on each construct that has been measured.
#pragma once

#include <stdbool.h>

// X(constant, its word in the table, the reason where the table gives none, what Paddle does)
#define PADDLE_OUTCOMES(X)                                                                     \
    X(PASSES, "passes", NULL, "captures it")                                                   \
    X(BREAKS, "breaks", "BuiltinFunctionBreak", "breaks the graph")                            \
    X(FALLS_BACK, "falls back", "FallbackError", "falls back to running the function eagerly") \
    X(SKIPS, "skips", "skipped frame", "does not translate the function, and runs it eagerly") \
    X(RAISES, "raises", "InnerError", "raises an error")

// clang-format off
#define X(constant, word, reason, meaning) PADDLE_##constant,
typedef enum { PADDLE_OUTCOMES(X) PADDLE_OUTCOME_COUNT } PaddleOutcome;
#undef X
// clang-format on

typedef struct {
    const char *construct;
    const char *reason; // the name of Paddle's class for it; NULL if it passes
    PaddleOutcome outcome;
    bool casts_doubt; // it passes, but Paddle may leave open a size of the result that Sotto knows
} PaddleRule;

extern const char *const paddle_outcomes[PADDLE_OUTCOME_COUNT];

#define CACHE_FULL "cache full"
#define FULL_GRAPH "full_graph=True" // which has no rule

// Begins the constructs that add detail to that of an op.
#define DETAIL "given "

// Returns NULL if the construct has never been measured.
const PaddleRule *paddle_rule(const char *construct);

// Goes through them all, from NULL to NULL.
const PaddleRule *next_paddle_rule(const PaddleRule *rule);
