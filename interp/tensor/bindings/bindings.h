// The module `_tensor`: interp/tensor as Python sees it. The frameworks are written on it.
//
// Python's numbers reach ops as Numbers and Dims, so those that vary stay symbolic. Axes, steps and
// flags are guarded. What outlasts a call (grad mode, the default dtype, the random state) is in
// cells, which a trace guards and writes like any others.
#pragma once

#include "interp/object/cell.h"
#include "interp/object/complex.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/composite.h"

// Results (tensor_type.c).

// The function of the library that the running primitive is a step of, or NULL.
const char *outermost_composite(void);

// The exception for this kind of fault, in the dialect that is spoken.
Type *error_type(TensorErrorKind kind);

// Raises what interp/tensor recorded, if that is why a call failed.
Value raise_tensor_error(void);

// Consumes `tensor`, or passes on the failure that NULL reports. Only objects for one gradient
// share a Tensor.
Value tensor_result(Tensor *tensor);

// The same, as an instance of a subclass.
Value tensor_result_as(Type *type, Tensor *tensor);

// The same, closing `scope` first.
Value scoped_result(TempScope scope, Tensor *tensor);

// None, or the failure that `done` reports.
Value none_or_tensor_error(bool done);

// complex.c

extern Type *complex_tensor_type; // the first class that was marked, from which the others derive

static inline bool is_complex_tensor(Value v) {
    return type_of(v)->flags & TYPE_COMPLEX_TENSOR;
}

// Raises that `op` does not support complex numbers, and returns false.
bool refuse_complex(const char *op);

enum { MOST_EXTENDED_ARGUMENTS = 5 };

// Calls `function`, or if that refuses a complex argument, the rule of this name in `_complex`.
Value extended(const char *name, Value (*function)(const Value *), const Value *args, int count);

// Defines `extended_NAME` for a function of `count` arguments.
#define EXTEND(name, count)                           \
    static Value extended_##name(const Value *args) { \
        return extended(#name, name, args, count);    \
    }

// dtype_type.c
extern Type dtype_type;
extern Cell default_dtype;

Value dtype_value(DType dtype);

// From a dtype, its name, or one of the types bool, int and float. If `v` is null or None, this
// leaves `*dtype` as it was.
bool to_dtype(Value v, DType *dtype);
DType default_float_dtype(void);

// Arguments (arguments.c). Each raises if it fails.

// Lends the tensor. `op` is for the message.
Tensor *to_tensor_argument(const char *op, Value v);
bool is_scalar(Value v);

// The tensor that a NumPy array or scalar lends. For any other value, null with no exception.
Value lent_tensor(Value v);
bool to_scalar(Value v, Number *number);
bool to_dim(Value v, Dim *dim);

// Whether it stands for one size or axis, as opposed to a sequence of them.
bool is_one_integer(Value v);

// From an int or a sequence of them. The sizes are not checked.
bool to_shape(const char *op, Value v, Shape *shape);
bool to_axis(const char *op, Value v, int rank, int *axis);

// Two tensors or numbers as tensors, which belong to the caller's scope.
bool to_operands(const char *op, Value a, Value b, Tensor **left, Tensor **right);

// The tensors of an iterable, which belong to the caller's scope. Free the array in any case.
typedef VEC(Tensor *) TensorList;
bool to_tensor_list(const char *op, Value iterable, bool allows_none, TensorList *list);

// Conversions (convert.c).

// A new tensor from numbers and tensors in nested sequences. `dtype` may be null or None.
Tensor *tensor_from_value(Value data, Value dtype);

// The elements, as nested lists.
Value tensor_to_list(const Tensor *tensor);

// The only element. If there is not exactly one, raises `error`.
Value tensor_to_scalar(const Tensor *tensor, const char *reader, Type *error);

// `item`, which is no break if the element comes from constants and steady scalars alone.
Value tensor_to_steady_scalar(const Tensor *tensor);

// primitives.c

// Calls `_tensor`'s function for an op, with as many arguments as its form has.
Value apply_primitive(Op op, const Value *args);

// ranks.c

// `exchange(rows, name, ranks)`, as in interp/tensor/exchange.h.
Value call_exchange(const Value *args);

// Adds `rank`, `rank_count` and what else serves several ranks.
void add_ranks(Value module);

// routines.c

// `routine(function, a, b, steering, others, shape, dtype)` is `function(a, b, *steering,
// *others)`, with `a` flattened. That must give a result of this shape and dtype, by default that
// of `a`. It may only compute with the `others`, and hand them to ops. If `steering` is None,
// the routine is opaque, and a last argument may be its adjoint, from the same module.
Value call_routine(const Value *args);

// gradients.c

// Counts a write for `_tensor.changes`, if it is the program's own or that of a function whose name
// says that it works in place.
void count_named_change(Value tensor);

// subscript.c
Value tensor_subscript(Value self, Value key);
bool tensor_store_subscript(Value self, Value key, Value value);

// The module's functions, by file.
extern const NativeDef primitive_functions[], shape_functions[], autograd_functions[];
extern const NativeDef memory_functions[], complex_functions[], lapack_functions[];

// The grad mode is False, True, or a callable that packs what ops save (see gradients.c).
extern Cell grad_enabled, inference, refuses_nan, random_seed, random_counter;

void autograd_install(void);
void tensor_module_init(Value module);
