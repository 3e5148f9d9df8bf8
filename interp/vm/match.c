// The tests that `match` makes of its subject.
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/steps.h"

bool is_matched_as(Value subject, TypeFlags kind) {
    Type *type = type_of(subject);
    if (type->flags & (TYPE_SEQUENCE | TYPE_MAPPING))
        return type->flags & kind;
    Value declared = type_lookup(type, NAME("__match_kind__"));
    return is_str(declared) &&
           strcmp(str_text(declared), kind == TYPE_SEQUENCE ? "sequence" : "mapping") == 0;
}

Value match_keys(Value subject, Value keys) {
    // `get` is used, so that a defaultdict does not grow; a fresh list is a default that no one
    // holds.
    OWNED Value absent = list_new(NULL, 0);
    const Tuple *wanted = as_tuple(keys);
    Tuple *values = tuple_blank(wanted->length);
    OWNED Value result = value_of(values);
    for (size_t i = 0; i < wanted->length; i++) {
        values->items[i] = call_method(subject, NAME("get"), ARGS(wanted->items[i], absent));
        if (is_null(values->items[i]) || identical(values->items[i], absent))
            return none_if(!error_pending());
    }
    return take(&result);
}

// The attribute names for the positional patterns, or None if the class matches as a whole.
static Value positional_names(Value class, uint32_t positional) {
    const Type *type = as_object(class);
    OWNED Value names = find_attr(class, NAME("__match_args__"));
    if (error_pending())
        return NULL_VALUE;
    if (!is_null(names) && !is_exactly(names, &tuple_type))
        return raise_error(&TypeError, "%s.__match_args__ must be a tuple (got %s)", type->name,
                           type_name(names));
    size_t allowed =
        is_null(names) ? (type->flags & TYPE_MATCHES_SELF) != 0 : as_tuple(names)->length;
    if (positional > allowed)
        return raise_error(&TypeError, "%s() accepts %zu positional sub-pattern%s (%u given)",
                           type->name, allowed, allowed == 1 ? "" : "s", positional);
    return is_null(names) ? NONE : take(&names);
}

Value match_class(Value subject, Value class, Value names, uint32_t positional) {
    if (!is_type(class))
        return raise_error(&TypeError, "called match pattern must be a type");
    int is_member = is_instance(subject, class);
    if (is_member <= 0)
        return none_if(is_member == 0);
    OWNED Value leading = positional ? positional_names(class, positional) : NONE;
    if (is_null(leading))
        return NULL_VALUE;

    OWNED Value seen = dict_new();
    Tuple *values = tuple_blank(positional + as_tuple(names)->length);
    OWNED Value result = value_of(values);
    for (size_t i = 0; i < values->length; i++) {
        if (i < positional && is_none(leading)) {
            values->items[i] = retain(subject);
            continue;
        }
        Value name =
            i < positional ? as_tuple(leading)->items[i] : as_tuple(names)->items[i - positional];
        if (!is_str(name))
            return raise_error(&TypeError, "__match_args__ elements must be strings (got %s)",
                               type_name(name));
        if (!is_null(dict_get(as_object(seen), name)))
            return raise_error(&TypeError, "%s() got multiple sub-patterns for attribute '%s'",
                               ((Type *)as_object(class))->name, str_text(name));
        dict_set(as_object(seen), name, NONE);
        values->items[i] = find_attr(subject, name);
        if (is_null(values->items[i]))
            return none_if(!error_pending());
    }
    return take(&result);
}
