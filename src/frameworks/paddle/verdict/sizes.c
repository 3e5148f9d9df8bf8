#include "src/frameworks/paddle/verdict/sizes.h"

#include "capture/capture.h"
#include "capture/tracer/inspect.h"
#include "capture/tracer/trace.h"
#include "interp/object/heap.h"
#include "interp/object/tensor_object.h"
#include "src/frameworks/paddle/verdict/arguments.h"
#include "src/frameworks/paddle/verdict/guards.h"
#include "src/frameworks/paddle/verdict/rules.h"

#define IN_PYTHON "varying size in Python"

enum { DEEPEST_NUMBER = 3 };

static struct {
    CacheLine *line;
    Specialised *specialised;
    void (*report)(const char *construct);
    bool is_opaque, is_test;
    VEC(bool) is_computed; // for each instruction of the tape, as far as has been asked
} now;

static const TapeInstruction *instruction_at(Ref ref) {
    return &traced_tape()->code.items[ref];
}

static bool is_arithmetic(const TapeInstruction *it) {
    return it->op == TAPE_BINARY || it->op == TAPE_APPLY;
}

// Which numbers are symbolic

static uint64_t source_of(Ref load, int axis) {
    return source_within(fact(load)->source, (uint64_t)axis);
}

static bool is_specialised(uint64_t source) {
    VEC_EACH (known, now.specialised)
        if (*known == source)
            return true;
    return false;
}

static bool comes_from_variable(Ref ref) {
    for (; instruction_at(ref)->op != TAPE_SLOT; ref = instruction_at(ref)->a)
        if (!instruction_at(ref)->a || note(ref)->keys == KEYS_ARE_VARIABLES)
            return false;
    return true;
}

static bool varies(Ref load, int axis, int64_t bits) {
    bool is_int = fact(load)->value.tag == TAG_INT && instruction_at(load)->op != TAPE_LENGTH;
    uint64_t source = source_of(load, axis);
    if ((axis == NO_AXIS && !is_int) || !cache_source_varies(now.line, source, bits) || bits < 1 ||
        !capture_options.generalizes || is_specialised(source) || !comes_from_variable(load) ||
        is_within_array(load))
        return false;
    if (axis == NO_AXIS)
        trace_guard((TapeInstruction){TAPE_GUARD_COMPARE, load, operand_ref(number_of_int(1)), true,
                                      COMPARE_GE});
    return true;
}

// On the tape it is `n ^ 0`, which no size is for any other reason.
Number as_computed(Number n) {
    Ref zero = operand_ref(number_of_int(0));
    TapeInstruction mark = {TAPE_BINARY, operand_ref(n), zero, .number = BINARY_XOR};
    n.ref = emit_symbolic(mark, n, false);
    return n;
}

static bool is_computed_ref(Ref ref) {
    while (now.is_computed.count <= ref) {
        const TapeInstruction *it = instruction_at((Ref)now.is_computed.count);
        bool is_mark = it->op == TAPE_BINARY && it->number == BINARY_XOR &&
                       instruction_at(it->b)->op == TAPE_CONSTANT && !fact(it->b)->value.raw.i;
        bool follows =
            is_arithmetic(it) && (now.is_computed.items[it->a] || now.is_computed.items[it->b]);
        vec_push(&now.is_computed, is_mark || follows || it->op == TAPE_MEASURE);
    }
    return now.is_computed.items[ref];
}

bool is_computed(Value v) {
    return is_symbolic(v) && is_computed_ref(v.ref);
}

// Asking for a value

// Paddle guards the value of what it merely looks at. Where it has no handler for a symbolic number
// it also gives up the symbol for good.
typedef enum { LOOKS, SPECIALISES } Need;

// A size that the program has marked as dynamic cannot be given up.
static bool need_load(Ref ref, Need need) {
    if (need == SPECIALISES && note(ref)->is_marked)
        return false;
    const TapeInstruction *it = instruction_at(ref);
    uint64_t source =
        it->op == TAPE_DIM ? source_of(it->a, (int)it->number) : source_of(ref, NO_AXIS);
    trace_guard((TapeInstruction){TAPE_GUARD_VALUE, ref, .constant = fact(ref)->value});
    if (need == SPECIALISES && !is_specialised(source))
        vec_push(now.specialised, source);
    return true;
}

// Returns false if there is no value to be had.
static bool need_value(Ref symbol, Need need) {
    if (is_computed_ref(symbol))
        return false;
    bool *is_needed = xcalloc(symbol + 1, sizeof(bool));
    bool has_value = is_needed[symbol] = true;
    for (Ref ref = symbol; ref > 0; ref--) {
        const TapeInstruction *it = instruction_at(ref);
        if (is_needed[ref] && is_arithmetic(it))
            is_needed[it->a] = is_needed[it->b] = true;
        else if (is_needed[ref] && traced_symbol(ref))
            has_value &= need_load(ref, need);
    }
    free(is_needed);
    return has_value;
}

// Where Sotto's own code needs a value outside any op, Paddle's would too.

static void need_now(Ref ref, Need need) {
    if (traced_symbol(ref) && !now.is_opaque && !need_value(ref, need))
        now.report(IN_PYTHON);
}

static void pin(Ref ref) {
    if (traced_symbol(ref))
        need_now(ref, SPECIALISES);
    else
        symbol_hooks.pin(ref);
}

// Paddle simplifies nothing: even `n - n` is symbolic.
static Ref binary(BinaryOp op, Number a, Number b, Number result) {
    a = number_settle(a);
    b = number_settle(b);
    if (now.is_opaque || (!a.ref && !b.ref))
        return symbol_hooks.binary(op, a, b, result);
    if (op == BINARY_MIN || op == BINARY_MAX)
        return a.unguarded.i == result.unguarded.i ? a.ref : b.ref;
    Ref left = operand_ref(a);
    return emit_symbolic((TapeInstruction){TAPE_BINARY, left, operand_ref(b), .number = op}, result,
                         true);
}

static Ref apply(const FloatFunction *function, Number argument, Number result) {
    if (now.is_opaque)
        return symbol_hooks.apply(function, argument, result);
    pin(argument.ref);
    return 0;
}

static void compared(CompareOp op, Number a, Number b, bool outcome) {
    a = number_settle(a);
    b = number_settle(b);
    if (!now.is_test || now.is_opaque) {
        need_now(a.ref, LOOKS);
        need_now(b.ref, LOOKS);
    } else if ((a.ref || b.ref) && !is_computed_ref(a.ref) && !is_computed_ref(b.ref)) {
        Ref left = operand_ref(a);
        TapeInstruction guard = {TAPE_GUARD_COMPARE, left, operand_ref(b), outcome, op};
        note(trace_emit(guard, NULL_VALUE, NULL))->is_written_out = true;
    }
}

void sizes_begin(DryRun *run, CacheLine *line, Specialised *specialised,
                 void (*report)(const char *construct)) {
    now = (__typeof__(now)){line, specialised, report};
    run->varies = varies;
    run->numbers = symbol_hooks;
    run->numbers.pin = pin;
    run->numbers.apply = apply;
    run->numbers.compared = compared;
    run->numbers.binary = binary;
}

void sizes_end(void) {
    vec_free(&now.is_computed);
}

void sizes_enter(const Step *step) {
    now.is_opaque = !step || step->is_opaque || !step->has_symbols;
    now.is_test = step && step->is_test;
}

// Instructions

typedef struct {
    Need need;
    int depth; // how much further to go into containers
    bool has_failed;
} Asking;

static void ask(Value *place, void *context) {
    Asking *asking = context;
    if (is_symbolic(*place)) {
        asking->has_failed |= !need_value(place->ref, asking->need);
        place->ref = asking->need == SPECIALISES ? 0 : place->ref;
    } else if (asking->depth && is_new(*place) && is_container(*place)) {
        Object *container = as_object(*place);
        if (asking->need == SPECIALISES && container->refs > 1) { // the others keep the symbols
            replace(place, value_of(object_clone(container)));
            place->raw.object->flags |= OBJECT_TRACED;
        }
        asking->depth--;
        object_visit(as_object(*place), ask, asking);
        asking->depth++;
    }
}

static bool ask_for_operands(const Step *step, Need need, int depth) {
    Asking asking = {need, depth};
    for (uint32_t n = 1; n <= step->operand_count; n++)
        ask(&step->frame->slots[step->frame->top - n], &asking);
    return !asking.has_failed;
}

// An op takes a symbolic argument as a tensor. If its static form cannot, Paddle tries the value.
static void add_op(const Step *step, Constructs *out) {
    Constructs symbolic = {0};
    add_arguments(&step->call, &symbolic, out);
    VEC_EACH (construct, &symbolic) {
        const PaddleRule *rule = paddle_rule(*construct);
        if (!rule || rule->outcome != PADDLE_BREAKS ||
            !ask_for_operands(step, SPECIALISES, DEEPEST_NUMBER))
            vec_push(out, *construct);
    }
    vec_free(&symbolic);
}

static bool call_has_values(const Step *step) {
    if (step_calls(step, " bool dict dict.fromkeys dict.get dict.setdefault functools.partial "
                         "functools.reduce hasattr getattr list.append list.insert pow setattr "
                         "slice sum type ") ||
        (step->call.name && starts_with(step->call.name, "operator.")))
        return true;
    if (step_calls(step, " min max "))
        return ask_for_operands(step, LOOKS, 0);
    if (step_calls(step, " isinstance new "))
        return ask_for_operands(step, LOOKS, DEEPEST_NUMBER);
    return !step->call.name || ask_for_operands(step, SPECIALISES, 0);
}

static bool keys_have_values(Frame *frame, uint32_t pairs) {
    Asking asking = {LOOKS, DEEPEST_NUMBER};
    for (uint32_t pair = 1; pair <= pairs; pair++)
        ask(&frame->slots[frame->top - 2 * pair], &asking);
    return !asking.has_failed;
}

static bool has_values(const Step *step) {
    switch (step_opcode(step)) {
    case OPCODE_BUILD_MAP:
        return keys_have_values(step->frame, current_instruction(step->frame).argument);
    case OPCODE_MAP_ADD: return keys_have_values(step->frame, 1);
    case OPCODE_CONTAINS_OP: return ask_for_operands(step, LOOKS, DEEPEST_NUMBER);
    case OPCODE_UNARY_NOT: return step->is_test || ask_for_operands(step, LOOKS, DEEPEST_NUMBER);
    default: return is_null(step->call.callee) || call_has_values(step);
    }
}

void add_constructs_of_sizes(const Step *step, Constructs *out) {
    Opcode opcode = step_opcode(step);
    bool is_branch = opcode == OPCODE_POP_JUMP_IF_FALSE || opcode == OPCODE_POP_JUMP_IF_TRUE;
    if (step->call.is_api)
        add_op(step, out);
    else if (is_branch && is_computed(stack_item(step->frame, 1)))
        ADD(out, "varying size in a branch");
    else if (!step->is_opaque && !has_values(step))
        ADD(out, IN_PYTHON);
}
