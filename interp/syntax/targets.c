// Targets are parsed as expressions, since nothing says that one is coming, and checked afterwards.
#include "interp/syntax/parser.h"

static const char *describe_constant(const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_NONE: return "None";
    case CONSTANT_TRUE: return "True";
    case CONSTANT_FALSE: return "False";
    case CONSTANT_ELLIPSIS: return "ellipsis";
    default: return "literal";
    }
}

const char *describe(const Node *node) {
    switch (node->kind) {
    case NODE_CONSTANT: return describe_constant(node->constant);
    case NODE_NAME: return "name";
    case NODE_ATTRIBUTE: return "attribute";
    case NODE_SUBSCRIPT: return "subscript";
    case NODE_CALL: return "function call";
    case NODE_COMPARE: return "comparison";
    case NODE_CONDITIONAL: return "conditional expression";
    case NODE_WALRUS: return "named expression";
    case NODE_LAMBDA: return "lambda";
    case NODE_YIELD:
    case NODE_YIELD_FROM: return "yield expression";
    case NODE_AWAIT: return "await expression";
    case NODE_TUPLE: return "tuple";
    case NODE_LIST: return "list";
    case NODE_SET: return "set display";
    case NODE_DICT: return "dict literal";
    case NODE_COMPREHENSION:
        return node->collection == NODE_YIELD ? "generator expression" : "comprehension";
    case NODE_FSTRING: return "f-string expression";
    case NODE_STARRED: return "starred";
    default: return "expression";
    }
}

Node *as_target(Parser *parser, Node *node, Access access) {
    const char *verb = access == ACCESS_STORE ? "assign to" : "delete";
    if (node->kind == NODE_NAME || node->kind == NODE_ATTRIBUTE) {
        node->access = access;
        if (strcmp(node->name, "__debug__") == 0)
            fail_at(parser, node->span, "cannot %s __debug__", verb);
    } else if (node->kind == NODE_TUPLE || node->kind == NODE_LIST) {
        NODE_EACH (item, node->items)
            as_target(parser, item, access);
    } else if (node->kind == NODE_STARRED && access == ACCESS_STORE) {
        as_target(parser, node->value, access);
    } else if (node->kind != NODE_SUBSCRIPT) {
        fail_at(parser, node->span, "cannot %s %s", verb, describe(node));
    }
    return node;
}

Node *parse_bound_name(Parser *parser) {
    const char *name = expect_name(parser);
    Node *node = new_node(parser, NODE_NAME, parser->previous);
    node->name = name;
    return as_target(parser, node, ACCESS_STORE);
}

Node *parse_keyword(Parser *parser, Table *seen, const char *complaint) {
    Node *keyword = parse_bound_name(parser);
    keyword->kind = NODE_KEYWORD;
    if (table_repeats(parser->arena, seen, keyword->name))
        fail_at(parser, keyword->span, "%s: %s", complaint, keyword->name);
    expect(parser, TOKEN_ASSIGN);
    return keyword;
}
