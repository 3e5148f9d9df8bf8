// Sets and frozen sets. A trace guards their contents when it loads them.
#pragma once

#include "interp/object/type.h"

extern Type set_type, frozenset_type;

Value set_new(void);
bool set_add(Value set, Value item);
bool set_update(Value set, Value iterable);
