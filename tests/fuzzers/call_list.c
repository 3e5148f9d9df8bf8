// A libFuzzer target for the parser of call lists. `./dev fuzzers` builds and runs it.
#include <assert.h>

#include "interp/syntax/ast.h"
#include "src/opcheck/notation.h"

// Holds a tree to what notation.h promises, since the code that reads it checks nothing.
static void check_values(const Node *values) {
    NODE_EACH (value, values) {
        switch (value->kind) {
        case NODE_CONSTANT: assert(value->constant->kind <= CONSTANT_STR); break;
        case NODE_KEYWORD:
        case NODE_UNARY: assert(node_count(value->value) == 1); break;
        case NODE_SLICE: assert(node_count(value->items) == 3); break;
        case NODE_CALL: assert(value->name && value->items); break;
        default: assert(value->kind == NODE_LIST || value->kind == NODE_TUPLE);
        }
        check_values(value->value);
        check_values(value->items);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    ListLines lines = {0};
    notation_split(&arena, (const char *)data, size, &lines, &(Diagnostic){0});
    VEC_EACH (line, &lines) {
        Diagnostic fault = {0};
        const Node *call = notation_parse(&arena, line->text, strlen(line->text), &fault);
        assert(!call == diagnosed(&fault));
        if (call) {
            assert(strncmp(call->name, "paddle.", strlen("paddle.")) == 0);
            check_values(call->items);
            check_values(call->keywords);
        }
    }
    vec_free(&lines);
    arena_free(&arena);
    return 0;
}
