// The statements that fit on one line.
#include "interp/base/buffer.h"
#include "interp/syntax/parser.h"

// Assignments

static bool is_single_target(const Node *node) {
    return node->kind == NODE_NAME || node->kind == NODE_ATTRIBUTE || node->kind == NODE_SUBSCRIPT;
}

static void parse_annotated(Parser *parser, Node *node, Node *target) {
    if (target->kind == NODE_TUPLE || target->kind == NODE_LIST)
        fail_at(parser, target->span, "only single target (not %s) can be annotated",
                describe(target));
    else if (!is_single_target(target))
        fail_at(parser, target->span, "illegal target for annotation");
    node->kind = NODE_ANNOTATED;
    node->target = as_target(parser, target, ACCESS_STORE);
    node->operand = parse_annotation(parser, parse_expression);
    if (take(parser, TOKEN_ASSIGN))
        node->value = parse_yield_or_tuple(parser);
}

static void parse_augmented(Parser *parser, Node *node, Node *target) {
    if (!is_single_target(target))
        fail_at(parser, target->span, "'%s' is an illegal expression for augmented assignment",
                describe(target));
    node->kind = NODE_AUGMENTED;
    node->target = as_target(parser, target, ACCESS_STORE);
    node->binary = binary_op_of(advance(parser)->augmented);
    node->value = parse_yield_or_tuple(parser);
}

static void parse_assignment_or_expression(Parser *parser, Node *node) {
    bool is_print = at_word(parser, "print");
    Node *value = parse_yield_or_tuple(parser);
    if (take(parser, TOKEN_COLON)) {
        parse_annotated(parser, node, value);
        return;
    }
    if (at(parser, TOKEN_AUGMENTED)) {
        parse_augmented(parser, node, value);
        return;
    }
    if (is_print && value->kind == NODE_NAME && at_expression(parser))
        fail_at(parser, value->span,
                "Missing parentheses in call to 'print'. Did you mean print(...)?");
    NodeList targets = {0};
    for (; take(parser, TOKEN_ASSIGN); value = parse_yield_or_tuple(parser))
        append(&targets, as_target(parser, value, ACCESS_STORE));
    node->kind = targets.first ? NODE_ASSIGN : NODE_EXPRESSION;
    node->target = targets.first;
    node->value = value;
}

// Imports

static const char *parse_module_name(Parser *parser) {
    Buffer text = {0};
    buffer_add_text(&text, expect_name(parser));
    while (take(parser, TOKEN_DOT))
        buffer_printf(&text, ".%s", expect_name(parser));
    const char *name = arena_text(parser->arena, text.items, text.count);
    vec_free(&text);
    return name;
}

// With no "as", `import a.b` binds `a`.
static Node *parse_rest_of_alias(Parser *parser, Span start, const char *name) {
    Node *alias = new_node(parser, NODE_ALIAS, start);
    alias->name = name;
    alias->is_renamed = take(parser, TOKEN_AS);
    if (alias->is_renamed) {
        alias->target = parse_bound_name(parser);
    } else {
        Node *target = new_node(parser, NODE_NAME, start);
        target->name = arena_text(parser->arena, name, strcspn(name, "."));
        alias->target = as_target(parser, target, ACCESS_STORE);
    }
    return finish(parser, alias);
}

static Node *parse_module_alias(Parser *parser) {
    Span start = parser->token->span;
    return parse_rest_of_alias(parser, start, parse_module_name(parser));
}

static Node *parse_imported_names(Parser *parser) {
    bool is_parenthesized = take(parser, TOKEN_OPEN_PAREN);
    NodeList aliases = {0};
    do {
        if (aliases.first && at(parser, TOKEN_NEWLINE))
            fail(parser, "trailing comma not allowed without surrounding parentheses");
        Span start = parser->token->span;
        append(&aliases, parse_rest_of_alias(parser, start, expect_name(parser)));
    } while (take(parser, TOKEN_COMMA) && !at(parser, TOKEN_CLOSE_PAREN));
    if (is_parenthesized)
        expect(parser, TOKEN_CLOSE_PAREN);
    return aliases.first;
}

static void parse_import_from(Parser *parser, Node *node) {
    while (at(parser, TOKEN_DOT) || at(parser, TOKEN_ELLIPSIS))
        node->level += advance(parser)->length;
    node->name = node->level > 0 && at(parser, TOKEN_IMPORT) ? "" : parse_module_name(parser);
    expect(parser, TOKEN_IMPORT);
    if (!take(parser, TOKEN_STAR))
        node->items = parse_imported_names(parser);
}

// Features that every Python 3 has, whether or not it is asked.
static bool is_standard_feature(const char *name) {
    static const char *const features[] = {"nested_scopes",    "generators",     "division",
                                           "absolute_import",  "with_statement", "print_function",
                                           "unicode_literals", "generator_stop"};
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (strcmp(name, features[i]) == 0)
            return true;
    return false;
}

// Future imports come before everything but the docstring.
static void note_future_import(Parser *parser, const Node *node) {
    if (node->kind != NODE_IMPORT_FROM || node->level > 0 ||
        strcmp(node->name, "__future__") != 0) {
        bool is_docstring = parser->future == FUTURE_AT_START && node_docstring(node);
        parser->future = is_docstring ? FUTURE_ALLOWED : FUTURE_TOO_LATE;
        return;
    }
    if (parser->future == FUTURE_TOO_LATE)
        fail_at(parser, node->span,
                "from __future__ imports must occur at the beginning of the file");
    if (!node->items)
        fail_at(parser, node->span, "future feature * is not defined");
    parser->future = FUTURE_ALLOWED;
    NODE_EACH (alias, node->items) {
        if (strcmp(alias->name, "annotations") == 0)
            parser->mode |= COMPILE_POSTPONED_ANNOTATIONS;
        else if (!is_standard_feature(alias->name))
            fail_at(parser, alias->span, "future feature %s is not defined", alias->name);
    }
}

// The rest

// Consumes `keyword` if it comes next, which makes `node` a statement of `kind`.
static bool begins(Parser *parser, Node *node, TokenKind keyword, NodeKind kind) {
    if (!take(parser, keyword))
        return false;
    node->kind = kind;
    return true;
}

static Node *parse_simple_statement(Parser *parser) {
    Node *node = new_node(parser, NODE_PASS, parser->token->span);
    if (begins(parser, node, TOKEN_RETURN, NODE_RETURN)) {
        node->value = at_expression(parser)
                          ? parse_tuple_of(parser, parse_star_expression)
                          : new_constant(parser, node->span, (Constant){CONSTANT_NONE});
    } else if (begins(parser, node, TOKEN_RAISE, NODE_RAISE)) {
        node->value = at_expression(parser) ? parse_expression(parser) : NULL;
        node->operand = node->value && take(parser, TOKEN_FROM) ? parse_expression(parser) : NULL;
    } else if (begins(parser, node, TOKEN_ASSERT, NODE_ASSERT)) {
        node->keeps_values = parser->mode & COMPILE_KEEPING_ASSERTED_VALUES;
        node->value = parse_expression(parser);
        node->operand = take(parser, TOKEN_COMMA) ? parse_expression(parser) : NULL;
    } else if (begins(parser, node, TOKEN_DEL, NODE_DELETE)) {
        node->target =
            as_target(parser, parse_tuple_of(parser, parse_star_expression), ACCESS_DELETE);
    } else if (begins(parser, node, TOKEN_GLOBAL, NODE_GLOBAL) ||
               begins(parser, node, TOKEN_NONLOCAL, NODE_NONLOCAL)) {
        node->items = parse_separated(parser, parse_bound_name, TOKEN_COMMA);
    } else if (begins(parser, node, TOKEN_IMPORT, NODE_IMPORT)) {
        node->items = parse_separated(parser, parse_module_alias, TOKEN_COMMA);
    } else if (begins(parser, node, TOKEN_FROM, NODE_IMPORT_FROM)) {
        parse_import_from(parser, node);
    } else if (!begins(parser, node, TOKEN_PASS, NODE_PASS) &&
               !begins(parser, node, TOKEN_BREAK, NODE_BREAK) &&
               !begins(parser, node, TOKEN_CONTINUE, NODE_CONTINUE)) {
        parse_assignment_or_expression(parser, node);
    }
    note_future_import(parser, finish(parser, node));
    bool is_left_out = (parser->mode & COMPILE_WITHOUT_ASSERTS && node->kind == NODE_ASSERT) ||
                       (parser->mode & COMPILE_WITHOUT_DOCSTRINGS && node_docstring(node));
    return is_left_out ? new_node(parser, NODE_PASS, node->span) : node;
}

Node *parse_simple_statements(Parser *parser) {
    NodeList statements = {0};
    do
        append(&statements, parse_simple_statement(parser));
    while (take(parser, TOKEN_SEMICOLON) && !at(parser, TOKEN_NEWLINE));
    expect(parser, TOKEN_NEWLINE);
    return statements.first;
}
