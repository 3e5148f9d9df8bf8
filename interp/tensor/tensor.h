// Tensors: a dtype and a layout over a shared storage, and perhaps an autograd history.
//
// No op changes a tensor's dtype, layout or storage; the storage's elements may. While a recorder
// is active, tensors are stand-ins, whose storage names a graph node and has no elements.
//
// Throughout this folder, functions borrow their arguments and return a new reference, or NULL on
// failure (see fault.h). Given a NULL tensor they return NULL, so calls nest without checks.
#pragma once

#include "interp/tensor/base/dtype.h"
#include "interp/tensor/fault.h"
#include "interp/tensor/shape.h"

typedef struct {
    size_t refcount;
    uint64_t version; // counts writes in place, each as one of the steps below
    void *data;       // NULL in a stand-in
    size_t bytes;
    uint32_t node; // in a stand-in, the node that is its present value
    uint32_t slot; // 0, or its index plus 1 among a program's storages, which begin with its inputs
    bool is_inferred; // it was made while `inference_hook` said yes
    // Its elements are never set or read, and an op on it gives another such. No graph takes one.
    bool is_placeholder;
    bool is_watched; // `write_rule_hook` must hear of each write, so no graph makes one
} Storage;

// Hears of each attempt to read a placeholder, which then fails with no error of its own.
extern void (*placeholder_read_hook)(const char *reader);

// A backward pass refuses a saved tensor that has been written since, unless the write was quiet.
// The lowest step changes no element. It counts the operations in place that the program asked for.
#define LOUD_WRITE ((uint64_t)1 << 44)
#define QUIET_WRITE ((uint64_t)1 << 24)
#define NAMED_CHANGE ((uint64_t)1)

typedef struct History History;

// A view that is not plain cannot follow its base (see bases.h).
typedef enum __attribute__((packed)) {
    ORIGIN_PLAIN,
    ORIGIN_UNRECORDED, // it was taken with the grad mode off
    ORIGIN_SEALED,
} ViewOrigin;

typedef struct Tensor {
    size_t refcount;
    DType dtype;
    bool needs_gradient; // the opposite of Paddle's `stop_gradient`; implies a history
    bool is_quiet;       // writes through it are quiet, and loud ones do not spoil it once saved
    bool is_phantom;     // this and the next three are for bases.h
    ViewOrigin origin;
    struct Tensor *base; // owned, or NULL
    uint64_t stamp;
    History *history;
    Storage *storage;
    Layout layout;
} Tensor;

void storage_release(Storage *storage);

static inline Storage *storage_retain(Storage *storage) {
    storage->refcount++;
    return storage;
}

// Room for `count` elements, left unset.
Storage *storage_new(DType dtype, int64_t count);
Storage *storage_new_stand_in(uint32_t node);

// Takes over the reference to `storage`.
Tensor *tensor_new(Storage *storage, DType dtype, const Layout *layout);

// Both accept NULL.
void tensor_release(Tensor *tensor);

static inline Tensor *tensor_retain(Tensor *tensor) {
    if (tensor)
        tensor->refcount++;
    return tensor;
}

static inline Shape tensor_shape(const Tensor *tensor) {
    return layout_shape(&tensor->layout);
}

// The same elements, with no history and no base.
Tensor *tensor_detach(const Tensor *tensor);

// The same, but it `is_quiet`.
Tensor *tensor_quiet(const Tensor *tensor);

// All of a storage, as one axis.
Tensor *tensor_whole(Storage *storage, DType dtype);

// The only way to the elements: the buffer that the layout indexes. Under a trace it breaks,
// blaming `reader`, and returns NULL. It returns NULL for a hollow tensor too.
const void *tensor_data(const Tensor *tensor, const char *reader);

// Where in the buffer the element with row-major index `index` lies. Not for stand-ins.
int64_t tensor_place(const Tensor *tensor, int64_t index);

// Whether dtype, shape and bits are the same, counting all NaNs as equal. Not for stand-ins.
bool tensor_identical(const Tensor *a, const Tensor *b);

// Intermediate results. `temp(t)` gives a reference to the innermost scope and returns `t`:
//
//     TempScope scope = temp_open();
//     return temp_close(scope, tensor_unary(OP_EXP, temp(tensor_unary(OP_NEG, x))));
typedef size_t TempScope;
TempScope temp_open(void);
Tensor *temp(Tensor *tensor);
Tensor *temp_close(TempScope scope, Tensor *result);
