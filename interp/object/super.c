// `super`: attribute lookup that starts partway along a method resolution order.
#include "interp/object/builtin_types.h"
#include "interp/object/class.h"
#include "interp/object/frameworks.h"
#include "interp/object/function.h"
#include "interp/object/interpreter.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

typedef struct {
    Object head;
    Value after, self;
    Value searched; // the type whose order is followed: `self`, or its type
} Super;

static Value super_construct(const Value *args) {
    Value after = args[1], self = args[2];
    if (is_null(after) && !implicit_super_arguments(&after, &self))
        return NULL_VALUE;
    if (!is_type(after))
        return raise_error(&TypeError, "super() argument 1 must be a type, not %s",
                           type_name(after));
    if (is_null(self))
        return raise_unsupported(&TypeError, "super() with one argument is not supported");
    bool for_class = is_type(self) && is_subtype(as_object(self), as_object(after));
    if (!for_class && !is_a(self, as_object(after)))
        return raise_error(&TypeError,
                           "super(type, obj): obj must be an instance or subtype of type");

    Super *super = object_new(as_object(args[0]), 0);
    super->after = retain(after);
    super->self = retain(self);
    super->searched = retain(for_class ? self : value_of(type_of(self)));
    return value_of(super);
}

static Value super_get_attr(Value value, Value name) {
    const Super *super = as_object(value);
    Value after = field_get(super, &super->after), self = field_get(super, &super->self);
    Value searched = field_get(super, &super->searched);
    const Tuple *mro = as_tuple(type_mro(as_object(searched)));
    size_t start = 0;
    while (start < mro->length && !value_same(mro->items[start], after))
        start++;
    OWNED Value found = retain(type_lookup_from(as_object(searched), start + 1, name));
    Value lacking = is_null(found) ? framework_member(self, name) : NULL_VALUE;
    if (!is_null(lacking) || error_pending())
        return lacking;
    if (is_null(found) || str_equal(as_str(name), as_str(NAME("__class__"))))
        return generic_get_attr(value, name);
    return descriptor_get(found, value_same(self, searched) ? NULL_VALUE : self, searched);
}

static Value super_repr(Value value) {
    const Super *super = as_object(value);
    return str_printf("<super: <class '%s'>, <%s object>>",
                      ((Type *)as_object(field_get(super, &super->after)))->name,
                      ((Type *)as_object(field_get(super, &super->searched)))->name);
}

Type super_type = {
    NATIVE_TYPE("super", Super),
    .guard = GUARD_TYPE,
    .field_count = 3,
    .repr = super_repr,
    .get_attr = super_get_attr,
    .methods =
        (const NativeDef[]){{"__new__", super_construct, "cls, type=, object=, /", PURE}, {0}},
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("__thisclass__", Super, after)},
            {FIELD_PROPERTY("__self__", Super, self)},
            {0},
        },
};
