// What the files that implement types and classes share among themselves.
#pragma once

#include "interp/object/dict.h"
#include "interp/object/native.h"

// `type.__new__(metaclass, name, bases, namespace, **keywords)`.
Value class_new(Type *metaclass, Value name, Value bases, Value namespace, Value keywords);

// The most derived of `metaclass` and the types of `bases`, or NULL on a conflict.
Type *choose_metaclass(Type *metaclass, Value bases);

// Raises TypeError unless the `__new__` of the native type `maker` can make a `type`.
bool check_layout_is(Type *type, Type *maker);

// Whether instances of one type can become instances of the other.
bool layouts_agree(Type *a, Type *b);

// What `object.__new__` does, once the arguments are checked.
Value instance_new(Type *type);

// Whether `attribute` is `object`'s own `__new__` or `__init__`.
bool is_default_new(Value attribute);
bool is_default_init(Value attribute);

// Calling a type (vm/call.c).
Value type_call(Value type, Args args);

// Lends the first definition of `name` among the ancestors of `type` from `mro[start]` on.
Value type_lookup_from(Type *type, size_t start, Value name);

// Adds a special method for each slot that the native `type` fills (special.c).
void add_slot_wrappers(Type *type, Dict *dict);

// The native type whose slot `attribute` calls, or NULL if it is not a slot wrapper.
Type *slot_wrapper_owner(Value attribute);

// The `__dict__` attribute of instances.
extern const PropertyDef instance_dict_property;

Value member_new(Type *owner, Value name, unsigned index);

// Whether `attribute` is a member that instances of `type` have a slot for, and which.
bool is_member_of(Value attribute, const Type *type, uint32_t *index);

// The name of a slot of `type`, or NULL if it has been deleted from the class.
const char *member_name(Type *type, unsigned index);

// `kind` is classmethod or staticmethod.
Value wrap_method(Type *kind, Value function);

// As `generic_get_attr`, but a missing attribute is null with no exception pending.
Value generic_find_attr(Value owner, Value name);

bool is_data_descriptor(Value attribute);
// Whether it is a data descriptor for reads too. One with no `__get__` only intercepts writes.
bool overrides_own_value(Value attribute);
Value raise_no_attribute(Value owner, Value name);

// The name that `repr` shows, such as "collections.deque".
Value type_full_name(Type *type);

// The slots of `object`, which are also what an empty slot means.
Value default_repr(Value self);
bool default_hash(Value self, int64_t *hash);

// Lend the names of the special methods.
typedef enum { FORWARD, REFLECTED, IN_PLACE } OperatorSide;
Value binary_method_name(BinaryOp op, OperatorSide side);
Value unary_method_name(UnaryOp op);
Value compare_method_name(CompareOp op);
