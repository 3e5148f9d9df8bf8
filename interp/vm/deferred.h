// Imports that are put off, where a command asks for it. lib/_deferred.py has the rules.
//
// A name whose import is put off is missing from its module's globals, and waits in a table there.
// So nothing that finds a name has to know, and what misses one, or shows them all, comes here.
#pragma once

#include "interp/vm/frame.h"

// The class of what `IMPORT_NAME` gives in place of a module, once it has done so.
extern const Type *deferred_class;

// What stands for the module, or None if it is to be imported now.
Value defer_import(Frame *frame, Value name, Value wanted);

// Takes the place of storing such a thing in the frame's globals.
bool bind_deferred(Frame *frame, Value name, Value deferred);

// Answers whether the name was waiting.
bool forget_deferred(Dict *globals, Value name);

// For `import *`.
bool copy_deferred(Value from, Frame *frame);
