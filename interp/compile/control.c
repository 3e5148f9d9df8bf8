// Code for branches, loops, `try` and `with`.
//
// Entering a `try` costs nothing at run time: it only changes the handler that instructions are
// listed under. In exchange, a jump out of one carries its own copy of the clean-up code.
#include "interp/compile/unit.h"

static void compile_in_block(Unit *unit, Block block, const Node *statements) {
    open_block(unit, &block);
    compile_statements(unit, statements);
    close_block(unit);
}

// Branches and loops

void compile_if(Unit *unit, const Node *node) {
    Label end = new_label(unit);
    do {
        Label otherwise = new_label(unit);
        compile_branch(unit, node->value, false, otherwise);
        compile_statements(unit, node->body);
        emit_jump(unit, node, end);
        place(unit, otherwise);
        node = node->otherwise;
    } while (node && node->kind == NODE_IF && !node->next);
    compile_statements(unit, node);
    place(unit, end);
}

void compile_loop(Unit *unit, const Node *node) {
    Block loop = {node->kind == NODE_FOR ? BLOCK_FOR : BLOCK_WHILE, node};
    loop.next_trip = new_label(unit);
    loop.exit = new_label(unit);
    Label exhausted = new_label(unit);
    if (node->kind == NODE_FOR) {
        compile_expression(unit, node->value);
        emit(unit, node->value, OPCODE_GET_ITER, 0);
        place(unit, loop.next_trip);
        emit(unit, node->value, OPCODE_FOR_ITER, exhausted);
        compile_target(unit, node->target, ACCESS_STORE);
    } else {
        place(unit, loop.next_trip);
        compile_branch(unit, node->value, false, exhausted);
    }
    compile_in_block(unit, loop, node->body);
    emit_jump(unit, node, loop.next_trip);
    place(unit, exhausted);
    compile_statements(unit, node->otherwise);
    place(unit, loop.exit);
}

// Leaving blocks

// exit --
static void emit_normal_exit(Unit *unit, const Node *with) {
    emit(unit, with, OPCODE_PUSH_NULL, 0);
    emit(unit, with, OPCODE_SWAP, 2);
    for (int i = 0; i < 3; i++)
        emit_none(unit, with);
    emit(unit, with, OPCODE_CALL, 3);
    emit(unit, with, OPCODE_POP_TOP, 0);
}

// Binds the name first, in case the handler deleted it.
static void emit_unbind(Unit *unit, const Node *name) {
    emit_none(unit, name);
    emit_access(unit, name, ACCESS_STORE);
    emit_access(unit, name, ACCESS_DELETE);
}

// Closes the innermost block and undoes it. With `keeps_top`, a value rides above what it holds.
static void leave_block(Unit *unit, const Node *node, bool keeps_top) {
    const Block *block = unit->block;
    close_block(unit);
    if (keeps_top && block->depth > unit->block->depth)
        emit(unit, node, OPCODE_SWAP, 2);
    switch (block->kind) {
    case BLOCK_WHILE:
    case BLOCK_TRY: break;
    case BLOCK_FOR:
    case BLOCK_HELD_VALUE: emit(unit, node, OPCODE_POP_TOP, 0); break;
    case BLOCK_WITH: emit_normal_exit(unit, block->node); break;
    case BLOCK_EXCEPT: emit(unit, node, OPCODE_POP_EXCEPT, 0); break;
    case BLOCK_EXCEPT_NAME: emit_unbind(unit, block->node); break;
    case BLOCK_TRY_FINALLY:
        if (keeps_top)
            compile_in_block(unit, (Block){BLOCK_HELD_VALUE, node}, block->node->otherwise);
        else
            compile_statements(unit, block->node->otherwise);
        break;
    }
}

void compile_loop_exit(Unit *unit, const Node *node) {
    const Block *inside = unit->block;
    while (unit->block->outer && !unit->block->exit)
        leave_block(unit, node, false);
    const Block *loop = unit->block;
    if (!loop->exit) {
        fail(unit, node,
             node->kind == NODE_BREAK ? "'break' outside loop" : "'continue' not properly in loop");
    } else if (node->kind == NODE_BREAK) {
        leave_block(unit, node, false);
        emit_jump(unit, node, loop->exit);
    } else {
        emit_jump(unit, node, loop->next_trip);
    }
    unit->block = inside;
}

void compile_return(Unit *unit, const Node *node) {
    if (!scope_is_function(unit->scope) && !node->is_implicit)
        fail(unit, node, "'return' outside function");
    const Block *inside = unit->block;
    compile_expression(unit, node->value);
    while (unit->block->outer)
        leave_block(unit, node, true);
    emit(unit, node, OPCODE_RETURN_VALUE, 0);
    unit->block = inside;
}

// try and with

// previous exception --
static void emit_restore_and_reraise(Unit *unit, const Node *node, Label label) {
    place(unit, label);
    emit(unit, node, OPCODE_SWAP, 2);
    emit(unit, node, OPCODE_POP_EXCEPT, 0);
    emit(unit, node, OPCODE_RERAISE, 0);
}

// Runs the body of a handler that has matched, inside its BLOCK_EXCEPT, and jumps to `end`.
static void compile_matched_handler(Unit *unit, const Node *handler, Label end) {
    const Block *except = unit->block;
    Block named = {BLOCK_EXCEPT_NAME, handler->target, new_handler(unit, 0)};
    if (handler->target) {
        emit_access(unit, handler->target, ACCESS_STORE);
        open_block(unit, &named);
    } else {
        emit(unit, handler, OPCODE_POP_TOP, 0);
    }
    compile_statements(unit, handler->body);
    while (unit->block != except->outer)
        leave_block(unit, handler, false);
    emit_jump(unit, handler, end);
    unit->block = except;
    if (handler->target) {
        place(unit, named.handler);
        emit_unbind(unit, handler->target);
        emit_jump(unit, handler, except->handler);
    }
}

static void compile_handlers(Unit *unit, const Node *handlers, Label end) {
    NODE_EACH (handler, handlers) {
        Label unmatched = new_label(unit);
        if (handler->value) {
            compile_expression(unit, handler->value);
            emit(unit, handler->value, OPCODE_CHECK_EXC_MATCH, 0);
            emit(unit, handler->value, OPCODE_POP_JUMP_IF_FALSE, unmatched);
        }
        compile_matched_handler(unit, handler, end);
        place(unit, unmatched);
    }
}

// Whether it is an `else` or a final block, `otherwise` follows a body that raised nothing.
void compile_try(Unit *unit, const Node *node) {
    bool is_final = node->kind == NODE_FINALLY;
    Label raised = new_handler(unit, 0), end = new_label(unit);
    compile_in_block(unit, (Block){is_final ? BLOCK_TRY_FINALLY : BLOCK_TRY, node, raised},
                     node->body);
    compile_statements(unit, node->otherwise);
    emit_jump(unit, node, end);

    place(unit, raised);
    emit(unit, node, OPCODE_PUSH_EXC_INFO, 0);
    Block except = {BLOCK_EXCEPT, node, new_handler(unit, 1)};
    open_block(unit, &except);
    if (is_final)
        compile_in_block(unit, (Block){BLOCK_HELD_VALUE, node}, node->otherwise);
    else if (node->items->is_starred)
        emit_refusal(unit, node->items, "'except*'");
    else
        compile_handlers(unit, node->items, end);
    close_block(unit);
    emit_restore_and_reraise(unit, node, except.handler);
    place(unit, end);
}

void compile_with(Unit *unit, const Node *node) {
    Label suppressed = new_label(unit), end = new_label(unit);
    compile_expression(unit, node->value);
    emit(unit, node, OPCODE_BEFORE_WITH, 0);
    Block with = {BLOCK_WITH, node, new_handler(unit, 1)};
    open_block(unit, &with);
    if (node->target)
        compile_target(unit, node->target, ACCESS_STORE);
    else
        emit(unit, node, OPCODE_POP_TOP, 0);
    compile_statements(unit, node->body);
    leave_block(unit, node, false);
    emit_jump(unit, node, end);

    place(unit, with.handler);
    emit(unit, node, OPCODE_PUSH_EXC_INFO, 0);
    Block exiting = {BLOCK_TRY, node, new_handler(unit, 2)};
    open_block(unit, &exiting);
    emit(unit, node, OPCODE_WITH_EXCEPT_START, 0);
    emit(unit, node, OPCODE_POP_JUMP_IF_TRUE, suppressed);
    close_block(unit);
    emit_restore_and_reraise(unit, node, exiting.handler);
    place(unit, suppressed);
    emit(unit, node, OPCODE_POP_TOP, 0);
    emit(unit, node, OPCODE_POP_EXCEPT, 0);
    emit(unit, node, OPCODE_POP_TOP, 0);
    place(unit, end);
}
