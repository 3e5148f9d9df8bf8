// The primitives. Every other tensor operation is a composite of these and of views, written once
// for eager and captured execution alike.
//
// An op reads strided operands and writes a dense, row-major result. Promotion and broadcasting
// have happened by then: operands that must agree in dtype or shape do.
#pragma once

#include "interp/tensor/base/dtype.h"
#include "interp/tensor/base/layout.h"

// The form of an op fixes its operands and its shape rule. Those up to FORM_SELECT are pointwise.
typedef enum {
    FORM_SOURCE,   // no operands; the caller gives the shape and dtype
    FORM_CAST,     // one operand; the caller gives the dtype
    FORM_UNARY,    // a -> the same shape and dtype
    FORM_BINARY,   // a, b -> the same shape and dtype
    FORM_COMPARE,  // a, b -> the same shape, bool
    FORM_SELECT,   // bool condition, a, b
    FORM_REDUCE,   // a[..., n] -> [...]
    FORM_LOCATE,   // a[..., n] -> int64[...], the first such place; NaN beats any number
    FORM_SCAN,     // a[..., n] -> [..., n], row by row
    FORM_SORT,     // a[..., n] -> int64[..., n], the stable ascending order, NaN last
    FORM_GATHER,   // a[..., n], int64 index[..., m] -> [..., m]
    FORM_SCATTER,  // a[..., n], int64 index[..., m], values[..., m] -> [..., n], in index order
    FORM_WRITE,    // dense a, values -> a, with the values at `region`
    FORM_MATMUL,   // a[..., m, k], b[..., k, n] -> [..., m, n]
    FORM_ROUTINE,  // a[n], any b -> [m]; see ../routine.h
    FORM_EXCHANGE, // a[ranks, ...] -> the same shape and dtype; see ../exchange.h
} OpForm;

// X(constant, name, form, dtypes). An op's kernel and derivative are found by its name.
//
// `fill` converts numbers[0] as `cast` would from int64 or float64. `iota` gives each element its
// row-major place. `random` is uniform on [0, 1): a pure function of the seed numbers[0] and of the
// counter numbers[1] plus the element's place. `empty` leaves its result unspecified.
// `fourier` reads a row as the imaginary parts and then the real parts of n / 2 numbers, and gives
// the real and then the imaginary parts of their transform. That swap makes it its own transpose.
// The last element of an odd row stays as it is.
// `suppress` reads a row as settings and then boxes (kernels/suppress.c), and gives 1 in place of
// each number of a box that overlaps no earlier survivor too much. All else becomes 0. `matmul`
// takes a `b` whose k and n each span several axes too, but has no derivative for that. An index
// outside [0, n) and an integer division by zero are the only failures that data can cause.
#define OPS(X)                                   \
    X(EMPTY, empty, SOURCE, ALL)                 \
    X(FILL, fill, SOURCE, ALL)                   \
    X(IOTA, iota, SOURCE, NUMBER)                \
    X(RANDOM, random, SOURCE, FLOAT)             \
    X(CAST, cast, CAST, ALL)                     \
    X(NEG, neg, UNARY, NUMBER)                   \
    X(ABS, abs, UNARY, NUMBER)                   \
    X(NOT, bit_not, UNARY, BITS)                 \
    X(FLOOR, floor, UNARY, FLOAT)                \
    X(CEIL, ceil, UNARY, FLOAT)                  \
    X(RINT, rint, UNARY, FLOAT)                  \
    X(SQRT, sqrt, UNARY, FLOAT)                  \
    X(EXP, exp, UNARY, FLOAT)                    \
    X(LOG, log, UNARY, FLOAT)                    \
    X(TANH, tanh, UNARY, FLOAT)                  \
    X(ERF, erf, UNARY, FLOAT)                    \
    X(ERFINV, erfinv, UNARY, FLOAT)              \
    X(SIN, sin, UNARY, FLOAT)                    \
    X(COS, cos, UNARY, FLOAT)                    \
    X(EXPM1, expm1, UNARY, FLOAT)                \
    X(LOG1P, log1p, UNARY, FLOAT)                \
    X(LGAMMA, lgamma, UNARY, FLOAT)              \
    X(ADD, add, BINARY, NUMBER)                  \
    X(SUB, sub, BINARY, NUMBER)                  \
    X(MUL, mul, BINARY, NUMBER)                  \
    X(DIV, div, BINARY, FLOAT)                   \
    X(FLOOR_DIV, floor_div, BINARY, NUMBER)      \
    X(REMAINDER, remainder, BINARY, NUMBER)      \
    X(POW, pow, BINARY, NUMBER)                  \
    X(ATAN2, atan2, BINARY, FLOAT)               \
    X(MAXIMUM, maximum, BINARY, ALL)             \
    X(MINIMUM, minimum, BINARY, ALL)             \
    X(AND, bit_and, BINARY, BITS)                \
    X(OR, bit_or, BINARY, BITS)                  \
    X(XOR, bit_xor, BINARY, BITS)                \
    X(EQUAL, equal, COMPARE, ALL)                \
    X(LESS, less, COMPARE, ALL)                  \
    X(LESS_EQUAL, less_equal, COMPARE, ALL)      \
    X(WHERE, where, SELECT, ALL)                 \
    X(SUM, sum, REDUCE, NUMBER)                  \
    X(PROD, prod, REDUCE, NUMBER)                \
    X(MAX, max, REDUCE, ALL)                     \
    X(MIN, min, REDUCE, ALL)                     \
    X(ARGMAX, argmax, LOCATE, ALL)               \
    X(ARGMIN, argmin, LOCATE, ALL)               \
    X(CUMSUM, cumsum, SCAN, NUMBER)              \
    X(CUMPROD, cumprod, SCAN, NUMBER)            \
    X(FOURIER, fourier, SCAN, FLOAT)             \
    X(SUPPRESS, suppress, SCAN, FLOAT)           \
    X(ARGSORT, argsort, SORT, ALL)               \
    X(GATHER, gather, GATHER, ALL)               \
    X(SCATTER, scatter, SCATTER, ALL)            \
    X(SCATTER_ADD, scatter_add, SCATTER, NUMBER) \
    X(WRITE, write, WRITE, ALL)                  \
    X(MATMUL, matmul, MATMUL, NUMBER)            \
    X(EXCHANGE, exchange, EXCHANGE, ALL)         \
    X(ROUTINE, routine, ROUTINE, ALL)

// clang-format off
#define X(constant, name, form, dtypes) OP_##constant,
typedef enum { OPS(X) OP_COUNT } Op;
#undef X
// clang-format on

enum { MAX_OPERANDS = 3 };

typedef struct {
    const char *name;
    OpForm form;
    unsigned dtypes;
    int operand_count;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

// Whether the result may be another from run to run, though the operands are the same.
static inline bool op_is_unforeseeable(Op op) {
    return op == OP_RANDOM || op == OP_EXCHANGE;
}
