// What the compiler produces: plain data, with no Python object in it.
//
// A frame holds its variables and then its stack. The variables are, in order: positional
// parameters, keyword-only parameters, `*args`, `**kwargs`, other locals and cells, free variables.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "interp/base/arena.h"
#include "interp/base/position.h"
#include "interp/compile/opcodes.h"
#include "interp/syntax/constant.h"

// An exception raised by an instruction in [start, end) cuts the stack to `depth`, is pushed, and
// goes to `target`. Ranges are sorted and do not overlap.
typedef struct {
    uint32_t start, end, target, depth;
} Handler;

typedef enum {
    CODE_FUNCTION = 1, // has fast locals, unlike a module or a class body
    CODE_VARARGS = 4,
    CODE_VARKEYWORDS = 8,
    CODE_GENERATOR = 32,  // a call makes a generator; the first `send` pushes nothing
    CODE_COROUTINE = 128, // calling this, or the next, is unsupported
    CODE_ASYNC_GENERATOR = 512,
    CODE_POSTPONED_ANNOTATIONS = 0x1000000, // which what it compiles inherits
} CodeFlags;

typedef enum { VARIABLE_LOCAL, VARIABLE_CELL, VARIABLE_FREE } VariableKind;

typedef struct {
    const char *name;
    VariableKind kind;
} Variable;

struct Bytecode {
    const char *name, *qualified_name;
    const Constant *docstring; // of a function, or NULL; modules and classes store `__doc__`
    uint32_t first_line, flags;
    uint32_t positional_count; // includes the positional-only parameters
    uint32_t positional_only_count, keyword_only_count;
    uint32_t variable_count, stack_size;
    uint32_t instruction_count, constant_count, name_count, handler_count;
    const Variable *variables;
    const Instruction *instructions;
    const Span *spans; // one for each instruction
    const Constant *constants;
    const char *const *names;
    const Handler *handlers;
};

// The handler that covers instruction `pc`, or NULL.
const Handler *bytecode_handler(const Bytecode *code, uint32_t pc);

// Prints the code and, after it, the code nested in it.
void bytecode_print(const Bytecode *code, FILE *out);

// Prints one opcode and its resolved argument, with no newline.
void bytecode_print_instruction(const Bytecode *code, uint32_t pc, FILE *out);

extern const char *const opcode_names[OPCODE_COUNT];
