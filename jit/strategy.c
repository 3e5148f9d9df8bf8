#include "jit/strategy.h"

#include "interp/tensor/kernels/lanes.h"
#include "jit/views.h"

enum {
    LONG_ROW = 256,
    MANY_ROWS = 16,
    LONGEST_FLAT_ROW = 1024,
    // A flat kernel saves the end of each row, which costs about as much as copying this many
    // elements.
    END_OF_ROW = 192,
    END_OF_STREAMED_ROW = 512,
    CACHE_LINE_LANES = 16,
    FEWEST_LANES = 4,
    // So much leaves the cache before it is used again, so it may as well never enter.
    LARGE_BYTES = 8 << 20,
    SMALLEST_STREAM = 16, // bytes in one instruction
};

// The patches that the launch will find, once it has merged what axes it can.
typedef struct {
    int64_t rows, columns;
    int row_axis; // the innermost loop of those that make the rows, or -1
    bool has_known_columns;
} Plane;

static bool is_access(const Item *item) {
    return item->kind == ITEM_LOAD || item->is_stored;
}

static int64_t stride_hint(const Item *item, int axis) {
    return axis < 0 ? 0 : item->view->strides[axis].unguarded;
}

static bool all_continue(const Passes *passes, int outer, int inner, int64_t length) {
    VEC_EACH (item, &passes->items)
        if (is_access(item) && stride_hint(item, outer) != length * stride_hint(item, inner))
            return false;
    return true;
}

// Merges loops from `*axis` outwards, and leaves it at the first that does not join them.
static int64_t merged_length(const Layout *loops, const Passes *passes, int *axis) {
    int64_t length = 1;
    for (int inner = *axis; *axis >= 0 && all_continue(passes, *axis, inner, length); --*axis)
        length *= loops->shape[*axis].unguarded;
    return length;
}

static Plane plane_of(const Group *group, const Passes *passes) {
    const Layout *loops = group_loops(group);
    int axis = loops->rank - 1;
    Plane plane = {.has_known_columns = true};
    plane.columns = group_reduces_rows(group->kind) ? loops->shape[axis--].unguarded
                                                    : merged_length(loops, passes, &axis);
    for (int inner = axis + 1; inner < loops->rank; inner++)
        plane.has_known_columns = plane.has_known_columns && !loops->shape[inner].ref;
    plane.row_axis = axis;
    plane.rows = merged_length(loops, passes, &axis);
    return plane;
}

static bool fills_vectors(const Plane *plane, int lanes) {
    return plane->has_known_columns && plane->columns % lanes == 0;
}

// Whether what a flat kernel saves is more than it must then copy or compute for each element.
static bool flattening_pays(const Group *group, const Passes *passes, const Plane *plane,
                            bool is_streamed) {
    int last = group_loops(group)->rank - 1;
    int64_t extra = 0;
    VEC_EACH (item, &passes->items) {
        if (item->kind == ITEM_NUMBER || item->kind == ITEM_TOTALS || view_is_uniform(item->view))
            continue;
        if (!item->varies && item->is_stored)
            return false;
        int64_t row_stride = stride_hint(item, plane->row_axis);
        if (!item->varies)
            extra += item_own_cost(item);
        else if (is_access(item) && stride_hint(item, last) == 1)
            extra += row_stride != 0 && row_stride != plane->columns;
    }
    return plane->columns < LONGEST_FLAT_ROW &&
           extra * plane->columns <= (is_streamed ? END_OF_STREAMED_ROW : END_OF_ROW);
}

static bool has_heavy_pass(const Passes *passes) {
    for (int pass = 0; pass < passes->pass_count; pass++)
        if (pass_cost(passes, pass) >= HEAVY_PASS)
            return true;
    return false;
}

static Style choose_style(const Group *group, const Passes *passes, const Plane *plane, int lanes,
                          bool may_stream) {
    if (group->kind == GROUP_BLOCKS || plane->rows < MANY_ROWS)
        return STYLE_PLAIN;
    // A cache line that two rows share cannot be streamed.
    bool has_ragged_stream = may_stream && !fills_vectors(plane, CACHE_LINE_LANES);
    if (group->kind == GROUP_ROWS) {
        bool is_short =
            plane->columns <= LONG_ROW ||
            (has_ragged_stream && !has_heavy_pass(passes) && plane->columns <= END_OF_STREAMED_ROW);
        return is_short ? STYLE_TILED : STYLE_PLAIN;
    }
    bool has_dear_ends = !fills_vectors(plane, lanes) || has_ragged_stream ||
                         (may_stream && plane->columns < LONG_ROW);
    if (group->kind == GROUP_COLUMNS)
        has_dear_ends = plane->columns < (has_dear_ends ? LONG_ROW / 2 : 4 * lanes);
    return has_dear_ends && flattening_pays(group, passes, plane, may_stream) ? STYLE_FLAT
                                                                              : STYLE_PLAIN;
}

static int widest_lane(const Passes *passes) {
    VEC_EACH (item, &passes->items)
        if (dtype_size(item->node->dtype) == sizeof(double))
            return sizeof(double);
    return sizeof(float);
}

// The root is the last item, and no reduction follows it.
static bool can_stream(const Group *group, const Passes *passes, int lanes) {
    const Item *root = &vec_last(&passes->items);
    DType dtype = root->node->dtype;
    int64_t size = (int64_t)dtype_size(dtype);
    return group->is_final && root->varies && root->kind != ITEM_TOTALS &&
           root->node->op != OP_WRITE && dtype == working_type(dtype) &&
           size * lanes >= SMALLEST_STREAM && count_hint(root->view) >= LARGE_BYTES / size;
}

static Streaming choose_streaming(const Passes *passes, const Plane *plane,
                                  const Strategy *strategy) {
    if (strategy->style != STYLE_TILED)
        return strategy->columns >= LONG_ROW ? STREAM_BY_KERNEL : STREAM_NOTHING;
    if (fills_vectors(plane, strategy->lanes))
        return STREAM_BY_KERNEL;
    // Ordinary stores drain while a heavy pass computes, but a copy has to wait for its own.
    return has_heavy_pass(passes) ? STREAM_NOTHING : STREAM_BY_COPY;
}

Strategy choose_strategy(const Group *group, const Passes *passes, int vector_bytes) {
    Plane plane = plane_of(group, passes);
    int lane = widest_lane(passes), lanes = vector_bytes / lane;
    Style style = choose_style(group, passes, &plane, lanes, can_stream(group, passes, lanes));
    while (style == STYLE_TILED && lanes > FEWEST_LANES && lanes / 2 >= plane.columns)
        lanes /= 2;
    Strategy strategy = {style, lanes,
                         .columns = plane.columns * (style == STYLE_FLAT ? plane.rows : 1),
                         .is_large = count_hint(group_loops(group)) >= LARGE_BYTES / lane};
    if (can_stream(group, passes, lanes))
        strategy.streaming = choose_streaming(passes, &plane, &strategy);
    return strategy;
}
