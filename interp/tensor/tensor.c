#include "interp/tensor/tensor.h"

#include <inttypes.h>
#include <math.h>

#include "interp/base/breaks.h"
#include "interp/tensor/history.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/kernels/kernels.h"

Storage *storage_new(DType dtype, int64_t count) {
    if ((uint64_t)count > ((uint64_t)LIMIT_TENSOR_GIBIBYTES << 30) / dtype_size(dtype))
        return tensor_fail(TENSOR_OUT_OF_MEMORY,
                           "no memory for %" PRId64
                           " elements of %s; a tensor may have at most %d GiB",
                           count, dtype_name(dtype), LIMIT_TENSOR_GIBIBYTES);
    // An empty storage gets room too, so that only stand-ins lack data.
    size_t bytes = (size_t)(count ? count : 1) * dtype_size(dtype);
    void *data = elements_alloc(bytes);
    if (!data)
        return tensor_fail(TENSOR_OUT_OF_MEMORY, "no memory for %" PRId64 " elements of %s", count,
                           dtype_name(dtype));
    Storage *storage = pool_alloc(sizeof *storage);
    *storage = (Storage){.refcount = 1, .data = data, .bytes = bytes};
    return storage;
}

Storage *storage_new_stand_in(uint32_t node) {
    Storage *storage = pool_alloc(sizeof *storage);
    *storage = (Storage){.refcount = 1, .node = node};
    return storage;
}

void storage_release(Storage *storage) {
    if (!storage || --storage->refcount)
        return;
    if (storage->data && !is_hollow(storage))
        elements_free(storage->data, storage->bytes);
    pool_free(storage, sizeof *storage);
}

Tensor *tensor_new(Storage *storage, DType dtype, const Layout *layout) {
    if (!storage)
        return NULL;
    Tensor *tensor = pool_alloc(sizeof *tensor);
    tensor->refcount = 1;
    tensor->dtype = dtype;
    tensor->storage = storage;
    tensor->layout.rank = layout->rank;
    tensor->layout.offset = layout->offset;
    for (int axis = 0; axis < layout->rank; axis++) {
        tensor->layout.shape[axis] = layout->shape[axis];
        tensor->layout.strides[axis] = layout->strides[axis];
    }
    return tensor;
}

void tensor_release(Tensor *tensor) {
    if (!tensor || --tensor->refcount)
        return;
    storage_release(tensor->storage);
    if (tensor->history)
        history_release(tensor->history);
    if (tensor->base)
        tensor_release(tensor->base);
    pool_free(tensor, sizeof *tensor);
}

Tensor *tensor_detach(const Tensor *tensor) {
    if (!tensor)
        return NULL;
    Tensor *result = tensor_new(storage_retain(tensor->storage), tensor->dtype, &tensor->layout);
    result->is_quiet = tensor->is_quiet;
    return result;
}

Tensor *tensor_quiet(const Tensor *tensor) {
    Tensor *result = tensor_detach(tensor);
    if (result)
        result->is_quiet = true;
    return result;
}

Tensor *tensor_whole(Storage *storage, DType dtype) {
    Layout flat;
    layout_make_dense(&flat, &(Shape){1, {dim_of((int64_t)(storage->bytes / dtype_size(dtype)))}});
    return tensor_new(storage_retain(storage), dtype, &flat);
}

const void *tensor_data(const Tensor *tensor, const char *reader) {
    // A rehearsal stops at other breaks, but unlike a trace it has the elements.
    bool is_rehearsal = break_hook && !recorder_hooks;
    if (!tensor || (!is_rehearsal && trace_breaks(BREAK_TENSOR_VALUE, reader)))
        return NULL;
    return has_elements(tensor->storage, reader) ? tensor->storage->data : NULL;
}

int64_t tensor_place(const Tensor *tensor, int64_t index) {
    const Layout *layout = &tensor->layout;
    int64_t place = dim_pin(layout->offset);
    for (int axis = layout->rank - 1; axis >= 0 && index; axis--) {
        int64_t size = dim_pin(layout->shape[axis]);
        place += index % size * dim_pin(layout->strides[axis]);
        index /= size;
    }
    return place;
}

static const char *element_address(const Tensor *tensor, int64_t index) {
    return (const char *)tensor->storage->data +
           tensor_place(tensor, index) * (int64_t)dtype_size(tensor->dtype);
}

static bool is_nan(const void *element, DType dtype) {
    return dtype_is_float(dtype) && isnan(element_load(element, dtype, 0).unguarded.f);
}

bool tensor_identical(const Tensor *a, const Tensor *b) {
    Shape a_shape = tensor_shape(a), b_shape = tensor_shape(b);
    if (a->dtype != b->dtype || !shape_equal(&a_shape, &b_shape))
        return false;
    int64_t count = dim_pin(shape_count(&a_shape));
    size_t size = dtype_size(a->dtype);
    if (count && layout_is_dense(&a->layout) && layout_is_dense(&b->layout) &&
        memcmp(element_address(a, 0), element_address(b, 0), (size_t)count * size) == 0)
        return true;
    for (int64_t index = 0; index < count; index++) {
        const char *x = element_address(a, index), *y = element_address(b, index);
        if (memcmp(x, y, size) != 0 && !(is_nan(x, a->dtype) && is_nan(y, b->dtype)))
            return false;
    }
    return true;
}

static VEC(Tensor *) temps;

TempScope temp_open(void) {
    return temps.count;
}

Tensor *temp(Tensor *tensor) {
    if (tensor)
        vec_push(&temps, tensor);
    return tensor;
}

Tensor *temp_close(TempScope scope, Tensor *result) {
    while (temps.count > scope)
        tensor_release(temps.items[--temps.count]);
    return result;
}
