// Pointwise ops as loop IR. This is formulas.h, read so that each word appends an instruction.
#pragma once

#include "interp/tensor/base/ops.h"
#include "jit/ir.h"

// Whether `emit_formula` can do `op` on operands of `dtype`. If not, its eager loop must be called.
bool has_formula(Op op, DType dtype);

// The result is yet to be wrapped or rounded by `emit_rounding`, as is that of `emit_cast`.
Value emit_formula(Kernel *kernel, Op op, const Value *operands);
Value emit_cast(Kernel *kernel, Value value, DType to);

// Whether `exponent` is a constant that POWERS has a row for, and if so, that row's value.
bool has_power_formula(const Kernel *kernel, Value exponent);
Value emit_power(Kernel *kernel, Value base, Value exponent);

// What `value` would be after being stored as `dtype` and loaded again.
Value emit_rounding(Kernel *kernel, Value value, DType dtype);

// The IR moves 16-bit floats as integers. These go between a value and what is moved.
DType element_for(DType dtype);
Value emit_pack(Kernel *kernel, Value value, DType dtype);
Value emit_unpack(Kernel *kernel, Value element, DType dtype);
