#include "src/frameworks/paddle/verdict/watch.h"

#include "capture/observer.h"
#include "interp/object/error.h"
#include "interp/object/module.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "src/frameworks/paddle/verdict/constructs.h"
#include "src/frameworks/paddle/verdict/rules.h"

static ConstructListener *listeners[2]; // `check`, and the module

static void tell(const char *construct, Position at) {
    for (size_t i = 0; i < COUNT_OF(listeners) && listeners[i]; i++)
        listeners[i](construct, at);
}

static void tell_of(void (*add)(const Frame *, Constructs *), const Frame *frame,
                    Position (*position)(const Frame *)) {
    TracePause pause = trace_pause();
    Value pending = error_take(); // as when a generator is closed
    Constructs constructs = {0};
    add(frame, &constructs);
    VEC_EACH (construct, &constructs)
        tell(*construct, position ? position(frame) : current_position());
    vec_free(&constructs);
    error_restore(pending);
    trace_continue(pause);
}

static void on_instruction(const Frame *frame) {
    tell_of(add_constructs, frame, NULL);
}

static void on_stop(void) {
    tell_of(add_constructs_of_stop, vm.frame, NULL);
}

static Position position_of_first_try(const Frame *frame) {
    return code_position(frame->code, frame->code->bytecode->handlers[0].start);
}

static void on_call(const Frame *frame) {
    tell_of(add_constructs_of_capturing, frame,
            is_library(frame->code) ? NULL : position_of_first_try);
}

void watch_constructs(ConstructListener *listener) {
    static Observer observer = {
        .call_began = on_call, .tracing = on_instruction, .trace_stopped = on_stop};
    if (!listeners[0]) {
        names_start();
        observe(&observer);
    }
    listeners[listeners[0] && listeners[0] != listener] = listener;
}

// The module

static Constructs seen;

static void remember(const char *construct, Position at) {
    VEC_EACH (each, &seen)
        if (*each == construct)
            return;
    vec_push(&seen, construct);
}

// The first call starts the record. Each returns what is new since the last, in order.
static Value take_seen(const Value *args) {
    watch_constructs(remember);
    Tuple *texts = tuple_blank(seen.count);
    for (size_t i = 0; i < seen.count; i++)
        texts->items[i] = str_from_text(seen.items[i]);
    vec_free(&seen);
    return value_of(texts);
}

// Paddle's reason for not capturing a construct, "" if it does capture it, or None if unknown.
static Value reason_against(const Value *args) {
    if (!is_str(args[0]))
        return raise_error(&TypeError, "expected a string, not %s", type_name(args[0]));
    const PaddleRule *rule = paddle_rule(str_text(args[0]));
    return rule ? str_from_text(rule->reason ?: "") : NONE;
}

static Value all_rules(const Value *args) {
    Value constructs = list_new(NULL, 0);
    for (const PaddleRule *rule = NULL; (rule = next_paddle_rule(rule));) {
        OWNED Value text = str_from_text(rule->construct);
        list_append(as_object(constructs), text);
    }
    return constructs;
}

// What constructs call a type or function of the library, or a method if `owner` is a class.
static Value name_of(const Value *args) {
    if (!is_object(args[0]))
        return raise_error(&TypeError, "expected a class or function, not %s", type_name(args[0]));
    names_start();
    const char *name =
        is_type(args[1]) ? method_name(as_object(args[1]), args[0]) : public_name(args[0]);
    return name ? str_from_text(name) : NONE;
}

void constructs_module_init(Value module) {
    static const NativeDef functions[] = {
        {"take", take_seen, "", BREAKS},
        {"reason_against", reason_against, "construct, /", BREAKS},
        {"with_rules", all_rules, "", BREAKS},
        {"name_of", name_of, "value, owner=None, /", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}
