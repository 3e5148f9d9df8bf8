// Bound methods.
#include "interp/object/class.h"
#include "interp/object/function.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

Value method_new(Value function, Value self) {
    Method *method = object_new(&method_type, 0);
    method->function = retain(function);
    method->self = retain(self);
    return value_of(method);
}

static Value function_of(Value method) {
    const Method *self = as_object(method);
    return field_get(self, &self->function);
}

static Value receiver_of(Value method) {
    const Method *self = as_object(method);
    return field_get(self, &self->self);
}

static Value method_construct(const Value *args) {
    if (!is_callable(args[1]))
        return raise_error(&TypeError, "first argument must be callable");
    return method_new(args[1], args[2]);
}

static Value method_get_attr(Value self, Value name) {
    bool is_own = !is_null(type_lookup(&method_type, name)) &&
                  !str_equal(as_str(name), as_str(NAME("__doc__")));
    return is_own ? generic_get_attr(self, name) : get_attr(function_of(self), name);
}

static Value method_compare(CompareOp op, Value self, Value other) {
    if ((op != COMPARE_EQ && op != COMPARE_NE) || !is_exactly(other, &method_type))
        return retain(NOT_IMPLEMENTED);
    int equal = identical(receiver_of(self), receiver_of(other))
                    ? equivalent(function_of(self), function_of(other))
                    : 0;
    return equal < 0 ? NULL_VALUE : bool_of(equal == (op == COMPARE_EQ));
}

static bool method_hash(Value self, int64_t *hash) {
    Value receiver = receiver_of(self);
    bool has_address = is_object(receiver) && !(type_of(receiver)->flags & TYPE_SHARED);
    int64_t place = 0;
    if ((has_address && !default_hash(receiver, &place)) || !hash_value(function_of(self), hash))
        return false;
    *hash ^= place;
    return true;
}

static Value method_repr(Value self) {
    OWNED Value name = find_attr(function_of(self), NAME("__qualname__"));
    OWNED Value receiver = error_pending() ? NULL_VALUE : to_repr(receiver_of(self));
    if (is_null(receiver))
        return NULL_VALUE;
    return str_printf("<bound method %s of %s>", is_str(name) ? str_text(name) : "?",
                      str_text(receiver));
}

Type method_type = {
    NATIVE_TYPE("method", Method),
    .flags = TYPE_WEAKREFABLE,
    .guard = GUARD_TYPE,
    .field_count = 2,
    .repr = method_repr,
    .hash = method_hash,
    .compare = method_compare,
    .call = call,
    .get_attr = method_get_attr,
    .methods =
        (const NativeDef[]){{"__new__", method_construct, "cls, function, instance, /", PURE}, {0}},
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("__func__", Method, function)},
            {FIELD_PROPERTY("__self__", Method, self)},
            {0},
        },
};
