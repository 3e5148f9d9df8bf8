// `_capture`: what `paddle.jit.sot` and `sotto` are built on.
#include "interp/object/module.h"
#include "capture/agreement/agreement.h"
#include "capture/cache.h"
#include "capture/capture.h"
#include "capture/driver/backward.h"
#include "capture/graph/profile.h"
#include "capture/marks.h"
#include "capture/observer.h"
#include "capture/promises.h"
#include "interp/host/host.h"
#include "interp/object/function.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/exchange.h"
#include "interp/vm/generator.h"

typedef struct {
    Object head;
    Value function;
    Value varying_axes; // see marks.h
    bool *is_called;    // see `captured_watch`
} Captured;

// Within a trace, a captured function is inlined like any other.
static Value captured_callee(Value value) {
    const Captured *self = as_object(value);
    if (self->is_called)
        *self->is_called = true;
    return is_tracing() ? field_get(self, &self->function) : NULL_VALUE;
}

// This holds for the captured functions that have the attribute `_obeys_switch`.
static bool is_switched_off;

static Value run_switched_off(Frame *frame) {
    events_add_fallback(FALLBACK_SWITCHED_OFF, current_position());
    if (check_uncaptured_allowed(frame->code, FALLBACK_SWITCHED_OFF))
        return frame_complete(frame);
    frame_free(frame);
    return NULL_VALUE;
}

static Value captured_call(Value value, Args args) {
    const Captured *self = as_object(value);
    Value callee = captured_callee(value);
    if (!is_null(callee))
        return call(callee, args);
    if (is_programs_worker)
        return raise_unsupported(&NotImplementedError,
                                 "a captured call in a worker process is not supported");
    Frame *frame = NULL;
    Value result = call_enter(self->function, args, &frame);
    if (frame && is_switched_off &&
        !is_null(dict_get(as_object(instance_dict(value)), NAME("_obeys_switch"))))
        return run_switched_off(frame);
    if (frame) {
        NOTIFY(wrapper_called, value, frame);
        ArgumentMarks outer = argument_marks;
        argument_marks = (ArgumentMarks){frame, self->varying_axes};
        result = capture_run(frame);
        argument_marks = outer;
        return result;
    }
    if (is_exactly(result, &generator_type)) {
        events_add_fallback(FALLBACK_GENERATOR, current_position());
        OWNED Value code = get_attr(result, NAME("gi_code"));
        if (!check_uncaptured_allowed(as_object(code), FALLBACK_GENERATOR))
            replace(&result, NULL_VALUE);
    }
    return result;
}

static Value captured_construct(const Value *args) {
    if (!is_callable(args[1]))
        return raise_error(&TypeError, "cannot capture a '%s' object, which is not callable",
                           type_name(args[1]));
    Value captured = captured_new(args[1]);
    ((Captured *)as_object(captured))->varying_axes = retain(args[2]);
    return captured;
}

// For `copy`: a deep copy of a captured layer then calls its own `forward`, not the original's.
static Value captured_reduce(const Value *args) {
    const Captured *self = as_object(args[0]);
    Value axes = field_get(self, &self->varying_axes);
    OWNED Value arguments = TUPLE(field_get(self, &self->function), is_null(axes) ? NONE : axes);
    return TUPLE(value_of(type_of(args[0])), arguments, instance_dict(args[0]));
}

static Type captured_type = {
    NATIVE_TYPE("Captured", Captured),
    .module = "_capture",
    .flags = TYPE_HAS_DICT | TYPE_WEAKREFABLE,
    .guard = GUARD_TYPE,
    .field_count = 2,
    .call = captured_call,
    .callee = captured_callee,
    .get = bind_to_instance,
    .methods =
        (const NativeDef[]){
            {"__new__", captured_construct, "cls, function, varying_axes=, /", PURE},
            {"__reduce__", captured_reduce, "self, /", PURE},
            {0},
        },
    .properties =
        (const PropertyDef[]){{FIELD_PROPERTY("dygraph_function", Captured, function)}, {0}},
};

Value captured_new(Value function) {
    Captured *captured = object_new(&captured_type, 0);
    captured->function = retain(function);
    if (is_exactly(function, &method_type))
        function = ((const Method *)as_object(function))->function;
    if (is_function(function) && !is_tracing())
        NOTIFY(wrapped, as_object(((const Function *)as_object(function))->code));
    return value_of(captured);
}

void captured_watch(Value captured, bool *is_called) {
    ((Captured *)as_object(captured))->is_called = is_called;
}

static Value in_trace(const Value *args) {
    return bool_of(is_tracing());
}

// A trace need not undo or repeat this, as no result depends on it.
static Value mark_axes(const Value *args) {
    int64_t axes;
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "expected a Tensor, not %s", type_name(args[0]));
    if (!to_int64(args[1], &axes))
        return NULL_VALUE;
    ((TensorObject *)as_object(args[0]))->marked_axes = (unsigned)axes;
    return NONE;
}

static Value break_graph(const Value *args) {
    return none_if(!trace_breaks(BREAK_EXPLICIT, NULL));
}

static Value fall_back(const Value *args) {
    return none_if(!trace_breaks(BREAK_FALLBACK, NULL));
}

static Value promise(Value code, unsigned promises) {
    if (!is_exactly(code, &code_type))
        return raise_error(&TypeError, "expected a code object, not %s", type_name(code));
    ((Code *)as_object(code))->promises |= promises;
    return NONE;
}

static Value promise_no_break(const Value *args) {
    return promise(args[0], PROMISE_NO_BREAK);
}

static Value promise_no_fallback(const Value *args) {
    return promise(args[0], PROMISE_NO_FALLBACK);
}

static Value promise_whole(const Value *args) {
    return promise(args[0], PROMISE_WHOLE);
}

static Value promise_data_flow(const Value *args) {
    return promise(args[0], PROMISE_DATA_FLOW);
}

static Value promise_opaque(const Value *args) {
    return promise(args[0], PROMISE_OPAQUE);
}

static Value promise_translations(const Value *args) {
    int64_t count;
    if (!to_int64(args[1], &count) || is_null(promise(args[0], 0)))
        return NULL_VALUE;
    promise_budget(as_object(args[0]), (size_t)count);
    return NONE;
}

static Value set_promise_error(const Value *args) {
    replace(&promise_errors[truth(args[1]) > 0 ? SOTTOS_PROMISE : FRAMEWORKS_PROMISE],
            retain(args[0]));
    return NONE;
}

// Entries that have inlined it no longer hold.
static Value promise_break(const Value *args) {
    capture_clear();
    return promise(args[0], PROMISE_BREAK);
}

static Value clear_cache(const Value *args) {
    capture_clear();
    return NONE;
}

// Returns what it was.
static Value set_option(bool *option, Value enabled) {
    bool previous = *option;
    int wanted = truth(enabled);
    if (wanted < 0)
        return NULL_VALUE;
    *option = wanted;
    return bool_of(previous);
}

static Value set_generalizes(const Value *args) {
    return set_option(&capture_options.generalizes, args[0]);
}

static Value set_switched_off(const Value *args) {
    return set_option(&is_switched_off, args[0]);
}

static Value set_strict(const Value *args) {
    return set_option(&is_strict_about_fallbacks, args[0]);
}

static Value set_checks_agreement(const Value *args) {
    return set_option(&capture_options.checks_agreement, args[0]);
}

static Value set_forced_break(const Value *args) {
    int64_t previous = capture_options.forced_break;
    return to_int64(args[0], &capture_options.forced_break) ? int_of(previous) : NULL_VALUE;
}

static Value counts(const Value *args) {
    const struct {
        const char *name;
        size_t count;
    } rows[] = {
        {"translations", events.translations},
        {"judged_translations", judged_translations ? judged_translations(NULL) : 0},
        {"hits", events.hits},
        {"variants", events.variants},
        {"breaks", events.break_count},
        {"forced_breaks", events.forced_breaks},
        {"fallbacks", events.fallbacks},
        {"backward_graphs", events.backward_graphs},
        {"backward_runs", events.backward_runs},
        {"misses", events.misses.count},
        {"kernels_compiled", capture_options.backend->kernels_compiled},
        {"cached_translations", cache_translate_count},
        {"cached_functions", cache_code_count()},
    };
    Value dict = dict_new();
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        dict_set(as_object(dict), str_intern(rows[i].name), int_of((int64_t)rows[i].count));
    return dict;
}

// Consumes the items.
static Value row_of(Args items) {
    Tuple *row = tuple_blank(items.count);
    memcpy(row->items, items.values, items.count * sizeof(Value));
    return value_of(row);
}

#define ROW(...) row_of(ARGS(__VA_ARGS__))

static Value position_row(Position at) {
    return ROW(str_from_system(at.file), int_of(at.span.line), int_of(at.span.column + 1),
               str_from_text(at.function));
}

static Value list_break_counts(const Value *args) {
    Tuple *counts = tuple_blank(events.breaks.count);
    for (size_t i = 0; i < counts->length; i++)
        counts->items[i] = int_of((int64_t)events.breaks.items[i]->count);
    return value_of(counts);
}

static Value describe_break(const Value *args) {
    int64_t index;
    if (!to_int64(args[0], &index))
        return NULL_VALUE;
    if ((uint64_t)index >= events.breaks.count)
        return raise_error(&IndexError, "there is no such break");
    const BreakEvent *event = events.breaks.items[index];
    Tuple *calls = tuple_blank(event->calls.count);
    for (size_t i = 0; i < calls->length; i++)
        calls->items[i] = position_row(event->calls.items[i]);
    return ROW(str_from_text(break_reasons[event->reason].code), str_from_system(event->detail),
               value_of(calls));
}

static Value list_misses(const Value *args) {
    int64_t first;
    if (!to_int64(args[0], &first))
        return NULL_VALUE;
    Tuple *rows = tuple_blank(
        (uint64_t)first < events.misses.count ? events.misses.count - (size_t)first : 0);
    for (size_t i = 0; i < rows->length; i++) {
        const Miss *miss = &events.misses.items[(size_t)first + i];
        rows->items[i] = ROW(str_from_system(miss->source), str_from_system(miss->was),
                             str_from_system(miss->now), position_row(miss->position));
    }
    return value_of(rows);
}

static Value list_fallbacks(const Value *args) {
    Tuple *rows = tuple_blank(events.fallback_sites.count);
    for (size_t i = 0; i < rows->length; i++) {
        const FallbackEvent *event = &events.fallback_sites.items[i];
        rows->items[i] = ROW(str_from_text(fallback_reasons[event->reason].code),
                             position_row(event->position), int_of((int64_t)event->count));
    }
    return value_of(rows);
}

static Profile profile;

static Value start_profile(const Value *args) {
    if (current_profile)
        return raise_error(&RuntimeError, "kernels are being profiled already");
    current_profile = &profile;
    return NONE;
}

static Value stop_profile(const Value *args) {
    Tuple *rows = tuple_blank(profile.count);
    for (size_t i = 0; i < rows->length; i++) {
        const KernelProfile *kernel = &profile.items[i];
        rows->items[i] = ROW(str_from_text(kernel->name), str_from_system(kernel->file),
                             int_of(kernel->line), int_of((int64_t)kernel->runs),
                             float_of(kernel->seconds), float_of(kernel->least_seconds),
                             int_of((int64_t)kernel->bytes), int_of((int64_t)kernel->operations));
    }
    profile_free(&profile);
    current_profile = NULL;
    return value_of(rows);
}

static void module_init(Value module) {
    static const NativeDef functions[] = {
        {"in_trace", in_trace, "", PURE},
        {"mark_axes", mark_axes, "x, axes, /", PURE},
        {"break_graph", break_graph, "", PURE},
        {"fall_back", fall_back, "", PURE},
        {"promise_no_break", promise_no_break, "code, /", BREAKS},
        {"promise_no_fallback", promise_no_fallback, "code, /", BREAKS},
        {"promise_whole", promise_whole, "code, /", BREAKS},
        {"promise_budget", promise_translations, "code, count, /", BREAKS},
        {"promise_data_flow", promise_data_flow, "code, /", BREAKS},
        {"promise_opaque", promise_opaque, "code, /", BREAKS},
        {"promise_break", promise_break, "code, /", BREAKS},
        {"set_promise_error", set_promise_error, "cls, /, is_sottos", BREAKS},
        {"clear_cache", clear_cache, "", BREAKS},
        {"set_generalizes", set_generalizes, "enabled, /", BREAKS},
        {"set_switched_off", set_switched_off, "is_off, /", BREAKS},
        {"set_strict", set_strict, "enabled, /", BREAKS},
        {"set_checks_agreement", set_checks_agreement, "enabled, /", BREAKS},
        {"set_forced_break", set_forced_break, "instruction, /", BREAKS},
        {"counts", counts, "", BREAKS},
        {"break_counts", list_break_counts, "", BREAKS},
        {"describe_break", describe_break, "index, /", BREAKS},
        {"misses", list_misses, "first, /", BREAKS},
        {"fallbacks", list_fallbacks, "", BREAKS},
        {"start_profile", start_profile, "", BREAKS},
        {"stop_profile", stop_profile, "", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
    module_add_type(module, &captured_type);
}

void capture_start(void) {
    register_module("_capture", module_init);
    stretch_hook = backward_run;
    unequal_exchange_hook = note_unequal_exchange;
}

void capture_clear(void) {
    backward_cache_clear();
    cache_clear();
    NOTIFY(cache_cleared);
}
