#include "capture/graph/known.h"

#include "interp/tensor/kernels/kernels.h"

#include <math.h>

// Bounds the work and the recursion. Arithmetic on sizes takes a few steps.
enum { MOST_STEPS = 200 };

typedef struct {
    const Graph *graph;
    int steps;
} Search;

static bool find_element(Search *search, const Operand *operand, int64_t index, Number *element);

// A place that depends on a symbolic size is not known: guarding it would make that size constant.
static bool find_place(const Layout *layout, int64_t index, int64_t *place) {
    bool is_constant = !layout->offset.ref;
    *place = layout->offset.unguarded;
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        Dim size = layout->shape[axis], stride = layout->strides[axis];
        if (size.ref || stride.ref || size.unguarded == 0)
            return false;
        *place += index % size.unguarded * stride.unguarded;
        index /= size.unguarded;
    }
    return is_constant && index == 0;
}

// Where a kernel would wrap round, the element is not known.
static bool fits(DType dtype, Number n) {
    if (n.is_float || (dtype != DTYPE_INT64 && dtype != DTYPE_INT32))
        return false;
    return dtype == DTYPE_INT64 || (number_compare(COMPARE_GE, n, number_of_int(INT32_MIN)) &&
                                    number_compare(COMPARE_LE, n, number_of_int(INT32_MAX)));
}

// Gives `n` as a kernel would store it. The tape cannot round a symbolic number to a float32.
static bool convert(DType dtype, Number *n) {
    if (dtype != DTYPE_FLOAT32 && dtype != DTYPE_FLOAT64) {
        if (n->is_float && !n->ref && fabs(n->unguarded.f) < 0x1p63)
            *n = number_of_int((int64_t)n->unguarded.f);
        return fits(dtype, *n);
    }
    if (n->ref)
        return dtype == DTYPE_FLOAT64 && number_binary(BINARY_MULTIPLY, *n, number_of_float(1), n);
    double stored;
    element_store(&stored, dtype, 0, *n);
    *n = element_load(&stored, dtype, 0);
    return true;
}

static bool find_result(Search *search, const Node *node, BinaryOp op, int64_t place,
                        Number *element) {
    Number a, b;
    bool rounds_down = op == BINARY_FLOOR_DIVIDE || op == BINARY_REMAINDER;
    if (rounds_down && dtype_is_float(node->dtype))
        return false;
    return find_element(search, &node->operands[0], place, &a) &&
           find_element(search, &node->operands[1], place, &b) && number_binary(op, a, b, element);
}

static bool find_written(Search *search, const Node *node, int64_t place, Number *element) {
    int64_t count = 1, written;
    for (int axis = 0; axis < node->region.rank; axis++) {
        if (node->region.shape[axis].ref)
            return false;
        count *= node->region.shape[axis].unguarded;
    }
    for (int64_t i = 0; i < count; i++) {
        if (++search->steps > MOST_STEPS || !find_place(&node->region, i, &written))
            return false;
        if (written == place)
            return find_element(search, &node->operands[1], i, element);
    }
    return find_element(search, &node->operands[0], place, element);
}

static bool find_in_node(Search *search, const Node *node, int64_t place, Number *element) {
    if (node->kind == NODE_CONSTANT)
        *element = element_load(node->data, node->dtype, place);
    if (node->kind != NODE_OP)
        return node->kind == NODE_CONSTANT;
    switch (node->op) {
    case OP_FILL: *element = node->numbers[0]; return true;
    case OP_CAST: return find_element(search, &node->operands[0], place, element);
    case OP_WRITE: return find_written(search, node, place, element);
    case OP_ADD: return find_result(search, node, BINARY_ADD, place, element);
    case OP_SUB: return find_result(search, node, BINARY_SUBTRACT, place, element);
    case OP_MUL: return find_result(search, node, BINARY_MULTIPLY, place, element);
    case OP_FLOOR_DIV: return find_result(search, node, BINARY_FLOOR_DIVIDE, place, element);
    case OP_REMAINDER: return find_result(search, node, BINARY_REMAINDER, place, element);
    default: return false;
    }
}

static bool find_element(Search *search, const Operand *operand, int64_t index, Number *element) {
    const Node *node = &search->graph->nodes.items[operand->node];
    int64_t place;
    return ++search->steps <= MOST_STEPS && find_place(&operand->layout, index, &place) &&
           find_in_node(search, node, place, element) && convert(node->dtype, element);
}

bool known_element(const Graph *graph, const Operand *operand, int64_t index, Number *element) {
    return find_element(&(Search){graph}, operand, index, element);
}
