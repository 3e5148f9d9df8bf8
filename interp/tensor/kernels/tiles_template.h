// The loops that tiles.h describes, for elements of type T. tiles_table.h includes this once for
// each working type, with FUSE as its multiply-add and NAMED to tell the copies apart.

#define Vector NAMED(Vector)
#define Quad NAMED(Quad)
#define Sums NAMED(Sums)
#define LANES ((int64_t)(VECTOR_BYTES / sizeof(T)))
#define PANEL_COLUMNS (PANEL_VECTORS * LANES)

// A copy of the loops for each size of tile is slow to compile, and repays that only for floats.
#if defined FUSE_INSTRUCTION && defined HAS_FMA && !defined __SANITIZE_ADDRESS__
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define INLINE static inline
#define UNROLLED
#endif

typedef T Vector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));
typedef T Quad __attribute__((vector_size(4 * sizeof(T)), aligned(sizeof(T)), may_alias));

// *sum += factor * *terms
INLINE void NAMED(accumulate)(Vector *sum, T factor, const Vector *terms) {
#if !defined FUSE_INSTRUCTION
    *sum += factor * *terms;
#elif defined HAS_FMA
    // Left to choose the instruction's form, GCC moves the sums from one register to another.
    // Subtracting zero spreads a number over the lanes, and keeps its sign.
    Vector total = *sum;
    __asm__(FUSE_INSTRUCTION " %2, %1, %0" : "+v"(total) : "v"(factor - (Vector){0}), "v"(*terms));
    *sum = total;
#else
    for (int lane = 0; lane < LANES; lane++)
        (*sum)[lane] = FUSE(factor, (*terms)[lane], (*sum)[lane]);
#endif
}

// Filling panels

// Four rows of four columns, where each column's entries are adjacent.
INLINE void NAMED(transpose)(T *to, const T *from, const int64_t *columns) {
    Quad a = *(const Quad *)(from + columns[0]), b = *(const Quad *)(from + columns[1]);
    Quad c = *(const Quad *)(from + columns[2]), d = *(const Quad *)(from + columns[3]);
    Quad ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    Quad cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    Quad ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    Quad cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    *(Quad *)to = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
    *(Quad *)(to + PANEL_COLUMNS) = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
    *(Quad *)(to + 2 * PANEL_COLUMNS) = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
    *(Quad *)(to + 3 * PANEL_COLUMNS) = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
}

// Four columns of a panel, which are at the offsets `at` in the block, from row `k` up to `end`.
INLINE void NAMED(fill_quads)(T *to, const Block *block, const int64_t *at, int64_t k,
                              int64_t end) {
    const T *from = block->first;
    const int64_t *rows = block->rows;
    bool is_transposed = block->are_rows_adjacent;
    if (are_adjacent(at, 4))
        for (; k < end; k++)
            *(Quad *)(to + k * PANEL_COLUMNS) = *(const Quad *)(from + rows[k] + at[0]);
    for (; is_transposed && k + 4 <= end; k += 4)
        NAMED(transpose)(to + k * PANEL_COLUMNS, from + rows[k], at);
    for (; k < end; k++) {
        const T *row = from + rows[k];
        *(Quad *)(to + k * PANEL_COLUMNS) = (Quad){row[at[0]], row[at[1]], row[at[2]], row[at[3]]};
    }
}

// The panel at `column`. If the block ends inside a vector, the rest repeats its last column.
static void NAMED(fill_panel)(const Strip *strip, const Block *block, int64_t column) {
    T *panel = (T *)strip->b + column * strip->depth;
    int64_t width = smaller(strip->width - column, PANEL_COLUMNS);
    for (int64_t k = 0; k < strip->depth; k += ROWS_PER_FILL)
        for (int64_t first = 0; first < divide_up(width, LANES) * LANES; first += 4) {
            int64_t at[4];
            for (int i = 0; i < 4; i++)
                at[i] = block->columns[column + smaller(first + i, width - 1)];
            NAMED(fill_quads)
            (panel + first, block, at, k, smaller(k + ROWS_PER_FILL, strip->depth));
        }
}

// Whether the panel at `column` is whole, and each of its vectors lies in one piece in the block.
static bool NAMED(has_whole_vectors)(const Strip *strip, const Block *block, int64_t column) {
    bool has = column + PANEL_COLUMNS <= strip->width;
    for (int i = 0; has && i < PANEL_VECTORS; i++)
        has = are_adjacent(block->columns + column + i * LANES, LANES);
    return has;
}

static void NAMED(gather_factors)(const Strip *strip, void *space) {
    T *to = space;
    const T *from = (const T *)strip->a;
    int64_t rows = strip->rows, across = strip->a_row_stride, along = strip->a_depth_stride;
    for (int64_t k = strip->depth; k > 0; k--, to += TILE_ROWS, from += along)
        if (rows == TILE_ROWS && across == 1)
            memcpy(to, from, TILE_ROWS * sizeof(T));
        else
            for (int64_t row = 0; row < rows; row++)
                to[row] = from[row * across];
}

// Multiplying

INLINE void NAMED(deliver_vector)(Vector *result, const Vector *sums, bool is_first) {
    if (is_first)
        *result = *sums;
    else
        *result += *sums;
}

// Sets `count` results to their sums, or adds those on.
static void NAMED(deliver)(T *result, const T *sums, int64_t count, bool is_first) {
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES)
        NAMED(deliver_vector)((Vector *)(result + i), (const Vector *)(sums + i), is_first);
    for (; i < count; i++)
        result[i] = is_first ? sums[i] : result[i] + sums[i];
}

// Where it is tuned, `rows` and `vectors` below are constants, so the sums are registers.
typedef struct {
    Vector at[TILE_ROWS][PANEL_VECTORS];
} Sums;

#define EACH_SUM(row, i) \
    UNROLLED for (int row = 0; row < rows; row++) UNROLLED for (int i = 0; i < vectors; i++)

INLINE void NAMED(start_tile)(Sums *sums, const Strip *strip, int64_t column, int rows,
                              int vectors) {
    const T *result = (const T *)strip->result + column;
    EACH_SUM(row, i) {
        sums->at[row][i] = (Vector){0};
        if (i * VECTOR_BYTES % CACHE_LINE == 0)
            __builtin_prefetch(result + row * strip->result_stride + i * LANES, 1);
    }
}

INLINE void NAMED(add_term)(Sums *sums, const T *a, int64_t across, const Vector *b, int rows,
                            int vectors) {
    EACH_SUM(row, i) {
        NAMED(accumulate)(&sums->at[row][i], a[row * across], &b[i]);
    }
}

INLINE void NAMED(finish_tile)(const Sums *sums, const Strip *strip, int64_t column, int rows,
                               int vectors) {
    T *result = (T *)strip->result + column;
    int64_t width = strip->width - column, stride = strip->result_stride;
    bool is_first = strip->is_first;
    if (width >= vectors * LANES) {
        EACH_SUM(row, i) {
            NAMED(deliver_vector)
            ((Vector *)(result + row * stride) + i, &sums->at[row][i], is_first);
        }
        return;
    }
    Sums ragged;
    EACH_SUM(row, i) {
        ragged.at[row][i] = sums->at[row][i];
    }
    for (int row = 0; row < rows; row++)
        NAMED(deliver)(result + row * stride, (const T *)ragged.at[row], width, is_first);
}

INLINE void NAMED(tile)(const Strip *strip, int64_t column, Pace *pace, int rows, int vectors) {
    enum { STRIDE = TERMS_PER_FETCH * PANEL_VECTORS };
    int64_t across = strip->a_row_stride, along = strip->a_depth_stride;
    const T *a = (const T *)strip->a;
    const Vector *b = (const Vector *)((const T *)strip->b + column * strip->depth);
    const Vector *end = b + strip->depth * PANEL_VECTORS;
    Sums sums;
    NAMED(start_tile)(&sums, strip, column, rows, vectors);
    const Vector *stop = end - strip->depth % TERMS_PER_FETCH * PANEL_VECTORS;
    for (; b != stop; b += STRIDE) {
        fetch_next(pace);
        UNROLLED for (int k = 0; k < TERMS_PER_FETCH; k++) {
            NAMED(add_term)(&sums, a, across, b + (int64_t)k * PANEL_VECTORS, rows, vectors);
            a += along;
        }
    }
    for (; b < end; a += along, b += PANEL_VECTORS)
        NAMED(add_term)(&sums, a, across, b, rows, vectors);
    NAMED(finish_tile)(&sums, strip, column, rows, vectors);
}

// Most of the time goes here. In a function of its own, the loop has every register to itself.
static __attribute__((noinline)) void NAMED(whole_tile)(const Strip *strip, int64_t column,
                                                        Pace *pace) {
    Pace own = *pace;
    NAMED(tile)(strip, column, &own, TILE_ROWS, PANEL_VECTORS);
    pace->place = own.place;
}

// A whole tile that fills its own panel, so that the copying goes on behind the arithmetic.
static void NAMED(filling_tile)(const Strip *strip, const Block *block, int64_t column) {
    int64_t across = strip->a_row_stride, along = strip->a_depth_stride;
    const int64_t *row = block->rows, *end = row + strip->depth;
    const T *a = (const T *)strip->a, *from[PANEL_VECTORS];
    UNROLLED for (int i = 0; i < PANEL_VECTORS; i++) {
        from[i] = (const T *)block->first + block->columns[column + i * LANES];
    }
    Vector *b = (Vector *)((T *)strip->b + column * strip->depth);
    Sums sums;
    NAMED(start_tile)(&sums, strip, column, TILE_ROWS, PANEL_VECTORS);
    for (; row < end; row++, a += along, b += PANEL_VECTORS) {
        Vector terms[PANEL_VECTORS];
        int64_t offset = row[0], ahead = row[ROWS_IN_FLIGHT];
        UNROLLED for (int i = 0; i < PANEL_VECTORS; i++) {
            if (i * VECTOR_BYTES % CACHE_LINE == 0)
                __builtin_prefetch(from[i] + ahead);
            b[i] = terms[i] = *(const Vector *)(from[i] + offset);
        }
        NAMED(add_term)(&sums, a, across, terms, TILE_ROWS, PANEL_VECTORS);
    }
    NAMED(finish_tile)(&sums, strip, column, TILE_ROWS, PANEL_VECTORS);
}

INLINE void NAMED(tile_of_rows)(const Strip *strip, int64_t column, Pace *pace, int rows) {
    int64_t vectors = divide_up(strip->width - column, LANES);
    if (vectors >= PANEL_VECTORS && rows == TILE_ROWS)
        NAMED(whole_tile)(strip, column, pace);
    else if (vectors >= PANEL_VECTORS)
        NAMED(tile)(strip, column, pace, rows, PANEL_VECTORS);
    else if (PANEL_VECTORS > 3 && vectors == 3)
        NAMED(tile)(strip, column, pace, rows, 3);
    else if (PANEL_VECTORS > 2 && vectors == 2)
        NAMED(tile)(strip, column, pace, rows, 2);
    else
        NAMED(tile)(strip, column, pace, rows, 1);
}

// Tiles have an even number of rows, or one. An odd strip gets its last row apart.
INLINE void NAMED(any_tile)(const Strip *strip, int64_t column, Pace *pace) {
    switch (strip->rows) {
    case 1: break;
    case 2:
    case 3: NAMED(tile_of_rows)(strip, column, pace, 2); break;
    case 4:
    case 5: NAMED(tile_of_rows)(strip, column, pace, 4); break;
    default: NAMED(tile_of_rows)(strip, column, pace, TILE_ROWS); break;
    }
    if (strip->rows % 2 == 0)
        return;
    Strip last = *strip;
    last.result += (strip->rows - 1) * strip->result_stride * (int64_t)sizeof(T);
    last.a += (strip->rows - 1) * strip->a_row_stride * (int64_t)sizeof(T);
    NAMED(tile_of_rows)(&last, column, &(Pace){pace->lines}, 1);
}

static void NAMED(multiply)(const Strip *strip, const Block *source, const Lines *wanted) {
    Pace pace = pace_of(wanted, divide_up(strip->width, PANEL_COLUMNS) * strip->depth);
    for (int64_t column = 0; column < strip->width; column += PANEL_COLUMNS) {
        if (source && strip->rows == TILE_ROWS && NAMED(has_whole_vectors)(strip, source, column)) {
            NAMED(filling_tile)(strip, source, column);
            continue;
        }
        if (source)
            NAMED(fill_panel)(strip, source, column);
        NAMED(any_tile)(strip, column, &pace);
    }
}

// Multiplying in place

// Adds `count` terms, a constant, to each sum of one row.
INLINE void NAMED(add_terms)(T *sums, const Strip *strip, const T *a, const T *b, int64_t b_stride,
                             int count) {
    int64_t column = 0, width = strip->width;
    T factors[ROWS_IN_FLIGHT];
    UNROLLED for (int k = 0; k < count; k++) {
        factors[k] = a[k * strip->a_depth_stride];
    }
    for (; column + LANES <= width; column += LANES) {
        Vector sum = *(Vector *)(sums + column);
        UNROLLED for (int k = 0; k < count; k++) {
            NAMED(accumulate)(&sum, factors[k], (const Vector *)(b + k * b_stride + column));
        }
        *(Vector *)(sums + column) = sum;
    }
    for (; column < width; column++)
        UNROLLED for (int k = 0; k < count; k++) {
            sums[column] = FUSE(factors[k], b[k * b_stride + column], sums[column]);
        }
}

static void NAMED(multiply_in_place)(const Strip *strip, int64_t b_stride) {
    _Alignas(64) T sums[TILE_ROWS][IN_PLACE_BYTES / sizeof(T)];
    for (int64_t row = 0; row < strip->rows; row++)
        memset(sums[row], 0, strip->width * sizeof(T));
    for (int64_t k = 0, count; k < strip->depth; k += count) {
        count = k + ROWS_IN_FLIGHT <= strip->depth ? ROWS_IN_FLIGHT : 1;
        const T *b = (const T *)strip->b + k * b_stride;
        for (int64_t row = 0; row < strip->rows; row++) {
            const T *a =
                (const T *)strip->a + row * strip->a_row_stride + k * strip->a_depth_stride;
            if (count > 1)
                NAMED(add_terms)(sums[row], strip, a, b, b_stride, ROWS_IN_FLIGHT);
            else
                NAMED(add_terms)(sums[row], strip, a, b, b_stride, 1);
        }
    }
    for (int64_t row = 0; row < strip->rows; row++)
        NAMED(deliver)
    ((T *)strip->result + row * strip->result_stride, sums[row], strip->width, strip->is_first);
}

static const Tiles NAMED(tiles) = {PANEL_COLUMNS, NAMED(multiply), NAMED(multiply_in_place),
                                   NAMED(gather_factors)};

#undef INLINE
#undef UNROLLED
#undef T
#undef NAMED
#undef FUSE
#undef FUSE_INSTRUCTION
