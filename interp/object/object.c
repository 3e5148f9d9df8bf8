// `object`, and the types of None, NotImplemented and Ellipsis.
#include "interp/object/class.h"
#include "interp/object/frameworks.h"
#include "interp/object/heap.h"
#include "interp/object/interpreter.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/set.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

bool address_is_usable(Value v) {
    if (is_in_eager_call() && is_object(v) &&
        (((const Object *)as_object(v))->flags & OBJECT_STAMP) == eager_call.stamp)
        return !trace_breaks(BREAK_IDENTITY, type_name(v));
    if (!is_tracing() || !is_object(v))
        return true;
    if (((const Object *)as_object(v))->flags & OBJECT_TRACED)
        return !trace_breaks(BREAK_IDENTITY, type_name(v));
    barriers->pin(v);
    return true;
}

Value default_repr(Value self) {
    if (!address_is_usable(self))
        return NULL_VALUE;
    OWNED Value name = type_full_name(type_of(self));
    return str_printf("<%s object at %p>", str_text(name), as_object(self));
}

bool default_hash(Value self, int64_t *hash) {
    *hash = is_object(self) ? (int64_t)((uintptr_t)as_object(self) / 16) : 0x5EED;
    return address_is_usable(self);
}

static Value object_compare(CompareOp op, Value self, Value other) {
    if (op == COMPARE_EQ && identical(self, other))
        return bool_of(true);
    if (op != COMPARE_NE)
        return retain(NOT_IMPLEMENTED);
    OWNED Value equal = call_special(self, NAME("__eq__"), ARGS(other));
    if (is_null(equal) || is_not_implemented(equal))
        return take(&equal);
    int answer = truth(equal);
    return answer < 0 ? NULL_VALUE : bool_of(!answer);
}

static bool check_concrete(Type *type) {
    Value abstract = dict_get(as_object(type_dict(type)), NAME("__abstractmethods__"));
    int any = is_null(abstract) ? 0 : truth(abstract);
    if (any <= 0)
        return any == 0;
    OWNED Value names = list_from_iterable(abstract);
    if (is_null(names) || !list_sort(as_object(names), NULL_VALUE, false))
        return false;
    OWNED Value joined = call_method(NAME(", "), NAME("join"), ARGS(names));
    return !is_null(joined) &&
           fail(&TypeError, "Can't instantiate abstract class %s with abstract method%s %s",
                type->name, list_length(as_object(names)) == 1 ? "" : "s", str_text(joined));
}

Value instance_new(Type *type) {
    if (native_of(type) != &object_type)
        return raise_error(&TypeError, "cannot create '%s' instances", type->name);
    return check_concrete(type) ? value_of(object_new(type, 0)) : NULL_VALUE;
}

static bool has_arguments(const Value *args) {
    return as_tuple(args[1])->length || dict_length(as_object(args[2]));
}

// Spare arguments are forgiven only if the other half of construction is there to take them.
static Value object_construct(const Value *args) {
    Type *type = as_object(args[0]);
    if (has_arguments(args) && (!is_default_new(type_lookup(type, NAME("__new__"))) ||
                                is_default_init(type_lookup(type, NAME("__init__")))))
        return raise_error(&TypeError, "object.__new__() takes exactly one argument (the type to "
                                       "instantiate)");
    return instance_new(type);
}

static Value object_init(const Value *args) {
    Type *type = type_of(args[0]);
    if (has_arguments(args) && (!is_default_init(type_lookup(type, NAME("__init__"))) ||
                                is_default_new(type_lookup(type, NAME("__new__")))))
        return raise_error(&TypeError, "object.__init__() takes exactly one argument (the instance "
                                       "to initialize)");
    return NONE;
}

bool is_default_new(Value attribute) {
    return native_def(attribute) && native_def(attribute)->function == object_construct;
}

bool is_default_init(Value attribute) {
    return native_def(attribute) && native_def(attribute)->function == object_init;
}

static Value object_init_subclass(const Value *args) {
    return NONE;
}

static Value object_subclass_hook(const Value *args) {
    return retain(NOT_IMPLEMENTED);
}

static Value object_format(const Value *args) {
    if (!is_str(args[1]) || as_str(args[1])->size)
        return raise_error(&TypeError, "unsupported format string passed to %s.__format__",
                           type_name(args[0]));
    return to_str(args[0]);
}

static Value object_dir(const Value *args) {
    OWNED Value names = set_new();
    OWNED Value own = is_framework_module_to_program(args[0]) ? get_attr(args[0], NAME("__dict__"))
                                                              : retain(instance_dict(args[0]));
    bool ok = is_null(own) ? !error_pending() : set_update(names, own);
    if (!is_a(args[0], &module_type)) {
        const Tuple *mro =
            as_tuple(type_mro(is_type(args[0]) ? as_object(args[0]) : type_of(args[0])));
        for (size_t i = 0; ok && i < mro->length; i++)
            ok = set_update(names, type_dict(as_object(mro->items[i])));
    }
    return ok ? list_from_iterable(names) : NULL_VALUE;
}

static Value object_reduce(const Value *args) {
    return call_library("_reduce", "reduce", ARGS(args[0]));
}

static Value object_reduce_ex(const Value *args) {
    return call_library("_reduce", "reduce_ex", ARGS(args[0], args[1]));
}

static Value object_getstate(const Value *args) {
    return call_library("_reduce", "default_state", ARGS(args[0]));
}

static Value get_class(Value self) {
    return retain(value_of(type_of(self)));
}

static bool set_class(Value self, Value class) {
    if (!is_type(class) || !layouts_agree(type_of(self), as_object(class)))
        return fail(&TypeError, "__class__ can only be assigned a class with the same layout");
    if (trace_breaks(BREAK_CLASS, "__class__"))
        return false;
    if (is_type(self))
        note_redefinition(as_object(self));
    OWNED Value previous = value_of(type_of(self));
    ((Object *)as_object(self))->type = as_object(retain(class));
    return true;
}

Value instance_dict(Value owner) {
    if (!(type_of(owner)->flags & TYPE_HAS_DICT))
        return NULL_VALUE;
    return field_get(as_object(owner), dict_place(as_object(owner)));
}

static Value get_dict(Value self) {
    Value dict = instance_dict(self);
    return is_null(dict) ? raise_no_attribute(self, NAME("__dict__")) : retain(dict);
}

static bool set_dict(Value self, Value dict) {
    if (!(type_of(self)->flags & TYPE_HAS_DICT) || !is_dict(dict))
        return fail(&TypeError, "__dict__ must be set to a dictionary");
    field_set(as_object(self), dict_place(as_object(self)), dict);
    return true;
}

const PropertyDef instance_dict_property = {"__dict__", get_dict, set_dict};

Type object_type = {
    NATIVE_TYPE("object", Object),
    .flags = TYPE_SUBCLASSABLE,
    .repr = default_repr,
    .str = to_repr,
    .hash = default_hash,
    .compare = object_compare,
    .get_attr = generic_get_attr,
    .set_attr = generic_set_attr,
    .methods =
        (const NativeDef[]){
            {"__new__", object_construct, "cls, /, *args, **kwargs", PURE},
            {"__init__", object_init, "self, /, *args, **kwargs", PURE},
            {"__init_subclass__", object_init_subclass, "cls, /", PURE, CLASS_METHOD},
            {"__subclasshook__", object_subclass_hook, "cls, subclass, /", PURE, CLASS_METHOD},
            {"__format__", object_format, "self, format_spec, /", PURE},
            {"__dir__", object_dir, "self, /", PURE},
            {"__reduce__", object_reduce, "self, /", PURE},
            {"__reduce_ex__", object_reduce_ex, "self, protocol, /", PURE},
            {"__getstate__", object_getstate, "self, /", PURE},
            {0},
        },
    .properties = (const PropertyDef[]){{"__class__", get_class, set_class}, {0}},
};

static Type not_implemented_type, ellipsis_type;
Object not_implemented = IMMORTAL(&not_implemented_type), ellipsis = IMMORTAL(&ellipsis_type);

static Value singleton_repr(Value self) {
    return str_from_text(is_none(self)              ? "None"
                         : is_not_implemented(self) ? "NotImplemented"
                                                    : "Ellipsis");
}

static Value singleton_construct(const Value *args) {
    const Type *type = as_object(args[0]);
    return type == &none_type ? NONE : retain(type == &ellipsis_type ? ELLIPSIS : NOT_IMPLEMENTED);
}

static int none_truth(Value self) {
    return 0;
}

static const NativeDef singleton_methods[] = {{"__new__", singleton_construct, "cls, /", PURE},
                                              {0}};

#define SINGLETON_TYPE(its_name) \
    NATIVE_TYPE(its_name, Object), .repr = singleton_repr, .methods = singleton_methods

Type none_type = {SINGLETON_TYPE("NoneType"), .truth = none_truth};
static Type not_implemented_type = {SINGLETON_TYPE("NotImplementedType")};
static Type ellipsis_type = {SINGLETON_TYPE("ellipsis")};
