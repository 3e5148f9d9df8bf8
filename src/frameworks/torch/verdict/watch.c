#include "src/frameworks/torch/verdict/watch.h"

#include "capture/tracer/trace.h"
#include "interp/object/error.h"
#include "interp/object/exception.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/tensor/hollow.h"
#include "src/frameworks/common/judging/names.h"
#include "src/frameworks/torch/verdict/guards.h"
#include "src/frameworks/torch/verdict/steps.h"
#include "src/shared/formats/places.h"

typedef VEC(Position) Positions;

Settings current_settings;
const Code *wrapper_code;

static Value rules;
static Compilation made;
static Positions breaks, passed;
static bool is_unguarded;

// How the latest trace ended, scouts apart.
static struct {
    Position at;
    const BreakEvent *event;
    const char *exception;
} ending;

Value rules_attribute(const char *name) {
    TracePause pause = trace_pause();
    Value found = dict_get(module_dict(rules), str_intern(name));
    trace_continue(pause);
    return found;
}

bool read_settings(Value captured, Settings *settings) {
    if (is_null(rules)) {
        rules = import_module("_dynamo_rules");
        if (is_null(rules))
            return false;
        wrapper_code = as_object(rules_attribute("WRAPPER"));
        names_start();
    }
    OWNED Value row = call(rules_attribute("settings_of"), ARGS(captured));
    int64_t limit;
    if (is_null(row) || !to_int64(as_tuple(row)->items[5], &limit))
        return false;
    const Value *it = as_tuple(row)->items;
    *settings = (Settings){false,
                           bool_value(it[0]),
                           bool_value(it[1]),
                           bool_value(it[2]),
                           bool_value(it[3]),
                           bool_value(it[4]),
                           (size_t)limit};
    return true;
}

// What the rules find

static bool is_among_places(const Positions *places, Position at) {
    VEC_EACH (known, places)
        if (compare_positions(*known, at) == 0)
            return true;
    return false;
}

void note_break(const char *message, const char *fix, Position at) {
    add_sighting(message, fix, at);
    if (!made.first.rule)
        made.first = (Sighting){message, fix, at};
    if (!is_among_places(&breaks, at))
        vec_push(&breaks, at);
}

const char *unknown_message(const char *what) {
    return phrase("no rule says what Dynamo does with %s", what);
}

void note_unknown(const char *what, Position at) {
    TracePause pause = trace_pause();
    const char *message = unknown_message(what);
    trace_continue(pause);
    add_sighting(message, NULL, at);
    if (!made.first.what)
        made.first = (Sighting){message, NULL, at};
}

// Once Dynamo has broken the graph to get the number, it has its value.
void note_unbacked_need(void) {
    if (current_settings.is_full || !breaks.count)
        note_break("Could not guard on data-dependent expression: Python needs the value of a "
                   "number that came from a tensor's elements",
                   "use the number only in arithmetic and as an argument of ops, or state what is "
                   "known of it with `torch._check`",
                   current_position());
}

void note_unguarded(void) {
    is_unguarded = true;
}

void note_passed(Position at) {
    if (!was_passed(at))
        vec_push(&passed, at);
}

bool was_passed(Position at) {
    return is_among_places(&passed, at);
}

// The dry run

static bool goes_past(BreakReason reason, const char *detail) {
    if (reason == BREAK_TENSOR_SHAPE && !hollow_read_hook) {
        if (!rule_will_test(vm.frame))
            note_unbacked_need();
        return true;
    }
    bool is_harmless = reason == BREAK_IDENTITY || reason == BREAK_TENSOR_ALIAS ||
                       (reason == BREAK_UNROLL && !detail) ||
                       (reason == BREAK_NATIVE_CALL &&
                        is_among(detail, " id weakref.ref _re.compile _torch.note_conjugate "));
    if (is_harmless)
        note_passed(current_position());
    return is_harmless;
}

static void on_beginning(const Frame *frame) {
    guards_restart();
    if (!is_scouting)
        made.reaches_end = false;
}

static void on_instruction(const Frame *frame) {
    if (!is_scouting && !is_library(frame->code))
        ending.at = current_position();
    apply_rules((Frame *)frame); // the trace is a dry run, so its frames are there to be changed
}

static void on_stop(void) {
    apply_rule_of_result(vm.frame);
    made.reaches_end |= !is_scouting;
}

static void on_abandon(const BreakEvent *event) {
    if (is_scouting)
        return;
    ending.event = event;
    ending.exception = NULL;
    if (error_is_abort())
        return;
    TracePause pause = trace_pause();
    Value exception = error_take();
    made.raised_at = ending.at;
    if (!is_null(exception) && exception_is_unsupported(exception)) {
        OWNED Value text = to_str(exception);
        made.gap = is_null(text) ? NULL : phrase("%s", peek_text(text));
    } else if (!is_null(exception)) {
        ending.exception = phrase("%s", type_name(exception));
    }
    error_restore(exception);
    trace_continue(pause);
}

// Sotto's own finding is shown for these, but a strict call needs something to raise.
static void note_ending(void) {
    const BreakEvent *event = ending.event;
    if (made.raised_at.file) {
        if (current_settings.is_full && ending.exception && !breaks.count)
            note_break(phrase("Observed exception: %s leaves a function that has `fullgraph=True`",
                              ending.exception),
                       "check the arguments before the call, or catch the exception within it",
                       ending.at);
        return;
    }
    if (!event && !breaks.count && !hollow_read_hook) // which ends the check there
        note_unknown("what follows this", ending.at);
    if (!event || is_among_places(&breaks, event->calls.items[0]))
        return;
    Buffer text = {0};
    break_event_describe(event, &text);
    BreakReason reason = event->reason;
    if (reason == BREAK_TENSOR_BRANCH || reason == BREAK_TENSOR_VALUE || reason == BREAK_CLASS ||
        reason == BREAK_EXPLICIT || reason == BREAK_INTROSPECTION)
        note_break(phrase("%s", buffer_text(&text)), "", event->calls.items[0]);
    else
        note_unknown(phrase("this (%s)", buffer_text(&text)), event->calls.items[0]);
    vec_free(&text);
}

Compilation watch_compilation(Frame *frame, CacheLine *line, const Settings *settings) {
    DryRun run = {{.trace_began = on_beginning,
                   .tracing = on_instruction,
                   .trace_stopped = on_stop,
                   .trace_abandoned = on_abandon,
                   .follows_scouts = true},
                  .goes_past = goes_past};
    current_settings = *settings;
    made = (Compilation){0};
    breaks.count = 0;
    is_unguarded = false;
    ending.at = current_position();
    guards_begin(&run, line);
    Entry *entry = trace_dry(frame, &run);
    if (!made.reaches_end)
        note_ending();
    made.entry = entry;
    made.entry->serves_once = is_unguarded;
    made.breaks = breaks.count;
    made.resumes = breaks.count - (!made.reaches_end && breaks.count);
    return made;
}
