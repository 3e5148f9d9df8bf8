// The loop that runs a captured call: an entry, then one instruction in the interpreter, and so on.
//
// Between entries the frames are real, so after a break each of them simply carries on under the
// key of the instruction where it stands. No code is generated to resume.
#include "capture/agreement/agreement.h"
#include "capture/cache.h"
#include "capture/capture.h"
#include "capture/expiry.h"
#include "capture/observer.h"
#include "capture/promises.h"
#include "capture/tracer/translate.h"
#include "interp/host/host.h"
#include "interp/object/heap.h"
#include "interp/object/protocol.h"
#include "interp/tensor/exchange.h"
#include "interp/tensor/hollow.h"

CaptureOptions capture_options = {
    .backend = &replay_backend, .generalizes = true, .forced_break = NO_FORCED_BREAK};

typedef struct {
    Frame *base;
    Value result;
    const BreakEvent *latest_break;
    Measurements known;
} Run;

typedef struct {
    Watcher watcher;
    bool has_stepped;
} Stepper;

// These need no trace: each would end one at once, or advance an iterator from outside it.
static bool is_between_traces(const Frame *frame) {
    Opcode opcode = current_instruction(frame).opcode;
    return opcode == OPCODE_RETURN_VALUE || opcode == OPCODE_JUMP_BACKWARD ||
           opcode == OPCODE_FOR_ITER;
}

static bool interprets(const Frame *frame, bool goes_on) {
    if (goes_on)
        NOTIFY(interpreting, frame);
    if (!goes_on)
        NOTIFY(interpreter_paused, frame);
    return goes_on;
}

static bool take_one_step(Watcher *watcher, Frame *frame) {
    Stepper *self = (Stepper *)watcher;
    bool is_first = !self->has_stepped;
    self->has_stepped = true;
    return interprets(frame, is_first || is_between_traces(frame));
}

static RunStatus step(Run *run) {
    Stepper stepper = {{take_one_step}};
    return frame_run_watched(run->base, &run->result, &stepper.watcher);
}

// Interprets the stretch that a trace from here would have covered.
typedef struct {
    Watcher watcher;
    unsigned depth;
    uint32_t start;
} Segment;

static bool stay_in_segment(Watcher *watcher, Frame *frame) {
    const Segment *self = (Segment *)watcher;
    return interprets(frame, vm.depth > self->depth ||
                                 (vm.depth == self->depth && !ends_segment(frame, self->start)));
}

// The library that such a frame calls is interpreted with it. The user's functions are captured.
static bool runs_eagerly(const Frame *frame, const Frame *base) {
    while (!frame->is_eager && is_library(frame->code) && frame != base)
        frame = frame->caller;
    return frame->is_eager;
}

typedef struct {
    Watcher watcher;
    const Frame *base;
} EagerStretch;

static bool stay_eager(Watcher *watcher, Frame *frame) {
    return interprets(frame, runs_eagerly(frame, ((EagerStretch *)watcher)->base));
}

static RunStatus run_eagerly(Run *run) {
    EagerStretch stretch = {{stay_eager}, run->base};
    return frame_run_watched(run->base, &run->result, &stretch.watcher);
}

// A broken promise or a failed back end is no exception of the program's, so the call must not
// recover from it. Its `with` and `finally` blocks still have to run, for they restore state such
// as the grad mode. So the frames unwind under a stand-in, and the error is raised whatever they
// do.
static RunStatus abandon(Run *run) {
    Value error = error_take();
    raise_error(&BaseException, "the captured call is being abandoned");
    frame_run(run->base, &run->result);
    replace(&run->result, NULL_VALUE);
    release(error_take());
    error_restore(error);
    return RUN_FAILED;
}

static RunStatus fall_back(Run *run, FallbackReason reason) {
    events_add_fallback(reason, current_position());
    NOTIFY(fell_back, reason, vm.frame);
    if (!check_fallback_allowed(reason, run->base))
        return abandon(run);
    if (reason == FALLBACK_EXPLICIT) {
        vm.frame->is_eager = true;
        return RUN_PAUSED;
    }
    Segment segment = {{stay_in_segment}, vm.depth, vm.frame->pc};
    return frame_run_watched(run->base, &run->result, &segment.watcher);
}

// One call of the library, such as `logging.info`, may break many times. For the user it is once.
static bool repeats_break(const Run *run, const Entry *entry) {
    VEC_EACH (code, &entry->broken_codes)
        if (!is_library(as_object(*code)))
            return false;
    return run->latest_break &&
           same_place(run->latest_break->calls.items[0], entry->event->calls.items[0]);
}

// The rest of such a call would only fill the cache, as it has no tensor ops to capture.
static void leave_library(const Run *run) {
    for (Frame *frame = vm.frame; frame != run->base && is_library(frame->code) &&
                                  frame->code->source->role != ROLE_FRAMEWORK;
         frame = frame->caller)
        frame->is_eager = true;
}

static RunStatus carry_on(Run *run, const Entry *entry, EntryOutcome outcome) {
    if (outcome == ENTRY_WOULD_FINALIZE)
        return fall_back(run, FALLBACK_FINALIZER);
    if (outcome != ENTRY_RAN)
        return fall_back(run, outcome == ENTRY_FAULTED ? FALLBACK_KERNEL_FAULT : FALLBACK_UNSTABLE);
    if (entry->breaks && entry->reason == BREAK_FALLBACK)
        return fall_back(run, FALLBACK_EXPLICIT);
    if (UNLIKELY(hollow_read_hook) && entry->breaks && entry->reason == BREAK_TENSOR_SHAPE)
        hollow_read_hook("a size"); // no graph runs, so none can measure
    events.forced_breaks += entry->breaks && entry->reason == BREAK_FORCED;
    if (entry->event && !repeats_break(run, entry)) {
        run->latest_break = entry->event;
        entry->event->count++;
        events.break_count++;
        if (!check_break_allowed(entry, run->base))
            return abandon(run);
    }
    if (entry->event)
        leave_library(run);
    return step(run);
}

static EntryOutcome run_entry(Entry *entry, Measurements *known) {
    size_t deaths = noticed_deaths;
    EntryOutcome outcome = UNLIKELY(capture_options.checks_agreement)
                               ? entry_run_checked(entry, known)
                               : entry_run(entry, known);
    if (UNLIKELY(noticed_deaths != deaths))
        note_late_finalizer(entry);
    return outcome;
}

// Returns the entry that fitted, held for the caller, or NULL. `*family` is set to that of an
// entry that diverged, if any did.
static Entry *run_cached(CacheLine *line, EntryOutcome *outcome, Measurements *known,
                         uint64_t *family) {
    for (size_t i = 0; i < line->entries.count; i++) {
        // Once an entry runs, a finalizer may have cleared the cache, so the line is reordered
        // first. Taking each entry to the front as it is tried leaves the ones not yet tried in
        // order.
        Entry *entry = line->entries.items[i];
        line->entries.items[i] = line->entries.items[0];
        line->entries.items[0] = entry;
        entry->users++;
        *outcome = run_entry(entry, known);
        if (*outcome != ENTRY_MISSED && *outcome != ENTRY_DIVERGED)
            return entry;
        *family = *outcome == ENTRY_DIVERGED ? entry->family : *family;
        entry->users--;
    }
    return NULL;
}

// Whether `old` goes the same way as `new`, and would have served but for a guard of its own: one
// on something that only its branch reads.
static bool is_stale_twin(const Entry *old, const Entry *new) {
    if (!new->way || old->way != new->way || old->family != new->family)
        return false;
    Miss miss = entry_explain_miss(old);
    free(miss.source);
    free(miss.was);
    free(miss.now);
    return miss.progress < old->tape.code.count;
}

// If `made` is given, only its stale twins count. Returns whether there was a miss.
static bool record_miss(const CacheLine *line, const Entry *made) {
    CacheLine meant = {0};
    VEC_EACH (entry, &line->entries)
        if (!made || is_stale_twin(*entry, made))
            vec_push(&meant.entries, *entry);
    Miss closest = cache_explain_miss(&meant);
    vec_free(&meant.entries);
    if (!closest.source)
        return false;
    vec_push(&events.misses, closest);
    NOTIFY(missed, &closest, vm.frame);
    return true;
}

static size_t count_entries(const CacheLine *line, bool are_variants) {
    size_t count = 0;
    VEC_EACH (entry, &line->entries)
        count += (*entry)->is_variant == are_variants;
    return count;
}

// Variants may be too many to keep: n masks can be empty in 2^n ways. Then each new one displaces
// an old one, and is likely to go as soon.
static bool make_room_for_variant(CacheLine *line) {
    if (count_entries(line, true) < LIMIT_VARIANTS_PER_KEY)
        return false;
    Entry **oldest = &vec_last(&line->entries);
    while (!(*oldest)->is_variant)
        oldest--;
    Entry *displaced = *oldest;
    memmove((void *)oldest, (void *)(oldest + 1),
            (size_t)(&vec_last(&line->entries) - oldest) * sizeof(Entry *));
    line->entries.count--;
    entry_release(displaced);
    return true;
}

static bool compile(Entry *entry, bool is_fleeting) {
    char *error = NULL;
    NOTIFY(translated, entry, vm.frame);
    if (is_fleeting)
        program_compile_fleeting(entry->program);
    if (is_fleeting || program_compile(entry->program, capture_options.backend, &error)) {
        NOTIFY(compiled, entry, vm.frame);
        return true;
    }
    fail(&RuntimeError, "the %s back end failed: %s", capture_options.backend->name, error);
    free(events.backend_error);
    events.backend_error = error;
    return false;
}

static void remember(Entry *entry) {
    if (entry->serves_once)
        return;
    entry->users++;
    entry_hold_weakly(entry);
    vec_push(&cache_line(vm.frame)->entries, entry);
}

// `family` is that of an entry that diverged, or 0.
static Entry *translate_and_compile(uint64_t family) {
    static uint64_t families;
    if (!host_refresh())
        return NULL;
    if (!family)
        record_miss(cache_line(vm.frame), NULL);
    Entry *entry = translate(vm.frame);
    entry->family = family ?: ++families;
    bool is_variant = entry->is_variant = family && !record_miss(cache_line(vm.frame), entry);
    bool is_fleeting = is_variant && make_room_for_variant(cache_line(vm.frame));
    if (!compile(entry, is_fleeting)) {
        entry_release(entry);
        return NULL;
    }
    if (is_variant) {
        events.variants++;
        excuse_translation();
    } else if (!entry->breaks || entry->reason != BREAK_FALLBACK) {
        events.translations++;
        cache_translate_count++;
        if (!check_translation_allowed()) {
            entry_release(entry);
            return NULL;
        }
    }
    remember(entry);
    return entry;
}

static RunStatus advance(Run *run) {
    if (UNLIKELY(host_is_watched) && !host_refresh())
        return abandon(run);
    NOTIFY(looking_up, vm.frame);
    if (UNLIKELY(observers) && error_pending())
        return abandon(run);
    CacheLine *line = cache_line(vm.frame);
    EntryOutcome outcome = ENTRY_MISSED;
    const Frame *start = vm.frame;
    uint64_t family = 0;
    Entry *entry = run_cached(line, &outcome, &run->known, &family);
    bool is_hit = entry;
    run->known.count = 0;
    if (!entry && count_entries(line, false) >= LIMIT_ENTRIES_PER_KEY)
        return fall_back(run, FALLBACK_CACHE_FULL);
    if (!entry) {
        // The trace itself was rolled back. The first call runs the entry as any later one will.
        if (!(entry = translate_and_compile(family)))
            return abandon(run);
        is_hit = entry->is_variant;
        size_t received = exchanges_waiting();
        outcome = run_entry(entry, &run->known);
        run->known.count = 0;
        // The trace had to guess a size that other ranks decide. The next one will know it.
        if (outcome == ENTRY_DIVERGED && exchanges_waiting() > received) {
            entry_release(entry);
            return RUN_PAUSED;
        }
    }
    if (outcome == ENTRY_RAN) {
        events.hits += is_hit;
        NOTIFY(entry_ran, entry, start, is_hit);
    }
    RunStatus status = carry_on(run, entry, outcome);
    entry_release(entry);
    return status;
}

static RunStatus proceed(Run *run) {
    if (runs_eagerly(vm.frame, run->base))
        return run_eagerly(run);
    return is_between_traces(vm.frame) ? step(run) : advance(run);
}

Value capture_run(Frame *frame) {
    Run run = {frame};
    NOTIFY(call_began, frame);
    if (check_stack() && frame_push(frame))
        while (proceed(&run) == RUN_PAUSED) {
        }
    NOTIFY(call_ended, frame);
    vec_free(&run.known);
    frame_free(frame);
    return run.result;
}
