// What each code means and what to do about it: the text of findings, of `sotto explain` and of the
// reference page.
//
// An example is a whole program on which `sotto check` reports the code, and its fixed form one on
// which it passes without doing so. The tests run both.
#pragma once

#include "capture/events.h"
#include "src/shared/findings/finding.h"

// The codes that are neither breaks nor fallbacks. X(constant, code, what happened)
#define CHECK_REASONS(X)                                                                          \
    X(RETRANSLATION, "retranslation", "no entry fitted a call, so it was translated again")       \
    X(PADDLE, "paddle-break", "Paddle's SOT would not capture this")                              \
    X(PADDLE_UNKNOWN, "paddle-unknown", "what Paddle does here has not been measured")            \
    X(PADDLE_RETRANSLATION, "paddle-retranslation",                                               \
      "Paddle would translate again, and Sotto did not")                                          \
    X(DYNAMO, "dynamo-break", "PyTorch's Dynamo would not capture this")                          \
    X(DYNAMO_UNKNOWN, "dynamo-unknown", "no rule says what Dynamo does here")                     \
    X(DYNAMO_RETRANSLATION, "dynamo-retranslation",                                               \
      "Dynamo would compile again, and Sotto did not")                                            \
    X(BUDGET, "translation-budget", "there were more translations than `--max-translations`")     \
    X(RANKS_DIFFER, "ranks-differ", "some ranks took more translations than others")              \
    X(UNTRACED, "untraced", "no trace reached this code, so it was not checked")                  \
    X(DATA_NEEDED, "data-needed", "`--shapes-only` could go no further without a tensor's value") \
    X(PROMISE, "broken-promise", "`sotto.no_breaks` or `sotto.max_translations` was not kept")    \
    X(MISMATCH, "mismatch", "captured and eager results differ")                                  \
    X(NOTHING_CAPTURED, "nothing-captured", "the program translated nothing")                     \
    X(ALWAYS_RAISED, "always-raised", "a captured function raised on every call")                 \
    X(MISPLACED, "misplaced-option", "an option of Sotto's came after FILE, and was never read")  \
    X(TARGET, "missing-target", "what `--capture` names was never defined, or never called")      \
    X(PROGRAM_FAILED, "program-failed", "the program raised, or exited with a code other than 0") \
    X(UNSUPPORTED, "unsupported", "the program needs something that Sotto lacks")                 \
    X(NOT_INSTALLED, "not-installed", "the program imports packages that are not installed")      \
    X(WAITED, "import-waited", "an import of a hosted package ran late, or never")                \
    X(HOST, "host-failed", "the project's Python could not be started, or crashed")               \
    X(BACKEND, "backend-failed", "the back end could not be loaded, or could not compile")        \
    X(CAPTURE_LOST, "capture-lost", "a function that the baseline lists is no longer captured")   \
    X(BASELINE, "baseline", "the baseline is out of date, or could not be written")

// clang-format off
#define X(constant, code, meaning) CHECK_##constant,
typedef enum { CHECK_REASONS(X) CHECK_REASON_COUNT } CheckReason;
#undef X
// clang-format on

// The strings last, and speak of the framework in use (wording.h).
typedef struct {
    const char *code, *meaning;
    const char *why, *fix;
    const char *example, *fixed; // NULL for what no small program brings about
} Lesson;

// The fix is the one that suits `culprit`, which may be NULL.
Lesson lesson_of_break(BreakReason reason, const char *culprit);
Lesson lesson_of_fallback(FallbackReason reason);
Lesson lesson_of_miss(MissKind kind, bool is_repeated);
Lesson lesson_of(CheckReason reason);

// All of them in order: breaks, fallbacks and the rest. A code may come twice, with one meaning.
enum { LESSON_COUNT = BREAK_REASON_COUNT + FALLBACK_REASON_COUNT + CHECK_REASON_COUNT };
Lesson lesson_at(size_t index);
bool lesson_is_repeat(size_t index);

// Its code is NULL if there is none.
Lesson lesson_named(const char *code);

// A finding with the lesson's code and fix. Consumes `message`.
Finding lesson_finding(Lesson lesson, Severity severity, Position position, char *message);
