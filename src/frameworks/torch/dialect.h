// What PyTorch's tensors do differently, as far as that takes C.
#pragma once

#include "interp/tensor/bindings/dialect.h"

extern Type torch_size_type;

// Consumes a list or a tuple, which may be null.
Value torch_size_from(Value sizes);

// Rows of the dialect, from subscript.c.
bool torch_is_many_indices(Value list);
bool torch_read_index(Value key, IndexItem *item);
bool torch_may_assign(DType dtype, const IndexItem *items, size_t count, Value value);

// Raises if the dtype is one of integers, and the number is out of its range.
bool torch_holds(DType dtype, Value number);

// Rows from rules.c.
bool torch_may_set_flag(const Tensor *tensor, bool needs_gradient);
bool torch_keeps_order(const char *function);

// From signatures.c. `check_calls(function)` has each later call of it checked.
Value torch_check_calls(const Value *args);
bool torch_may_meet(Value left, Value right);

// From casts.c. `cast_arguments` replaces those that it changes, and the caller owns them all.
bool torch_has_cast_rule(Value name);
bool torch_is_casting(void);
bool torch_cast_arguments(Value name, Value *arguments, size_t count);
void torch_add_casts(Value module);

// From writes.c.
bool torch_may_write(const Tensor *target, const Layout *region, const Tensor *values);
Value torch_check_apart(const Value *args);
Value torch_note_conjugate(const Value *args);
Value torch_is_conjugate(const Value *args);

// `_torch`. Importing it adopts the dialect.
void torch_module_init(Value module);
