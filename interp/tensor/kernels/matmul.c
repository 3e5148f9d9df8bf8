// The matrix product, in the order that lanes.h defines.
//
// A task copies a narrow panel of the right operand into the cache, and passes a band of the left
// operand's rows over it, a tile at a time. The left operand is read where it lies.
#include "interp/tensor/kernels/forms.h"

enum { BAND_ROWS = 32 * MATMUL_ROWS };

// A batch of matrices.
typedef struct {
    Walk starts;
    int64_t row_stride, column_stride;
    void *copy; // owned, if the elements had to be widened
} Matrices;

typedef struct {
    Matrices a, b;
    const Lanes *lanes;
    char *result;
    DType type;
    int64_t rows, columns, depth, element_size;
    int64_t bands, panels, panel_columns;
} Product;

static void matrices_of(Matrices *matrices, const Array *array) {
    walk_axes(&matrices->starts, array, array->layout->rank - 2);
    matrices->row_stride = array_stride(array, 2);
    matrices->column_stride = array_stride(array, 1);
    matrices->copy = NULL;
}

static void widen(Matrices *matrices, const Array *array) {
    Walk narrow, wide;
    DType type = working_type(array->dtype);
    walk_all(&narrow, array);
    matrices->copy = xcalloc(narrow.count, dtype_size(type));
    walk_line(&wide, matrices->copy, type, narrow.count, 1);
    walk_copy(&wide, &narrow);
    matrices->row_stride = array_size(array, 1);
    matrices->column_stride = 1;
    walk_line(&matrices->starts, matrices->copy, type, matrices->starts.count,
              array_size(array, 2) * array_size(array, 1));
}

static const char *entry(const Matrices *matrices, int64_t batch, int64_t row, int64_t column) {
    int64_t offset = row * matrices->row_stride + column * matrices->column_stride;
    return walk_address(&matrices->starts, batch) + offset * matrices->starts.element_size;
}

static Matrices transposed(Matrices matrices) {
    return (Matrices){matrices.starts, matrices.column_stride, matrices.row_stride, matrices.copy};
}

static void pack(const Product *product, char *panel, const char *from, const ProductTile *tile) {
    const Matrices *b = &product->b;
    int64_t bytes = product->lanes->panel_bytes, size = product->element_size;
    if (tile->columns < product->panel_columns)
        memset(panel, 0, tile->depth * bytes);
    if (b->row_stride == 1 && b->column_stride != 1) {
        for (int64_t i = 0; i < tile->columns; i++)
            product->lanes->store[product->type](panel + i * size, product->panel_columns,
                                                 from + i * b->column_stride * size, tile->depth);
        return;
    }
    for (int64_t k = 0; k < tile->depth; k++)
        product->lanes->load[product->type](panel + k * bytes, from + k * b->row_stride * size,
                                            b->column_stride, tile->columns);
}

static void multiply_panel(const Product *product, int64_t batch, int64_t first_row,
                           int64_t column) {
    _Alignas(64) char panel[MATMUL_DEPTH * MATMUL_MOST_BYTES];
    int64_t end_row = smaller(first_row + BAND_ROWS, product->rows);
    ProductTile tile = {.panel = panel,
                        .result_stride = product->columns,
                        .a_row_stride = product->a.row_stride,
                        .a_depth_stride = product->a.column_stride,
                        .columns = smaller(product->panel_columns, product->columns - column)};
    for (int64_t k = 0; k < product->depth; k += MATMUL_DEPTH) {
        tile.depth = smaller(MATMUL_DEPTH, product->depth - k);
        tile.is_first = k == 0;
        pack(product, panel, entry(&product->b, batch, k, column), &tile);
        for (int64_t row = first_row; row < end_row; row += MATMUL_ROWS) {
            int64_t place = (batch * product->rows + row) * product->columns + column;
            tile.result = product->result + place * product->element_size;
            tile.a = entry(&product->a, batch, row, k);
            tile.rows = smaller(MATMUL_ROWS, end_row - row);
            product->lanes->product[product->type](&tile);
        }
    }
}

static void multiply_range(void *context, int64_t part, int64_t begin, int64_t end) {
    const Product *product = context;
    for (int64_t item = begin; item < end; item++) {
        int64_t band = item / product->panels, panel = item % product->panels;
        multiply_panel(product, band / product->bands, band % product->bands * BAND_ROWS,
                       panel * product->panel_columns);
    }
}

static void multiply(Product *product) {
    // A single column would leave most of a panel empty. Its transpose has the same elements.
    if (product->columns == 1) {
        Matrices a = product->a;
        product->a = transposed(product->b);
        product->b = transposed(a);
        product->columns = product->rows;
        product->rows = 1;
    }
    product->panel_columns = product->lanes->panel_bytes / product->element_size;
    product->panels = divide_up(product->columns, product->panel_columns);
    product->bands = divide_up(product->rows, BAND_ROWS);
    int64_t work = (smaller(product->rows, BAND_ROWS) + MATMUL_ROWS) * product->depth * 2;
    parallel_for(multiply_range, product,
                 product->a.starts.count * product->bands * product->panels, work);
}

void run_matmul(const KernelCall *call, const Walk *result) {
    const Array *a = &call->operands[0], *b = &call->operands[1];
    Product product = {.lanes = result->lanes,
                       .result = result->first,
                       .type = working_type(result->dtype),
                       .rows = array_size(a, 2),
                       .columns = array_size(b, 1),
                       .depth = array_size(a, 1)};
    if (product.depth == 0) {
        memset(result->first, 0, result->count * result->element_size);
        return;
    }
    product.element_size = (int64_t)dtype_size(product.type);
    matrices_of(&product.a, a);
    matrices_of(&product.b, b);
    if (product.type == result->dtype) {
        multiply(&product);
        return;
    }
    widen(&product.a, a);
    widen(&product.b, b);
    product.result = xcalloc(result->count, product.element_size);
    multiply(&product);
    walk_write(result, 0, result->count, product.result);
    free(product.result);
    free(product.a.copy);
    free(product.b.copy);
}
