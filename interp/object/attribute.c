// Reading and writing attributes: descriptors, instance dicts, and the hooks that override them.
#include "interp/object/class.h"
#include "interp/object/frameworks.h"
#include "interp/object/function.h"
#include "interp/object/interpreter.h"
#include "interp/object/lookup.h"
#include "interp/object/module.h"
#include "interp/object/native.h"
#include "interp/object/str.h"

Value raise_no_attribute(Value owner, Value name) {
    const Type *type = is_type(owner) ? as_object(owner) : type_of(owner);
    if ((type->flags & TYPE_PARTIAL) && str_text(name)[0] != '_')
        return raise_unsupported(&AttributeError, "%s.%s is not supported", type->name,
                                 str_text(name));
    return raise_error(&AttributeError,
                       is_type(owner) ? "type object '%s' has no attribute '%s'"
                                      : "'%s' object has no attribute '%s'",
                       type->name, str_text(name));
}

bool is_data_descriptor(Value attribute) {
    Type *type = type_of(attribute);
    if (!is_class(type))
        return type->set;
    return !is_null(type_lookup(type, NAME("__set__"))) ||
           !is_null(type_lookup(type, NAME("__delete__")));
}

bool overrides_own_value(Value attribute) {
    Type *type = type_of(attribute);
    return is_data_descriptor(attribute) &&
           !(is_class(type) && is_null(type_lookup(type, NAME("__get__"))));
}

Value descriptor_get(Value attribute, Value instance, Value owner) {
    Type *type = type_of(attribute);
    if (!is_class(type))
        return type->get ? type->get(attribute, instance, owner) : retain(attribute);
    Value got =
        call_special(attribute, NAME("__get__"), ARGS(is_null(instance) ? NONE : instance, owner));
    return is_null(got) && !error_pending() ? retain(attribute) : got;
}

static bool descriptor_set(Value attribute, Value instance, Value value) {
    if (!is_class(type_of(attribute)))
        return type_of(attribute)->set(attribute, instance, value);
    Value method = is_null(value) ? NAME("__delete__") : NAME("__set__");
    OWNED Value result =
        call_special(attribute, method, (Args){(Value[]){instance, value}, is_null(value) ? 1 : 2});
    if (is_null(result) && !error_pending())
        raise_with(&AttributeError, method);
    return !is_null(result);
}

// With `unbound`, a function found on the type is returned as it is, and `*unbound` says so.
static Value generic_lookup(Value owner, Value name, bool *unbound) {
    Type *type = type_of(owner);
    OWNED Value inherited = retain(type_lookup(type, name));
    if (is_null(inherited) || !overrides_own_value(inherited)) {
        Value dict = instance_dict(owner);
        Value own = is_null(dict) ? NULL_VALUE : dict_get(as_object(dict), name);
        if (!is_null(own) || is_null(inherited))
            return retain(own);
    }
    if (unbound && native_property_method(inherited))
        return generic_lookup(owner, str_intern(native_property_method(inherited)), unbound);
    if (!unbound || !binds_like_function(inherited))
        return descriptor_get(inherited, owner, value_of(type));
    *unbound = true;
    return take(&inherited);
}

Value generic_find_attr(Value owner, Value name) {
    return generic_lookup(owner, name, NULL);
}

static Value or_no_attribute(Value found, Value owner, Value name) {
    return is_null(found) && !error_pending() ? raise_no_attribute(owner, name) : found;
}

Value generic_get_attr(Value owner, Value name) {
    return or_no_attribute(generic_find_attr(owner, name), owner, name);
}

static bool is_overridden(Type *class, Value hook) {
    return slot_wrapper_owner(type_lookup(class, hook)) != &object_type;
}

static bool is_missing(Value found) {
    return is_null(found) && (!error_pending() || error_matches(&AttributeError));
}

// A plainly missing attribute raises nothing, so that `hasattr` and `__getattr__` cost no
// exception.
static Value lookup(Value owner, Value name, bool *unbound) {
    Type *type = type_of(owner);
    Value found;
    if (!is_class(type))
        found = type->get_attr ? type->get_attr(owner, name) : generic_lookup(owner, name, unbound);
    else if (is_overridden(type, NAME("__getattribute__")))
        found = call_special(owner, NAME("__getattribute__"), ARGS(name));
    else
        found = generic_lookup(owner, name, unbound);

    if (is_null(found) && !error_pending())
        found = retain(layer_member(owner, name));
    if (is_missing(found))
        found = framework_member(owner, name);
    if (!is_missing(found) || !is_class(type) || is_null(type_lookup(type, NAME("__getattr__"))))
        return found;
    error_catch(&AttributeError);
    return call_special(owner, NAME("__getattr__"), ARGS(name));
}

static Value require(Value owner, Value name, bool *unbound) {
    Value found = or_no_attribute(lookup(owner, name, unbound), owner, name);
    if (is_missing(found))
        suggest_framework_member(owner, name);
    return found;
}

Value get_attr(Value owner, Value name) {
    return require(owner, name, NULL);
}

Value get_method(Value owner, Value name, bool *needs_self) {
    *needs_self = false;
    return require(owner, name, needs_self);
}

Value find_attr(Value owner, Value name) {
    Value found = lookup(owner, name, NULL);
    if (is_null(found))
        error_catch(&AttributeError);
    return found;
}

Value probe_attr(Value owner, Value name) {
    OWNED Value found = find_attr(owner, name);
    if (!is_null(found) && type_of(found) == type_of(owner) && is_class(type_of(owner)))
        release(call_special(found, NAME("__sotto_probed__"), NO_ARGS));
    return error_pending() ? NULL_VALUE : take(&found);
}

int has_attr(Value owner, Value name) {
    OWNED Value found = probe_attr(owner, name);
    if (!error_matches(&NotImplementedError))
        return error_pending() ? -1 : !is_null(found);
    OWNED Value error = error_take();
    OWNED Value unreadable = find_attr(error, NAME("__sotto_unreadable__"));
    if (is_str(unreadable) && str_equal(as_str(unreadable), as_str(name)))
        return 1;
    if (!error_pending())
        error_restore(take(&error));
    return -1;
}

bool generic_set_attr(Value owner, Value name, Value value) {
    if (UNLIKELY(is_proxy(owner))) {
        OWNED Value result =
            call_library("_bridge.in_sotto.side", "set_plainly",
                         (Args){(Value[]){owner, name, value}, 3 - is_null(value)});
        return !is_null(result);
    }
    OWNED Value inherited = retain(type_lookup(type_of(owner), name));
    if (!is_null(inherited) && is_data_descriptor(inherited))
        return descriptor_set(inherited, owner, value);

    Value dict = instance_dict(owner);
    if (is_null(dict) && !is_null(inherited))
        return fail(&AttributeError, "'%s' object attribute '%s' is read-only", type_name(owner),
                    str_text(name));
    if (!is_null(dict) && !is_null(value))
        return dict_set(as_object(dict), name, value);
    int deleted = is_null(dict) ? 0 : dict_delete(as_object(dict), name);
    if (!deleted)
        raise_no_attribute(owner, name);
    return deleted > 0;
}

bool set_attr(Value owner, Value name, Value value) {
    Type *type = type_of(owner);
    if (!is_class(type))
        return (type->set_attr ?: generic_set_attr)(owner, name, value);
    Value hook = is_null(value) ? NAME("__delattr__") : NAME("__setattr__");
    if (!is_overridden(type, hook))
        return generic_set_attr(owner, name, value);
    OWNED Value result =
        call_special(owner, hook, (Args){(Value[]){name, value}, is_null(value) ? 1 : 2});
    return !is_null(result);
}

// An instance of a class may change its class, and so turn into a descriptor unnoticed.
static Routes find_routes(Type *type, Value inherited, uint32_t *slot) {
    bool reads = is_class(type) ? !is_overridden(type, NAME("__getattribute__")) : !type->get_attr;
    bool writes = is_class(type) ? !is_overridden(type, NAME("__setattr__")) : !type->set_attr;
    if (is_member_of(inherited, type, slot))
        return (reads ? ROUTE_READS_SLOT : 0) | (writes ? ROUTE_WRITES_SLOT : 0);
    if (is_class(type_of(inherited)) || is_data_descriptor(inherited))
        return 0;
    Routes routes = reads && binds_like_function(inherited) ? ROUTE_BINDS : 0;
    if (type->flags & TYPE_HAS_DICT) // a module's own hook is only for what its dict lacks
        routes |= (reads || type == &module_type ? ROUTE_READS_DICT : 0) |
                  (writes ? ROUTE_WRITES_DICT : 0);
    return routes;
}

void renew_meaning(Meaning *meaning, Type *type, Value name) {
    *meaning = *type_meaning(type, name);
    if (meaning->routes)
        return;
    meaning->routes = ROUTE_KNOWN;
    if (type != &module_type || !is_overview(name))
        meaning->routes |= find_routes(type, *meaning->inherited, &meaning->slot);
    *type_meaning(type, name) = *meaning;
}
