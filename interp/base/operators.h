// Python's operators, as the compiler, the object model and the tape all name them.
#pragma once

// X(name, symbol, stem of the special method). `divmod` is a function, but dispatches like the
// rest.
#define BINARY_OPS(X)               \
    X(ADD, "+", add)                \
    X(SUBTRACT, "-", sub)           \
    X(MULTIPLY, "*", mul)           \
    X(MATMUL, "@", matmul)          \
    X(DIVIDE, "/", truediv)         \
    X(FLOOR_DIVIDE, "//", floordiv) \
    X(REMAINDER, "%", mod)          \
    X(POWER, "**", pow)             \
    X(SHIFT_LEFT, "<<", lshift)     \
    X(SHIFT_RIGHT, ">>", rshift)    \
    X(AND, "&", and)                \
    X(OR, "|", or)                  \
    X(XOR, "^", xor)                \
    X(DIVMOD, "divmod()", divmod)

#define UNARY_OPS(X)       \
    X(NEGATIVE, "-", neg)  \
    X(POSITIVE, "+", pos)  \
    X(INVERT, "~", invert) \
    X(ABSOLUTE, "abs()", abs)

#define COMPARE_OPS(X) \
    X(LT, "<", lt)     \
    X(LE, "<=", le)    \
    X(EQ, "==", eq)    \
    X(NE, "!=", ne)    \
    X(GT, ">", gt)     \
    X(GE, ">=", ge)

// clang-format off
#define X(name, symbol, stem) BINARY_##name,
// The two that follow the operators are for sizes alone: the lesser and the greater of two ints.
typedef enum { BINARY_OPS(X) BINARY_OP_COUNT, BINARY_MIN = BINARY_OP_COUNT, BINARY_MAX } BinaryOp;
#undef X
#define X(name, symbol, stem) UNARY_##name,
typedef enum { UNARY_OPS(X) UNARY_OP_COUNT } UnaryOp;
#undef X
#define X(name, symbol, stem) COMPARE_##name,
typedef enum { COMPARE_OPS(X) COMPARE_OP_COUNT } CompareOp;
#undef X
// clang-format on

extern const char *const binary_symbols[BINARY_MAX + 1];
extern const char *const unary_symbols[UNARY_OP_COUNT];
extern const char *const compare_symbols[COMPARE_OP_COUNT];

typedef enum { ORDER_LESS, ORDER_EQUAL, ORDER_GREATER, ORDER_NONE } Order;

// Whether `op` holds between two things in this order. A table, so that it takes no branch.
static inline _Bool order_admits(CompareOp op, Order order) {
    static const _Bool admits[COMPARE_OP_COUNT][ORDER_NONE + 1] = {
        [COMPARE_LT] = {1, 0, 0, 0}, [COMPARE_LE] = {1, 1, 0, 0}, [COMPARE_EQ] = {0, 1, 0, 0},
        [COMPARE_NE] = {1, 0, 1, 1}, [COMPARE_GT] = {0, 0, 1, 0}, [COMPARE_GE] = {0, 1, 1, 0},
    };
    return admits[op][order];
}

// The same, given a three-way comparison such as `strcmp` makes.
static inline _Bool order_satisfies(CompareOp op, int order) {
    return order_admits(op, (order >= 0) + (order > 0));
}
