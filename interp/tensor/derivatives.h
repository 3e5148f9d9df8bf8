// The derivative of each primitive and view. They are written as ops, so they have derivatives in
// turn, and are captured like any other code.
#pragma once

#include "interp/tensor/history.h"

// What a rule may read: the saved operands and result, and the gradient of that result.
typedef struct {
    const HistoryStep *step;
    Tensor *a, *b, *c, *result, *gradient;
} Backward;

// Returns the gradient of operand `which`. It belongs to the caller's scope (see `temp`).
typedef Tensor *DerivativeRule(const Backward *in, int which);

typedef struct {
    DerivativeRule *rule;             // NULL if no gradient flows through the op
    unsigned char uses[MAX_OPERANDS]; // for each operand, the `saved` that its rule reads, as bits
    unsigned char steering;           // as bits, the operands that only choose among elements
    bool can_recompute;               // given all the operands, the rule does without the result
} Derivative;

extern const Derivative derivatives[OP_COUNT];

// The rule for a step of any kind that has inputs.
DerivativeRule step_derivative;
