#include "src/frameworks/paddle/verdict/entering.h"
#include "src/frameworks/paddle/verdict/frames.h"
#include "src/frameworks/paddle/verdict/rules.h"

#include "interp/object/class.h"
#include "interp/object/str.h"
#include "src/frameworks/paddle/verdict/watch.h"

// As in `m.f(x)`, where the class of `m` has the captured function itself.
static Value instance_bound_to(Value captured, const Frame *frame) {
    Value first = frame->code->bytecode->positional_count ? frame->slots[FIRST_VARIABLE] : NONE;
    Value member = type_lookup(type_of(first), frame->code->name);
    return is_object(member) && as_object(member) == as_object(captured) ? first : NULL_VALUE;
}

static void tell_of_to_static(Value captured, const Frame *frame, Position at) {
    Value function = peek_attribute(captured, NAME("__wrapped__"));
    bool is_method = is_exactly(function, &method_type);
    Value self = is_method ? ((const Method *)as_object(function))->self
                           : instance_bound_to(captured, frame);
    if (!is_null(self) && !derives_from(type_of(self), "paddle.nn.Layer"))
        tell_of("capture a method of a plain class", at);
    else if (!is_null(function) && is_class(type_of(function)))
        tell_of("capture a callable object", at);
    int rest = frame->code->parameters.varargs;
    if (rest != NO_PARAMETER && !is_library(frame->code) &&
        as_tuple(frame->slots[FIRST_VARIABLE + rest])->length)
        tell_of("capture a call that fills *args", at);
}

// Many of the library's layers share one `forward`, so a layer goes by its class.
static const char *name_of_captured(const Frame *frame) {
    Value function = frame->slots[SLOT_FUNCTION];
    const char *wrapper = wrapper_name(function);
    if (wrapper)
        return phrase("a function under %s", wrapper);
    Value self = frame->code->variable_count ? frame->slots[FIRST_VARIABLE] : NULL_VALUE;
    Type *type = is_object(self) ? type_of(self) : &object_type;
    if (!derives_from(type, "paddle.nn.Layer"))
        return public_name(function);
    Value forward = type_lookup(library_ancestor(type), NAME("forward"));
    if (is_function(forward) && code_of_function(forward) == frame->code)
        return public_name(value_of(library_ancestor(type)));
    return method_name(type, function) ?: public_name(function);
}

// Only `to_static` is particular about what it is given, and it alone notes `_full_graph`.
bool tell_of_capturing(Value captured, const Frame *frame) {
    const Bytecode *code = frame->code->bytecode;
    Position at = is_library(frame->code) ? current_position() : code_position(frame->code, 0);
    Value full_graph = peek_attribute(captured, NAME("_full_graph"));
    if (is_bool(full_graph))
        tell_of_to_static(captured, frame, at);
    if (is_bool(full_graph) && bool_value(full_graph)) {
        tell_of(FULL_GRAPH, at);
        return false;
    }
    for (uint32_t i = 0; i < code->variable_count; i++)
        if (raises_key_error(frame->slots[FIRST_VARIABLE + i]))
            tell_of(RAISES_KEY_ERROR, at);
    if (is_library(frame->code))
        tell_of(phrase("capture %s", name_of_captured(frame)), at);
    else if (code->handler_count && !relayed_call(frame->code))
        tell_of(SKIPPED, code_position(frame->code, code->handlers[0].start));
    return true;
}
