// `type` itself: the attributes and methods of types.
#include "interp/object/builtin_types.h"
#include "interp/object/class.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/interpreter.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

uint64_t class_redefinitions;

static Value own_attribute(Value type, Value name) {
    return dict_get(as_object(type_dict(as_object(type))), name);
}

static Value type_get_attr(Value self, Value name) {
    Value meta = value_of(type_of(self));
    OWNED Value from_meta = retain(type_lookup(as_object(meta), name));
    if (!is_null(from_meta) && overrides_own_value(from_meta))
        return descriptor_get(from_meta, self, meta);
    OWNED Value own = retain(type_lookup(as_object(self), name));
    if (!is_null(own))
        return descriptor_get(own, NULL_VALUE, self);
    return is_null(from_meta) ? raise_no_attribute(self, name)
                              : descriptor_get(from_meta, self, meta);
}

static bool check_mutable(Value type, Value name) {
    return is_open(as_object(type)) ||
           fail(&TypeError, "cannot set '%s' attribute of immutable type '%s'", str_text(name),
                ((Type *)as_object(type))->name);
}

static bool set_own_attribute(Value self, Value name, Value value) {
    if (!check_mutable(self, name))
        return false;
    // An entry lets go of objects last, so they would meet a finalizer that came after their death.
    if (strcmp(str_text(name), "__del__") == 0 && trace_breaks(BREAK_CLASS, "changing __del__"))
        return false;
    Dict *dict = as_object(type_dict(as_object(self)));
    if (!is_null(value))
        return dict_set(dict, name, value);
    int deleted = dict_delete(dict, name);
    if (!deleted)
        raise_no_attribute(self, name);
    return deleted > 0;
}

static bool type_set_attr(Value self, Value name, Value value) {
    Value from_meta = type_lookup(type_of(self), name);
    if (!is_null(from_meta) && is_data_descriptor(from_meta))
        return check_mutable(self, name) && generic_set_attr(self, name, value);
    return set_own_attribute(self, name, value);
}

static Value get_name(Value self) {
    const Type *type = as_object(self);
    return str_from_text(type->name);
}

// Names are read without a barrier, so a trace may not change them.
static bool begin_rename(Value self, Value name) {
    if (!is_str(name))
        return fail(&TypeError, "can only assign a string to a type's name");
    if (trace_breaks(BREAK_CLASS, "renaming"))
        return false;
    note_redefinition(as_object(self));
    return true;
}

static bool set_name(Value self, Value name) {
    if (!begin_rename(self, name))
        return false;
    ((Type *)as_object(self))->name = str_text(str_intern(str_text(name)));
    return true;
}

static Value get_qualified_name(Value self) {
    Type *type = as_object(self);
    type_dict(type);
    return retain(type->qualified_name);
}

static bool set_qualified_name(Value self, Value name) {
    if (!begin_rename(self, name))
        return false;
    replace(&((Type *)as_object(self))->qualified_name, retain(name));
    return true;
}

static Value get_module(Value self) {
    const Type *type = as_object(self);
    Value module = is_class(type) ? own_attribute(self, NAME("__module__")) : NULL_VALUE;
    return is_null(module) ? str_from_text(type->module ?: "builtins") : retain(module);
}

static bool set_module(Value self, Value module) {
    return set_own_attribute(self, NAME("__module__"), module);
}

static Value get_doc(Value self) {
    Value doc = is_class(as_object(self)) ? own_attribute(self, NAME("__doc__")) : NULL_VALUE;
    return is_null(doc) ? NONE : retain(doc);
}

static bool set_doc(Value self, Value doc) {
    return set_own_attribute(self, NAME("__doc__"), doc);
}

static Value get_annotations(Value self) {
    if (!is_class(as_object(self)))
        return raise_no_attribute(self, NAME("__annotations__"));
    OWNED Value annotations = retain(own_attribute(self, NAME("__annotations__")));
    if (is_null(annotations)) {
        annotations = dict_new();
        set_own_attribute(self, NAME("__annotations__"), annotations);
    }
    return take(&annotations);
}

static bool set_annotations(Value self, Value annotations) {
    return set_own_attribute(self, NAME("__annotations__"), annotations);
}

static Value get_dict(Value self) {
    return mappingproxy_new(type_dict(as_object(self)));
}

static Value get_mro(Value self) {
    return retain(type_mro(as_object(self)));
}

static Value get_bases(Value self) {
    Type *type = as_object(self);
    type_dict(type);
    return retain(type->bases);
}

static bool set_bases(Value self, Value bases) {
    raise_unsupported(&TypeError, "assigning to __bases__ is not supported");
    return false;
}

static Value get_base(Value self) {
    Type *type = as_object(self);
    return type == &object_type ? NONE : retain(value_of(type->base ?: &object_type));
}

Value type_full_name(Type *type) {
    OWNED Value module = get_module(value_of(type));
    OWNED Value name = get_qualified_name(value_of(type));
    if (!is_str(module) || strcmp(str_text(module), "builtins") == 0)
        return take(&name);
    return str_printf("%s.%s", str_text(module), str_text(name));
}

static Value type_repr(Value self) {
    OWNED Value name = type_full_name(as_object(self));
    return str_printf("<class '%s'>", str_text(name));
}

static Value type_union(BinaryOp op, Value left, Value right) {
    if (!(is_type(left) || is_none(left)) || !(is_type(right) || is_none(right)))
        return retain(NOT_IMPLEMENTED);
    OWNED Value make_union = import_attribute("types", "UnionType");
    return is_null(make_union) ? NULL_VALUE : call(make_union, ARGS(left, right));
}

static Value type_construct(const Value *args) {
    return class_new(as_object(args[0]), args[1], args[2], args[3], args[4]);
}

static Value type_init(const Value *args) {
    return NONE;
}

static Value type_prepare(const Value *args) {
    return dict_new();
}

static Value type_list_mro(const Value *args) {
    return list_from_iterable(type_mro(as_object(args[0])));
}

// A trace keeps alive whatever it has read a field of, so only a new subclass changes the answer.
static Value type_subclasses(const Value *args) {
    const Type *type = as_object(args[0]);
    Value references = field_get(type, &type->subclasses), result = list_new(NULL, 0);
    for (size_t i = 0; !is_null(references) && i < list_length(as_object(references)); i++) {
        Value subclass = weakref_target(pinned(list_item(as_object(references), i)));
        if (is_none(subclass))
            continue;
        field_get(as_object(subclass), &((const Type *)as_object(subclass))->bases);
        list_append(as_object(result), subclass);
    }
    return result;
}

// Lends it, or gives null. Sotto's library has to tell its own instances from the host's, and
// complex tensors from real ones.
static Value counterpart_of(Type *type, bool is_for_program) {
    bool may_have = UNLIKELY(type->flags & (TYPE_PROXY | TYPE_COMPLEX_TENSOR)) && is_for_program;
    return may_have ? type_lookup(type, NAME("__counterpart__")) : NULL_VALUE;
}

Value apparent_type(Value v, bool is_for_program) {
    Value counterpart = counterpart_of(type_of(v), is_for_program);
    bool is_namesake =
        !is_null(counterpart) && strcmp(((Type *)as_object(counterpart))->name, type_name(v)) == 0;
    return retain(is_namesake ? counterpart : value_of(type_of(v)));
}

static Value type_instance_check(const Value *args) {
    if (is_a(args[1], as_object(args[0])))
        return bool_of(true);
    if (!is_class(type_of(args[1])))
        return bool_of(false);
    Value counterpart = counterpart_of(type_of(args[1]), running_role() == ROLE_USER);
    if (!is_null(counterpart) && is_subtype(as_object(counterpart), as_object(args[0])))
        return bool_of(true);
    OWNED Value claimed = find_attr(args[1], NAME("__class__"));
    if (is_null(claimed))
        return error_pending() ? NULL_VALUE : bool_of(false);
    return bool_of(is_type(claimed) && is_subtype(as_object(claimed), as_object(args[0])));
}

static Value type_subclass_check(const Value *args) {
    if (!is_type(args[1]))
        return raise_error(&TypeError, "issubclass() arg 1 must be a class");
    return bool_of(is_subtype(as_object(args[1]), as_object(args[0])));
}

// Another type may take the same address, and must not inherit cached lookups.
static void type_destroy(Object *self) {
    type_dicts_version++;
}

Type type_type = {
    NATIVE_TYPE("type", Type),
    .flags = TYPE_SUBCLASSABLE | TYPE_WEAKREFABLE,
    .field_count = 5,
    .destroy = type_destroy,
    .repr = type_repr,
    .binary = type_union,
    .binary_ops = OP_BIT(BINARY_OR),
    .call = type_call,
    .get_attr = type_get_attr,
    .set_attr = type_set_attr,
    .methods =
        (const NativeDef[]){
            {"__new__", type_construct, "cls, name, bases, namespace, /, **kwargs", PURE},
            {"__init__", type_init, "self, /, *args, **kwargs", PURE},
            {"__prepare__", type_prepare, "cls, /, *args, **kwargs", PURE, CLASS_METHOD},
            {"mro", type_list_mro, "self, /", PURE},
            {"__subclasses__", type_subclasses, "self, /", PURE},
            {"__instancecheck__", type_instance_check, "self, instance, /", PURE},
            {"__subclasscheck__", type_subclass_check, "self, subclass, /", PURE},
            {0},
        },
    .properties =
        (const PropertyDef[]){
            {"__name__", get_name, set_name},
            {"__qualname__", get_qualified_name, set_qualified_name},
            {"__module__", get_module, set_module},
            {"__doc__", get_doc, set_doc},
            {"__annotations__", get_annotations, set_annotations},
            {"__dict__", get_dict},
            {"__mro__", get_mro},
            {"__bases__", get_bases, set_bases},
            {"__base__", get_base},
            {0},
        },
};

// Tries each of a tuple of classes, or asks the class's own type.
static int check_classes(Value subject, Value classes, Value method, const char *function) {
    if (is_tuple(classes)) {
        const Tuple *tuple = as_tuple(classes);
        int answer = check_stack() ? 0 : -1;
        for (size_t i = 0; i < tuple->length && !answer; i++)
            answer = check_classes(subject, tuple->items[i], method, function);
        return answer;
    }
    OWNED Value answer = call_special(classes, method, ARGS(subject));
    if (is_null(answer) && !error_pending())
        fail(&TypeError, "%s() arg 2 must be a type, a tuple of types, or a union", function);
    return is_null(answer) ? -1 : truth(answer);
}

int is_instance(Value v, Value classes) {
    if (is_object(classes) && as_object(classes) == type_of(v))
        return 1;
    if (is_exactly(classes, &type_type) && !is_class(type_of(v)))
        return is_a(v, as_object(classes));
    return check_classes(v, classes, NAME("__instancecheck__"), "isinstance");
}

int is_subclass(Value type, Value classes) {
    return check_classes(type, classes, NAME("__subclasscheck__"), "issubclass");
}
