// How tensor functions fail: they return NULL or false, and leave the reason here.
#pragma once

#include "interp/base/memory.h"

typedef enum {
    TENSOR_NO_ERROR, // after a failure, this means that `trace_breaks` abandoned the trace
    TENSOR_TYPE_ERROR,
    TENSOR_VALUE_ERROR,
    TENSOR_AXIS_ERROR,
    TENSOR_INDEX_ERROR,
    TENSOR_ZERO_DIVISION,
    TENSOR_OUT_OF_MEMORY,
    TENSOR_AUTOGRAD_ERROR,
    TENSOR_EXCHANGE_ERROR,
    TENSOR_UNSUPPORTED,
} TensorErrorKind;

typedef struct {
    TensorErrorKind kind;
    char message[640];
} TensorError;

// Records an error, unless an earlier one has yet to be taken. Returns NULL.
void *tensor_fail(TensorErrorKind kind, const char *format, ...) PRINTF_LIKE(2, 3);

bool tensor_error_pending(void);

// Returns the recorded error, and forgets it.
TensorError tensor_error_take(void);
