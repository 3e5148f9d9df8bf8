// Finding what a type defines or inherits, and building a native type's dict on first use.
#include "interp/object/lookup.h"

#include "interp/object/builtin_types.h"
#include "interp/object/class.h"
#include "interp/object/interpreter.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

static Value make_generic_alias(const Value *args) {
    OWNED Value alias = import_attribute("types", "GenericAlias");
    return is_null(alias) ? NULL_VALUE : call(alias, (Args){args, 2});
}

static void add_method(Type *type, const NativeDef *def) {
    OWNED Value method = native_new(def, type);
    if (def->binding == CLASS_METHOD)
        replace(&method, wrap_method(&classmethod_type, method));
    dict_set(as_object(type->dict), str_intern(def->name), method);
}

static void add_property(Type *type, const PropertyDef *def, Type *owner) {
    OWNED Value property = native_property_new(def, owner);
    dict_set(as_object(type->dict), str_intern(def->name), property);
}

static void fill_dict(Type *type) {
    static const NativeDef class_getitem = {"__class_getitem__", make_generic_alias, "cls, item, /",
                                            PURE, CLASS_METHOD};
    Dict *dict = as_object(type->dict);
    add_slot_wrappers(type, dict);
    dict_set(dict, NAME("__doc__"), NONE);
    for (const NativeDef *def = type->methods; def && def->name; def++)
        add_method(type, def);
    for (const PropertyDef *def = type->properties; def && def->name; def++)
        add_property(type, def, type);
    if (type->flags & TYPE_GENERIC)
        add_method(type, &class_getitem);
    if (type->flags & TYPE_HAS_DICT)
        add_property(type, &instance_dict_property, &object_type);
    dict->owning_type = type->name;
    if (!(type->flags & TYPE_EXTENSIBLE))
        dict->head.flags |= OBJECT_FROZEN;
}

static void complete_native_type(Type *type) {
    TracePause pause = trace_pause();
    Type *base = type == &object_type ? NULL : type->base ?: &object_type;
    const Tuple *inherited = base ? as_tuple(type_mro(base)) : NULL;
    Tuple *mro = tuple_blank(1 + (base ? inherited->length : 0));
    mro->items[0] = retain(value_of(type));
    for (size_t i = 0; inherited && i < inherited->length; i++)
        mro->items[i + 1] = retain(inherited->items[i]);
    type->mro = value_of(mro);
    type->bases = tuple_new(mro->items + 1, base != NULL);
    type->qualified_name = str_from_text(type->name);
    type->dict = dict_new();
    fill_dict(type);
    trace_continue(pause);
}

Value type_dict(Type *type) {
    if (UNLIKELY(is_null(type->dict)))
        complete_native_type(type);
    return type->dict;
}

Value type_mro(Type *type) {
    type_dict(type);
    return type->mro;
}

bool is_subtype(const Type *type, const Type *ancestor) {
    if (is_class(type)) {
        const Tuple *mro = as_tuple(type->mro);
        for (size_t i = 0; i < mro->length; i++)
            if (as_object(mro->items[i]) == ancestor)
                return true;
        return false;
    }
    while (type && type != ancestor)
        type = type->base;
    return type || ancestor == &object_type;
}

Value type_lookup_from(Type *type, size_t start, Value name) {
    const Tuple *mro = as_tuple(type_mro(type));
    for (size_t i = start; i < mro->length; i++) {
        Value found = dict_get(as_object(type_dict(as_object(mro->items[i]))), name);
        if (!is_null(found))
            return found;
    }
    return NULL_VALUE;
}

__attribute__((noinline)) static void fill_line(Meaning *line, Type *type, Value name) {
    static const Value nothing;
    const Tuple *mro = as_tuple(type_mro(type));
    const Value *place = NULL;
    for (size_t i = 0; i < mro->length && !place; i++)
        place = dict_value_place(as_object(type_dict(as_object(mro->items[i]))), name);
    *line = (Meaning){type, as_object(name), type_dicts_version, place ?: &nothing};
}

ALWAYS_INLINE Meaning *meaning_in_table(Type *type, Value name) {
    enum { TABLE_BITS = 12 };
    static Meaning table[1 << TABLE_BITS];
    uint64_t mixed = ((uintptr_t)type * 5 + (uintptr_t)as_object(name)) * 0x9E3779B97F4A7C15U;
    Meaning *line = &table[mixed >> (64 - TABLE_BITS)];
    if (UNLIKELY(line->type != type || line->name != as_object(name) ||
                 line->version != type_dicts_version))
        fill_line(line, type, name);
    return line;
}

Meaning *type_meaning(Type *type, Value name) {
    return meaning_in_table(type, name);
}

Value type_lookup(Type *type, Value name) {
    if (is_tracing() || !(as_str(name)->head.flags & OBJECT_INTERNED))
        return type_lookup_from(type, 0, name);
    return *meaning_in_table(type, name)->inherited;
}
