// The modules that Sotto brings: some written in C, and the rest in Python under interp/lib.
#pragma once

#include "interp/object/module.h"

// X(name). A file defines `void name##_module_init(Value module)`, which runs on first import.
#define NATIVE_MODULES(X) \
    X(builtins)           \
    X(_operator)          \
    X(math)               \
    X(sys)                \
    X(time)               \
    X(_draws)             \
    X(_host)              \
    X(_io)                \
    X(_os)                \
    X(_random)            \
    X(_sotto)             \
    X(_tensor)            \
    X(_weakref)           \
    X(gc)

#define X(name) void name##_module_init(Value module);
NATIVE_MODULES(X)
#undef X

// Calls the program's own `sys.excepthook`. Returns false if there is none, or if it raises.
bool offer_to_excepthook(Value exception);

// A file of interp/lib, embedded in the program.
typedef struct {
    const char *path; // such as "paddle/nn/__init__.py"
    const char *source;
    size_t size;
    const char *image; // of its bytecode (compile/image.h)
} LibraryFile;

// Ends with an all-zero row.
extern const LibraryFile library_files[];

// The part of `_sotto` that reads the library's tables.
extern const NativeDef table_functions[];
