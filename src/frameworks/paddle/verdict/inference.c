#include "src/frameworks/paddle/verdict/inference.h"

#include "capture/tracer/inspect.h"
#include "interp/compile/flow.h"
#include "interp/object/heap.h"
#include "interp/object/slice.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bindings/bindings.h"
#include "src/frameworks/paddle/verdict/sizes.h"

#define ALL_AXES UINT32_MAX

static Value *top_of(Frame *frame) {
    return &frame->slots[frame->top - 1];
}

static void leave_open(Layout *layout, uint32_t axes) {
    for (int axis = 0; axis < layout->rank; axis++)
        if (axes >> (layout->rank - 1 - axis) & 1)
            layout->shape[axis] = dim_of_number(as_computed(dim_number(layout->shape[axis])));
}

// Gives the place a tensor of its own, with the same elements.
static Tensor *renew(Value *place) {
    replace(place, tensor_result(tensor_retain(as_tensor(*place))));
    return as_tensor(*place);
}

// Before

// Whatever the bounds, a slice of an open axis is open. Other indices than these need no help.
static uint32_t open_axes_of_slice(const Layout *layout, Value key) {
    const Value *parts = is_tuple(key) ? as_tuple(key)->items : &key;
    int count = is_tuple(key) ? (int)as_tuple(key)->length : 1, named = 0, axis = 0;
    for (int i = 0; i < count; i++)
        named += is_slice(parts[i]) || parts[i].tag == TAG_INT;
    uint32_t open = 0;
    for (int i = 0; i < count && named <= layout->rank; i++) {
        if (is_slice(parts[i]) && axis < layout->rank) {
            const Slice *slice = as_object(parts[i]);
            open = open << 1 | (traced_symbol(layout->shape[axis++].ref) ||
                                is_symbolic(slice->start) || is_symbolic(slice->stop));
        } else if (is_object(parts[i]) && as_object(parts[i]) == &ellipsis) {
            open <<= layout->rank - named;
            axis += layout->rank - named;
        } else if (is_none(parts[i])) {
            open <<= 1;
        } else if (parts[i].tag == TAG_INT) {
            axis++;
        } else {
            return 0;
        }
    }
    return axis <= layout->rank ? open << (layout->rank - axis) : 0;
}

static bool has_symbolic_argument(const Call *call) {
    VEC_EACH (operand, &call->operands)
        if (!is_null(symbol_in(operand->value)))
            return true;
    return false;
}

static bool is_tensor_at(const Call *call, size_t position) {
    return position < call->operands.count && is_tensor(call->operands.items[position].value);
}

static uint32_t open_axes_of_op(const Step *step) {
    if ((step_calls(step, " paddle.zeros paddle.ones paddle.full paddle.empty paddle.arange ") &&
         is_tensor_at(&step->call, 0)) ||
        (step_calls(step, " paddle.tile Tensor.tile paddle.reshape Tensor.reshape ") &&
         is_tensor_at(&step->call, 1)))
        return ALL_AXES;
    if (step_calls(step, " paddle.linspace paddle.logspace "))
        return ALL_AXES;
    if (step_calls(step, " paddle.split Tensor.split ") && has_symbolic_argument(&step->call))
        return ALL_AXES;
    return 0;
}

static void prepare_op(Step *step) {
    step->unknown_axes = open_axes_of_op(step);
    // These give sizes as a tensor, and all that is taken from a tensor is open.
    Value *last = top_of(step->frame);
    if (step_calls(step, " paddle.shape paddle.numel Tensor.numel ") && is_tensor(*last))
        leave_open(&renew(last)->layout, ALL_AXES);
}

static bool has_computed_operand(const Step *step) {
    for (uint32_t n = 1; n <= step->operand_count; n++)
        if (is_computed(stack_item(step->frame, n)))
            return true;
    return false;
}

void prepare_inference(Step *step) {
    Opcode opcode = step_opcode(step);
    Value last = step->operand_count ? stack_item(step->frame, 1) : NONE;
    if (opcode == OPCODE_LOAD_ATTR || step_calls(step, " len ")) {
        step->result = is_tensor(last) && is_new(last) ? RESULT_SIZES : RESULT_OTHER;
    } else if (step->is_test && !opcode_jumps(opcode) && has_computed_operand(step)) {
        step->result = RESULT_OUTCOME;
    } else if (step->is_opaque && (step->call.is_api || opcode == OPCODE_BINARY_SUBSCR)) {
        step->result = RESULT_TENSORS;
        if (step->call.is_api)
            prepare_op(step);
        else if (is_tensor(stack_item(step->frame, 2)))
            step->unknown_axes =
                open_axes_of_slice(&as_tensor(stack_item(step->frame, 2))->layout, last);
    }
}

// After

static void mark_size(Value *place, void *unused) {
    if (is_symbolic(*place))
        *place = value_of_number(as_computed(as_number(*place)));
}

// An op gives a new tensor, even one that Sotto can skip, such as dropout in evaluation.
static void mark_tensor(Value *place, void *context) {
    const Step *step = context;
    if (is_exactly(*place, &tensor_type) && (!is_new(*place) || step->unknown_axes))
        leave_open(&renew(place)->layout, step->unknown_axes);
}

void infer_result(const Step *step) {
    if (step->result == RESULT_OTHER)
        return;
    Value *result = top_of(step->frame);
    if (step->result == RESULT_OUTCOME) {
        result->ref = as_computed(number_of_int(bool_value(*result))).ref;
        return;
    }
    Visit *mark = step->result == RESULT_SIZES ? mark_size : mark_tensor;
    if (is_new(*result) && is_container(*result))
        object_visit(as_object(*result), mark, (void *)step);
    else
        mark(result, (void *)step);
}
