// Python's dict, on the accessors of dict.h. What concerns one key touches only that key.
#include "interp/object/containers/dict_views.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

// As `dict_next`, but owning the entry, for loops that run Python code. It releases the last one.
static bool hold_next(Value dict, size_t *position, Value *key, Value *value) {
    replace(key, NULL_VALUE);
    replace(value, NULL_VALUE);
    Value lent_key, lent_value;
    if (!dict_next(as_object(dict), position, &lent_key, &lent_value))
        return false;
    *key = retain(lent_key);
    *value = retain(lent_value);
    return true;
}

static bool update_from_dict(Dict *dict, Value source) {
    size_t length = dict_length(as_object(source));
    OWNED Value key = NULL_VALUE, value = NULL_VALUE;
    for (size_t position = 0; hold_next(source, &position, &key, &value);) {
        if (!dict_set(dict, key, value))
            return false;
        if (dict_length(as_object(source)) != length)
            return fail(&RuntimeError, "dict mutated during update");
    }
    return true;
}

static bool update_from_mapping(Dict *dict, Value source, Value keys_method) {
    OWNED Value view = call(keys_method, NO_ARGS);
    OWNED Value keys = is_null(view) ? view : tuple_from_iterable(view);
    if (is_null(keys))
        return false;
    FOR_EACH (key, keys) {
        OWNED Value value = get_item(source, key);
        if (is_null(value) || !dict_set(dict, key, value))
            return false;
    }
    return !error_pending();
}

static bool update_from_pairs(Dict *dict, Value source) {
    size_t index = 0;
    FOR_EACH (element, source) {
        if (!is_iterable(element))
            return fail(&TypeError,
                        "cannot convert dictionary update sequence element #%zu to a sequence",
                        index);
        OWNED Value items = tuple_from_iterable(element);
        if (is_null(items))
            return false;
        const Tuple *pair = as_tuple(items);
        if (pair->length != 2)
            return fail(&ValueError,
                        "dictionary update sequence element #%zu has length %zu; 2 is required",
                        index, pair->length);
        if (!dict_set(dict, pair->items[0], pair->items[1]))
            return false;
        index++;
    }
    return !error_pending();
}

// A subclass that iterates in its own way is read as any other mapping is.
static bool iterates_as_dict(Value v) {
    return is_exactly(v, &dict_type) ||
           (is_dict(v) && identical(type_lookup(type_of(v), NAME("__iter__")),
                                    type_lookup(&dict_type, NAME("__iter__"))));
}

bool dict_update(Dict *dict, Value source) {
    if (iterates_as_dict(source))
        return update_from_dict(dict, source);
    OWNED Value keys_method = find_attr(source, NAME("keys"));
    if (!is_null(keys_method))
        return update_from_mapping(dict, source, keys_method);
    return !error_pending() && update_from_pairs(dict, source);
}

static Value copy_of(Value dict) {
    OWNED Value copy = dict_new();
    return dict_update(as_object(copy), dict) ? take(&copy) : NULL_VALUE;
}

static bool add_entries(Buffer *text, Value dict) {
    const char *separator = "";
    OWNED Value key = NULL_VALUE, value = NULL_VALUE;
    for (size_t position = 0; hold_next(dict, &position, &key, &value); separator = ", ") {
        buffer_add_text(text, separator);
        if (!buffer_add_repr(text, key))
            return false;
        buffer_add_text(text, ": ");
        if (!buffer_add_repr(text, value))
            return false;
    }
    return true;
}

static Value dict_repr(Value self) {
    if (!repr_enter(self))
        return str_from_text("{...}");
    Buffer text = {0};
    buffer_add_char(&text, '{');
    bool ok = add_entries(&text, self);
    buffer_add_char(&text, '}');
    repr_leave();
    OWNED Value result = str_from_buffer(&text);
    return ok ? take(&result) : NULL_VALUE;
}

static Value dict_compare(CompareOp op, Value self, Value other) {
    if (!is_dict(other) || (op != COMPARE_EQ && op != COMPARE_NE))
        return retain(NOT_IMPLEMENTED);
    int equal = dict_length(as_object(self)) == dict_length(as_object(other));
    OWNED Value key = NULL_VALUE, value = NULL_VALUE;
    for (size_t position = 0; equal > 0 && hold_next(self, &position, &key, &value);) {
        OWNED Value theirs = retain(dict_get(as_object(other), key));
        equal = is_null(theirs) ? -error_pending() : equivalent(value, theirs);
    }
    return equal < 0 ? NULL_VALUE : bool_of(equal == (op == COMPARE_EQ));
}

static Value dict_inplace_or(BinaryOp op, Value self, Value other) {
    return dict_update(as_object(self), other) ? retain(self) : NULL_VALUE;
}

static Value dict_or(BinaryOp op, Value left, Value right) {
    if (!is_dict(left) || !is_dict(right))
        return retain(NOT_IMPLEMENTED);
    OWNED Value copy = copy_of(left);
    return is_null(copy) ? copy : dict_inplace_or(op, copy, right);
}

static Value dict_length_value(Value self) {
    return int_of((int64_t)dict_length(as_object(self)));
}

static Value dict_get_item(Value self, Value key) {
    Value value = retain(dict_get(as_object(self), key));
    if (is_null(value) && !error_pending() && !is_exactly(self, &dict_type))
        value = call_special(self, NAME("__missing__"), ARGS(key));
    return is_null(value) && !error_pending() ? raise_with(&KeyError, key) : value;
}

static bool dict_set_item(Value self, Value key, Value value) {
    if (!is_null(value))
        return dict_set(as_object(self), key, value);
    int deleted = dict_delete(as_object(self), key);
    if (!deleted)
        raise_with(&KeyError, key);
    return deleted > 0;
}

static int dict_contains(Value self, Value key) {
    return is_null(dict_get(as_object(self), key)) ? -error_pending() : 1;
}

static Value dict_iter(Value self) {
    return dict_iterator_new(self, DICT_KEYS, false);
}

static Value dict_reversed(const Value *args) {
    return dict_iterator_new(args[0], DICT_KEYS, true);
}

static Value dict_update_method(const Value *args) {
    Dict *dict = as_object(args[0]);
    return none_if((is_null(args[1]) || dict_update(dict, args[1])) && dict_update(dict, args[2]));
}

static Value or_none(Value optional) {
    return is_null(optional) ? NONE : optional;
}

static Value dict_fromkeys(const Value *args) {
    OWNED Value dict = call(args[0], NO_ARGS);
    if (is_null(dict))
        return NULL_VALUE;
    FOR_EACH (key, args[1])
        if (!set_item(dict, key, or_none(args[2])))
            break;
    return error_pending() ? NULL_VALUE : take(&dict);
}

static Value dict_get_method(const Value *args) {
    Value value = dict_get(as_object(args[0]), args[1]);
    return retain(is_null(value) && !error_pending() ? or_none(args[2]) : value);
}

static Value dict_setdefault(const Value *args) {
    Value value = dict_get(as_object(args[0]), args[1]);
    if (!is_null(value) || error_pending())
        return retain(value);
    value = or_none(args[2]);
    return dict_set(as_object(args[0]), args[1], value) ? retain(value) : NULL_VALUE;
}

static Value dict_pop(const Value *args) {
    Dict *dict = as_object(args[0]);
    OWNED Value value = retain(dict_get(dict, args[1]));
    if (!is_null(value))
        return dict_delete(dict, args[1]) < 0 ? NULL_VALUE : take(&value);
    if (error_pending())
        return NULL_VALUE;
    return is_null(args[2]) ? raise_with(&KeyError, args[1]) : retain(args[2]);
}

static Value dict_popitem(const Value *args) {
    Dict *dict = as_object(args[0]);
    size_t position = SIZE_MAX;
    Value key, value;
    if (!dict_previous(dict, &position, &key, &value))
        return raise_error(&KeyError, "popitem(): dictionary is empty");
    OWNED Value pair = TUPLE(key, value);
    return dict_delete(dict, key) < 0 ? NULL_VALUE : take(&pair);
}

static Value dict_clear_method(const Value *args) {
    dict_clear(as_object(args[0]));
    return NONE;
}

static Value dict_copy(const Value *args) {
    return copy_of(args[0]);
}

static Value dict_keys(const Value *args) {
    return dict_view_new(args[0], DICT_KEYS);
}

static Value dict_values(const Value *args) {
    return dict_view_new(args[0], DICT_VALUES);
}

static Value dict_items(const Value *args) {
    return dict_view_new(args[0], DICT_ITEMS);
}

Type dict_type = {
    NATIVE_TYPE("dict", Dict),
    .flags = TYPE_SUBCLASSABLE | TYPE_UNHASHABLE | TYPE_MAPPING | TYPE_MATCHES_SELF | TYPE_GENERIC,
    .guard = GUARD_TYPE,
    .visit = dict_visit,
    .destroy = dict_destroy,
    .copy = dict_copy_table,
    .repr = dict_repr,
    .compare = dict_compare,
    .binary = dict_or,
    .inplace = dict_inplace_or,
    .binary_ops = OP_BIT(BINARY_OR),
    .inplace_ops = OP_BIT(BINARY_OR),
    .length = dict_length_value,
    .get_item = dict_get_item,
    .set_item = dict_set_item,
    .contains = dict_contains,
    .iter = dict_iter,
    .methods =
        (const NativeDef[]){
            {"__new__", construct_blank, "cls, /, *args, **kwargs", PURE},
            {"__init__", dict_update_method, "self, source=, /, **kwargs", PURE},
            {"__reversed__", dict_reversed, "self, /", PURE},
            {"clear", dict_clear_method, "self, /", PURE},
            {"copy", dict_copy, "self, /", PURE},
            {"fromkeys", dict_fromkeys, "cls, iterable, value=, /", PURE, CLASS_METHOD},
            {"get", dict_get_method, "self, key, default=, /", PURE},
            {"items", dict_items, "self, /", PURE},
            {"keys", dict_keys, "self, /", PURE},
            {"pop", dict_pop, "self, key, default=, /", PURE},
            {"popitem", dict_popitem, "self, /", PURE},
            {"setdefault", dict_setdefault, "self, key, default=, /", PURE},
            {"update", dict_update_method, "self, source=, /, **kwargs", PURE},
            {"values", dict_values, "self, /", PURE},
            {0},
        },
};
