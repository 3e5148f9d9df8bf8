#include "jit/arithmetic.h"

#include "interp/tensor/kernels/lanes.h"

// A value of some kernel, or else a literal, which joins the kernel of whatever it is used with.
typedef struct {
    Kernel *kernel;
    Value value;
    Type type;
    double literal;
} Term;

typedef Term Real, Whole;

typedef struct {
    Condition condition;
    Term a, b;
} Comparison;

static Term term(Kernel *kernel, Value value) {
    return (Term){kernel, value, ir_type(kernel, value)};
}

static Value value_in(Kernel *kernel, Term a) {
    if (a.kernel)
        return a.value;
    if (a.type == TYPE_F32)
        return ir_constant_at(kernel, a.type, &(float){(float)a.literal});
    if (a.type == TYPE_F64)
        return ir_constant_at(kernel, a.type, &a.literal);
    return ir_constant(kernel, a.type, (int64_t)a.literal);
}

static Term append(Instruction instruction, const Term *operands, size_t count) {
    Kernel *kernel = operands[0].kernel ? operands[0].kernel : operands[1].kernel;
    for (size_t i = 0; i < count; i++)
        instruction.operands[i] = value_in(kernel, operands[i]);
    return term(kernel, ir_append(kernel, instruction));
}

static Term binary(IrOp op, Term a, Term b) {
    return append((Instruction){op, a.type}, (Term[]){a, b}, 2);
}

static Term unary(IrOp op, Term a, int64_t immediate) {
    return term(a.kernel, ir_unary(a.kernel, op, a.value, immediate));
}

static Term retype(IrOp op, Term a, Type type) {
    if (a.type == type)
        return a;
    return term(a.kernel, ir_append(a.kernel, (Instruction){op, type, .operands = {a.value}}));
}

static Term fused(Term a, Term b, Term c) {
    return append((Instruction){IR_FUSED, a.type}, (Term[]){a, b, c}, 3);
}

static Term choose(Comparison when, Term x, Term y) {
    return append((Instruction){IR_CHOOSE, x.type, .condition = when.condition},
                  (Term[]){when.a, when.b, x, y}, 4);
}

static Term bits_of(Term a) {
    return retype(IR_BITCAST, a, type_of_bits(a.type));
}

static Term on_bits(IrOp op, Term a, Term b) {
    return retype(IR_BITCAST, binary(op, bits_of(a), bits_of(b)), a.type);
}

#define real(c) ((Term){.type = TYPE_F32, .literal = (c)})
#define whole(c) ((Term){.type = TYPE_I32, .literal = (c)})
#define like(a, c) ((Term){.type = (a).type, .literal = (c)})
#define add(a, b) binary(IR_ADD, a, b)
#define subtract(a, b) binary(IR_SUBTRACT, a, b)
#define multiply(a, b) binary(IR_MULTIPLY, a, b)
#define divide(a, b) binary(IR_DIVIDE, a, b)
#define negate(a) unary(IR_NEGATE, a, 0)
#define magnitude(a) unary(IR_MAGNITUDE, a, 0)
#define root(a) unary(IR_ROOT, a, 0)
#define bit_and(a, b) binary(IR_AND, a, b)
#define bit_or(a, b) binary(IR_OR, a, b)
#define bit_xor(a, b) binary(IR_XOR, a, b)
#define float_or(a, b) on_bits(IR_OR, a, b)
#define float_xor(a, b) on_bits(IR_XOR, a, b)
#define shift_left(a, count) unary(IR_SHIFT_LEFT, a, count)
#define shift_right(a, count) unary(IR_SHIFT_RIGHT, a, count)
#define from_bits(a) retype(IR_BITCAST, a, TYPE_F32)
#define convert(a, to) retype(IR_CONVERT, a, type_for(DTYPE_##to))
#define equal(a, b) ((Comparison){WHEN_EQUAL, a, b})
#define unequal(a, b) ((Comparison){WHEN_UNEQUAL, a, b})
#define less(a, b) ((Comparison){WHEN_LESS, a, b})
#define less_equal(a, b) ((Comparison){WHEN_LESS_EQUAL, a, b})

#include "interp/tensor/kernels/formulas.h"

#define OR_IS(dtype, T, type) || (type) == type_for(DTYPE_##dtype)
#define IS_AMONG(type, types) (false FOR_##types(OR_IS, type))

bool has_formula(Op op, DType dtype) {
    Type type = type_for(dtype);
#define X(name, types, value) || (op == OP_##name && IS_AMONG(type, types))
    return op == OP_WHERE FORMULAS(X);
#undef X
}

Value emit_formula(Kernel *kernel, Op op, const Value *operands) {
    Term a = term(kernel, operands[0]);
    Term b = op_info[op].operand_count > 1 ? term(kernel, operands[1]) : a;
    if (op == OP_WHERE)
        return choose(equal(a, whole(0)), term(kernel, operands[2]), b).value;
#define X(name, types, formula)                     \
    if (op == OP_##name && IS_AMONG(a.type, types)) \
        return (formula).value;
    FORMULAS(X)
#undef X
    return NO_VALUE;
}

static bool is_exponent(const Kernel *kernel, Value exponent, double wanted) {
    const Instruction *instruction = ir_at(kernel, exponent);
    return instruction->op == IR_CONSTANT && instruction->type == TYPE_F32 &&
           ir_float_value(instruction) == wanted;
}

bool has_power_formula(const Kernel *kernel, Value exponent) {
#define X(wanted, formula) || is_exponent(kernel, exponent, wanted)
    return false POWERS(X);
#undef X
}

Value emit_power(Kernel *kernel, Value base, Value exponent) {
    Term a = term(kernel, base);
#define X(wanted, formula)                     \
    if (is_exponent(kernel, exponent, wanted)) \
        return (formula).value;
    POWERS(X)
#undef X
    return NO_VALUE;
}

Value emit_cast(Kernel *kernel, Value value, DType to) {
    Term a = term(kernel, value);
    if (to != DTYPE_BOOL)
        to = working_type(to);
#define X(name, types, formula)                        \
    if (to == DTYPE_##name && IS_AMONG(a.type, types)) \
        return (formula).value;
    CASTS(X)
#undef X
    return NO_VALUE;
}

DType element_for(DType dtype) {
    return dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16 ? DTYPE_INT16 : dtype;
}

Value emit_pack(Kernel *kernel, Value value, DType dtype) {
    switch (dtype) {
    case DTYPE_FLOAT16: return float16_pack(term(kernel, value)).value;
    case DTYPE_BFLOAT16: return bfloat16_pack(term(kernel, value)).value;
    default: return value;
    }
}

Value emit_unpack(Kernel *kernel, Value element, DType dtype) {
    switch (dtype) {
    case DTYPE_FLOAT16: return float16_unpack(term(kernel, element)).value;
    case DTYPE_BFLOAT16: return bfloat16_unpack(term(kernel, element)).value;
    default: return element;
    }
}

Value emit_rounding(Kernel *kernel, Value value, DType dtype) {
    Term a = term(kernel, value);
    switch (dtype) {
    case DTYPE_BOOL: return bit_and(a, whole(1)).value;
    case DTYPE_UINT8: return bit_and(a, whole(UINT8_MAX)).value;
    case DTYPE_INT8: return shift_right(shift_left(a, 24), 24).value;
    case DTYPE_INT16: return shift_right(shift_left(a, 16), 16).value;
    default: return emit_unpack(kernel, emit_pack(kernel, value, dtype), dtype);
    }
}
