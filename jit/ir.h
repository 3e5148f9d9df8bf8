// The loop IR: what fusion hands to an emitter.
//
// A kernel is a list of instructions, and a value is the place of the instruction that makes it.
// Data is always a vector of the kernel's `lanes` elements; a scalar is a vector with equal lanes.
// Sizes and addresses have the type `index`. Counted loops are the only control flow, and a value
// made in a loop is not seen after it: variables carry values out.
//
// Each instruction is exact or rounds once, and integers wrap. An emitter has no say in a result.
#pragma once

#include <stdio.h>

#include "interp/base/memory.h"
#include "interp/tensor/base/dtype.h"

typedef enum { TYPE_NONE, TYPE_INDEX, TYPE_I32, TYPE_I64, TYPE_F32, TYPE_F64, TYPE_COUNT } Type;

// Sets of types, one bit for each.
enum {
    TYPES_NONE = 1 << TYPE_NONE,
    TYPES_INDEX = 1 << TYPE_INDEX,
    TYPES_INT = 1 << TYPE_I32 | 1 << TYPE_I64,
    TYPES_FLOAT = 1 << TYPE_F32 | 1 << TYPE_F64,
    TYPES_VECTOR = TYPES_INT | TYPES_FLOAT,
    TYPES_BITS = TYPES_INDEX | TYPES_INT,
    TYPES_ANY = TYPES_INDEX | TYPES_VECTOR,
};

// X(constant, name, result types, operands)
//
// An operand is `s`, of the same type as the result; `v`, any vector; `p`, of the previous
// operand's type; `i`, an index; `?`, an index or nothing; or `m`, a variable. N is `immediate`.
//
// Memory holds elements of the instruction's `element` dtype, which may be an integer narrower than
// a lane. Lane l is the element at `address[place + l]`. With a count, which is from 1 to `lanes`,
// only so many lanes touch memory, and the rest load anything.
#define INSTRUCTIONS(X)                                                                         \
    X(ARGUMENT, "argument", INDEX, "") /* the kernel's argument N */                            \
    X(CONSTANT, "constant", ANY, "")   /* the bits N, in each lane; seen anywhere after */      \
    X(ADD, "add", ANY, "ss")                                                                    \
    X(SUBTRACT, "subtract", ANY, "ss")                                                          \
    X(MULTIPLY, "multiply", ANY, "ss")                                                          \
    X(DIVIDE, "divide", FLOAT, "ss")                                                            \
    X(FUSED, "fused", FLOAT, "sss") /* a * b + c */                                             \
    X(NEGATE, "negate", VECTOR, "s")                                                            \
    X(MAGNITUDE, "magnitude", FLOAT, "s")                                                       \
    X(ROOT, "root", FLOAT, "s")                                                                 \
    X(AND, "and", BITS, "ss")                                                                   \
    X(OR, "or", BITS, "ss")                                                                     \
    X(XOR, "xor", BITS, "ss")                                                                   \
    X(SHIFT_LEFT, "shift_left", BITS, "s")   /* by N */                                         \
    X(SHIFT_RIGHT, "shift_right", BITS, "s") /* by N, copying the sign */                       \
    X(SMALLER, "smaller", INDEX, "ss")                                                          \
    X(CHOOSE, "choose", VECTOR, "vpss") /* a, b, x, y: x where `a condition b`, else y */       \
    X(KEEP, "keep", VECTOR, "iss")      /* count, x, y: x in the first `count` lanes, else y */ \
    X(SWAP, "swap", VECTOR, "s")        /* lane l gets lane l ^ N, where N is a power of two */ \
    X(PICK, "pick", VECTOR, "ss")       /* x, y: lane l is y's if l & N, and otherwise x's */   \
    X(CONVERT, "convert", VECTOR, "v")  /* as C does; a float is in the integer's range */      \
    X(BITCAST, "bitcast", VECTOR, "v")                                                          \
    X(LOAD, "load", VECTOR, "ii?")         /* address, place, count */                          \
    X(STORE, "store", NONE, "ii?v")        /* the same, and a value */                          \
    X(STREAM, "stream", NONE, "iiv")       /* an aligned store that bypasses the cache */       \
    X(LOAD_ONE, "load_one", VECTOR, "ii")  /* address, place: to every lane */                  \
    X(STORE_ONE, "store_one", NONE, "iiv") /* from the first lane */                            \
    X(PREFETCH, "prefetch", NONE, "ii")    /* address, place; it need not exist */              \
    X(VARIABLE, "variable", VECTOR, "s")   /* with its first value */                           \
    X(GET, "get", VECTOR, "m")                                                                  \
    X(SET, "set", NONE, "mp")                                                                   \
    X(LOOP, "loop", INDEX, "ii") /* from a while below b, in steps of N, as far as its `end` */ \
    X(END, "end", NONE, "")                                                                     \
    X(CALL, "call", NONE, "iiiiii") /* a C function's address, and its five arguments */

// clang-format off
#define X(constant, name, results, operands) IR_##constant,
typedef enum { INSTRUCTIONS(X) IR_COUNT } IrOp;
#undef X
// clang-format on

typedef struct {
    const char *name;
    unsigned results;
    const char *operands;
} IrInfo;

extern const IrInfo ir_info[IR_COUNT];

// With a NaN operand, only UNEQUAL holds.
typedef enum { WHEN_EQUAL, WHEN_UNEQUAL, WHEN_LESS, WHEN_LESS_EQUAL } Condition;

// Values count from 1.
typedef uint32_t Value;
enum { NO_VALUE = 0, IR_MAX_OPERANDS = 6, IR_MAX_LANES = 16 };

// It has no padding, so that kernels can be hashed and compared as bytes.
typedef struct {
    IrOp op;
    Type type;
    DType element;
    Condition condition;
    Value operands[IR_MAX_OPERANDS];
    int64_t immediate;
} Instruction;

typedef struct {
    int lanes;
    uint32_t argument_count;
    VEC(Instruction) code;
} Kernel;

// What a kernel becomes.
typedef void (*KernelCode)(const int64_t *arguments);

static inline const Instruction *ir_at(const Kernel *kernel, Value value) {
    return &kernel->code.items[value - 1];
}

static inline Type ir_type(const Kernel *kernel, Value value) {
    return ir_at(kernel, value)->type;
}

static inline bool type_is_float(Type type) {
    return type >= TYPE_F32;
}

// Of one lane.
static inline int type_size(Type type) {
    return type == TYPE_I32 || type == TYPE_F32 ? 4 : 8;
}

// The integer vector with lanes of the same size.
static inline Type type_of_bits(Type type) {
    return type_size(type) == 4 ? TYPE_I32 : TYPE_I64;
}

// The type that elements of `dtype` are computed in.
static inline Type type_for(DType dtype) {
    if (dtype_is_float(dtype))
        return dtype == DTYPE_FLOAT64 ? TYPE_F64 : TYPE_F32;
    return dtype == DTYPE_INT64 ? TYPE_I64 : TYPE_I32;
}

// The value of a float constant.
static inline double ir_float_value(const Instruction *constant) {
    union {
        int64_t bits;
        float single;
        double wide;
    } number = {constant->immediate};
    return constant->type == TYPE_F32 ? number.single : number.wide;
}

Value ir_append(Kernel *kernel, Instruction instruction);
Value ir_constant(Kernel *kernel, Type type, int64_t bits);

// `element` points at a value of the C type that a lane of `type` has.
Value ir_constant_at(Kernel *kernel, Type type, const void *element);

static inline Value ir_index(Kernel *kernel, int64_t index) {
    return ir_constant(kernel, TYPE_INDEX, index);
}

// These give the result their first operand's type. Arithmetic on constant indices is folded.
Value ir_binary(Kernel *kernel, IrOp op, Value a, Value b);
Value ir_unary(Kernel *kernel, IrOp op, Value a, int64_t immediate);

static inline Value ir_plus(Kernel *kernel, Value index, int64_t more) {
    return ir_binary(kernel, IR_ADD, index, ir_index(kernel, more));
}

// Opens a loop, and returns its index.
static inline Value ir_loop(Kernel *kernel, Value from, Value to, int64_t step) {
    return ir_append(kernel,
                     (Instruction){IR_LOOP, TYPE_INDEX, .operands = {from, to}, .immediate = step});
}

static inline void ir_end(Kernel *kernel) {
    ir_append(kernel, (Instruction){IR_END});
}

// Whether `value` is an index that is known already.
bool ir_is_known(const Kernel *kernel, Value value, int64_t *index);

// Returns NULL if the kernel keeps the rules above, and otherwise a message that the caller frees.
char *ir_verify(const Kernel *kernel);

void ir_print(const Kernel *kernel, const char *name, FILE *out);
