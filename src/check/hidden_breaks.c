#include "src/check/hidden_breaks.h"

#include "capture/observer.h"
#include "capture/promises.h"
#include "interp/tensor/history.h"
#include "src/check/consequences.h"
#include "src/check/coverage.h"

// A captured call, and the instruction that it is interpreting.
typedef struct {
    EagerCall own;
    const Frame *frame;  // NULL if there is no such instruction
    VEC(Position) sites; // already counted for it
    bool follows_entry;  // whose break is then among those
    bool is_unfinished;  // that break lay under the instruction, and a trace would go on from it
    bool is_fallback;    // no trace has seen the instruction itself either
} Step;

static Step step;
static VEC(Step) outer_steps;

static void begin_call(const Frame *frame) {
    static uint32_t stamp;
    stamp = stamp % OBJECT_STAMP + (OBJECT_STAMP & -OBJECT_STAMP);
    vec_push(&outer_steps, step);
    step = (Step){step.frame ? step.own : (EagerCall){stamp, history_births}};
    eager_call = (EagerCall){0};
}

static void end_call(const Frame *frame) {
    vec_free(&step.sites);
    step = outer_steps.items[--outer_steps.count];
    eager_call = step.frame ? step.own : (EagerCall){0};
}

static void note_entry(const Entry *entry, const Frame *start, bool is_hit) {
    step.sites.count = 0;
    step.follows_entry = entry->event;
    if (entry->event)
        vec_push(&step.sites, entry->event->calls.items[0]);
}

// The rest of a function that asks to run eagerly is not meant to be traced.
static void note_fallback(FallbackReason reason, const Frame *frame) {
    step.is_fallback = reason != FALLBACK_EXPLICIT;
}

// All that one call of the library does in a fallback counts once, as it would under a trace.
static void begin_step(const Frame *frame) {
    bool keeps_sites = step.follows_entry || (step.is_fallback && is_library(frame->code));
    step.frame = frame;
    step.is_unfinished = step.follows_entry && !same_place(step.sites.items[0], current_position());
    step.sites.count = keeps_sites ? step.sites.count : 0;
    step.follows_entry = false;
    eager_call = step.own;
}

static void end_step(const Frame *frame) {
    step.frame = NULL;
    step.is_fallback = false;
    eager_call = (EagerCall){0};
}

// It merely runs at the same time as the instruction.
static bool is_incidental(const Frame *frame) {
    const char *name = frame->code->bytecode->name;
    return strcmp(name, "<module>") == 0 || strcmp(name, "__del__") == 0;
}

// The user's innermost frame, if a trace would have gone on to there.
static const Frame *hidden_frame(void) {
    const Frame *innermost = NULL, *outermost = NULL, *frame = vm.frame;
    for (; frame && frame != step.frame; frame = frame->caller) {
        if (is_incidental(frame))
            return NULL;
        outermost = is_library(frame->code) ? outermost : frame;
        innermost = innermost ?: outermost;
    }
    if (!step.is_fallback)
        return outermost && (step.is_unfinished || coverage_includes(outermost->code)) ? innermost
                                                                                       : NULL;
    while (frame && is_library(frame->code))
        frame = frame->caller;
    return innermost ?: frame;
}

static bool is_reported(BreakReason reason, const char *detail) {
    if (reason == BREAK_TENSOR_VALUE && is_promised_beneath(step.frame->caller, PROMISE_DATA_FLOW))
        return false;
    return reason != BREAK_INTERRUPT && reason != BREAK_FALLBACK && reason != BREAK_UNROLL &&
           !(reason == BREAK_IMPORT && is_incidental_import(detail));
}

static void note_break(BreakReason reason, const char *detail) {
    consequences_rule_out(reason);
    const Frame *frame = step.frame ? hidden_frame() : NULL;
    if (!frame || !is_reported(reason, detail))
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
    static Observer observer = {.call_began = begin_call,
                                .call_ended = end_call,
                                .entry_ran = note_entry,
                                .fell_back = note_fallback,
                                .interpreting = begin_step,
                                .interpreter_paused = end_step};
    observe(&observer);
    eager_break_hook = note_break;
}
