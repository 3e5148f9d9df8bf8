#include "jit/ir.h"

const IrInfo ir_info[] = {
#define X(constant, name, results, operands) {name, TYPES_##results, operands},
    INSTRUCTIONS(X)
#undef X
};

Value ir_append(Kernel *kernel, Instruction instruction) {
    vec_push(&kernel->code, instruction);
    return kernel->code.count;
}

Value ir_constant(Kernel *kernel, Type type, int64_t bits) {
    return ir_append(kernel, (Instruction){IR_CONSTANT, type, .immediate = bits});
}

Value ir_constant_at(Kernel *kernel, Type type, const void *element) {
    int32_t narrow;
    int64_t wide;
    if (type_size(type) == sizeof narrow) {
        memcpy(&narrow, element, sizeof narrow);
        wide = narrow;
    } else {
        memcpy(&wide, element, sizeof wide);
    }
    return ir_constant(kernel, type, wide);
}

bool ir_is_known(const Kernel *kernel, Value value, int64_t *index) {
    const Instruction *instruction = ir_at(kernel, value);
    *index = instruction->immediate;
    return instruction->op == IR_CONSTANT && instruction->type == TYPE_INDEX;
}

Value ir_binary(Kernel *kernel, IrOp op, Value a, Value b) {
    int64_t x, y;
    bool knows_a = ir_is_known(kernel, a, &x), knows_b = ir_is_known(kernel, b, &y);
    if (knows_b && y == 0 && (op == IR_ADD || op == IR_SUBTRACT))
        return a;
    if (knows_a && x == 0 && op == IR_ADD)
        return b;
    if (op == IR_MULTIPLY && ((knows_a && x == 0) || (knows_b && y == 1)))
        return a;
    if (knows_a && knows_b)
        switch (op) {
        case IR_ADD: return ir_index(kernel, x + y);
        case IR_SUBTRACT: return ir_index(kernel, x - y);
        case IR_MULTIPLY: return ir_index(kernel, x * y);
        case IR_AND: return ir_index(kernel, x & y);
        default: break;
        }
    return ir_append(kernel, (Instruction){op, ir_type(kernel, a), .operands = {a, b}});
}

Value ir_unary(Kernel *kernel, IrOp op, Value a, int64_t immediate) {
    return ir_append(
        kernel, (Instruction){op, ir_type(kernel, a), .operands = {a}, .immediate = immediate});
}
