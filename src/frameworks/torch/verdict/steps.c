#include "src/frameworks/torch/verdict/steps.h"

#include "capture/tracer/trace.h"
#include "interp/object/error.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/frameworks/common/judging/names.h"
#include "src/frameworks/common/judging/peek.h"
#include "src/frameworks/torch/verdict/watch.h"

enum { MOST_OPERANDS = 3 };

// `replaced` counts from the top of the stack, as `stack_item` does.
static const struct {
    const char *rule;
    uint32_t operands, replaced;
} steps[OPCODE_COUNT] = {
    [OPCODE_LOAD_ATTR] = {"get_attribute", 1, 1},
    [OPCODE_LOAD_METHOD] = {"get_attribute", 1, 1},
    [OPCODE_STORE_ATTR] = {"set_attribute", 2, 1},
    [OPCODE_STORE_GLOBAL] = {"set_global", 1, 1},
    [OPCODE_BINARY_SUBSCR] = {"get_item", 2, 2},
    [OPCODE_STORE_SUBSCR] = {"set_item", 3, 2},
    [OPCODE_UNARY_NEGATIVE] = {"unary", 1, 1},
    [OPCODE_UNARY_POSITIVE] = {"unary", 1, 1},
    [OPCODE_UNARY_INVERT] = {"unary", 1, 1},
    [OPCODE_UNARY_NOT] = {"test", 1, 1},
    [OPCODE_BINARY_OP] = {"binary", 2, 2},
    [OPCODE_INPLACE_OP] = {"in_place", 2, 2},
    [OPCODE_COMPARE_OP] = {"binary", 2, 2},
    [OPCODE_POP_JUMP_IF_FALSE] = {"test", 1, 1},
    [OPCODE_POP_JUMP_IF_TRUE] = {"test", 1, 1},
    [OPCODE_JUMP_IF_FALSE_OR_POP] = {"test", 1, 1},
    [OPCODE_JUMP_IF_TRUE_OR_POP] = {"test", 1, 1},
    [OPCODE_GET_ITER] = {"iterate", 1, 1},
    [OPCODE_UNPACK_SEQUENCE] = {"iterate", 1, 1},
    [OPCODE_UNPACK_EX] = {"iterate", 1, 1},
    [OPCODE_LIST_EXTEND] = {"iterate", 1, 1},
    [OPCODE_BEFORE_WITH] = {"enter", 1, 1},
    [OPCODE_LOAD_ASSERTION_ERROR] = {"fail_assertion"},
};

static bool is_in_rule;

// A rule that raises is at fault, and so has said nothing.
static Value ask(const char *rule, Args args) {
    Value pending = error_take();               // as when a generator is closed
    is_in_rule = strcmp(rule, "returned") != 0; // which may run a generator of the program's
    Value answer = call(rules_attribute(rule), args);
    is_in_rule = false;
    if (error_is_abort()) {
        release(pending);
        return NONE;
    }
    if (is_null(answer)) {
        release(error_take());
        note_unknown("these operands", current_position());
    }
    error_restore(pending);
    return is_null(answer) ? NONE : answer;
}

static void ask_and_replace(const char *rule, Args args, Frame *frame, uint32_t replaced) {
    Value answer = ask(rule, args);
    if (!is_none(answer))
        replace(&frame->slots[frame->top - replaced], answer);
}

// Dynamo goes through the program's own code, and through the frame that it puts around another
// callable.
static bool is_followed(const Frame *frame) {
    return !is_library(frame->code) || frame->code == wrapper_code;
}

// It turns this much of `assert` into an op: no `not`, and no message but a constant.
static bool is_plain_assertion(const Instruction *it) {
    return it->opcode == OPCODE_POP_JUMP_IF_TRUE && it[1].opcode == OPCODE_LOAD_ASSERTION_ERROR &&
           (it[2].opcode == OPCODE_RAISE_VARARGS ||
            (it[2].opcode == OPCODE_LOAD_CONST && it[3].opcode == OPCODE_CALL));
}

static Value meaning_of_argument(const Frame *frame) {
    const Instruction *it = &frame->code->instructions[frame->pc];
    switch (it->opcode) {
    case OPCODE_LOAD_ATTR:
    case OPCODE_LOAD_METHOD:
    case OPCODE_STORE_ATTR: return frame->code->names[it->argument];
    case OPCODE_BINARY_OP:
    case OPCODE_INPLACE_OP: return str_intern(binary_symbols[it->argument]);
    case OPCODE_COMPARE_OP: return str_intern(compare_symbols[it->argument]);
    case OPCODE_UNARY_NEGATIVE: return str_intern(unary_symbols[UNARY_NEGATIVE]);
    default: return bool_of(is_plain_assertion(it));
    }
}

static bool may_matter(Value v) {
    return is_object(v) || (v.ref && phase_of(v.ref));
}

static void apply_to_operands(Frame *frame, Opcode opcode) {
    uint32_t count = steps[opcode].operands;
    Value args[1 + MOST_OPERANDS];
    bool matters = !count || opcode == OPCODE_STORE_GLOBAL;
    for (uint32_t i = 0; i < count; i++)
        matters |= may_matter(args[1 + i] = stack_item(frame, count - i));
    if (!matters)
        return;
    TracePause pause = trace_pause();
    args[0] = meaning_of_argument(frame);
    trace_continue(pause);
    ask_and_replace(steps[opcode].rule, (Args){args, 1 + count}, frame, steps[opcode].replaced);
}

// `above` is how many values lie over the receiver, or over the callee if there is none.
static void apply_to_call(Frame *frame, uint32_t above, bool may_have_receiver) {
    bool has_receiver = may_have_receiver && !is_null(stack_item(frame, above + 2));
    uint32_t place = above + 1 + has_receiver;
    Value args[] = {stack_item(frame, place), stack_item(frame, above + 1)};
    ask_and_replace("call", (Args){args, 1 + has_receiver}, frame, place);
}

static void apply_around_delegation(const Frame *frame) {
    const Instruction *it = &frame->code->instructions[frame->pc];
    if (it->opcode == OPCODE_LOAD_CONST && it[1].opcode == OPCODE_YIELD_FROM)
        release(ask("delegate", ARGS(int_of((intptr_t)(it + 1)), stack_item(frame, 1))));
    else if (frame->pc && it[-1].opcode == OPCODE_YIELD_FROM)
        release(ask("delegate", ARGS(int_of((intptr_t)(it - 1)))));
}

static void apply_to_instruction(Frame *frame) {
    Instruction it = current_instruction(frame);
    apply_around_delegation(frame);
    if (it.opcode == OPCODE_CALL || it.opcode == OPCODE_CALL_KW) {
        apply_to_call(frame, it.argument + (it.opcode == OPCODE_CALL_KW), true);
    } else if (it.opcode == OPCODE_CALL_FUNCTION_EX) {
        apply_to_call(frame, it.argument + 1, false);
    } else if (it.opcode == OPCODE_FORMAT_VALUE) {
        uint32_t place = it.argument & FORMAT_HAS_SPEC ? 2 : 1;
        Value converts = bool_of(it.argument & FORMAT_CONVERSION_MASK);
        Value spec = place == 2 ? stack_item(frame, 1) : NONE;
        ask_and_replace("format_value", ARGS(converts, stack_item(frame, place), spec), frame,
                        place);
    } else if (it.opcode == OPCODE_RAISE_VARARGS && it.argument) {
        release(ask("throw", ARGS(NONE, stack_item(frame, it.argument))));
    } else if (it.opcode == OPCODE_RETURN_VALUE) {
        if (strcmp(frame->code->bytecode->name, "__bool__") == 0)
            apply_to_operands(frame, OPCODE_UNARY_NOT);
    } else if (steps[it.opcode].rule) {
        apply_to_operands(frame, it.opcode);
    }
}

static bool is_rule(const Frame *frame) {
    Value module = ((const Function *)as_object(frame->slots[SLOT_FUNCTION]))->module;
    return !is_null(module) && is_str(module) && starts_with(peek_text(module), "_dynamo_rules");
}

// Modules call each other within the framework. Any other function of the library counts only where
// the program's code leads straight to it, as through an operator, a property or `map`, or where a
// standard module leads to the framework's.
static void apply_to_entry(Frame *frame) {
    const Bytecode *code = frame->code->bytecode;
    const Frame *caller = frame->caller;
    bool is_frameworks = frame->code->source->role == ROLE_FRAMEWORK;
    bool is_direct =
        !frame->begins_trace && !is_rule(frame) &&
        (is_followed(caller) || (is_frameworks && caller->code->source->role == ROLE_STANDARD));
    if (!is_direct && !(is_frameworks && is_among(code->name, " __call__ forward ")))
        return;
    Values args = {0};
    vec_push(&args, bool_of(is_direct));
    vec_push(&args, frame_slot(frame, SLOT_FUNCTION));
    for (uint32_t i = 0; i < code->positional_count; i++)
        vec_push(&args, frame_slot(frame, FIRST_VARIABLE + i));
    if (!is_null(vec_last(&args)))
        release(ask("entered", (Args){args.items, args.count}));
    vec_free(&args);
}

void apply_rules(Frame *frame) {
    if (is_in_rule)
        return;
    if (is_followed(frame))
        apply_to_instruction(frame);
    else if (!frame->pc)
        apply_to_entry(frame);
}

void apply_rule_of_result(const Frame *frame) {
    if (frame->begins_trace && current_instruction(frame).opcode == OPCODE_RETURN_VALUE)
        release(ask("returned", ARGS(stack_item(frame, 1))));
}

bool rule_will_test(const Frame *frame) {
    const char *rule = steps[current_instruction(frame).opcode].rule;
    return rule && !is_library(frame->code) && is_among(rule, " test binary unary ") &&
           is_bool(stack_item(frame, 1));
}
