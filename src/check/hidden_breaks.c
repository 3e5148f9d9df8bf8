#include "src/check/hidden_breaks.h"

#include "capture/observer.h"
#include "src/check/coverage.h"

// The instruction that a captured call is interpreting.
static struct {
    const Frame *frame;  // NULL if there is none
    VEC(Position) sites; // already counted for it
    bool follows_entry;  // whose break is then among those
} step;

static void note_entry(const Entry *entry, const Frame *start, bool is_hit) {
    step.sites.count = 0;
    step.follows_entry = entry->event;
    if (entry->event)
        vec_push(&step.sites, entry->event->calls.items[0]);
}

static void begin_step(const Frame *frame) {
    step.frame = frame;
    step.sites.count = step.follows_entry ? step.sites.count : 0;
    step.follows_entry = false;
}

static void end_step(const Frame *frame) {
    step.frame = NULL;
}

// The user's innermost frame under the instruction, if a trace would have gone on to there. That
// rules out what merely runs at the same time, such as a finalizer or a module's first import.
static const Frame *hidden_frame(void) {
    const Frame *innermost = NULL, *outermost = NULL;
    for (const Frame *frame = vm.frame; frame && frame != step.frame; frame = frame->caller) {
        outermost = frame->code->source->is_library ? outermost : frame;
        innermost = innermost ?: outermost;
    }
    return outermost && coverage_includes(outermost->code) ? innermost : NULL;
}

// The other reasons turn on which objects are the trace's own, and here there is no trace.
static bool breaks_any_trace(BreakReason reason) {
    return reason == BREAK_NATIVE_CALL || reason == BREAK_HOST_CALL ||
           reason == BREAK_TENSOR_VALUE || reason == BREAK_TENSOR_SHAPE || reason == BREAK_CLASS ||
           reason == BREAK_EXPLICIT;
}

static void note_break(BreakReason reason, const char *detail) {
    const Frame *frame = step.frame && breaks_any_trace(reason) ? hidden_frame() : NULL;
    if (!frame)
        return;
    Position here = current_position();
    VEC_EACH (site, &step.sites)
        if (same_place(*site, here))
            return;
    vec_push(&step.sites, here);

    Opcode opcode = current_instruction(frame).opcode;
    bool is_branch = reason == BREAK_TENSOR_VALUE && opcode >= OPCODE_POP_JUMP_IF_FALSE &&
                     opcode <= OPCODE_JUMP_IF_TRUE_OR_POP;
    events_break_here(is_branch ? BREAK_TENSOR_BRANCH : reason, is_branch ? NULL : detail)->count++;
    events.break_count++;
}

void hidden_breaks_start(void) {
    static Observer observer = {.call_began = end_step,
                                .call_ended = end_step,
                                .entry_ran = note_entry,
                                .interpreting = begin_step,
                                .interpreter_paused = end_step};
    observe(&observer);
    eager_break_hook = note_break;
}
