#include "capture/events.h"

Events events;

#define X(constant, code, meaning) {code, meaning},
const ReasonText break_reasons[] = {BREAK_REASONS(X)};
const ReasonText fallback_reasons[] = {FALLBACK_REASONS(X)};
#undef X

bool same_place(Position a, Position b) {
    return a.file == b.file && a.span.line == b.span.line && a.span.column == b.span.column;
}

BreakEvent *events_break_here(BreakReason reason, const char *detail) {
    Position here = current_position();
    VEC_EACH (known, &events.breaks)
        if ((*known)->reason == reason && same_place((*known)->calls.items[0], here))
            return *known;

    BreakEvent *event = xcalloc(1, sizeof *event);
    event->reason = reason;
    event->detail = xstrdup(detail ?: "");
    for (const Frame *frame = vm.frame; frame; frame = frame->caller)
        if (!is_library(frame->code))
            vec_push(&event->calls, code_position(frame->code, frame->pc));
    if (!event->calls.count)
        vec_push(&event->calls, here);
    vec_push(&events.breaks, event);
    return event;
}

void events_add_fallback(FallbackReason reason, Position position) {
    events.fallbacks++;
    VEC_EACH (known, &events.fallback_sites) {
        if (known->reason == reason && same_place(known->position, position)) {
            known->count++;
            return;
        }
    }
    vec_push(&events.fallback_sites, (FallbackEvent){reason, position, 1});
}

void break_event_describe(const BreakEvent *event, Buffer *out) {
    buffer_printf(out, "%s: %s", break_reasons[event->reason].code,
                  break_reasons[event->reason].meaning);
    if (*event->detail)
        buffer_printf(out, " (%s)", event->detail);
}
