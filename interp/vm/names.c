// Variables that are not simply a slot: globals, names in a namespace, and cells.
#include "interp/object/cell.h"
#include "interp/object/function.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/steps.h"

static bool fail_undefined(Value name) {
    static const char *const lacking[] = {"BaseExceptionGroup", "ExceptionGroup", "__builtins__",
                                          "__loader__", "__spec__"};
    for (size_t i = 0; i < COUNT_OF(lacking); i++)
        if (strcmp(str_text(name), lacking[i]) == 0)
            return !is_null(raise_unsupported(&NameError, "%s is not supported", lacking[i]));
    return fail(&NameError, "name '%s' is not defined", str_text(name));
}

// The globals given to `eval` may bring builtins of their own, or None for none.
static Value find_builtin(Dict *globals, Value name) {
    Value builtins = dict_get(globals, NAME("__builtins__"));
    if (is_null(builtins))
        builtins = vm.builtins;
    else if (is_a(builtins, &module_type))
        builtins = instance_dict(builtins);
    return is_dict(builtins) ? dict_get(as_object(builtins), name) : NULL_VALUE;
}

Value load_global(Frame *frame, Value name) {
    Dict *globals = as_object(frame_globals(frame));
    Value value = dict_get(globals, name);
    if (is_null(value))
        value = find_builtin(globals, name);
    if (is_null(value))
        fail_undefined(name);
    return retain(value);
}

bool store_global(Frame *frame, Value name, Value value) {
    Dict *globals = as_object(frame_globals(frame));
    if (!is_null(value))
        return dict_set(globals, name, value);
    return dict_delete(globals, name) > 0 || fail_undefined(name);
}

// Null with no exception pending if the name is absent.
static Value find_in_namespace(Frame *frame, Value name) {
    Value namespace = frame_slot(frame, SLOT_NAMESPACE);
    if (is_exactly(namespace, &dict_type))
        return retain(dict_get(as_object(namespace), name));
    Value value = get_item(namespace, name);
    error_catch(&KeyError);
    return value;
}

Value load_name(Frame *frame, Value name) {
    Value value = find_in_namespace(frame, name);
    return is_null(value) && !error_pending() ? load_global(frame, name) : value;
}

bool store_name(Frame *frame, Value name, Value value) {
    return set_item(frame_slot(frame, SLOT_NAMESPACE), name, value) ||
           (is_null(value) && error_catch(&KeyError) && fail_undefined(name));
}

bool set_up_annotations(Frame *frame) {
    OWNED Value annotations = find_in_namespace(frame, NAME("__annotations__"));
    if (!is_null(annotations) || error_pending())
        return !is_null(annotations);
    annotations = dict_new();
    return store_name(frame, NAME("__annotations__"), annotations);
}

Value raise_unbound(const Frame *frame, uint32_t variable) {
    const Variable *unbound = &frame->code->bytecode->variables[variable];
    if (unbound->kind == VARIABLE_FREE)
        return raise_error(&NameError,
                           "cannot access free variable '%s' where it is not associated with a "
                           "value in enclosing scope",
                           unbound->name);
    return raise_error(&UnboundLocalError,
                       "cannot access local variable '%s' where it is not associated with a value",
                       unbound->name);
}

static Cell *cell_of(Frame *frame, uint32_t variable) {
    return as_object(frame_slot(frame, FIRST_VARIABLE + variable));
}

Value load_cell(Frame *frame, uint32_t variable) {
    Value value = cell_get(cell_of(frame, variable));
    return is_null(value) ? raise_unbound(frame, variable) : retain(value);
}

Value load_class_cell(Frame *frame, uint32_t variable) {
    Value value = find_in_namespace(frame, frame->code->parameters.names[variable]);
    return is_null(value) && !error_pending() ? load_cell(frame, variable) : value;
}

bool store_cell(Frame *frame, uint32_t variable, Value value) {
    Cell *cell = cell_of(frame, variable);
    if (is_null(value) && is_null(cell_get(cell)))
        return !is_null(raise_unbound(frame, variable));
    cell_set(cell, value);
    return true;
}

void copy_free_variables(Frame *frame, uint32_t count) {
    const Function *function = as_object(frame_slot(frame, SLOT_FUNCTION));
    const Tuple *closure = as_tuple(field_get(function, &function->closure));
    for (uint32_t i = 0; i < count; i++)
        frame->slots[stack_base(frame->code) - count + i] = retain(closure->items[i]);
}
