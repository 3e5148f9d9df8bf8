// Code objects: bytecode, with its constants and names made into Python values. They never change,
// but for their caches.
#pragma once

#include "interp/compile/compile.h"
#include "interp/object/dict.h"
#include "interp/object/library.h"
#include "interp/object/parameters.h"

typedef struct NameCache NameCache;

// A compiled text, shared by all the code that came from it.
typedef struct {
    Object head;
    Arena arena;      // holds the bytecode, and the text unless that is embedded
    const char *path; // interned
    const char *text;
    size_t size;
    Role role;
} Source;

typedef struct {
    Object head;
    Value source_object, name, qualified_name, docstring;
    Value constants_tuple, names_tuple, variables_tuple;
    const Source *source;
    const Bytecode *bytecode;
    const Value *constants, *names;
    NameCache *name_caches; // one for each name (lookup.h)
    KeyHint builtins_hint;  // for `__builtins__` in the globals
    // Copied out of the bytecode, because every call needs them.
    const Instruction *instructions;
    uint32_t variable_count, value_count; // the second includes the stack
    // A call with this many arguments and no keywords only has to copy them into a frame and run
    // it. Generators and fancier signatures have NO_SIMPLE_CALL.
    uint32_t simple_call_arity;
    Parameters parameters;
    struct CacheLine *
        *cache_lines;  // for each instruction, once one is captured; see capture/cache.h
    unsigned promises; // what the program asserts about capturing this code; see capture/promises.h
    bool is_builtin;   // it stands for native code, and so does not bind as a method
} Code;

enum { NO_SIMPLE_CALL = INT32_MAX };

extern Type code_type;

static inline bool is_library(const Code *code) {
    return code->source->role >= ROLE_STANDARD;
}

// Returns a code object, or raises SyntaxError.
Value code_compile(const char *text, size_t size, const char *path, CompileMode mode, Role role);

// `path` includes the root.
Value code_from_library(const LibraryFile *file, const char *path, Role role);

// Stands in a traceback for a line that the host has run.
Value code_elsewhere(const char *path, uint32_t line, const char *function);

// Most code never runs, so its caches and `simple_call_arity` wait for its first frame.
void code_prepare(Code *code);

Position code_position(const Code *code, uint32_t pc);

// Lends a line without its ending. One that the text does not have is empty.
const char *source_line(const Source *source, uint32_t number, size_t *size);
