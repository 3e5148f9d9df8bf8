// Blocks, and the statements that have them.
#include "interp/syntax/parser.h"

// Parses ":" NEWLINE INDENT rule DEDENT. `keyword` began the line, and is named if there is no
// block.
static Node *parse_indented(Parser *parser, const Token *keyword, Rule *rule) {
    expect(parser, TOKEN_COLON);
    expect(parser, TOKEN_NEWLINE);
    if (!take(parser, TOKEN_INDENT))
        refuse(parser, DIAGNOSTIC_INDENTATION, parser->token->span,
               "expected an indented block after '%.*s' statement on line %u", (int)keyword->length,
               keyword->text, keyword->span.line);
    Node *body = nested(parser, rule);
    expect(parser, TOKEN_DEDENT);
    return body;
}

static Node *parse_block(Parser *parser, const Token *keyword) {
    parser->future = FUTURE_TOO_LATE;
    if (at_pair(parser, TOKEN_COLON, TOKEN_NEWLINE))
        return parse_indented(parser, keyword, parse_statements);
    expect(parser, TOKEN_COLON);
    return parse_simple_statements(parser);
}

// Ends the span of `node` at its colon, and parses its body.
static Node *parse_body(Parser *parser, const Token *keyword, Node *node) {
    finish(parser, node);
    node->body = parse_block(parser, keyword);
    return node;
}

// The block after `keyword`, or NULL if that does not come next.
static Node *parse_optional_block(Parser *parser, TokenKind keyword) {
    return at(parser, keyword) ? parse_block(parser, advance(parser)) : NULL;
}

// Branches and loops

// Parses an `if`, `elif` or `while` with its condition and its first block.
static Node *parse_guarded_block(Parser *parser, NodeKind kind) {
    const Token *keyword = advance(parser);
    Node *node = new_wrapper(parser, kind, keyword->span, parse_named_expression(parser));
    if (at(parser, TOKEN_ASSIGN))
        fail(parser, "invalid syntax. Maybe you meant '==' or ':=' instead of '='?");
    return parse_body(parser, keyword, node);
}

static Node *parse_if(Parser *parser) {
    Node *first = parse_guarded_block(parser, NODE_IF);
    Node *last = first;
    for (; at(parser, TOKEN_ELIF); last = last->otherwise)
        last->otherwise = parse_guarded_block(parser, NODE_IF);
    last->otherwise = parse_optional_block(parser, TOKEN_ELSE);
    return first;
}

static Node *parse_while(Parser *parser) {
    Node *node = parse_guarded_block(parser, NODE_WHILE);
    node->otherwise = parse_optional_block(parser, TOKEN_ELSE);
    return node;
}

static Node *parse_for(Parser *parser) {
    const Token *keyword = advance(parser);
    Node *node = new_node(parser, NODE_FOR, keyword->span);
    node->target = as_target(parser, parse_tuple_of(parser, parse_star_target), ACCESS_STORE);
    expect(parser, TOKEN_IN);
    node->value = parse_tuple_of(parser, parse_star_expression);
    parse_body(parser, keyword, node);
    node->otherwise = parse_optional_block(parser, TOKEN_ELSE);
    return node;
}

// try and with

static Node *parse_handler(Parser *parser) {
    const Token *keyword = advance(parser);
    Node *node = new_node(parser, NODE_HANDLER, keyword->span);
    node->is_starred = take(parser, TOKEN_STAR);
    if (node->is_starred || at_expression(parser)) {
        node->value = parse_expression(parser);
        if (at(parser, TOKEN_COMMA))
            fail_at(parser, node->value->span, "multiple exception types must be parenthesized");
        node->target = take(parser, TOKEN_AS) ? parse_bound_name(parser) : NULL;
    }
    parse_body(parser, keyword, node);
    if (!node->value && at(parser, TOKEN_EXCEPT))
        fail_at(parser, node->span, "default 'except:' must be last");
    return node;
}

static Node *parse_try(Parser *parser) {
    const Token *keyword = advance(parser);
    Node *node = parse_body(parser, keyword, new_node(parser, NODE_TRY, keyword->span));
    if (!at(parser, TOKEN_EXCEPT) && !at(parser, TOKEN_FINALLY))
        fail(parser, "expected 'except' or 'finally' block");
    NodeList handlers = {0};
    while (at(parser, TOKEN_EXCEPT)) {
        append(&handlers, parse_handler(parser));
        if (handlers.last->is_starred != handlers.first->is_starred)
            fail_at(parser, handlers.last->span,
                    "cannot have both 'except' and 'except*' on the same 'try'");
    }
    node->items = handlers.first;
    node->otherwise = parse_optional_block(parser, TOKEN_ELSE);
    if (!at(parser, TOKEN_FINALLY))
        return node;
    Node *outer = new_node(parser, NODE_FINALLY, node->span);
    outer->span = node->span;
    outer->body = node->items ? node : node->body;
    outer->otherwise = parse_optional_block(parser, TOKEN_FINALLY);
    return outer;
}

// Whether a parenthesis after `with` encloses all the managers, rather than starting an expression.
static bool at_parenthesized_managers(const Parser *parser) {
    if (!at(parser, TOKEN_OPEN_PAREN) || at_pair(parser, TOKEN_OPEN_PAREN, TOKEN_CLOSE_PAREN))
        return false;
    bool is_expression = false;
    const Token *token = parser->token + 1;
    for (int depth = 1; depth > 0; depth += bracket_step(token++->kind)) {
        if (depth > 1)
            continue;
        if (token->kind == TOKEN_AS)
            return true;
        bool starts_item = token[-1].kind == TOKEN_COMMA || token[-1].kind == TOKEN_OPEN_PAREN;
        is_expression |= token->kind == TOKEN_FOR || token->kind == TOKEN_WALRUS ||
                         token->kind == TOKEN_YIELD || (token->kind == TOKEN_STAR && starts_item);
    }
    return !is_expression && token->kind == TOKEN_COLON;
}

// Returns a WITH for each manager, each being the body of the one before.
static Node *parse_managers(Parser *parser) {
    Node *manager = parse_expression(parser);
    Node *node = new_wrapper(parser, NODE_WITH, manager->span, manager);
    if (take(parser, TOKEN_AS))
        node->target = as_target(parser, parse_star_target(parser), ACCESS_STORE);
    if (take(parser, TOKEN_COMMA) && !at(parser, TOKEN_CLOSE_PAREN))
        node->body = nested(parser, parse_managers);
    return node;
}

static Node *parse_with(Parser *parser) {
    const Token *keyword = advance(parser);
    bool is_parenthesized = at_parenthesized_managers(parser) && advance(parser);
    Node *outermost = parse_managers(parser);
    if (is_parenthesized)
        expect(parser, TOKEN_CLOSE_PAREN);
    Node *innermost = outermost;
    while (innermost->body)
        innermost = innermost->body;
    innermost->body = parse_block(parser, keyword);
    return outermost;
}

// match

// `match` is a keyword only on a line that ends with a colon, as no simple statement does. Without
// the colon, a name or a literal after it still shows what was meant.
static bool at_match(const Parser *parser) {
    if (!at_word(parser, "match"))
        return false;
    const Token *token = parser->token + 1;
    if (token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING)
        return true;
    while (token->kind != TOKEN_NEWLINE)
        token++;
    return token[-1].kind == TOKEN_COLON;
}

static Node *parse_cases(Parser *parser) {
    NodeList cases = {0};
    do {
        if (!at_word(parser, "case"))
            fail(parser, "expected 'case'");
        const Token *keyword = advance(parser);
        Node *node = new_wrapper(parser, NODE_CASE, keyword->span, parse_case_pattern(parser));
        node->operand = take(parser, TOKEN_IF) ? parse_named_expression(parser) : NULL;
        append(&cases, parse_body(parser, keyword, node));
    } while (!at(parser, TOKEN_DEDENT) && !at(parser, TOKEN_END));
    return cases.first;
}

static Node *parse_match(Parser *parser) {
    const Token *keyword = advance(parser);
    Node *subject = parse_tuple_of(parser, parse_star_named_expression);
    Node *node = new_wrapper(parser, NODE_MATCH, keyword->span, subject);
    node->items = parse_indented(parser, keyword, parse_cases);
    return node;
}

// def and class

static Node *parse_definition(Parser *parser) {
    NodeList decorators = {0};
    while (take(parser, TOKEN_AT)) {
        append(&decorators, parse_named_expression(parser));
        expect(parser, TOKEN_NEWLINE);
    }
    bool is_async = at_pair(parser, TOKEN_ASYNC, TOKEN_DEF) && advance(parser);
    if (!at(parser, TOKEN_DEF) && !at(parser, TOKEN_CLASS))
        fail_unexpected(parser);
    const Token *keyword = advance(parser);
    NodeKind kind = keyword->kind == TOKEN_DEF ? NODE_FUNCTION : NODE_CLASS;
    Node *node = new_wrapper(parser, kind, keyword->span, decorators.first);
    node->target = parse_bound_name(parser);
    node->name = node->target->name;
    node->is_async = is_async;
    if (kind == NODE_FUNCTION) {
        if (!take(parser, TOKEN_OPEN_PAREN))
            fail(parser, "expected '('");
        node->items = parse_parameters(parser, TOKEN_CLOSE_PAREN);
        node->operand =
            take(parser, TOKEN_ARROW) ? parse_annotation(parser, parse_expression) : NULL;
    } else if (at(parser, TOKEN_OPEN_PAREN)) {
        parse_arguments(parser, node);
    }
    return parse_body(parser, keyword, node);
}

static Node *parse_async(Parser *parser) {
    bool is_loop = at_pair(parser, TOKEN_ASYNC, TOKEN_FOR);
    if (!is_loop && !at_pair(parser, TOKEN_ASYNC, TOKEN_WITH))
        return parse_definition(parser);
    advance(parser);
    Node *node = is_loop ? parse_for(parser) : parse_with(parser);
    node->is_async = true;
    return node;
}

static Node *parse_statement(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_ASYNC: return parse_async(parser);
    case TOKEN_IF: return parse_if(parser);
    case TOKEN_WHILE: return parse_while(parser);
    case TOKEN_FOR: return parse_for(parser);
    case TOKEN_TRY: return parse_try(parser);
    case TOKEN_WITH: return parse_with(parser);
    case TOKEN_AT:
    case TOKEN_DEF:
    case TOKEN_CLASS: return parse_definition(parser);
    default: return at_match(parser) ? parse_match(parser) : parse_simple_statements(parser);
    }
}

Node *parse_statements(Parser *parser) {
    NodeList statements = {0};
    while (!at(parser, TOKEN_DEDENT) && !at(parser, TOKEN_END))
        append(&statements, parse_statement(parser));
    return statements.first;
}
