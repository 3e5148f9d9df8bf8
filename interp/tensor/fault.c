#include "interp/tensor/fault.h"

#include <stdarg.h>
#include <stdio.h>

static TensorError recorded;

void *tensor_fail(TensorErrorKind kind, const char *format, ...) {
    if (recorded.kind != TENSOR_NO_ERROR)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(recorded.message, sizeof recorded.message, format, arguments);
    va_end(arguments);
    recorded.kind = kind;
    return NULL;
}

bool tensor_error_pending(void) {
    return recorded.kind != TENSOR_NO_ERROR;
}

TensorError tensor_error_take(void) {
    TensorError error = recorded;
    recorded.kind = TENSOR_NO_ERROR;
    recorded.message[0] = '\0';
    return error;
}
