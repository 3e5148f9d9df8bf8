// The memory under arrays, for `_bridge.in_sotto.arrays`. None of this runs in a trace.
#include "interp/host/module.h"
#include "interp/object/bytes.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/shared.h"

// Lends the storage, if it has elements.
static Storage *storage_in(Value v) {
    const Tensor *tensor = to_tensor_argument("the host", v);
    if (tensor && !tensor_data(tensor, "a call into the host"))
        raise_tensor_error();
    return tensor && !error_pending() ? tensor->storage : NULL;
}

static Value storage_of(const Value *args) {
    const Storage *storage = as_tensor(args[0])->storage;
    return TUPLE(int_of((intptr_t)storage), int_of((int64_t)storage->version),
                 int_of((int64_t)storage->refcount));
}

static Value tuple_of_dims(const Dim *dims, int count) {
    Tuple *tuple = tuple_blank((size_t)count);
    for (int i = 0; i < count; i++)
        tuple->items[i] = int_of(dims[i].unguarded);
    return value_of(tuple);
}

static Value layout_of(const Value *args) {
    const Layout *layout = &as_tensor(args[0])->layout;
    OWNED Value shape = tuple_of_dims(layout->shape, layout->rank);
    OWNED Value strides = tuple_of_dims(layout->strides, layout->rank);
    return TUPLE(int_of(layout->offset.unguarded), shape, strides);
}

static Value share(const Value *args) {
    Storage *storage = storage_in(args[0]);
    SharedPlace place;
    if (!storage || !storage_share(storage, &place))
        return storage ? raise_from_errno(NULL) : NULL_VALUE;
    return TUPLE(int_of((int64_t)place.region), int_of((int64_t)place.region_size),
                 int_of((int64_t)place.start));
}

// The offset counts from the first element of `base`.
static Value view_of(const Value *args) {
    const Tensor *base = as_tensor(args[0]);
    Shape shape, strides;
    Dim offset;
    if (!to_dim(args[1], &offset) || !to_shape("an array", args[2], &shape) ||
        !to_shape("an array", args[3], &strides))
        return NULL_VALUE;
    Layout layout = {shape.rank, dim_of(base->layout.offset.unguarded + offset.unguarded)};
    memcpy(layout.shape, shape.sizes, sizeof layout.shape);
    memcpy(layout.strides, strides.sizes, sizeof layout.strides);
    return tensor_result(tensor_new(storage_retain(base->storage), base->dtype, &layout));
}

static Value allocate(const Value *args) {
    DType dtype = DTYPE_UINT8;
    Dim count;
    if (!to_dtype(args[0], &dtype) || !to_dim(args[1], &count))
        return NULL_VALUE;
    Storage *storage = storage_new(dtype, count.unguarded);
    return tensor_result(tensor_from_storage(storage, dtype, &(Shape){1, {count}}));
}

static Value store_elements(const Value *args) {
    Storage *storage = storage_in(args[0]);
    size_t size;
    const char *bytes = bytes_contents(args[1], &size);
    if (!storage)
        return NULL_VALUE;
    memcpy(storage->data, bytes, size < storage->bytes ? size : storage->bytes);
    storage->version += QUIET_WRITE;
    return NONE;
}

const NativeDef host_array_functions[] = {
    {"storage_of", storage_of, "tensor, /"},
    {"layout_of", layout_of, "tensor, /"},
    {"share", share, "tensor, /"},
    {"view_of", view_of, "base, offset, shape, strides, /"},
    {"allocate", allocate, "dtype, count, /"},
    {"store_elements", store_elements, "tensor, data, /"},
    {0},
};
