#include "src/opcheck/values.h"

#include "interp/object/complex.h"
#include "interp/object/dict.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/syntax/ast.h"
#include "src/opcheck/notation.h"

static Value value_of_node(const Node *node, Value make);

static Value literal_value(const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_NONE: return NONE;
    case CONSTANT_ELLIPSIS: return retain(ELLIPSIS);
    case CONSTANT_INT: return int_of(constant->integer);
    case CONSTANT_FLOAT: return float_of(constant->real);
    case CONSTANT_IMAGINARY: return complex_new((Complex){0, constant->real});
    case CONSTANT_STR: return str_new(constant->text.bytes, constant->text.size);
    case CONSTANT_BIG_INT: return int_from_digits(constant->text.bytes, constant->text.base);
    default: return bool_of(constant->kind == CONSTANT_TRUE);
    }
}

static Value list_of(const Node *nodes, Value make) {
    OWNED Value list = list_new(NULL, 0);
    NODE_EACH (node, nodes) {
        OWNED Value item = value_of_node(node, make);
        if (is_null(item))
            return NULL_VALUE;
        list_append(as_object(list), item);
    }
    return retain(list);
}

static Value value_of_node(const Node *node, Value make) {
    if (node->kind == NODE_CONSTANT)
        return literal_value(node->constant);
    OWNED Value list = list_of(node->kind == NODE_UNARY ? node->value : node->items, make);
    if (is_null(list))
        return NULL_VALUE;
    List *items = as_object(list);
    switch (node->kind) {
    case NODE_LIST: return retain(list);
    case NODE_TUPLE: return tuple_from_iterable(list);
    case NODE_UNARY: return unary_op(UNARY_NEGATIVE, list_item(items, 0));
    case NODE_SLICE:
        return slice_new(list_item(items, 0), list_item(items, 1), list_item(items, 2));
    default: {
        OWNED Value name = str_from_text(node->name);
        return call(make, ARGS(name, list));
    }
    }
}

static Value row_of(const Node *recorded, Value make) {
    OWNED Value api = str_from_text(recorded->name), keywords = dict_new();
    OWNED Value arguments = list_of(recorded->items, make);
    if (is_null(arguments))
        return NULL_VALUE;
    NODE_EACH (keyword, recorded->keywords) {
        OWNED Value name = str_from_text(keyword->name);
        OWNED Value value = value_of_node(keyword->value, make);
        if (is_null(value))
            return NULL_VALUE;
        dict_set(as_object(keywords), name, value);
    }
    return TUPLE(api, arguments, keywords);
}

Value parse_recorded_call(Value line, Value make) {
    if (!is_str(line))
        return raise_error(&TypeError, "a recorded call must be a string");
    Arena arena = {0};
    Diagnostic fault = {0};
    const Node *recorded = notation_parse(&arena, str_text(line), as_str(line)->size, &fault);
    Value row = recorded ? row_of(recorded, make)
                         : raise_error(&SyntaxError, "%s (column %u)", fault.message,
                                       fault.span.column + 1);
    arena_free(&arena);
    return row;
}
