// Code for the statements that do not steer control.
#include "interp/compile/unit.h"

// Assignments

// The length of a tuple of two or three items with no star, and otherwise 0.
static uint32_t short_tuple_length(const Node *node) {
    if (node->kind != NODE_TUPLE || node_find(node->items, NODE_STARRED))
        return 0;
    uint32_t length = node_count(node->items);
    return length == 2 || length == 3 ? length : 0;
}

static void compile_assign(Unit *unit, const Node *node) {
    // `a, b = b, a` needs no tuple: one SWAP reverses two or three values.
    uint32_t length = node->target->next ? 0 : short_tuple_length(node->target);
    if (length > 0 && length == short_tuple_length(node->value)) {
        NODE_EACH (item, node->value->items)
            compile_expression(unit, item);
        emit(unit, node, OPCODE_SWAP, length);
        NODE_EACH (target, node->target->items)
            compile_target(unit, target, ACCESS_STORE);
        return;
    }
    compile_expression(unit, node->value);
    NODE_EACH (target, node->target) {
        if (target->next)
            emit(unit, node, OPCODE_COPY, 1);
        compile_target(unit, target, ACCESS_STORE);
    }
}

// The owner and the key are evaluated once, and wait beneath the arithmetic.
static void compile_augmented(Unit *unit, const Node *node) {
    const Node *target = node->target;
    if (target->kind == NODE_NAME) {
        emit_access(unit, target, ACCESS_LOAD);
    } else if (target->kind == NODE_ATTRIBUTE) {
        compile_expression(unit, target->value);
        emit(unit, target, OPCODE_COPY, 1);
        emit_named(unit, target, OPCODE_LOAD_ATTR, target->name);
    } else {
        compile_expression(unit, target->value);
        compile_expression(unit, target->operand);
        emit(unit, target, OPCODE_COPY, 2);
        emit(unit, target, OPCODE_COPY, 2);
        emit(unit, target, OPCODE_BINARY_SUBSCR, 0);
    }
    compile_expression(unit, node->value);
    emit(unit, node, OPCODE_INPLACE_OP, node->binary);
    if (target->kind == NODE_NAME) {
        emit_access(unit, target, ACCESS_STORE);
    } else if (target->kind == NODE_ATTRIBUTE) {
        emit(unit, target, OPCODE_SWAP, 2);
        emit_named(unit, target, OPCODE_STORE_ATTR, target->name);
    } else {
        emit(unit, target, OPCODE_SWAP, 3);
        emit(unit, target, OPCODE_SWAP, 2);
        emit(unit, target, OPCODE_STORE_SUBSCR, 0);
    }
}

// `node` may be NULL.
static void compile_for_effect(Unit *unit, const Node *node) {
    if (!node || node->constant)
        return;
    compile_expression(unit, node);
    emit(unit, node, OPCODE_POP_TOP, 0);
}

// A function never evaluates the annotations of its variables.
static void compile_annotated(Unit *unit, const Node *node) {
    const Node *target = node->target;
    if (node->value) {
        compile_assign(unit, node);
    } else {
        compile_for_effect(unit, target->value);
        compile_for_effect(unit, target->operand);
    }
    if (scope_is_function(unit->scope))
        return;
    if (target->kind != NODE_NAME || target->is_parenthesized) {
        compile_for_effect(unit, node->operand);
        return;
    }
    compile_expression(unit, node->operand);
    emit_named(unit, node, OPCODE_LOAD_NAME, "__annotations__");
    emit_string(unit, node, scope_mangle(unit->scratch, unit->scope, target->name));
    emit(unit, node, OPCODE_STORE_SUBSCR, 0);
}

// Imports

// IMPORT_NAME gives the top package, so `import a.b.c as d` walks down from there.
static void compile_import(Unit *unit, const Node *node) {
    NODE_EACH (alias, node->items) {
        emit_int(unit, node, 0);
        emit_none(unit, node);
        emit_named(unit, node, OPCODE_IMPORT_NAME, alias->name);
        for (const char *dot = strchr(alias->name, '.'); dot && alias->is_renamed;
             dot = strchr(dot + 1, '.')) {
            const char *part = arena_text(unit->scratch, dot + 1, strcspn(dot + 1, "."));
            emit_named(unit, node, OPCODE_IMPORT_FROM, part);
            emit(unit, node, OPCODE_SWAP, 2);
            emit(unit, node, OPCODE_POP_TOP, 0);
        }
        emit_access(unit, alias->target, ACCESS_STORE);
    }
}

static void compile_import_from(Unit *unit, const Node *node) {
    static const Node star = {NODE_ALIAS, .name = "*"};
    if (!node->items && unit->scope->parent)
        fail(unit, node, "import * only allowed at module level");
    emit_int(unit, node, node->level);
    emit_names(unit, node, node->items ? node->items : &star);
    emit_named(unit, node, OPCODE_IMPORT_NAME, node->name);
    NODE_EACH (alias, node->items) {
        emit_named(unit, alias, OPCODE_IMPORT_FROM, alias->name);
        emit_access(unit, alias->target, ACCESS_STORE);
    }
    emit(unit, node, node->items ? OPCODE_POP_TOP : OPCODE_IMPORT_STAR, 0);
}

// Raising

static void compile_raise(Unit *unit, const Node *node) {
    if (node->value)
        compile_expression(unit, node->value);
    if (node->operand)
        compile_expression(unit, node->operand);
    emit(unit, node, OPCODE_RAISE_VARARGS, (node->value != NULL) + (node->operand != NULL));
}

static void compile_statement(Unit *unit, const Node *node) {
    switch (node->kind) {
    case NODE_EXPRESSION: compile_for_effect(unit, node->value); break;
    case NODE_ASSIGN: compile_assign(unit, node); break;
    case NODE_AUGMENTED: compile_augmented(unit, node); break;
    case NODE_ANNOTATED: compile_annotated(unit, node); break;
    case NODE_DELETE: compile_target(unit, node->target, ACCESS_DELETE); break;
    case NODE_BREAK:
    case NODE_CONTINUE: compile_loop_exit(unit, node); break;
    case NODE_RETURN: compile_return(unit, node); break;
    case NODE_RAISE: compile_raise(unit, node); break;
    case NODE_ASSERT: compile_assert(unit, node); break;
    case NODE_IMPORT: compile_import(unit, node); break;
    case NODE_IMPORT_FROM: compile_import_from(unit, node); break;
    case NODE_IF: compile_if(unit, node); break;
    case NODE_WHILE:
    case NODE_FOR: compile_loop(unit, node); break;
    case NODE_TRY:
    case NODE_FINALLY: compile_try(unit, node); break;
    case NODE_WITH: compile_with(unit, node); break;
    case NODE_MATCH: compile_match(unit, node); break;
    case NODE_FUNCTION:
    case NODE_CLASS:
        compile_definition(unit, node);
        emit_access(unit, node->target, ACCESS_STORE);
        break;
    default: break; // `pass`, `global` and `nonlocal` need no code
    }
}

void compile_statements(Unit *unit, const Node *list) {
    for (; list && !diagnosed(unit->diagnostic); list = list->next)
        compile_statement(unit, list);
}
