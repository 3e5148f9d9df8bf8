// The protocols of containers and iterators.
#include "interp/object/builtin_types.h"
#include "interp/object/int.h"
#include "interp/object/interpreter.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

// Raises TypeError if `result` is null only because there was no method to call.
static Value or_refuse(Value result, const char *format, Value v) PRINTF_LIKE(2, 0);
static Value or_refuse(Value result, const char *format, Value v) {
    return is_null(result) && !error_pending() ? raise_error(&TypeError, format, type_name(v))
                                               : result;
}

// The test is no use of the length by the program.
static bool is_negative_length(Number length) {
    length.is_layouts = true;
    return number_compare(COMPARE_LT, length, number_of_int(0));
}

static Value length_by_method(Value v) {
    OWNED Value result = call_special(v, NAME("__len__"), NO_ARGS);
    OWNED Value length = is_null(result) ? NULL_VALUE : to_index(result);
    if (is_object(length))
        return raise_error(&OverflowError, "cannot fit 'int' into an index-sized integer");
    if (!is_null(length) && is_negative_length(as_number(length)))
        return raise_error(&ValueError, "__len__() should return >= 0");
    return length;
}

Value length_value(Value v) {
    const Type *type = type_of(v);
    Value length = is_open(type)  ? length_by_method(v)
                   : type->length ? type->length(v)
                                  : NULL_VALUE;
    return or_refuse(length, "object of type '%s' has no len()", v);
}

bool length_of(Value v, size_t *length) {
    Value result = length_value(v);
    if (!is_null(result))
        *length = (size_t)int_value(result);
    return !is_null(result);
}

static Value subscript_type(Value type, Value key) {
    OWNED Value hook = as_object(type) == &type_type ? import_attribute("types", "GenericAlias")
                                                     : find_attr(type, NAME("__class_getitem__"));
    if (!is_null(hook))
        return as_object(type) == &type_type ? call(hook, ARGS(type, key)) : call(hook, ARGS(key));
    if (!error_pending())
        fail(&TypeError, "type '%s' is not subscriptable", ((Type *)as_object(type))->name);
    return NULL_VALUE;
}

Value get_item(Value container, Value key) {
    const Type *type = type_of(container);
    Value item = is_open(type)    ? call_special(container, NAME("__getitem__"), ARGS(key))
                 : type->get_item ? type->get_item(container, key)
                                  : NULL_VALUE;
    if (is_null(item) && !error_pending() && is_type(container))
        return subscript_type(container, key);
    return or_refuse(item, "'%s' object is not subscriptable", container);
}

bool set_item(Value container, Value key, Value value) {
    const Type *type = type_of(container);
    OWNED Value done = NULL_VALUE;
    if (!is_open(type))
        done = none_if(type->set_item && type->set_item(container, key, value));
    else if (is_null(value))
        done = call_special(container, NAME("__delitem__"), ARGS(key));
    else
        done = call_special(container, NAME("__setitem__"), ARGS(key, value));
    return !is_null(or_refuse(done,
                              is_null(value) ? "'%s' object doesn't support item deletion"
                                             : "'%s' object does not support item assignment",
                              container));
}

int contains(Value container, Value item) {
    const Type *type = type_of(container);
    if (is_open(type)) {
        OWNED Value answer = call_special(container, NAME("__contains__"), ARGS(item));
        if (!is_null(answer) || error_pending())
            return is_null(answer) ? -1 : truth(answer);
    } else if (type->contains) {
        return type->contains(container, item);
    }
    if (!is_iterable(container)) {
        fail(&TypeError, "argument of type '%s' is not iterable", type->name);
        return -1;
    }
    FOR_EACH (candidate, container) {
        int found = equivalent(candidate, item);
        if (found)
            return found;
    }
    return -error_pending();
}

bool is_iterable(Value v) {
    Type *type = type_of(v);
    if (!is_open(type))
        return type->iter || type->next || type->get_item;
    Value method = type_lookup(type, NAME("__iter__"));
    return is_null(method) ? is_given(type_lookup(type, NAME("__getitem__"))) : !is_none(method);
}

static bool is_iterator(Value v) {
    Type *type = type_of(v);
    return is_open(type) ? !is_null(type_lookup(type, NAME("__next__"))) : type->next != NULL;
}

Value get_iter(Value iterable) {
    const Type *type = type_of(iterable);
    if (!is_iterable(iterable))
        return raise_error(&TypeError, "'%s' object is not iterable", type->name);
    if (!is_open(type))
        return type->iter   ? type->iter(iterable)
               : type->next ? retain(iterable)
                            : sequence_iterator_new(iterable);

    OWNED Value iterator = call_special(iterable, NAME("__iter__"), NO_ARGS);
    if (is_null(iterator))
        return error_pending() ? NULL_VALUE : sequence_iterator_new(iterable);
    if (!is_iterator(iterator))
        return raise_error(&TypeError, "iter() returned non-iterator of type '%s'",
                           type_name(iterator));
    return take(&iterator);
}

Value iter_advance_by_method(Value iterator) {
    return or_refuse(call_special(iterator, NAME("__next__"), NO_ARGS),
                     "'%s' object is not an iterator", iterator);
}
