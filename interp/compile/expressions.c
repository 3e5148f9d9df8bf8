// Code for expressions, for conditions, and for the targets of assignments.
#include "interp/compile/unit.h"

// Chains

static bool is_method_call(const Node *node) {
    return node->kind == NODE_CALL && node->value->kind == NODE_ATTRIBUTE &&
           !unpacks_arguments(node);
}

// Applies `link` to the value on the stack.
static void compile_link(Unit *unit, const Node *link) {
    if (link->kind == NODE_ATTRIBUTE) {
        emit_named(unit, link, OPCODE_LOAD_ATTR, link->name);
    } else if (link->kind == NODE_CALL) {
        if (is_method_call(link))
            emit_named(unit, link->value, OPCODE_LOAD_METHOD, link->value->name);
        compile_arguments_and_call(unit, link, 0);
    } else {
        compile_expression(unit, link->operand);
        if (link->kind == NODE_BINARY)
            emit(unit, link, OPCODE_BINARY_OP, link->binary);
        else
            emit(unit, link, OPCODE_BINARY_SUBSCR, 0);
    }
}

// A chain such as `a.b().c + d` may be of any length, so its links wait on a stack of their own.
static void compile_chain(Unit *unit, const Node *node) {
    size_t base = unit->waiting.count;
    for (; node_is_link(node); node = node->value) {
        vec_push(&unit->waiting, node);
        if (is_method_call(node))
            node = node->value;
        else if (node->kind == NODE_CALL && !unpacks_arguments(node))
            emit(unit, node, OPCODE_PUSH_NULL, 0);
    }
    compile_expression(unit, node);
    while (unit->waiting.count > base)
        compile_link(unit, unit->waiting.items[--unit->waiting.count]);
}

// Comparisons and conditions

void emit_comparison(Unit *unit, const Node *node, const Node *comparison) {
    if (comparison->next) {
        emit(unit, node, OPCODE_SWAP, 2);
        emit(unit, node, OPCODE_COPY, 2);
    }
    int relation = comparison->relation;
    if (relation >= RELATION_IN)
        emit(unit, node, OPCODE_CONTAINS_OP, relation == RELATION_NOT_IN);
    else if (relation >= RELATION_IS)
        emit(unit, node, OPCODE_IS_OP, relation == RELATION_IS_NOT);
    else
        emit(unit, node, OPCODE_COMPARE_OP, relation);
}

// Leaves the last result on the stack. An earlier one that is false does `jump` to `failed`.
static void compile_comparisons(Unit *unit, const Node *node, Opcode jump, Label failed) {
    compile_expression(unit, node->value);
    NODE_EACH (comparison, node->items) {
        compile_expression(unit, comparison->value);
        emit_comparison(unit, node, comparison);
        if (comparison->next)
            emit(unit, node, jump, failed);
    }
}

static void compile_compare(Unit *unit, const Node *node) {
    Label failed = new_label(unit), end = new_label(unit);
    compile_comparisons(unit, node, OPCODE_JUMP_IF_FALSE_OR_POP, failed);
    if (!node->items->next)
        return;
    emit_jump(unit, node, end);
    place(unit, failed);
    emit(unit, node, OPCODE_SWAP, 2);
    emit(unit, node, OPCODE_POP_TOP, 0);
    place(unit, end);
}

static void compile_logical(Unit *unit, const Node *node) {
    Opcode jump = node->kind == NODE_OR ? OPCODE_JUMP_IF_TRUE_OR_POP : OPCODE_JUMP_IF_FALSE_OR_POP;
    Label end = new_label(unit);
    NODE_EACH (operand, node->items) {
        compile_expression(unit, operand);
        if (operand->next)
            emit(unit, operand, jump, end);
    }
    place(unit, end);
}

static void compile_conditional(Unit *unit, const Node *node) {
    Label otherwise = new_label(unit), end = new_label(unit);
    compile_branch(unit, node->value, false, otherwise);
    compile_expression(unit, node->body);
    emit_jump(unit, node, end);
    place(unit, otherwise);
    compile_expression(unit, node->otherwise);
    place(unit, end);
}

static bool is_true(const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_NONE:
    case CONSTANT_FALSE: return false;
    case CONSTANT_INT: return constant->integer != 0;
    case CONSTANT_FLOAT:
    case CONSTANT_IMAGINARY: return constant->real != 0;
    case CONSTANT_STR:
    case CONSTANT_BYTES: return constant->text.size > 0;
    case CONSTANT_TUPLE: return constant->tuple.count > 0;
    default: return true;
    }
}

void compile_branch(Unit *unit, const Node *node, bool when, Label target) {
    Opcode jump = when ? OPCODE_POP_JUMP_IF_TRUE : OPCODE_POP_JUMP_IF_FALSE;
    Label end = new_label(unit);
    if (node->constant) {
        if (is_true(node->constant) == when)
            emit_jump(unit, node, target);
    } else if (node->kind == NODE_NOT) {
        compile_branch(unit, node->value, !when, target);
    } else if (node->kind == NODE_AND || node->kind == NODE_OR) {
        bool decisive = node->kind == NODE_OR;
        NODE_EACH (operand, node->items) {
            if (operand->next)
                compile_branch(unit, operand, decisive, decisive == when ? target : end);
            else
                compile_branch(unit, operand, when, target);
        }
    } else if (node->kind == NODE_COMPARE && node->items->next) {
        Label failed = new_label(unit);
        compile_comparisons(unit, node, OPCODE_POP_JUMP_IF_FALSE, failed);
        emit(unit, node, jump, target);
        emit_jump(unit, node, end);
        place(unit, failed);
        emit(unit, node, OPCODE_POP_TOP, 0);
        emit_jump(unit, node, when ? end : target);
    } else {
        compile_expression(unit, node);
        emit(unit, node, jump, target);
    }
    place(unit, end);
}

// The rest

static uint32_t compile_each(Unit *unit, const Node *list) {
    NODE_EACH (item, list)
        compile_expression(unit, item);
    return node_count(list);
}

static void compile_field(Unit *unit, const Node *node) {
    uint32_t flags = node->conversion == 's'   ? FORMAT_STR
                     : node->conversion == 'r' ? FORMAT_REPR
                     : node->conversion == 'a' ? FORMAT_ASCII
                                               : 0;
    compile_expression(unit, node->value);
    if (node->operand) {
        compile_expression(unit, node->operand);
        flags |= FORMAT_HAS_SPEC;
    }
    emit(unit, node, OPCODE_FORMAT_VALUE, flags);
}

static void compile_fstring(Unit *unit, const Node *node) {
    uint32_t count = compile_each(unit, node->items);
    if (count == 0)
        emit_string(unit, node, "");
    else if (count > 1)
        emit(unit, node, OPCODE_BUILD_STRING, count);
}

// These evaluate `value` and then work on it.
static void compile_prefix(Unit *unit, const Node *node) {
    static const Opcode unary_opcodes[] = {[UNARY_NEGATIVE] = OPCODE_UNARY_NEGATIVE,
                                           [UNARY_POSITIVE] = OPCODE_UNARY_POSITIVE,
                                           [UNARY_INVERT] = OPCODE_UNARY_INVERT};
    compile_expression(unit, node->value);
    switch (node->kind) {
    case NODE_UNARY: emit(unit, node, unary_opcodes[node->unary], 0); break;
    case NODE_NOT: emit(unit, node, OPCODE_UNARY_NOT, 0); break;
    case NODE_YIELD: emit(unit, node, OPCODE_YIELD_VALUE, 0); break;
    case NODE_YIELD_FROM:
        emit(unit, node, OPCODE_GET_ITER, 0);
        emit_none(unit, node);
        emit(unit, node, OPCODE_YIELD_FROM, 0);
        break;
    case NODE_WALRUS:
        emit(unit, node, OPCODE_COPY, 1);
        emit_access(unit, node->target, ACCESS_STORE);
        break;
    default: fail(unit, node, "can't use starred expression here");
    }
}

void compile_expression(Unit *unit, const Node *node) {
    if (node->constant) {
        emit_constant(unit, node, *node->constant);
        return;
    }
    switch (node->kind) {
    case NODE_NAME: emit_access(unit, node, ACCESS_LOAD); break;
    case NODE_ATTRIBUTE:
    case NODE_SUBSCRIPT:
    case NODE_CALL:
    case NODE_BINARY: compile_chain(unit, node); break;
    case NODE_AND:
    case NODE_OR: compile_logical(unit, node); break;
    case NODE_COMPARE: compile_compare(unit, node); break;
    case NODE_CONDITIONAL: compile_conditional(unit, node); break;
    case NODE_LAMBDA: compile_definition(unit, node); break;
    case NODE_TUPLE:
    case NODE_LIST:
    case NODE_SET: compile_collection(unit, node, node->kind, node->items, 0); break;
    case NODE_DICT: compile_dict(unit, node); break;
    case NODE_COMPREHENSION: compile_comprehension(unit, node); break;
    case NODE_FSTRING: compile_fstring(unit, node); break;
    case NODE_FIELD: compile_field(unit, node); break;
    case NODE_CHARACTER: emit_library_call(unit, node, "named_character", node->name); break;
    case NODE_SLICE: emit(unit, node, OPCODE_BUILD_SLICE, compile_each(unit, node->items)); break;
    default: compile_prefix(unit, node);
    }
}

// Targets

void emit_unpacking(Unit *unit, const Node *node, NodeKind star_kind) {
    uint32_t count = node_count(node->items);
    const Node *star = node_find(node->items, star_kind);
    if (!star) {
        emit(unit, node, OPCODE_UNPACK_SEQUENCE, count);
        return;
    }
    uint32_t after = node_count(star->next), before = count - after - 1;
    if (node_find(star->next, star_kind))
        fail(unit, node, "multiple starred expressions in assignment");
    if (before >= UNPACK_AFTER_UNIT || after >= UNPACK_AFTER_UNIT)
        fail(unit, node, "too many expressions in star-unpacking assignment");
    emit(unit, node, OPCODE_UNPACK_EX, before + after * UNPACK_AFTER_UNIT);
}

void compile_target(Unit *unit, const Node *node, Access access) {
    bool stores = access == ACCESS_STORE;
    switch (node->kind) {
    case NODE_NAME: emit_access(unit, node, access); break;
    case NODE_ATTRIBUTE:
        compile_expression(unit, node->value);
        emit_named(unit, node, stores ? OPCODE_STORE_ATTR : OPCODE_DELETE_ATTR, node->name);
        break;
    case NODE_SUBSCRIPT:
        compile_expression(unit, node->value);
        compile_expression(unit, node->operand);
        emit(unit, node, stores ? OPCODE_STORE_SUBSCR : OPCODE_DELETE_SUBSCR, 0);
        break;
    case NODE_STARRED:
        fail(unit, node, "starred assignment target must be in a list or tuple");
        break;
    default:
        if (stores)
            emit_unpacking(unit, node, NODE_STARRED);
        NODE_EACH (item, node->items)
            compile_target(unit, item->kind == NODE_STARRED ? item->value : item, access);
    }
}
