// The matrix product, in the order that tiles.h defines.
//
// The result is cut into patches, which threads share. For each run of terms, a thread copies the
// patch's block of the right operand into panels that fit its second-level cache. Then it takes the
// left operand a strip of rows at a time, which stays in the first-level cache while the panels
// stream past. The copy follows tables of offsets, so it transposes, and gathers a convolution's
// windows, at little further cost.
#include "interp/tensor/kernels/forms.h"
#include "interp/tensor/kernels/tiles.h"

// With no more rows than this, a block is used so briefly that it should be small: the next one has
// to arrive in the cache meanwhile.
enum { FEW_ROWS = 128 };

// The next block is fetched during this many strips before its turn.
enum { FETCHING_STRIPS = 12 };

// Strips of fewer entries of the right operand than this are over too soon to fetch anything.
enum { LEAST_FETCHING_AREA = 4096 };

// A strip whose factors span more elements than this is copied: they would drive one another out of
// the first-level cache between tiles.
enum { NEAR_ELEMENTS = 4096 };

// With so many patches for each thread, it no longer matters whether they divide evenly.
enum { PATCHES_PER_THREAD = 8 };

// A batch of matrices. Only the right operand's rows and columns may each span several axes.
typedef struct {
    Walk starts, rows, columns;
} Matrices;

typedef struct {
    Matrices a, b;
    const Tiles *tiles;
    char *result;
    int64_t rows, columns, depth, element_size;
    bool is_in_place;
    int64_t bands, blocks; // that the rows and the columns are cut into
    int64_t unit;          // blocks begin at multiples of this
} Product;

typedef struct {
    char *a, *b;  // the matrices
    char *result; // the patch's corner
    int64_t row, rows, column, columns;
} Patch;

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static bool is_dense(const Walk *walk) {
    return walk->rank == 1 && walk->strides[0] == 1;
}

// Where piece `index` begins, if `size` is cut into `pieces` at multiples of `unit`.
static int64_t cut(int64_t size, int64_t unit, int64_t pieces, int64_t index) {
    if (index == 0 || index == pieces)
        return index ? size : 0;
    int64_t units = divide_up(size, unit);
    return (index * (units / pieces) + smaller(index, units % pieces)) * unit;
}

static Patch patch_at(const Product *product, int64_t item) {
    int64_t block = item % product->blocks, band = item / product->blocks % product->bands;
    int64_t batch = item / product->blocks / product->bands;
    Patch patch = {walk_address(&product->a.starts, batch), walk_address(&product->b.starts, batch),
                   .row = cut(product->rows, TILE_ROWS, product->bands, band),
                   .column = cut(product->columns, product->unit, product->blocks, block)};
    patch.rows = cut(product->rows, TILE_ROWS, product->bands, band + 1) - patch.row;
    patch.columns = cut(product->columns, product->unit, product->blocks, block + 1) - patch.column;
    int64_t corner = (batch * product->rows + patch.row) * product->columns + patch.column;
    patch.result = product->result + corner * product->element_size;
    return patch;
}

// The strip that begins at `row` of the patch, for the run of terms that begins at `k`.
static Strip strip_at(const Product *product, const Patch *patch, int64_t row, int64_t k) {
    int64_t row_stride = product->a.rows.strides[0], depth_stride = product->a.columns.strides[0];
    int64_t size = product->element_size;
    return (Strip){
        .result = patch->result + row * product->columns * size,
        .a = patch->a + ((patch->row + row) * row_stride + k * depth_stride) * size,
        .result_stride = product->columns,
        .a_row_stride = row_stride,
        .a_depth_stride = depth_stride,
        .rows = smaller(TILE_ROWS, patch->rows - row),
        .width = patch->columns,
        .depth = smaller(MATMUL_DEPTH, product->depth - k),
        .is_first = k == 0,
    };
}

static void multiply_in_place(const Product *product, const Patch *patch) {
    int64_t stride = product->b.rows.strides[0];
    for (int64_t k = 0; k < product->depth; k += MATMUL_DEPTH) {
        Strip strip = strip_at(product, patch, 0, k);
        strip.b = patch->b + (k * stride + patch->column) * product->element_size;
        product->tiles->multiply_in_place(&strip, stride);
    }
}

// A part of a matrix, as stretches of adjacent elements. One that has none counts as empty.
typedef struct {
    const char *first;
    int64_t count, bytes, pitch;
} Region;

static Region region_of(const Matrices *matrices, const char *matrix, int64_t row, int64_t rows,
                        int64_t column, int64_t columns) {
    int64_t size = matrices->starts.element_size;
    int64_t down = matrices->rows.strides[0] * size, across = matrices->columns.strides[0] * size;
    if (matrices->rows.rank > 1 || matrices->columns.rank > 1 || (across != size && down != size))
        return (Region){0};
    const char *first = matrix + row * down + column * across;
    return across == size ? (Region){first, rows, columns * size, down}
                          : (Region){first, columns, rows * size, across};
}

static Region block_region(const Product *product, const Patch *patch, int64_t k) {
    return region_of(&product->b, patch->b, k, smaller(MATMUL_DEPTH, product->depth - k),
                     patch->column, patch->columns);
}

// Adds the lines of the region's stretches from `begin` up to `end`, as far as there is room.
static void want(Lines *lines, const Region *region, int64_t begin, int64_t end) {
    int64_t count = lines->count;
    for (int64_t i = begin; i < end; i++) {
        const char *first = region->first + i * region->pitch;
        int64_t bytes = (int64_t)((uintptr_t)first % CACHE_LINE) + region->bytes;
        int64_t stop = smaller(count + divide_up(bytes, CACHE_LINE), MOST_LINES);
        for (; count < stop; first += CACHE_LINE)
            lines->items[count++] = first;
    }
    lines->count = count;
}

// What the strip at `row` of the patch should fetch: the next strip, and a share of the next block.
static void plan_fetches(const Product *product, const Patch *patch, int64_t row, int64_t k,
                         const Region *next_block, Lines *wanted) {
    int64_t depth = smaller(MATMUL_DEPTH, product->depth - k);
    wanted->count = 1;
    wanted->items[0] = patch->result;
    if (depth * patch->columns < LEAST_FETCHING_AREA)
        return;
    // The last few strips share the next block, but never the first, which is busy
    // with the present one.
    int64_t left = (patch->rows - row - 1) / TILE_ROWS;
    int64_t shares = smaller((patch->rows - 1) / TILE_ROWS, FETCHING_STRIPS);
    if (left > 0) {
        int64_t next = row + TILE_ROWS;
        Region strip = region_of(&product->a, patch->a, patch->row + next,
                                 smaller(TILE_ROWS, patch->rows - next), k, depth);
        want(wanted, &strip, 0, strip.count);
    }
    if (left < shares)
        want(wanted, next_block, next_block->count * (shares - left - 1) / shares,
             next_block->count * (shares - left) / shares);
}

// One run of terms for the whole patch.
static void multiply_block(const Product *product, const Patch *patch, int64_t k,
                           const Block *block, const Region *next_block) {
    _Alignas(CACHE_LINE) char panels[MATMUL_DEPTH][BLOCK_BYTES];
    _Alignas(CACHE_LINE) char factors[sizeof(double) * TILE_ROWS * MATMUL_DEPTH];
    Lines wanted;
    for (int64_t row = 0; row < patch->rows; row += TILE_ROWS) {
        Strip strip = strip_at(product, patch, row, k);
        strip.b = (char *)panels;
        if (llabs(strip.a_depth_stride) * strip.depth > NEAR_ELEMENTS &&
            strip.width > product->unit) {
            product->tiles->gather_factors(&strip, factors);
            strip.a = factors;
            strip.a_row_stride = 1;
            strip.a_depth_stride = TILE_ROWS;
        }
        plan_fetches(product, patch, row, k, next_block, &wanted);
        product->tiles->multiply(&strip, row == 0 ? block : NULL, &wanted);
    }
}

// `next` is the patch that this thread will probably do next.
static void multiply_in_blocks(const Product *product, const Patch *patch, const Patch *next) {
    const Matrices *b = &product->b;
    int64_t rows[MATMUL_DEPTH + ROWS_IN_FLIGHT], columns[BLOCK_BYTES / sizeof(float)];
    Block block = {patch->b, rows, columns, is_dense(&b->rows)};
    walk_offsets(&b->columns, patch->column, patch->columns, columns);
    for (int64_t k = 0; k < product->depth; k += MATMUL_DEPTH) {
        int64_t depth = smaller(MATMUL_DEPTH, product->depth - k);
        walk_offsets(&b->rows, k, depth, rows);
        for (int64_t i = 0; i < ROWS_IN_FLIGHT; i++)
            rows[depth + i] = rows[smaller(i, depth - 1)] + product->unit;
        Region next_block = k + MATMUL_DEPTH < product->depth
                                ? block_region(product, patch, k + MATMUL_DEPTH)
                                : block_region(product, next, 0);
        multiply_block(product, patch, k, &block, &next_block);
    }
}

static int64_t patch_count(const Product *product) {
    return product->a.starts.count * product->bands * product->blocks;
}

static void multiply_range(void *context, int64_t part, int64_t begin, int64_t end) {
    const Product *product = context;
    Patch next = patch_at(product, begin);
    for (int64_t item = begin; item < end; item++) {
        Patch patch = next;
        if (item + 1 < patch_count(product))
            next = patch_at(product, item + 1);
        if (product->is_in_place)
            multiply_in_place(product, &patch);
        else
            multiply_in_blocks(product, &patch, &next);
    }
}

// Several patches for each thread let one that is late or slow lose work to the others. Bands come
// first: threads that write beside one another in the same rows contend for lines of memory.
static void cut_generously(Product *product, int64_t threads) {
    int64_t least_bytes = product->rows > FEW_ROWS ? BLOCK_BYTES / 4 : BLOCK_BYTES / 2;
    int64_t most_bands = product->rows / FEW_ROWS;
    int64_t most_blocks = product->columns * product->element_size / least_bytes;
    while (patch_count(product) < PATCHES_PER_THREAD / 2 * threads) {
        bool is_shared = product->a.starts.count * product->bands >= threads;
        if (product->bands < most_bands && (!is_shared || product->blocks >= most_blocks))
            product->bands++;
        else if (product->blocks < most_blocks)
            product->blocks++;
        else
            return;
    }
}

// Cuts on until the threads can share the patches evenly. Each further band fills the panels again,
// and each further block reads the left operand again, which costs less.
static void cut_evenly(Product *product, int64_t threads) {
    int64_t most_bands = product->is_in_place ? 1 : divide_up(product->rows, TILE_ROWS);
    int64_t most_blocks = divide_up(product->columns, product->unit);
    while (patch_count(product) % threads && patch_count(product) < PATCHES_PER_THREAD * threads) {
        int64_t height = product->rows / product->bands, width = product->columns / product->blocks;
        bool may_cut_rows = product->bands < most_bands;
        if (product->blocks < most_blocks && (!may_cut_rows || 2 * width > height))
            product->blocks++;
        else if (may_cut_rows)
            product->bands++;
        else
            return;
    }
}

// A multiply-add in a tile is cheaper than the arithmetic that PARALLEL_WORK counts. Filling panels
// and storing sums cost as much as some further rows and terms.
static bool is_worth_sharing(const Product *product) {
    int64_t rows = product->rows + 2L * TILE_ROWS, terms = product->depth + 8;
    int64_t sums = product->a.starts.count * rows * larger(product->columns, product->unit);
    return sums >= 3L * PARALLEL_WORK / terms && parallel_threads() > 1;
}

static void multiply(Product *product) {
    // A single column would leave most of a vector empty. Its transpose has the same elements.
    if (product->columns == 1 && product->b.rows.rank == 1) {
        Matrices a = product->a, b = product->b;
        product->a = (Matrices){b.starts, b.columns, b.rows};
        product->b = (Matrices){a.starts, a.columns, a.rows};
        product->columns = product->rows;
        product->rows = 1;
    }
    const Matrices *b = &product->b;
    product->is_in_place = product->rows < TILE_ROWS && b->rows.rank == 1 && is_dense(&b->columns);
    product->unit = product->tiles->panel_columns;
    product->bands = 1;
    int64_t bytes = product->is_in_place       ? IN_PLACE_BYTES
                    : product->rows > FEW_ROWS ? BLOCK_BYTES
                                               : BLOCK_BYTES / 2;
    product->blocks = divide_up(product->columns * product->element_size, bytes);
    if (!is_worth_sharing(product)) {
        multiply_range(product, 0, 0, patch_count(product));
        return;
    }
    if (!product->is_in_place)
        cut_generously(product, parallel_threads());
    cut_evenly(product, parallel_threads());
    int64_t patches = patch_count(product);
    parallel_run(multiply_range, product, patches,
                 smaller(patches, PATCHES_PER_THREAD * (int64_t)parallel_threads()));
}

// The rows take as few axes as will make `rows` of them, and the columns the rest.
static void matrices_of(Matrices *matrices, const Array *array, int batch_rank, int64_t rows) {
    int split = batch_rank + 1;
    for (int64_t count = array->layout->shape[batch_rank].unguarded; count < rows; split++)
        count *= array->layout->shape[split].unguarded;
    walk_axes(&matrices->starts, array, batch_rank);
    walk_between(&matrices->rows, array, batch_rank, split);
    walk_between(&matrices->columns, array, split, array->layout->rank);
}

// Turns the matrices into a dense copy in the working type, which the caller frees.
static void *widen(Matrices *matrices, const Array *array) {
    Walk narrow, wide;
    DType type = working_type(array->dtype);
    int64_t rows = matrices->rows.count, columns = matrices->columns.count;
    walk_all(&narrow, array);
    void *copy = xcalloc(narrow.count, dtype_size(type));
    walk_line(&wide, copy, type, narrow.count, 1);
    walk_copy(&wide, &narrow);
    walk_line(&matrices->starts, copy, type, matrices->starts.count, rows * columns);
    walk_line(&matrices->rows, copy, type, rows, columns);
    walk_line(&matrices->columns, copy, type, columns, 1);
    return copy;
}

void run_matmul(const KernelCall *call, const Walk *result) {
    const Array *a = &call->operands[0], *b = &call->operands[1];
    DType type = working_type(result->dtype);
    Product product;
    product.depth = array_size(a, 1);
    if (product.depth == 0) {
        memset(result->first, 0, result->count * result->element_size);
        return;
    }
    product.tiles = tiles_for(cpu_level(), type);
    product.result = result->first;
    product.rows = array_size(a, 2);
    product.columns = array_size(&call->result, 1);
    product.element_size = (int64_t)dtype_size(type);
    matrices_of(&product.a, a, a->layout->rank - 2, product.rows);
    matrices_of(&product.b, b, a->layout->rank - 2, product.depth);
    if (type == result->dtype) {
        multiply(&product);
        return;
    }
    void *wide_a = widen(&product.a, a), *wide_b = widen(&product.b, b);
    product.result = xcalloc(result->count, product.element_size);
    multiply(&product);
    walk_write(result, 0, result->count, product.result);
    free(product.result);
    free(wide_a);
    free(wide_b);
}
