// What the interpreter knows of frameworks: their names. Whoever adds one supplies the module
// `_names`, which knows what the real frameworks have, and to which the interpreter hands over.
//
// Only a program gets such answers. A framework's own code sees just what Sotto has, so it may ask
// for an attribute with a default, and a program that lacks nothing never loads a table.
#pragma once

#include "interp/object/function.h"

typedef struct {
    const char *package;
    bool is_brought;  // by this build, and no other has displaced it
    bool is_reserved; // the host never loads it; and if it is brought, no file takes its place
} FrameworkName;

typedef VEC(FrameworkName) FrameworkNames;

extern FrameworkNames framework_names;

// These take a dotted name. The second asks whether it lies in a framework that Sotto brings.
const FrameworkName *framework_of(const char *module);
bool is_framework_name(const char *module);

// A process has one Tensor type, so the other reserved frameworks are from now on not brought.
void displace_frameworks(const char *package);

// The module that answers for what one of Sotto's own modules lacks, with its functions
// `attribute`, `submodule` and `refuse_module`.
const char *keeper_of(const char *module);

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

// Sees the arguments of a framework's function once they are bound, unless its code takes simple
// calls, and raises to refuse them. The caller's frame is still the innermost.
extern bool (*framework_call_hook)(const Function *function, const Code *code, Value *arguments);

// A layer keeps its members in dicts among its attributes, and its `__getattr__` looks there. If
// the class names that very hook `__sotto_members__` too, this lends what it would find, with no
// call. Otherwise, or if there is no such member, it returns null.
Value layer_member(Value owner, Value name);

// The attributes that hold those dicts: of parameters, sublayers and buffers. A Dialect sets them.
enum { MEMBER_TABLES = 3 };
extern Value member_tables[MEMBER_TABLES];

// Whether `name` is the attribute that holds one of those dicts, or the one of sublayers.
bool is_member_table(Value name);
bool is_sublayer_table(Value name);
