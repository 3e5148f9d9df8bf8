// Checks a kernel against the rules in ir.h. An emitter would crash on one that breaks them.
#include "jit/ir.h"

typedef struct {
    const Kernel *kernel;
    VEC(Value) loops; // those that are open
    bool *is_hidden;  // by value: it was made in a loop that has ended
} Verifier;

static bool is_among(Type type, unsigned types) {
    return types >> type & 1;
}

static const char *check_operand(const Verifier *verifier, Value at, size_t i, char rule) {
    const Kernel *kernel = verifier->kernel;
    const Instruction *instruction = ir_at(kernel, at);
    Value operand = instruction->operands[i];
    if (operand == NO_VALUE)
        return !rule || rule == '?' ? NULL : "an operand is missing";
    if (!rule)
        return "it has too many operands";
    if (operand >= at)
        return "an operand is used before it is made";
    if (verifier->is_hidden[operand])
        return "an operand was made in a loop that has ended";
    if ((ir_at(kernel, operand)->op == IR_VARIABLE) != (rule == 'm'))
        return "only `get` and `set` take a variable, and they must";
    Type type = ir_type(kernel, operand);
    bool fits;
    switch (rule) {
    case 's': fits = type == instruction->type; break;
    case 'p': fits = type == ir_type(kernel, instruction->operands[i - 1]); break;
    case 'v': fits = is_among(type, TYPES_VECTOR); break;
    case 'm': fits = instruction->op == IR_SET || type == instruction->type; break;
    default: fits = type == TYPE_INDEX; break;
    }
    return fits ? NULL : "an operand has the wrong type";
}

static const char *check_element(const Kernel *kernel, const Instruction *instruction) {
    Value last = instruction->operands[strlen(ir_info[instruction->op].operands) - 1];
    Type type = instruction->type == TYPE_NONE ? ir_type(kernel, last) : instruction->type;
    DType element = instruction->element;
    if (element >= DTYPE_COUNT || type_for(element) != type)
        return "its elements do not fit its lanes";
    bool must_fill_lane = type_is_float(type) || instruction->op == IR_STREAM;
    return must_fill_lane && (int)dtype_size(element) != type_size(type)
               ? "its elements are too narrow"
               : NULL;
}

static const char *check_immediate(const Instruction *instruction, int64_t low, int64_t high) {
    return instruction->immediate >= low && instruction->immediate < high
               ? NULL
               : "its immediate is out of range";
}

static const char *check_end(Verifier *verifier, Value at) {
    if (verifier->loops.count == 0)
        return "no loop is open";
    for (Value value = verifier->loops.items[--verifier->loops.count]; value < at; value++)
        verifier->is_hidden[value] = ir_at(verifier->kernel, value)->op != IR_CONSTANT;
    return NULL;
}

static const char *check_particulars(Verifier *verifier, Value at) {
    const Kernel *kernel = verifier->kernel;
    const Instruction *instruction = ir_at(kernel, at);
    switch (instruction->op) {
    case IR_ARGUMENT: return check_immediate(instruction, 0, kernel->argument_count);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return check_immediate(instruction, 0, (int64_t)8 * type_size(instruction->type));
    case IR_SWAP:
    case IR_PICK:
        return __builtin_popcountl(instruction->immediate) == 1
                   ? check_immediate(instruction, 1, kernel->lanes)
                   : "its immediate is not a power of two";
    case IR_CHOOSE: return instruction->condition > WHEN_LESS_EQUAL ? "no such condition" : NULL;
    case IR_BITCAST:
        return type_size(instruction->type) == type_size(ir_type(kernel, instruction->operands[0]))
                   ? NULL
                   : "it changes the size of a lane";
    case IR_LOAD:
    case IR_LOAD_ONE:
    case IR_STORE:
    case IR_STORE_ONE:
    case IR_STREAM: return check_element(kernel, instruction);
    case IR_LOOP: vec_push(&verifier->loops, at); return check_immediate(instruction, 1, INT64_MAX);
    case IR_END: return check_end(verifier, at);
    default: return NULL;
    }
}

static const char *check_instruction(Verifier *verifier, Value at) {
    const Instruction *instruction = ir_at(verifier->kernel, at);
    if (instruction->op >= IR_COUNT)
        return "no such instruction";
    const IrInfo *info = &ir_info[instruction->op];
    if (instruction->type >= TYPE_COUNT || !is_among(instruction->type, info->results))
        return "its result has the wrong type";
    size_t count = strlen(info->operands);
    for (size_t i = 0; i < IR_MAX_OPERANDS; i++) {
        const char *fault = check_operand(verifier, at, i, info->operands[i < count ? i : count]);
        if (fault)
            return fault;
    }
    return check_particulars(verifier, at);
}

char *ir_verify(const Kernel *kernel) {
    if (kernel->lanes < 2 || kernel->lanes > IR_MAX_LANES || (kernel->lanes & (kernel->lanes - 1)))
        return xformat("a vector cannot have %d lanes", kernel->lanes);
    Verifier verifier = {kernel, .is_hidden = xcalloc(kernel->code.count + 1, sizeof(bool))};
    char *message = NULL;
    for (Value at = 1; at <= kernel->code.count && !message; at++) {
        const char *fault = check_instruction(&verifier, at);
        if (fault)
            message = xformat("instruction %u: %s", at, fault);
    }
    if (!message && verifier.loops.count)
        message = xformat("instruction %u: the loop has no end", vec_last(&verifier.loops));
    vec_free(&verifier.loops);
    free(verifier.is_hidden);
    return message;
}
