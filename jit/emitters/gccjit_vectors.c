// Vector operations for libgccjit. Those that it lacks are inline assembly, or go lane by lane.
#include "jit/emitters/gccjit.h"

void declare_types(Translator *t) {
    static const enum gcc_jit_types lanes[] = {[TYPE_INDEX] = GCC_JIT_TYPE_LONG,
                                               [TYPE_I32] = GCC_JIT_TYPE_INT,
                                               [TYPE_I64] = GCC_JIT_TYPE_LONG,
                                               [TYPE_F32] = GCC_JIT_TYPE_FLOAT,
                                               [TYPE_F64] = GCC_JIT_TYPE_DOUBLE};
    static const char *const overlays[] = {
        [TYPE_I32] = "ints", [TYPE_I64] = "longs", [TYPE_F32] = "floats", [TYPE_F64] = "doubles"};
    for (Type type = TYPE_INDEX; type < TYPE_COUNT; type++) {
        TypeNames *names = &t->types[type];
        names->whole = names->lane = gcc_jit_context_get_type(t->context, lanes[type]);
        if (type == TYPE_INDEX)
            continue;
        names->whole = gcc_jit_type_get_vector(names->lane, t->kernel->lanes);
        names->unaligned_pointer =
            gcc_jit_type_get_pointer(gcc_jit_type_get_aligned(names->whole, 1));
        gcc_jit_type *array =
            gcc_jit_context_new_array_type(t->context, NULL, names->lane, t->kernel->lanes);
        names->as_vector = gcc_jit_context_new_field(t->context, NULL, names->whole, "vector");
        names->as_array = gcc_jit_context_new_field(t->context, NULL, array, "lanes");
        names->overlay =
            gcc_jit_context_new_union_type(t->context, NULL, overlays[type], 2,
                                           (gcc_jit_field *[]){names->as_vector, names->as_array});
    }
}

Lvalue *new_local(Translator *t, gcc_jit_type *type) {
    char name[16];
    snprintf(name, sizeof name, "v%u", t->local_count++);
    return gcc_jit_function_new_local(t->function, NULL, type, name);
}

Typed new_value(Translator *t, Type type) {
    Lvalue *local = new_local(t, t->types[type].whole);
    return (Typed){gcc_jit_lvalue_as_rvalue(local), type, local};
}

Typed computed(Translator *t, Type type, Rvalue *expression) {
    Typed result = new_value(t, type);
    gcc_jit_block_add_assignment(t->block, NULL, result.local, expression);
    return result;
}

static Rvalue *vector_of(Translator *t, Type type, Rvalue **lanes) {
    return gcc_jit_context_new_rvalue_from_vector(t->context, NULL, t->types[type].whole,
                                                  t->kernel->lanes, lanes);
}

static Rvalue *repeated(Translator *t, Type type, Rvalue *lane) {
    Rvalue *lanes[IR_MAX_LANES];
    for (int i = 0; i < t->kernel->lanes; i++)
        lanes[i] = lane;
    return vector_of(t, type, lanes);
}

Typed from_lanes(Translator *t, Type type, Rvalue **lanes) {
    return computed(t, type, vector_of(t, type, lanes));
}

Typed splat(Translator *t, Type type, Rvalue *lane) {
    Lvalue *once = new_local(t, t->types[type].lane);
    gcc_jit_block_add_assignment(t->block, NULL, once, cast(t, lane, t->types[type].lane));
    return computed(t, type, repeated(t, type, gcc_jit_lvalue_as_rvalue(once)));
}

void to_lanes(Translator *t, Typed vector, Rvalue **lanes) {
    const TypeNames *names = &t->types[vector.type];
    Lvalue *overlay = new_local(t, names->overlay);
    gcc_jit_block_add_assignment(t->block, NULL,
                                 gcc_jit_lvalue_access_field(overlay, NULL, names->as_vector),
                                 vector.rvalue);
    Rvalue *array =
        gcc_jit_lvalue_as_rvalue(gcc_jit_lvalue_access_field(overlay, NULL, names->as_array));
    for (int i = 0; i < t->kernel->lanes; i++)
        lanes[i] = gcc_jit_lvalue_as_rvalue(gcc_jit_context_new_array_access(
            t->context, NULL, array, constant(t, TYPE_INDEX, i).rvalue));
}

// Floats are made from their bits, as libgccjit's own conversion mistakes subnormals and NaN.
Typed constant(Translator *t, Type type, int64_t bits) {
    Type integer = type == TYPE_INDEX ? type : type_of_bits(type);
    Rvalue *value = gcc_jit_context_new_rvalue_from_long(t->context, t->types[integer].lane, bits);
    if (type != TYPE_INDEX)
        value = repeated(t, integer, value);
    return bitcast(t, (Typed){value, integer}, type);
}

Typed bitcast(Translator *t, Typed a, Type type) {
    if (a.type == type)
        return a;
    return (Typed){gcc_jit_context_new_bitcast(t->context, NULL, a.rvalue, t->types[type].whole),
                   type};
}

Rvalue *cast(Translator *t, Rvalue *scalar, gcc_jit_type *type) {
    return gcc_jit_context_new_cast(t->context, NULL, scalar, type);
}

Typed arithmetic(Translator *t, enum gcc_jit_binary_op op, Typed a, Typed b) {
    return computed(t, a.type,
                    gcc_jit_context_new_binary_op(t->context, NULL, op, t->types[a.type].whole,
                                                  a.rvalue, b.rvalue));
}

static Rvalue *call_builtin(Translator *t, const char *name, Rvalue **arguments, int count) {
    return gcc_jit_context_new_call(
        t->context, NULL, gcc_jit_context_get_builtin_function(t->context, name), count, arguments);
}

Typed smaller_index(Translator *t, Typed a, Typed b) {
    Typed excess = arithmetic(t, GCC_JIT_BINARY_OP_MINUS, a, b);
    Typed sign = arithmetic(t, GCC_JIT_BINARY_OP_RSHIFT, excess, constant(t, TYPE_INDEX, 63));
    return arithmetic(t, GCC_JIT_BINARY_OP_PLUS, b,
                      arithmetic(t, GCC_JIT_BINARY_OP_BITWISE_AND, excess, sign));
}

// The letters that end the name of an instruction on lanes of this type.
static const char *suffix(Type type) {
    static const char *const suffixes[] = {
        [TYPE_I32] = "d", [TYPE_I64] = "q", [TYPE_F32] = "ps", [TYPE_F64] = "pd"};
    return suffixes[type];
}

const char *float_suffix(Type type) {
    return suffix(type_size(type) == 4 ? TYPE_F32 : TYPE_F64);
}

// One instruction on registers, with its inputs in Intel's order.
static Typed assemble(Translator *t, const char *name, const char *ending, Type type,
                      const Typed *inputs, int count) {
    static const char *const registers[] = {NULL, "%1, %0", "%2, %1, %0", "%3, %2, %1, %0"};
    // libgccjit crashes on an operand that was made after its statement.
    Typed result = new_value(t, type);
    bool overwrites_first = strncmp(name, "vfmadd", strlen("vfmadd")) == 0;
    char *text =
        xformat("%s%s %s", name, ending, overwrites_first ? "%3, %2, %0" : registers[count]);
    gcc_jit_extended_asm *statement = gcc_jit_block_add_extended_asm(t->block, NULL, text);
    free(text);
    gcc_jit_extended_asm_add_output_operand(statement, NULL, "=x", result.local);
    for (int i = 0; i < count; i++)
        gcc_jit_extended_asm_add_input_operand(
            statement, NULL, overwrites_first && i == 0 ? "0" : "x", inputs[i].rvalue);
    return result;
}

static Typed call_on_lanes(Translator *t, const char *builtin, const Typed *operands, int count) {
    Rvalue *lanes[3][IR_MAX_LANES], *results[IR_MAX_LANES];
    for (int i = 0; i < count; i++)
        to_lanes(t, operands[i], lanes[i]);
    char *name = xformat("__builtin_%s%s", builtin, operands[0].type == TYPE_F32 ? "f" : "");
    for (int lane = 0; lane < t->kernel->lanes; lane++) {
        Rvalue *arguments[3];
        for (int i = 0; i < count; i++)
            arguments[i] = lanes[i][lane];
        results[lane] = call_builtin(t, name, arguments, count);
    }
    free(name);
    return from_lanes(t, operands[0].type, results);
}

Typed fused(Translator *t, const Typed *operands) {
    Type type = operands[0].type;
    return t->has_avx2 ? assemble(t, "vfmadd213", suffix(type), type, operands, 3)
                       : call_on_lanes(t, "fma", operands, 3);
}

Typed root(Translator *t, Typed a) {
    return t->has_avx2 ? assemble(t, "vsqrt", suffix(a.type), a.type, &a, 1)
                       : call_on_lanes(t, "sqrt", &a, 1);
}

Typed convert(Translator *t, Typed a, Type type) {
    static const char *const instructions[TYPE_COUNT][TYPE_COUNT] = {
        [TYPE_I32] = {[TYPE_I64] = "vpmovsxdq", [TYPE_F32] = "vcvtdq2ps", [TYPE_F64] = "vcvtdq2pd"},
        [TYPE_F32] = {[TYPE_I32] = "vcvttps2dq", [TYPE_F64] = "vcvtps2pd"},
        [TYPE_F64] = {[TYPE_I32] = "vcvttpd2dq", [TYPE_F32] = "vcvtpd2ps"},
    };
    if (a.type == type)
        return a;
    if (t->has_avx2 && instructions[a.type][type])
        return assemble(t, instructions[a.type][type], "", type, &a, 1);
    Rvalue *lanes[IR_MAX_LANES];
    to_lanes(t, a, lanes);
    for (int i = 0; i < t->kernel->lanes; i++)
        lanes[i] = cast(t, lanes[i], t->types[type].lane);
    return from_lanes(t, type, lanes);
}

Typed swap_lanes(Translator *t, Typed a, int64_t bit) {
    int64_t bytes = bit * type_size(a.type);
    if (t->has_avx2 && bytes == 16)
        return assemble(t, "vperm2f128", " $1,", a.type, (Typed[]){a, a}, 2);
    if (t->has_avx2)
        return assemble(t, "vpermilps", bytes == 8 ? " $0x4E," : " $0xB1,", a.type, &a, 1);
    Rvalue *lanes[IR_MAX_LANES], *swapped[IR_MAX_LANES];
    to_lanes(t, a, lanes);
    for (int i = 0; i < t->kernel->lanes; i++)
        swapped[i] = lanes[i ^ bit];
    return from_lanes(t, a.type, swapped);
}

Typed pick(Translator *t, Typed a, Typed b, int64_t bit) {
    int64_t bytes = bit * type_size(a.type);
    if (t->has_avx2) {
        const char *mask = bytes == 16 ? " $0xF0," : bytes == 8 ? " $0xCC," : " $0xAA,";
        return assemble(t, "vblendps", mask, a.type, (Typed[]){a, b}, 2);
    }
    Rvalue *lanes[IR_MAX_LANES], *others[IR_MAX_LANES];
    to_lanes(t, a, lanes);
    to_lanes(t, b, others);
    for (int i = 0; i < t->kernel->lanes; i++)
        if (i & bit)
            lanes[i] = others[i];
    return from_lanes(t, a.type, lanes);
}

static Typed compare_lanes(Translator *t, Condition condition, Typed a, Typed b) {
    static const enum gcc_jit_comparison comparisons[] = {
        GCC_JIT_COMPARISON_EQ, GCC_JIT_COMPARISON_NE, GCC_JIT_COMPARISON_LT, GCC_JIT_COMPARISON_LE};
    Type type = type_of_bits(a.type);
    Rvalue *left[IR_MAX_LANES] = {0}, *right[IR_MAX_LANES] = {0}, *truths[IR_MAX_LANES];
    to_lanes(t, a, left);
    to_lanes(t, b, right);
    for (int i = 0; i < t->kernel->lanes; i++)
        truths[i] = cast(t,
                         gcc_jit_context_new_comparison(t->context, NULL, comparisons[condition],
                                                        left[i], right[i]),
                         t->types[type].lane);
    return arithmetic(t, GCC_JIT_BINARY_OP_MINUS, constant(t, type, 0),
                      from_lanes(t, type, truths));
}

static Typed invert(Translator *t, Typed mask) {
    return arithmetic(t, GCC_JIT_BINARY_OP_BITWISE_XOR, mask, constant(t, mask.type, -1));
}

// All ones in the lanes where the condition holds.
static Typed compare(Translator *t, Condition condition, Typed a, Typed b) {
    static const char *const on_floats[] = {"vcmpeq", "vcmpneq", "vcmplt", "vcmple"};
    Type type = type_of_bits(a.type);
    if (!t->has_avx2)
        return compare_lanes(t, condition, a, b);
    if (type_is_float(a.type))
        return assemble(t, on_floats[condition], suffix(a.type), type, (Typed[]){a, b}, 2);
    switch (condition) {
    case WHEN_EQUAL: return assemble(t, "vpcmpeq", suffix(type), type, (Typed[]){a, b}, 2);
    case WHEN_LESS: return assemble(t, "vpcmpgt", suffix(type), type, (Typed[]){b, a}, 2);
    case WHEN_UNEQUAL: return invert(t, compare(t, WHEN_EQUAL, a, b));
    default: return invert(t, compare(t, WHEN_LESS, b, a));
    }
}

Typed lane_mask(Translator *t, Type type, Typed count) {
    type = type_of_bits(type);
    Rvalue *numbers[IR_MAX_LANES];
    for (int i = 0; i < t->kernel->lanes; i++)
        numbers[i] = gcc_jit_context_new_rvalue_from_int(t->context, t->types[type].lane, i);
    return compare(t, WHEN_LESS, from_lanes(t, type, numbers), splat(t, type, count.rvalue));
}

Typed blend(Translator *t, Typed mask, Typed x, Typed y) {
    if (t->has_avx2)
        return assemble(t, "vblendv", float_suffix(x.type), x.type, (Typed[]){y, x, mask}, 3);
    Typed other = bitcast(t, y, mask.type);
    Typed changes = arithmetic(t, GCC_JIT_BINARY_OP_BITWISE_XOR, bitcast(t, x, mask.type), other);
    changes = arithmetic(t, GCC_JIT_BINARY_OP_BITWISE_AND, changes, mask);
    return bitcast(t, arithmetic(t, GCC_JIT_BINARY_OP_BITWISE_XOR, changes, other), x.type);
}

Typed choose(Translator *t, Condition condition, const Typed *operands) {
    Typed a = operands[0], b = operands[1], x = operands[2], y = operands[3];
    // The processor's minimum and maximum are just these choices, NaN and zeros included.
    if (t->has_avx2 && condition == WHEN_LESS && type_is_float(a.type)) {
        if (x.rvalue == a.rvalue && y.rvalue == b.rvalue)
            return assemble(t, "vmin", suffix(a.type), a.type, &operands[2], 2);
        if (x.rvalue == b.rvalue && y.rvalue == a.rvalue)
            return assemble(t, "vmax", suffix(a.type), a.type, &operands[2], 2);
    }
    return blend(t, convert(t, compare(t, condition, a, b), type_of_bits(x.type)), x, y);
}
