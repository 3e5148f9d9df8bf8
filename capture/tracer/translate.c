// A trace that meets a break cannot stop there, for the instruction is half done and may be deep in
// C code. So it is abandoned and rolled back, and a second trace stops just before that
// instruction. An exception that no traced frame handles is treated in the same way.
//
// The entry keeps the guards that the first trace added during that last instruction. They are why
// it broke or raised, and a call that does not meet them may well get further.
//
// A trace that outgrows its budget is abandoned too. If a loop is to blame, the second trace stops
// after that loop's first turn, so that no vast graph is compiled for a loop that is cut anyway.
//
// A finished trace is dropped if it took a copy for a view, and the difference could show. The next
// one asks for that view's real place, or guards the strides that made it a copy. It is dropped too
// if a scout finds that it should have broken (see measures.h).
#include "capture/tracer/translate.h"

#include "capture/capture.h"
#include "capture/observer.h"
#include "capture/promises.h"
#include "capture/tracer/budget.h"
#include "capture/tracer/culprits.h"
#include "capture/tracer/inspect.h"
#include "capture/tracer/measures.h"
#include "capture/tracer/trace.h"
#include "interp/host/host.h"
#include "interp/object/error.h"
#include "interp/object/str.h"
#include "interp/tensor/hollow.h"

Trace trace;

enum { NO_STOP = -1 };

static void announce_native_call(const char *title, const NativeDef *def) {
    NOTIFY(calling_native, title, def);
}

static const Barriers trace_barriers = {
    .read_field = read_field,
    .write_field = write_field,
    .list_length = read_list_length,
    .list_item = read_list_item,
    .list_append = write_list_end,
    .dict_read = read_dict_key,
    .dict_write = write_dict_key,
    .dict_keys = read_dict_keys,
    .rewrite = rewrite_object,
    .pin = pin_value,
    .loosen = loosen_value,
    .open_tuple = open_tuple,
    .open_tensor = open_tensor,
    .shown_grad = read_shown_grad,
    .load_slot = load_slot,
    .outer_exception = load_outer_exception,
    .compared_identity = guard_identity_test,
    .call_native = announce_native_call,
};

// Why the last attempt could not go on. It outlives that attempt.
typedef struct {
    bool happened;
    BreakReason reason;
    BreakEvent *event;
    Values codes;
    char *module; // one that only needs loading
} Obstacle;

static struct {
    const DryRun *dry;
    Frame *root;
    Frame *stoppable;  // the frame of the last instruction that the outermost loop began
    int64_t steps;     // instructions begun by the outermost loop, which is the one that can stop
    int64_t all_steps; // and by those under C code too
    int64_t own_steps; // those of the user's functions, which are the same for a scout
    struct {
        int64_t step; // the own step that needs a measured number, or 0
        const char *op;
    } need;
    Measuring scout; // what the one under way is told
    int64_t stop_at;
    int64_t cut_at; // the step at which a loop is to be cut, or 0
    const char *cut_detail;
    size_t copied_views; // how many the trace may make,
    size_t exposed_view; // and the first of them that it should not have
    GuessList refuted;
    Obstacle obstacle;
    Tape abandoned; // that of the attempt before, of which this one's is the beginning
} attempt;

// Library code under an instruction is part of it: `if array:` is a branch of the user's, although
// the array's truth is written in Python.
static const Frame *blamed_frame(void) {
    const Frame *frame = vm.frame;
    while (frame != attempt.stoppable && frame != attempt.root && is_library(frame->code))
        frame = frame->caller;
    return frame;
}

static BreakReason refine(BreakReason reason) {
    Opcode opcode = current_instruction(blamed_frame()).opcode;
    bool is_branch = opcode == OPCODE_POP_JUMP_IF_FALSE || opcode == OPCODE_POP_JUMP_IF_TRUE ||
                     opcode == OPCODE_JUMP_IF_FALSE_OR_POP || opcode == OPCODE_JUMP_IF_TRUE_OR_POP;
    if (reason == BREAK_TENSOR_VALUE && is_branch)
        return BREAK_TENSOR_BRANCH;
    // At the start of a call, an iterator that some other call left behind is simply from outside.
    return reason == BREAK_SUSPENDED && trace.real->pc == 0 ? BREAK_ITERATOR : reason;
}

static bool is_reported(BreakReason reason) {
    return reason != BREAK_SUSPENDED && reason != BREAK_INTERRUPT && reason != BREAK_FORCED &&
           reason != BREAK_FALLBACK && !(reason == BREAK_TENSOR_SHAPE && hollow_read_hook);
}

static void forget_obstacle(void) {
    VEC_EACH (code, &attempt.obstacle.codes)
        release(*code);
    vec_free(&attempt.obstacle.codes);
    free(attempt.obstacle.module);
    attempt.obstacle = (Obstacle){0};
}

static const char *culprit_of(BreakReason reason, const char *detail) {
    if (reason == BREAK_TENSOR_BRANCH)
        return kind_of_needed_value(blamed_frame(), true);
    bool is_one_element =
        reason == BREAK_TENSOR_VALUE && detail && strcmp(detail, "Tensor.item") == 0;
    return (is_one_element ? kind_of_needed_value(blamed_frame(), false) : NULL) ?: detail;
}

static void note_obstacle(BreakReason reason, const char *detail) {
    forget_obstacle();
    Obstacle *obstacle = &attempt.obstacle;
    obstacle->happened = true;
    obstacle->reason = refine(reason);
    TracePause pause = trace_pause();
    if (reason == BREAK_IMPORT && is_incidental_import(detail))
        obstacle->module = xstrdup(detail);
    else if (is_reported(obstacle->reason))
        obstacle->event = events_break_here(obstacle->reason, culprit_of(obstacle->reason, detail));
    trace_continue(pause);
    for (const Frame *frame = blamed_frame(); frame != attempt.root->caller; frame = frame->caller)
        vec_push(&obstacle->codes, retain(value_of(frame->code)));
}

static bool on_break(BreakReason reason, const char *detail) {
    if (error_is_abort())
        return true;
    if (trace.dry && trace.dry->goes_past && trace.dry->goes_past(reason, detail))
        return false;
    if (is_scouting && reason == BREAK_TENSOR_SHAPE) {
        attempt.need.step = attempt.own_steps;
        attempt.need.op = str_text(str_intern(detail));
    }
    bool is_too_long = reason == BREAK_UNROLL && !(detail && strcmp(detail, "recursion") == 0);
    if (is_too_long && (attempt.cut_at = budget_step_to_cut(attempt.steps)))
        attempt.cut_detail = detail;
    else
        note_obstacle(reason, detail);
    error_begin_abort();
    return true;
}

static void watch_call(const Frame *callee) {
    const Code *code = callee->code;
    if (code->promises & PROMISE_BREAK)
        on_break(BREAK_EXPLICIT, str_text(code->name));
    else if (code->bytecode->variable_count && strcmp(code->bytecode->name, "__call__") == 0)
        guard_called_instance(callee->slots[FIRST_VARIABLE]);
}

static bool watch_nested(Watcher *self, Frame *frame) {
    bool is_affordable = budget_spend(frame, frame == attempt.stoppable ? attempt.steps : 0);
    if (attempt.all_steps == capture_options.forced_break)
        on_break(BREAK_FORCED, NULL);
    else if (!is_library(frame->code) && ++attempt.own_steps == attempt.need.step)
        on_break(BREAK_TENSOR_SHAPE, attempt.need.op);
    else if (attempt.all_steps > LIMIT_TRACE_STEPS)
        on_break(BREAK_UNROLL, "the length of its trace");
    else if (!is_affordable)
        on_break(BREAK_UNROLL, NULL);
    else if (frame->pc == 0 && frame != attempt.root)
        watch_call(frame);
    attempt.all_steps++;
    if (!error_is_abort())
        measures_watch(frame);
    if (!error_is_abort())
        NOTIFY(tracing, frame);
    return true;
}

static bool watch_outermost(Watcher *self, Frame *frame) {
    attempt.stoppable = frame;
    if (attempt.steps + 1 == attempt.cut_at) {
        note_obstacle(BREAK_UNROLL, attempt.cut_detail);
        return false;
    }
    if (attempt.steps == attempt.stop_at ||
        (frame == attempt.root && ends_segment(frame, trace.real->pc)))
        return false;
    attempt.steps++;
    return watch_nested(self, frame);
}

// The outermost library function between the user's code and the op.
static const char *current_api(void) {
    const char *api = NULL;
    for (const Frame *frame = vm.frame; frame && is_library(frame->code); frame = frame->caller)
        api = str_text(frame->code->qualified_name);
    return api;
}

// The trace runs on a copy of the frame, whose variables are loaded as they are first used.
static Frame *stand_in_for(const Frame *real) {
    Frame *root = frame_new(real->code);
    root->caller = real->caller;
    root->pc = real->pc;
    root->top = real->top;
    root->begins_trace = true;
    for (uint32_t slot = 0; slot < real->top; slot++)
        root->slots[slot] =
            slot < stack_base(real->code) ? (Value){.tag = TAG_HOLE} : retain(load_slot(slot));
    return root;
}

static void begin(const Frame *real, int64_t stop_at) {
    static const RecorderHost host = {current_position, canonical_ref, current_api, measure_node,
                                      follows_data};
    static Watcher nested = {watch_nested};
    trace = (Trace){xcalloc(1, sizeof(Entry)), cache_line(real), real, recorder_new(&host)};
    trace.dry = attempt.dry;
    trace.entry->users = 1;
    trace.entry->template.first_nan = next_nan_serial;
    trace.entry->redefinitions = class_redefinitions;
    recorder_allow_copied_views(trace.recorder, attempt.copied_views);
    recorder_check_guesses(trace.recorder, &attempt.refuted);
    trace_emit((TapeInstruction){TAPE_CONSTANT}, NULL_VALUE, NULL); // ref 0, which stands for none
    barriers = &trace_barriers;
    number_hooks = trace.dry ? &trace.dry->numbers : &symbol_hooks;
    break_hook = on_break;
    nested_watcher = &nested;
    measures_begin(is_scouting          ? attempt.scout
                   : stop_at == NO_STOP ? MEASURE_AFRESH
                                        : MEASURE_AGAIN);
    attempt.steps = attempt.all_steps = attempt.own_steps = 0;
    attempt.stop_at = stop_at;
    vm.frame = attempt.stoppable = attempt.root = stand_in_for(real);
}

// The late ones are left out: what the instruction measured is not in this graph.
static void keep_abandoned_guards(Tape *tape) {
    Tape *longer = &attempt.abandoned;
    size_t shared = tape->code.count;
    for (size_t i = shared; i < longer->code.count; i++) {
        if (longer->code.items[i].phase)
            longer->code.items[i] = (TapeInstruction){TAPE_CONSTANT, .constant = int_of(0)};
        vec_push(&tape->code, longer->code.items[i]);
        vec_push(&tape->notes, longer->notes.items[i]);
        vec_push(&trace.facts, (Fact){0});
    }
    longer->code.count = shared < longer->code.count ? shared : longer->code.count;
}

// These do not depend on the program's data.
static bool is_incidental(const Obstacle *obstacle) {
    return obstacle->happened &&
           (obstacle->reason == BREAK_FORCED || obstacle->reason == BREAK_INTERRUPT ||
            obstacle->reason == BREAK_UNROLL);
}

static void complete_entry(Entry *entry) {
    if (!is_incidental(&attempt.obstacle))
        keep_abandoned_guards(&entry->tape);
    snapshot_frames(attempt.root, &entry->effects);
    roll_back(&entry->effects);
    TemplateBuilder *builder = template_begin(&entry->template, trace.recorder, traced_ref);
    VEC_EACH (effect, &entry->effects) {
        template_absorb(builder, &effect->target);
        template_absorb(builder, &effect->key);
        template_absorb(builder, &effect->value);
    }
    template_end(builder);
    entry->program = recorder_finish(trace.recorder);
    attempt.exposed_view = recorder_exposed_view(trace.recorder);

    Obstacle *obstacle = &attempt.obstacle;
    entry->steps = attempt.steps;
    tape_order_late(&entry->tape);
    entry->way = measured_way();
    // What an import or an interrupt breaks, it breaks once. An exception may be due to the data.
    entry->serves_once =
        obstacle->happened ? obstacle->reason == BREAK_IMPORT || obstacle->reason == BREAK_INTERRUPT
                           : attempt.stop_at != NO_STOP && measured_any();
    entry->breaks = obstacle->happened;
    entry->reason = obstacle->reason;
    entry->event = obstacle->event;
    entry->broken_codes = obstacle->codes;
    obstacle->codes = (Values){0};
}

// Returns the entry if the trace stopped cleanly, and NULL otherwise.
static Entry *end(Frame *real, unsigned depth, bool stopped) {
    trace_pause();
    error_end_abort();
    release(error_take());
    Entry *entry = trace.entry;
    if (trace.dry)
        trace.dry->finish(&entry->tape);
    if (stopped && !trace.dry)
        complete_entry(entry);
    else
        roll_back(NULL);

    while (stopped && vm.frame != attempt.root) {
        Frame *frame = vm.frame;
        frame_pop();
        frame_free(frame);
    }
    vm.frame = real;
    vm.depth = depth;
    frame_free(attempt.root);
    HASH_CLEAR(hh, trace.outside);
    trace_forget_facts();
    budget_forget();
    recorder_free(trace.recorder);
    arena_free(&trace.arena);
    number_hooks = NULL;
    tape_free(&attempt.abandoned);
    if (stopped || trace.dry)
        return entry;
    attempt.abandoned = entry->tape;
    entry->tape = (Tape){0};
    entry_release(entry);
    return NULL;
}

static Entry *run_attempt(Frame *real, int64_t stop_at) {
    unsigned depth = vm.depth;
    NOTIFY(trace_began, real);
    begin(real, stop_at);
    Watcher outermost = {watch_outermost};
    Value unused;
    bool stopped = frame_run_watched(attempt.root, &unused, &outermost) == RUN_PAUSED;
    if (stopped)
        NOTIFY(trace_stopped);
    else
        NOTIFY(trace_abandoned, attempt.obstacle.event);
    return end(real, depth, stopped);
}

// Loading a module of the library, or one that was put off, is no break: it is done here, and the
// trace starts again. If it cannot be loaded, the instruction will say so when it runs eagerly.
static bool load_missing_module(void) {
    char *name = attempt.obstacle.module;
    attempt.obstacle.module = NULL;
    forget_obstacle();
    tape_free(&attempt.abandoned);
    bool is_loaded = finish_incidental_import(name) && host_refresh();
    release(error_take());
    free(name);
    return is_loaded;
}

static Entry *trace_until_stopped(Frame *frame) {
    Entry *entry;
    attempt.cut_at = 0;
    for (int64_t stop_at = NO_STOP; !(entry = run_attempt(frame, stop_at));) {
        stop_at = attempt.steps - 1;
        if (attempt.obstacle.module && load_missing_module())
            stop_at = NO_STOP;
    }
    forget_obstacle();
    return entry;
}

static Entry *trace_with_true_views(Frame *frame) {
    attempt.copied_views = SIZE_MAX;
    for (;;) {
        size_t refuted = attempt.refuted.count;
        Entry *entry = trace_until_stopped(frame);
        if (attempt.exposed_view == SIZE_MAX && attempt.refuted.count == refuted) {
            vec_free(&attempt.refuted);
            return entry;
        }
        if (attempt.exposed_view != SIZE_MAX)
            attempt.copied_views = attempt.exposed_view;
        entry_release(entry);
    }
}

// After a trace that `run` made. Returns whether a scout broke on a size, no later than that ended.
static bool send_scouts(Frame *frame, Entry *(*run)(Frame *frame)) {
    if (!measured_any_hidden())
        return false;
    int64_t own_steps = attempt.own_steps;
    is_scouting = true;
    attempt.scout = measured_any_small() ? MEASURE_LARGE : MEASURE_AGAIN;
    entry_release(run(frame));
    if (attempt.scout == MEASURE_LARGE && !attempt.need.step && attempt.own_steps < own_steps) {
        attempt.scout = MEASURE_AGAIN;
        entry_release(run(frame));
    }
    is_scouting = false;
    vec_free(&attempt.refuted);
    return attempt.need.step && attempt.need.step <= own_steps;
}

Entry *translate(Frame *frame) {
    attempt.need.step = 0;
    Entry *entry = trace_with_true_views(frame);
    if (!send_scouts(frame, trace_until_stopped))
        return entry;
    entry_release(entry);
    return trace_with_true_views(frame);
}

static Entry *run_dry(Frame *frame) {
    Entry *entry = run_attempt(frame, NO_STOP);
    while (attempt.obstacle.module && load_missing_module()) {
        entry_release(entry);
        entry = run_attempt(frame, NO_STOP);
    }
    forget_obstacle();
    return entry;
}

Entry *trace_dry(Frame *frame, DryRun *run) {
    Observer *others = observers;
    observers = &run->observer;
    attempt.dry = run;
    attempt.cut_at = attempt.need.step = 0;
    attempt.copied_views = SIZE_MAX;
    Entry *entry = run_dry(frame);
    send_scouts(frame, run_dry);
    attempt.dry = NULL;
    observers = others;
    return entry;
}
