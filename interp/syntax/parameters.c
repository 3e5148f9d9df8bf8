// The parameters of functions and lambdas, and annotations.
#include "interp/base/buffer.h"
#include "interp/syntax/parser.h"

// The source of the tokens in [first, end), on one line and without comments.
static Constant text_of_tokens(Arena *arena, const Token *first, const Token *end) {
    Buffer text = {0};
    for (const Token *token = first; token < end; token++) {
        if (token > first && token[-1].text + token[-1].length < token->text &&
            bracket_step(token[-1].kind) <= 0 && bracket_step(token->kind) >= 0)
            buffer_add_char(&text, ' ');
        buffer_add(&text, token->text, token->length);
    }
    Constant constant = {CONSTANT_STR,
                         .text = {arena_text(arena, text.items, text.count), text.count}};
    vec_free(&text);
    return constant;
}

Node *parse_annotation(Parser *parser, Rule *rule) {
    const Token *first = parser->token;
    Node *annotation = rule(parser);
    if (!(parser->mode & COMPILE_POSTPONED_ANNOTATIONS) || diagnosed(parser->diagnostic))
        return annotation;
    if (annotation->kind == NODE_YIELD || annotation->kind == NODE_YIELD_FROM ||
        annotation->kind == NODE_WALRUS)
        fail_at(parser, annotation->span, "'%s' can not be used within an annotation",
                describe(annotation));
    if (diagnosed(parser->diagnostic))
        return annotation;
    return new_constant(parser, first->span, text_of_tokens(parser->arena, first, parser->token));
}

typedef struct {
    NodeList list;
    ParameterKind next_kind; // of a parameter with no star
    bool is_annotated, has_default;
} Signature;

// parameter = name (":" annotation)? ("=" expression)?
static void parse_parameter(Parser *parser, Signature *signature, ParameterKind kind) {
    Node *node = parse_bound_name(parser);
    node->kind = NODE_PARAMETER;
    node->parameter = kind;
    if (signature->is_annotated && take(parser, TOKEN_COLON))
        node->operand = parse_annotation(parser, kind == PARAMETER_VARARGS ? parse_star_expression
                                                                           : parse_expression);
    if (kind >= PARAMETER_VARARGS && at(parser, TOKEN_ASSIGN))
        fail(parser, "var-%s argument cannot have default value",
             kind == PARAMETER_VARARGS ? "positional" : "keyword");
    if (take(parser, TOKEN_ASSIGN)) {
        node->value = parse_expression(parser);
        signature->has_default = true;
    } else if (kind == PARAMETER_POSITIONAL && signature->has_default) {
        fail_at(parser, node->span, "non-default argument follows default argument");
    }
    append(&signature->list, node);
}

static void parse_slash(Parser *parser, Signature *signature) {
    if (signature->next_kind != PARAMETER_POSITIONAL)
        fail(parser, "/ must be ahead of *");
    else if (!signature->list.first)
        fail(parser, "at least one argument must precede /");
    else if (signature->list.first->parameter == PARAMETER_POSITIONAL_ONLY)
        fail(parser, "/ may appear only once");
    advance(parser);
    NODE_EACH (parameter, signature->list.first)
        parameter->parameter = PARAMETER_POSITIONAL_ONLY;
}

static void parse_star(Parser *parser, Signature *signature) {
    if (signature->next_kind != PARAMETER_POSITIONAL)
        fail(parser, "* argument may appear only once");
    signature->next_kind = PARAMETER_KEYWORD_ONLY;
    advance(parser);
    if (at(parser, TOKEN_NAME))
        parse_parameter(parser, signature, PARAMETER_VARARGS);
    else if (!at_pair(parser, TOKEN_COMMA, TOKEN_NAME))
        fail_at(parser, parser->previous, "named arguments must follow bare *");
}

Node *parse_parameters(Parser *parser, TokenKind closer) {
    Signature signature = {.next_kind = PARAMETER_POSITIONAL,
                           .is_annotated = closer == TOKEN_CLOSE_PAREN};
    while (!at(parser, closer)) {
        if (signature.list.last && signature.list.last->parameter == PARAMETER_VARKEYWORDS)
            fail(parser, "arguments cannot follow var-keyword argument");
        else if (at(parser, TOKEN_SLASH))
            parse_slash(parser, &signature);
        else if (at(parser, TOKEN_STAR))
            parse_star(parser, &signature);
        else if (take(parser, TOKEN_DOUBLE_STAR))
            parse_parameter(parser, &signature, PARAMETER_VARKEYWORDS);
        else
            parse_parameter(parser, &signature, signature.next_kind);
        if (!take(parser, TOKEN_COMMA))
            break;
    }
    expect(parser, closer);
    return signature.list.first;
}
