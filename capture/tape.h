// The tape: what a translation assumes, as a straight line of loads, scalar ops and guards.
//
// Instruction i leaves its result in register i, and a Ref is such an index; 0 is never used.
// Running the tape changes nothing and calls no Python code, so its registers only borrow. If it
// reaches the end, the translation holds for this call. If not, the instruction that failed says
// what changed.
//
// What follows from a measurement (see graph/phases.h) has to wait for the graph. Those
// instructions are late: each runs after the phase that gives the last number it needs, and all
// others run first.
#pragma once

#include "capture/graph/recorder.h"
#include "interp/base/buffer.h"
#include "interp/vm/frame.h"

// X(constant, name, meaning). `a` and `b` are registers.
#define TAPE_OPS(X)                                                                         \
    X(CONSTANT, "constant", "a value that is the same on every call")                       \
    X(SLOT, "slot", "a variable or stack slot of the frame that the trace began in")        \
    X(FIELD, "field", "a field of the object `a`, such as its dict or a cell's contents")   \
    X(KEY, "key", "what the dict `a` holds for a key, or nothing")                          \
    X(ITEM, "item", "item `b` of the list `a`, which must exist")                           \
    X(TUPLE_ITEM, "tuple-item", "an item of the tuple `a`")                                 \
    X(LENGTH, "length", "the length of the list `a`")                                       \
    X(DIM, "dim", "the size of one axis of the tensor `a`")                                 \
    X(STRIDE, "stride", "the stride of one axis of the tensor `a`")                         \
    X(GRAD, "grad", "the gradient of the tensor `a`, or nothing")                           \
    X(OUTER_EXCEPTION, "outer-exception", "the exception that a caller is handling")        \
    X(MEASURE, "measure", "a size or count that the graph computes")                        \
    X(BINARY, "binary", "arithmetic on `a` and `b`, which must not overflow or fail")       \
    X(APPLY, "apply", "a math function of `a`, which must be finite")                       \
    X(GUARD_TYPE, "type", "`a` has this exact type, or is absent")                          \
    X(GUARD_VALUE, "value", "`a` has this type and these bits, or this text")               \
    X(GUARD_IDENTITY, "identity", "`a` is this very object")                                \
    X(GUARD_CONTENTS, "contents", "the set, range or bytes `a` has these contents")         \
    X(GUARD_ARITY, "arity", "the tuple `a` has this length")                                \
    X(GUARD_KEYS, "keys", "the dict `a` has these keys, in this order")                     \
    X(GUARD_TENSOR, "tensor", "the tensor `a` has this dtype, rank, layout and grad state") \
    X(GUARD_SHAPE, "shape", "the tensor `a` has these sizes, where they are not symbolic")  \
    X(GUARD_COMPARE, "compare", "a comparison of `a` and `b` has this outcome")             \
    X(GUARD_ALIAS, "alias", "`a` and `b` are the same object, or are not")                  \
    X(GUARD_APART, "apart", "the objects that the trace changes are not others that it saw")

// clang-format off
#define X(constant, name, meaning) TAPE_##constant,
typedef enum { TAPE_OPS(X) TAPE_OP_COUNT } TapeOp;
#undef X
// clang-format on

extern const char *const tape_op_names[TAPE_OP_COUNT];

enum { ANY_SIZE = -1 };

typedef struct {
    int rank;
    int64_t sizes[LIMIT_TENSOR_RANK]; // or ANY_SIZE
} ExpectedShape;

// Objects of one layout. The first `written` are those that the trace changes.
typedef struct {
    size_t written, count;
    Ref refs[];
} Crowd;

typedef struct {
    TapeOp op;
    Ref a, b;
    bool outcome;   // of a comparison or an alias test; for arithmetic, whether it gives a float
    int64_t number; // a slot, offset, hash, index, axis, length, tag, operator or address
    Value constant; // owned
    union {
        const FloatFunction *function;
        void *details; // owned: an InputSpec, an ExpectedShape or a Crowd
    };
    KeyHint hint;   // where a key was on the last run, or a dict that had the right keys
    uint32_t phase; // the number, from 1, of the last measurement that it follows from; or 0
} TapeInstruction;

// How the keys of a dict read in the user's code.
typedef enum { KEYS_ARE_ITEMS, KEYS_ARE_ATTRIBUTES, KEYS_ARE_VARIABLES } KeyStyle;

// What is kept about an instruction only to explain it.
typedef struct {
    Position position;
    const char *name;      // if set, the whole name of what is loaded
    const char *attribute; // or else its name within `a`; with neither, a field goes by `a`'s name
    KeyStyle keys;
    bool is_written_out; // it is arithmetic or a comparison that stands in the user's code
    bool is_marked;      // it is a size that the program said would vary; see marks.h
    Value traced;        // for a number, what it was in the trace
} TapeNote;

typedef struct {
    VEC(TapeInstruction) code;
    VEC(TapeNote) notes;
    VEC(Ref) late; // in running order
} Tape;

void tape_free(Tape *tape);

// Lists the late instructions of a finished tape.
void tape_order_late(Tape *tape);

// Returns 0 if every guard that is not late holds for `frame`, or else the instruction that failed.
// `registers` has room for one value for each instruction.
Ref tape_run(const Tape *tape, const Frame *frame, Value *registers);

// Takes the measurement at `late[*next]`, and goes on to the one after. Returns whether all held.
bool tape_run_late(const Tape *tape, size_t *next, Number measured, const Frame *frame,
                   Value *registers);

// The same for one instruction, whose operands must be what it expects. Returns whether it holds.
bool tape_run_one(const Tape *tape, Ref ref, const Frame *frame, Value *registers);
