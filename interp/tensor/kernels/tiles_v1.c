// The loops of the matrix product for any x86-64. Without FMA instructions, `fma` is the C
// library's.
#define TILES tiles_v1
#define VECTOR_BYTES 16
#include "interp/tensor/kernels/tiles_table.h"
