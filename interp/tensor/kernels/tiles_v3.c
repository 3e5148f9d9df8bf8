// The loops of the matrix product for AVX2.
#ifndef __clang__
#pragma GCC target("arch=x86-64-v3", "tune=skylake")
#define HAS_FMA
#endif
#define TILES tiles_v3
#define VECTOR_BYTES 32
#include "interp/tensor/kernels/tiles_table.h"
