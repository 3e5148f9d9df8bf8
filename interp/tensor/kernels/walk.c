#include "interp/tensor/kernels/walk.h"

void walk_line(Walk *walk, void *first, DType dtype, int64_t count, int64_t stride) {
    walk->lanes = lanes_for(cpu_level());
    walk->first = first;
    walk->dtype = dtype;
    walk->element_size = (int64_t)dtype_size(dtype);
    walk->rank = 1;
    walk->count = walk->shape[0] = count;
    walk->strides[0] = stride;
}

void walk_between(Walk *walk, const Array *array, int begin, int end) {
    const Layout *layout = array->layout;
    walk_line(walk, array->data, array->dtype, 1, 1);
    for (int axis = begin; axis < end; axis++)
        if (layout->shape[axis].unguarded == 0) {
            walk->count = 0;
            return;
        }
    if (layout->offset.unguarded)
        walk->first += layout->offset.unguarded * walk->element_size;
    for (int axis = begin; axis < end; axis++) {
        int64_t size = layout->shape[axis].unguarded, stride = layout->strides[axis].unguarded;
        if (size == 1)
            continue;
        if (walk->count > 1 && walk->strides[walk->rank - 1] != size * stride)
            walk->shape[walk->rank++] = 1;
        walk->shape[walk->rank - 1] *= size;
        walk->strides[walk->rank - 1] = stride;
        walk->count *= size;
    }
}

// A position in a walk, which moves along its last axis a stretch at a time.
typedef struct {
    int64_t offset, index[LIMIT_TENSOR_RANK];
} Cursor;

static inline void seek(Cursor *cursor, const Walk *walk, int64_t place) {
    cursor->offset = 0;
    for (int axis = walk->rank - 1; axis > 0; axis--) {
        cursor->index[axis] = place % walk->shape[axis];
        cursor->offset += cursor->index[axis] * walk->strides[axis];
        place /= walk->shape[axis];
    }
    cursor->index[0] = place;
    cursor->offset += place * walk->strides[0];
}

static inline int64_t stretch(const Cursor *cursor, const Walk *walk, int64_t wanted) {
    return smaller(wanted, walk->shape[walk->rank - 1] - cursor->index[walk->rank - 1]);
}

static inline char *address(const Cursor *cursor, const Walk *walk) {
    return walk->first + cursor->offset * walk->element_size;
}

static inline void next_stretch(Cursor *cursor, const Walk *walk) {
    for (int axis = walk->rank - 1; axis > 0; axis--) {
        cursor->offset += walk->strides[axis - 1] - cursor->index[axis] * walk->strides[axis];
        cursor->index[axis] = 0;
        if (++cursor->index[axis - 1] < walk->shape[axis - 1])
            return;
    }
}

// For a walk whose last stride is 1. `length` is no more than is left of the stretch.
static inline void advance(Cursor *cursor, const Walk *walk, int64_t length) {
    int last = walk->rank - 1;
    cursor->offset += length;
    cursor->index[last] += length;
    if (cursor->index[last] == walk->shape[last])
        next_stretch(cursor, walk);
}

char *walk_address(const Walk *walk, int64_t place) {
    Cursor cursor;
    seek(&cursor, walk, place);
    return address(&cursor, walk);
}

void walk_offsets(const Walk *walk, int64_t start, int64_t count, int64_t *offsets) {
    Cursor cursor;
    seek(&cursor, walk, start);
    int64_t stride = walk->strides[walk->rank - 1];
    for (; count > 0; next_stretch(&cursor, walk)) {
        int64_t length = stretch(&cursor, walk, count);
        for (int64_t i = 0; i < length; i++)
            *offsets++ = cursor.offset + i * stride;
        count -= length;
    }
}

const void *walk_read(const Walk *walk, int64_t start, int64_t count, void *space) {
    Cursor cursor;
    seek(&cursor, walk, start);
    DType type = working_type(walk->dtype);
    int64_t stride = walk->strides[walk->rank - 1];
    if (stride == 1 && type == walk->dtype && stretch(&cursor, walk, count) == count)
        return address(&cursor, walk);
    for (char *next = space; count > 0; next_stretch(&cursor, walk)) {
        int64_t length = stretch(&cursor, walk, count);
        walk->lanes->load[walk->dtype](next, address(&cursor, walk), stride, length);
        next += length * dtype_size(type);
        count -= length;
    }
    return space;
}

void walk_write(const Walk *walk, int64_t start, int64_t count, const void *run) {
    Cursor cursor;
    seek(&cursor, walk, start);
    int64_t stride = walk->strides[walk->rank - 1];
    for (const char *next = run; count > 0; next_stretch(&cursor, walk)) {
        int64_t length = stretch(&cursor, walk, count);
        walk->lanes->store[walk->dtype](address(&cursor, walk), stride, next, length);
        next += length * dtype_size(working_type(walk->dtype));
        count -= length;
    }
}

const void *walk_read_as(const Walk *walk, int64_t start, int64_t count, DType type, void *space) {
    if (type == working_type(walk->dtype))
        return walk_read(walk, start, count, space);
    Run own;
    const void *run = walk_read(walk, start, count, &own);
    lanes_cast(walk->lanes, walk->dtype, type)(space, run, NULL, NULL, count);
    return space;
}

void walk_write_as(const Walk *walk, int64_t start, int64_t count, DType type, const void *run) {
    Run cast;
    if (type != working_type(walk->dtype) || walk->dtype == DTYPE_BOOL) {
        lanes_cast(walk->lanes, type, walk->dtype)(&cast, run, NULL, NULL, count);
        run = &cast;
    }
    walk_write(walk, start, count, run);
}

typedef struct {
    const Walk *to, *from;
} Copy;

static void copy_range(void *context, int64_t part, int64_t begin, int64_t end) {
    const Copy *copy = context;
    Run space;
    for (int64_t start = begin; start < end; start += RUN_LENGTH) {
        int64_t count = smaller(RUN_LENGTH, end - start);
        walk_write_as(copy->to, start, count, working_type(copy->from->dtype),
                      walk_read(copy->from, start, count, &space));
    }
}

// The same, with nothing to convert and with adjacent elements along both last axes.
static void move_range(void *context, int64_t part, int64_t begin, int64_t end) {
    const Walk *to = ((const Copy *)context)->to, *from = ((const Copy *)context)->from;
    Cursor target, source;
    seek(&target, to, begin);
    seek(&source, from, begin);
    for (int64_t left = end - begin, length; left > 0; left -= length) {
        length = stretch(&target, to, stretch(&source, from, left));
        memcpy(address(&target, to), address(&source, from), length * to->element_size);
        advance(&target, to, length);
        advance(&source, from, length);
    }
}

// Whether two places might share an address. If they do, the later one must be written last.
static bool may_overlap(const Walk *walk) {
    for (int axis = 0; axis < walk->rank; axis++) {
        int64_t stride = llabs(walk->strides[axis]), reach = 0;
        for (int other = 0; other < walk->rank; other++)
            if (other != axis && llabs(walk->strides[other]) <= stride)
                reach += (walk->shape[other] - 1) * llabs(walk->strides[other]);
        if (reach >= stride)
            return true;
    }
    return false;
}

void walk_copy(const Walk *to, const Walk *from) {
    int64_t parts = may_overlap(to) ? 1 : parallel_parts(to->count, 1);
    bool is_move = to->dtype == from->dtype && to->strides[to->rank - 1] == 1 &&
                   from->strides[from->rank - 1] == 1;
    parallel_run(is_move ? move_range : copy_range, &(Copy){to, from}, to->count, parts);
}
