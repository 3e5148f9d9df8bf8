// Bytecode as text for people to read.
#include <inttypes.h>

#include "interp/base/memory.h"
#include "interp/base/operators.h"
#include "interp/compile/bytecode.h"
#include "interp/compile/flow.h"

// Whether a surrogate, which no terminal can show, is encoded at `bytes`.
static bool at_surrogate(const unsigned char *bytes) {
    return bytes[0] == 0xED && bytes[1] >= 0xA0;
}

static void print_quoted(const Constant *constant, FILE *out) {
    bool is_bytes = constant->kind == CONSTANT_BYTES;
    const unsigned char *at = (const unsigned char *)constant->text.bytes;
    fputs(is_bytes ? "b'" : "'", out);
    for (const unsigned char *end = at + constant->text.size; at < end; at++) {
        if (*at == '\'' || *at == '\\' || *at == '\n') {
            fprintf(out, "\\%c", *at == '\n' ? 'n' : *at);
        } else if (*at < ' ' || *at == 0x7F || (is_bytes && *at > 0x7F)) {
            fprintf(out, "\\x%02x", *at);
        } else if (at_surrogate(at)) {
            fprintf(out, "\\ud%03x", (at[1] & 0x3F) << 6 | (at[2] & 0x3F));
            at += 2;
        } else {
            fputc(*at, out);
        }
    }
    fputc('\'', out);
}

// Prints enough digits to read back as the same number.
static void print_float(double value, FILE *out) {
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    fprintf(out, "%s%s", text, strpbrk(text, ".en") ? "" : ".0");
}

static void print_constant(const Constant *constant, FILE *out) {
    static const char *const base_prefixes[] = {[2] = "0b", [8] = "0o", [10] = "", [16] = "0x"};
    switch (constant->kind) {
    case CONSTANT_NONE: fputs("None", out); break;
    case CONSTANT_TRUE: fputs("True", out); break;
    case CONSTANT_FALSE: fputs("False", out); break;
    case CONSTANT_ELLIPSIS: fputs("...", out); break;
    case CONSTANT_INT: fprintf(out, "%" PRId64, constant->integer); break;
    case CONSTANT_BIG_INT:
        fprintf(out, "%s%s", base_prefixes[constant->text.base], constant->text.bytes);
        break;
    case CONSTANT_FLOAT: print_float(constant->real, out); break;
    case CONSTANT_IMAGINARY:
        print_float(constant->real, out);
        fputc('j', out);
        break;
    case CONSTANT_STR:
    case CONSTANT_BYTES: print_quoted(constant, out); break;
    case CONSTANT_CODE: fprintf(out, "<code %s>", constant->code->qualified_name); break;
    case CONSTANT_TUPLE:
        fputc('(', out);
        for (size_t i = 0; i < constant->tuple.count; i++) {
            fputs(i > 0 ? ", " : "", out);
            print_constant(&constant->tuple.items[i], out);
        }
        fputs(constant->tuple.count == 1 ? ",)" : ")", out);
        break;
    }
}

void bytecode_print_instruction(const Bytecode *code, uint32_t pc, FILE *out) {
    Instruction at = code->instructions[pc];
    ArgumentKind kind = opcode_arguments[at.opcode];
    fprintf(out, kind == ARG_NONE ? "%s" : "%-21s", opcode_names[at.opcode]);
    switch (kind) {
    case ARG_NONE: break;
    case ARG_NUMBER: fprintf(out, "%d", at.argument); break;
    case ARG_CONST: print_constant(&code->constants[at.argument], out); break;
    case ARG_NAME: fputs(code->names[at.argument], out); break;
    case ARG_SLOT: fputs(code->variables[at.argument].name, out); break;
    case ARG_TARGET: fprintf(out, "to %d", at.argument); break;
    case ARG_BINARY: fputs(binary_symbols[at.argument], out); break;
    case ARG_COMPARE: fputs(compare_symbols[at.argument], out); break;
    }
}

static void print_heading(const Bytecode *code, FILE *out) {
    static const char *const kinds[] = {
        [VARIABLE_LOCAL] = "", [VARIABLE_CELL] = " (cell)", [VARIABLE_FREE] = " (free)"};
    fprintf(out, "%s %s, line %u, stack %u\n", code->flags & CODE_GENERATOR ? "generator" : "code",
            code->qualified_name, code->first_line, code->stack_size);
    for (uint32_t i = 0; i < code->variable_count; i++)
        fprintf(out, "%s%s%s%s", i == 0 ? "  variables: " : ", ", code->variables[i].name,
                kinds[code->variables[i].kind], i + 1 == code->variable_count ? "\n" : "");
}

// Columns are shown counting from 1, as editors count them.
void bytecode_print(const Bytecode *code, FILE *out) {
    print_heading(code, out);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        fprintf(out, "%5u:%-3u %5u  ", code->spans[pc].line, code->spans[pc].column + 1, pc);
        bytecode_print_instruction(code, pc, out);
        fputc('\n', out);
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const Handler *handler = &code->handlers[i];
        fprintf(out, "  exceptions in %u..%u go to %u, keeping %u\n", handler->start,
                handler->end - 1, handler->target, handler->depth);
    }
    for (uint32_t i = 0; i < code->constant_count; i++) {
        if (code->constants[i].kind == CONSTANT_CODE) {
            fputc('\n', out);
            bytecode_print(code->constants[i].code, out);
        }
    }
}
