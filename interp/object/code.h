// Code objects: bytecode, with its constants and names made into Python values. They never change.
#pragma once

#include "interp/compile/compile.h"
#include "interp/object/parameters.h"

// A compiled text, shared by all the code that came from it.
typedef struct {
    Object head;
    Arena arena;      // holds the text and the bytecode
    const char *path; // interned
    const char *text;
    size_t size;
    bool is_library; // Sotto's own, so tracebacks and events look past it
} Source;

typedef struct {
    Object head;
    Value source_object, name, qualified_name, docstring;
    Value constants_tuple, names_tuple, variables_tuple;
    const Source *source;
    const Bytecode *bytecode;
    const Value *constants, *names;
    Parameters parameters;
    unsigned promises; // what the program asserts about capturing this code; see capture/promises.h
} Code;

extern Type code_type;

// Returns a code object, or raises SyntaxError.
Value code_compile(const char *text, size_t size, const char *path, CompileMode mode,
                   bool is_library);

Position code_position(const Code *code, uint32_t pc);

// Lends a line without its ending. One that the text does not have is empty.
const char *source_line(const Source *source, uint32_t number, size_t *size);
