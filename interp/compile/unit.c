#include "interp/compile/unit.h"

#include "interp/base/buffer.h"
#include "interp/base/limits.h"

static const uint32_t UNPLACED = UINT32_MAX;

void emit(Unit *unit, const Node *node, Opcode opcode, uint32_t argument) {
    if (unit->code.count < LIMIT_CODE_INSTRUCTIONS)
        vec_push(&unit->code, (Emitted){opcode, argument, unit->block->handler, node->span});
    else
        fail(unit, node, "too much code in one scope (the limit is %d instructions)",
             LIMIT_CODE_INSTRUCTIONS);
}

// Names

void emit_named(Unit *unit, const Node *node, Opcode opcode, const char *name) {
    name = scope_mangle(unit->scratch, unit->scope, name);
    emit(unit, node, opcode, table_enter(unit->scratch, &unit->names, name)->index);
}

void emit_access(Unit *unit, const Node *name, Access access) {
    static const Opcode opcodes[][3] = {
        [STORAGE_NAMESPACE] = {OPCODE_LOAD_NAME, OPCODE_STORE_NAME, OPCODE_DELETE_NAME},
        [STORAGE_GLOBAL] = {OPCODE_LOAD_GLOBAL, OPCODE_STORE_GLOBAL, OPCODE_DELETE_GLOBAL},
        [STORAGE_FAST] = {OPCODE_LOAD_FAST, OPCODE_STORE_FAST, OPCODE_DELETE_FAST},
        [STORAGE_CELL] = {OPCODE_LOAD_DEREF, OPCODE_STORE_DEREF, OPCODE_DELETE_DEREF},
    };
    const Scope *scope = unit->scope;
    const Symbol *symbol = scope_symbol(scope, scope_mangle(unit->scratch, scope, name->name));
    Opcode opcode = opcodes[symbol->storage][access];
    if (opcode == OPCODE_LOAD_DEREF && !scope_is_function(scope))
        opcode = OPCODE_LOAD_CLASSDEREF;
    if (symbol->storage == STORAGE_FAST || symbol->storage == STORAGE_CELL)
        emit(unit, name, opcode, symbol->slot);
    else
        emit_named(unit, name, opcode, name->name);
}

// Constants

// Two constants have the same key only if they agree in type and bits, unlike 1, 1.0 and True.
static void add_key(Buffer *key, Constant constant) {
    buffer_add_char(key, constant.kind);
    if (constant_has_text(constant)) {
        buffer_add_char(key, constant.text.base);
        buffer_add(key, (const char *)&constant.text.size, sizeof constant.text.size);
        buffer_add(key, constant.text.bytes, constant.text.size);
    } else if (constant.kind == CONSTANT_TUPLE) {
        buffer_add(key, (const char *)&constant.tuple.count, sizeof constant.tuple.count);
        for (size_t i = 0; i < constant.tuple.count; i++)
            add_key(key, constant.tuple.items[i]);
    } else if (constant.kind == CONSTANT_CODE) {
        buffer_add(key, (const char *)&constant.code, sizeof constant.code);
    } else if (constant_is_word(constant)) {
        buffer_add(key, (const char *)&constant.integer, sizeof constant.integer);
    }
}

Constant keep_constant(const Unit *unit, Constant constant) {
    if (constant_has_text(constant)) {
        constant.text.bytes = arena_text(unit->result, constant.text.bytes, constant.text.size);
    } else if (constant.kind == CONSTANT_TUPLE) {
        Constant *items = arena_alloc(unit->result, constant.tuple.count * sizeof *items);
        for (size_t i = 0; i < constant.tuple.count; i++)
            items[i] = keep_constant(unit, constant.tuple.items[i]);
        constant.tuple.items = items;
    }
    return constant;
}

void emit_constant(Unit *unit, const Node *node, Constant constant) {
    Buffer key = {0};
    add_key(&key, constant);
    uint32_t index =
        table_enter_bytes(unit->scratch, &unit->constant_keys, key.items, key.count)->index;
    vec_free(&key);
    if (index == unit->constants.count)
        vec_push(&unit->constants, keep_constant(unit, constant));
    emit(unit, node, OPCODE_LOAD_CONST, index);
}

static Constant string_constant(const char *text) {
    return (Constant){CONSTANT_STR, .text = {text, strlen(text)}};
}

void emit_none(Unit *unit, const Node *node) {
    emit_constant(unit, node, (Constant){CONSTANT_NONE});
}

void emit_int(Unit *unit, const Node *node, int64_t value) {
    emit_constant(unit, node, (Constant){CONSTANT_INT, .integer = value});
}

void emit_string(Unit *unit, const Node *node, const char *text) {
    emit_constant(unit, node, string_constant(text));
}

void emit_library_call(Unit *unit, const Node *node, const char *function, const char *argument) {
    emit_int(unit, node, 0);
    emit_none(unit, node);
    emit_named(unit, node, OPCODE_IMPORT_NAME, "_sotto");
    emit_named(unit, node, OPCODE_LOAD_METHOD, function);
    emit_string(unit, node, argument);
    emit(unit, node, OPCODE_CALL, 1);
}

void emit_refusal(Unit *unit, const Node *node, const char *construct) {
    emit_library_call(unit, node, "unsupported", construct);
    emit(unit, node, OPCODE_RAISE_VARARGS, 1);
}

void emit_names(Unit *unit, const Node *node, const Node *list) {
    Constant *names = arena_alloc(unit->scratch, node_count(list) * sizeof *names);
    size_t count = 0;
    NODE_EACH (item, list)
        names[count++] = string_constant(item->name);
    emit_constant(unit, node, (Constant){CONSTANT_TUPLE, .tuple = {names, count}});
}

// Labels and blocks

Label new_label(Unit *unit) {
    return new_handler(unit, 0);
}

Label new_handler(Unit *unit, uint32_t extra) {
    vec_push(&unit->labels, (LabelSite){UNPLACED, unit->block->depth + extra});
    return unit->labels.count - 1;
}

void place(Unit *unit, Label label) {
    unit->labels.items[label].pc = unit->code.count;
}

void emit_jump(Unit *unit, const Node *node, Label label) {
    bool is_placed = unit->labels.items[label].pc != UNPLACED;
    emit(unit, node, is_placed ? OPCODE_JUMP_BACKWARD : OPCODE_JUMP_FORWARD, label);
}

void open_block(Unit *unit, Block *block) {
    const Block *outer = unit->block;
    BlockKind kind = block->kind;
    bool holds_value =
        kind == BLOCK_FOR || kind == BLOCK_WITH || kind == BLOCK_EXCEPT || kind == BLOCK_HELD_VALUE;
    block->outer = outer;
    block->depth = outer->depth + holds_value;
    block->nesting = outer->nesting + (kind != BLOCK_HELD_VALUE && kind != BLOCK_EXCEPT_NAME);
    if (!block->handler)
        block->handler = outer->handler;
    if (block->nesting > LIMIT_NESTED_BLOCKS)
        fail(unit, block->node, "too many statically nested blocks (the limit is %d)",
             LIMIT_NESTED_BLOCKS);
    unit->block = block;
}

void close_block(Unit *unit) {
    unit->block = unit->block->outer;
}
