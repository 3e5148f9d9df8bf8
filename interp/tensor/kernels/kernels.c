#include "interp/tensor/kernels/forms.h"

bool (*routine_kernel)(const KernelCall *call);
bool (*exchange_kernel)(const KernelCall *call);

static void copy_array(const Walk *result, const Array *array) {
    Walk from;
    walk_all(&from, array);
    walk_copy(result, &from);
}

static void run_write(const KernelCall *call, const Walk *result) {
    Walk region, values;
    walk_all(&region, &(Array){call->result.data, call->result.dtype, call->region});
    walk_all(&values, &call->operands[1]);
    if (call->operands[0].data != call->result.data)
        copy_array(result, &call->operands[0]);
    if (call->operands[1].data != call->result.data) {
        walk_copy(&region, &values);
        return;
    }
    // The values are about to be overwritten.
    Walk saved;
    walk_line(&saved, xcalloc(values.count, values.element_size), values.dtype, values.count, 1);
    walk_copy(&saved, &values);
    walk_copy(&region, &saved);
    free(saved.first);
}

static bool check_indices(const KernelCall *call, KernelFault *fault) {
    // An index that is broadcast is checked once.
    Layout distinct = *call->operands[1].layout;
    for (int axis = 0; axis < distinct.rank; axis++)
        if (distinct.strides[axis].unguarded == 0 && distinct.shape[axis].unguarded > 1)
            distinct.shape[axis].unguarded = 1;
    Walk indices;
    walk_all(&indices, &(Array){call->operands[1].data, DTYPE_INT64, &distinct});
    int64_t size = array_size(&call->operands[0], 1), space[RUN_LENGTH];
    for (int64_t start = 0; start < indices.count; start += RUN_LENGTH) {
        int64_t count = smaller(RUN_LENGTH, indices.count - start);
        const int64_t *run = walk_read(&indices, start, count, space);
        for (int64_t i = 0; i < count; i++)
            if (run[i] < 0 || run[i] >= size) {
                *fault = (KernelFault){FAULT_INDEX, run[i], size};
                return false;
            }
    }
    return true;
}

bool kernel_run(const KernelCall *call, KernelFault *fault) {
    OpForm form = op_info[call->op].form;
    if ((form == FORM_GATHER || form == FORM_SCATTER) && !check_indices(call, fault))
        return false;
    Walk result;
    walk_all(&result, &call->result);
    if (result.count == 0 && form != FORM_EXCHANGE)
        return true;
    switch (form) {
    case FORM_SOURCE: run_source(call, &result); break;
    case FORM_CAST: copy_array(&result, &call->operands[0]); break;
    case FORM_UNARY:
    case FORM_BINARY:
    case FORM_COMPARE:
    case FORM_SELECT: return run_pointwise(call, &result, fault);
    case FORM_REDUCE: run_reduce(call, &result); break;
    case FORM_LOCATE: run_locate(call, &result); break;
    case FORM_SCAN:
        (call->op == OP_FOURIER    ? run_fourier
         : call->op == OP_SUPPRESS ? run_suppress
                                   : run_scan)(call, &result);
        break;
    case FORM_SORT: run_sort(call, &result); break;
    case FORM_GATHER: run_gather(call, &result); break;
    case FORM_SCATTER: run_scatter(call, &result); break;
    case FORM_WRITE: run_write(call, &result); break;
    case FORM_MATMUL: run_matmul(call, &result); break;
    case FORM_EXCHANGE: return exchange_kernel(call);
    case FORM_ROUTINE: return routine_kernel(call);
    }
    return true;
}

Number element_load(const void *data, DType dtype, int64_t index) {
    Walk walk;
    walk_line(&walk, (char *)data + index * dtype_size(dtype), dtype, 1, 0);
    Number number = {.is_float = dtype_is_float(dtype)};
    // With a stride of 0 the element is always copied.
    walk_read_as(&walk, 0, 1, number.is_float ? DTYPE_FLOAT64 : DTYPE_INT64, &number.unguarded);
    return number;
}

void element_store(void *data, DType dtype, int64_t index, Number value) {
    Walk walk;
    walk_line(&walk, (char *)data + index * dtype_size(dtype), dtype, 1, 1);
    walk_write_as(&walk, 0, 1, value.is_float ? DTYPE_FLOAT64 : DTYPE_INT64, &value.unguarded);
}
