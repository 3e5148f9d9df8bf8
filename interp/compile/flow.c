#include "interp/compile/flow.h"

#define X(name, argument, effect) ARG_##argument,
const ArgumentKind opcode_arguments[OPCODE_COUNT] = {OPCODES(X)};
#undef X

bool opcode_falls_through(Opcode opcode) {
    return opcode != OPCODE_JUMP_FORWARD && opcode != OPCODE_JUMP_BACKWARD &&
           opcode != OPCODE_RETURN_VALUE && opcode != OPCODE_RAISE_VARARGS &&
           opcode != OPCODE_RERAISE;
}

// There is no default, so that a new opcode does not compile until it is listed.
int stack_effect(Opcode opcode, uint32_t argument, bool jumps) {
    int n = argument;
    // clang-format off
    switch (opcode) {
    case OPCODE_COPY: case OPCODE_PUSH_NULL: case OPCODE_LOAD_CONST: case OPCODE_LOAD_FAST:
    case OPCODE_LOAD_CLOSURE: case OPCODE_LOAD_DEREF: case OPCODE_LOAD_CLASSDEREF:
    case OPCODE_LOAD_GLOBAL: case OPCODE_LOAD_NAME: case OPCODE_LOAD_METHOD:
    case OPCODE_LOAD_BUILD_CLASS: case OPCODE_LOAD_ASSERTION_ERROR: case OPCODE_IMPORT_FROM:
    case OPCODE_PUSH_EXC_INFO: case OPCODE_BEFORE_WITH: case OPCODE_WITH_EXCEPT_START:
    case OPCODE_GET_LEN: case OPCODE_MATCH_SEQUENCE: case OPCODE_MATCH_MAPPING:
    case OPCODE_MATCH_KEYS:
        return 1;
    case OPCODE_RESUME: case OPCODE_SWAP: case OPCODE_DELETE_FAST: case OPCODE_MAKE_CELL:
    case OPCODE_COPY_FREE_VARS: case OPCODE_DELETE_DEREF: case OPCODE_DELETE_GLOBAL:
    case OPCODE_DELETE_NAME: case OPCODE_LOAD_ATTR: case OPCODE_UNARY_NEGATIVE:
    case OPCODE_UNARY_POSITIVE: case OPCODE_UNARY_INVERT: case OPCODE_UNARY_NOT:
    case OPCODE_LIST_TO_TUPLE: case OPCODE_JUMP_FORWARD: case OPCODE_JUMP_BACKWARD:
    case OPCODE_GET_ITER: case OPCODE_YIELD_VALUE: case OPCODE_SETUP_ANNOTATIONS:
    case OPCODE_CHECK_EXC_MATCH: case OPCODE_COUNT:
        return 0;
    case OPCODE_POP_TOP: case OPCODE_STORE_FAST: case OPCODE_STORE_DEREF: case OPCODE_STORE_GLOBAL:
    case OPCODE_STORE_NAME: case OPCODE_DELETE_ATTR: case OPCODE_BINARY_SUBSCR:
    case OPCODE_BINARY_OP: case OPCODE_INPLACE_OP: case OPCODE_COMPARE_OP: case OPCODE_IS_OP:
    case OPCODE_CONTAINS_OP: case OPCODE_LIST_APPEND: case OPCODE_LIST_EXTEND: case OPCODE_SET_ADD:
    case OPCODE_SET_UPDATE: case OPCODE_DICT_UPDATE: case OPCODE_DICT_MERGE:
    case OPCODE_POP_JUMP_IF_FALSE: case OPCODE_POP_JUMP_IF_TRUE: case OPCODE_RETURN_VALUE:
    case OPCODE_YIELD_FROM: case OPCODE_IMPORT_NAME: case OPCODE_IMPORT_STAR: case OPCODE_RERAISE:
    case OPCODE_POP_EXCEPT:
        return -1;
    case OPCODE_STORE_ATTR: case OPCODE_DELETE_SUBSCR: case OPCODE_MAP_ADD: case OPCODE_MATCH_CLASS:
        return -2;
    case OPCODE_STORE_SUBSCR:
        return -3;
    case OPCODE_BUILD_TUPLE: case OPCODE_BUILD_LIST: case OPCODE_BUILD_SET: case OPCODE_BUILD_SLICE:
    case OPCODE_BUILD_STRING:
        return 1 - n;
    case OPCODE_BUILD_MAP: return 1 - 2 * n;
    case OPCODE_FORMAT_VALUE: return n & FORMAT_HAS_SPEC ? -1 : 0;
    case OPCODE_UNPACK_SEQUENCE: return n - 1;
    case OPCODE_UNPACK_EX: return n % UNPACK_AFTER_UNIT + n / UNPACK_AFTER_UNIT;
    case OPCODE_JUMP_IF_FALSE_OR_POP: case OPCODE_JUMP_IF_TRUE_OR_POP: return jumps ? 0 : -1;
    case OPCODE_FOR_ITER: return jumps ? -1 : 1;
    case OPCODE_MAKE_FUNCTION: return -__builtin_popcount(argument);
    case OPCODE_CALL: case OPCODE_CALL_FUNCTION_EX: return -n - 1;
    case OPCODE_CALL_KW: return -n - 2;
    case OPCODE_RAISE_VARARGS: return -n;
    }
    // clang-format on
    return 0;
}
