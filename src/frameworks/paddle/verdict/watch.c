#include "src/frameworks/paddle/verdict/watch.h"

#include "capture/tracer/trace.h"
#include "interp/object/error.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "src/frameworks/paddle/verdict/frames.h"
#include "src/frameworks/paddle/verdict/guards.h"
#include "src/frameworks/paddle/verdict/inference.h"
#include "src/frameworks/paddle/verdict/rules.h"
#include "src/shared/formats/places.h"

size_t failures_told;
AxesListener *axes_listener;

static ConstructListener *listeners[2]; // `check`, and the module

// The instruction that each simulated frame is in the middle of, the innermost last.
static VEC(Step) steps;

static VEC(Position) breaks; // that Sotto's own trace goes on past

static Position latest, abandoned_at;

void listen_to_constructs(ConstructListener *listener) {
    names_start();
    listeners[listeners[0] && listeners[0] != listener] = listener;
}

static void note_failure(const char *construct, Position at) {
    const PaddleRule *rule = paddle_rule(construct);
    failures_told += rule && rule->outcome != PADDLE_PASSES && strcmp(construct, CACHE_FULL) != 0;
    if (!rule || rule->outcome != PADDLE_BREAKS)
        return;
    VEC_EACH (known, &breaks)
        if (compare_positions(*known, at) == 0)
            return;
    vec_push(&breaks, at);
}

static bool fails_for_a_size(const char *construct) {
    const PaddleRule *rule = paddle_rule(construct);
    return rule && rule->outcome != PADDLE_PASSES &&
           (strstr(construct, "varying size") || strstr(construct, "symbolic ") ||
            strcmp(construct, ITERATES_OPEN_AXIS) == 0);
}

void tell_of(const char *construct, Position at) {
    TracePause pause = trace_pause();
    if (op_in_doubt && fails_for_a_size(construct))
        construct = phrase("this use of a size, after %s", op_in_doubt); // which has no rule
    Value pending = error_take(); // as when a generator is closed
    note_failure(construct, at);
    for (size_t i = 0; i < COUNT_OF(listeners) && listeners[i]; i++)
        listeners[i](construct, at);
    error_restore(pending);
    trace_continue(pause);
}

static void tell_of_all(Constructs *constructs) {
    VEC_EACH (construct, constructs)
        tell_of(*construct, current_position());
    vec_free(constructs);
}

static void drop_step(void) {
    vec_free(&vec_last(&steps).call.operands);
    steps.count--;
}

static void end_steps(Frame *frame) {
    while (steps.count && vec_last(&steps).depth >= vm.depth) {
        const Step *step = &vec_last(&steps);
        if (step->frame == frame && step->pc + 1 == frame->pc)
            infer_result(step);
        drop_step();
    }
}

static bool casts_doubt(const Constructs *constructs) {
    VEC_EACH (construct, constructs) {
        const PaddleRule *rule = paddle_rule(*construct);
        if (rule && rule->casts_doubt)
            return true;
    }
    return false;
}

static void begin_step(Frame *frame) {
    Constructs constructs = {0};
    TracePause pause = trace_pause();
    Value pending = error_take();
    Step step = read_step(frame);
    trace_continue(pause);
    guard_operands(&step);
    pause = trace_pause();
    add_constructs(&step, &constructs);
    add_constructs_of_sizes(&step, &constructs);
    step.is_in_doubt = step.is_opaque && !axes_listener && casts_doubt(&constructs);
    trace_continue(pause);
    prepare_inference(&step);
    error_restore(pending);
    tell_of_all(&constructs);
    latest = current_position();
    vec_push(&steps, step);
}

static void enter(const Step *step) {
    mark_tape(step && step->is_opaque);
    sizes_enter(step);
}

static void on_beginning(const Frame *frame) {
    breaks.count = 0;
    abandoned_at = (Position){0};
    latest = current_position();
}

// The trace is a dry run, so its frames are there to be changed.
static void on_instruction(const Frame *frame) {
    if (frame->pc == 0 && is_under_marker(frame) && !is_under_marker(frame->caller))
        tell_of("a function under paddle.jit.marker", current_position()); // which has no rule
    TracePause pause = trace_pause();
    bool is_seen = is_simulated(frame);
    trace_continue(pause);
    if (is_seen && frame->pc == 0 && steps.count && vec_last(&steps).depth < vm.depth &&
        vec_last(&steps).call.is_api) // Paddle converts its source, and this has no rule
        tell_of(phrase("your own code inside %s", vec_last(&steps).call.name), current_position());
    if (is_seen) {
        enter(NULL);
        end_steps((Frame *)frame);
        begin_step((Frame *)frame);
    }
    while (steps.count && vec_last(&steps).depth > vm.depth)
        drop_step();
    enter(steps.count ? &vec_last(&steps) : NULL);
}

static void tell_of_axes(Value v) {
    Values members = {0};
    add_members(v, &members);
    if (is_tensor(v))
        axes_listener(rank_of(v), open_axes(v));
    VEC_EACH (member, &members)
        if (is_tensor(*member) || is_tuple(*member))
            tell_of_axes(*member);
    vec_free(&members);
}

static void on_stop(void) {
    if (!vm.frame->begins_trace || current_instruction(vm.frame).opcode != OPCODE_RETURN_VALUE)
        return;
    enter(NULL);
    end_steps(vm.frame);
    if (axes_listener && !is_scouting)
        tell_of_axes(stack_item(vm.frame, 1));
    if (is_new(stack_item(vm.frame, 1))) // what it was given, it can return unseen
        guard_whole(stack_item(vm.frame, 1));
    Constructs constructs = {0};
    TracePause pause = trace_pause();
    add_kept(stack_item(vm.frame, 1), &constructs);
    trace_continue(pause);
    tell_of_all(&constructs);
}

static void on_value_needed(const char *construct) {
    tell_of(construct, current_position());
}

static void on_abandon(const BreakEvent *event) {
    abandoned_at = latest;
}

static void finish(Tape *tape) {
    while (steps.count)
        drop_step();
    keep_paddles_guards(tape);
    sizes_end();
    op_in_doubt = NULL;
}

Translation watch_translation(Frame *frame, CacheLine *line, Specialised *specialised) {
    DryRun run = {{.trace_began = on_beginning,
                   .tracing = on_instruction,
                   .trace_stopped = on_stop,
                   .trace_abandoned = on_abandon,
                   .follows_scouts = true},
                  .finish = finish};
    size_t known = specialised->count;
    sizes_begin(&run, line, specialised, on_value_needed);
    Translation made = {trace_dry(frame, &run), 1};
    made.count += breaks.count;
    made.abandoned_at = abandoned_at;
    // Paddle drops a translation that made a symbolic number constant, and runs that call eagerly.
    if (specialised->count > known) {
        entry_release(made.entry);
        made.entry = NULL;
    }
    return made;
}
