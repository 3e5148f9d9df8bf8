// Each instruction becomes an assignment to a local, and each loop three blocks.
#include "jit/emitters/gccjit.h"

static Typed argument(Translator *t, int64_t index) {
    Rvalue *arguments = gcc_jit_param_as_rvalue(gcc_jit_function_get_param(t->function, 0));
    Lvalue *element = gcc_jit_context_new_array_access(t->context, NULL, arguments,
                                                       constant(t, TYPE_INDEX, index).rvalue);
    return computed(t, TYPE_INDEX, gcc_jit_lvalue_as_rvalue(element));
}

static Typed on_bits(Translator *t, enum gcc_jit_binary_op op, Typed a, int64_t bits) {
    Type type = type_of_bits(a.type);
    return bitcast(t, arithmetic(t, op, bitcast(t, a, type), constant(t, type, bits)), a.type);
}

static int64_t sign_bit(Type type) {
    return type_size(type) == 4 ? INT32_MIN : INT64_MIN;
}

static Typed negate(Translator *t, Typed a) {
    if (type_is_float(a.type))
        return on_bits(t, GCC_JIT_BINARY_OP_BITWISE_XOR, a, sign_bit(a.type));
    return arithmetic(t, GCC_JIT_BINARY_OP_MINUS, constant(t, a.type, 0), a);
}

static Typed open_loop(Translator *t, Typed from, Typed to, int64_t step) {
    Loop loop = {new_local(t, t->types[TYPE_INDEX].whole), step,
                 gcc_jit_function_new_block(t->function, NULL)};
    gcc_jit_block *body = gcc_jit_function_new_block(t->function, NULL);
    loop.after = gcc_jit_function_new_block(t->function, NULL);
    Rvalue *index = gcc_jit_lvalue_as_rvalue(loop.index);
    gcc_jit_block_add_assignment(t->block, NULL, loop.index, from.rvalue);
    gcc_jit_block_end_with_jump(t->block, NULL, loop.test);
    Rvalue *goes_on =
        gcc_jit_context_new_comparison(t->context, NULL, GCC_JIT_COMPARISON_LT, index, to.rvalue);
    gcc_jit_block_end_with_conditional(loop.test, NULL, goes_on, body, loop.after);
    t->block = body;
    vec_push(&t->loops, loop);
    return (Typed){index, TYPE_INDEX};
}

static void close_loop(Translator *t) {
    Loop loop = t->loops.items[--t->loops.count];
    gcc_jit_block_add_assignment_op(t->block, NULL, loop.index, GCC_JIT_BINARY_OP_PLUS,
                                    constant(t, TYPE_INDEX, loop.step).rvalue);
    gcc_jit_block_end_with_jump(t->block, NULL, loop.test);
    t->block = loop.after;
}

static void call(Translator *t, const Typed *operands) {
    enum { COUNT = IR_MAX_OPERANDS - 1 };
    gcc_jit_type *parameters[COUNT];
    Rvalue *arguments[COUNT];
    for (int i = 0; i < COUNT; i++) {
        parameters[i] = t->types[TYPE_INDEX].whole;
        arguments[i] = operands[i + 1].rvalue;
    }
    gcc_jit_type *type = gcc_jit_context_new_function_ptr_type(
        t->context, NULL, gcc_jit_context_get_type(t->context, GCC_JIT_TYPE_VOID), COUNT,
        parameters, false);
    Rvalue *function = gcc_jit_context_new_bitcast(t->context, NULL, operands[0].rvalue, type);
    gcc_jit_block_add_eval(
        t->block, NULL,
        gcc_jit_context_new_call_through_ptr(t->context, NULL, function, COUNT, arguments));
}

static Typed translate(Translator *t, const Instruction *instruction, const Typed *operands) {
    static const enum gcc_jit_binary_op operators[] = {
        [IR_ADD] = GCC_JIT_BINARY_OP_PLUS,          [IR_SUBTRACT] = GCC_JIT_BINARY_OP_MINUS,
        [IR_MULTIPLY] = GCC_JIT_BINARY_OP_MULT,     [IR_DIVIDE] = GCC_JIT_BINARY_OP_DIVIDE,
        [IR_AND] = GCC_JIT_BINARY_OP_BITWISE_AND,   [IR_OR] = GCC_JIT_BINARY_OP_BITWISE_OR,
        [IR_XOR] = GCC_JIT_BINARY_OP_BITWISE_XOR,   [IR_SHIFT_LEFT] = GCC_JIT_BINARY_OP_LSHIFT,
        [IR_SHIFT_RIGHT] = GCC_JIT_BINARY_OP_RSHIFT};
    Typed x = operands[0], y = operands[1];
    Type type = instruction->type;
    int64_t n = instruction->immediate;
    switch (instruction->op) {
    case IR_ARGUMENT: return argument(t, n);
    case IR_CONSTANT: return constant(t, type, n);
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_AND:
    case IR_OR:
    case IR_XOR: return arithmetic(t, operators[instruction->op], x, y);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT: return arithmetic(t, operators[instruction->op], x, constant(t, type, n));
    case IR_FUSED: return fused(t, operands);
    case IR_NEGATE: return negate(t, x);
    case IR_MAGNITUDE: return on_bits(t, GCC_JIT_BINARY_OP_BITWISE_AND, x, ~sign_bit(type));
    case IR_ROOT: return root(t, x);
    case IR_SMALLER: return smaller_index(t, x, y);
    case IR_CHOOSE: return choose(t, instruction->condition, operands);
    case IR_KEEP: return blend(t, lane_mask(t, type, x), y, operands[2]);
    case IR_SWAP: return swap_lanes(t, x, n);
    case IR_PICK: return pick(t, x, y, n);
    case IR_CONVERT: return convert(t, x, type);
    case IR_BITCAST: return bitcast(t, x, type);
    case IR_LOAD:
    case IR_STORE:
    case IR_STREAM:
    case IR_LOAD_ONE:
    case IR_STORE_ONE:
    case IR_PREFETCH: return access_memory(t, instruction, operands);
    case IR_VARIABLE:
    case IR_GET: return computed(t, type, x.rvalue);
    case IR_SET: gcc_jit_block_add_assignment(t->block, NULL, x.local, y.rvalue); break;
    case IR_LOOP: return open_loop(t, x, y, n);
    case IR_END: close_loop(t); break;
    case IR_CALL: call(t, operands); break;
    case IR_COUNT: break;
    }
    return (Typed){0};
}

void gccjit_translate(gcc_jit_context *context, const Routine *routine, CpuLevel level) {
    const Kernel *kernel = routine->kernel;
    Translator t = {kernel, level >= CPU_V3, context};
    declare_types(&t);
    gcc_jit_param *arguments = gcc_jit_context_new_param(
        context, NULL, gcc_jit_type_get_pointer(t.types[TYPE_INDEX].whole), "arguments");
    t.function = gcc_jit_context_new_function(context, NULL, GCC_JIT_FUNCTION_EXPORTED,
                                              gcc_jit_context_get_type(context, GCC_JIT_TYPE_VOID),
                                              routine->name, 1, &arguments, false);
    t.block = gcc_jit_function_new_block(t.function, "entry");
    Typed *values = xcalloc(kernel->code.count + 1, sizeof(Typed));
    for (Value value = 1; value <= kernel->code.count; value++) {
        const Instruction *instruction = ir_at(kernel, value);
        Typed operands[IR_MAX_OPERANDS];
        for (int i = 0; i < IR_MAX_OPERANDS; i++)
            operands[i] = values[instruction->operands[i]];
        values[value] = translate(&t, instruction, operands);
    }
    gcc_jit_block_end_with_void_return(t.block, NULL);
    vec_free(&t.loops);
    free(values);
}
