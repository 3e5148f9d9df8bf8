#include "src/frameworks/torch/verdict/cache.h"

#include "capture/observer.h"
#include "interp/host/host.h"
#include "interp/object/error.h"
#include "interp/object/exception.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/common/judging/names.h"
#include "src/frameworks/common/judging/peek.h"
#include "src/frameworks/common/judging/sightings.h"
#include "src/frameworks/torch/verdict/watch.h"
#include "src/shared/formats/places.h"

typedef struct {
    Value captured, backend; // lent; the second is an object only if it is the program's own
    ShadowFunction *function;
    bool is_full;
    bool is_whole;      // Dynamo captures all of it, wherever Sotto may resume
    Position raised_at; // where a dry run met an exception, if it has a file
} CallUnderWay;

bool errors_on_break;

static bool judges_all, counts_all;
static bool has_skipped; // a call went unjudged, since the cache was last cleared
static VEC(CallUnderWay) calls;

static bool is_in_whole_call(void) {
    return calls.count && vec_last(&calls).is_whole;
}

// An entry serves only calls with its own mode and back end.
static uint64_t family_of(const CallUnderWay *call) {
    return (is_object(call->backend) ? (uintptr_t)as_object(call->backend) : 0) | call->is_full;
}

// Sotto's own breaks

typedef struct {
    size_t count; // when it was last looked at
    bool stands;  // it has happened in a call that Dynamo does not capture whole
} Tally;

typedef VEC(Tally) Tallies;

static Tallies of_breaks, of_fallbacks; // in the order of `events`

static void tally(Tallies *tallies, size_t index, size_t count) {
    if (index == tallies->count)
        vec_push(tallies, (Tally){0});
    tallies->items[index].stands |= count > tallies->items[index].count && !is_in_whole_call();
    tallies->items[index].count = count;
}

static void tally_events(void) {
    for (size_t i = 0; i < events.breaks.count; i++)
        tally(&of_breaks, i, events.breaks.items[i]->count);
    for (size_t i = 0; i < events.fallback_sites.count; i++)
        tally(&of_fallbacks, i, events.fallback_sites.items[i].count);
}

bool dynamo_excuses(Position at) {
    tally_events();
    VEC_EACH (sighting, &sightings)
        if (sighting->rule && compare_positions(sighting->position, at) == 0)
            return false;
    bool is_excused = false;
    for (size_t i = 0; i < events.fallback_sites.count; i++) {
        const FallbackEvent *event = &events.fallback_sites.items[i];
        if (compare_positions(event->position, at) != 0)
            continue;
        if (of_fallbacks.items[i].stands ||
            (event->reason != FALLBACK_CACHE_FULL && event->reason != FALLBACK_FINALIZER))
            return false;
        is_excused = true;
    }
    for (size_t i = 0; i < events.breaks.count; i++) {
        if (compare_positions(events.breaks.items[i]->calls.items[0], at) != 0)
            continue;
        if (of_breaks.items[i].stands && !was_passed(at))
            return false;
        is_excused = true;
    }
    return is_excused;
}

// Calls

static void begin_call(Value captured, const Frame *frame) {
    Value is_full = peek_attribute(captured, NAME("_fullgraph"));
    tally_events();
    vec_push(&calls, (CallUnderWay){captured, peek_attribute(captured, NAME("_backend")),
                                    shadow_function(frame), is_bool(is_full) && bool_value(is_full),
                                    is_in_whole_call()});
}

static void end_call(const Frame *frame) {
    if (!calls.count) // the judge started in the middle of it
        return;
    tally_events();
    Position at = vec_last(&calls).raised_at;
    if (at.file && !error_pending())
        add_sighting(unknown_message("what follows this"), NULL, at);
    calls.count--;
}

static void note_run(const Entry *entry, const Frame *start, bool is_hit) {
    if (calls.count)
        shadow_settle(vec_last(&calls).function, is_hit);
}

// Compiling

static Position start_of(const Frame *frame) {
    return is_library(frame->code) ? current_position() : code_position(frame->code, frame->pc);
}

// Outside a check it raises, as Dynamo would, before the call has done anything.
static void refuse(const char *error, const Sighting *sighting) {
    Position at = sighting->position;
    OWNED Value message = str_printf("%s, at %s:%u", sighting->what, at.file, at.span.line);
    if (!judges_all)
        release(call_library("torch._dynamo.exc", "_refuse",
                             ARGS(sighting->rule ? str_intern(error) : NONE, message)));
}

static void refuse_to_recompile(const Miss *miss, const Frame *frame, bool is_at_limit) {
    const char *why = is_at_limit ? "Dynamo has reached its `recompile_limit`"
                                  : "Dynamo compiles again, which `error_on_recompile` forbids";
    Sighting sighting = {miss->source ? phrase("%s, for `%s`", why, miss->source) : why,
                         "keep that value the same, or let it be symbolic: pass it as a tensor, or "
                         "leave `dynamic` unset",
                         miss->position.file ? miss->position : start_of(frame)};
    add_sighting(sighting.what, sighting.rule, sighting.position);
    if (!is_at_limit || vec_last(&calls).is_full || errors_on_break)
        refuse(is_at_limit ? "FailOnRecompileLimitHit" : "RecompileError", &sighting);
}

// A check goes on to list the breaks, and fails on them.
static void call_backend(const CallUnderWay *call) {
    if (call->is_whole || !judges_all)
        release(call_library("torch._dynamo.backends", "_compile_with",
                             ARGS(call->backend, bool_of(call->is_whole))));
}

// `stale` is an entry that fits, but that need not go the way that this call does.
static void compile(ShadowLine *line, Frame *frame, const Entry *stale) {
    size_t depth = calls.count - 1;
    Settings settings;
    if (!host_refresh() || !read_settings(calls.items[depth].captured, &settings))
        return;
    settings.is_full = calls.items[depth].is_full;
    const Miss *miss = stale ? NULL : shadow_miss(line);
    size_t kept = line->kept->entries.count;
    bool is_at_limit = kept >= settings.limit;
    if (miss && (is_at_limit || (kept && settings.forbids_recompiling))) {
        if (!frame->pc)
            refuse_to_recompile(miss, frame, is_at_limit);
        return;
    }
    Compilation made = watch_compilation(frame, line->kept, &settings);
    CallUnderWay *call = &calls.items[depth];
    call->is_whole = !frame->pc && made.reaches_end && !made.breaks;
    call->raised_at = made.raised_at;
    call->function->is_broken |= !call->is_whole;
    call->function->translations += stale ? 0 : 1 + made.resumes;
    made.entry->family = family_of(call);
    made.entry->breaks = !call->is_whole;
    bool is_refused = !judges_all && made.first.what && (call->is_full || errors_on_break);
    if (stale || is_refused || made.raised_at.file)
        entry_release(made.entry);
    else
        shadow_keep(line, made.entry);
    if (is_refused)
        refuse("Unsupported", &made.first);
    else if (made.gap && !judges_all)
        raise_unsupported(&NotImplementedError, "%s", made.gap);
    else if (is_object(call->backend) && !stale && !made.raised_at.file)
        call_backend(call);
}

static void look_up(Frame *frame) {
    if (!calls.count || is_in_whole_call())
        return;
    CallUnderWay *call = &vec_last(&calls);
    bool is_wanted = counts_all || family_of(call) || errors_on_break;
    has_skipped |= !is_wanted;
    if (!is_wanted || (frame->pc && !judges_all))
        return;
    ShadowLine *line = shadow_line(frame);
    const Entry *found = shadow_find(line, frame, family_of(call));
    if (!found || found->serves_once)
        compile(line, frame, found);
    else
        call->is_whole = !found->breaks;
}

static void clear(void) {
    has_skipped = false;
    shadow_clear();
}

bool dynamo_judge_strict(void) {
    static Observer observer = {.wrapper_called = begin_call,
                                .call_ended = end_call,
                                .looking_up = look_up,
                                .cache_cleared = clear,
                                .entry_ran = note_run};
    static bool has_started;
    if (!has_started && !dynamo_judge.is_declined)
        observe(&observer);
    has_skipped |= !has_started && cache_translate_count;
    has_started = true;
    return !dynamo_judge.is_declined;
}

bool dynamo_count_all(void) {
    counts_all = true;
    return dynamo_judge_strict() && !has_skipped;
}

void dynamo_judge_all(void) {
    judges_all = true;
    dynamo_count_all();
}
