// Running one primitive on memory. Nothing here is symbolic: refs are ignored.
#pragma once

#include "interp/tensor/base/ops.h"

typedef struct {
    void *data; // the buffer; `layout->offset` is yet to be added
    DType dtype;
    const Layout *layout;
} Array;

typedef struct {
    Op op;
    Array result; // dense, at offset 0
    Array operands[MAX_OPERANDS];
    Number numbers[2];
    // For `write`. If the result is the first operand's own buffer, only the region is touched.
    // For `routine`, it says which and at what sizes.
    const Layout *region;
} KernelCall;

typedef struct {
    enum { FAULT_INDEX, FAULT_ZERO_DIVISION } kind;
    int64_t index, size;
} KernelFault;

// Returns false, and describes the first fault in row-major order, if the data is at fault.
bool kernel_run(const KernelCall *call, KernelFault *fault);

// The kernel of `routine`, which is set once there is one. It fails only if memory or the stack
// runs out, and so describes no fault.
extern bool (*routine_kernel)(const KernelCall *call);

// Likewise for `exchange`, which also fails if the ranks are at odds.
extern bool (*exchange_kernel)(const KernelCall *call);

static inline bool kernel_divides_integers(Op op, DType dtype) {
    return (op == OP_FLOOR_DIV || op == OP_REMAINDER) && !dtype_is_float(dtype);
}

// Whether some data would make `kernel_run` fail. `dtype` is the result's.
static inline bool kernel_can_fail(Op op, DType dtype) {
    OpForm form = op_info[op].form;
    return form == FORM_GATHER || form == FORM_SCATTER || form == FORM_EXCHANGE ||
           kernel_divides_integers(op, dtype);
}

// One element, as a Python number sees it: bools and integers are ints.
Number element_load(const void *data, DType dtype, int64_t index);
void element_store(void *data, DType dtype, int64_t index, Number value);

// Memory for elements, aligned for any vector. Returns NULL if the machine cannot provide it.
void *elements_alloc(size_t bytes);
void elements_free(void *data, size_t bytes);

// The number of threads that kernels may use; 0 means one for each core. Results never depend on
// it.
void kernel_set_threads(int count);
