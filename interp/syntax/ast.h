// The syntax tree. Every kind of node is the same struct, and a list is a chain through `next`.
//
// The parser bounds the depth of a tree, with two exceptions that a walk must follow in a loop: the
// `value` of a node for which `node_is_link` holds, as in `a.b().c + d`, and the `otherwise` of an
// IF, as in a run of `elif`s.
#pragma once

#include "interp/base/arena.h"
#include "interp/base/operators.h"
#include "interp/syntax/constant.h"
#include "interp/syntax/diagnostic.h"
#include "interp/syntax/mode.h"

// Beside each kind are the fields that it uses, in the shape of its syntax. [Brackets] may be NULL.
typedef enum {
    // Expressions
    NODE_CONSTANT,      // constant
    NODE_NAME,          // name
    NODE_ATTRIBUTE,     // value.name
    NODE_SUBSCRIPT,     // value[operand]
    NODE_CALL,          // value(items, keywords)
    NODE_BINARY,        // value binary operand
    NODE_UNARY,         // unary value
    NODE_NOT,           // not value
    NODE_AND,           // items
    NODE_OR,            // items
    NODE_COMPARE,       // value items, which are COMPARISONs
    NODE_CONDITIONAL,   // body if value else otherwise
    NODE_WALRUS,        // target := value
    NODE_LAMBDA,        // lambda items: body, which is a RETURN
    NODE_YIELD,         // yield value
    NODE_YIELD_FROM,    // yield from value
    NODE_AWAIT,         // await value
    NODE_TUPLE,         // (items)
    NODE_LIST,          // [items]
    NODE_SET,           // {items}
    NODE_DICT,          // {items}, which are PAIRs and DOUBLE_STARREDs
    NODE_COMPREHENSION, // body items, which are CLAUSEs; `collection`; `name`
    NODE_FSTRING,       // items, which are CONSTANTs, FIELDs and CHARACTERs

    // Parts of expressions and statements
    NODE_COMPARISON,     // relation value
    NODE_STARRED,        // *value
    NODE_DOUBLE_STARRED, // **value
    NODE_KEYWORD,        // name=value
    NODE_PAIR,           // value: operand
    NODE_SLICE,          // items, two or three
    NODE_CLAUSE,         // for target in value if items
    NODE_FIELD,          // {value!conversion:[operand]}
    NODE_CHARACTER,      // \N{name}
    NODE_PARAMETER,      // name: [operand] = [value]; `parameter`
    NODE_ALIAS,          // name as target; `is_renamed`
    NODE_HANDLER,        // except [value] as [target]: body; `is_starred`
    NODE_CASE,           // case value if [operand]: body

    // Patterns. A literal or a dotted name stands for itself.
    NODE_PATTERN_AS,       // [value] as [target]; with neither, the wildcard
    NODE_PATTERN_STAR,     // *[target]
    NODE_PATTERN_OR,       // items
    NODE_PATTERN_SEQUENCE, // [items]
    NODE_PATTERN_MAPPING,  // {items, **[target]}, where the items are PAIRs
    NODE_PATTERN_CLASS,    // value(items, keywords)

    // Statements. The span of a compound statement is that of its first line.
    NODE_MODULE,     // body
    NODE_EXPRESSION, // value
    NODE_ASSIGN,     // target = value, with a list of targets
    NODE_AUGMENTED,  // target binary= value
    NODE_ANNOTATED,  // target: operand = [value]
    NODE_DELETE,     // del target
    NODE_PASS,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN,      // return value
    NODE_RAISE,       // raise [value] from [operand]
    NODE_ASSERT,      // assert value, [operand]
    NODE_GLOBAL,      // global items
    NODE_NONLOCAL,    // nonlocal items
    NODE_IMPORT,      // import items, which are ALIASes
    NODE_IMPORT_FROM, // from level name import [items], where none means `*`
    NODE_IF,          // if value: body else: [otherwise]
    NODE_WHILE,       // while value: body else: [otherwise]
    NODE_FOR,         // for target in value: body else: [otherwise]
    NODE_TRY,         // try: body items else: [otherwise], where the items are HANDLERs
    NODE_FINALLY,     // try: body finally: otherwise
    NODE_WITH,        // with value as [target]: body; several managers nest
    NODE_MATCH,       // match value: items, which are CASEs
    NODE_FUNCTION,    // @[value] def name(items) -> [operand]: body; `target`
    NODE_CLASS,       // @[value] class name(items, keywords): body; `target`
} NodeKind;

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_DELETE } Access;

// The first six are the CompareOps.
typedef enum {
    RELATION_IS = COMPARE_OP_COUNT,
    RELATION_IS_NOT,
    RELATION_IN,
    RELATION_NOT_IN
} Relation;

// In the order of a frame's variables, which is not that of the source.
typedef enum {
    PARAMETER_POSITIONAL_ONLY,
    PARAMETER_POSITIONAL,
    PARAMETER_KEYWORD_ONLY,
    PARAMETER_VARARGS,
    PARAMETER_VARKEYWORDS,
    PARAMETER_KIND_COUNT,
} ParameterKind;

typedef struct Node Node;

struct Node {
    NodeKind kind;
    bool is_parenthesized;
    bool is_async; // of a FUNCTION, FOR, WITH or CLAUSE
    Span span;
    union {
        Access access; // of a NAME
        BinaryOp binary;
        UnaryOp unary;
        int relation;        // a CompareOp or a Relation
        NodeKind collection; // LIST, SET or DICT, or YIELD for a generator expression
        char conversion;     // 's', 'r', 'a' or NUL
        ParameterKind parameter;
        bool is_renamed;
        bool is_starred;
        bool is_implicit;           // of a RETURN that stands for an evaluated expression
        bool keeps_values;          // of an ASSERT
        bool postpones_annotations; // of a MODULE
        uint32_t level;
    };
    const char *name;
    const Constant *constant; // also of a negated number, and of a tuple of constants
    struct Scope *scope;      // that the node opens, once scopes have been analysed
    Node *next;
    union {
        struct {
            Node *value, *target, *operand, *body, *otherwise, *items, *keywords;
        };
        Node *children[7];
    };
};

#define NODE_EACH(node, list) for (__typeof__(&*(list)) node = (list); node; node = node->next)

static inline bool node_is_link(const Node *node) {
    return node->kind >= NODE_ATTRIBUTE && node->kind <= NODE_BINARY;
}

static inline uint32_t node_count(const Node *list) {
    uint32_t count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}

// The first node of `kind` in `list`, or NULL.
static inline const Node *node_find(const Node *list, NodeKind kind) {
    while (list && list->kind != kind)
        list = list->next;
    return list;
}

// The string that `statement` consists of, or NULL.
static inline const Constant *node_docstring(const Node *statement) {
    const Constant *constant =
        statement && statement->kind == NODE_EXPRESSION ? statement->value->constant : NULL;
    return constant && constant->kind == CONSTANT_STR ? constant : NULL;
}

// Parses a file's bytes into a MODULE that belongs to `arena`. An expression becomes a module that
// returns it. On failure, returns NULL and fills in `diagnostic`, which starts zeroed.
Node *parse_source(Arena *arena, const char *source, size_t size, CompileMode mode,
                   Diagnostic *diagnostic);
