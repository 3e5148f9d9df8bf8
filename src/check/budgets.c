#include "src/check/budgets.h"

#include "capture/observer.h"
#include "capture/promises.h"
#include "src/shared/findings/lessons.h"

// A function with a budget, and a captured one whose traces go through it.
typedef struct {
    const Code *promiser, *captured; // only the address of the second is used
} Inlining;

static const Judge *counter;
static VEC(Inlining) inlinings;
static VEC(const Code *) calls;
static size_t charged;

static bool is_inlined(const Code *promiser) {
    VEC_EACH (it, &inlinings)
        if (it->promiser == promiser && it->captured == vec_last(&calls))
            return true;
    return false;
}

static void begin_call(const Frame *frame) {
    vec_push(&calls, frame->code);
}

static void note_instruction(const Frame *frame) {
    if ((frame->code->promises & PROMISE_BUDGET) && calls.count && !is_inlined(frame->code))
        vec_push(&inlinings, (Inlining){frame->code, vec_last(&calls)});
}

static void end_call(const Frame *frame) {
    if (!calls.count) // The call began before the judge did.
        return;
    size_t total = counter->translations(NULL);
    VEC_EACH (budget, &budgets) {
        bool is_involved = budget->code == frame->code || is_inlined(budget->code);
        for (const Frame *caller = vm.frame; caller; caller = caller->caller)
            is_involved |= caller->code == budget->code;
        budget->judged += is_involved ? total - charged : 0;
    }
    charged = total;
    calls.count--;
}

void budgets_start(const Judge *judge) {
    static Observer observer = {
        .call_began = begin_call, .call_ended = end_call, .tracing = note_instruction};
    counter = judge;
    judged_translations = judge->translations;
    observe(&observer);
}

void budgets_add_findings(Findings *findings) {
    VEC_EACH (it, &budgets) {
        if (it->judged <= it->allowed || it->spent > it->allowed)
            continue;
        char *message =
            xformat("%s should not take more than %zu translation%s, but takes %zu under %s",
                    it->code->bytecode->name, it->allowed, it->allowed == 1 ? "" : "s", it->judged,
                    counter->title);
        vec_push(findings, lesson_finding(lesson_of(CHECK_PROMISE), SEVERITY_ERROR,
                                          code_position(it->code, 0), message));
    }
}
