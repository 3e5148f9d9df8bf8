// The innermost loops for AVX-512.
#ifndef __clang__
#pragma GCC target("arch=x86-64-v4", "prefer-vector-width=512")
#endif
#define LANES lanes_v4
#include "interp/tensor/kernels/lanes_template.h"
