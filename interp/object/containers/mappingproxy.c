// A read-only view of a mapping, such as the `__dict__` of a class.
#include "interp/object/builtin_types.h"
#include "interp/object/list.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

typedef struct {
    Object head;
    Value mapping;
} MappingProxy;

Value mappingproxy_new(Value mapping) {
    MappingProxy *proxy = object_new(&mappingproxy_type, 0);
    proxy->mapping = retain(mapping);
    return value_of(proxy);
}

// Lends what lies behind any number of proxies.
static Value unwrapped(Value v) {
    while (is_exactly(v, &mappingproxy_type)) {
        MappingProxy *proxy = as_object(v);
        v = field_get(proxy, &proxy->mapping);
    }
    return v;
}

static Value proxy_construct(const Value *args) {
    Value mapping = args[1];
    if (is_null(type_lookup(type_of(mapping), NAME("__getitem__"))) || is_list(mapping) ||
        is_tuple(mapping))
        return raise_error(&TypeError, "mappingproxy() argument must be a mapping, not %s",
                           type_name(mapping));
    return mappingproxy_new(mapping);
}

static Value proxy_repr(Value self) {
    OWNED Value text = to_repr(unwrapped(self));
    return is_null(text) ? text : str_concat((Value[]){NAME("mappingproxy("), text, NAME(")")}, 3);
}

static Value proxy_str(Value self) {
    return to_str(unwrapped(self));
}

static Value proxy_compare(CompareOp op, Value self, Value other) {
    return compare_op(op, unwrapped(self), other);
}

static Value proxy_or(BinaryOp op, Value left, Value right) {
    return binary_op(op, unwrapped(left), unwrapped(right));
}

static Value proxy_inplace_or(BinaryOp op, Value self, Value other) {
    return raise_error(&TypeError, "'|=' is not supported by mappingproxy; use '|' instead");
}

static Value proxy_length(Value self) {
    return length_value(unwrapped(self));
}

static Value proxy_get_item(Value self, Value key) {
    return get_item(unwrapped(self), key);
}

static int proxy_contains(Value self, Value key) {
    return contains(unwrapped(self), key);
}

static Value proxy_iter(Value self) {
    return get_iter(unwrapped(self));
}

static Value proxy_get(const Value *args) {
    Value fallback = is_null(args[2]) ? NONE : args[2];
    return call_method(unwrapped(args[0]), NAME("get"), ARGS(args[1], fallback));
}

#define FORWARDED_METHODS(X) X(__reversed__) X(copy) X(items) X(keys) X(values)

#define X(name)                                                       \
    static Value forward_##name(const Value *args) {                  \
        return call_method(unwrapped(args[0]), NAME(#name), NO_ARGS); \
    }
FORWARDED_METHODS(X)
#undef X

static const NativeDef proxy_methods[] = {
    {"__new__", proxy_construct, "cls, /, mapping", PURE},
    {"get", proxy_get, "self, key, default=, /", PURE},
#define X(name) {#name, forward_##name, "self, /", PURE},
    FORWARDED_METHODS(X)
#undef X
        {0},
};

Type mappingproxy_type = {
    NATIVE_TYPE("mappingproxy", MappingProxy),
    .flags = TYPE_UNHASHABLE | TYPE_MAPPING | TYPE_GENERIC,
    .guard = GUARD_TYPE,
    .field_count = 1,
    .repr = proxy_repr,
    .str = proxy_str,
    .compare = proxy_compare,
    .binary = proxy_or,
    .inplace = proxy_inplace_or,
    .binary_ops = OP_BIT(BINARY_OR),
    .inplace_ops = OP_BIT(BINARY_OR),
    .length = proxy_length,
    .get_item = proxy_get_item,
    .contains = proxy_contains,
    .iter = proxy_iter,
    .methods = proxy_methods,
};
