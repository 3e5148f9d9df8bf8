// Iterators that draw on other iterators, or on a function: enumerate, zip, map, filter and the
// two-argument `iter`. A StopIteration from the function passes through, and so ends them too.
#include "interp/object/builtin_types.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

typedef struct {
    Object head;
    Value source; // an iterator, a tuple of them, or a function
    Value detail; // the count, strictness, function or sentinel
} Adapter;

// Consumes `source`, and passes on its failure.
static Value adapter_new(Value type, Value source, Value detail) {
    if (is_null(source))
        return NULL_VALUE;
    Adapter *adapter = object_new(as_object(type), 0);
    adapter->source = source;
    adapter->detail = retain(detail);
    return value_of(adapter);
}

#define ADAPTER_TYPE(name, signature, more_flags)                                                \
    {                                                                                            \
        NATIVE_TYPE(#name, Adapter),                                                             \
            .flags = TYPE_SUBCLASSABLE | (more_flags), .field_count = 2, .next = name##_next,    \
            .methods = (const NativeDef[]){{"__new__", name##_construct, signature, PURE}, {0}}, \
    }

// A tuple of `step` applied to each of `inputs`. If one gives null, so does this, with `done`
// counting those before it.
static Value apply_to_each(Value (*step)(Value), Value inputs, size_t *done) {
    const Tuple *from = as_tuple(inputs);
    Tuple *to = tuple_blank(from->length);
    OWNED Value result = value_of(to);
    for (*done = 0; *done < from->length; ++*done) {
        to->items[*done] = step(from->items[*done]);
        if (is_null(to->items[*done]))
            return NULL_VALUE;
    }
    return take(&result);
}

static Value iterators_of(Value iterables) {
    size_t done;
    return apply_to_each(get_iter, iterables, &done);
}

static Value enumerate_construct(const Value *args) {
    OWNED Value start = is_null(args[2]) ? int_of(0) : to_index(args[2]);
    return is_null(start) ? start : adapter_new(args[0], get_iter(args[1]), start);
}

static Value enumerate_next(Value self) {
    Adapter *adapter = as_object(self);
    OWNED Value item = iter_advance(adapter->source);
    Value next = is_null(item) ? item : binary_op(BINARY_ADD, adapter->detail, int_of(1));
    if (is_null(next))
        return NULL_VALUE;
    Value pair = TUPLE(adapter->detail, item);
    replace(&adapter->detail, next);
    return pair;
}

Type enumerate_type = ADAPTER_TYPE(enumerate, "cls, /, iterable, start=", TYPE_GENERIC);

static Value zip_construct(const Value *args) {
    int strict = is_null(args[2]) ? 0 : truth(args[2]);
    return strict < 0 ? NULL_VALUE : adapter_new(args[0], iterators_of(args[1]), bool_of(strict));
}

static Value raise_uneven(size_t culprit, const char *how) {
    return raise_error(&ValueError, "zip() argument %zu is %s than argument%s%zu", culprit + 1, how,
                       culprit == 1 ? " " : "s 1-", culprit);
}

static Value zip_next(Value self) {
    Adapter *adapter = as_object(self);
    const Tuple *iterators = as_tuple(adapter->source);
    if (!iterators->length)
        return NULL_VALUE;
    size_t done;
    Value row = apply_to_each(iter_advance, adapter->source, &done);
    if (!is_null(row) || !bool_value(adapter->detail) ||
        (error_pending() && !error_catch(&StopIteration)))
        return row;
    if (done)
        return raise_uneven(done, "shorter");
    for (size_t i = 1; i < iterators->length && !error_pending(); i++) {
        OWNED Value extra = iter_next(iterators->items[i]);
        if (!is_null(extra))
            return raise_uneven(i, "longer");
    }
    return NULL_VALUE;
}

Type zip_type = ADAPTER_TYPE(zip, "cls, /, *iterables, strict=", 0);

static Value map_construct(const Value *args) {
    if (!as_tuple(args[2])->length)
        return raise_error(&TypeError, "map() must have at least two arguments.");
    return adapter_new(args[0], iterators_of(args[2]), args[1]);
}

static Value map_next(Value self) {
    Adapter *adapter = as_object(self);
    size_t count;
    OWNED Value row = apply_to_each(iter_advance, adapter->source, &count);
    return is_null(row) ? row : call(adapter->detail, (Args){as_tuple(row)->items, count});
}

Type map_type = ADAPTER_TYPE(map, "cls, function, /, *iterables", 0);

static Value filter_construct(const Value *args) {
    return adapter_new(args[0], get_iter(args[2]), args[1]);
}

static Value filter_next(Value self) {
    Adapter *adapter = as_object(self);
    Value test = adapter->detail;
    for (;;) {
        OWNED Value item = iter_advance(adapter->source);
        OWNED Value verdict =
            is_null(item) || is_none(test) ? retain(item) : call(test, ARGS(item));
        int passes = is_null(verdict) ? -1 : truth(verdict);
        if (passes)
            return passes < 0 ? NULL_VALUE : take(&item);
    }
}

Type filter_type = ADAPTER_TYPE(filter, "cls, function, iterable, /", 0);

static Value calling_next(Value self) {
    Adapter *adapter = as_object(self);
    OWNED Value function = retain(adapter->source);
    if (is_null(function))
        return NULL_VALUE;
    OWNED Value item = call(function, NO_ARGS);
    if (!is_null(item) && !equivalent(adapter->detail, item))
        return take(&item);
    if (!error_pending() || error_catch(&StopIteration))
        replace(&adapter->source, NULL_VALUE);
    return NULL_VALUE;
}

static Type calling_type = {
    NATIVE_TYPE("callable_iterator", Adapter),
    .field_count = 2,
    .next = calling_next,
};

Value callable_iterator_new(Value callable, Value sentinel) {
    return adapter_new(value_of(&calling_type), retain(callable), sentinel);
}
