// Code generation: the state for one function, class body or module, and what its parts share.
//
// Instructions are emitted in order, jumping to labels. Each remembers the handler in force, which
// comes from the chain of enclosing blocks. An error is noted and generation winds down, so no
// caller tests for failure; the result is then thrown away.
#pragma once

#include "interp/compile/scope.h"

// An index into the unit's labels. Zero is no label.
typedef uint32_t Label;

typedef struct {
    uint32_t pc;
    uint32_t depth; // for a handler, the values that it keeps beneath the exception
} LabelSite;

typedef struct {
    Opcode opcode;
    uint32_t argument; // a Label, if the instruction jumps
    Label handler;
    Span span;
} Emitted;

// What a `break`, `continue` or `return` has to undo on its way out.
typedef enum {
    BLOCK_WHILE,
    BLOCK_FOR,         // holds the iterator
    BLOCK_TRY,         // only changes the handler
    BLOCK_TRY_FINALLY, // must run `node`'s final block
    BLOCK_WITH,        // holds `__exit__`, and must call it
    BLOCK_EXCEPT,      // holds the exception that was being handled before
    BLOCK_EXCEPT_NAME, // must unbind `node`
    BLOCK_HELD_VALUE,  // holds what will be returned or raised after a final block
} BlockKind;

typedef struct Block {
    BlockKind kind;
    const Node *node;
    Label handler;         // in force inside; `open_block` inherits it if it is zero
    Label next_trip, exit; // of a loop
    const struct Block *outer;
    uint32_t depth;   // values on the stack between the statements inside
    uint32_t nesting; // counts toward LIMIT_NESTED_BLOCKS
} Block;

typedef struct {
    Arena *result;  // for the bytecode
    Arena *scratch; // for what is needed only while compiling
    Diagnostic *diagnostic;
    const Scope *scope;
    const Block *block; // the innermost; the outermost is a stand-in with no `outer`
    VEC(Emitted) code;
    VEC(LabelSite) labels;
    VEC(Constant) constants;
    VEC(const Node *) waiting; // a stack of links and decorators that have yet to be applied
    Table names, constant_keys;
} Unit;

#define fail(unit, node, ...) syntax_error((unit)->diagnostic, (node)->span, __VA_ARGS__)

// unit.c: emitting. An instruction takes its span from `node`.

void emit(Unit *unit, const Node *node, Opcode opcode, uint32_t argument);
// Mangles `name` first.
void emit_named(Unit *unit, const Node *node, Opcode opcode, const char *name);
void emit_constant(Unit *unit, const Node *node, Constant constant);
void emit_none(Unit *unit, const Node *node);
void emit_int(Unit *unit, const Node *node, int64_t value);
void emit_string(Unit *unit, const Node *node, const char *text);
// Loads a tuple of the names of the nodes in `list`.
void emit_names(Unit *unit, const Node *node, const Node *list);
// Calls a function of the module `_sotto` with one string.
void emit_library_call(Unit *unit, const Node *node, const char *function, const char *argument);
// Raises the error that says that Sotto lacks `construct`. The rest of the file is still of use.
void emit_refusal(Unit *unit, const Node *node, const char *construct);
// Loads, stores or deletes the variable that a NAME node refers to.
void emit_access(Unit *unit, const Node *name, Access access);

// A copy that belongs to `unit->result`.
Constant keep_constant(const Unit *unit, Constant constant);

Label new_label(Unit *unit);
// A label for a handler that keeps what the current block holds, and `extra` more values.
Label new_handler(Unit *unit, uint32_t extra);
// Makes the label refer to the next instruction.
void place(Unit *unit, Label label);
// Jumps forward, or backward if the label has been placed.
void emit_jump(Unit *unit, const Node *node, Label label);

// `block` must outlive the matching `close_block`.
void open_block(Unit *unit, Block *block);
void close_block(Unit *unit);

// assemble.c: fills in the instructions, spans, handlers and stack size.
void assemble(Unit *unit, Bytecode *code);

// expressions.c

void compile_expression(Unit *unit, const Node *node);
// Jumps to `target` if the truth of `node` equals `when`, and otherwise falls through.
void compile_branch(Unit *unit, const Node *node, bool when, Label target);
// Compares the top two values. The second stays beneath the result if more comparisons follow.
void emit_comparison(Unit *unit, const Node *node, const Node *comparison);
// Stores the top of the stack, or deletes.
void compile_target(Unit *unit, const Node *node, Access access);
// Spreads the top of the stack over the items of `node`, one of which may be of `star_kind`.
void emit_unpacking(Unit *unit, const Node *node, NodeKind star_kind);

// collections.c

// Builds a LIST, TUPLE or SET of `items`, after `pushed` items that are on the stack already.
void compile_collection(Unit *unit, const Node *node, NodeKind kind, const Node *items,
                        uint32_t pushed);
void compile_dict(Unit *unit, const Node *node);
// Whether a call or a class needs CALL_FUNCTION_EX, and so no null beneath the callable.
bool unpacks_arguments(const Node *call);
// Evaluates the arguments that follow the `pushed` ones, and calls.
void compile_arguments_and_call(Unit *unit, const Node *call, uint32_t pushed);

// compile.c: what opens a scope. Each leaves one value on the stack.

void compile_definition(Unit *unit, const Node *node);
void compile_comprehension(Unit *unit, const Node *node);

// statements.c
void compile_statements(Unit *unit, const Node *list);

// asserts.c
void compile_assert(Unit *unit, const Node *node);

// control.c
void compile_if(Unit *unit, const Node *node);
void compile_loop(Unit *unit, const Node *node);
void compile_loop_exit(Unit *unit, const Node *node);
void compile_return(Unit *unit, const Node *node);
void compile_try(Unit *unit, const Node *node);
void compile_with(Unit *unit, const Node *node);

// match.c
void compile_match(Unit *unit, const Node *node);
