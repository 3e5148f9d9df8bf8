// Numbers that come from outside the trace.
//
// Loading one guards only its type. Using it pins its value, unless an earlier translation found
// another value at the same source. Then it stays symbolic: arithmetic goes on the tape, and a
// comparison guards its outcome. There is no solver; the only thing deduced is equality.
// Which guards are worth making is guessed from fingerprints, but nothing relies on those.
#include "capture/tracer/measures.h"
#include "capture/tracer/trace.h"
#include "interp/object/interpreter.h"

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
    fact(ref)->is_pinned = may_forget(ref);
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

Ref emit_symbolic(TapeInstruction instruction, Number result, bool is_users) {
    instruction.outcome = result.is_float;
    Ref ref = trace_emit(instruction, value_of_number(result), NULL);
    note(ref)->is_written_out |= is_users;
    fact(ref)->varies = true;
    return ref;
}

// On the tape it is `operand * 0 + outcome`.
Ref symbolic_outcome(Ref operand, bool outcome) {
    Number zero = number_of_int(0), result = number_of_int(outcome);
    TapeInstruction product = {TAPE_BINARY, operand, operand_ref(zero), .number = BINARY_MULTIPLY};
    Ref nothing = emit_symbolic(
        product, fact(operand)->value.tag == TAG_FLOAT ? number_of_float(0) : zero, false);
    TapeInstruction sum = {TAPE_BINARY, nothing, operand_ref(result), .number = BINARY_ADD};
    return emit_symbolic(sum, result, false);
}

static bool is_constant(Number n, int64_t value) {
    return !n.ref && n.unguarded.i == value;
}

// Shapes are full of sums with 0 and products with 1. Folding them keeps equal sizes the same ref.
static bool leaves_unchanged(BinaryOp op, Number right) {
    return (is_constant(right, 0) && (op == BINARY_ADD || op == BINARY_SUBTRACT)) ||
           (is_constant(right, 1) && (op == BINARY_MULTIPLY || op == BINARY_FLOOR_DIVIDE));
}

// An int as a polynomial in whatever else it is made of, evaluated at arbitrary points.
typedef struct {
    int steps;
    bool is_chancy; // a part of it is at an edge, where different formulas meet
} Fingerprinter;

static uint64_t fingerprint_of(Fingerprinter *self, Ref ref) {
    enum { MOST_STEPS = 96 };
    ref = representative(ref);
    const TapeInstruction *it = &trace.entry->tape.code.items[ref];
    int64_t value = fact(ref)->value.raw.i;
    if (fact(ref)->is_pinned || !fact(ref)->varies)
        return (uint64_t)value;
    self->is_chancy |= value == 1 && it->op != TAPE_STRIDE;
    if (it->op == TAPE_BINARY && it->number <= BINARY_MULTIPLY && self->steps++ < MOST_STEPS) {
        uint64_t a = fingerprint_of(self, it->a), b = fingerprint_of(self, it->b);
        return it->number == BINARY_ADD ? a + b : it->number == BINARY_SUBTRACT ? a - b : a * b;
    }
    self->is_chancy |= it->op == TAPE_BINARY && it->number >= BINARY_MIN;
    return source_within(1, ref) | 1;
}

static uint64_t fingerprint(Number n, bool *is_chancy) {
    Fingerprinter fingerprinter = {0};
    uint64_t print = n.ref ? fingerprint_of(&fingerprinter, n.ref) : (uint64_t)n.unguarded.i;
    *is_chancy |= fingerprinter.is_chancy;
    return print;
}

static bool should_stay_equal(Number a, Number b) {
    bool is_chancy = false;
    return fingerprint(a, &is_chancy) == fingerprint(b, &is_chancy) || !is_chancy;
}

static bool differ_by_a_constant(Number a, Number b) {
    bool unused = false;
    return fingerprint(a, &unused) - fingerprint(b, &unused) ==
           (uint64_t)a.unguarded.i - (uint64_t)b.unguarded.i;
}

// Whether the arithmetic stands in the user's code, so that it can be quoted to them.
static bool is_written_out(Number a, Number b) {
    return !a.is_layouts && !b.is_layouts && running_role() == ROLE_USER;
}

static Ref record_binary(BinaryOp op, Number a, Number b, Number result) {
    if (op >= BINARY_MIN) { // to Python, these are comparisons
        number_need(a);
        number_need(b);
    }
    a = number_settle(a);
    b = number_settle(b);
    if (!a.ref && !b.ref)
        return 0;
    bool is_fixed = false;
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
        if (op >= BINARY_MIN && differ_by_a_constant(a, b))
            return number_compare(COMPARE_LE, a, b) == (op == BINARY_MIN) ? a.ref : b.ref;
        if (op == BINARY_SUBTRACT)
            is_fixed = differ_by_a_constant(a, b);
    }
    Ref left = operand_ref(a);
    Ref ref = emit_symbolic((TapeInstruction){TAPE_BINARY, left, operand_ref(b), .number = op},
                            result, is_written_out(a, b));
    if (is_fixed)
        pin(ref);
    return is_fixed ? 0 : ref;
}

static Ref record_apply(const FloatFunction *function, Number argument, Number result) {
    number_need(argument);
    Ref ref = settle(argument.ref);
    return ref ? emit_symbolic((TapeInstruction){TAPE_APPLY, ref, .function = function}, result,
                               is_written_out(argument, argument))
               : 0;
}

// Both are settled ints, now guarded to be equal. The one that the tape has first stands for both.
static void learn_equal(Ref a, Ref b) {
    bool is_later = phase_of(a) != phase_of(b) ? phase_of(a) > phase_of(b) : a > b;
    if (a && b)
        fact(is_later ? a : b)->alias = is_later ? b : a;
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
    TapeInstruction guard = {TAPE_GUARD_COMPARE, left, operand_ref(b), outcome, op};
    Ref ref = trace_emit(guard, NULL_VALUE, NULL);
    note(ref)->is_written_out |= is_written_out(a, b);
    if (!are_ints || op != (outcome ? COMPARE_EQ : COMPARE_NE))
        return;
    // A shape rule that demands a size above 1 leaves data no say in it.
    bool is_demanded = a.is_layouts && a.unguarded.i > 1;
    if (is_demanded || (is_measured(a.ref) && is_measured(b.ref)) ||
        (may_forget(a.ref) && may_forget(b.ref)))
        learn_equal(a.ref, b.ref);
}

const NumberHooks symbol_hooks = {
    .binary = record_binary,
    .apply = record_apply,
    .compared = record_comparison,
    .pin = pin,
    .settle = settle,
    .should_stay_equal = should_stay_equal,
    .is_measured = is_measured,
    .need = need_number,
    .may_be_empty = may_be_empty,
};
