// The builtin descriptors: native properties, `__slots__` members, property, classmethod and
// staticmethod.
#include "interp/object/builtin_types.h"
#include "interp/object/class.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

static bool applies_to(Value instance, const Type *owner, const char *name) {
    return is_a(instance, owner) ||
           fail(&TypeError, "descriptor '%s' for '%s' objects doesn't apply to a '%s' object", name,
                owner->name, type_name(instance));
}

typedef struct {
    Object head;
    const PropertyDef *def;
    Type *owner;
} NativeProperty;

Value native_property_new(const PropertyDef *def, Type *owner) {
    NativeProperty *property = object_new(&native_property_type, 0);
    property->def = def;
    property->owner = owner;
    return value_of(property);
}

const char *native_property_method(Value v) {
    return is_exactly(v, &native_property_type)
               ? ((const NativeProperty *)as_object(v))->def->when_called
               : NULL;
}

static Value *field_at(Value instance, size_t offset) {
    return (Value *)((char *)as_object(instance) + offset);
}

static Value native_property_get(Value descriptor, Value instance, Value owner) {
    const NativeProperty *self = as_object(descriptor);
    if (is_null(instance))
        return retain(descriptor);
    if (!applies_to(instance, self->owner, self->def->name))
        return NULL_VALUE;
    if (self->def->get)
        return self->def->get(instance);
    Value value = field_get(as_object(instance), field_at(instance, self->def->offset));
    return is_null(value) ? NONE : retain(value);
}

static bool native_property_set(Value descriptor, Value instance, Value value) {
    const NativeProperty *self = as_object(descriptor);
    if (!applies_to(instance, self->owner, self->def->name))
        return false;
    if (self->def->set)
        return self->def->set(instance, value);
    if (!self->def->writable)
        return fail(&AttributeError, "attribute '%s' of '%s' objects is not writable",
                    self->def->name, self->owner->name);
    field_set(as_object(instance), field_at(instance, self->def->offset), value);
    return true;
}

Type native_property_type = {
    NATIVE_TYPE("getset_descriptor", NativeProperty),
    .get = native_property_get,
    .set = native_property_set,
};

typedef struct {
    Object head;
    Value name, owner;
    unsigned index;
} Member;

static Value *member_place(const Member *self, Value instance) {
    bool applies = applies_to(instance, as_object(self->owner), str_text(self->name));
    return applies ? slot_place(as_object(instance), self->index) : NULL;
}

static Value member_get(Value descriptor, Value instance, Value owner) {
    const Member *self = as_object(descriptor);
    if (is_null(instance))
        return retain(descriptor);
    const Value *place = member_place(self, instance);
    if (!place)
        return NULL_VALUE;
    Value value = field_get(as_object(instance), place);
    return is_null(value) ? raise_no_attribute(instance, self->name) : retain(value);
}

static bool member_set(Value descriptor, Value instance, Value value) {
    const Member *self = as_object(descriptor);
    Value *place = member_place(self, instance);
    if (!place)
        return false;
    if (is_null(value) && is_null(field_get(as_object(instance), place)))
        return fail(&AttributeError, "%s", str_text(self->name));
    field_set(as_object(instance), place, value);
    return true;
}

static Type member_type = {
    NATIVE_TYPE("member_descriptor", Member),
    .field_count = 2,
    .get = member_get,
    .set = member_set,
    .properties = (const PropertyDef[]){{FIELD_PROPERTY("__name__", Member, name)}, {0}},
};

Value member_new(Type *owner, Value name, unsigned index) {
    Member *member = object_new(&member_type, 0);
    member->name = retain(name);
    member->owner = retain(value_of(owner));
    member->index = index;
    return value_of(member);
}

bool is_member_of(Value attribute, const Type *type, uint32_t *index) {
    const Member *member = as_object(attribute);
    if (!is_exactly(attribute, &member_type) || !is_subtype(type, as_object(member->owner)))
        return false;
    *index = member->index;
    return true;
}

const char *member_name(Type *type, unsigned index) {
    for (; is_class(type); type = type->base) {
        Value name, member;
        for (size_t at = 0; dict_next(as_object(type->dict), &at, &name, &member);)
            if (is_exactly(member, &member_type) && ((Member *)as_object(member))->index == index)
                return str_text(str_intern(str_text(((Member *)as_object(member))->name)));
    }
    return NULL;
}

typedef enum { GETTER, SETTER, DELETER, ACCESSOR_COUNT } Accessor;

typedef struct {
    Object head;
    Value accessors[ACCESSOR_COUNT], docstring, name;
} Property;

Value construct_blank(const Value *args) {
    return value_of(object_new(as_object(args[0]), 0));
}

static Value property_init(const Value *args) {
    Property *self = as_object(args[0]);
    for (int i = 0; i < ACCESSOR_COUNT; i++)
        field_set(self, &self->accessors[i], args[1 + i]);
    bool inherits = !is_given(args[4]) && is_given(args[1]);
    OWNED Value docstring = inherits ? find_attr(args[1], NAME("__doc__")) : retain(args[4]);
    field_set(self, &self->docstring, docstring);
    return none_if(!error_pending());
}

static Value call_accessor(Value property, Accessor which, Args args) {
    static const char *const nouns[] = {"getter", "setter", "deleter"};
    const Property *self = as_object(property);
    OWNED Value accessor = retain(field_get(self, &self->accessors[which]));
    if (is_given(accessor))
        return call(accessor, args);
    Value name = field_get(self, &self->name);
    return raise_error(&AttributeError, "property '%s' of '%s' object has no %s",
                       is_str(name) ? str_text(name) : "?", type_name(args.values[0]),
                       nouns[which]);
}

static Value property_get(Value self, Value instance, Value owner) {
    return is_null(instance) ? retain(self) : call_accessor(self, GETTER, ARGS(instance));
}

static bool property_set(Value self, Value instance, Value value) {
    OWNED Value result = is_null(value) ? call_accessor(self, DELETER, ARGS(instance))
                                        : call_accessor(self, SETTER, ARGS(instance, value));
    return !is_null(result);
}

static Value property_with(const Value *args, Accessor which) {
    const Property *self = as_object(args[0]);
    Value accessors[ACCESSOR_COUNT];
    for (Accessor i = 0; i < ACCESSOR_COUNT; i++) {
        Value kept = field_get(self, &self->accessors[i]);
        accessors[i] = i == which ? args[1] : is_null(kept) ? NONE : kept;
    }
    return call(value_of(type_of(args[0])), (Args){accessors, ACCESSOR_COUNT});
}

static Value property_getter(const Value *args) {
    return property_with(args, GETTER);
}

static Value property_setter(const Value *args) {
    return property_with(args, SETTER);
}

static Value property_deleter(const Value *args) {
    return property_with(args, DELETER);
}

static Value property_set_name(const Value *args) {
    Property *self = as_object(args[0]);
    field_set(self, &self->name, args[2]);
    return NONE;
}

static Value any_is_abstract(const void *owner, const Value *functions, int count) {
    int answer = 0;
    for (int i = 0; i < count && !answer; i++) {
        Value function = field_get(owner, &functions[i]);
        OWNED Value flag =
            is_given(function) ? find_attr(function, NAME("__isabstractmethod__")) : NULL_VALUE;
        answer = is_null(flag) ? -error_pending() : truth(flag);
    }
    return bool_from_answer(answer);
}

static Value property_is_abstract(Value self) {
    return any_is_abstract(as_object(self), ((Property *)as_object(self))->accessors,
                           ACCESSOR_COUNT);
}

Type property_type = {
    NATIVE_TYPE("property", Property),
    .flags = TYPE_SUBCLASSABLE,
    .guard = GUARD_TYPE,
    .field_count = 5,
    .get = property_get,
    .set = property_set,
    .methods =
        (const NativeDef[]){
            {"__new__", construct_blank, "cls, /, *args, **kwargs", PURE},
            {"__init__", property_init, "self, /, fget=, fset=, fdel=, doc=", PURE},
            {"__set_name__", property_set_name, "self, owner, name, /", PURE},
            {"getter", property_getter, "self, function, /", PURE},
            {"setter", property_setter, "self, function, /", PURE},
            {"deleter", property_deleter, "self, function, /", PURE},
            {0},
        },
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("fget", Property, accessors[GETTER])},
            {FIELD_PROPERTY("fset", Property, accessors[SETTER])},
            {FIELD_PROPERTY("fdel", Property, accessors[DELETER])},
            {FIELD_PROPERTY("__doc__", Property, docstring), .writable = true},
            {"__isabstractmethod__", property_is_abstract},
            {0},
        },
};

// A classmethod or a staticmethod.
typedef struct {
    Object head;
    Value function;
} Wrapped;

Value wrap_method(Type *kind, Value function) {
    Wrapped *wrapped = object_new(kind, 0);
    wrapped->function = retain(function);
    return value_of(wrapped);
}

static Value wrapped_construct(const Value *args) {
    return wrap_method(as_object(args[0]), NONE);
}

static Value wrapped_init(const Value *args) {
    Wrapped *self = as_object(args[0]);
    field_set(self, &self->function, args[1]);
    return NONE;
}

static Value unwrapped(Value wrapped) {
    const Wrapped *self = as_object(wrapped);
    return field_get(self, &self->function);
}

static Value classmethod_get(Value self, Value instance, Value owner) {
    Value function = unwrapped(self);
    if (!is_given(owner))
        owner = value_of(type_of(instance));
    return is_a(function, &property_type) ? descriptor_get(function, owner, owner)
                                          : method_new(function, owner);
}

static Value staticmethod_get(Value self, Value instance, Value owner) {
    return retain(unwrapped(self));
}

static Value staticmethod_call(Value self, Args args) {
    return call(unwrapped(self), args);
}

static Value wrapped_is_abstract(Value self) {
    return any_is_abstract(as_object(self), &((Wrapped *)as_object(self))->function, 1);
}

// What describes the function describes its wrapper too.
static Value wrapped_get_attr(Value self, Value name) {
    static const char *const described[] = {"__name__", "__qualname__", "__module__", "__doc__",
                                            "__annotations__"};
    for (size_t i = 0; i < COUNT_OF(described); i++)
        if (strcmp(str_text(name), described[i]) == 0 &&
            is_null(dict_get(as_object(instance_dict(self)), name)))
            return get_attr(unwrapped(self), name);
    return generic_get_attr(self, name);
}

static const NativeDef wrapped_methods[] = {
    {"__new__", wrapped_construct, "cls, /, *args, **kwargs", PURE},
    {"__init__", wrapped_init, "self, function, /", PURE},
    {0},
};

static const PropertyDef wrapped_properties[] = {
    {FIELD_PROPERTY("__func__", Wrapped, function)},
    {FIELD_PROPERTY("__wrapped__", Wrapped, function)},

    {"__isabstractmethod__", wrapped_is_abstract},
    {0},
};

#define WRAPPED_TYPE(its_name)                                                             \
    NATIVE_TYPE(its_name, Wrapped),                                                        \
        .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT, .guard = GUARD_TYPE, .field_count = 1, \
        .get_attr = wrapped_get_attr, .methods = wrapped_methods, .properties = wrapped_properties

Type classmethod_type = {WRAPPED_TYPE("classmethod"), .get = classmethod_get};
Type staticmethod_type = {WRAPPED_TYPE("staticmethod"), .get = staticmethod_get,
                          .call = staticmethod_call};
