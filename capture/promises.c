#include "capture/promises.h"

#include "capture/observer.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

static Miss latest_miss; // that led to the translation under way, if one did

Budgets budgets;
size_t (*judged_translations)(const Code *captured);
Value promise_errors[PROMISER_COUNT];
bool is_strict_about_fallbacks;

bool is_promise_error(Value exception, Promiser promiser) {
    return is_type(promise_errors[promiser]) &&
           is_a(exception, as_object(promise_errors[promiser]));
}

static bool raise_broken_promise(const Code *code, const char *promise, Position at,
                                 const char *why) {
    bool is_sottos = code->promises & (PROMISE_WHOLE | PROMISE_BUDGET);
    Value class = promise_errors[is_sottos ? SOTTOS_PROMISE : FRAMEWORKS_PROMISE];
    OWNED Value message =
        str_printf("%s should not %s, but does at %s:%u:%u: %s", code->bytecode->name, promise,
                   at.file, at.span.line, at.span.column + 1, why);
    OWNED Value error = call(is_null(class) ? value_of(&AssertionError) : class, ARGS(message));
    if (!is_null(error))
        raise_exception(error);
    return false;
}

// With no `base`, it looks at every frame.
static const Code *promiser_among(const Frame *frame, const Frame *base, unsigned promise) {
    for (; frame != (base ? base->caller : NULL); frame = frame->caller)
        if (frame->code->promises & promise)
            return frame->code;
    return NULL;
}

static const Code *break_promiser(const Entry *entry, const Frame *base) {
    bool is_forgiven = entry->reason == BREAK_TENSOR_BRANCH || entry->reason == BREAK_ITERATOR;
    for (size_t i = 0; i < entry->broken_codes.count; i++) {
        const Code *code = as_object(entry->broken_codes.items[i]);
        if (code->promises &
            (is_forgiven && i == 0 ? PROMISE_WHOLE : PROMISE_WHOLE | PROMISE_NO_BREAK))
            return code;
    }
    const Frame *first = vm.frame;
    for (uint32_t i = 0; i < entry->frames_entered; i++)
        first = first->caller;
    return promiser_among(first->caller, base, PROMISE_NO_BREAK)
               ?: promiser_among(first->caller, NULL, PROMISE_WHOLE);
}

bool check_break_allowed(const Entry *entry, const Frame *base) {
    const Code *code = break_promiser(entry, base);
    if (!code)
        return true;
    Buffer why = {0};
    break_event_describe(entry->event, &why);
    raise_broken_promise(code, "break graph", entry->event->calls.items[0], buffer_text(&why));
    vec_free(&why);
    return false;
}

bool check_fallback_allowed(FallbackReason reason, const Frame *base) {
    const Code *code = promiser_among(vm.frame, NULL, PROMISE_WHOLE);
    if (!code && base)
        code = promiser_among(vm.frame, base, PROMISE_NO_FALLBACK);
    if (!code && is_strict_about_fallbacks && reason == FALLBACK_EXPLICIT)
        code = vm.frame->code;
    return !code || raise_broken_promise(code, "fall back", current_position(),
                                         fallback_reasons[reason].meaning);
}

bool check_uncaptured_allowed(const Code *code, FallbackReason reason) {
    if (!(code->promises & PROMISE_WHOLE))
        return check_fallback_allowed(reason, NULL);
    return raise_broken_promise(code, "fall back", current_position(),
                                fallback_reasons[reason].meaning);
}

static Budget *budget_of(const Code *code) {
    VEC_EACH (budget, &budgets)
        if (budget->code == code)
            return budget;
    return NULL;
}

static void note_tracing(const Frame *frame) {
    if (frame->code->promises & PROMISE_BUDGET)
        budget_of(frame->code)->is_traced = true;
}

static void note_miss(const Miss *miss, const Frame *frame) {
    latest_miss = *miss;
}

void promise_budget(Code *code, size_t translations) {
    static Observer observer = {.tracing = note_tracing, .missed = note_miss};
    if (!budgets.count)
        observe(&observer);
    if (!budget_of(code))
        vec_push(&budgets, (Budget){as_object(retain(value_of(code)))});
    *budget_of(code) = (Budget){code, translations};
    code->promises |= PROMISE_BUDGET;
}

static bool raise_overdrawn(const Budget *budget, Miss miss) {
    char *promise = xformat("take more than %zu translation%s", budget->allowed,
                            budget->allowed == 1 ? "" : "s");
    char *why = miss.source
                    ? xformat("%s was %s, now %s", miss.source, miss.was, miss.now)
                    : xstrdup(vm.frame->pc ? "a trace resumes after a break" : "a first call");
    raise_broken_promise(budget->code, promise, miss.source ? miss.position : current_position(),
                         why);
    free(promise);
    free(why);
    return false;
}

void excuse_translation(void) {
    VEC_EACH (budget, &budgets)
        budget->is_traced = false;
}

bool check_translation_allowed(void) {
    if (!budgets.count)
        return true;
    for (const Frame *frame = vm.frame; frame; frame = frame->caller)
        note_tracing(frame);
    const Budget *overdrawn = NULL;
    VEC_EACH (budget, &budgets) {
        if (budget->is_traced && ++budget->spent > budget->allowed)
            overdrawn = budget;
        budget->is_traced = false;
    }
    Miss miss = latest_miss;
    latest_miss = (Miss){0};
    return !overdrawn || raise_overdrawn(overdrawn, miss);
}

bool is_promised_beneath(const Frame *base, unsigned promise) {
    for (const Frame *frame = vm.frame; frame && frame != base && !frame->begins_trace;
         frame = frame->caller)
        if (frame->code->promises & promise)
            return true;
    return false;
}
