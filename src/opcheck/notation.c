#include "src/opcheck/notation.h"

#include <math.h>

#include "interp/base/buffer.h"
#include "interp/syntax/parser.h"

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\f';
}

bool notation_split(Arena *arena, const char *bytes, size_t size, ListLines *lines,
                    Diagnostic *diagnostic) {
    Cursor text;
    if (!source_open(arena, bytes, size, &text, diagnostic))
        return false;
    for (uint32_t number = 1; text.at < text.end; number++) {
        const char *start = text.at, *end = memchr(start, '\n', text.end - start);
        text.at = end + 1;
        // Joining lists with `cat` leaves their byte order marks in the middle.
        if (strncmp(start, "\xEF\xBB\xBF", 3) == 0)
            start += 3;
        while (is_space(*start))
            start++;
        while (end > start && is_space(end[-1]))
            end--;
        if (start < end && *start != '#')
            vec_push(lines, (ListLine){number, arena_text(arena, start, end - start)});
    }
    return true;
}

static Node *parse_value(Parser *parser);

static const char *parse_dotted_name(Parser *parser) {
    Buffer name = {0};
    do
        buffer_printf(&name, "%s%s", name.count ? "." : "", expect_name(parser));
    while (take(parser, TOKEN_DOT));
    const char *text = arena_text(parser->arena, buffer_text(&name), name.count);
    vec_free(&name);
    return text;
}

// Parses items up to `closer`, whose opener has been consumed.
static Node *parse_items(Parser *parser, NodeKind kind, TokenKind closer, Rule *rule) {
    Node *node = new_node(parser, kind, parser->previous);
    NodeList items = {0};
    while (!at(parser, closer) && !at(parser, TOKEN_END)) {
        append(&items, nested(parser, rule));
        if (!take(parser, TOKEN_COMMA))
            break;
    }
    expect(parser, closer);
    node->items = items.first;
    return node;
}

static Node *parse_parenthesized(Parser *parser, NodeKind kind, Rule *rule) {
    expect(parser, TOKEN_OPEN_PAREN);
    return parse_items(parser, kind, TOKEN_CLOSE_PAREN, rule);
}

static Node *parse_list(Parser *parser) {
    expect(parser, TOKEN_OPEN_BRACKET);
    return parse_items(parser, NODE_LIST, TOKEN_CLOSE_BRACKET, parse_value);
}

static Node *parse_name_as_string(Parser *parser) {
    Span start = parser->token->span;
    const char *name = parse_dotted_name(parser);
    return new_constant(parser, start, (Constant){CONSTANT_STR, .text = {name, strlen(name)}});
}

static bool is_constant(const Node *node, ConstantKind kind) {
    return node && node->kind == NODE_CONSTANT && node->constant->kind == kind;
}

static void check_tensor(Parser *parser, const Node *shape) {
    if (!shape || node_count(shape) != 2 || shape->kind != NODE_LIST ||
        !is_constant(shape->next, CONSTANT_STR)) {
        fail_at(parser, parser->previous, "a tensor is written Tensor([2, 3],\"float32\")");
        return;
    }
    NODE_EACH (size, shape->items)
        if (!is_constant(size, CONSTANT_INT))
            fail_at(parser, size->span, "a size must be a whole number from 0 to 2**63 - 1");
}

static Node *parse_object(Parser *parser, const char *name, Rule *rule, uint32_t count) {
    Node *node = parse_parenthesized(parser, strcmp(name, "slice") ? NODE_CALL : NODE_SLICE, rule);
    node->name = name;
    if (strcmp(name, "Tensor") == 0)
        check_tensor(parser, node->items);
    else if (node_count(node->items) != count)
        fail_at(parser, node->span, "%s takes %u argument%s", name, count, count > 1 ? "s" : "");
    return node;
}

static Node *parse_named(Parser *parser) {
    Span start = parser->token->span;
    const char *name = parse_dotted_name(parser);
#define IS(word) (strcmp(name, word) == 0)
    if (IS("list"))
        return parse_list(parser);
    if (IS("tuple"))
        return parse_parenthesized(parser, NODE_TUPLE, parse_value);
    if (IS("Tensor") || IS("complex") || IS("slice"))
        return parse_object(parser, name, parse_value, IS("slice") ? 3 : 2);
    if (IS("Dtype") || IS("VarType") || IS("type"))
        return parse_object(parser, name, parse_name_as_string, 1);
    if (IS("paddle.Size")) {
        expect(parser, TOKEN_OPEN_PAREN);
        Node *sizes = parse_list(parser);
        expect(parser, TOKEN_CLOSE_PAREN);
        return sizes;
    }
    Constant constant = {CONSTANT_FLOAT, .real = IS("inf") || IS("math.inf") ? INFINITY : NAN};
    if (IS("Ellipsis"))
        constant = (Constant){CONSTANT_ELLIPSIS};
    else if (isnan(constant.real) && !IS("nan") && !IS("math.nan"))
        fail_at(parser, start, "'%.60s' is not a value that a recorded call can have", name);
#undef IS
    return new_constant(parser, start, constant);
}

static Node *parse_negation(Parser *parser) {
    Span start = advance(parser)->span;
    Node *number = nested(parser, parse_value);
    if (!is_constant(number, CONSTANT_INT) && !is_constant(number, CONSTANT_BIG_INT) &&
        !is_constant(number, CONSTANT_FLOAT))
        fail_at(parser, start, "only a number can have a minus sign");
    return new_wrapper(parser, NODE_UNARY, start, number);
}

static Node *parse_value(Parser *parser) {
    Span start = parser->token->span;
    switch (parser->token->kind) {
    case TOKEN_NAME: return parse_named(parser);
    case TOKEN_MINUS: return parse_negation(parser);
    case TOKEN_OPEN_BRACKET: return parse_list(parser);
    case TOKEN_NUMBER:
    case TOKEN_NONE:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_ELLIPSIS: return parse_atom(parser);
    case TOKEN_STRING: {
        Node *string = parse_strings(parser);
        if (!is_constant(string, CONSTANT_STR))
            fail_at(parser, start, "a string must be a plain one");
        return string;
    }
    default: fail(parser, "expected a value"); return new_node(parser, NODE_PASS, start);
    }
}

static Node *parse_call(Parser *parser) {
    Node *call = new_node(parser, NODE_CALL, parser->token->span);
    if (!at_word(parser, "paddle") || !at_pair(parser, TOKEN_NAME, TOKEN_DOT))
        fail(parser, "expected a call such as paddle.add(...)");
    call->name = parse_dotted_name(parser);
    expect(parser, TOKEN_OPEN_PAREN);
    NodeList items = {0}, keywords = {0};
    Table seen = {0};
    while (!at(parser, TOKEN_CLOSE_PAREN) && !at(parser, TOKEN_END)) {
        if (at_pair(parser, TOKEN_NAME, TOKEN_ASSIGN)) {
            append(&keywords, parse_keyword(parser, &seen, "keyword argument repeated"));
            keywords.last->value = parse_value(parser);
        } else {
            if (keywords.first)
                fail(parser, "positional argument follows keyword argument");
            append(&items, parse_value(parser));
        }
        if (!take(parser, TOKEN_COMMA))
            break;
    }
    expect(parser, TOKEN_CLOSE_PAREN);
    if (!take(parser, TOKEN_NEWLINE))
        fail(parser, "the line goes on after the call");
    call->items = items.first;
    call->keywords = keywords.first;
    return call;
}

const Node *notation_parse(Arena *arena, const char *line, size_t size, Diagnostic *diagnostic) {
    Cursor text;
    if (!source_open(arena, line, size, &text, diagnostic))
        return NULL;
    Parser parser = {.arena = arena, .diagnostic = diagnostic, .previous = {1, 0, 1, 0}};
    const Node *call = parse_text(&parser, text, false, parse_call);
    return diagnosed(diagnostic) ? NULL : call;
}
