// The loop IR as text. Constants are written where they are used.
#include <inttypes.h>

#include "jit/ir.h"

static void print_value(const Kernel *kernel, Value value, FILE *out) {
    const Instruction *instruction = ir_at(kernel, value);
    if (instruction->op != IR_CONSTANT)
        fprintf(out, "%%%u", value);
    else if (type_is_float(instruction->type))
        fprintf(out, "%.*g", instruction->type == TYPE_F32 ? 9 : 17, ir_float_value(instruction));
    else
        fprintf(out, "%" PRId64, instruction->immediate);
}

// What follows the instruction's name. A digit stands for that operand, N for the immediate, C for
// the condition and E for the element. A part in braces is left out if its operand is.
static const char *pattern(IrOp op) {
    switch (op) {
    case IR_ARGUMENT: return " N";
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SWAP: return " 0, N";
    case IR_PICK: return " 0, 1, N";
    case IR_CHOOSE: return " 0 C 1 ? 2 : 3";
    case IR_LOAD:
    case IR_LOAD_ONE:
    case IR_STORE: return " E 0[1]{ count 2}{ = 3}";
    case IR_STORE_ONE:
    case IR_STREAM:
    case IR_PREFETCH: return " E 0[1]{ = 2}";
    case IR_LOOP: return " from 0 to 1 by N";
    case IR_CALL: return " 0(1, 2, 3, 4, 5)";
    default: return "{ 0}{, 1}{, 2}";
    }
}

static void print_operands(const Kernel *kernel, const Instruction *instruction, FILE *out) {
    static const char *const conditions[] = {"==", "!=", "<", "<="};
    for (const char *next = pattern(instruction->op); *next; next++) {
        if (*next == '{') {
            const char *close = strchr(next, '}');
            if (instruction->operands[close[-1] - '0'] == NO_VALUE)
                next = close;
        } else if (*next >= '0' && *next <= '9') {
            print_value(kernel, instruction->operands[*next - '0'], out);
        } else if (*next == 'N') {
            fprintf(out, "%" PRId64, instruction->immediate);
        } else if (*next == 'C') {
            fputs(conditions[instruction->condition], out);
        } else if (*next == 'E') {
            fputs(dtype_name(instruction->element), out);
        } else if (*next != '}') {
            fputc(*next, out);
        }
    }
}

void ir_print(const Kernel *kernel, const char *name, FILE *out) {
    static const char *const vectors[TYPE_COUNT] = {
        [TYPE_I32] = "i32", [TYPE_I64] = "i64", [TYPE_F32] = "f32", [TYPE_F64] = "f64"};
    fprintf(out, "%s:\n", name);
    int depth = 1;
    for (Value value = 1; value <= kernel->code.count; value++) {
        const Instruction *instruction = ir_at(kernel, value);
        if (instruction->op == IR_CONSTANT)
            continue;
        depth -= instruction->op == IR_END;
        fprintf(out, "%*s", 2 * depth, "");
        if (vectors[instruction->type])
            fprintf(out, "%%%u: %sx%d = ", value, vectors[instruction->type], kernel->lanes);
        else if (instruction->type == TYPE_INDEX)
            fprintf(out, "%%%u = ", value);
        fputs(ir_info[instruction->op].name, out);
        print_operands(kernel, instruction, out);
        fputc('\n', out);
        depth += instruction->op == IR_LOOP;
    }
}
