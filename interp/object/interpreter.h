// All that objects ask of the interpreter that runs them. The folder `vm` defines these.
#pragma once

#include "interp/object/dict.h"
#include "interp/object/library.h"

// An attribute of a module, imported if need be. C code reaches library code in Python this way.
Value import_attribute(const char *module, const char *name);

// Calls such an attribute.
Value call_library(const char *module, const char *function, Args args);

// That of the innermost frame. With none, it is a command's own C that runs.
Role running_role(void);

// Lends the globals of the innermost frame, or returns NULL if there is none.
Dict *current_globals(void);

// Lends the class and the instance that `super()` means in the innermost frame.
bool implicit_super_arguments(Value *class, Value *self);

// For the imports that a command has put off (vm/deferred.h).

// Imports what a name is waiting for. Null with no exception pending if it is not waiting.
Value find_deferred(Dict *globals, Value name);

// Call this before showing a program all of a dict that may be a module's globals.
bool settle_deferred(Value globals);
