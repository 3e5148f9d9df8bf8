#include "interp/object/function.h"

#include "interp/object/cell.h"
#include "interp/object/dict.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

Value function_new(Value code_value, Value globals) {
    Code *code = as_object(code_value);
    Function *function = object_new(&function_type, 0);
    function->code = retain(code_value);
    function->globals = retain(globals);
    function->builtins =
        retain(dict_get_hinted(as_object(globals), NAME("__builtins__"), &code->builtins_hint));
    function->name = retain(code->name);
    function->qualified_name = retain(code->qualified_name);
    function->docstring = retain(code->docstring);
    return value_of(function);
}

bool is_programs_callback(Value callback) {
    if (!is_function(callback))
        return !is_null(callback);
    const Code *code = as_object(((const Function *)as_object(callback))->code);
    return code->source->role != ROLE_BRIDGE;
}

Value bind_to_instance(Value callable, Value instance, Value owner) {
    return is_null(instance) ? retain(callable) : method_new(callable, instance);
}

static Value function_get(Value function, Value instance, Value owner) {
    return bind_to_instance(function, binds_like_function(function) ? instance : NULL_VALUE, owner);
}

static Value function_repr(Value value) {
    const Function *self = as_object(value);
    if (!address_is_usable(value))
        return NULL_VALUE;
    return str_printf("<function %s at %p>", str_text(field_get(self, &self->qualified_name)),
                      (const void *)self);
}

static Value get_module(Value value) {
    const Function *self = as_object(value);
    Value module = field_get(self, &self->module);
    if (is_null(module))
        module = dict_get(as_object(field_get(self, &self->globals)), NAME("__name__"));
    return is_null(module) ? NONE : retain(module);
}

static Value get_annotations(Value value) {
    Function *self = as_object(value);
    if (!is_given(field_get(self, &self->annotations))) {
        OWNED Value empty = dict_new();
        field_set(self, &self->annotations, empty);
    }
    return retain(field_get(self, &self->annotations));
}

// Defines the setter of a field that takes only a `type`, or also None if it is `optional`.
#define TYPED_SETTER(field, type, optional)                                       \
    static bool set_##field(Value self, Value value) {                            \
        if (!(optional && !is_given(value)) && !is_a(value, &type))               \
            return fail(&TypeError, "this attribute must be a %s", type.name);    \
        field_set(as_object(self), &((Function *)as_object(self))->field, value); \
        return true;                                                              \
    }
TYPED_SETTER(name, str_type, false)
TYPED_SETTER(qualified_name, str_type, false)
TYPED_SETTER(defaults, tuple_type, true)
TYPED_SETTER(keyword_defaults, dict_type, true)
TYPED_SETTER(annotations, dict_type, true)

static size_t free_variable_count(Value code) {
    const Bytecode *bytecode = ((const Code *)as_object(code))->bytecode;
    size_t count = 0;
    for (uint32_t i = 0; i < bytecode->variable_count; i++)
        count += bytecode->variables[i].kind == VARIABLE_FREE;
    return count;
}

static bool set_code(Value value, Value code) {
    Function *self = as_object(value);
    if (!is_exactly(code, &code_type))
        return fail(&TypeError, "__code__ must be set to a code object");
    if (free_variable_count(code) != free_variable_count(field_get(self, &self->code)))
        return fail(&ValueError, "__code__ must keep the number of free variables");
    field_set(self, &self->code, code);
    return true;
}

static Value function_construct(const Value *args) {
    if (!is_exactly(args[1], &code_type) || !is_dict(args[2]))
        return raise_error(&TypeError, "function() takes a code object and a dict");
    Value closure = args[5];
    bool fits = (is_given(closure) && is_tuple(closure) ? as_tuple(closure)->length : 0) ==
                free_variable_count(args[1]);
    for (size_t i = 0; fits && i < free_variable_count(args[1]); i++)
        fits = is_exactly(as_tuple(closure)->items[i], &cell_type);
    if (!fits)
        return raise_error(&ValueError, "the closure must have a cell for each free variable");
    OWNED Value function = function_new(args[1], args[2]);
    ((Function *)as_object(function))->closure = retain(closure);
    bool ok =
        (!is_given(args[3]) || set_name(function, args[3])) && set_defaults(function, args[4]);
    return ok ? take(&function) : NULL_VALUE;
}

Type function_type = {
    NATIVE_TYPE("function", Function),
    .flags = TYPE_HAS_DICT | TYPE_WEAKREFABLE,
    .guard = GUARD_TYPE,
    .field_count = 11,
    .repr = function_repr,
    .call = call,
    .get = function_get,
    .methods =
        (const NativeDef[]){
            {"__new__", function_construct, "cls, code, globals, name=, argdefs=, closure=", PURE},
            {0},
        },
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("__code__", Function, code), .set = set_code},
            {FIELD_PROPERTY("__globals__", Function, globals)},
            {FIELD_PROPERTY("__closure__", Function, closure)},
            {FIELD_PROPERTY("__defaults__", Function, defaults), .set = set_defaults},
            {FIELD_PROPERTY("__kwdefaults__", Function, keyword_defaults),
             .set = set_keyword_defaults},
            {FIELD_PROPERTY("__name__", Function, name), .set = set_name},
            {FIELD_PROPERTY("__qualname__", Function, qualified_name), .set = set_qualified_name},
            {FIELD_PROPERTY("__doc__", Function, docstring), .writable = true},
            {FIELD_PROPERTY("__module__", Function, module), .get = get_module, .writable = true},
            {"__annotations__", get_annotations, set_annotations},
            {0},
        },
};
