#include "interp/vm/frame.h"

#include "interp/object/cell.h"
#include "interp/object/hooks.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

// How deep the stack is differs between calls, so a trace must not see this error.
bool fail_too_many_frames(void) {
    return !trace_breaks(BREAK_UNROLL, "recursion") && fail_too_deep();
}

Value frame_complete(Frame *frame) {
    Value result = NULL_VALUE;
    if (check_stack() && frame_push(frame))
        frame_run(frame, &result);
    frame_free(frame);
    return result;
}

Value run_code(Value code, Value globals, Value namespace) {
    Frame *frame = frame_new(as_object(code));
    frame->slots[SLOT_FUNCTION] = function_new(code, globals);
    frame->slots[SLOT_NAMESPACE] = retain(is_null(namespace) ? globals : namespace);
    OWNED Value result = frame_complete(frame);
    if (program_hooks.ran && !is_null(result) && !program_hooks.ran(as_object(globals)))
        return NULL_VALUE;
    return take(&result);
}

Role running_role(void) {
    return vm.frame ? vm.frame->code->source->role : ROLE_COMMAND;
}

Dict *current_globals(void) {
    return vm.frame ? as_object(frame_globals(vm.frame)) : NULL;
}

Value exception_handled_by(Frame *frame) {
    for (; frame; frame = frame->caller) {
        if (frame->begins_trace && !is_tracing()) // A paused trace can load nothing.
            break;
        Value handled = frame_slot(frame, SLOT_HANDLED);
        if (is_given(handled))
            return handled;
        if (frame->begins_trace)
            return barriers->outer_exception();
    }
    return NONE;
}

Value handled_exception(void) {
    return exception_handled_by(vm.frame);
}

Position current_position(void) {
    const Frame *frame = vm.frame;
    if (!frame)
        return (Position){"", ""};
    while (frame && is_library(frame->code))
        frame = frame->caller;
    frame = frame ?: vm.frame;
    return code_position(frame->code, frame->pc);
}

static Value variable_value(Frame *frame, uint32_t variable) {
    Value value = frame_slot(frame, FIRST_VARIABLE + variable);
    bool in_cell = frame->code->bytecode->variables[variable].kind != VARIABLE_LOCAL;
    return in_cell && is_exactly(value, &cell_type) ? cell_get(as_object(value)) : value;
}

bool implicit_super_arguments(Value *class, Value *self) {
    Frame *frame = vm.frame;
    const Bytecode *bytecode = frame ? frame->code->bytecode : NULL;
    if (!bytecode || !bytecode->positional_count)
        return fail(&RuntimeError, "super(): no arguments");
    *class = NULL_VALUE;
    for (uint32_t i = 0; i < bytecode->variable_count; i++)
        if (bytecode->variables[i].kind == VARIABLE_FREE &&
            strcmp(bytecode->variables[i].name, "__class__") == 0)
            *class = variable_value(frame, i);
    if (is_null(*class))
        return fail(&RuntimeError, "super(): __class__ cell not found");
    *self = variable_value(frame, 0);
    return !is_null(*self) || fail(&RuntimeError, "super(): arg[0] deleted");
}

// As in CPython, a function has one such dict, and names that are no variables of its own stay
// there.
Value frame_locals(Frame *frame) {
    const Bytecode *bytecode = frame->code->bytecode;
    if (is_null(frame_slot(frame, SLOT_NAMESPACE)))
        frame->slots[SLOT_NAMESPACE] = dict_new();
    Value locals = frame->slots[SLOT_NAMESPACE];
    for (uint32_t i = 0; (bytecode->flags & CODE_FUNCTION) && i < bytecode->variable_count; i++) {
        Value name = frame->code->parameters.names[i], value = variable_value(frame, i);
        if (is_null(value))
            dict_delete(as_object(locals), name);
        else
            dict_set(as_object(locals), name, value);
    }
    return retain(locals);
}
