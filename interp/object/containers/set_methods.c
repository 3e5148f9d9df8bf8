// Python's set and frozenset. Which operand an operation walks decides the order of its result, so
// those choices are CPython's.
#include "interp/object/containers/set_table.h"
#include "interp/object/dict.h"
#include "interp/object/list.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/set.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

typedef int SetOperation(Set *set, SetEntry entry);

static size_t size_of(Value set) {
    return ((const Set *)as_object(set))->table.live;
}

// An empty set or frozenset, whichever `model` is an instance of.
static Value empty_like(Value model) {
    return value_of(set_allocate(native_of(type_of(model))));
}

static int with_hash(SetOperation *operation, Value set, Value key) {
    SetEntry entry = {.key = key};
    return hash_value(key, &entry.hash) ? operation(as_object(set), entry) : -1;
}

static bool apply_to_all(SetOperation *operation, Value set, Value items) {
    if (is_any_set(items)) {
        SET_EACH (entry, as_object(items))
            if (operation(as_object(set), entry) < 0)
                return false;
        return true;
    }
    FOR_EACH (item, items)
        if (with_hash(operation, set, item) < 0)
            return false;
    return !error_pending();
}

Value set_new(void) {
    return value_of(set_allocate(&set_type));
}

bool set_add(Value set, Value item) {
    return with_hash(set_insert, set, item) >= 0;
}

bool set_update(Value set, Value iterable) {
    if (is_any_set(iterable))
        return set_merge(as_object(set), as_object(iterable));
    if (is_exactly(iterable, &dict_type))
        set_reserve(as_object(set), dict_length(as_object(iterable)));
    return apply_to_all(set_insert, set, iterable);
}

// Consumes `empty`.
static Value filled(Value empty, Value iterable) {
    OWNED Value set = empty;
    return is_null(iterable) || set_update(set, iterable) ? take(&set) : NULL_VALUE;
}

static Value copy_of(Value set) {
    return filled(empty_like(set), set);
}

static Value as_set(Value iterable) {
    return is_any_set(iterable) ? retain(iterable) : filled(set_new(), iterable);
}

// The items of `walked` for which `in other` gives `wanted`, in a set like `model`.
static Value select_from(Value model, Value walked, Value other, bool wanted) {
    OWNED Value result = empty_like(model);
    SET_EACH (entry, as_object(walked)) {
        int found = is_dict(other) ? contains(other, entry.key) : set_has(as_object(other), entry);
        if (found < 0 || (found == wanted && set_insert(as_object(result), entry) < 0))
            return NULL_VALUE;
    }
    return take(&result);
}

static Value intersection(Value set, Value other) {
    if (identical(set, other))
        return copy_of(set);
    if (is_any_set(other))
        return size_of(other) > size_of(set) ? select_from(set, set, other, true)
                                             : select_from(set, other, set, true);
    OWNED Value result = empty_like(set);
    FOR_EACH (item, other) {
        int found = with_hash(set_has, set, item);
        if (found < 0 || (found && !set_add(result, item)))
            break;
    }
    return error_pending() ? NULL_VALUE : take(&result);
}

static bool keep_common(Value set, Value other) {
    OWNED Value common = intersection(set, other);
    if (!is_null(common))
        set_swap(as_object(set), as_object(common));
    return !is_null(common);
}

static bool remove_all(Value set, Value other) {
    if (identical(set, other))
        set_clear(as_object(set));
    else if (!apply_to_all(set_erase, set, other))
        return false;
    set_tidy(as_object(set));
    return true;
}

static int toggle(Set *set, SetEntry entry) {
    int found = set_erase(set, entry);
    return found ? found : set_insert(set, entry);
}

static bool toggle_all(Value set, Value other) {
    if (identical(set, other))
        return remove_all(set, other);
    OWNED Value distinct = is_exactly(other, &dict_type) ? retain(other) : as_set(other);
    return !is_null(distinct) && apply_to_all(toggle, set, distinct);
}

bool set_combine(Value set, BinaryOp op, Value iterable) {
    switch (op) {
    case BINARY_OR: return set_update(set, iterable);
    case BINARY_AND: return keep_common(set, iterable);
    case BINARY_SUBTRACT: return remove_all(set, iterable);
    default: return toggle_all(set, iterable);
    }
}

// Whether `set - other` should look each item up in `other`, rather than copy and remove.
static bool is_worth_probing(Value set, Value other) {
    if (is_any_set(other))
        return size_of(set) / 4 <= size_of(other);
    return is_exactly(other, &dict_type) && size_of(set) / 4 <= dict_length(as_object(other));
}

static Value combined(Value set, BinaryOp op, Value other) {
    if (op == BINARY_AND)
        return intersection(set, other);
    if (op == BINARY_SUBTRACT && is_worth_probing(set, other))
        return select_from(set, set, other, false);
    bool swaps = op == BINARY_XOR;
    OWNED Value result = filled(empty_like(set), swaps ? other : set);
    if (is_null(result) || (op == BINARY_OR && identical(set, other)))
        return take(&result);
    return set_combine(result, op, swaps ? set : other) ? take(&result) : NULL_VALUE;
}

static Value set_binary(BinaryOp op, Value left, Value right) {
    return is_any_set(left) && is_any_set(right) ? combined(left, op, right)
                                                 : retain(NOT_IMPLEMENTED);
}

static Value set_inplace(BinaryOp op, Value self, Value other) {
    if (!is_any_set(other))
        return retain(NOT_IMPLEMENTED);
    return set_combine(self, op, other) ? retain(self) : NULL_VALUE;
}

static int is_subset(Value set, Value other) {
    if (size_of(set) > size_of(other))
        return 0;
    SET_EACH (entry, as_object(set)) {
        int found = set_has(as_object(other), entry);
        if (found <= 0)
            return found;
    }
    return 1;
}

static Value set_compare(CompareOp op, Value self, Value other) {
    if (!is_any_set(other))
        return retain(NOT_IMPLEMENTED);
    size_t mine = size_of(self), theirs = size_of(other);
    bool negated = op == COMPARE_NE;
    int holds = order_satisfies(negated ? COMPARE_EQ : op, (mine > theirs) - (mine < theirs));
    if (holds)
        holds = mine > theirs ? is_subset(other, self) : is_subset(self, other);
    return holds < 0 ? NULL_VALUE : bool_of(holds != negated);
}

// CPython's: the items' hashes are spread out, and then combined in a way that ignores order.
static bool frozenset_hash(Value self, int64_t *hash) {
    uint64_t state = (size_of(self) + 1) * 1927868237U;
    SET_EACH (entry, as_object(self)) {
        uint64_t bits = (uint64_t)entry.hash;
        state ^= (bits ^ 89869747U ^ bits << 16) * 3644798167U;
    }
    state ^= state >> 11 ^ state >> 25;
    state = state * 69069U + 907133923U;
    *hash = state == UINT64_MAX ? 590923713 : (int64_t)state;
    return true;
}

// A set cannot be an item, but may be used to look for the frozenset that equals it.
static int look_for(SetOperation *operation, Value set, Value key) {
    int found = with_hash(operation, set, key);
    if (found >= 0 || !is_a(key, &set_type) || !error_catch(&TypeError))
        return found;
    OWNED Value frozen = filled(value_of(set_allocate(&frozenset_type)), key);
    return with_hash(operation, set, frozen);
}

static int set_contains(Value self, Value item) {
    return look_for(set_has, self, item);
}

static Value set_length(Value self) {
    return int_of((int64_t)size_of(self));
}

static Value set_repr(Value self) {
    if (!size_of(self))
        return str_printf("%s()", type_name(self));
    if (!repr_enter(self))
        return str_printf("%s(...)", type_name(self));
    OWNED Value items = list_from_iterable(self);
    OWNED Value listed = is_null(items) ? items : to_repr(items);
    repr_leave();
    if (is_null(listed))
        return NULL_VALUE;
    bool is_named = !is_exactly(self, &set_type);
    Buffer text = {0};
    buffer_printf(&text, "%s%s", is_named ? type_name(self) : "", is_named ? "({" : "{");
    buffer_add(&text, str_text(listed) + 1, as_str(listed)->size - 2);
    buffer_add_text(&text, is_named ? "})" : "}");
    return str_from_buffer(&text);
}

typedef struct {
    Object head;
    Value set;
    size_t size, position;
} SetIterator;

static Value set_iterator_next(Value self) {
    SetIterator *iterator = as_object(self);
    if (is_null(iterator->set))
        return NULL_VALUE;
    if (size_of(iterator->set) != iterator->size) {
        iterator->size = SIZE_MAX;
        return raise_error(&RuntimeError, "Set changed size during iteration");
    }
    SetEntry entry = {.key = NULL_VALUE};
    if (!set_step(as_object(iterator->set), &iterator->position, &entry))
        replace(&iterator->set, NULL_VALUE);
    return entry.key;
}

static Type set_iterator_type = {
    NATIVE_TYPE("set_iterator", SetIterator),
    .field_count = 1,
    .next = set_iterator_next,
};

static Value set_iter(Value self) {
    SetIterator *iterator = object_new(&set_iterator_type, 0);
    iterator->set = retain(self);
    iterator->size = size_of(self);
    return value_of(iterator);
}

static Value set_construct(const Value *args) {
    return value_of(set_allocate(as_object(args[0])));
}

static Value set_init(const Value *args) {
    if (((const Set *)as_object(args[0]))->table.used)
        set_clear(as_object(args[0]));
    return none_if(is_null(args[1]) || set_update(args[0], args[1]));
}

static Value frozenset_construct(const Value *args) {
    Type *type = as_object(args[0]);
    if (type == &frozenset_type && is_exactly(args[1], type))
        return retain(args[1]);
    return filled(value_of(set_allocate(type)), args[1]);
}

static Value set_copy(const Value *args) {
    return is_exactly(args[0], &frozenset_type) ? retain(args[0]) : copy_of(args[0]);
}

static Value set_reduce(const Value *args) {
    OWNED Value items = list_from_iterable(args[0]);
    if (is_null(items))
        return NULL_VALUE;
    OWNED Value arguments = TUPLE(items);
    Value state = instance_dict(args[0]);
    return TUPLE(value_of(type_of(args[0])), arguments, is_null(state) ? NONE : state);
}

// Applies each of the tuple `others` from the one at `first` on.
static bool combine_all(Value set, BinaryOp op, Value others, size_t first) {
    const Tuple *operands = as_tuple(others);
    for (size_t i = first; i < operands->length; i++)
        if (!set_combine(set, op, operands->items[i]))
            return false;
    return true;
}

static Value combined_with_all(Value set, BinaryOp op, Value others) {
    if (!as_tuple(others)->length)
        return copy_of(set);
    OWNED Value result = combined(set, op, as_tuple(others)->items[0]);
    return !is_null(result) && combine_all(result, op, others, 1) ? take(&result) : NULL_VALUE;
}

static Value set_union(const Value *args) {
    return combined_with_all(args[0], BINARY_OR, args[1]);
}

static Value set_intersection(const Value *args) {
    return combined_with_all(args[0], BINARY_AND, args[1]);
}

static Value set_difference(const Value *args) {
    return combined_with_all(args[0], BINARY_SUBTRACT, args[1]);
}

static Value set_symmetric_difference(const Value *args) {
    return combined(args[0], BINARY_XOR, args[1]);
}

static Value set_update_method(const Value *args) {
    return none_if(combine_all(args[0], BINARY_OR, args[1], 0));
}

static Value set_intersection_update(const Value *args) {
    return none_if(combine_all(args[0], BINARY_AND, args[1], 0));
}

static Value set_difference_update(const Value *args) {
    return none_if(combine_all(args[0], BINARY_SUBTRACT, args[1], 0));
}

static Value set_symmetric_difference_update(const Value *args) {
    return none_if(toggle_all(args[0], args[1]));
}

static Value set_issubset(const Value *args) {
    OWNED Value other = as_set(args[1]);
    return is_null(other) ? other : bool_from_answer(is_subset(args[0], other));
}

// Whether `item in set` gives `expected` for every item. It stops at the first that does not.
static Value all_answer(Value items, Value set, bool expected) {
    FOR_EACH (item, items) {
        int found = with_hash(set_has, set, item);
        if (found != expected)
            return found < 0 ? NULL_VALUE : bool_of(false);
    }
    return error_pending() ? NULL_VALUE : bool_of(true);
}

static Value set_issuperset(const Value *args) {
    return all_answer(args[1], args[0], true);
}

static Value set_isdisjoint(const Value *args) {
    bool swaps = is_any_set(args[1]) && size_of(args[1]) > size_of(args[0]);
    return all_answer(args[!swaps], args[swaps], false);
}

static Value set_add_method(const Value *args) {
    return none_if(set_add(args[0], args[1]));
}

static Value set_discard(const Value *args) {
    return none_if(look_for(set_erase, args[0], args[1]) >= 0);
}

static Value set_remove(const Value *args) {
    int found = look_for(set_erase, args[0], args[1]);
    return found ? none_if(found > 0) : raise_with(&KeyError, args[1]);
}

static Value set_pop(const Value *args) {
    return size_of(args[0]) ? set_take_any(as_object(args[0]))
                            : raise_error(&KeyError, "pop from an empty set");
}

static Value set_clear_method(const Value *args) {
    set_clear(as_object(args[0]));
    return NONE;
}

// clang-format off
#define SHARED_METHODS                                          \
    {"__reduce__", set_reduce, "self, /", PURE},                \
    {"copy", set_copy, "self, /", PURE},                        \
    {"difference", set_difference, "self, /, *others", PURE},   \
    {"intersection", set_intersection, "self, /, *others", PURE}, \
    {"isdisjoint", set_isdisjoint, "self, other, /", PURE},     \
    {"issubset", set_issubset, "self, other, /", PURE},         \
    {"issuperset", set_issuperset, "self, other, /", PURE},     \
    {"symmetric_difference", set_symmetric_difference, "self, other, /", PURE}, \
    {"union", set_union, "self, /, *others", PURE}
// clang-format on

#define SHARED_FLAGS (TYPE_SUBCLASSABLE | TYPE_WEAKREFABLE | TYPE_MATCHES_SELF | TYPE_GENERIC)

#define SHARED_SLOTS                                                                             \
    .guard = GUARD_CONTENTS, .visit = set_visit, .destroy = set_destroy, .copy = set_copy_table, \
    .same = set_same, .repr = set_repr, .compare = set_compare, .binary = set_binary,            \
    .binary_ops = SET_OPERATORS, .length = set_length, .contains = set_contains, .iter = set_iter

Type set_type = {
    NATIVE_TYPE("set", Set),
    SHARED_SLOTS,
    .flags = SHARED_FLAGS | TYPE_UNHASHABLE,
    .inplace = set_inplace,
    .inplace_ops = SET_OPERATORS,
    .methods =
        (const NativeDef[]){
            {"__new__", set_construct, "cls, /, *args, **kwargs", PURE},
            {"__init__", set_init, "self, iterable=, /", PURE},
            {"add", set_add_method, "self, item, /", PURE},
            {"clear", set_clear_method, "self, /", PURE},
            {"difference_update", set_difference_update, "self, /, *others", PURE},
            {"discard", set_discard, "self, item, /", PURE},
            {"intersection_update", set_intersection_update, "self, /, *others", PURE},
            {"pop", set_pop, "self, /", PURE},
            {"remove", set_remove, "self, item, /", PURE},
            {"symmetric_difference_update", set_symmetric_difference_update, "self, other, /",
             PURE},
            {"update", set_update_method, "self, /, *others", PURE},
            SHARED_METHODS,
            {0},
        },
};

Type frozenset_type = {
    NATIVE_TYPE("frozenset", Set),
    SHARED_SLOTS,
    .flags = SHARED_FLAGS,
    .hash = frozenset_hash,
    .methods =
        (const NativeDef[]){
            {"__new__", frozenset_construct, "cls, iterable=, /", PURE},
            SHARED_METHODS,
            {0},
        },
};
