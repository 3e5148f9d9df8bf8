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

const char *op_in_doubt;

// The layout of a complex tensor has one more axis, for the two parts.
static bool holds_pairs(Value v) {
    return is_tensor(v) && (type_of(v)->flags & TYPE_COMPLEX_TENSOR);
}

int rank_of(Value v) {
    return is_tensor(v) ? as_tensor(v)->layout.rank - holds_pairs(v) : 0;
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

uint32_t open_axes(Value v) {
    return ~known_axes(v, -1) & ((1U << rank_of(v)) - 1);
}

static uint32_t just_axis(Value axis, int usual, int rank) {
    int64_t index = axis.tag == TAG_INT ? axis.raw.i : usual;
    return index >= -rank && index < rank ? 1U << (index < 0 ? -1 - index : rank - 1 - index) : 0;
}

// A bit for each member that only the running graph would know.
static uint32_t unknown_members(Value v) {
    Values members = {0};
    add_members(v, &members);
    uint32_t unknown = 0;
    VEC_EACH (member, &members)
        unknown = unknown << 1 | (is_tensor(*member) || is_symbolic(*member));
    vec_free(&members);
    return unknown;
}

static bool is_unknown(Value v) {
    return is_tensor(v) || is_symbolic(v) || unknown_members(v);
}

// Subscripts

static int axes_taken_by(Value part) {
    if (is_none(part) || is_bool(part) || (is_object(part) && as_object(part) == &ellipsis))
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
        } else if (is_none(parts[i]) || is_bool(parts[i])) {
            open = open << 1 | is_bool(parts[i]);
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
    if (rank_of(operand_at(call, 1)))
        return ALL_AXES;
    Values sizes = {0};
    for (size_t i = 1; i < call->operands.count; i++) {
        Value given = operand_at(call, i);
        if (is_number(given) || is_tensor(given))
            vec_push(&sizes, given);
        add_members(given, &sizes);
    }
    uint32_t inferred = 0;
    bool is_open = open_axes(operand_at(call, 0));
    VEC_EACH (size, &sizes) {
        inferred =
            inferred << 1 | (is_unknown(*size) || (size->tag == TAG_INT && size->raw.i == -1));
        is_open |= is_unknown(*size);
    }
    vec_free(&sizes);
    return is_open ? inferred : 0;
}

// For an argument that has a size for each of the last axes.
static uint32_t open_axes_of_sizes(Value sizes) {
    return is_tensor(sizes) ? ALL_AXES : unknown_members(sizes);
}

static uint32_t open_axes_of_resizing(const Call *call) {
    Value size = argument_named(call, "size"), format = argument_named(call, "data_format");
    int rank = rank_of(operand_at(call, 0));
    uint32_t open = rank > 2 ? open_axes_of_sizes(size) & ((1U << (rank - 2)) - 1) : 0;
    bool ends_in_channels =
        !is_null(format) && is_str(format) && peek_text(format)[0] && peek_text(format)[1] != 'C';
    return open << ends_in_channels;
}

static uint32_t open_axes_of_op(const Step *step) {
    const Call *call = &step->call;
    Value first = operand_at(call, 0);
    int rank = rank_of(first);
    if (step_calls(step, " paddle.linspace paddle.logspace "))
        return ALL_AXES;
    if (step_calls(step, " paddle.rand_like paddle.randint_like paddle.randn_like "))
        return ALL_AXES;
    if (step_calls(step, " paddle.empty paddle.full paddle.ones paddle.rand paddle.randn "
                         "paddle.uniform paddle.zeros "))
        return open_axes_of_sizes(first);
    if (step_calls(step, " paddle.broadcast_to Tensor.broadcast_to paddle.expand Tensor.expand "
                         "paddle.tile Tensor.tile "))
        return open_axes_of_sizes(operand_at(call, 1));
    if (step_calls(step, " paddle.nn.functional.interpolate paddle.nn.functional.upsample "))
        return open_axes_of_resizing(call);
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
    if (!holds_pairs(*place))
        replace(place, tensor_result(tensor_retain(as_tensor(*place))));
    Layout *layout = &as_tensor(*place)->layout;
    for (int axis = 0, rank = rank_of(*place); axis < rank; axis++) {
        uint32_t bit = 1U << (rank - 1 - axis);
        Dim *size = &layout->shape[axis];
        if ((open & bit) && (size->unguarded || size->ref)) // 0 is symbolic only to a scout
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
    } else if (instruction.opcode != OPCODE_COMPARE_OP && instruction.argument != BINARY_MATMUL) {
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
                    opcode == OPCODE_BINARY_OP || opcode == OPCODE_INPLACE_OP ||
                    opcode == OPCODE_COMPARE_OP;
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
    if (is_new(*place) && is_container(*place))
        object_visit(as_object(*place), mark_tensor, context);
    if (!is_exactly(*place, &tensor_type) && !(holds_pairs(*place) && is_new(*place)))
        return;
    uint32_t open = step->open_axes;
    if (step->is_in_doubt && ((known_axes(*place, 0) | step->known_axes) & ~open)) {
        op_in_doubt = step->call.name ?: "an operator";
        open = ALL_AXES;
    }
    if (!is_new(*place) || open || (step->known_axes & open_axes(*place)))
        renew(place, open, step->known_axes);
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
