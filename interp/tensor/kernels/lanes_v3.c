// The innermost loops for AVX2.
#ifndef __clang__
#pragma GCC target("arch=x86-64-v3", "tune=skylake")
#endif
#define LANES lanes_v3
#include "interp/tensor/kernels/lanes_template.h"
