// What PyTorch's tensors do differently, as far as that takes C.
#pragma once

#include "interp/tensor/bindings/dialect.h"

extern Type torch_size_type;

// Consumes a list or a tuple, which may be null.
Value torch_size_from(Value sizes);

// `_torch`. Importing it adopts the dialect.
void torch_module_init(Value module);
