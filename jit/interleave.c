#include "jit/interleave.h"

static bool differs(const Copies *copies, const Instruction *instruction, Value index) {
    for (int i = 0; i < IR_MAX_OPERANDS; i++) {
        Value operand = instruction->operands[i];
        if (operand == index ||
            copy_of(copies, operand, 0) != copy_of(copies, operand, copies->count - 1))
            return true;
    }
    // What will be put in a variable is not known yet.
    return instruction->op == IR_VARIABLE;
}

Copies interleave(Kernel *kernel, Value first, Value index, int count, int64_t step) {
    size_t length = kernel->code.count + 1 - first;
    Instruction *old = xmemdup(ir_at(kernel, first), length * sizeof *old);
    Copies copies = {first, count, xcalloc(length * count, sizeof(Value))};
    Value *indices = xcalloc(count, sizeof(Value));
    kernel->code.count = first - 1;
    for (int copy = 0; copy < count; copy++)
        indices[copy] = copy ? ir_plus(kernel, index, copy * step) : index;
    for (size_t place = 0; place < length; place++) {
        Value *values = &copies.values[place * count];
        bool is_repeated = differs(&copies, &old[place], index);
        for (int copy = 0; copy < count; copy++) {
            Instruction instruction = old[place];
            for (Value *next = instruction.operands; next < instruction.operands + IR_MAX_OPERANDS;
                 next++)
                *next = *next == index ? indices[copy] : copy_of(&copies, *next, copy);
            values[copy] = copy == 0 || is_repeated ? ir_append(kernel, instruction) : values[0];
        }
    }
    free(indices);
    free(old);
    return copies;
}
