#include "capture/tracer/measures.h"

#include "capture/graph/preview.h"
#include "capture/observer.h"
#include "capture/promises.h"
#include "capture/tracer/trace.h"
#include "interp/object/str.h"
#include "interp/tensor/hollow.h"

enum { SMALLEST_ORDINARY = 2 };

typedef struct {
    Measurements numbers; // by the last trace that measured afresh
    size_t told;          // how many of them this trace has asked for
} Found;

static Measuring measuring;
static Found sizes, decisions;
static VEC(const char *) ops; // of this trace's measurements; interned
static bool has_hidden;

// The instruction under way, if it compares a measured number and does not branch at once.
static struct {
    const Frame *frame;
    Ref operand;
} comparing;

void measures_begin(Measuring how) {
    measuring = how;
    ops.count = sizes.told = decisions.told = 0;
    comparing.frame = NULL;
    if (how == MEASURE_AFRESH) {
        sizes.numbers.count = decisions.numbers.count = 0;
        has_hidden = false;
    }
}

static bool is_small(Number n) {
    return !n.is_float && n.unguarded.i < SMALLEST_ORDINARY;
}

bool measured_any(void) {
    return sizes.numbers.count || decisions.numbers.count;
}

size_t measured_count(void) {
    return ops.count;
}

bool measured_any_small(void) {
    VEC_EACH (number, &sizes.numbers)
        if (is_small(*number))
            return true;
    return false;
}

bool measured_any_hidden(void) {
    return has_hidden || measured_any_small();
}

uint64_t measured_way(void) {
    uint64_t way = 0;
    for (size_t i = 0; i < decisions.told && i < decisions.numbers.count; i++)
        way = source_within(way + 1, decisions.numbers.items[i].unguarded.i != 0) ?: 1;
    return way;
}

bool follows_data(void) {
    return is_promised_beneath(NULL, PROMISE_DATA_FLOW);
}

// The guards make the entry right whatever this is. Where the graph fails, so will the entry; a
// decision is then 0, which ends a loop.
static Number value_to_trace(NodeId id) {
    bool is_float = dtype_is_float(trace.recorder->graph.nodes.items[id].dtype);
    Found *found = follows_data() ? &decisions : &sizes;
    int ordinary = found == &sizes ? SMALLEST_ORDINARY : 0;
    Number usual = is_float ? number_of_float(ordinary) : number_of_int(ordinary), value = usual;
    size_t place = found->told++;
    if (measuring == MEASURE_AFRESH) {
        preview_element(trace.recorder, id, &value);
        vec_push(&found->numbers, value);
    } else if (place < found->numbers.count && found->numbers.items[place].is_float == is_float) {
        value = found->numbers.items[place];
    }
    return measuring == MEASURE_LARGE && found == &sizes && is_small(value) ? usual : value;
}

bool measure_node(const char *op, NodeId id, Number *element) {
    if (hollow_read_hook) { // the entry is to stop short of this, and the driver to end the program
        trace_breaks(BREAK_TENSOR_SHAPE, op);
        hollow_read_hook(op);
        return false;
    }
    *element = value_to_trace(id);
    vec_push(&ops, str_text(str_intern(op)));
    TapeInstruction measure = {TAPE_MEASURE, .number = (int64_t)ops.count,
                               .phase = (uint32_t)ops.count};
    element->ref = trace_emit(measure, value_of_number(*element), NULL);
    fact(element->ref)->varies = true;
    return true;
}

bool is_measured(Ref ref) {
    return phase_of(ref);
}

void need_number(Ref ref) {
    if (!is_measured(ref) || running_role() == ROLE_FRAMEWORK || follows_data())
        return;
    if (comparing.frame == vm.frame)
        has_hidden = true;
    else
        trace_breaks(BREAK_TENSOR_SHAPE, ops.items[phase_of(ref) - 1]);
}

bool may_be_empty(Ref ref) {
    return is_scouting && is_measured(ref);
}

bool may_forget(Ref ref) {
    has_hidden |= is_measured(ref);
    return !is_scouting || !is_measured(ref);
}

// Comparisons

static Ref measured_ref(Value v) {
    return is_number(v) && is_measured(v.ref) ? v.ref : 0;
}

static bool tests_truth(Opcode opcode) {
    return opcode == OPCODE_POP_JUMP_IF_FALSE || opcode == OPCODE_POP_JUMP_IF_TRUE ||
           opcode == OPCODE_JUMP_IF_FALSE_OR_POP || opcode == OPCODE_JUMP_IF_TRUE_OR_POP ||
           opcode == OPCODE_UNARY_NOT;
}

// How many of its operands the interpreter reads as bare bools, which it expects to have no ref.
static uint32_t bools_read_by(const Frame *frame) {
    Instruction it = current_instruction(frame);
    if (tests_truth(it.opcode) || it.opcode == OPCODE_UNARY_NEGATIVE ||
        it.opcode == OPCODE_UNARY_POSITIVE || it.opcode == OPCODE_UNARY_INVERT)
        return 1;
    bool is_binary = it.opcode == OPCODE_BINARY_OP || it.opcode == OPCODE_INPLACE_OP;
    const Value *top = &frame->slots[frame->top];
    return is_binary && is_bool(top[-1]) && is_bool(top[-2]) ? 2 : 0;
}

void measures_watch(Frame *frame) {
    if (!ops.count)
        return;
    Value *top = &frame->slots[frame->top];
    if (comparing.frame == frame && is_scouting && !follows_data())
        top[-1].ref = symbolic_outcome(comparing.operand, bool_value(top[-1]));
    comparing.frame = NULL;
    for (int n = (int)bools_read_by(frame); n > 0; n--)
        if (is_bool(top[-n]))
            need_number(top[-n].ref);
    const Instruction *it = &frame->code->bytecode->instructions[frame->pc];
    if (it->opcode != OPCODE_COMPARE_OP || tests_truth(it[1].opcode) || !is_number(top[-1]) ||
        !is_number(top[-2]))
        return;
    comparing.operand = measured_ref(top[-1]) ?: measured_ref(top[-2]);
    comparing.frame = comparing.operand ? frame : NULL;
}
