// Modules.
#pragma once

#include "interp/object/dict.h"
#include "interp/object/native.h"

typedef struct {
    Object head;
    bool is_library; // Sotto's own, so an attribute that it lacks is unsupported
} Module;

extern Type module_type;

Value module_new(Value name);

// Lends the module's globals.
Dict *module_dict(Value module);

// Consumes `value`.
void module_add(Value module, const char *name, Value value);

// `functions` ends with an all-zero row.
void module_add_functions(Value module, const NativeDef *functions);
void module_add_type(Value module, Type *type);
