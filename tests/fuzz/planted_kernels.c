// The faults that are planted in the loop IR, whose names clash with the interpreter's.
#include "jit/ir.h"
#include "planted.h"

enum { LOAD_PLACE = 1, LOAD_COUNT, KEEP_INSIDE = 1, KEEP_OUTSIDE };

static Value earlier_zero(const Kernel *kernel, const Instruction *user) {
    int64_t index;
    for (Value value = 1; ir_at(kernel, value) != user; value++)
        if (ir_is_known(kernel, value, &index) && index == 0)
            return value;
    return NO_VALUE;
}

static void spoil(const Kernel *kernel, Instruction *it) {
    Value *operands = it->operands;
    if (it->op == IR_LOAD && operands[LOAD_COUNT] && is_planted("wrong-vector-tail"))
        operands[LOAD_PLACE] = earlier_zero(kernel, it) ?: operands[LOAD_PLACE];
    if (it->op == IR_CHOOSE && it->condition == WHEN_UNEQUAL && operands[0] == operands[1] &&
        is_planted("unnoticed-nan"))
        it->condition = WHEN_LESS;
    if (it->op == IR_KEEP && is_planted("unmasked-reduction"))
        operands[KEEP_OUTSIDE] = operands[KEEP_INSIDE];
    if (it->op == IR_ADD && type_is_float(it->type) && is_planted("fused-multiply-add")) {
        const Instruction *product = ir_at(kernel, operands[0]);
        if (product->op == IR_MULTIPLY)
            *it = (Instruction){
                IR_FUSED, it->type,
                .operands = {product->operands[0], product->operands[1], operands[1]}};
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(ir_verify) __real_ir_verify, __wrap_ir_verify;

// Each kernel passes here on its way to an emitter, and must still be well formed.
char *__wrap_ir_verify(const Kernel *kernel) {
    for (size_t i = 0; i < kernel->code.count; i++)
        spoil(kernel, &kernel->code.items[i]);
    return __real_ir_verify(kernel);
}
// NOLINTEND(bugprone-reserved-identifier)
