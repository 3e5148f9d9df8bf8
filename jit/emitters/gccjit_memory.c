// Loads and stores for libgccjit, with the conversions between how an element is kept and computed.
#include "jit/emitters/gccjit.h"

static gcc_jit_type *element_type(Translator *t, DType element) {
    if (dtype_size(element) >= sizeof(float))
        return t->types[type_for(element)].lane;
    return gcc_jit_context_get_int_type(t->context, (int)dtype_size(element),
                                        element >= DTYPE_INT8);
}

static Typed address_of(Translator *t, DType element, Typed base, Typed place) {
    Typed size = constant(t, TYPE_INDEX, (int64_t)dtype_size(element));
    return arithmetic(t, GCC_JIT_BINARY_OP_PLUS, base,
                      arithmetic(t, GCC_JIT_BINARY_OP_MULT, place, size));
}

static Lvalue *at(Translator *t, Typed address, gcc_jit_type *pointer) {
    return gcc_jit_rvalue_dereference(
        gcc_jit_context_new_bitcast(t->context, NULL, address.rvalue, pointer), NULL);
}

static Lvalue *element_at(Translator *t, DType element, Typed address) {
    return at(t, address, gcc_jit_type_get_pointer(element_type(t, element)));
}

static Lvalue *vector_at(Translator *t, DType element, const Typed *operands) {
    return at(t, address_of(t, element, operands[0], operands[1]),
              t->types[type_for(element)].unaligned_pointer);
}

// Lanes past the count stand for the last that is within it, so they need no branch.
static Lvalue *lane_at(Translator *t, DType element, const Typed *operands, int lane) {
    Typed count = operands[2], place = constant(t, TYPE_INDEX, lane);
    if (count.rvalue && lane > 0)
        place = smaller_index(
            t, place, arithmetic(t, GCC_JIT_BINARY_OP_MINUS, count, constant(t, TYPE_INDEX, 1)));
    place = arithmetic(t, GCC_JIT_BINARY_OP_PLUS, operands[1], place);
    return element_at(t, element, address_of(t, element, operands[0], place));
}

// An instruction with the memory operand `at` and the registers that are not NULL. GCC is not told
// what it touches: no kernel reaches the same element both in this way and in another.
static void assemble_access(Translator *t, const char *name, const char *ending,
                            const char *pattern, Typed at, const Typed *result, const Typed *mask,
                            const Typed *value) {
    char *text = xformat("%s%s %s", name, ending, pattern);
    gcc_jit_extended_asm *statement = gcc_jit_block_add_extended_asm(t->block, NULL, text);
    free(text);
    gcc_jit_extended_asm_set_volatile_flag(statement, true);
    if (result)
        gcc_jit_extended_asm_add_output_operand(statement, "result", "=x", result->local);
    gcc_jit_extended_asm_add_input_operand(statement, "at", "r", at.rvalue);
    if (mask)
        gcc_jit_extended_asm_add_input_operand(statement, "mask", "x", mask->rvalue);
    if (value)
        gcc_jit_extended_asm_add_input_operand(statement, "value", "x", value->rvalue);
}

static Typed load(Translator *t, DType element, const Typed *operands) {
    static const char *const widenings[DTYPE_COUNT] = {[DTYPE_BOOL] = "zxbd",
                                                       [DTYPE_UINT8] = "zxbd",
                                                       [DTYPE_INT8] = "sxbd",
                                                       [DTYPE_INT16] = "sxwd"};
    Type type = type_for(element);
    bool is_whole = !operands[2].rvalue, is_narrow = widenings[element];
    if (is_whole && !is_narrow) {
        Rvalue *unaligned = gcc_jit_lvalue_as_rvalue(vector_at(t, element, operands));
        return computed(
            t, type,
            gcc_jit_context_new_bitcast(t->context, NULL, unaligned, t->types[type].whole));
    }
    if (t->has_avx2 && (is_whole || !is_narrow)) {
        Typed address = address_of(t, element, operands[0], operands[1]),
              result = new_value(t, type);
        if (is_narrow) {
            assemble_access(t, "vpmov", widenings[element], "(%[at]), %[result]", address, &result,
                            NULL, NULL);
        } else {
            Typed mask = lane_mask(t, type, operands[2]);
            assemble_access(t, "vmaskmov", float_suffix(type), "(%[at]), %[mask], %[result]",
                            address, &result, &mask, NULL);
        }
        return result;
    }
    Rvalue *lanes[IR_MAX_LANES];
    for (int i = 0; i < t->kernel->lanes; i++)
        lanes[i] = cast(t, gcc_jit_lvalue_as_rvalue(lane_at(t, element, operands, i)),
                        t->types[type].lane);
    return from_lanes(t, type, lanes);
}

static void store_lane(Translator *t, DType element, Lvalue *place, Rvalue *lane) {
    gcc_jit_block_add_assignment(t->block, NULL, place, cast(t, lane, element_type(t, element)));
}

static void store(Translator *t, DType element, const Typed *operands) {
    Typed count = operands[2], value = operands[3];
    bool is_plain = dtype_size(element) >= sizeof(float);
    if (is_plain && !count.rvalue) {
        Lvalue *place = vector_at(t, element, operands);
        gcc_jit_type *unaligned = gcc_jit_rvalue_get_type(gcc_jit_lvalue_as_rvalue(place));
        gcc_jit_block_add_assignment(
            t->block, NULL, place,
            gcc_jit_context_new_bitcast(t->context, NULL, value.rvalue, unaligned));
    } else if (is_plain && t->has_avx2) {
        Typed mask = lane_mask(t, value.type, count);
        assemble_access(t, "vmaskmov", float_suffix(value.type), "%[value], %[mask], (%[at])",
                        address_of(t, element, operands[0], operands[1]), NULL, &mask, &value);
    } else {
        Rvalue *lanes[IR_MAX_LANES];
        to_lanes(t, value, lanes);
        // Backwards, so that the last lane within the count overwrites those past it.
        for (int i = t->kernel->lanes - 1; i >= 0; i--)
            store_lane(t, element, lane_at(t, element, operands, i), lanes[i]);
    }
}

Typed access_memory(Translator *t, const Instruction *instruction, const Typed *operands) {
    DType element = instruction->element;
    if (instruction->op == IR_LOAD)
        return load(t, element, operands);
    if (instruction->op == IR_STORE) {
        store(t, element, operands);
        return (Typed){0};
    }
    Typed address = address_of(t, element, operands[0], operands[1]);
    Rvalue *lanes[IR_MAX_LANES];
    switch (instruction->op) {
    case IR_LOAD_ONE:
        return splat(t, instruction->type,
                     gcc_jit_lvalue_as_rvalue(element_at(t, element, address)));
    case IR_STORE_ONE:
        to_lanes(t, operands[2], lanes);
        store_lane(t, element, element_at(t, element, address), lanes[0]);
        break;
    case IR_STREAM:
        assemble_access(t, t->has_avx2 ? "vmovnt" : "movnt", "ps", "%[value], (%[at])", address,
                        NULL, NULL, &operands[2]);
        break;
    default: assemble_access(t, "prefetcht0", "", "(%[at])", address, NULL, NULL, NULL); break;
    }
    return (Typed){0};
}
