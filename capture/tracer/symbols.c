// Numbers that come from outside the trace.
//
// Loading one guards only its type. Using it pins its value, unless an earlier translation found
// another value at the same source. Then it stays symbolic: arithmetic goes on the tape, and a
// comparison guards its outcome. There is no solver; the only thing deduced is equality.
#include "capture/tracer/trace.h"

static Ref representative(Ref ref) {
    while (fact(ref)->alias)
        ref = fact(ref)->alias;
    return ref;
}

Ref canonical_ref(Ref ref) {
    ref = representative(ref);
    return fact(ref)->is_pinned ? 0 : ref;
}

static void pin(Ref ref) {
    if (!(ref = canonical_ref(ref)))
        return;
    fact(ref)->is_pinned = true;
    trace_guard((TapeInstruction){TAPE_GUARD_VALUE, ref, .constant = retain(fact(ref)->value)});
}

static Ref settle(Ref ref) {
    if (!fact(representative(ref))->varies)
        pin(ref);
    return canonical_ref(ref);
}

Ref operand_ref(Number number) {
    Value value = value_of_number(number);
    return number.ref
               ?: trace_emit((TapeInstruction){TAPE_CONSTANT, .constant = value}, value, NULL);
}

static Ref emit_symbolic(TapeInstruction instruction, Number result) {
    instruction.outcome = result.is_float;
    Ref ref = trace_emit(instruction, value_of_number(result), NULL);
    fact(ref)->varies = true;
    return ref;
}

static bool is_constant(Number n, int64_t value) {
    return !n.ref && n.unguarded.i == value;
}

// Shapes are full of sums with 0 and products with 1. Folding them keeps equal sizes the same ref.
static bool leaves_unchanged(BinaryOp op, Number right) {
    return (is_constant(right, 0) && (op == BINARY_ADD || op == BINARY_SUBTRACT)) ||
           (is_constant(right, 1) && (op == BINARY_MULTIPLY || op == BINARY_FLOOR_DIVIDE));
}

static Ref record_binary(BinaryOp op, Number a, Number b, Number result) {
    a = number_settle(a);
    b = number_settle(b);
    if (!a.ref && !b.ref)
        return 0;
    if (!a.is_float && !b.is_float) {
        if ((op == BINARY_ADD || op == BINARY_MULTIPLY) && b.ref > a.ref) {
            Number first = b;
            b = a;
            a = first;
        }
        if (leaves_unchanged(op, b))
            return a.ref;
        if (op == BINARY_MULTIPLY && is_constant(b, 0))
            return 0;
    }
    Ref left = operand_ref(a);
    return emit_symbolic((TapeInstruction){TAPE_BINARY, left, operand_ref(b), .number = op},
                         result);
}

static Ref record_apply(const FloatFunction *function, Number argument, Number result) {
    Ref ref = settle(argument.ref);
    return ref ? emit_symbolic((TapeInstruction){TAPE_APPLY, ref, .function = function}, result)
               : 0;
}

// Both are settled ints, now guarded to be equal.
static void learn_equal(Ref a, Ref b) {
    if (a && b)
        fact(a > b ? a : b)->alias = a > b ? b : a;
    else
        fact(a ?: b)->is_pinned = true;
}

static void record_comparison(CompareOp op, Number a, Number b, bool outcome) {
    a = number_settle(a);
    b = number_settle(b);
    bool are_ints = !a.is_float && !b.is_float;
    if (a.ref == b.ref && (!a.ref || are_ints))
        return;
    Ref left = operand_ref(a);
    trace_guard((TapeInstruction){TAPE_GUARD_COMPARE, left, operand_ref(b), outcome, op});
    if (are_ints && op == (outcome ? COMPARE_EQ : COMPARE_NE))
        learn_equal(a.ref, b.ref);
}

const NumberHooks symbol_hooks = {
    .binary = record_binary,
    .apply = record_apply,
    .compared = record_comparison,
    .pin = pin,
    .settle = settle,
};
