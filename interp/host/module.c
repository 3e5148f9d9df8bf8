#include "interp/host/module.h"

#include "interp/host/descriptors.h"
#include "interp/host/process.h"
#include "interp/object/bytes.h"
#include "interp/object/exception.h"
#include "interp/object/heap.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/tensor/apply.h"
#include "interp/vm/steps.h"

#define SOTTOS_SIDE "_bridge.in_sotto.side"

extern const LibraryFile bridge_library[];

bool host_is_watched;
static bool is_connected, has_crossed;

// Starting.

static Value bridge_sources(void) {
    OWNED Value sources = dict_new();
    for (const LibraryFile *file = bridge_library; file->path; file++) {
        OWNED Value text = str_new(file->source, file->size);
        dict_set(as_object(sources), str_intern(file->path), text);
    }
    OWNED Value items = call_method(sources, NAME("items"), NO_ARGS);
    return tuple_from_iterable(items);
}

// None, or why there is no Python.
static Value start(const Value *args) {
    int answer = process_start();
    if (answer <= 0)
        return answer ? NULL_VALUE : str_from_system(process_absence());
    OWNED Value sources = is_connected ? NULL_VALUE : bridge_sources();
    OWNED Value reply = is_connected ? NONE : process_exchange(sources);
    is_connected = !is_null(reply);
    return none_if(is_connected);
}

static Value exchange(const Value *args) {
    return process_exchange(args[0]);
}

// Crossing. The bridge's own code must not be stopped halfway through a message, so while it runs,
// Ctrl-C waits and there is room for its calls. Nor are its steps any of the program's breaks.

typedef struct {
    bool is_in_bridge;
    unsigned depth_limit;
    void (*eager_break_hook)(BreakReason, const char *);
} Mode;

static Mode programs_mode;

static Mode switch_to(Mode mode) {
    Mode previous = {keyboard_is_held, vm.depth_limit, eager_break_hook};
    keyboard_is_held = mode.is_in_bridge;
    vm.depth_limit = mode.depth_limit;
    eager_break_hook = mode.eager_break_hook;
    return previous;
}

static Value call_in_bridge(Value function, Args args) {
    enum { ROOM = 10000 };
    Mode outer = programs_mode, previous = switch_to((Mode){true, vm.depth + ROOM});
    if (!previous.is_in_bridge)
        programs_mode = previous;
    Value result = call(function, args);
    switch_to(previous.is_in_bridge ? previous : programs_mode);
    programs_mode = outer;
    return result;
}

static Args args_in(Value tuple) {
    return (Args){as_tuple(tuple)->items, as_tuple(tuple)->length};
}

// An interpreted stretch counts what would have broken a trace, and a read might not have.
static Value cross(const Value *args) {
    const char *title = str_text(args[0]), *outer_errand = process_errand;
    if ((break_hook || !bool_value(args[1])) && trace_breaks(BREAK_HOST_CALL, title))
        return NULL_VALUE;
    process_errand = title;
    has_crossed = true;
    Value result = call_in_bridge(args[2], args_in(args[3]));
    process_errand = outer_errand;
    return result;
}

// Runs the program's code for the host.
static Value perform(const Value *args) {
    Mode bridges = switch_to(programs_mode);
    Value result = call(args[0], args_in(args[1]));
    programs_mode = switch_to(bridges);
    has_crossed = true;
    return result;
}

static Value is_idle(const Value *args) {
    return bool_of(!is_tracing() && !keyboard_is_held && is_connected && process_is_running());
}

static Value is_worker(const Value *args) {
    return bool_of(is_programs_worker);
}

// Traces.

static Value tracing(const Value *args) {
    return bool_of(is_tracing());
}

// Calls a function behind the back of the trace, which learns nothing of its arguments. Whatever it
// leaves for the trace to read, `host_refresh` keeps true.
static Value watch(const Value *args) {
    const Tuple *given = as_tuple(args[1]);
    Value *values = xcalloc(given->length, sizeof *values), function = pinned(args[0]);
    for (size_t i = 0; i < given->length; i++) {
        values[i] = given->items[i];
        values[i].ref = 0;
    }
    TracePause pause = trace_pause();
    const RecorderHooks *recorder = recorder_hooks;
    Frame *frame = vm.frame;
    bool collects = collector_enabled;
    recorder_hooks = NULL;
    vm.frame = NULL;
    collector_enabled = false;
    Value result = call_in_bridge(function, (Args){values, given->length});
    collector_enabled = collects;
    vm.frame = frame;
    recorder_hooks = recorder;
    trace_continue(pause);
    free(values);
    host_is_watched = true;
    return result;
}

bool host_refresh(void) {
    if (!is_connected || !process_is_running())
        return true;
    OWNED Value refresh = import_attribute("_bridge.reads", "refresh");
    OWNED Value result =
        is_null(refresh) ? NULL_VALUE : call_in_bridge(refresh, ARGS(bool_of(has_crossed)));
    has_crossed = is_null(result);
    return !is_null(result);
}

void host_finish(void) {
    if (is_connected && process_is_running())
        release(call_library(SOTTOS_SIDE, "finish", NO_ARGS));
    report_ignored_error("the host's exit functions");
}

// Callers.

static bool is_bridges(const Frame *frame) {
    return frame->code->source->role == ROLE_BRIDGE;
}

static int64_t height_of(const Frame *frame) {
    int64_t height = 0;
    for (; frame; frame = frame->caller)
        height++;
    return height;
}

// The innermost frames that the host has yet to see: those since it last called back. Each has five
// fields, which end in NULs: its height in the stack, line, file, function and module. If there are
// too many, one of height 0 stands for the rest.
static Value callers(const Value *args) {
    enum { MOST = 48 };
    Frame *frame = vm.frame;
    while (frame && is_bridges(frame))
        frame = frame->caller;
    Buffer text = {0};
    int64_t top = height_of(frame);
    for (int64_t at = top; frame && !is_bridges(frame) && at > top - MOST; frame = frame->caller) {
        Value module = dict_get(as_object(frame_globals(frame)), NAME("__name__"));
        uint32_t line = code_position(frame->code, frame->pc).span.line;
        buffer_printf(&text, "%u%c%u%c", (unsigned)at--, 0, line, 0);
        const char *names[] = {frame->code->source->path, str_text(frame->code->name),
                               is_str(module) ? str_text(module) : ""};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            buffer_add(&text, names[i], strlen(names[i]) + 1);
    }
    static const char rest[] = "0\0"
                               "0\0"
                               "<outer frames>\0"
                               "<outer frames>\0";
    if (frame && !is_bridges(frame))
        buffer_add(&text, rest, sizeof rest);
    return bytes_from_buffer(&text);
}

// The frame at that height and its function, or None.
static Value caller_at(const Value *args) {
    Frame *frame = vm.frame;
    for (int64_t height = height_of(frame); frame && height != args[0].raw.i; height--)
        frame = frame->caller;
    OWNED Value object = frame_object(frame);
    return frame ? TUPLE(object, frame_slot(frame, SLOT_FUNCTION)) : NONE;
}

// Objects.

static Value dict_of_proxy(const Value *args) {
    Value dict = instance_dict(args[0]);
    return is_null(dict) ? dict_new() : retain(dict);
}

static Value mark_mirror(const Value *args) {
    ((Type *)as_object(args[0]))->flags |= TYPE_PROXY;
    return NONE;
}

// `proxy.__class__`: what `type(proxy)` would give to the code that has called the bridge.
static Value class_for_caller(const Value *args) {
    const Frame *frame = vm.frame;
    while (frame->caller && frame->code->source->role == ROLE_BRIDGE)
        frame = frame->caller;
    return apparent_type(args[0], frame->code->source->role == ROLE_USER);
}

static Value references(const Value *args) {
    return int_of(((const Object *)as_object(args[0]))->refs);
}

static Value same_items(const Value *args) {
    const Tuple *these = as_tuple(args[0]), *those = as_tuple(args[1]);
    bool same = these->length == those->length;
    for (size_t i = 0; same && i < these->length; i++)
        same = these->items[i].tag == those->items[i].tag &&
               (is_none(these->items[i]) || these->items[i].raw.i == those->items[i].raw.i);
    return bool_of(same);
}

static Value foreign_code(const Value *args) {
    return code_elsewhere(str_text(args[0]), (uint32_t)args[1].raw.i, str_text(args[2]));
}

static Value add_frame(const Value *args) {
    exception_add_frame(args[0], as_object(args[1]), 0);
    return NONE;
}

static Value mark_unsupported(const Value *args) {
    SET_EXCEPTION_FIELD(args[0], is_unsupported, bool_of(true));
    return NONE;
}

static Value has_descriptor(const Value *args) {
    int64_t number = args[0].tag == TAG_INT ? args[0].raw.i : 0;
    return bool_of(is_connected && number > 2 && number < LOWEST_SHARED_DESCRIPTOR);
}

static Value proxy_test(const Value *args) {
    return bool_of(is_proxy(args[0]));
}

static Value from_module(const Value *args) {
    return import_from(args[0], args[1]);
}

static Value is_programs(const Value *args) {
    return bool_of(is_program_module(str_text(args[0])));
}

static void host_module_init(Value module) {
    static const NativeDef functions[] = {
        {"start", start, ""},
        {"exchange", exchange, "message, /"},
        {"cross", cross, "title, is_read, function, /, *args", PURE},
        {"perform", perform, "function, /, *args"},
        {"is_idle", is_idle, "", PURE},
        {"is_tracing", tracing, "", PURE},
        {"watch", watch, "function, /, *args", PURE},
        {"is_worker", is_worker, ""},
        {"callers", callers, ""},
        {"caller_at", caller_at, "height, /"},
        {"own_dict", dict_of_proxy, "proxy, /", PURE},
        {"mark_mirror", mark_mirror, "cls, /"},
        {"class_for_caller", class_for_caller, "proxy, /", PURE},
        {"references", references, "value, /"},
        {"same_items", same_items, "these, those, /"},
        {"foreign_code", foreign_code, "file, line, name, /"},
        {"add_frame", add_frame, "error, code, /"},
        {"mark_unsupported", mark_unsupported, "error, /"},
        {"has_descriptor", has_descriptor, "file, /"},
        {"is_proxy", proxy_test, "value, /", PURE},
        {"import_from", from_module, "module, name, /"},
        {"is_program_module", is_programs, "name, /"},
        {0},
    };
    module_add_functions(module, functions);
    module_add_functions(module, host_array_functions);
}

void add_host_modules(void) {
    register_module("_host", host_module_init);
    register_module("_workers", workers_module_init);
    library_add(bridge_library, ROLE_BRIDGE);
}
