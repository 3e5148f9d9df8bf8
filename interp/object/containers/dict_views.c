#include "interp/object/containers/dict_views.h"

#include "interp/object/builtin_types.h"
#include "interp/object/list.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/set.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

// A clone of an iterator may carry on over an equal dict with another layout. So `yielded` is its
// true state, and `position` only a shortcut.
typedef struct {
    Object head;
    Value dict;
    size_t length, yielded, position;
    bool knows_position, backwards;
    DictPart part;
} DictIterator;

// Which part it shows is told by its type, since that is all that a trace guards.
typedef struct {
    Object head;
    Value dict;
} DictView;

static bool advance(DictIterator *iterator, Value *key, Value *value) {
    Dict *dict = as_object(iterator->dict);
    __auto_type step = iterator->backwards ? dict_previous : dict_next;
    if (!iterator->knows_position) {
        iterator->knows_position = true;
        iterator->position = iterator->backwards ? SIZE_MAX : 0;
        for (size_t i = 0; i < iterator->yielded; i++)
            step(dict, &iterator->position, key, NULL);
    }
    return step(dict, &iterator->position, key, iterator->part == DICT_KEYS ? NULL : value);
}

static Value iterator_next(Value self) {
    DictIterator *iterator = as_object(self);
    if (is_null(iterator->dict))
        return NULL_VALUE;
    if (dict_length(as_object(iterator->dict)) != iterator->length) {
        iterator->length = SIZE_MAX;
        return raise_error(&RuntimeError, "dictionary changed size during iteration");
    }
    Value key = NULL_VALUE, value = NULL_VALUE;
    bool found = advance(iterator, &key, &value);
    if (found && iterator->yielded++ < iterator->length)
        return iterator->part == DICT_ITEMS ? TUPLE(key, value)
                                            : retain(iterator->part == DICT_KEYS ? key : value);
    replace(&iterator->dict, NULL_VALUE);
    return found ? raise_error(&RuntimeError, "dictionary keys changed during iteration")
                 : NULL_VALUE;
}

static void iterator_copy(Object *copy) {
    ((DictIterator *)copy)->knows_position = false;
}

#define ITERATOR_TYPE(name)                                                       \
    {                                                                             \
        NATIVE_TYPE(name, DictIterator), .field_count = 1, .copy = iterator_copy, \
                                         .next = iterator_next                    \
    }

static Type iterator_types[][2] = {
    [DICT_KEYS] = {ITERATOR_TYPE("dict_keyiterator"), ITERATOR_TYPE("dict_reversekeyiterator")},
    [DICT_VALUES] = {ITERATOR_TYPE("dict_valueiterator"),
                     ITERATOR_TYPE("dict_reversevalueiterator")},
    [DICT_ITEMS] = {ITERATOR_TYPE("dict_itemiterator"), ITERATOR_TYPE("dict_reverseitemiterator")},
};

Value dict_iterator_new(Value dict, DictPart part, bool backwards) {
    DictIterator *iterator = object_new(&iterator_types[part][backwards], 0);
    iterator->dict = retain(dict);
    iterator->length = dict_length(as_object(dict));
    iterator->part = part;
    iterator->backwards = backwards;
    return value_of(iterator);
}

// Whether `dict` maps `key` to something equal to `value`.
static int dict_holds(Dict *dict, Value key, Value value) {
    OWNED Value held = retain(dict_get(dict, key));
    return is_null(held) ? -error_pending() : equivalent(held, value);
}

static Type view_types[DICT_ITEMS + 1];

Value dict_view_new(Value dict, DictPart part) {
    DictView *view = object_new(&view_types[part], 0);
    view->dict = retain(dict);
    return value_of(view);
}

static Value viewed(Value self) {
    DictView *view = as_object(self);
    return field_get(view, &view->dict);
}

static DictPart part_of(Value view) {
    return (DictPart)(type_of(view) - view_types);
}

static bool is_set_like(Value v) {
    return is_exactly(v, &view_types[DICT_KEYS]) || is_exactly(v, &view_types[DICT_ITEMS]) ||
           is_any_set(v);
}

static Value view_repr(Value self) {
    if (!repr_enter(self))
        return str_from_text("...");
    OWNED Value items = list_from_iterable(self);
    OWNED Value text = is_null(items) ? items : to_repr(items);
    repr_leave();
    return is_null(text)
               ? text
               : str_concat((Value[]){str_intern(type_name(self)), NAME("("), text, NAME(")")}, 4);
}

static Value view_length(Value self) {
    return int_of((int64_t)dict_length(as_object(viewed(self))));
}

static Value view_iter(Value self) {
    return dict_iterator_new(viewed(self), part_of(self), false);
}

static Value view_reversed(const Value *args) {
    return dict_iterator_new(viewed(args[0]), part_of(args[0]), true);
}

static Value view_mapping(Value self) {
    return mappingproxy_new(viewed(self));
}

static int view_contains(Value self, Value item) {
    if (part_of(self) == DICT_KEYS)
        return dict_type.contains(viewed(self), item);
    if (!is_tuple(item) || as_tuple(item)->length != 2)
        return 0;
    const Value *pair = as_tuple(item)->items;
    return dict_holds(as_object(viewed(self)), pair[0], pair[1]);
}

// Whether `item in container` gives `expected` for every item.
static int all_answer(Value items, Value container, bool expected) {
    FOR_EACH (item, items) {
        int answer = contains(container, item);
        if (answer != expected)
            return answer < 0 ? -1 : 0;
    }
    return error_pending() ? -1 : 1;
}

static Value view_compare(CompareOp op, Value self, Value other) {
    if (!is_set_like(other))
        return retain(NOT_IMPLEMENTED);
    size_t mine, theirs;
    if (!length_of(self, &mine) || !length_of(other, &theirs))
        return NULL_VALUE;
    bool negated = op == COMPARE_NE, is_superset = op == COMPARE_GT || op == COMPARE_GE;
    int holds = order_satisfies(negated ? COMPARE_EQ : op, (mine > theirs) - (mine < theirs));
    if (holds)
        holds = is_superset ? all_answer(other, self, true) : all_answer(self, other, true);
    return holds < 0 ? NULL_VALUE : bool_of(holds != negated);
}

static Value view_isdisjoint(const Value *args) {
    return bool_from_answer(all_answer(args[1], args[0], false));
}

// Adds to `set` each of `items` for which `item in container` gives `wanted`. Values that are left
// out are never hashed.
static bool add_selected(Value set, Value items, Value container, bool wanted) {
    FOR_EACH (item, items) {
        int answer = contains(container, item);
        if (answer < 0 || (answer == wanted && !set_add(set, item)))
            return false;
    }
    return !error_pending();
}

static bool is_view(Value v) {
    return is_set_like(v) && !is_any_set(v);
}

// Walks the smaller operand, if the larger is quick to search.
static bool add_common(Value set, Value view, Value other) {
    bool is_set = is_exactly(other, &set_type);
    bool walks_view =
        (is_set || is_view(other)) &&
        compare_bool(is_set ? COMPARE_GE : COMPARE_GT, length_value(other), view_length(view)) > 0;
    return walks_view ? add_selected(set, view, other, true) : add_selected(set, other, view, true);
}

static bool combine(Value set, BinaryOp op, Value left, Value right) {
    if (op == BINARY_AND)
        return is_view(left) ? add_common(set, left, right) : add_common(set, right, left);
    const Type *items = &view_types[DICT_ITEMS];
    if (op == BINARY_XOR && is_exactly(left, items) && is_exactly(right, items))
        return add_selected(set, right, left, false) && add_selected(set, left, right, false);
    // A set sizes its table for a dict in one step, and the order of its items shows it.
    bool is_plain =
        is_exactly(left, &view_types[DICT_KEYS]) && is_exactly(viewed(left), &dict_type);
    return set_update(set, is_plain ? viewed(left) : left) && set_combine(set, op, right);
}

static Value view_binary(BinaryOp op, Value left, Value right) {
    OWNED Value set = set_new();
    return combine(set, op, left, right) ? take(&set) : NULL_VALUE;
}

static const NativeDef set_like_methods[] = {
    {"isdisjoint", view_isdisjoint, "self, other, /", PURE},
    {"__reversed__", view_reversed, "self, /", PURE},
    {0},
};

static const NativeDef values_methods[] = {{"__reversed__", view_reversed, "self, /", PURE}, {0}};
static const PropertyDef view_properties[] = {{"mapping", view_mapping}, {0}};

#define VIEW(name)                                                                         \
    NATIVE_TYPE(name, DictView), .guard = GUARD_TYPE, .field_count = 1, .repr = view_repr, \
                                 .length = view_length, .iter = view_iter,                 \
                                 .properties = view_properties

#define SET_LIKE                                                              \
    .flags = TYPE_UNHASHABLE, .compare = view_compare, .binary = view_binary, \
    .binary_ops = SET_OPERATORS, .contains = view_contains, .methods = set_like_methods

static Type view_types[] = {
    [DICT_KEYS] = {VIEW("dict_keys"), SET_LIKE},
    [DICT_VALUES] = {VIEW("dict_values"), .methods = values_methods},
    [DICT_ITEMS] = {VIEW("dict_items"), SET_LIKE},
};
