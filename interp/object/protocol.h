// What can be done to any value: Python's operators and protocols, dispatched on its type.
//
// Functions that return `int` answer 1 or 0, or -1 on failure.
#pragma once

#include "interp/base/buffer.h"
#include "interp/object/barrier.h"
#include "interp/object/error.h"

// Operators (operate.c).
Value binary_op(BinaryOp op, Value left, Value right);
Value inplace_op(BinaryOp op, Value left, Value right);
Value unary_op(UnaryOp op, Value operand);
Value compare_op(CompareOp op, Value left, Value right);
int compare_bool(CompareOp op, Value left, Value right);
int truth(Value v);

// `a is b`. Numbers, strings and bytes have no address here: those of equal type and value are one.
bool identical(Value a, Value b);

// `a is b or a == b`, which is how containers compare their items.
int equivalent(Value a, Value b);

// Whether no program could tell the two apart. It passes no barrier and runs no Python code, so it
// is what guards and `Type.same` use.
bool value_same(Value a, Value b);

bool hash_value(Value v, int64_t *hash);

// Call this before using an object's address. A trace guards the identity of an object from
// outside, and breaks on one of its own, which will be somewhere else on each call.
bool address_is_usable(Value v);

// Conversions (convert.c).
Value to_repr(Value v);
Value to_str(Value v);
Value format_value(Value v, Value spec); // a null spec is the empty one
bool buffer_add_repr(Buffer *buffer, Value v);

// A container brackets its `repr` with these. False means that it is already being printed.
bool repr_enter(Value container);
void repr_leave(void);

Value to_index(Value v);              // `operator.index`: an exact int, symbolic if `v` was
bool to_int64(Value v, int64_t *out); // the same, guarded; OverflowError if it does not fit
bool to_double(Value v, double *out); // through `__float__` or `__index__`; guarded

// Containers and iteration (iterate.c).
Value length_value(Value v); // symbolic if it can be
bool length_of(Value v, size_t *length);
Value get_item(Value container, Value key);
bool set_item(Value container, Value key, Value value); // a null value deletes
int contains(Value container, Value item);
Value get_iter(Value iterable);
bool is_iterable(Value v);

Value iter_advance_by_method(Value iterator);

// The next item; or null, with no exception pending if the iterator has simply ended. A
// StopIteration that ended it may be left pending too, for the value that it carries.
static inline Value iter_advance(Value iterator) {
    const Type *type = type_of(iterator);
    if (!type->next)
        return iter_advance_by_method(iterator);
    bool may_go_on =
        !(breaks_are_heard() && advancing_breaks(iterator)) && check_stack() && check_interrupt();
    return may_go_on ? type->next(iterator) : NULL_VALUE;
}

// The same, but never with a StopIteration.
static inline Value iter_next(Value iterator) {
    Value item = iter_advance(iterator);
    if (is_null(item) && error_pending())
        error_catch(&StopIteration);
    return item;
}

static inline bool iter_step(Value iterator, Value *item) {
    replace(item, NULL_VALUE);
    *item = is_null(iterator) ? NULL_VALUE : iter_next(iterator);
    return !is_null(*item);
}

// Runs a body with `item` borrowing each item of `iterable`. Afterwards, check `error_pending()`.
#define FOR_EACH(item, iterable)                                            \
    for (OWNED Value item##_source = get_iter(iterable), item = NULL_VALUE; \
         iter_step(item##_source, &item);)

// Attributes (attribute.c). Names are strings.
Value get_attr(Value owner, Value name);
bool set_attr(Value owner, Value name, Value value); // a null value deletes

// As `get_attr`, but a missing attribute is null with no exception pending.
Value find_attr(Value owner, Value name);
// These two are for a program that asks whether an attribute exists, which a stand-in may be unable
// to say (lib/_absent.py). The second answers 1 for one that exists but that Sotto cannot read.
Value probe_attr(Value owner, Value name);
int has_attr(Value owner, Value name);

// What `object.__getattribute__` and `object.__setattr__` do.
Value generic_get_attr(Value owner, Value name);
bool generic_set_attr(Value owner, Value name, Value value);

// Lends the instance's own dict, or returns null if it has none.
Value instance_dict(Value owner);

// For a call: an attribute that would bind to `owner` comes back unbound, with `*needs_self` set.
Value get_method(Value owner, Value name, bool *needs_self);

int is_instance(Value v, Value classes);
int is_subclass(Value type, Value classes);

// Calls (vm/call.c).
Value call(Value callable, Args args);
Value call_unpacked(Value callable, Value positional, Value keywords); // a tuple; a dict or null
Value call_method(Value owner, Value name, Args args);
bool is_callable(Value v);

// Calls the special method `name` of `self`'s type. If there is none, returns null with no
// exception pending.
Value call_special(Value self, Value name, Args args);

#define NO_ARGS ((Args){0})
#define ARGS(...) \
    ((Args){(const Value[]){__VA_ARGS__}, sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value)})
