// `_dynamo`: what the rules cannot do in Python. `lib/_dynamo.pyi` describes each function.
#include "interp/object/module.h"
#include "capture/tracer/inspect.h"
#include "capture/tracer/measures.h"
#include "capture/tracer/trace.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/bindings/bindings.h"
#include "src/frameworks/common/judging/names.h"
#include "src/frameworks/common/judging/peek.h"
#include "src/frameworks/torch/verdict/cache.h"
#include "src/frameworks/torch/verdict/guards.h"
#include "src/frameworks/torch/verdict/verdict.h"
#include "src/frameworks/torch/verdict/watch.h"

static Value judge_strict(const Value *args) {
    return bool_of(dynamo_judge_strict());
}

static Value count_all(const Value *args) {
    return bool_of(dynamo_count_all());
}

static Value set_errors_on_break(const Value *args) {
    bool was = errors_on_break;
    errors_on_break = is_bool(args[0]) && bool_value(args[0]);
    dynamo_judge_strict();
    return bool_of(was);
}

static Value call_eagerly(const Value *args) {
    if (trace_breaks(BREAK_EXPLICIT, "torch.compiler.disable"))
        return NULL_VALUE;
    EagerCall outer = eager_call;
    __auto_type listener = eager_break_hook;
    eager_break_hook = NULL;
    eager_call = (EagerCall){0};
    Value result = call(args[0], NO_ARGS);
    eager_call = outer;
    eager_break_hook = listener;
    return result;
}

// The rest is only for a dry run.

static bool is_dry(void) {
    return (is_tracing() && trace.dry) || fail(&RuntimeError, "only a rule may call this");
}

static const char *interned(Value text) {
    TracePause pause = trace_pause();
    const char *found = phrase("%s", is_str(text) ? peek_text(text) : "");
    trace_continue(pause);
    return found;
}

static Value breaks(const Value *args) {
    if (is_dry())
        note_break(interned(args[0]), interned(args[1]), current_position());
    return none_if(!error_pending());
}

static Value unknown(const Value *args) {
    if (is_dry())
        note_unknown(interned(args[0]), current_position());
    return none_if(!error_pending());
}

static Value needs_value(const Value *args) {
    if (is_dry())
        note_unbacked_need();
    return none_if(!error_pending());
}

static Value passes(const Value *args) {
    note_passed(current_position());
    return NONE;
}

static Value unguarded(const Value *args) {
    note_unguarded();
    return NONE;
}

static Value captures_scalars(const Value *args) {
    return bool_of(current_settings.is_full || current_settings.captures_scalars);
}

static Value captures_shapes(const Value *args) {
    return bool_of(current_settings.is_full || current_settings.captures_shapes);
}

static Value has_symbols(const Value *args) {
    return bool_of(has_backed_symbols);
}

static Value was_made(const Value *args) {
    return bool_of(is_new(args[0]));
}

static Value is_programs(const Value *args) {
    if (is_exactly(args[0], &code_type))
        return bool_of(!is_library(as_object(args[0])));
    TracePause pause = trace_pause();
    bool is = is_type(args[0]) ? library_ancestor(as_object(args[0])) != as_object(args[0])
                               : is_user_function(args[0]);
    trace_continue(pause);
    return bool_of(is);
}

static Value name_of(const Value *args) {
    if (!is_object(args[0]))
        return NONE;
    TracePause pause = trace_pause();
    const char *name =
        is_type(args[1]) ? method_name(as_object(args[1]), args[0]) : public_name(args[0]);
    trace_continue(pause);
    return name ? str_from_text(name) : NONE;
}

static Value share_elements(const Value *args) {
    return bool_of(is_tensor(args[0]) && is_tensor(args[1]) &&
                   as_tensor(args[0])->storage == as_tensor(args[1])->storage);
}

// Numbers

static bool is_number_or_bool(Value v) {
    return is_number(v) || is_bool(v);
}

static Value symbol_of(const Value *args) {
    Ref ref = is_number_or_bool(args[0]) ? args[0].ref : 0;
    return int_of(ref && phase_of(ref) ? ref : 0);
}

static Value is_backed(const Value *args) {
    Ref ref = is_number(args[0]) ? args[0].ref : 0;
    return bool_of(ref && !phase_of(ref) && fact(ref)->varies);
}

static Value measured(const Value *args) {
    return is_dry() ? int_of((int64_t)measured_count()) : NULL_VALUE;
}

static Value plain(const Value *args) {
    Value v = retain(args[0]);
    v.ref = is_number_or_bool(v) && phase_of(v.ref) ? 0 : v.ref;
    return v;
}

// No tape runs what follows from a measurement, so any instruction will do.
static Value derived(const Value *args) {
    Value v = args[0];
    if (!is_number_or_bool(v) || !is_number_or_bool(args[1]) || !phase_of(args[1].ref))
        return retain(v);
    TapeInstruction mark = {TAPE_BINARY, args[1].ref, .number = (int64_t)traced_tape()->code.count};
    v.ref = emit_symbolic(mark, is_bool(v) ? number_of_int(bool_value(v)) : as_number(v), false);
    return v;
}

static Value unbacked(const Value *args) {
    Number element;
    if (!is_dry() || !(is_tensor(args[0]) || fail(&TypeError, "expected a Tensor")))
        return NULL_VALUE;
    return recorder_hooks->measure("Tensor.item", as_tensor(args[0]), &element)
               ? value_of_number(element)
               : raise_tensor_error();
}

void dynamo_module_init(Value module) {
    static const NativeDef functions[] = {
        {"judge_strict", judge_strict, "", PURE},
        {"count_all", count_all, "", BREAKS},
        {"set_errors_on_break", set_errors_on_break, "errors, /", BREAKS},
        {"call_eagerly", call_eagerly, "function, /", PURE},
        {"breaks", breaks, "message, fix, /", PURE},
        {"unknown", unknown, "what, /", PURE},
        {"needs_value", needs_value, "", PURE},
        {"passes", passes, "", PURE},
        {"unguarded", unguarded, "", PURE},
        {"captures_scalars", captures_scalars, "", PURE},
        {"captures_shapes", captures_shapes, "", PURE},
        {"has_symbols", has_symbols, "", PURE},
        {"is_new", was_made, "value, /", PURE},
        {"is_programs", is_programs, "value, /", PURE},
        {"name_of", name_of, "value, owner=None, /", PURE},
        {"share_elements", share_elements, "a, b, /", PURE},
        {"symbol_of", symbol_of, "value, /", PURE},
        {"is_backed", is_backed, "value, /", PURE},
        {"measured", measured, "", PURE},
        {"plain", plain, "value, /", PURE},
        {"derived", derived, "value, source, /", PURE},
        {"unbacked", unbacked, "scalar, /", GRAPH_OP},
        {0},
    };
    module_add_functions(module, functions);
}
