#include "interp/syntax/parser.h"

#include <utf8proc.h>

#include "interp/base/limits.h"

static const Token end_after_failure = {.kind = TOKEN_END, .text = ""};

void refuse(Parser *parser, DiagnosticKind kind, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnose_list(parser->diagnostic, kind, span, format, arguments);
    va_end(arguments);
    parser->token = &end_after_failure;
}

void fail_unexpected(Parser *parser) {
    Span span = parser->token->span;
    if (at(parser, TOKEN_INDENT))
        refuse(parser, DIAGNOSTIC_INDENTATION, span, "unexpected indent");
    else
        fail(parser, "invalid syntax");
}

bool at_word(const Parser *parser, const char *word) {
    return at(parser, TOKEN_NAME) && parser->token->length == strlen(word) &&
           memcmp(parser->token->text, word, parser->token->length) == 0;
}

void expect(Parser *parser, TokenKind kind) {
    if (take(parser, kind))
        return;
    if (bracket_step(kind) < 0 && at_expression(parser))
        fail_at(parser, parser->previous, "invalid syntax. Perhaps you forgot a comma?");
    else if (token_spellings[kind] && at(parser, TOKEN_NEWLINE))
        fail(parser, "expected '%s'", token_spellings[kind]);
    else
        fail_unexpected(parser);
}

const char *expect_name(Parser *parser) {
    const Token *token = parser->token;
    expect(parser, TOKEN_NAME);
    if (token->length == token->span.end_column - token->span.column || token->kind != TOKEN_NAME)
        return arena_text(parser->arena, token->text, token->length);

    // Names outside ASCII are compared in normal form KC.
    uint8_t *normal;
    utf8proc_ssize_t length = utf8proc_map((const uint8_t *)token->text, token->length, &normal,
                                           UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
    if (length < 0) {
        fail_at(parser, token->span, "invalid name: %s", utf8proc_errmsg(length));
        return "";
    }
    const char *name = arena_text(parser->arena, (const char *)normal, length);
    free(normal);
    return name;
}

Node *nested(Parser *parser, Rule *rule) {
    if (parser->depth > LIMIT_SYNTAX_DEPTH) {
        fail(parser, "too many levels of nesting (the limit is %d)", LIMIT_SYNTAX_DEPTH);
        return new_node(parser, NODE_PASS, parser->previous);
    }
    parser->depth++;
    Node *node = rule(parser);
    parser->depth--;
    return node;
}

Node *finish(const Parser *parser, Node *node) {
    node->span.end_line = parser->previous.end_line;
    node->span.end_column = parser->previous.end_column;
    return node;
}

Node *new_node(Parser *parser, NodeKind kind, Span start) {
    Node *node = arena_alloc(parser->arena, sizeof *node);
    node->kind = kind;
    node->span = start;
    return finish(parser, node);
}

Node *new_wrapper(Parser *parser, NodeKind kind, Span start, Node *value) {
    Node *node = new_node(parser, kind, start);
    node->value = value;
    return node;
}

Node *new_constant(Parser *parser, Span start, Constant constant) {
    Node *node = new_node(parser, NODE_CONSTANT, start);
    node->constant = arena_copy(parser->arena, &constant, sizeof constant);
    return node;
}

// `node` may head a chain of its own.
void append(NodeList *list, Node *node) {
    *(list->last ? &list->last->next : &list->first) = node;
    for (; node; node = node->next)
        list->last = node;
}

Node *parse_separated(Parser *parser, Rule *rule, TokenKind separator) {
    NodeList list = {0};
    do
        append(&list, rule(parser));
    while (take(parser, separator));
    return list.first;
}

Node *parse_joined(Parser *parser, NodeKind kind, TokenKind separator, Rule *rule) {
    Span start = parser->token->span;
    Node *operands = parse_separated(parser, rule, separator);
    if (!operands->next)
        return operands;
    Node *node = new_node(parser, kind, start);
    node->items = operands;
    return node;
}

Node *parse_text(Parser *parser, Cursor text, bool bracketed, Rule *rule) {
    const Token *resume = parser->token;
    Span previous = parser->previous;
    Tokens tokens = {0};
    bool tokenized = tokenize(text, bracketed, &tokens, parser->diagnostic);
    parser->token = tokenized ? tokens.items : &end_after_failure;
    Node *node = rule(parser);
    expect(parser, TOKEN_END);
    parser->token = diagnosed(parser->diagnostic) ? &end_after_failure : resume;
    parser->previous = previous;
    vec_free(&tokens);
    return node;
}

static Node *parse_evaluated(Parser *parser) {
    Span start = parser->token->span;
    Node *node = new_wrapper(parser, NODE_RETURN, start, parse_tuple_of(parser, parse_expression));
    node->is_implicit = true;
    take(parser, TOKEN_NEWLINE);
    return node;
}

Node *parse_source(Arena *arena, const char *source, size_t size, CompileMode mode,
                   Diagnostic *diagnostic) {
    bool is_expression = mode & COMPILE_EXPRESSION;
    Cursor text;
    if (!source_open(arena, source, size, &text, diagnostic))
        return NULL;
    if (is_expression)
        cursor_skip(&text, strspn(text.at, " \t"));
    Span start = {1, 0, 1, 0};
    Parser parser = {.arena = arena, .diagnostic = diagnostic, .previous = start, .mode = mode};
    Node *module = new_node(&parser, NODE_MODULE, start);
    module->name = "<module>";
    module->body =
        parse_text(&parser, text, false, is_expression ? parse_evaluated : parse_statements);
    module->postpones_annotations = parser.mode & COMPILE_POSTPONED_ANNOTATIONS;
    return diagnosed(diagnostic) ? NULL : module;
}
