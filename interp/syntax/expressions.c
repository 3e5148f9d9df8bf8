// Expressions, from the tightest binding to the loosest.
#include "interp/syntax/parser.h"

static Node *parse_disjunction(Parser *parser);
static Node *parse_bitwise_or(Parser *parser);
static Node *parse_slice(Parser *parser);

bool at_expression(const Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_NAME:
    case TOKEN_NUMBER:
    case TOKEN_STRING:
    case TOKEN_NONE:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_ELLIPSIS:
    case TOKEN_LAMBDA:
    case TOKEN_NOT:
    case TOKEN_AWAIT:
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_TILDE:
    case TOKEN_STAR: return true;
    default: return bracket_step(parser->token->kind) > 0;
    }
}

static Node *implicit_none(Parser *parser) {
    return new_constant(parser, parser->previous, (Constant){CONSTANT_NONE});
}

// Consumes a prefix such as "*", and wraps what `rule` finds after it.
static Node *parse_prefixed(Parser *parser, NodeKind kind, Rule *rule) {
    Span start = advance(parser)->span;
    return new_wrapper(parser, kind, start, nested(parser, rule));
}

// Displays and comprehensions

// Returns `first`, chained to the items that follow it. A comma may come last.
static Node *parse_more_items(Parser *parser, Node *first, Rule *rule) {
    NodeList items = {first, first};
    while (take(parser, TOKEN_COMMA) && (at_expression(parser) || at(parser, TOKEN_DOUBLE_STAR) ||
                                         (rule == parse_slice && at(parser, TOKEN_COLON))))
        append(&items, rule(parser));
    return first;
}

static Node *new_tuple(Parser *parser, Span start, Node *items) {
    Node *tuple = new_node(parser, NODE_TUPLE, start);
    tuple->items = items;
    NODE_EACH (item, items)
        if (!item->constant)
            return tuple;
    Constant *values = arena_alloc(parser->arena, (node_count(items) + 1) * sizeof *values);
    size_t count = 0;
    NODE_EACH (item, items)
        values[1 + count++] = *item->constant;
    values[0] = (Constant){CONSTANT_TUPLE, .tuple = {values + 1, count}};
    tuple->constant = values;
    return tuple;
}

static Node *parse_rest_of_tuple(Parser *parser, Span start, Node *first, Rule *rule) {
    if (!at(parser, TOKEN_COMMA))
        return first;
    return new_tuple(parser, start, parse_more_items(parser, first, rule));
}

Node *parse_tuple_of(Parser *parser, Rule *rule) {
    Span start = parser->token->span;
    return parse_rest_of_tuple(parser, start, rule(parser), rule);
}

static bool at_clause(const Parser *parser) {
    return at(parser, TOKEN_FOR) || at_pair(parser, TOKEN_ASYNC, TOKEN_FOR);
}

// clauses = ("async"? "for" targets "in" disjunction ("if" disjunction)*)+
static Node *parse_clauses(Parser *parser) {
    bool is_async = take(parser, TOKEN_ASYNC);
    Node *clause = new_node(parser, NODE_CLAUSE, advance(parser)->span);
    clause->is_async = is_async;
    clause->target = as_target(parser, parse_tuple_of(parser, parse_star_target), ACCESS_STORE);
    expect(parser, TOKEN_IN);
    clause->value = parse_disjunction(parser);
    if (take(parser, TOKEN_IF))
        clause->items = parse_separated(parser, parse_disjunction, TOKEN_IF);
    if (at_clause(parser))
        clause->next = nested(parser, parse_clauses);
    return clause;
}

static Node *parse_comprehension(Parser *parser, NodeKind collection, Node *element) {
    if (element->kind == NODE_STARRED || element->kind == NODE_DOUBLE_STARRED)
        fail_at(parser, element->span, "%s unpacking cannot be used in comprehension",
                element->kind == NODE_STARRED ? "iterable" : "dict");
    Node *node = new_node(parser, NODE_COMPREHENSION, element->span);
    node->collection = collection;
    node->name = collection == NODE_LIST   ? "<listcomp>"
                 : collection == NODE_SET  ? "<setcomp>"
                 : collection == NODE_DICT ? "<dictcomp>"
                                           : "<genexpr>";
    node->body = element;
    node->items = parse_clauses(parser);
    return finish(parser, node);
}

static Node *parse_rest_of_display(Parser *parser, NodeKind kind, Node *first, Rule *rule) {
    if (at_clause(parser))
        return parse_comprehension(parser, kind, first);
    Node *node = new_node(parser, kind, first->span);
    node->items = parse_more_items(parser, first, rule);
    if (at_clause(parser))
        fail_at(parser, first->span, "did you forget parentheses around the comprehension target?");
    return node;
}

Node *parse_group(Parser *parser) {
    Span start = parser->token->span;
    if (at(parser, TOKEN_CLOSE_PAREN))
        return new_tuple(parser, start, NULL);
    if (at(parser, TOKEN_YIELD))
        return parse_yield_or_tuple(parser);
    Node *first = parse_star_named_expression(parser);
    if (at_clause(parser))
        return parse_comprehension(parser, NODE_YIELD, first);
    if (first->kind == NODE_STARRED && !at(parser, TOKEN_COMMA))
        fail_at(parser, first->span, "cannot use starred expression here");
    return parse_rest_of_tuple(parser, start, first, parse_star_named_expression);
}

static Node *parse_list(Parser *parser) {
    if (at(parser, TOKEN_CLOSE_BRACKET))
        return new_node(parser, NODE_LIST, parser->previous);
    Rule *item = parse_star_named_expression;
    return parse_rest_of_display(parser, NODE_LIST, item(parser), item);
}

static Node *parse_rest_of_pair(Parser *parser, Node *key) {
    if (!take(parser, TOKEN_COLON))
        fail_at(parser, key->span, "':' expected after dictionary key");
    Node *pair = new_wrapper(parser, NODE_PAIR, key->span, key);
    pair->operand = parse_expression(parser);
    return finish(parser, pair);
}

static Node *parse_dict_item(Parser *parser) {
    if (at(parser, TOKEN_DOUBLE_STAR))
        return parse_prefixed(parser, NODE_DOUBLE_STARRED, parse_bitwise_or);
    return parse_rest_of_pair(parser, parse_expression(parser));
}

// Whether `node` is of a form that may be an item, but not a key or a bound of a slice.
static bool is_item_only(const Node *node) {
    return node->kind == NODE_STARRED || (node->kind == NODE_WALRUS && !node->is_parenthesized);
}

static Node *parse_dict_or_set(Parser *parser) {
    if (at(parser, TOKEN_CLOSE_BRACE))
        return new_node(parser, NODE_DICT, parser->previous);
    if (at(parser, TOKEN_DOUBLE_STAR))
        return parse_rest_of_display(parser, NODE_DICT, parse_dict_item(parser), parse_dict_item);
    Node *first = parse_star_named_expression(parser);
    if (!at(parser, TOKEN_COLON) || is_item_only(first))
        return parse_rest_of_display(parser, NODE_SET, first, parse_star_named_expression);
    return parse_rest_of_display(parser, NODE_DICT, parse_rest_of_pair(parser, first),
                                 parse_dict_item);
}

static Node *parse_bracketed(Parser *parser, Rule *inside, TokenKind closer) {
    Span start = advance(parser)->span;
    Node *node = inside(parser);
    expect(parser, closer);
    // Parentheses are part of a tuple or a generator. They merely surround anything else.
    bool owns_parentheses = node->kind == NODE_TUPLE ||
                            (node->kind == NODE_COMPREHENSION && node->collection == NODE_YIELD);
    if (closer != TOKEN_CLOSE_PAREN || (owns_parentheses && !node->is_parenthesized)) {
        node->span = start;
        finish(parser, node);
    }
    node->is_parenthesized = closer == TOKEN_CLOSE_PAREN;
    return node;
}

static Node *parse_keyword_constant(Parser *parser, ConstantKind kind) {
    return new_constant(parser, advance(parser)->span, (Constant){kind});
}

Node *parse_atom(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_NUMBER: return parse_number(parser);
    case TOKEN_STRING: return parse_strings(parser);
    case TOKEN_NONE: return parse_keyword_constant(parser, CONSTANT_NONE);
    case TOKEN_TRUE: return parse_keyword_constant(parser, CONSTANT_TRUE);
    case TOKEN_FALSE: return parse_keyword_constant(parser, CONSTANT_FALSE);
    case TOKEN_ELLIPSIS: return parse_keyword_constant(parser, CONSTANT_ELLIPSIS);
    case TOKEN_OPEN_PAREN: return parse_bracketed(parser, parse_group, TOKEN_CLOSE_PAREN);
    case TOKEN_OPEN_BRACKET: return parse_bracketed(parser, parse_list, TOKEN_CLOSE_BRACKET);
    case TOKEN_OPEN_BRACE: return parse_bracketed(parser, parse_dict_or_set, TOKEN_CLOSE_BRACE);
    default: break;
    }
    static const Constant true_constant = {CONSTANT_TRUE}, false_constant = {CONSTANT_FALSE};
    Node *node = new_node(parser, NODE_NAME, parser->token->span);
    if (at_word(parser, "__debug__"))
        node->constant = parser->mode & COMPILE_WITHOUT_ASSERTS ? &false_constant : &true_constant;
    node->name = expect_name(parser);
    return finish(parser, node);
}

// Calls and subscripts

static Node *parse_positional_argument(Parser *parser, bool may_be_generator) {
    if (at(parser, TOKEN_STAR))
        return parse_prefixed(parser, NODE_STARRED, parse_expression);
    Node *argument = parse_named_expression(parser);
    if (at(parser, TOKEN_ASSIGN))
        fail_at(parser, argument->span,
                "expression cannot contain assignment, perhaps you meant \"==\"?");
    if (!at_clause(parser))
        return argument;
    argument = parse_comprehension(parser, NODE_YIELD, argument);
    if (!may_be_generator || at(parser, TOKEN_COMMA))
        fail_at(parser, argument->span, "Generator expression must be parenthesized");
    return argument;
}

void parse_arguments(Parser *parser, Node *call) {
    NodeList items = {0}, keywords = {0};
    Table seen = {0};
    bool unpacks_keywords = false;
    expect(parser, TOKEN_OPEN_PAREN);
    while (!at(parser, TOKEN_CLOSE_PAREN)) {
        if (at(parser, TOKEN_DOUBLE_STAR)) {
            append(&keywords, parse_prefixed(parser, NODE_DOUBLE_STARRED, parse_expression));
            unpacks_keywords = true;
        } else if (at_pair(parser, TOKEN_NAME, TOKEN_ASSIGN)) {
            append(&keywords, parse_keyword(parser, &seen, "keyword argument repeated"));
            keywords.last->value = parse_expression(parser);
        } else {
            Node *item = parse_positional_argument(parser, call->kind == NODE_CALL && !items.first);
            bool is_starred = item->kind == NODE_STARRED;
            if (unpacks_keywords || (keywords.first && !is_starred))
                fail_at(parser, item->span, "%s follows keyword argument%s",
                        is_starred ? "iterable argument unpacking" : "positional argument",
                        unpacks_keywords ? " unpacking" : "");
            append(&items, item);
        }
        if (!take(parser, TOKEN_COMMA))
            break;
    }
    expect(parser, TOKEN_CLOSE_PAREN);
    call->items = items.first;
    call->keywords = keywords.first;
}

static Node *parse_optional_expression(Parser *parser) {
    return at_expression(parser) ? parse_expression(parser) : implicit_none(parser);
}

// slice = "*" expression | named_expression | expression? ":" expression? (":" expression?)?
static Node *parse_slice(Parser *parser) {
    if (at(parser, TOKEN_STAR))
        return parse_prefixed(parser, NODE_STARRED, parse_expression);
    Span start = parser->token->span;
    Node *first = at(parser, TOKEN_COLON) ? implicit_none(parser) : parse_named_expression(parser);
    if (is_item_only(first) || !take(parser, TOKEN_COLON))
        return first;
    first->next = parse_optional_expression(parser);
    if (take(parser, TOKEN_COLON) && at_expression(parser))
        first->next->next = parse_expression(parser);
    Node *slice = new_node(parser, NODE_SLICE, start);
    slice->items = first;
    return slice;
}

// primary = atom ("." name | arguments | "[" slices "]")*
static Node *parse_primary(Parser *parser) {
    Span start = parser->token->span;
    for (Node *node = parse_atom(parser);; finish(parser, node)) {
        if (take(parser, TOKEN_DOT)) {
            node = new_wrapper(parser, NODE_ATTRIBUTE, start, node);
            node->name = expect_name(parser);
        } else if (at(parser, TOKEN_OPEN_PAREN)) {
            node = new_wrapper(parser, NODE_CALL, start, node);
            parse_arguments(parser, node);
        } else if (take(parser, TOKEN_OPEN_BRACKET)) {
            node = new_wrapper(parser, NODE_SUBSCRIPT, start, node);
            Node *key = parse_tuple_of(parser, parse_slice);
            node->operand = key->kind == NODE_STARRED ? new_tuple(parser, key->span, key) : key;
            expect(parser, TOKEN_CLOSE_BRACKET);
        } else {
            return node;
        }
    }
}

// Operators

// A higher precedence binds tighter. `**` has none, as it binds unlike the rest.
static const struct {
    BinaryOp op;
    int precedence;
} binary_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_BAR] = {BINARY_OR, 1},
    [TOKEN_CARET] = {BINARY_XOR, 2},
    [TOKEN_AMPERSAND] = {BINARY_AND, 3},
    [TOKEN_SHIFT_LEFT] = {BINARY_SHIFT_LEFT, 4},
    [TOKEN_SHIFT_RIGHT] = {BINARY_SHIFT_RIGHT, 4},
    [TOKEN_PLUS] = {BINARY_ADD, 5},
    [TOKEN_MINUS] = {BINARY_SUBTRACT, 5},
    [TOKEN_STAR] = {BINARY_MULTIPLY, 6},
    [TOKEN_AT] = {BINARY_MATMUL, 6},
    [TOKEN_SLASH] = {BINARY_DIVIDE, 6},
    [TOKEN_DOUBLE_SLASH] = {BINARY_FLOOR_DIVIDE, 6},
    [TOKEN_PERCENT] = {BINARY_REMAINDER, 6},
    [TOKEN_DOUBLE_STAR] = {BINARY_POWER, 0},
};

BinaryOp binary_op_of(TokenKind kind) {
    return binary_operators[kind].op;
}

static Node *new_binary(Parser *parser, Span start, Node *left, TokenKind symbol, Node *right) {
    Node *node = new_wrapper(parser, NODE_BINARY, start, left);
    node->binary = binary_op_of(symbol);
    node->operand = right;
    return node;
}

Node *new_unary(Parser *parser, Span start, UnaryOp op, Node *value) {
    Node *node = new_wrapper(parser, NODE_UNARY, start, value);
    node->unary = op;
    const Constant *operand = node->value->constant;
    if (op != UNARY_NEGATIVE || !operand)
        return node;
    Constant negated = *operand;
    if (negated.kind == CONSTANT_INT)
        negated.integer = -negated.integer;
    else if (negated.kind == CONSTANT_FLOAT)
        negated.real = -negated.real;
    else
        return node;
    node->constant = arena_copy(parser->arena, &negated, sizeof negated);
    return node;
}

static Node *parse_unary(Parser *parser, UnaryOp op) {
    Span start = advance(parser)->span;
    return new_unary(parser, start, op, nested(parser, parse_factor));
}

// factor = ("+" | "-" | "~") factor | "await"? primary ("**" factor)?
Node *parse_factor(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_MINUS: return parse_unary(parser, UNARY_NEGATIVE);
    case TOKEN_PLUS: return parse_unary(parser, UNARY_POSITIVE);
    case TOKEN_TILDE: return parse_unary(parser, UNARY_INVERT);
    default: break;
    }
    Span start = parser->token->span;
    Node *base = at(parser, TOKEN_AWAIT) ? parse_prefixed(parser, NODE_AWAIT, parse_primary)
                                         : parse_primary(parser);
    if (!take(parser, TOKEN_DOUBLE_STAR))
        return base;
    return new_binary(parser, start, base, TOKEN_DOUBLE_STAR, nested(parser, parse_factor));
}

// Parses factors joined by operators that bind tighter than `floor`.
static Node *parse_binary(Parser *parser, int floor) {
    Span start = parser->token->span;
    Node *left = parse_factor(parser);
    while (binary_operators[parser->token->kind].precedence > floor) {
        TokenKind symbol = advance(parser)->kind;
        Node *right = parse_binary(parser, binary_operators[symbol].precedence);
        left = new_binary(parser, start, left, symbol, right);
    }
    return left;
}

static Node *parse_bitwise_or(Parser *parser) {
    return parse_binary(parser, 0);
}

// Consumes a comparison operator and returns its Relation, or returns -1.
static int take_relation(Parser *parser) {
    static const TokenKind symbols[COMPARE_OP_COUNT] = {
        [COMPARE_LT] = TOKEN_LESS,    [COMPARE_LE] = TOKEN_LESS_EQUAL,
        [COMPARE_EQ] = TOKEN_EQUAL,   [COMPARE_NE] = TOKEN_NOT_EQUAL,
        [COMPARE_GT] = TOKEN_GREATER, [COMPARE_GE] = TOKEN_GREATER_EQUAL,
    };
    for (int op = 0; op < COMPARE_OP_COUNT; op++)
        if (take(parser, symbols[op]))
            return op;
    if (take(parser, TOKEN_IS))
        return take(parser, TOKEN_NOT) ? RELATION_IS_NOT : RELATION_IS;
    bool negated = at_pair(parser, TOKEN_NOT, TOKEN_IN) && advance(parser);
    if (take(parser, TOKEN_IN))
        return negated ? RELATION_NOT_IN : RELATION_IN;
    return -1;
}

// inversion = "not" inversion | bitwise_or (relation bitwise_or)*
static Node *parse_inversion(Parser *parser) {
    if (at(parser, TOKEN_NOT))
        return parse_prefixed(parser, NODE_NOT, parse_inversion);
    Span start = parser->token->span;
    Node *left = parse_bitwise_or(parser);
    NodeList comparisons = {0};
    for (int relation; (relation = take_relation(parser)) >= 0;) {
        Node *comparison = new_wrapper(parser, NODE_COMPARISON, start, parse_bitwise_or(parser));
        comparison->relation = relation;
        append(&comparisons, comparison);
    }
    if (!comparisons.first)
        return left;
    Node *node = new_wrapper(parser, NODE_COMPARE, start, left);
    node->items = comparisons.first;
    return node;
}

static Node *parse_conjunction(Parser *parser) {
    return parse_joined(parser, NODE_AND, TOKEN_AND, parse_inversion);
}

static Node *parse_disjunction(Parser *parser) {
    return parse_joined(parser, NODE_OR, TOKEN_OR, parse_conjunction);
}

// Whole expressions

static Node *parse_lambda(Parser *parser) {
    Node *node = new_node(parser, NODE_LAMBDA, advance(parser)->span);
    node->name = "<lambda>";
    node->items = parse_parameters(parser, TOKEN_COLON);
    Node *result = parse_expression(parser);
    node->body = new_wrapper(parser, NODE_RETURN, result->span, result);
    return finish(parser, node);
}

// conditional = disjunction ("if" disjunction "else" expression)?
static Node *parse_conditional(Parser *parser) {
    Span start = parser->token->span;
    Node *body = parse_disjunction(parser);
    if (!take(parser, TOKEN_IF))
        return body;
    Node *node = new_wrapper(parser, NODE_CONDITIONAL, start, parse_disjunction(parser));
    node->body = body;
    if (!take(parser, TOKEN_ELSE))
        fail_at(parser, node->span, "expected 'else' after 'if' expression");
    node->otherwise = parse_expression(parser);
    return finish(parser, node);
}

Node *parse_expression(Parser *parser) {
    return nested(parser, at(parser, TOKEN_LAMBDA) ? parse_lambda : parse_conditional);
}

Node *parse_named_expression(Parser *parser) {
    Node *target = parse_expression(parser);
    if (!take(parser, TOKEN_WALRUS))
        return target;
    if (target->kind != NODE_NAME || target->is_parenthesized)
        fail_at(parser, target->span, "cannot use assignment expressions with %s",
                describe(target));
    Node *node = new_wrapper(parser, NODE_WALRUS, target->span, parse_expression(parser));
    node->target = as_target(parser, target, ACCESS_STORE);
    return node;
}

static Node *parse_starred_or(Parser *parser, Rule *rule) {
    return at(parser, TOKEN_STAR) ? parse_prefixed(parser, NODE_STARRED, parse_bitwise_or)
                                  : rule(parser);
}

Node *parse_star_expression(Parser *parser) {
    return parse_starred_or(parser, parse_expression);
}

Node *parse_star_named_expression(Parser *parser) {
    return parse_starred_or(parser, parse_named_expression);
}

// Stops short of comparisons, because `in` may follow.
Node *parse_star_target(Parser *parser) {
    return parse_starred_or(parser, parse_bitwise_or);
}

Node *parse_yield_or_tuple(Parser *parser) {
    Span start = parser->token->span;
    if (!take(parser, TOKEN_YIELD))
        return parse_tuple_of(parser, parse_star_expression);
    if (take(parser, TOKEN_FROM))
        return new_wrapper(parser, NODE_YIELD_FROM, start, parse_expression(parser));
    Node *value = at_expression(parser) ? parse_tuple_of(parser, parse_star_expression)
                                        : implicit_none(parser);
    return new_wrapper(parser, NODE_YIELD, start, value);
}
