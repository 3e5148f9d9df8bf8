// Code for displays and argument lists, which share their star forms.
#include "interp/compile/unit.h"

// Items past this many are added one at a time, so that a long display needs no deep stack.
enum { MOST_STACKED_ITEMS = 32 };

// Loads the items as one tuple, if they are all constants and there are enough to be worth it.
static bool load_constant_items(Unit *unit, const Node *node, const Node *items, Opcode build) {
    uint32_t count = 0;
    NODE_EACH (item, items) {
        if (!item->constant)
            return false;
        count++;
    }
    if (count <= MOST_STACKED_ITEMS)
        return false;
    Constant *values = arena_alloc(unit->scratch, count * sizeof *values);
    Constant *value = values;
    NODE_EACH (item, items)
        *value++ = *item->constant;
    emit(unit, node, build, 0);
    emit_constant(unit, node, (Constant){CONSTANT_TUPLE, .tuple = {values, count}});
    return true;
}

void compile_collection(Unit *unit, const Node *node, NodeKind kind, const Node *items,
                        uint32_t pushed) {
    bool is_set = kind == NODE_SET;
    Opcode build = is_set ? OPCODE_BUILD_SET : OPCODE_BUILD_LIST;
    Opcode add = is_set ? OPCODE_SET_ADD : OPCODE_LIST_APPEND;
    Opcode extend = is_set ? OPCODE_SET_UPDATE : OPCODE_LIST_EXTEND;
    if (kind != NODE_TUPLE && load_constant_items(unit, node, items, build)) {
        emit(unit, node, extend, 1);
        return;
    }

    for (; items && items->kind != NODE_STARRED && pushed < MOST_STACKED_ITEMS; pushed++) {
        compile_expression(unit, items);
        items = items->next;
    }
    emit(unit, node, kind == NODE_TUPLE && !items ? OPCODE_BUILD_TUPLE : build, pushed);
    NODE_EACH (item, items) {
        bool is_starred = item->kind == NODE_STARRED;
        compile_expression(unit, is_starred ? item->value : item);
        emit(unit, item, is_starred ? extend : add, 1);
    }
    if (kind == NODE_TUPLE && items)
        emit(unit, node, OPCODE_LIST_TO_TUPLE, 0);
}

// Pushes the key and the value of a PAIR or a KEYWORD.
static void compile_pair(Unit *unit, const Node *item) {
    if (item->kind == NODE_KEYWORD)
        emit_string(unit, item, item->name);
    compile_expression(unit, item->value);
    if (item->kind == NODE_PAIR)
        compile_expression(unit, item->operand);
}

// Builds a dict of the pairs before the next `**`, and returns the item after them.
static const Node *compile_pairs(Unit *unit, const Node *node, const Node *item) {
    uint32_t count = 0;
    for (; item && item->kind != NODE_DOUBLE_STARRED && count < MOST_STACKED_ITEMS / 2; count++) {
        compile_pair(unit, item);
        item = item->next;
    }
    emit(unit, node, OPCODE_BUILD_MAP, count);
    for (; item && item->kind != NODE_DOUBLE_STARRED; item = item->next) {
        compile_pair(unit, item);
        emit(unit, item, OPCODE_MAP_ADD, 1);
    }
    return item;
}

static void compile_mapping(Unit *unit, const Node *node, const Node *items, Opcode merge) {
    for (const Node *item = compile_pairs(unit, node, items); item; emit(unit, node, merge, 1)) {
        if (item->kind == NODE_DOUBLE_STARRED) {
            compile_expression(unit, item->value);
            item = item->next;
        } else {
            item = compile_pairs(unit, node, item);
        }
    }
}

void compile_dict(Unit *unit, const Node *node) {
    compile_mapping(unit, node, node->items, OPCODE_DICT_UPDATE);
}

bool unpacks_arguments(const Node *call) {
    return node_find(call->items, NODE_STARRED) || node_find(call->keywords, NODE_DOUBLE_STARRED);
}

static void compile_unpacking_call(Unit *unit, const Node *call, uint32_t pushed) {
    const Node *items = call->items;
    if (pushed == 0 && items && items->kind == NODE_STARRED && !items->next)
        compile_expression(unit, items->value);
    else
        compile_collection(unit, call, NODE_TUPLE, items, pushed);
    if (call->keywords)
        compile_mapping(unit, call, call->keywords, OPCODE_DICT_MERGE);
    emit(unit, call, OPCODE_CALL_FUNCTION_EX, call->keywords != NULL);
}

void compile_arguments_and_call(Unit *unit, const Node *call, uint32_t pushed) {
    if (unpacks_arguments(call)) {
        compile_unpacking_call(unit, call, pushed);
        return;
    }
    NODE_EACH (item, call->items)
        compile_expression(unit, item);
    NODE_EACH (keyword, call->keywords)
        compile_expression(unit, keyword->value);
    if (call->keywords)
        emit_names(unit, call, call->keywords);
    emit(unit, call, call->keywords ? OPCODE_CALL_KW : OPCODE_CALL,
         pushed + node_count(call->items) + node_count(call->keywords));
}
