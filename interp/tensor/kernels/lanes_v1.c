// The innermost loops for any x86-64. Without FMA instructions, `fma` is the C library's.
#define LANES lanes_v1
#include "interp/tensor/kernels/lanes_template.h"
