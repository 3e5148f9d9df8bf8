// Code for `assert`.
//
// In a file of tests, a list lies beneath the condition while it is evaluated, and gathers the
// values of its parts, each with its span. If it fails, the exception gets that list and the span
// of the whole as `_sotto_values`, for `pytest/_explain.py`. Nothing is evaluated twice, and no
// `repr` runs here.
#include <stdio.h>

#include "interp/compile/unit.h"

enum { DEEPEST_CALL_SHOWN = 3 };

static void emit_span(Unit *unit, const Node *node) {
    const size_t size = 4 * sizeof "4294967295";
    char *text = arena_alloc(unit->scratch, size);
    Span span = node->span;
    snprintf(text, size, "%u %u %u %u", span.line, span.column, span.end_line, span.end_column);
    emit_string(unit, node, text);
}

// `above` values lie on the list before this one does, and `calls` are open around it.
static void compile_shown(Unit *unit, const Node *node, uint32_t above, uint32_t calls) {
    if (node->kind == NODE_CALL && !unpacks_arguments(node) && calls < DEEPEST_CALL_SHOWN) {
        uint32_t count = 0;
        bool is_method = node->value->kind == NODE_ATTRIBUTE;
        if (!is_method)
            emit(unit, node, OPCODE_PUSH_NULL, 0);
        compile_expression(unit, is_method ? node->value->value : node->value);
        if (is_method)
            emit_named(unit, node->value, OPCODE_LOAD_METHOD, node->value->name);
        NODE_EACH (item, node->items)
            compile_shown(unit, item, above + 2 + count++, calls + 1);
        NODE_EACH (keyword, node->keywords)
            compile_shown(unit, keyword->value, above + 2 + count++, calls + 1);
        if (node->keywords)
            emit_names(unit, node, node->keywords);
        emit(unit, node, node->keywords ? OPCODE_CALL_KW : OPCODE_CALL, count);
    } else {
        compile_expression(unit, node);
    }
    if (node->constant && calls)
        return;
    emit(unit, node, OPCODE_COPY, 1);
    emit_span(unit, node);
    emit(unit, node, OPCODE_BUILD_TUPLE, 2);
    emit(unit, node, OPCODE_LIST_APPEND, above + 2);
}

// As `compile_branch`.
static void branch_shown(Unit *unit, const Node *node, bool when, Label target) {
    Opcode jump = when ? OPCODE_POP_JUMP_IF_TRUE : OPCODE_POP_JUMP_IF_FALSE;
    Label end = new_label(unit);
    if (node->constant) {
        compile_branch(unit, node, when, target);
    } else if (node->kind == NODE_NOT) {
        branch_shown(unit, node->value, !when, target);
    } else if (node->kind == NODE_AND || node->kind == NODE_OR) {
        bool decisive = node->kind == NODE_OR;
        NODE_EACH (operand, node->items)
            branch_shown(unit, operand, operand->next ? decisive : when,
                         !operand->next || decisive == when ? target : end);
    } else if (node->kind == NODE_COMPARE) {
        Label failed = new_label(unit);
        compile_shown(unit, node->value, 0, 0);
        NODE_EACH (comparison, node->items) {
            compile_shown(unit, comparison->value, 1, 0);
            emit_comparison(unit, node, comparison);
            if (comparison->next)
                emit(unit, node, OPCODE_POP_JUMP_IF_FALSE, failed);
        }
        emit(unit, node, jump, target);
        if (node->items->next) {
            emit_jump(unit, node, end);
            place(unit, failed);
            emit(unit, node, OPCODE_POP_TOP, 0);
            emit_jump(unit, node, when ? end : target);
        }
    } else {
        compile_shown(unit, node, 0, 0);
        emit(unit, node, jump, target);
    }
    place(unit, end);
}

void compile_assert(Unit *unit, const Node *node) {
    Label holds = new_label(unit);
    if (node->keeps_values) {
        emit(unit, node, OPCODE_BUILD_LIST, 0);
        branch_shown(unit, node->value, true, holds);
    } else {
        compile_branch(unit, node->value, true, holds);
    }
    if (!node->operand && node->keeps_values)
        emit(unit, node, OPCODE_PUSH_NULL, 0);
    emit(unit, node, OPCODE_LOAD_ASSERTION_ERROR, 0);
    if (node->operand)
        compile_expression(unit, node->operand);
    if (node->operand || node->keeps_values)
        emit(unit, node, OPCODE_CALL, 0);
    if (node->keeps_values) {
        emit(unit, node, OPCODE_SWAP, 2);
        emit_span(unit, node->value);
        emit(unit, node, OPCODE_BUILD_TUPLE, 2);
        emit(unit, node, OPCODE_COPY, 2);
        emit_named(unit, node, OPCODE_STORE_ATTR, "_sotto_values");
    }
    emit(unit, node, OPCODE_RAISE_VARARGS, 1);
    place(unit, holds);
    if (node->keeps_values)
        emit(unit, node, OPCODE_POP_TOP, 0);
}
