// The instruction set: a stack machine with CPython 3.11's names wherever the meaning is the same.
//
// No state passes between instructions except the frame, so any one of them can run alone. That is
// what lets a graph break run a single instruction eagerly and resume after it.
#pragma once

#include <stdint.h>

// What an instruction's argument means.
typedef enum {
    ARG_NONE,
    ARG_NUMBER,
    ARG_CONST,   // index into `constants`
    ARG_NAME,    // index into `names`
    ARG_SLOT,    // index into the frame's variables
    ARG_TARGET,  // index of an instruction
    ARG_BINARY,  // a BinaryOp
    ARG_COMPARE, // a CompareOp
} ArgumentKind;

// X(name, argument, stack before -- stack after). The top is on the right, and `n` is the argument.
#define OPCODES(X)                                                                                \
    X(RESUME, NONE, "-- (always first, so that no loop starts at instruction 0)")                 \
    X(POP_TOP, NONE, "a --")                                                                      \
    X(COPY, NUMBER, "a ... -- a ... a (1 copies the top)")                                        \
    X(SWAP, NUMBER, "a ... b -- b ... a (2 swaps the top two)")                                   \
    X(PUSH_NULL, NONE, "-- null")                                                                 \
    X(LOAD_CONST, CONST, "-- value")                                                              \
    X(LOAD_FAST, SLOT, "-- value")                                                                \
    X(STORE_FAST, SLOT, "value --")                                                               \
    X(DELETE_FAST, SLOT, "--")                                                                    \
    X(MAKE_CELL, SLOT, "-- (wraps the variable, bound or not, in a cell)")                        \
    X(COPY_FREE_VARS, NUMBER, "-- (fills the last n variables from the closure)")                 \
    X(LOAD_CLOSURE, SLOT, "-- cell")                                                              \
    X(LOAD_DEREF, SLOT, "-- value")                                                               \
    X(LOAD_CLASSDEREF, SLOT, "-- value (the class namespace first, then the cell)")               \
    X(STORE_DEREF, SLOT, "value --")                                                              \
    X(DELETE_DEREF, SLOT, "--")                                                                   \
    X(LOAD_GLOBAL, NAME, "-- value")                                                              \
    X(STORE_GLOBAL, NAME, "value --")                                                             \
    X(DELETE_GLOBAL, NAME, "--")                                                                  \
    X(LOAD_NAME, NAME, "-- value")                                                                \
    X(STORE_NAME, NAME, "value --")                                                               \
    X(DELETE_NAME, NAME, "--")                                                                    \
    X(LOAD_ATTR, NAME, "owner -- value")                                                          \
    X(STORE_ATTR, NAME, "value owner --")                                                         \
    X(DELETE_ATTR, NAME, "owner --")                                                              \
    X(LOAD_METHOD, NAME, "owner -- function owner, or null callable")                             \
    X(BINARY_SUBSCR, NONE, "container key -- value")                                              \
    X(STORE_SUBSCR, NONE, "value container key --")                                               \
    X(DELETE_SUBSCR, NONE, "container key --")                                                    \
    X(UNARY_NEGATIVE, NONE, "a -- result")                                                        \
    X(UNARY_POSITIVE, NONE, "a -- result")                                                        \
    X(UNARY_INVERT, NONE, "a -- result")                                                          \
    X(UNARY_NOT, NONE, "a -- result")                                                             \
    X(BINARY_OP, BINARY, "a b -- result")                                                         \
    X(INPLACE_OP, BINARY, "a b -- result")                                                        \
    X(COMPARE_OP, COMPARE, "a b -- result")                                                       \
    X(IS_OP, NUMBER, "a b -- result (inverted if n is 1)")                                        \
    X(CONTAINS_OP, NUMBER, "item container -- result (inverted if n is 1)")                       \
    X(BUILD_TUPLE, NUMBER, "n items -- tuple")                                                    \
    X(BUILD_LIST, NUMBER, "n items -- list")                                                      \
    X(BUILD_SET, NUMBER, "n items -- set")                                                        \
    X(BUILD_MAP, NUMBER, "n pairs of key and value -- dict")                                      \
    X(BUILD_SLICE, NUMBER, "start stop [step] -- slice")                                          \
    X(BUILD_STRING, NUMBER, "n strings -- string")                                                \
    X(FORMAT_VALUE, NUMBER, "value [spec] -- string (n holds FormatFlags)")                       \
    X(LIST_APPEND, NUMBER, "list ... item -- list ... (the list is nth from the top afterwards)") \
    X(LIST_EXTEND, NUMBER, "list ... iterable -- list ...")                                       \
    X(LIST_TO_TUPLE, NONE, "list -- tuple")                                                       \
    X(SET_ADD, NUMBER, "set ... item -- set ...")                                                 \
    X(SET_UPDATE, NUMBER, "set ... iterable -- set ...")                                          \
    X(MAP_ADD, NUMBER, "dict ... key value -- dict ...")                                          \
    X(DICT_UPDATE, NUMBER, "dict ... mapping -- dict ...")                                        \
    X(DICT_MERGE, NUMBER, "dict ... mapping -- dict ... (a repeated key is an error)")            \
    X(UNPACK_SEQUENCE, NUMBER, "iterable -- n items, the first on top")                           \
    X(UNPACK_EX, NUMBER, "iterable -- items and a list (n % 4096 before it, n / 4096 after)")     \
    X(JUMP_FORWARD, TARGET, "--")                                                                 \
    X(JUMP_BACKWARD, TARGET, "-- (the only instruction that goes backward)")                      \
    X(POP_JUMP_IF_FALSE, TARGET, "condition --")                                                  \
    X(POP_JUMP_IF_TRUE, TARGET, "condition --")                                                   \
    X(JUMP_IF_FALSE_OR_POP, TARGET, "a -- a if it jumps")                                         \
    X(JUMP_IF_TRUE_OR_POP, TARGET, "a -- a if it jumps")                                          \
    X(GET_ITER, NONE, "iterable -- iterator")                                                     \
    X(FOR_ITER, TARGET, "iterator -- iterator item, or nothing if it jumps")                      \
    X(MAKE_FUNCTION, NUMBER, "[defaults] [keyword defaults] [annotations] [closure] code -- f")   \
    X(CALL, NUMBER, "null callable, or function self; n arguments -- result")                     \
    X(CALL_KW, NUMBER, "as CALL, then a tuple naming the last arguments -- result")               \
    X(CALL_FUNCTION_EX, NUMBER, "callable iterable [dict if n is 1] -- result")                   \
    X(RETURN_VALUE, NONE, "value --")                                                             \
    X(YIELD_VALUE, NONE, "value -- sent")                                                         \
    X(YIELD_FROM, NONE, "iterator sent -- result (runs again until the iterator ends)")           \
    X(LOAD_BUILD_CLASS, NONE, "-- __build_class__")                                               \
    X(SETUP_ANNOTATIONS, NONE, "--")                                                              \
    X(IMPORT_NAME, NAME, "level names -- module")                                                 \
    X(IMPORT_FROM, NAME, "module -- module value")                                                \
    X(IMPORT_STAR, NONE, "module --")                                                             \
    X(LOAD_ASSERTION_ERROR, NONE, "-- AssertionError")                                            \
    X(RAISE_VARARGS, NUMBER, "[exception [cause]] --")                                            \
    X(RERAISE, NONE, "exception --")                                                              \
    X(PUSH_EXC_INFO, NONE, "exception -- previous exception")                                     \
    X(POP_EXCEPT, NONE, "previous --")                                                            \
    X(CHECK_EXC_MATCH, NONE, "exception classes -- exception bool")                               \
    X(BEFORE_WITH, NONE, "manager -- exit entered")                                               \
    X(WITH_EXCEPT_START, NONE, "exit previous exception -- exit previous exception result")       \
    X(GET_LEN, NONE, "subject -- subject length")                                                 \
    X(MATCH_SEQUENCE, NONE, "subject -- subject bool")                                            \
    X(MATCH_MAPPING, NONE, "subject -- subject bool")                                             \
    X(MATCH_KEYS, NONE, "subject keys -- subject keys values, or None for the values")            \
    X(MATCH_CLASS, NUMBER, "subject class names -- attributes, or None (n are positional)")

// clang-format off
#define X(name, argument, effect) OPCODE_##name,
typedef enum { OPCODES(X) OPCODE_COUNT } Opcode;
#undef X
// clang-format on

typedef struct {
    uint8_t opcode;
    uint8_t shortcut; // what to try first (shortcuts.h), or else the opcode again
    uint32_t argument;
    uint32_t pc; // its own index
} Instruction;

// Which optional operands MAKE_FUNCTION takes. Annotations and keyword defaults are dicts.
enum {
    FUNCTION_HAS_DEFAULTS = 1,
    FUNCTION_HAS_KEYWORD_DEFAULTS = 2,
    FUNCTION_HAS_ANNOTATIONS = 4,
    FUNCTION_HAS_CLOSURE = 8,
};

typedef enum {
    FORMAT_STR = 1,
    FORMAT_REPR = 2,
    FORMAT_ASCII = 3,
    FORMAT_CONVERSION_MASK = 3,
    FORMAT_HAS_SPEC = 4,
} FormatFlags;

enum { UNPACK_AFTER_UNIT = 4096 };
