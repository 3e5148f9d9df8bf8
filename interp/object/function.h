// Functions written in Python, and methods: callables bound to their first argument.
#pragma once

#include "interp/object/code.h"

// Read the fields with `field_get`. A trace guards a function by its code, and loads the rest as it
// is used, so closures made afresh on each call share one translation.
typedef struct {
    Object head;
    Value code, globals, closure, defaults, keyword_defaults, annotations;
    Value name, qualified_name, module, docstring;
    Value builtins; // what `__builtins__` was in the globals when it was made, if anything
} Function;

typedef struct {
    Object head;
    Value function, self;
} Method;

extern Type function_type, method_type, slot_wrapper_type;

static inline bool is_function(Value v) {
    return is_exactly(v, &function_type);
}

Value function_new(Value code, Value globals);
Value method_new(Value function, Value self);

// The `get` slot of callables that bind to an instance.
Value bind_to_instance(Value callable, Value instance, Value owner);

// Whether reading `attribute` from an instance would just bind it, so a call need not.
static inline bool binds_like_function(Value attribute) {
    if (!is_function(attribute))
        return type_of(attribute)->get == bind_to_instance;
    const Function *function = as_object(attribute);
    return !((const Code *)as_object(field_get(function, &function->code)))->is_builtin;
}

// Calls `callable` with `self` before the arguments (vm/call.c).
Value call_with_self(Value callable, Value self, Args args);

// Reads a type's attribute for an instance, through its `__get__` if it has one.
Value descriptor_get(Value attribute, Value instance, Value owner);

// Whether there is a `callback`, and it is not one of the bridge's. This passes no barrier.
bool is_programs_callback(Value callback);
