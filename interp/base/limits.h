// Every limit that a user's program can meet. Input past one is refused with a message naming it.
#pragma once

#include <stdint.h>

// X(name, value, what it bounds)
#define LIMITS(X)                                                                        \
    X(SOURCE_BYTES, 64 << 20, "bytes in one source file")                                \
    X(SYNTAX_DEPTH, 200, "nesting of brackets, blocks and expressions")                  \
    X(NESTED_BLOCKS, 20, "loops, `try` and `with` around one statement")                 \
    X(CODE_INSTRUCTIONS, 1 << 22, "instructions in one function, class body or module")  \
    X(CALL_DEPTH, 1000, "Python frames, until `sys.setrecursionlimit` changes it")       \
    X(SEQUENCE_ITEMS, 1 << 30, "items in a list, tuple, dict or set; bytes in a string") \
    X(INT_BITS, 1 << 26, "bits in an integer")                                           \
    X(TENSOR_RANK, 9, "axes of a tensor")                                                \
    X(TENSOR_GIBIBYTES, 1024, "GiB in one tensor, if the machine has as much")           \
    X(RANKS, 256, "ranks in one job")                                                    \
    X(GRAPH_OPS, 500000, "ops in one graph before its trace is cut")                     \
    X(ENTRIES_PER_KEY, 20, "cached translations that start at one instruction")          \
    X(VARIANTS_PER_KEY, 20, "variants of those, for sizes that depend on data")          \
    X(UNROLL_STEPS, 200000, "instructions of one call's own before its loop is cut")     \
    X(TRACE_STEPS, 50000000, "instructions in one trace, those of the library included")

enum {
#define X(name, value, meaning) LIMIT_##name = (value),
    LIMITS(X)
#undef X
};
