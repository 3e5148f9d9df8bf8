// The interpreter, as its native modules and the program see it.
#pragma once

#include <stdio.h>

#include "interp/base/position.h"
#include "interp/object/interpreter.h"

typedef struct Frame Frame;

typedef struct {
    Frame *frame;     // the innermost one, or NULL
    Value modules;    // `sys.modules`
    Value path, argv; // the lists that `sys.path` and `sys.argv` start as
    Value builtins;   // the dict of that module
    unsigned depth, depth_limit;
} Vm;

extern Vm vm;

// Call this once the modules have been added, beginning with `add_standard_modules`.
void vm_start(void);

// Releases the modules and collects what they held, so that finalisers run and files close.
void vm_stop(void);

// Removes from `sys.modules` all but Sotto's own.
void forget_user_modules(void);

void register_module(const char *name, void (*init)(Value module));

// Imports a dotted name, and returns the innermost module.
Value import_module(const char *name);

// Whether importing this absolute name would run only Sotto's own code.
bool is_library_module(const char *name);

// Whether the program's own code has, or would get, a module of Sotto's for this top-level name.
bool is_program_module(const char *name);

// Some imports that stop a trace are no break: the trace starts again once they are done.
bool is_incidental_import(const char *name);
bool finish_incidental_import(const char *name);

Value compile_file(const char *path);

// Runs a file as the module `name`, which it returns.
Value import_file(const char *path, const char *name);

// The code of a module, unrun, or None if no source file has that name. Imports its packages.
Value find_module_code(const char *name, bool *is_package);

// Lends the exception that the innermost `except` block is handling, or None.
Value handled_exception(void);

// Where the user's code is now: the innermost frame that is not in Sotto's own library.
Position current_position(void);

// Adds the builtins that look into the VM: `__build_class__`, `__import__`, `compile`, `eval`,
// `exec`, `globals`, `locals`, `vars` and `dir`.
void add_vm_builtins(Value module);
