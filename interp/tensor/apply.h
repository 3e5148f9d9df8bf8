// The one path from tensors to primitives: check the op's shape rule, run its kernel or tell the
// recorder, and extend the history. Writes in place take the same path.
#pragma once

#include "interp/tensor/base/ops.h"
#include "interp/tensor/tensor.h"

// A primitive whose operands have passed its shape rule.
typedef struct {
    Op op;
    DType dtype;
    Layout layout; // of the result; for `write`, the region of the first operand's storage
    Tensor *operands[MAX_OPERANDS];
    Number numbers[2];
    const Layout *call; // for `routine` alone
} Application;

// What takes the place of the kernels during a trace. Failures are as for any tensor function.
typedef struct {
    // Returns the stand-in storage of the result.
    Storage *(*apply)(const Application *application);
    bool (*write)(const Application *application);
    // Returns a stand-in for the elements of `storage`, and takes over the reference to it.
    Storage *(*constant)(Storage *storage, DType dtype, const Layout *layout);
    // Finds the element with a row-major index, if that needs no tensor's data.
    bool (*element)(const Tensor *tensor, int64_t index, Number *element);
    // Asks whether a copy may stand in for a view of `source`, whose place only the graph knows.
    bool (*may_copy_view)(Storage *source, Storage *copy);
    // Asks whether a copy may be made with no guard that a view would not have done.
    bool (*may_guess_copy)(void);
    // Hears of a copy that was made for want of the right strides, perhaps on the latest guess.
    void (*copied)(Storage *source, Storage *copy, bool is_guess);
    // Hears that the program is told how a tensor lies in this storage.
    void (*revealed)(Storage *storage);
    // Has the graph give the tape the one element of `scalar`, which is its latest node.
    bool (*measure)(const char *op, const Tensor *scalar, Number *element);
    // Asks whether the code that is running is to measure the elements that it reads.
    bool (*follows_data)(void);
    // Hears that `scalar` is as much a constant as a Python number is, and so may be guarded.
    void (*steady)(const Tensor *scalar);
    // Finds the element of its latest node, if that comes from constants and such scalars alone.
    bool (*steady_element)(const Tensor *scalar, Number *element);
    // Hears that the layout of `source` had a say in that of `result`.
    void (*followed)(Storage *source, Storage *result);
    // Hears that it matters whether `tensor` is a view. If it is an input and is one, it gets a
    // base.
    void (*find_base)(Tensor *tensor);
    // Hears that `is_inferred` of this storage matters.
    void (*find_inferred)(const Storage *storage);
} RecorderHooks;

extern const RecorderHooks *recorder_hooks;

// If set, this runs before each eager write in place, and may fail it.
extern bool (*storage_write_hook)(Storage *storage);

// Applies any primitive but a source, `cast`, `write`, `exchange` or `routine`. The operands are as
// its form says: nothing is promoted or broadcast here. Those that the op does not take are NULL.
Tensor *tensor_apply(Op op, Tensor *a, Tensor *b, Tensor *c);

// Applies a source, with its numbers.
Tensor *tensor_source(Op op, DType dtype, const Shape *shape, Number first, Number second);
Tensor *tensor_full(DType dtype, const Shape *shape, Number value);
Tensor *tensor_scalar(DType dtype, Number value);

// A dense tensor over elements that the caller has filled in. Takes over the reference to
// `storage`.
Tensor *tensor_from_storage(Storage *storage, DType dtype, const Shape *shape);

// A dense copy in `dtype`.
Tensor *tensor_cast(Tensor *tensor, DType dtype);
Tensor *tensor_clone(Tensor *tensor);

// The same, but as any pointwise op it may keep the order of axes in memory (see order.h).
Tensor *tensor_convert(Tensor *tensor, DType dtype);

// As `tensor_packed` (see view.h), but its axes lie in memory in this order, outermost first.
Tensor *tensor_in_order(Tensor *tensor, const int *order);

// Like `tensor_convert`, but returns `tensor` itself if it has the dtype already.
Tensor *tensor_as(Tensor *tensor, DType dtype);

// `target[ranges] = values`, or the whole of it if `ranges` is NULL. The values are cast and
// broadcast. The history of `target` follows; for its base and other views, see bases.h.
bool tensor_assign(Tensor *target, const Range *ranges, Tensor *values);

// The same for the whole, but unknown to autograd: a later backward pass uses the new values.
bool tensor_assign_quietly(const Tensor *target, const Tensor *values);

// Writes to a region of a dense target at offset 0. `is_vacant` says that no gradient should
// reach what was there before in any case, which spares the derivative a copy.
bool tensor_assign_region(Tensor *target, const Layout *region, Tensor *values, bool is_vacant);
