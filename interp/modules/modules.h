// The modules that Sotto brings: some written in C, and the rest in Python under interp/stdlib.
// The tensor bindings and the host add their own.
#pragma once

#include "interp/object/module.h"

// X(name). A file defines `void name##_module_init(Value module)`, which runs on first import.
#define NATIVE_MODULES(X) \
    X(builtins)           \
    X(_operator)          \
    X(math)               \
    X(sys)                \
    X(time)               \
    X(_io)                \
    X(_os)                \
    X(_random)            \
    X(_re)                \
    X(_sotto)             \
    X(_weakref)           \
    X(gc)

#define X(name) void name##_module_init(Value module);
NATIVE_MODULES(X)
#undef X

// Adds all the modules of this layer.
void add_standard_modules(void);

// Calls the program's own `sys.excepthook`. Returns false if there is none, or if it raises.
bool offer_to_excepthook(Value exception);

// The part of `_sotto` that reads the library's tables.
extern const NativeDef table_functions[];
