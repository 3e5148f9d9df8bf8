#include "interp/tensor/base/ops.h"

#define OPERANDS_OF(form)                                                            \
    ((form) == FORM_SOURCE                             ? 0                           \
     : (form) == FORM_SELECT || (form) == FORM_SCATTER ? 3                           \
     : (form) == FORM_BINARY || (form) == FORM_COMPARE || (form) == FORM_GATHER ||   \
             (form) == FORM_WRITE || (form) == FORM_MATMUL || (form) == FORM_ROUTINE \
         ? 2                                                                         \
         : 1)

const OpInfo op_info[] = {
#define X(constant, name, form, dtypes) \
    {#name, FORM_##form, DTYPES_##dtypes, OPERANDS_OF(FORM_##form)},
    OPS(X)
#undef X
};
