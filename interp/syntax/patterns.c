// The patterns of a `match` statement. They nest only within brackets, which the lexer bounds.
#include "interp/syntax/parser.h"

static Node *parse_pattern(Parser *parser);

// A name to bind, or NULL for the wildcard.
static Node *parse_capture(Parser *parser) {
    if (!at_word(parser, "_"))
        return parse_bound_name(parser);
    advance(parser);
    return NULL;
}

static Node *parse_required_capture(Parser *parser) {
    if (at_word(parser, "_"))
        fail(parser, "cannot use '_' as a target");
    return parse_bound_name(parser);
}

static Node *parse_dotted_name(Parser *parser) {
    Node *node = parse_atom(parser);
    while (take(parser, TOKEN_DOT)) {
        const char *name = expect_name(parser);
        node = new_wrapper(parser, NODE_ATTRIBUTE, node->span, node);
        node->name = name;
    }
    return node;
}

static bool is_imaginary(const Node *node) {
    return node->constant && node->constant->kind == CONSTANT_IMAGINARY;
}

// number_pattern = "-"? number | "-"? real ("+" | "-") imaginary
static Node *parse_number_pattern(Parser *parser) {
    Span start = parser->token->span;
    bool is_negative = take(parser, TOKEN_MINUS);
    Node *first = parse_number(parser);
    Node *node = is_negative ? new_unary(parser, start, UNARY_NEGATIVE, first) : first;
    if (!at(parser, TOKEN_PLUS) && !at(parser, TOKEN_MINUS))
        return node;
    if (is_imaginary(first))
        fail_at(parser, first->span, "real number required in complex literal");
    node = new_wrapper(parser, NODE_BINARY, start, node);
    node->binary = binary_op_of(advance(parser)->kind);
    node->operand = at(parser, TOKEN_NUMBER) ? parse_number(parser) : NULL;
    if (!node->operand || !is_imaginary(node->operand))
        fail_at(parser, parser->previous, "imaginary number required in complex literal");
    return finish(parser, node);
}

// value = number_pattern | strings | "None" | "True" | "False" | name ("." name)+
static Node *parse_value(Parser *parser) {
    if (at_pair(parser, TOKEN_NAME, TOKEN_DOT))
        return parse_dotted_name(parser);
    if (at(parser, TOKEN_NAME) || at(parser, TOKEN_ELLIPSIS) || bracket_step(parser->token->kind))
        fail_unexpected(parser);
    if (at(parser, TOKEN_NUMBER) || at_pair(parser, TOKEN_MINUS, TOKEN_NUMBER))
        return parse_number_pattern(parser);
    Node *node = parse_atom(parser);
    if (node->kind != NODE_CONSTANT)
        fail_at(parser, node->span, "patterns may only match literals and attribute lookups");
    return node;
}

static Node *parse_sequence_item(Parser *parser) {
    if (!at(parser, TOKEN_STAR))
        return parse_pattern(parser);
    Node *star = new_node(parser, NODE_PATTERN_STAR, advance(parser)->span);
    star->target = parse_capture(parser);
    return finish(parser, star);
}

// Parses items up to `closer`. Outside square brackets, one item with no comma is no sequence.
static Node *parse_sequence(Parser *parser, Span start, TokenKind closer) {
    NodeList items = {0};
    bool has_comma = true;
    while (has_comma && !at(parser, closer) && !at(parser, TOKEN_IF)) {
        append(&items, parse_sequence_item(parser));
        has_comma = take(parser, TOKEN_COMMA);
    }
    if (closer != TOKEN_COLON)
        expect(parser, closer);
    else if (!items.first)
        fail_unexpected(parser);
    if (items.first && !items.first->next && !has_comma && closer != TOKEN_CLOSE_BRACKET) {
        if (items.first->kind == NODE_PATTERN_STAR)
            fail_at(parser, items.first->span, "cannot use a starred pattern here");
        return items.first;
    }
    Node *node = new_node(parser, NODE_PATTERN_SEQUENCE, start);
    node->items = items.first;
    return node;
}

// mapping = "{" (value ":" pattern ",")* ("**" name)? "}"
static Node *parse_mapping(Parser *parser) {
    Node *node = new_node(parser, NODE_PATTERN_MAPPING, advance(parser)->span);
    NodeList pairs = {0};
    while (!at(parser, TOKEN_CLOSE_BRACE) && !node->target) {
        if (take(parser, TOKEN_DOUBLE_STAR)) {
            node->target = parse_required_capture(parser);
        } else {
            Node *key = parse_value(parser);
            append(&pairs, new_wrapper(parser, NODE_PAIR, key->span, key));
            expect(parser, TOKEN_COLON);
            pairs.last->operand = parse_pattern(parser);
        }
        if (!take(parser, TOKEN_COMMA))
            break;
    }
    expect(parser, TOKEN_CLOSE_BRACE);
    node->items = pairs.first;
    return finish(parser, node);
}

// class = dotted_name "(" (pattern ",")* (name "=" pattern ",")* ")"
static Node *parse_class_pattern(Parser *parser, Node *class) {
    NodeList items = {0}, keywords = {0};
    Table seen = {0};
    while (!at(parser, TOKEN_CLOSE_PAREN)) {
        if (at_pair(parser, TOKEN_NAME, TOKEN_ASSIGN)) {
            Node *keyword =
                parse_keyword(parser, &seen, "attribute name repeated in class pattern");
            keyword->value = parse_pattern(parser);
            append(&keywords, keyword);
        } else if (keywords.first) {
            fail(parser, "positional patterns follow keyword patterns");
        } else {
            append(&items, parse_pattern(parser));
        }
        if (!take(parser, TOKEN_COMMA))
            break;
    }
    expect(parser, TOKEN_CLOSE_PAREN);
    Node *node = new_wrapper(parser, NODE_PATTERN_CLASS, class->span, class);
    node->items = items.first;
    node->keywords = keywords.first;
    return node;
}

static Node *parse_closed_pattern(Parser *parser) {
    Span start = parser->token->span;
    if (take(parser, TOKEN_OPEN_PAREN))
        return parse_sequence(parser, start, TOKEN_CLOSE_PAREN);
    if (take(parser, TOKEN_OPEN_BRACKET))
        return parse_sequence(parser, start, TOKEN_CLOSE_BRACKET);
    if (at(parser, TOKEN_OPEN_BRACE))
        return parse_mapping(parser);
    if (at_pair(parser, TOKEN_NAME, TOKEN_DOT) || at_pair(parser, TOKEN_NAME, TOKEN_OPEN_PAREN)) {
        Node *name = parse_dotted_name(parser);
        return take(parser, TOKEN_OPEN_PAREN) ? parse_class_pattern(parser, name) : name;
    }
    if (!at(parser, TOKEN_NAME))
        return parse_value(parser);
    Node *node = new_node(parser, NODE_PATTERN_AS, start);
    node->target = parse_capture(parser);
    return finish(parser, node);
}

// pattern = closed_pattern ("|" closed_pattern)* ("as" name)?
static Node *parse_pattern(Parser *parser) {
    Span start = parser->token->span;
    Node *node = parse_joined(parser, NODE_PATTERN_OR, TOKEN_BAR, parse_closed_pattern);
    if (!take(parser, TOKEN_AS))
        return node;
    node = new_wrapper(parser, NODE_PATTERN_AS, start, node);
    node->target = parse_required_capture(parser);
    return finish(parser, node);
}

Node *parse_case_pattern(Parser *parser) {
    return parse_sequence(parser, parser->token->span, TOKEN_COLON);
}
