#include "jit/copy.h"

#include <emmintrin.h>
#include <string.h>

#include "interp/tensor/kernels/machine.h"

enum { VECTOR = sizeof(__m128i), QUAD = 4 };

// Each is inlined where `size` is a constant.
#define SIZED static inline __attribute__((always_inline))

SIZED char *at(Grid grid, int64_t row, int64_t column, int64_t size) {
    return grid.first + (row * grid.row_stride + column * grid.column_stride) * size;
}

SIZED Grid moved(Grid grid, int64_t rows, int64_t columns, int64_t size) {
    return (Grid){at(grid, rows, columns, size), grid.row_stride, grid.column_stride};
}

static Grid transposed(Grid grid) {
    return (Grid){grid.first, grid.column_stride, grid.row_stride};
}

SIZED void copy_elements(Grid to, Grid from, int64_t rows, int64_t columns, int64_t size) {
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++)
            memcpy(at(to, row, column, size), at(from, row, column, size), size);
}

SIZED __m128i repeated(const char *element, int64_t size) {
    int64_t bits = 0;
    memcpy(&bits, element, size);
    switch (size) {
    case 1: return _mm_set1_epi8((char)bits);
    case 2: return _mm_set1_epi16((short)bits);
    case 4: return _mm_set1_epi32((int)bits);
    default: return _mm_set1_epi64x(bits);
    }
}

SIZED void fill_rows(Grid to, Grid from, int64_t rows, int64_t columns, int64_t size) {
    for (int64_t row = 0; row < rows; row++) {
        __m128i vector = repeated(at(from, row, 0, size), size);
        char *start = at(to, row, 0, size);
        for (int64_t done = 0; done < columns * size; done += VECTOR)
            memcpy(start + done, &vector, VECTOR);
    }
}

static __m128 load_quad(Grid grid, int64_t row, int64_t column) {
    return _mm_loadu_ps((const float *)at(grid, row, column, sizeof(float)));
}

static void store_quad(Grid grid, int64_t row, int64_t column, __m128 quad) {
    _mm_storeu_ps((float *)at(grid, row, column, sizeof(float)), quad);
}

// For 4-byte elements, which are neighbours down the columns of `from` and along the rows of `to`.
static void transpose(Grid to, Grid from, int64_t rows, int64_t columns) {
    enum { SIZE = sizeof(float) };
    int64_t height = rows & -QUAD, width = columns & -QUAD;
    for (int64_t column = 0; column < width; column += QUAD)
        for (int64_t row = 0; row < height; row += QUAD) {
            __m128 a = load_quad(from, row, column), b = load_quad(from, row, column + 1);
            __m128 c = load_quad(from, row, column + 2), d = load_quad(from, row, column + 3);
            _MM_TRANSPOSE4_PS(a, b, c, d);
            store_quad(to, row, column, a);
            store_quad(to, row + 1, column, b);
            store_quad(to, row + 2, column, c);
            store_quad(to, row + 3, column, d);
        }
    copy_elements(moved(to, 0, width, SIZE), moved(from, 0, width, SIZE), height, columns - width,
                  SIZE);
    copy_elements(moved(to, height, 0, SIZE), moved(from, height, 0, SIZE), rows - height, columns,
                  SIZE);
}

// For every other 4-byte element, as pooling takes them. There are at least QUAD columns.
static void copy_alternate(Grid to, Grid from, int64_t rows, int64_t columns) {
    for (int64_t row = 0; row < rows; row++)
        for (int64_t next = 0; next < columns; next += QUAD) {
            int64_t column = smaller(next, columns - QUAD);
            const float *first = (const float *)at(from, row, column, sizeof(float));
            // The loads overlap, so as to end at the last element that is wanted.
            store_quad(to, row, column,
                       _mm_shuffle_ps(_mm_loadu_ps(first), _mm_loadu_ps(first + 3),
                                      _MM_SHUFFLE(3, 1, 2, 0)));
        }
}

SIZED void copy_sized(Grid to, Grid from, int64_t rows, int64_t columns, int64_t size) {
    if (to.column_stride == 1 && from.column_stride == 0 && columns > 1)
        fill_rows(to, from, rows, columns, size);
    else if (to.column_stride == 1 && from.column_stride == 1 && columns >= QUAD)
        for (int64_t row = 0; row < rows; row++)
            memcpy(at(to, row, 0, size), at(from, row, 0, size), columns * size);
    else if (size == sizeof(float) && to.column_stride == 1 && from.row_stride == 1)
        transpose(to, from, rows, columns);
    else if (size == sizeof(float) && to.row_stride == 1 && from.column_stride == 1)
        transpose(transposed(to), transposed(from), columns, rows);
    else if (size == sizeof(float) && to.column_stride == 1 && from.column_stride == 2 &&
             columns >= QUAD)
        copy_alternate(to, from, rows, columns);
    else
        copy_elements(to, from, rows, columns, size);
}

void copy_grid(Grid to, Grid from, int64_t rows, int64_t columns, int64_t element_size) {
    if (to.column_stride == 1 && from.column_stride == 1 && to.row_stride == columns &&
        from.row_stride == columns) {
        memcpy(to.first, from.first, rows * columns * element_size);
        return;
    }
    switch (element_size) {
    case 1: copy_sized(to, from, rows, columns, 1); break;
    case 2: copy_sized(to, from, rows, columns, 2); break;
    case 4: copy_sized(to, from, rows, columns, 4); break;
    default: copy_sized(to, from, rows, columns, 8); break;
    }
}

void copy_streaming(char *to, const char *from, int64_t bytes) {
    int64_t done = smaller((int64_t)(-(uintptr_t)to % VECTOR), bytes);
    memcpy(to, from, done);
    for (; done + VECTOR <= bytes; done += VECTOR)
        _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
    memcpy(to + done, from + done, bytes - done);
}
