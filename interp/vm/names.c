// Variables that are not simply a slot: globals, names in a namespace, and cells.
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/deferred.h"
#include "interp/vm/search.h"
#include "interp/vm/steps.h"

static bool fail_undefined(Value name) {
    static const char *const lacking[] = {"BaseExceptionGroup", "ExceptionGroup", "__builtins__",
                                          "__loader__", "__spec__"};
    for (size_t i = 0; i < COUNT_OF(lacking); i++)
        if (strcmp(str_text(name), lacking[i]) == 0)
            return !is_null(raise_unsupported(&NameError, "%s is not supported", lacking[i]));
    return fail(&NameError, "name '%s' is not defined", str_text(name));
}

Value load_missing_global(Dict *globals, Value name) {
    Value value = find_deferred(globals, name);
    Value module_name = dict_get(globals, NAME("__name__"));
    if (strcmp(str_text(name), "__spec__") == 0 && is_str(module_name) &&
        !is_null(loaded_module(module_name)))
        return get_attr(loaded_module(module_name), name);
    if (is_null(value) && !error_pending())
        fail_undefined(name);
    return value;
}

// The globals given to `eval` may bring builtins of their own, or None for none.
Value builtins_chosen_by(Value choice) {
    Value builtins = is_a(choice, &module_type) ? instance_dict(choice) : choice;
    return is_dict(builtins) ? builtins : NULL_VALUE;
}

Value load_build_class(Frame *frame) {
    return load_global(frame, NAME("__build_class__"), &(NameCache){0});
}

bool store_global(Frame *frame, Value name, Value value, NameCache *cache) {
    Dict *globals = as_object(frame_globals(frame));
    if (UNLIKELY(is_exactly(value, deferred_class)))
        return bind_deferred(frame, name, value);
    if (!is_null(value))
        return dict_set_hinted(globals, name, value, &cache->in_globals);
    bool was_deferred = forget_deferred(globals, name);
    return dict_delete(globals, name) > 0 || was_deferred || fail_undefined(name);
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

static bool keeps_names_in_globals(Frame *frame) {
    Value namespace = frame->slots[SLOT_NAMESPACE];
    return !is_tracing() && is_exactly(namespace, &dict_type) &&
           as_object(namespace) == as_object(frame_globals(frame));
}

Value load_name(Frame *frame, Value name, NameCache *cache) {
    Value value = keeps_names_in_globals(frame) ? NULL_VALUE : find_in_namespace(frame, name);
    return is_null(value) && !error_pending() ? load_global(frame, name, cache) : value;
}

bool store_name(Frame *frame, Value name, Value value, NameCache *cache) {
    if (cache && keeps_names_in_globals(frame))
        return store_global(frame, name, value, cache);
    return set_item(frame_slot(frame, SLOT_NAMESPACE), name, value) ||
           (is_null(value) && error_catch(&KeyError) && fail_undefined(name));
}

bool set_up_annotations(Frame *frame) {
    OWNED Value annotations = find_in_namespace(frame, NAME("__annotations__"));
    if (!is_null(annotations) || error_pending())
        return !is_null(annotations);
    annotations = dict_new();
    return store_name(frame, NAME("__annotations__"), annotations, NULL);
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
