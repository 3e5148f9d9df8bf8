// The tests of the matrix product again, with tiles of AVX-512's shape in portable code. They take
// the place of the lowest level's, so any processor checks how wide tiles are blocked.
#define TILES tiles_v1
#define VECTOR_BYTES 64
#include "interp/tensor/kernels/tiles_table.h"

#include "test_matmul.c" // NOLINT(bugprone-suspicious-include)
