// Where the interpreter hands over to `lib/_names`, which knows what the real frameworks have.
//
// Only a program gets such answers. A framework's own code sees just what Sotto has, so it may ask
// for an attribute with a default, and a program that lacks nothing never loads a table.
#pragma once

#include "interp/object/code.h"

// Whether the module of this dotted name belongs to a framework.
bool is_framework_name(const char *name);
bool is_framework_source(const Source *source);
// Whether the current frame is a framework's.
bool is_framework_running(void);
// Whether `v` is a module of a framework, and it is a program that is looking at it.
bool is_framework_module_to_program(Value v);

// Whether this attribute shows all of a module's names, and so must show those that Sotto lacks.
bool is_overview(Value name);

// Call these when an instance or a class turns out to lack an attribute; an AttributeError may be
// pending. The first gives what stands for a member of the real class, or raises that it is
// unsupported; if there is none, it returns null and leaves things as they were. The second adds
// "did you mean" to the pending error.
Value framework_member(Value owner, Value name);
void suggest_framework_member(Value owner, Value name);

// A layer keeps its members in dicts among its attributes, and its `__getattr__` looks there. If
// the class names that very hook `__sotto_members__` too, this lends what it would find, with no
// call. Otherwise, or if there is no such member, it returns null.
Value layer_member(Value owner, Value name);

// Whether `name` is the attribute that holds one of those dicts.
bool is_member_table(Value name);
