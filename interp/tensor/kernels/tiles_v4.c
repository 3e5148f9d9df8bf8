// The loops of the matrix product for AVX-512.
#ifndef __clang__
#pragma GCC target("arch=x86-64-v4", "prefer-vector-width=512")
#define HAS_FMA
#endif
#define TILES tiles_v4
#define VECTOR_BYTES 64
#include "interp/tensor/kernels/tiles_table.h"
