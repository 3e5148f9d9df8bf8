// Why a trace has to stop and let the interpreter take a step.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// X(constant, code, what happened). The codes are stable: reports and baselines store them.
#define BREAK_REASONS(X)                                                                          \
    X(TENSOR_BRANCH, "tensor-branch", "a branch depends on a tensor's value")                     \
    X(TENSOR_VALUE, "tensor-value", "Python needs a tensor's value")                              \
    X(TENSOR_SHAPE, "data-dependent-shape",                                                       \
      "Python needs a size that depends on a tensor's value")                                     \
    X(TENSOR_ALIAS, "aliased-write", "a write reaches memory that two inputs share")              \
    X(AUTOGRAD, "autograd", "autograd needs state from outside the trace")                        \
    X(NATIVE_CALL, "native-call", "a native function has effects that a trace cannot defer")      \
    X(HOST_CALL, "host-call", "code that runs in the project's own Python is called")             \
    X(IDENTITY, "object-identity", "the result depends on the address of a new object")           \
    X(ITERATOR, "outside-iterator", "an iterator made outside the trace is advanced")             \
    X(FINALIZER, "finalizer", "an object with a `__del__` method is created")                     \
    X(CLASS, "class-definition", "a class is defined or an object changes its class")             \
    X(IMPORT, "first-import", "a module is imported for the first time")                          \
    X(UNROLL, "unroll-budget", "a loop is too long to unroll")                                    \
    X(SUSPENDED, "suspended-iterator", "an iterator that an earlier break suspended is advanced") \
    X(INTERRUPT, "interrupt", "the user pressed Ctrl-C")                                          \
    X(INTROSPECTION, "introspection", "the program looks at its own frames or compiles code")     \
    X(FALLBACK, "explicit-fallback",                                                              \
      "the program asked for the rest of a function to run eagerly")                              \
    X(FORCED, "forced", "the stress mode stopped the trace")                                      \
    X(EXPLICIT, "explicit", "the program asked for a break")

// clang-format off
#define X(constant, code, meaning) BREAK_##constant,
typedef enum { BREAK_REASONS(X) BREAK_REASON_COUNT } BreakReason;
#undef X
// clang-format on

// Set while a trace runs, and NULL otherwise. It returns what `trace_breaks` is to.
extern bool (*break_hook)(BreakReason reason, const char *detail);

// If set, hears of what would have been a break had a trace been running.
extern void (*eager_break_hook)(BreakReason reason, const char *detail);

// While that hook listens, what a trace would have taken for its own. Otherwise both are 0.
typedef struct {
    uint32_t stamp;   // the part OBJECT_STAMP of the flags of each object that the call has made
    uint64_t horizon; // the latest history that was born before the call
} EagerCall;

extern EagerCall eager_call;

static inline bool is_in_eager_call(void) {
    return eager_call.stamp && !break_hook;
}

// Call this before doing what a trace cannot. If it returns true, the trace is being abandoned: do
// nothing more and return failure, with no error of your own. The instruction will run again,
// eagerly. `detail` names the culprit, and may be NULL.
static inline bool trace_breaks(BreakReason reason, const char *detail) {
    if (break_hook)
        return break_hook(reason, detail);
    if (eager_break_hook)
        eager_break_hook(reason, detail);
    return false;
}
