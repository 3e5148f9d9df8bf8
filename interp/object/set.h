// Sets and frozen sets. A trace guards their contents when it loads them.
#pragma once

#include "interp/object/type.h"

extern Type set_type, frozenset_type;

#define SET_OPERATORS \
    (OP_BIT(BINARY_OR) | OP_BIT(BINARY_AND) | OP_BIT(BINARY_SUBTRACT) | OP_BIT(BINARY_XOR))

static inline bool is_any_set(Value v) {
    const Type *layout = native_of(type_of(v));
    return layout == &set_type || layout == &frozenset_type;
}

Value set_new(void);
bool set_add(Value set, Value item);
bool set_update(Value set, Value iterable);

// `set op= iterable`, for one of SET_OPERATORS.
bool set_combine(Value set, BinaryOp op, Value iterable);
