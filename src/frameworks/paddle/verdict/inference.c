// A set of axes has a bit for each, counting from the last, as broadcasting does.
#include "src/frameworks/paddle/verdict/inference.h"

#include "capture/tracer/inspect.h"
#include "capture/tracer/trace.h"
#include "interp/compile/flow.h"
#include "interp/object/heap.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bindings/bindings.h"
#include "src/frameworks/paddle/verdict/arguments.h"
#include "src/frameworks/paddle/verdict/sizes.h"

#define ALL_AXES UINT32_MAX

static int rank_of(Value v) {
    return is_tensor(v) ? as_tensor(v)->layout.rank : 0;
}

// Those that are known to have a size above `least`.
static uint32_t known_axes(Value v, int64_t least) {
    uint32_t known = 0;
    for (int axis = 0; axis < rank_of(v); axis++) {
        Dim size = as_tensor(v)->layout.shape[axis];
        known = known << 1 | (!traced_symbol(size.ref) && size.unguarded > least);
    }
    return known;
}

static uint32_t open_axes(Value v) {
    return ~known_axes(v, -1) & ((1U << rank_of(v)) - 1);
}

static uint32_t just_axis(Value axis, int usual, int rank) {
    int64_t index = axis.tag == TAG_INT ? axis.raw.i : usual;
    return index >= -rank && index < rank ? 1U << (index < 0 ? -1 - index : rank - 1 - index) : 0;
}

static bool is_unknown(Value v) {
    return is_tensor(v) || !is_null(symbol_in(v));
}

// Subscripts

static int axes_taken_by(Value part) {
    if (is_none(part) || (is_object(part) && as_object(part) == &ellipsis))
        return 0;
    return is_tensor(part) && as_tensor(part)->dtype == DTYPE_BOOL ? rank_of(part) : 1;
}

// Whatever the bounds, a slice of an open axis is open. What precedes an index array is left alone.
static uint32_t open_axes_of_subscript(Value tensor, Value key) {
    const Value *parts = is_tuple(key) ? as_tuple(key)->items : &key;
    int count = is_tuple(key) ? (int)as_tuple(key)->length : 1;
    int left = rank_of(tensor), spare = left;
    for (int i = 0; i < count; i++)
        spare -= axes_taken_by(parts[i]);
    uint32_t open = 0;
    for (int i = 0; i < count && spare >= 0 && left >= 0; i++) {
        left -= axes_taken_by(parts[i]);
        if (is_slice(parts[i]) && left >= 0) {
            const Slice *slice = as_object(parts[i]);
            open = open << 1 | (open_axes(tensor) >> left & 1) | is_unknown(slice->start) |
                   is_unknown(slice->stop);
        } else if (is_none(parts[i])) {
            open <<= 1;
        } else if (is_object(parts[i]) && as_object(parts[i]) == &ellipsis) {
            open <<= spare;
            left -= spare;
        } else if (is_list(parts[i]) || rank_of(parts[i])) {
            open = 0;
        }
    }
    return left >= 0 ? open << left : 0;
}

// Ops

static Value operand_at(const Call *call, size_t position) {
    return position < call->operands.count ? call->operands.items[position].value : NULL_VALUE;
}

static bool has_unknown_from(const Call *call, size_t first) {
    for (size_t i = first; i < call->operands.count; i++)
        if (is_unknown(operand_at(call, i)))
            return true;
    return false;
}

// Paddle works out a -1 only if it knows every other size, before and after. It cancels nothing.
static uint32_t open_axes_of_reshape(const Call *call) {
    if (is_tensor(operand_at(call, 1)) && rank_of(operand_at(call, 1)))
        return ALL_AXES;
    Values sizes = {0};
    for (size_t i = 1; i < call->operands.count; i++) {
        Value given = operand_at(call, i);
        if (is_number(given))
            vec_push(&sizes, given);
        add_members(given, &sizes);
    }
    uint32_t inferred = 0;
    bool is_open = open_axes(operand_at(call, 0));
    VEC_EACH (size, &sizes) {
        inferred = inferred << 1 | (size->tag == TAG_INT && size->raw.i == -1);
        is_open |= is_unknown(*size);
    }
    vec_free(&sizes);
    return is_open ? inferred : 0;
}

static uint32_t open_axes_of_op(const Step *step) {
    const Call *call = &step->call;
    Value first = operand_at(call, 0);
    int rank = rank_of(first);
    if (step_calls(step, " paddle.linspace paddle.logspace "))
        return ALL_AXES;
    if (step_calls(step, " paddle.zeros paddle.ones paddle.full paddle.empty "))
        return is_tensor(first) ? ALL_AXES : 0;
    if (step_calls(step, " paddle.tile Tensor.tile "))
        return is_tensor(operand_at(call, 1)) ? ALL_AXES : 0;
    if (step_calls(step, " paddle.arange "))
        return has_unknown_from(call, 0) ? ALL_AXES : 0;
    if (step_calls(step, " paddle.reshape Tensor.reshape "))
        return open_axes_of_reshape(call);
    if (step_calls(step, " paddle.split Tensor.split paddle.nn.functional.affine_grid ") &&
        has_unknown_from(call, 1))
        return ALL_AXES;
    if (step_calls(step, " paddle.split Tensor.split paddle.slice Tensor.slice "))
        return open_axes(first);
    if (step_calls(step, " paddle.nn.functional.pad ") && is_unknown(argument_named(call, "pad")) &&
        rank > 2 && !is_str(argument_named(call, "data_format")))
        return (1U << (rank - 2)) - 1;
    return 0;
}

static uint32_t known_axes_of_op(const Step *step) {
    const Call *call = &step->call;
    if (step_calls(step, " paddle.topk Tensor.topk ") && !is_unknown(argument_named(call, "k")))
        return just_axis(argument_named(call, "axis"), -1, rank_of(operand_at(call, 0)));
    Values parts = {0};
    if (step_calls(step, " paddle.concat "))
        add_members(operand_at(call, 0), &parts);
    uint32_t known = 0;
    VEC_EACH (part, &parts)
        known |= known_axes(*part, 0) & ~just_axis(argument_named(call, "axis"), 0, rank_of(*part));
    vec_free(&parts);
    return known;
}

// Before an instruction

static Value *top_of(Frame *frame) {
    return &frame->slots[frame->top - 1];
}

// Gives the place a tensor of its own with the same elements, and corrects which sizes are open.
static void renew(Value *place, uint32_t open, uint32_t known) {
    replace(place, tensor_result(tensor_retain(as_tensor(*place))));
    Layout *layout = &as_tensor(*place)->layout;
    for (int axis = 0; axis < layout->rank; axis++) {
        uint32_t bit = 1U << (layout->rank - 1 - axis);
        Dim *size = &layout->shape[axis];
        if ((open & bit) && size->unguarded) // no symbolic size is 0
            *size = dim_of_number(as_computed(dim_number(*size)));
        else if (known & bit)
            size->ref = 0;
    }
}

static void prepare_op(Step *step) {
    Value *last = top_of(step->frame);
    Instruction instruction = current_instruction(step->frame);
    if (step->call.is_api) {
        step->open_axes = open_axes_of_op(step);
        step->known_axes = known_axes_of_op(step);
    } else if (instruction.opcode == OPCODE_BINARY_SUBSCR) {
        step->open_axes = open_axes_of_subscript(stack_item(step->frame, 2), *last);
    } else if (instruction.argument != BINARY_MATMUL) {
        step->known_axes = known_axes(stack_item(step->frame, 2), 1) | known_axes(*last, 1);
    }
    // These give sizes as a tensor, and all that is taken from a tensor is open.
    if (step_calls(step, " paddle.shape paddle.numel Tensor.numel ") && is_tensor(*last))
        renew(last, ALL_AXES, 0);
}

// A computed one, if there is such. 0 if there is none.
static Ref symbolic_operand(const Step *step) {
    Ref found = 0;
    for (uint32_t n = 1; n <= step->operand_count; n++) {
        Value operand = stack_item(step->frame, n);
        if (is_computed(operand) || (!found && is_symbolic(operand)))
            found = operand.ref;
    }
    return found;
}

void prepare_inference(Step *step) {
    Opcode opcode = step_opcode(step);
    Value last = step->operand_count ? stack_item(step->frame, 1) : NONE;
    bool computes = step->call.is_api || opcode == OPCODE_BINARY_SUBSCR ||
                    opcode == OPCODE_BINARY_OP || opcode == OPCODE_INPLACE_OP;
    if (opcode == OPCODE_LOAD_ATTR || step_calls(step, " len ")) {
        step->result = is_tensor(last) && is_new(last) ? RESULT_SIZES : RESULT_OTHER;
    } else if (step->is_test && !opcode_jumps(opcode) && symbolic_operand(step)) {
        step->result = RESULT_OUTCOME;
        step->tested = symbolic_operand(step);
    } else if (step->is_opaque && computes) {
        step->result = RESULT_TENSORS;
        prepare_op(step);
    }
}

// After it

static void mark_size(Value *place, void *unused) {
    if (is_symbolic(*place))
        *place = value_of_number(as_computed(as_number(*place)));
}

// An op gives a new tensor, even one that Sotto can skip, such as dropout in evaluation.
static void mark_tensor(Value *place, void *context) {
    const Step *step = context;
    if (is_exactly(*place, &tensor_type) &&
        (!is_new(*place) || step->open_axes || (step->known_axes & open_axes(*place))))
        renew(place, step->open_axes, step->known_axes);
}

void infer_result(const Step *step) {
    if (step->result == RESULT_OTHER)
        return;
    Value *result = top_of(step->frame);
    if (step->result == RESULT_OUTCOME) {
        result->ref = symbolic_outcome(step->tested, bool_value(*result));
        return;
    }
    Visit *mark = step->result == RESULT_SIZES ? mark_size : mark_tensor;
    if (is_new(*result) && is_container(*result))
        object_visit(as_object(*result), mark, (void *)step);
    else
        mark(result, (void *)step);
}
