// Functions and properties written in C.
//
// A row states its Python signature, and the call machinery binds arguments to it. The C function
// gets one Value for each parameter, in order: null for an optional one that was left out, a tuple
// for `*args` and a dict for `**kwargs`. For example "self, sep=, maxsplit=", or
// "iterable, /, *, key=, reverse=". A method's `self` has already been checked for type.
#pragma once

#include "interp/object/type.h"

// What calling a native does to a trace. This column is the whole of builtin dispatch.
typedef enum {
    BREAKS,   // has effects or reads state that barriers do not see
    PURE,     // touches the world only through barriers, so it simply runs
    GRAPH_OP, // the same, and its tensor ops join the graph
} Effect;

typedef enum {
    INSTANCE_METHOD, // in a module: a plain function
    CLASS_METHOD,
    STATIC_METHOD,
} Binding;

// `__new__` needs no binding: its first parameter is a Type that shares the owner's layout.
struct NativeDef {
    const char *name;
    Value (*function)(const Value *args);
    const char *signature;
    Effect effect;
    Binding binding;
};

// Either functions, which must keep to barriers, or the offset of a Value field, where null reads
// as None.
struct PropertyDef {
    const char *name;
    Value (*get)(Value self);
    bool (*set)(Value self, Value value); // a null value deletes
    size_t offset;
    bool writable;
    const char *when_called; // the method that `owner.name(...)` calls instead, if any
};

#define FIELD_PROPERTY(its_name, Struct, field) \
    .name = (its_name), .offset = offsetof(Struct, field)

extern Type native_type, method_descriptor_type, native_property_type;

static inline bool is_native(Value v) {
    return is_exactly(v, &native_type) || is_exactly(v, &method_descriptor_type);
}

// Calls a native with no keywords, outside any trace.
Value native_call_untraced(Value callable, const Value *values, size_t count);

// `owner` is the type that defines it, or NULL for a plain function.
Value native_new(const NativeDef *def, Type *owner);
Value native_property_new(const PropertyDef *def, Type *owner);

// The `when_called` of a native property; for anything else, NULL.
const char *native_property_method(Value v);

// `module` is interned.
Value native_new_in_module(const NativeDef *def, const char *module);

// The row that `v` was made from, or NULL if it is not a native function.
const NativeDef *native_def(Value v);

// The `__new__` of a type whose `__init__` does all the work.
Value construct_blank(const Value *args);
