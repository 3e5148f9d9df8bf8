#include "src/frameworks/paddle/verdict/guards.h"

#include "capture/tracer/trace.h"
#include "interp/object/class.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "src/frameworks/paddle/verdict/kinds.h"

enum { DEEPEST_GUARDED = 3 };

static bool is_instance_of(Value v, const char *class) {
    TracePause pause = trace_pause();
    bool is = is_object(v) && is_class(type_of(v)) && derives_from(type_of(v), class);
    trace_continue(pause);
    return is;
}

static bool is_record(Value v) {
    TracePause pause = trace_pause();
    bool is = !is_null(type_lookup(type_of(v), NAME("__dataclass_fields__")));
    trace_continue(pause);
    return is;
}

static void guard_instance(Value v) {
    if (is_new(v) || is_record(v) || is_instance_of(v, "numpy.ndarray") ||
        is_instance_of(v, "numpy.generic"))
        return;
    pin_value(v);
    if (is_instance_of(v, "paddle.nn.Layer"))
        peek_attribute(v, NAME("training"));
}

// Returns whether there was a symbolic number in it.
static bool guard_within(Value v, int depth) {
    bool has_symbols = false;
    if (is_number(v)) {
        has_symbols = number_settle(as_number(v)).ref;
    } else if (is_tensor(v)) {
        as_tensor(v);
    } else if (is_exactly(v, &str_type)) {
        pinned(v);
    } else if (is_container(v)) {
        Values members = {0};
        if (depth < DEEPEST_GUARDED)
            add_members(v, &members);
        VEC_EACH (member, &members)
            has_symbols |= guard_within(*member, depth + 1);
        vec_free(&members);
    } else if (is_object(v) && is_class(type_of(v)) && !is_type(v)) {
        guard_instance(v);
    }
    return has_symbols;
}

void guard_whole(Value v) {
    guard_within(v, 0);
}

static void guard_call(Step *step) {
    if (!step->call.name || step_calls(step, " getattr setattr super "))
        return;
    if (step->call.is_api)
        guard_whole(step->call.callee);
    VEC_EACH (operand, &step->call.operands)
        step->has_symbols |= guard_within(operand->value, 0);
}

// A write to a container guards all that it held. A layer keeps its tensors in one.
static void guard_written(const Step *step) {
    Value target = stack_item(step->frame, step_opcode(step) == OPCODE_STORE_SUBSCR ? 2 : 1);
    if (step_opcode(step) == OPCODE_STORE_ATTR && is_instance_of(target, "paddle.nn.Layer")) {
        Value name = step->frame->code->names[current_instruction(step->frame).argument];
        target = peek_attribute(target, NAME("_buffers"));
        TracePause pause = trace_pause();
        bool is_buffer = is_dict(target) && !is_null(dict_get(as_object(target), name));
        trace_continue(pause);
        if (!is_buffer)
            return;
    }
    if (is_container(target) && !is_new(target))
        guard_whole(target);
}

// Taking an attribute or an item of something guards only what is taken.
void guard_operands(Step *step) {
    Opcode opcode = step_opcode(step);
    uint32_t count = step->operand_count;
    if (!step->is_opaque && opcode == OPCODE_LOAD_ATTR)
        count = 0;
    else if (!step->is_opaque && (opcode == OPCODE_BINARY_SUBSCR || opcode == OPCODE_STORE_SUBSCR))
        count = 1;
    if (opcode == OPCODE_STORE_ATTR || opcode == OPCODE_STORE_SUBSCR)
        guard_written(step);
    if (!is_null(step->call.callee))
        guard_call(step);
    for (uint32_t n = 1; n <= count && is_null(step->call.callee); n++)
        step->has_symbols |= guard_within(stack_item(step->frame, n), 0);
}

// The tape

static VEC(bool) opaque; // for each instruction so far
static bool is_inside_op;

void mark_tape(bool is_opaque) {
    while (opaque.count < trace.entry->tape.code.count)
        vec_push(&opaque, is_inside_op);
    is_inside_op = is_opaque;
}

bool is_within_array(Ref load) {
    for (Ref ref = load; ref; ref = trace.entry->tape.code.items[ref].a)
        if (is_instance_of(fact(ref)->value, "numpy.ndarray"))
            return true;
    return false;
}

static bool is_sottos_alone(const TapeInstruction *it, Ref ref) {
    if (it->op == TAPE_GUARD_ALIAS)
        return is_tensor(fact(it->a)->value);
    if (it->op == TAPE_STRIDE || it->op == TAPE_MEASURE)
        return true;
    return opaque.items[ref] && (it->op == TAPE_FIELD || it->op == TAPE_KEY) &&
           !is_within_array(it->a);
}

static void blank(TapeInstruction *it) {
    release(it->constant);
    if (it->op != TAPE_APPLY)
        free(it->details);
    *it = (TapeInstruction){TAPE_CONSTANT};
}

void keep_paddles_guards(Tape *tape) {
    mark_tape(false);
    TapeInstruction *code = tape->code.items;
    bool *is_dropped = xcalloc(tape->code.count, sizeof(bool));
    for (Ref ref = 1; ref < tape->code.count; ref++)
        is_dropped[ref] =
            is_dropped[code[ref].a] || is_dropped[code[ref].b] || is_sottos_alone(&code[ref], ref);
    // Arithmetic may fail, so it stays only if a guard needs it.
    bool *is_used = xcalloc(tape->code.count, sizeof(bool));
    for (Ref ref = (Ref)tape->code.count; ref-- > 1;) {
        TapeInstruction *it = &code[ref];
        bool computes = it->op == TAPE_BINARY || it->op == TAPE_APPLY || it->op == TAPE_CONSTANT;
        if (is_dropped[ref] || (computes && !is_used[ref]))
            blank(it);
        else if (it->op == TAPE_GUARD_TENSOR)
            input_spec_loosen(it->details);
        is_used[it->a] = is_used[it->b] = true;
    }
    free(is_dropped);
    free(is_used);
    opaque.count = 0;
}
