// Subscripts and assignments to elements, as PyTorch reads them in a program's own code.
#include "interp/object/containers/sequence.h"
#include "interp/object/float.h"
#include "interp/object/int.h"
#include "interp/object/slice.h"
#include "interp/tensor/measure.h"
#include "interp/tensor/view.h"
#include "src/frameworks/torch/dialect.h"

// As NumPy once did, it takes a short list for a tuple if that holds anything but numbers.
bool torch_is_many_indices(Value list) {
    size_t length = sequence_length(list);
    for (size_t i = 0; i < length && length < 32; i++) {
        Value item = sequence_item(list, i);
        if (!is_scalar(item) && !(is_one_integer(item) && !is_tensor(item)))
            return true;
    }
    return false;
}

// A mask of rank 0 adds an axis, and picks its one place or none.
static bool add_masked_axis(IndexItem *item, Tensor *picks) {
    *item = (IndexItem){INDEX_NEW_AXIS, .tensor = picks};
    return picks;
}

static bool adjust_tensor(IndexItem *item) {
    DType dtype = item->tensor->dtype;
    bool has_axes = item->tensor->layout.rank > 0;
    if (dtype_is_float(dtype) || (has_axes && (dtype == DTYPE_INT8 || dtype == DTYPE_INT16)))
        return fail(&IndexError, "an index is a tensor of int64, int32, uint8 or bool, not %s",
                    dtype_name(dtype));
    if (dtype == DTYPE_UINT8)
        item->tensor = temp(tensor_cast(item->tensor, DTYPE_BOOL));
    item->is_aside = !has_axes;
    if (!item->tensor || has_axes || item->tensor->dtype != DTYPE_BOOL)
        return item->tensor;
    Tensor *row = temp(tensor_unsqueeze(item->tensor, 0));
    Tensor *found = temp(tensor_nonzero("a mask as an index", row));
    return add_masked_axis(item, temp(tensor_squeeze(found, 1)));
}

bool torch_read_index(Value key, IndexItem *item) {
    if (is_bool(key)) {
        Shape picks = {1, {dim_of(bool_value(key))}};
        return add_masked_axis(item, temp(tensor_full(DTYPE_INT64, &picks, number_of_int(0))));
    }
    if (is_float(key))
        return fail(&IndexError, "a float is no index");
    if (is_tensor(key) && !is_complex_tensor(key))
        *item = (IndexItem){INDEX_TENSOR, .tensor = as_tensor(key)};
    else if (!read_index(key, item))
        return false;
    if (item->kind == INDEX_SLICE && item->step < 0)
        return fail(&ValueError, "the step of a slice must be positive; use flip");
    return item->kind != INDEX_TENSOR || adjust_tensor(item);
}

// Values are converted for a view, and for one value under one mask.
static bool converts_values(const IndexItem *items, size_t count, const Tensor *values) {
    int masks = 0, others = 0;
    for (const IndexItem *item = items; item < items + count; item++)
        if (item->kind == INDEX_TENSOR && item->tensor->layout.rank > 0)
            ++*(item->tensor->dtype == DTYPE_BOOL ? &masks : &others);
    return !others && (!masks || (masks == 1 && dim_is_one(layout_count(&values->layout))));
}

bool torch_may_assign(DType dtype, const IndexItem *items, size_t count, Value value) {
    if (is_tensor(value)) {
        const Tensor *values = as_tensor(value);
        return values->dtype == dtype || converts_values(items, count, values) ||
               fail(&RuntimeError, "index: values of %s cannot be put into a tensor of %s",
                    dtype_name(values->dtype), dtype_name(dtype));
    }
    if (is_scalar(value))
        return torch_holds(dtype, value);
    OWNED Value lent = lent_tensor(value);
    return is_complex(value) || (!is_null(lent) && as_tensor(lent)->layout.rank == 0) ||
           (!error_pending() &&
            fail(&TypeError, "a %s cannot be assigned to elements of a tensor", type_name(value)));
}
