// Code for `match`.
//
// A pattern that fails must bind nothing, so each of its names has a place on the stack, above the
// subject, where a capture waits until the whole pattern has matched. The code for a pattern
// consumes the value on top of the stack. A test that fails jumps into a ladder of POP_TOPs, at the
// rung for the number of values then in the way.
#include "interp/compile/unit.h"

typedef struct {
    uint32_t floor;   // the height at the foot of the ladder
    VEC(Label) rungs; // by the number of values to pop
} Ladder;

typedef struct {
    Unit *unit;
    Table captures; // numbered from the bottom of the stack up; each value is a NAME node
    Ladder *ladder;
    uint32_t height; // of the stack above the places for captures
} Matcher;

static void compile_pattern(Matcher *matcher, const Node *pattern);

// Checks

// The part that makes a pattern match anything, or NULL.
static const Node *irrefutable_part(const Node *pattern) {
    if (pattern->kind == NODE_PATTERN_AS)
        return pattern->value ? irrefutable_part(pattern->value) : pattern;
    if (pattern->kind != NODE_PATTERN_OR)
        return NULL;
    const Node *last = pattern->items;
    while (last->next)
        last = last->next;
    return irrefutable_part(last);
}

static void check_refutable(Unit *unit, const Node *pattern) {
    const Node *part = irrefutable_part(pattern);
    if (part && part->target)
        fail(unit, part, "name capture '%s' makes remaining patterns unreachable",
             part->target->name);
    else if (part)
        fail(unit, part, "wildcard makes remaining patterns unreachable");
}

static void add_capture(Unit *unit, Table *captures, Node *name) {
    TableEntry *entry = table_enter(unit->scratch, captures, name->name);
    if (entry->value)
        fail(unit, name, "multiple assignments to name '%s' in pattern", name->name);
    entry->value = name;
}

static void gather_captures(Unit *unit, Table *captures, const Node *pattern);

static void gather_alternatives(Unit *unit, Table *captures, const Node *pattern) {
    Table first = {0};
    NODE_EACH (alternative, pattern->items) {
        Table names = {0};
        gather_captures(unit, &names, alternative);
        if (alternative->next)
            check_refutable(unit, alternative);
        if (alternative == pattern->items)
            first = names;
        bool agrees = names.count == first.count;
        for (const TableEntry *entry = names.first; entry; entry = entry->next)
            agrees &= table_find(&first, entry->key) != NULL;
        if (!agrees)
            fail(unit, alternative, "alternative patterns bind different names");
    }
    for (const TableEntry *entry = first.first; entry; entry = entry->next)
        add_capture(unit, captures, entry->value);
}

static void gather_captures(Unit *unit, Table *captures, const Node *pattern) {
    if (pattern->kind == NODE_PATTERN_OR) {
        gather_alternatives(unit, captures, pattern);
        return;
    }
    if (pattern->kind == NODE_PATTERN_AS && pattern->value)
        gather_captures(unit, captures, pattern->value);
    NODE_EACH (item, pattern->items)
        gather_captures(unit, captures, item->kind == NODE_PAIR ? item->operand : item);
    NODE_EACH (keyword, pattern->keywords)
        gather_captures(unit, captures, keyword->value);
    if (pattern->target)
        add_capture(unit, captures, pattern->target);
}

// Literal keys are compared as Python would, so 1, 1.0 and True are one key.
static void check_distinct_keys(Unit *unit, const Node *pairs) {
    Table seen[CONSTANT_CODE] = {0};
    NODE_EACH (pair, pairs) {
        if (!pair->value->constant)
            continue;
        Constant key = *pair->value->constant;
        if (key.kind == CONSTANT_TRUE || key.kind == CONSTANT_FALSE)
            key = (Constant){CONSTANT_INT, .integer = key.kind == CONSTANT_TRUE};
        else if (key.kind == CONSTANT_FLOAT && key.real >= -0x1p63 && key.real < 0x1p63 &&
                 key.real == (double)(int64_t)key.real)
            key = (Constant){CONSTANT_INT, .integer = (int64_t)key.real};
        Table *table = &seen[key.kind];
        uint32_t count = table->count;
        if (constant_has_text(key))
            table_enter_bytes(unit->scratch, table, key.text.bytes, key.text.size);
        else
            table_enter_bytes(unit->scratch, table, (const char *)&key.integer, sizeof key.integer);
        if (table->count == count)
            fail(unit, pair, "mapping pattern checks duplicate key");
    }
}

// Failing

static Label failure_label(Matcher *matcher) {
    Ladder *ladder = matcher->ladder;
    uint32_t pops = matcher->height - ladder->floor;
    while (ladder->rungs.count <= pops)
        vec_push(&ladder->rungs, new_label(matcher->unit));
    return ladder->rungs.items[pops];
}

// Pops a condition that `height` does not count, and fails unless it holds.
static void require(Matcher *matcher, const Node *node) {
    emit(matcher->unit, node, OPCODE_POP_JUMP_IF_FALSE, failure_label(matcher));
}

// Emits the ladder and frees it.
static void emit_ladder(Unit *unit, const Node *node, Ladder *ladder) {
    for (size_t pops = ladder->rungs.count; pops-- > 0;) {
        place(unit, ladder->rungs.items[pops]);
        if (pops > 0)
            emit(unit, node, OPCODE_POP_TOP, 0);
    }
    vec_free(&ladder->rungs);
}

static void require_length(Matcher *matcher, const Node *node, CompareOp op, uint32_t length) {
    emit(matcher->unit, node, OPCODE_GET_LEN, 0);
    emit_int(matcher->unit, node, length);
    emit(matcher->unit, node, OPCODE_COMPARE_OP, op);
    require(matcher, node);
}

// Replaces the tuple on top with its `count` items, or fails if it is None.
static void require_items(Matcher *matcher, const Node *node, uint32_t count) {
    emit(matcher->unit, node, OPCODE_COPY, 1);
    emit_none(matcher->unit, node);
    emit(matcher->unit, node, OPCODE_IS_OP, 1);
    require(matcher, node);
    emit(matcher->unit, node, OPCODE_UNPACK_SEQUENCE, count);
    matcher->height += count - 1;
}

// Patterns

static void duplicate(Matcher *matcher, const Node *node) {
    emit(matcher->unit, node, OPCODE_COPY, 1);
    matcher->height++;
}

static void discard(Matcher *matcher, const Node *node) {
    emit(matcher->unit, node, OPCODE_POP_TOP, 0);
    matcher->height--;
}

// Moves the top of the stack to the place for the pattern's target, if it has one.
static void capture(Matcher *matcher, const Node *pattern) {
    if (pattern->target) {
        uint32_t index = table_find(&matcher->captures, pattern->target->name)->index;
        emit(matcher->unit, pattern, OPCODE_SWAP,
             matcher->height + matcher->captures.count - index);
    }
    discard(matcher, pattern);
}

static void compile_value_pattern(Matcher *matcher, const Node *value) {
    compile_expression(matcher->unit, value);
    if (value->constant && value->constant->kind <= CONSTANT_FALSE)
        emit(matcher->unit, value, OPCODE_IS_OP, 0);
    else
        emit(matcher->unit, value, OPCODE_COMPARE_OP, COMPARE_EQ);
    matcher->height--;
    require(matcher, value);
}

static void compile_alternatives(Matcher *matcher, const Node *pattern) {
    Unit *unit = matcher->unit;
    Ladder *outer = matcher->ladder;
    Label matched = new_label(unit);
    NODE_EACH (alternative, pattern->items) {
        Ladder ladder = {matcher->height};
        matcher->ladder = &ladder;
        duplicate(matcher, alternative);
        compile_pattern(matcher, alternative);
        emit_jump(unit, alternative, matched);
        emit_ladder(unit, alternative, &ladder);
        matcher->ladder = outer;
    }
    emit_jump(unit, pattern, failure_label(matcher));
    place(unit, matched);
    discard(matcher, pattern);
}

static bool is_wildcard(const Node *pattern) {
    return (pattern->kind == NODE_PATTERN_AS || pattern->kind == NODE_PATTERN_STAR) &&
           !pattern->value && !pattern->target;
}

// Fetches only the items that matter, so that `[first, *_]` does not copy a long sequence.
static void compile_items_by_index(Matcher *matcher, const Node *pattern) {
    Unit *unit = matcher->unit;
    int64_t index = 0;
    NODE_EACH (item, pattern->items) {
        if (!is_wildcard(item)) {
            duplicate(matcher, item);
            if (index < 0)
                emit(unit, item, OPCODE_GET_LEN, 0);
            emit_int(unit, item, index);
            if (index < 0)
                emit(unit, item, OPCODE_BINARY_OP, BINARY_ADD);
            emit(unit, item, OPCODE_BINARY_SUBSCR, 0);
            compile_pattern(matcher, item);
        }
        index = item->kind == NODE_PATTERN_STAR ? -(int64_t)node_count(item->next) : index + 1;
    }
    discard(matcher, pattern);
}

static void compile_sequence_pattern(Matcher *matcher, const Node *pattern) {
    uint32_t count = node_count(pattern->items);
    const Node *star = node_find(pattern->items, NODE_PATTERN_STAR);
    if (star && node_find(star->next, NODE_PATTERN_STAR)) {
        fail(matcher->unit, pattern, "multiple starred names in sequence pattern");
        discard(matcher, pattern);
        return;
    }
    emit(matcher->unit, pattern, OPCODE_MATCH_SEQUENCE, 0);
    require(matcher, pattern);
    if (!star)
        require_length(matcher, pattern, COMPARE_EQ, count);
    else if (count > 1)
        require_length(matcher, pattern, COMPARE_GE, count - 1);

    bool only_wildcards = true;
    NODE_EACH (item, pattern->items)
        only_wildcards &= is_wildcard(item);
    if (only_wildcards || (star && is_wildcard(star))) {
        compile_items_by_index(matcher, pattern);
        return;
    }
    emit_unpacking(matcher->unit, pattern, NODE_PATTERN_STAR);
    matcher->height += count - 1;
    NODE_EACH (item, pattern->items)
        compile_pattern(matcher, item);
}

// subject keys -- a dict of the subject's other items
static void emit_remaining_items(Unit *unit, const Node *pattern, uint32_t key_count) {
    emit(unit, pattern, OPCODE_BUILD_MAP, 0);
    emit(unit, pattern, OPCODE_SWAP, 3);
    emit(unit, pattern, OPCODE_DICT_UPDATE, 2);
    emit(unit, pattern, OPCODE_UNPACK_SEQUENCE, key_count);
    for (; key_count > 0; key_count--) {
        emit(unit, pattern, OPCODE_COPY, key_count + 1);
        emit(unit, pattern, OPCODE_SWAP, 2);
        emit(unit, pattern, OPCODE_DELETE_SUBSCR, 0);
    }
}

static void compile_mapping_pattern(Matcher *matcher, const Node *pattern) {
    Unit *unit = matcher->unit;
    uint32_t count = node_count(pattern->items);
    check_distinct_keys(unit, pattern->items);
    emit(unit, pattern, OPCODE_MATCH_MAPPING, 0);
    require(matcher, pattern);
    if (count > 0)
        require_length(matcher, pattern, COMPARE_GE, count);
    NODE_EACH (pair, pattern->items)
        compile_expression(unit, pair->value);
    emit(unit, pattern, OPCODE_BUILD_TUPLE, count);
    emit(unit, pattern, OPCODE_MATCH_KEYS, 0);
    matcher->height += 2;
    require_items(matcher, pattern, count);
    NODE_EACH (pair, pattern->items)
        compile_pattern(matcher, pair->operand);
    if (pattern->target)
        emit_remaining_items(unit, pattern, count);
    else
        emit(unit, pattern, OPCODE_POP_TOP, 0);
    matcher->height--;
    capture(matcher, pattern);
}

static void compile_class_pattern(Matcher *matcher, const Node *pattern) {
    uint32_t positional_count = node_count(pattern->items);
    compile_expression(matcher->unit, pattern->value);
    emit_names(matcher->unit, pattern, pattern->keywords);
    emit(matcher->unit, pattern, OPCODE_MATCH_CLASS, positional_count);
    require_items(matcher, pattern, positional_count + node_count(pattern->keywords));
    NODE_EACH (item, pattern->items)
        compile_pattern(matcher, item);
    NODE_EACH (keyword, pattern->keywords)
        compile_pattern(matcher, keyword->value);
}

static void compile_pattern(Matcher *matcher, const Node *pattern) {
    switch (pattern->kind) {
    case NODE_PATTERN_AS:
    case NODE_PATTERN_STAR:
        if (pattern->value) {
            duplicate(matcher, pattern);
            compile_pattern(matcher, pattern->value);
        }
        capture(matcher, pattern);
        break;
    case NODE_PATTERN_OR: compile_alternatives(matcher, pattern); break;
    case NODE_PATTERN_SEQUENCE: compile_sequence_pattern(matcher, pattern); break;
    case NODE_PATTERN_MAPPING: compile_mapping_pattern(matcher, pattern); break;
    case NODE_PATTERN_CLASS: compile_class_pattern(matcher, pattern); break;
    default: compile_value_pattern(matcher, pattern);
    }
}

// Statements

// Binds the captures, of which the last is on top.
static void store_captures(Unit *unit, const Table *captures) {
    const Node **names = arena_alloc(unit->scratch, captures->count * sizeof *names);
    for (const TableEntry *entry = captures->first; entry; entry = entry->next)
        names[entry->index] = entry->value;
    for (uint32_t i = captures->count; i-- > 0;)
        emit_access(unit, names[i], ACCESS_STORE);
}

// Runs the body and jumps to `end`, or falls through with the subject still on the stack.
static void compile_case(Unit *unit, const Node *node, Label end) {
    const Node *pattern = node->value;
    Ladder ladder = {0};
    Matcher matcher = {unit, .ladder = &ladder, .height = 1};
    if (node->next && !node->operand)
        check_refutable(unit, pattern);
    gather_captures(unit, &matcher.captures, pattern);
    if (diagnosed(unit->diagnostic))
        return;

    uint32_t places = matcher.captures.count;
    for (uint32_t i = 0; i < places; i++)
        emit_none(unit, pattern);
    emit(unit, pattern, OPCODE_COPY, places + 1);
    compile_pattern(&matcher, pattern);
    store_captures(unit, &matcher.captures);
    Label next_case = new_label(unit);
    if (node->operand)
        compile_branch(unit, node->operand, false, next_case);
    emit(unit, pattern, OPCODE_POP_TOP, 0);
    compile_statements(unit, node->body);
    emit_jump(unit, node, end);

    emit_ladder(unit, pattern, &ladder);
    for (uint32_t i = 0; i < places; i++)
        emit(unit, pattern, OPCODE_POP_TOP, 0);
    place(unit, next_case);
}

void compile_match(Unit *unit, const Node *node) {
    Label end = new_label(unit);
    compile_expression(unit, node->value);
    NODE_EACH (item, node->items)
        compile_case(unit, item, end);
    emit(unit, node, OPCODE_POP_TOP, 0);
    place(unit, end);
}
