// Special methods of native types: `list.__len__` and the like, each a call of one slot.
#include "interp/object/class.h"
#include "interp/object/function.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

Value binary_method_name(BinaryOp op, OperatorSide side) {
#define X(name, symbol, stem) {"__" #stem "__", "__r" #stem "__", "__i" #stem "__"},
    static const char *const texts[][3] = {BINARY_OPS(X)};
#undef X
    static Value names[BINARY_OP_COUNT][3];
    if (UNLIKELY(is_null(names[op][side])))
        names[op][side] = str_intern(texts[op][side]);
    return names[op][side];
}

#define X(name, symbol, stem) \
    case PREFIXED(name): return NAME("__" #stem "__");

Value unary_method_name(UnaryOp op) {
#define PREFIXED(name) UNARY_##name
    switch (op) {
        UNARY_OPS(X)
    default: return NULL_VALUE;
    }
#undef PREFIXED
}

Value compare_method_name(CompareOp op) {
#define PREFIXED(name) COMPARE_##name
    switch (op) {
        COMPARE_OPS(X)
    default: return NULL_VALUE;
    }
#undef PREFIXED
}
#undef X

// X(constant, method or NULL for a family of operators, slot, fewest arguments, most arguments)
#define SPECIALS(X)                                 \
    X(REPR, "__repr__", repr, 0, 0)                 \
    X(STR, "__str__", str, 0, 0)                    \
    X(HASH, "__hash__", hash, 0, 0)                 \
    X(BOOL, "__bool__", truth, 0, 0)                \
    X(LEN, "__len__", length, 0, 0)                 \
    X(GET_ITEM, "__getitem__", get_item, 1, 1)      \
    X(SET_ITEM, "__setitem__", set_item, 2, 2)      \
    X(DELETE_ITEM, "__delitem__", set_item, 1, 1)   \
    X(CONTAINS, "__contains__", contains, 1, 1)     \
    X(ITER, "__iter__", iter, 0, 0)                 \
    X(SELF, "__iter__", next, 0, 0)                 \
    X(NEXT, "__next__", next, 0, 0)                 \
    X(CALL, "__call__", call, 0, SIZE_MAX)          \
    X(GET_ATTR, "__getattribute__", get_attr, 1, 1) \
    X(SET_ATTR, "__setattr__", set_attr, 2, 2)      \
    X(DELETE_ATTR, "__delattr__", set_attr, 1, 1)   \
    X(GET, "__get__", get, 1, 2)                    \
    X(SET, "__set__", set, 2, 2)                    \
    X(DELETE, "__delete__", set, 1, 1)              \
    X(COMPARE, NULL, compare, 1, 1)                 \
    X(UNARY, NULL, unary, 0, 0)                     \
    X(BINARY, NULL, binary, 1, 1)                   \
    X(REFLECTED, NULL, binary, 1, 1)                \
    X(IN_PLACE, NULL, inplace, 1, 1)

// clang-format off
#define X(constant, method, slot, fewest, most) SPECIAL_##constant,
typedef enum { SPECIALS(X) SPECIAL_COUNT } Special;
#undef X
// clang-format on

static const struct {
    const char *method;
    size_t slot_offset, fewest, most;
} specials[] = {
#define X(constant, method, slot, fewest, most) {method, offsetof(Type, slot), fewest, most},
    SPECIALS(X)
#undef X
};

typedef struct {
    Object head;
    Type *owner;
    const char *name;
    Special special;
    int op;
} SlotWrapper;

static Value call_next_slot(const Type *type, Value self) {
    Value item = advancing_breaks(self) ? NULL_VALUE : type->next(self);
    return is_null(item) && !error_pending() ? raise_with(&StopIteration, NULL_VALUE) : item;
}

static Value call_hash_slot(const Type *type, Value self) {
    int64_t hash;
    return type->hash(self, &hash) ? int_of(hash) : NULL_VALUE;
}

static bool check_attribute_name(Value name) {
    return is_str(name) ||
           fail(&TypeError, "attribute name must be string, not '%s'", type_name(name));
}

// `a` and `b` are the arguments after `self`, or null.
static Value call_slot(const SlotWrapper *wrapper, Value self, Value a, Value b) {
    const Type *type = wrapper->owner;
    switch (wrapper->special) {
    case SPECIAL_REPR: return type->repr(self);
    case SPECIAL_STR: return type->str(self);
    case SPECIAL_HASH: return call_hash_slot(type, self);
    case SPECIAL_BOOL: return bool_from_answer(type->truth(self));
    case SPECIAL_LEN: return type->length(self);
    case SPECIAL_GET_ITEM: return type->get_item(self, a);
    case SPECIAL_SET_ITEM:
    case SPECIAL_DELETE_ITEM: return none_if(type->set_item(self, a, b));
    case SPECIAL_CONTAINS: return bool_from_answer(type->contains(self, a));
    case SPECIAL_ITER: return type->iter(self);
    case SPECIAL_SELF: return retain(self);
    case SPECIAL_NEXT: return call_next_slot(type, self);
    case SPECIAL_GET_ATTR: return check_attribute_name(a) ? type->get_attr(self, a) : NULL_VALUE;
    case SPECIAL_SET_ATTR:
    case SPECIAL_DELETE_ATTR: return none_if(check_attribute_name(a) && type->set_attr(self, a, b));
    case SPECIAL_GET: return type->get(self, is_none(a) ? NULL_VALUE : a, b);
    case SPECIAL_SET:
    case SPECIAL_DELETE: return none_if(type->set(self, a, b));
    case SPECIAL_COMPARE: return type->compare(wrapper->op, self, a);
    case SPECIAL_UNARY: return type->unary(wrapper->op, self);
    case SPECIAL_BINARY: return type->binary(wrapper->op, self, a);
    case SPECIAL_REFLECTED: return type->binary(wrapper->op, a, self);
    default: return type->inplace(wrapper->op, self, a);
    }
}

static Value wrapper_call(Value callable, Args args) {
    const SlotWrapper *wrapper = as_object(callable);
    if (!args.count || !is_a(args.values[0], wrapper->owner))
        return raise_error(&TypeError, "descriptor '%s' requires a '%s' object", wrapper->name,
                           wrapper->owner->name);
    Args rest = {args.values + 1, args.count - 1, args.names};
    if (wrapper->special == SPECIAL_CALL)
        return wrapper->owner->call(args.values[0], rest);
    size_t fewest = specials[wrapper->special].fewest;
    if (!is_null(args.names) || rest.count < fewest || rest.count > specials[wrapper->special].most)
        return raise_error(&TypeError, "%s() takes %zu positional argument%s", wrapper->name,
                           fewest, fewest == 1 ? "" : "s");
    return call_slot(wrapper, args.values[0], rest.count > 0 ? rest.values[0] : NULL_VALUE,
                     rest.count > 1 ? rest.values[1] : NULL_VALUE);
}

static Value wrapper_repr(Value self) {
    const SlotWrapper *wrapper = as_object(self);
    return str_printf("<slot wrapper '%s' of '%s' objects>", wrapper->name, wrapper->owner->name);
}

static Value wrapper_name(Value self) {
    return str_from_text(((const SlotWrapper *)as_object(self))->name);
}

Type slot_wrapper_type = {
    NATIVE_TYPE("wrapper_descriptor", SlotWrapper),
    .repr = wrapper_repr,
    .call = wrapper_call,
    .get = bind_to_instance,
    .properties = (const PropertyDef[]){{"__name__", wrapper_name}, {0}},
};

Type *slot_wrapper_owner(Value attribute) {
    return is_exactly(attribute, &slot_wrapper_type) ? ((SlotWrapper *)as_object(attribute))->owner
                                                     : NULL;
}

static const void *slot_of(const Type *type, Special special) {
    const void *slot = NULL;
    if (type)
        memcpy((void *)&slot, (const char *)type + specials[special].slot_offset, sizeof slot);
    return slot;
}

static void add_wrapper(Type *type, Dict *dict, Value name, Special special, int op) {
    const void *slot = slot_of(type, special);
    if (!slot || slot == slot_of(type->base, special) || (special == SPECIAL_SELF && type->iter))
        return;
    SlotWrapper *wrapper = object_new(&slot_wrapper_type, 0);
    OWNED Value value = value_of(wrapper);
    *wrapper = (SlotWrapper){wrapper->head, type, str_text(name), special, op};
    dict_set(dict, name, value);
}

void add_slot_wrappers(Type *type, Dict *dict) {
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        if (specials[special].method && slot_of(type, special))
            add_wrapper(type, dict, str_intern(specials[special].method), special, 0);
    for (CompareOp op = 0; op < COMPARE_OP_COUNT; op++)
        add_wrapper(type, dict, compare_method_name(op), SPECIAL_COMPARE, op);
    for (UnaryOp op = 0; op < UNARY_OP_COUNT; op++)
        if (type->unary_ops & OP_BIT(op))
            add_wrapper(type, dict, unary_method_name(op), SPECIAL_UNARY, op);
    for (BinaryOp op = 0; op < BINARY_OP_COUNT; op++) {
        if (type->binary_ops & OP_BIT(op)) {
            add_wrapper(type, dict, binary_method_name(op, FORWARD), SPECIAL_BINARY, op);
            add_wrapper(type, dict, binary_method_name(op, REFLECTED), SPECIAL_REFLECTED, op);
        }
        if (type->inplace_ops & OP_BIT(op))
            add_wrapper(type, dict, binary_method_name(op, IN_PLACE), SPECIAL_IN_PLACE, op);
    }
    if (type->flags & TYPE_UNHASHABLE)
        dict_set(dict, NAME("__hash__"), NONE);
}
