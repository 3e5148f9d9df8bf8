#include "src/frameworks/paddle/verdict/step.h"

#include "interp/compile/flow.h"
#include "interp/object/class.h"
#include "interp/object/exception.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"

enum { DEEPEST_WRAPPING = 8 };

// Reading the stack

static void read_operands(const Frame *frame, Instruction instruction, Call *call) {
    bool has_names = instruction.opcode == OPCODE_CALL_KW;
    const Tuple *names = has_names ? as_object(stack_item(frame, 1)) : NULL;
    uint32_t count = instruction.argument, first = count + has_names;
    call->has_receiver = !is_null(stack_item(frame, first + 2));
    call->callee = stack_item(frame, first + 1 + call->has_receiver);
    if (call->has_receiver)
        vec_push(&call->operands, (Argument){stack_item(frame, first + 1)});
    size_t positional = count - (names ? names->length : 0);
    for (uint32_t i = 0; i < count; i++) {
        const char *keyword =
            names && i >= positional ? peek_text(names->items[i - positional]) : NULL;
        vec_push(&call->operands, (Argument){stack_item(frame, first - i), keyword});
    }
}

static void read_unpacked_operands(const Frame *frame, bool has_keywords, Call *call) {
    Value spread = stack_item(frame, 1 + has_keywords), key, value;
    call->callee = stack_item(frame, 2 + has_keywords);
    Values items = {0};
    if (is_list(spread) || is_tuple(spread))
        add_members(spread, &items);
    else
        vec_push(&items, NULL_VALUE);
    VEC_EACH (item, &items)
        vec_push(&call->operands, (Argument){*item});
    vec_free(&items);
    for (size_t at = 0;
         has_keywords && dict_next(as_object(stack_item(frame, 1)), &at, &key, &value);)
        vec_push(&call->operands, (Argument){value, is_str(key) ? peek_text(key) : "?"});
}

// Finding the callee

bool is_captured_method(Value v) {
    return !is_null(v) && derives_from(type_of(v), "capture.Captured") &&
           is_bool(peek_attribute(v, NAME("_full_graph"))) &&
           is_exactly(peek_attribute(v, NAME("dygraph_function")), &method_type);
}

static void prepend(Call *call, Value operand) {
    vec_push(&call->operands, (Argument){0});
    Argument *items = call->operands.items;
    memmove(items + 1, items, (call->operands.count - 1) * sizeof *items);
    items[0] = (Argument){operand};
}

// The trace has yet to load it, so only a constant can be looked at.
static Value if_constant(Value v) {
    return is_object(v) && !is_str(v) ? NULL_VALUE : v;
}

static void add_bound_operands(Call *call, Value partial) {
    Value keywords = peek_attribute(partial, NAME("keywords")), key, value;
    Values bound = {0};
    add_members(peek_attribute(partial, NAME("args")), &bound);
    while (bound.count)
        prepend(call, if_constant(bound.items[--bound.count]));
    vec_free(&bound);
    for (size_t at = 0; is_dict(keywords) && dict_next(as_object(keywords), &at, &key, &value);)
        vec_push(&call->operands, (Argument){if_constant(value), peek_text(key)});
}

// Replaces a callee that only passes the call on. Returns false if it is not one of those.
static bool unwrap(Call *call) {
    Value callee = call->callee;
    if (is_exactly(callee, &method_type)) {
        const Method *method = as_object(callee);
        prepend(call, method->self);
        call->has_receiver = true;
        call->callee = method->function;
        return true;
    }
    const char *kind = kind_of(callee);
    bool is_partial = strcmp(kind, "functools.partial") == 0;
    if (!is_partial && strcmp(kind, "captured function") != 0)
        return false;
    Value inner = peek_attribute(callee, is_partial ? NAME("func") : NAME("dygraph_function"));
    if (is_null(inner))
        return false;
    call->wrapper = is_captured_method(callee) ? CAPTURED_METHOD : phrase("call %s", kind);
    if (is_partial && is_function(inner) && !is_user_function(inner) &&
        starts_with(public_name(inner), "paddle."))
        add_bound_operands(call, callee);
    else if (is_partial)
        prepend(call, NULL_VALUE);
    call->callee = inner;
    return true;
}

// One function may serve as both `x.f` and `paddle.f`, which Paddle treats differently.
static const char *name_of_function(const Call *call) {
    if (!is_function(call->callee) && !native_def(call->callee) &&
        !slot_wrapper_owner(call->callee))
        return phrase("%s.__call__", kind_of(call->callee));
    Value first = call->operands.count ? call->operands.items[0].value : NULL_VALUE;
    if (is_null(first) || (!call->has_receiver && is_published(call->callee)))
        return public_name(call->callee);
    const char *name = is_type(first) ? method_name(as_object(first), call->callee) : NULL;
    name = name ?: method_name(type_of(first), call->callee);
    if (!name && call->has_receiver && is_function(call->callee) && !is_published(call->callee))
        return phrase("%s.%s", kind_of(first), code_of_function(call->callee)->bytecode->name);
    return name ?: public_name(call->callee);
}

static const char *name_of_class(Type *type) {
    if (type == &tensor_type)
        return "paddle.Tensor";
    if (library_ancestor(type) == type && !is_subtype(type, &BaseException))
        return public_name(value_of(type));
    return is_among(kind_of_instances(type), " dataclass namedtuple ") ? NULL : "new";
}

static const char *name_of_layer(Type *type) {
    Type *ancestor = library_ancestor(type);
    if (is_user_function(type_lookup(type, NAME("forward"))) ||
        is_user_function(type_lookup(type, NAME("__call__"))) ||
        derives_from(type, "paddle.nn.Sequential"))
        return NULL;
    return phrase("%s%s.__call__", public_name(value_of(ancestor)),
                  ancestor == type ? "" : " subclass");
}

static const char *name_of_callee(const Call *call) {
    Value callee = call->callee;
    if (is_user_function(callee) || wrapper_name(callee))
        return NULL;
    if (is_type(callee))
        return name_of_class(as_object(callee));
    if (derives_from(type_of(callee), "paddle.nn.Layer"))
        return name_of_layer(type_of(callee));
    if (derives_from(type_of(callee), "numpy.ufunc"))
        return public_name(callee);
    const char *name = is_class(type_of(callee)) ? NULL : name_of_function(call);
    return name && strcmp(name, "paddle.nn.Layer.__call__") == 0 ? NULL : name;
}

static Call read_call(const Frame *frame) {
    Instruction instruction = current_instruction(frame);
    Call call = {0};
    if (instruction.opcode == OPCODE_CALL_FUNCTION_EX)
        read_unpacked_operands(frame, instruction.argument, &call);
    else
        read_operands(frame, instruction, &call);
    for (int depth = 0; depth < DEEPEST_WRAPPING && unwrap(&call); depth++) {
    }
    call.name = name_of_callee(&call);
    call.is_api =
        call.name && (starts_with(call.name, "paddle.") || starts_with(call.name, "Tensor."));
    return call;
}

// Any instruction

static uint32_t operand_count(Instruction instruction) {
    switch (instruction.opcode) {
    case OPCODE_CALL: return instruction.argument + 1;
    case OPCODE_CALL_KW: return instruction.argument + 2;
    case OPCODE_CALL_FUNCTION_EX: return instruction.argument ? 2 : 1;
    case OPCODE_STORE_SUBSCR: return 3;
    case OPCODE_BINARY_OP:
    case OPCODE_INPLACE_OP:
    case OPCODE_COMPARE_OP:
    case OPCODE_IS_OP:
    case OPCODE_CONTAINS_OP:
    case OPCODE_BINARY_SUBSCR: return 2;
    case OPCODE_UNARY_NEGATIVE:
    case OPCODE_UNARY_POSITIVE:
    case OPCODE_UNARY_INVERT:
    case OPCODE_UNARY_NOT:
    case OPCODE_LOAD_ATTR:
    case OPCODE_GET_ITER:
    case OPCODE_UNPACK_SEQUENCE:
    case OPCODE_UNPACK_EX:
    case OPCODE_POP_JUMP_IF_FALSE:
    case OPCODE_POP_JUMP_IF_TRUE:
    case OPCODE_JUMP_IF_FALSE_OR_POP:
    case OPCODE_JUMP_IF_TRUE_OR_POP: return 1;
    default: return 0;
    }
}

static bool is_done_by_paddle(const Step *step) {
    Opcode opcode = step_opcode(step);
    if (opcode == OPCODE_STORE_ATTR) // Paddle does itself what `Layer.__setattr__` would
        return derives_from(type_of(stack_item(step->frame, 1)), "paddle.nn.Layer");
    if (opcode == OPCODE_BINARY_SUBSCR || opcode == OPCODE_STORE_SUBSCR)
        return is_tensor(stack_item(step->frame, 2));
    for (uint32_t n = 1; n <= step->operand_count; n++)
        if (is_tensor(stack_item(step->frame, n)))
            return true;
    return false;
}

static bool is_test(const Step *step) {
    Opcode opcode = step_opcode(step);
    bool tests = opcode == OPCODE_COMPARE_OP || opcode == OPCODE_UNARY_NOT ||
                 (step->operand_count && opcode_jumps(opcode));
    for (uint32_t n = 1; n <= step->operand_count; n++)
        tests &= is_number(stack_item(step->frame, n));
    return tests || (step_calls(step, " bool ") && is_number(stack_item(step->frame, 1)));
}

Step read_step(Frame *frame) {
    Step step = {frame, frame->pc, vm.depth, operand_count(current_instruction(frame))};
    if (is_call(step_opcode(&step)))
        step.call = read_call(frame);
    step.is_opaque = is_null(step.call.callee) ? is_done_by_paddle(&step)
                                               : step.call.is_api || step_calls(&step, " sum ");
    step.is_test = is_test(&step);
    return step;
}
