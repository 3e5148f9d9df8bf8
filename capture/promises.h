// What a program asserts about the capture of one function, and checking it.
#pragma once

#include "capture/entry.h"

// Bits of `Code.promises`.
enum {
    PROMISE_NO_FALLBACK = 1,
    // Paddle's `check_no_breakgraph`, which forgives a tensor branch or an outside iterator in the
    // marked function itself.
    PROMISE_NO_BREAK = 2,
    // Each call that a trace makes of it is a break.
    PROMISE_BREAK = 4,
    // `sotto.no_breaks`, which forgives no break and no fallback. Like the next, it holds while the
    // function runs, whether that is itself captured or only calls what is.
    PROMISE_WHOLE = 8,
    // `sotto.max_translations`; see `promise_budget`.
    PROMISE_BUDGET = 16,
    // Where it, or what it calls, reads a tensor's one element, the trace measures that instead of
    // breaking (see tracer/measures.h).
    PROMISE_DATA_FLOW = 32,
    // The framework's own tracer would not look inside it. Sotto's takes no notice.
    PROMISE_OPAQUE = 64,
};

// Whoever offers a kind of promise says what class it raises when it is broken.
typedef enum { FRAMEWORKS_PROMISE, SOTTOS_PROMISE, PROMISER_COUNT } Promiser;

extern Value promise_errors[PROMISER_COUNT];

bool is_promise_error(Value exception, Promiser promiser);

// While this is set, asking for a fallback breaks a promise, in any function.
extern bool is_strict_about_fallbacks;

typedef struct {
    const Code *code; // owned
    size_t allowed, spent;
    size_t judged;  // what a framework's own tracer would have spent, if a check predicts that
    bool is_traced; // by the translation under way
} Budget;

typedef VEC(Budget) Budgets;

extern Budgets budgets;

// That prediction, for the whole run if `captured` is NULL. It is NULL under other commands.
extern size_t (*judged_translations)(const Code *captured);

// Allows this many more translations that go through `code`, or are made while it runs.
void promise_budget(Code *code, size_t translations);

// These raise if a frame from the innermost down to `base` promised that this would not happen.
// For a fallback outside any captured call, `base` is NULL.
bool check_break_allowed(const Entry *entry, const Frame *base);
bool check_fallback_allowed(FallbackReason reason, const Frame *base);

// The same for a captured function that is not running, and of which nothing will be captured.
bool check_uncaptured_allowed(const Code *code, FallbackReason reason);

// Charges the budgets for the translation that has just been made, and raises if one is overdrawn.
bool check_translation_allowed(void);

// Charges nobody for what has just been traced.
void excuse_translation(void);

// Whether a frame that was called from `base`, or from where a trace began, has made this promise.
bool is_promised_beneath(const Frame *base, unsigned promise);
