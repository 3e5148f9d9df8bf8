// What the parts of the parser share. It descends recursively, with a function for each rule of the
// grammar, and never backtracks.
//
// After the first error the parser sees only the END token. So every loop stops and every rule
// still returns a node, and no caller has to test for failure; the tree is then thrown away.
#pragma once

#include "interp/syntax/ast.h"
#include "interp/syntax/lexer.h"
#include "interp/syntax/table.h"

typedef struct {
    Arena *arena;
    Diagnostic *diagnostic;
    const Token *token; // the next one
    Span previous;      // of the last token consumed
    int depth;
    enum { FUTURE_AT_START, FUTURE_ALLOWED, FUTURE_TOO_LATE } future; // for `from __future__`
    CompileMode mode;
} Parser;

// A chain under construction. All zeroes is the empty list.
typedef struct {
    Node *first, *last;
} NodeList;

typedef Node *Rule(Parser *parser);

static inline bool at(const Parser *parser, TokenKind kind) {
    return parser->token->kind == kind;
}

// Whether the next two tokens are of these kinds.
static inline bool at_pair(const Parser *parser, TokenKind first, TokenKind second) {
    return at(parser, first) && parser->token[1].kind == second;
}

// Consumes the next token, unless it is END, and returns it.
static inline const Token *advance(Parser *parser) {
    parser->previous = parser->token->span;
    return at(parser, TOKEN_END) ? parser->token : parser->token++;
}

static inline bool take(Parser *parser, TokenKind kind) {
    return at(parser, kind) && advance(parser);
}

// parser.c: tokens, errors and nodes

// Whether the next token is the name `word`, which is how soft keywords are found.
bool at_word(const Parser *parser, const char *word);
void expect(Parser *parser, TokenKind kind);
const char *expect_name(Parser *parser);

void refuse(Parser *parser, DiagnosticKind kind, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
#define fail_at(parser, ...) refuse(parser, DIAGNOSTIC_SYNTAX, __VA_ARGS__)
#define fail(parser, ...) fail_at(parser, (parser)->token->span, __VA_ARGS__)
// Reports that the next token has no place here.
void fail_unexpected(Parser *parser);

// Applies `rule` one level deeper. Any recursion that consumes no bracket goes through here.
Node *nested(Parser *parser, Rule *rule);
// Applies `rule` to all of `text`.
Node *parse_text(Parser *parser, Cursor text, bool bracketed, Rule *rule);

// A node whose span runs from `start` to the last token consumed.
Node *new_node(Parser *parser, NodeKind kind, Span start);
Node *new_wrapper(Parser *parser, NodeKind kind, Span start, Node *value);
Node *new_constant(Parser *parser, Span start, Constant constant);
// Extends the node's span to the last token consumed.
Node *finish(const Parser *parser, Node *node);
void append(NodeList *list, Node *node);
// One or more of `rule`, with `separator` between them.
Node *parse_separated(Parser *parser, Rule *rule, TokenKind separator);
// The same, as the items of a node of `kind` if there are several.
Node *parse_joined(Parser *parser, NodeKind kind, TokenKind separator, Rule *rule);

// targets.c: what may be assigned to

// What a message calls this kind of expression.
const char *describe(const Node *node);
// Checks that `node` can be stored to or deleted, marks its names, and returns it.
Node *as_target(Parser *parser, Node *node, Access access);
Node *parse_bound_name(Parser *parser);
// Parses `name =` into a KEYWORD that has no value yet. A name already in `seen` draws `complaint`.
Node *parse_keyword(Parser *parser, Table *seen, const char *complaint);

// literals.c
Node *parse_number(Parser *parser);
Node *parse_strings(Parser *parser);

// expressions.c
bool at_expression(const Parser *parser);
BinaryOp binary_op_of(TokenKind kind);
Node *new_unary(Parser *parser, Span start, UnaryOp op, Node *value);
Node *parse_atom(Parser *parser);
Node *parse_factor(Parser *parser);
Node *parse_expression(Parser *parser);
Node *parse_named_expression(Parser *parser);
Node *parse_star_expression(Parser *parser);
Node *parse_star_named_expression(Parser *parser);
Node *parse_star_target(Parser *parser);
// One of `rule`, or a tuple of them if there is a comma.
Node *parse_tuple_of(Parser *parser, Rule *rule);
Node *parse_yield_or_tuple(Parser *parser);
// What stands between parentheses: a yield, a tuple, a generator or one expression.
Node *parse_group(Parser *parser);
// Parses "(...)" into the items and keywords of a call or a class.
void parse_arguments(Parser *parser, Node *call);

// parameters.c
// Stops at `closer`, which is ")" for a function and ":" for a lambda.
Node *parse_parameters(Parser *parser, TokenKind closer);
Node *parse_annotation(Parser *parser, Rule *rule);

// patterns.c
Node *parse_case_pattern(Parser *parser);

// simple_statements.c: a line of them, as a list
Node *parse_simple_statements(Parser *parser);

// statements.c: up to the end of the block, as a list
Node *parse_statements(Parser *parser);
