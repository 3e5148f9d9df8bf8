// One instruction of the user's, as Paddle's translator would take it.
#pragma once

#include "interp/vm/frame.h"
#include "src/frameworks/paddle/verdict/kinds.h"

typedef struct {
    Value value;         // lent; null if it is still in an iterator or a `partial`
    const char *keyword; // or NULL
} Argument;

// With the wrappers that only pass it on taken off.
typedef struct {
    Value callee;
    VEC(Argument) operands;
    bool has_receiver;   // the first operand is the `x` of `x.f()`
    const char *wrapper; // the construct of calling the innermost wrapper, or NULL
    const char *name; // of the callee; "new" for a class of the user's; NULL if Paddle follows it
    bool is_api;      // it becomes one op of Paddle's static graph
} Call;

typedef struct {
    Frame *frame;
    uint32_t pc;
    unsigned depth;
    uint32_t operand_count; // on top of the stack, for the instructions that compute
    Call call;              // its values last only until the instruction begins
    bool is_opaque;         // it is an op on tensors, and nothing inside it concerns Paddle
    bool has_symbols;       // among its operands
    bool is_test;           // it asks only how numbers compare, which a symbolic one can answer

    // What inference.c notes of the operands, for when the result is there.
    enum { RESULT_OTHER, RESULT_SIZES, RESULT_OUTCOME, RESULT_TENSORS } result;
    Ref tested;
    uint32_t open_axes, known_axes; // of the result, where Paddle differs from Sotto
    bool is_in_doubt;               // it may differ on any axis
} Step;

static inline bool is_call(Opcode opcode) {
    return opcode == OPCODE_CALL || opcode == OPCODE_CALL_KW || opcode == OPCODE_CALL_FUNCTION_EX;
}

static inline Opcode step_opcode(const Step *step) {
    return step->frame->code->instructions[step->pc].opcode;
}

static inline bool step_calls(const Step *step, const char *names) {
    return step->call.name && is_among(step->call.name, names);
}

// The one that the frame is about to run, read while the trace is paused. The caller frees the
// call's operands.
Step read_step(Frame *frame);

// Whether `to_static` made it of a bound method, as it does when it is given a layer.
bool is_captured_method(Value v);

#define CAPTURED_METHOD "call of a to_static method"
