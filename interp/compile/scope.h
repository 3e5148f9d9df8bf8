// Scope analysis: where each name lives, and which variables each piece of code has.
//
// A first pass walks the tree and notes how each scope uses each name. A second looks for the owner
// of every name that a scope uses without binding it. An owner makes the variable a cell, and each
// scope on the way down from there gets a free variable for it.
#pragma once

#include "interp/compile/bytecode.h"
#include "interp/syntax/ast.h"
#include "interp/syntax/table.h"

typedef enum {
    STORAGE_NAMESPACE, // of a module or a class, falling back on the globals
    STORAGE_GLOBAL,
    STORAGE_FAST,
    STORAGE_CELL, // whether this scope's own or a free variable
} Storage;

typedef struct {
    Storage storage;
    uint32_t slot; // meaningful unless the storage is global or a namespace
    uint32_t uses; // private to the analysis
} Symbol;

typedef struct Scope {
    const Node *node; // a MODULE, CLASS, FUNCTION, LAMBDA or COMPREHENSION
    struct Scope *parent;
    struct Scope *next;     // in the order of creation, which puts parents first
    const char *class_name; // of the innermost class, for private names; or NULL
    const char *qualified_name;
    Table symbols; // by mangled name
    Variable *variables;
    uint32_t variable_count, free_count;
    uint32_t parameter_counts[PARAMETER_KIND_COUNT];
    bool is_generator, has_annotations;
    bool is_async;        // an `async def`, or a comprehension that awaits
    bool has_class_cell;  // a method uses `__class__`, which is then variable 0 of the class body
    const Bytecode *code; // once compiled; a `finally` block may mention it many times
} Scope;

// Sets `scope` on each node that opens one. Scopes belong to `arena`.
bool analyse_scopes(Arena *arena, Node *module, Diagnostic *diagnostic);

static inline bool scope_is_function(const Scope *scope) {
    return scope->node->kind != NODE_MODULE && scope->node->kind != NODE_CLASS;
}

// Within class `C`, `__x` means `_C__x`. The result is `name`, or belongs to `arena`.
const char *scope_mangle(Arena *arena, const Scope *scope, const char *name);

// `name` is mangled already, and occurs in the scope.
const Symbol *scope_symbol(const Scope *scope, const char *name);

// The variable whose cell `scope` gives to an inner scope in which `name` is free.
uint32_t scope_closure_slot(const Scope *scope, const char *name);
