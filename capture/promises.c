#include "capture/promises.h"

#include "interp/object/protocol.h"
#include "interp/object/str.h"

static bool raise_broken_promise(const Code *code, const char *promise, Position at,
                                 const char *why) {
    OWNED Value class = import_attribute("paddle.jit.sot.utils", "InnerError");
    OWNED Value message =
        str_printf("%s should not %s, but does at %s:%u:%u: %s", code->bytecode->name, promise,
                   at.file, at.span.line, at.span.column + 1, why);
    OWNED Value error = is_null(class) ? NULL_VALUE : call(class, ARGS(message));
    if (!is_null(error))
        raise_exception(error);
    return false;
}

static const Code *promiser_among(const Frame *frame, const Frame *base, unsigned promise) {
    for (; frame != base->caller; frame = frame->caller)
        if (frame->code->promises & promise)
            return frame->code;
    return NULL;
}

static const Code *break_promiser(const Entry *entry, const Frame *base) {
    bool is_forgiven = entry->reason == BREAK_TENSOR_BRANCH || entry->reason == BREAK_ITERATOR;
    for (size_t i = is_forgiven; i < entry->broken_codes.count; i++) {
        const Code *code = as_object(entry->broken_codes.items[i]);
        if (code->promises & PROMISE_NO_BREAK)
            return code;
    }
    const Frame *first = vm.frame;
    for (uint32_t i = 0; i < entry->frames_entered; i++)
        first = first->caller;
    return promiser_among(first->caller, base, PROMISE_NO_BREAK);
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
    const Code *code = promiser_among(vm.frame, base, PROMISE_NO_FALLBACK);
    return !code || raise_broken_promise(code, "fall back", current_position(),
                                         fallback_reasons[reason].meaning);
}
