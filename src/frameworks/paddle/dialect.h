// How Paddle's tensors differ from plain ones.
#pragma once

#include "interp/tensor/bindings/dialect.h"

extern Type size_type;

// Consumes a new list that nothing else refers to, or passes on whatever else it is given.
Value size_from_list(Value list);

// `_paddle`. Importing it makes tensors Paddle's.
void dialect_module_init(Value module);
