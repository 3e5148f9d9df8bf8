#include "interp/object/module.h"

#include "interp/object/class.h"
#include "interp/object/frameworks.h"
#include "interp/object/interpreter.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

Dict *module_dict(Value module) {
    return as_object(instance_dict(module));
}

void module_add(Value module, const char *name, Value value) {
    dict_set(module_dict(module), str_intern(name), value);
    release(value);
}

static const char *module_name(Value module) {
    Value name = dict_get(module_dict(module), NAME("__name__"));
    return is_str(name) ? str_text(name) : "?";
}

void module_add_functions(Value module, const NativeDef *functions) {
    const char *name = str_text(str_intern(module_name(module)));
    for (const NativeDef *def = functions; def->name; def++)
        module_add(module, def->name, native_new_in_module(def, name));
}

void module_add_type(Value module, Type *type) {
    module_add(module, type->name, retain(value_of(type)));
}

static Value module_init(const Value *args) {
    module_add(args[0], "__name__", retain(args[1]));
    module_add(args[0], "__doc__", is_null(args[2]) ? NONE : retain(args[2]));
    module_add(args[0], "__package__", NONE);
    return NONE;
}

Value module_new(Value name) {
    Value module = value_of(object_new(&module_type, 0));
    module_init((const Value[]){module, name, NONE});
    return module;
}

static Value module_get_attr(Value self, Value name) {
    if (is_overview(name) && is_framework_module_to_program(self))
        return call_library("_names", "overview", ARGS(self, name));
    if (strcmp(str_text(name), "__dict__") == 0 && !settle_deferred(instance_dict(self)))
        return NULL_VALUE;
    Value found = generic_find_attr(self, name);
    if (is_null(found) && !error_pending())
        found = find_deferred(module_dict(self), name);
    if (!is_null(found) || error_pending())
        return found;
    OWNED Value fallback = retain(dict_get(module_dict(self), NAME("__getattr__")));
    bool is_ours = ((Module *)as_object(self))->is_library;
    if (!is_null(fallback)) {
        found = call(fallback, ARGS(name));
        if (!is_null(found) || !is_ours || !error_catch(&AttributeError))
            return found;
    }
    if (is_ours && strncmp(str_text(name), "__", 2) != 0)
        return call_library(keeper_of(module_name(self)), "attribute", ARGS(self, name));
    if (strcmp(str_text(name), "__spec__") == 0)
        return call_library("importlib.util", "_spec_of", ARGS(self));
    return raise_error(&AttributeError, "module '%s' has no attribute '%s'", module_name(self),
                       str_text(name));
}

static Value module_repr(Value self) {
    Value file = dict_get(module_dict(self), NAME("__file__"));
    if (is_str(file))
        return str_printf("<module '%s' from '%s'>", module_name(self), str_text(file));
    return str_printf("<module '%s'>", module_name(self));
}

Type module_type = {
    NATIVE_TYPE("module", Module),
    .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT | TYPE_WEAKREFABLE,
    .repr = module_repr,
    .get_attr = module_get_attr,
    .methods =
        (const NativeDef[]){
            {"__new__", construct_blank, "cls, /, *args, **kwargs", PURE},
            {"__init__", module_init, "self, /, name, doc=", PURE},
            {0},
        },
};
