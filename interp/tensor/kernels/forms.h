// The kernel for each form of op. `kernel_run` calls one only if the result has elements.
#pragma once

#include "interp/tensor/kernels/walk.h"

void run_source(const KernelCall *call, const Walk *result);
bool run_pointwise(const KernelCall *call, const Walk *result, KernelFault *fault);
void run_reduce(const KernelCall *call, const Walk *result);
void run_locate(const KernelCall *call, const Walk *result);
void run_scan(const KernelCall *call, const Walk *result);
void run_fourier(const KernelCall *call, const Walk *result);
void run_suppress(const KernelCall *call, const Walk *result);
void run_sort(const KernelCall *call, const Walk *result);
void run_gather(const KernelCall *call, const Walk *result);
void run_scatter(const KernelCall *call, const Walk *result);
void run_matmul(const KernelCall *call, const Walk *result);

// An array as rows along its last axis.
typedef struct {
    Walk starts;
    int64_t length, stride;
} Rows;

static inline void rows_of(Rows *rows, const Array *array) {
    walk_axes(&rows->starts, array, array->layout->rank - 1);
    rows->length = array_size(array, 1);
    rows->stride = array_stride(array, 1);
}

static inline void walk_row(Walk *walk, const Rows *rows, int64_t row) {
    walk_line(walk, walk_address(&rows->starts, row), rows->starts.dtype, rows->length,
              rows->stride);
}
