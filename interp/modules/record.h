// Tuples whose items have names, as `sys.version_info` is, for modules that must load without
// running any Python.
#pragma once

#include "interp/object/native.h"
#include "interp/object/tuple.h"

// A row of the type's properties. The rows name the items in order. The last ones may instead
// give an index past the end, where a number lies that only that name leads to.
#define RECORD_FIELD(its_name, index) \
    { .name = (its_name), .offset = offsetof(Tuple, items) + (index) * sizeof(Value) }

// The initialiser of such a type. Its first instance completes it with the slots of `tuple`.
#define RECORD_TYPE(its_module, its_name, fields)                                  \
    {                                                                              \
        NATIVE_TYPE(its_name, Tuple), .module = (its_module), .base = &tuple_type, \
                                      .properties = (fields)                       \
    }

// `items` has a value for each index.
Value record_new(Type *type, const Value *items);
