#include "src/frameworks/paddle/verdict/frames.h"

#include "capture/promises.h"
#include "interp/object/class.h"
#include "interp/object/module.h"
#include "interp/object/str.h"
#include "src/frameworks/paddle/verdict/step.h"

bool is_sequential(const Code *code) {
    if (!is_library(code) || strcmp(code->bytecode->name, "forward") != 0)
        return false;
    Value nn = dict_get(as_object(vm.modules), NAME("paddle.nn"));
    Value type =
        is_exactly(nn, &module_type) ? dict_get(module_dict(nn), NAME("Sequential")) : NONE;
    Value forward = is_type(type) ? type_lookup(as_object(type), NAME("forward")) : NONE;
    return is_function(forward) && code_of_function(forward) == code;
}

// Paddle takes its own library as a whole, but for the container that calls the user's layers.
static bool is_followed(const Frame *frame) {
    return !is_library(frame->code) || is_sequential(frame->code);
}

// Paddle does not simulate the methods behind a property, `in` or `not`: it just runs them.
static bool is_run_for_real(const Frame *frame) {
    for (; !frame->begins_trace; frame = frame->caller) {
        Opcode opcode = current_instruction(frame->caller).opcode;
        if (opcode == OPCODE_LOAD_ATTR || opcode == OPCODE_LOAD_METHOD ||
            opcode == OPCODE_CONTAINS_OP || opcode == OPCODE_UNARY_NOT)
            return true;
    }
    return false;
}

// Paddle takes no notice of a marker on the captured function itself.
static bool is_marked(const Frame *frame) {
    return !frame->begins_trace && (frame->code->promises & PROMISE_OPAQUE);
}

bool is_under_marker(const Frame *frame) {
    while (!frame->begins_trace && !is_marked(frame))
        frame = frame->caller;
    return is_marked(frame);
}

static bool only_gathers(const Code *code, Instruction instruction) {
    switch (instruction.opcode) {
    case OPCODE_LOAD_ATTR: return !is_among(peek_text(code->names[instruction.argument]), " T mT ");
    case OPCODE_RESUME:
    case OPCODE_COPY_FREE_VARS:
    case OPCODE_LOAD_CONST:
    case OPCODE_LOAD_DEREF:
    case OPCODE_LOAD_FAST:
    case OPCODE_LOAD_GLOBAL:
    case OPCODE_LOAD_METHOD:
    case OPCODE_PUSH_NULL:
    case OPCODE_POP_TOP:
    case OPCODE_STORE_FAST:
    case OPCODE_BEFORE_WITH:
    case OPCODE_BUILD_LIST:
    case OPCODE_BUILD_MAP:
    case OPCODE_LIST_EXTEND:
    case OPCODE_LIST_TO_TUPLE:
    case OPCODE_DICT_MERGE: return true;
    default: return false;
    }
}

uint32_t relayed_call(const Code *code) {
    const Instruction *at = code->bytecode->instructions;
    uint32_t pc = 0, blocks = 0;
    for (; only_gathers(code, at[pc]) ||
           (is_call(at[pc].opcode) && at[pc + 1].opcode == OPCODE_BEFORE_WITH);
         pc++)
        blocks += at[pc].opcode == OPCODE_BEFORE_WITH;
    return blocks && is_call(at[pc].opcode) && at[pc + 1].opcode == OPCODE_SWAP ? pc : 0;
}

// The place of the call if the trace began in a relay, and otherwise 0.
static uint32_t relay_in(const Frame *frame) {
    return frame->begins_trace && frame->code->bytecode->handler_count ? relayed_call(frame->code)
                                                                       : 0;
}

static bool is_beside_relayed_call(const Frame *frame) {
    while (!frame->begins_trace)
        frame = frame->caller;
    return relay_in(frame) && relay_in(frame) != frame->pc;
}

bool is_simulated(const Frame *frame) {
    return is_followed(frame) && !is_run_for_real(frame) && !is_under_marker(frame) &&
           !is_beside_relayed_call(frame);
}

bool is_outermost(const Frame *frame) {
    while (!frame->begins_trace)
        if (is_followed(frame = frame->caller) && !relay_in(frame))
            return false;
    return true;
}
