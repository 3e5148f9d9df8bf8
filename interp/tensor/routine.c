#include "interp/tensor/routine.h"

#include "interp/base/breaks.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/composite.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/view.h"

// With a larger steering size, recording the steps takes longer than fusing them could repay.
enum { LARGEST_UNROLLED = 256 };

static VEC(Routine) routines;

// A call has the routine's place in `routines` for its offset, and the order for its first stride.
const Routine *routine_of(const Layout *call) {
    return &routines.items[dim_pin(call->offset)];
}

int64_t routine_order(const Layout *call) {
    return dim_pin(call->strides[0]);
}

static Tensor *flat(Tensor *tensor) {
    return tensor ? temp(tensor_reshape(tensor, &(Shape){1, {layout_count(&tensor->layout)}}))
                  : NULL;
}

// The operand of a derivative is that of the order below, of `count` elements, and then the
// gradient of its result. What this returns belongs to the caller's scope.
static Tensor *evaluate(const Layout *call, int64_t order, Tensor *a, Tensor *b, Dim count,
                        bool is_kernel) {
    Routine routine = *routine_of(call);
    Shape sizes = layout_shape(call);
    if (order == 0)
        return flat(temp(routine.run(&routine, a, b, &sizes, is_kernel)));
    Dim rest = dim_sub(a->layout.shape[0], count);
    Tensor *operand = temp(tensor_slice_axis(a, 0, (Range){dim_of(0), count, 1}));
    Tensor *seed = temp(tensor_slice_axis(a, 0, (Range){count, rest, 1}));
    if (order == 1 && routine.adjoint) {
        routine.name = routine.adjoint;
        return flat(temp(routine.run(&routine, operand, seed, &sizes, is_kernel)));
    }
    bool is_nested = operand->needs_gradient;
    tensor_set_needs_gradient(operand, true);
    Tensor *result = evaluate(call, order - 1, operand, b, seed->layout.shape[0], is_kernel);
    Tensor *gradient;
    BackwardPass pass = {&result, &seed, 1, &operand, 1, is_nested, is_nested};
    if (!result || !tensor_backward(&pass, &gradient))
        return NULL;
    return temp(gradient ?: tensor_full(a->dtype, &(Shape){1, {count}}, number_of_int(0)));
}

// The result has no history, and is the whole of a storage of its own.
static Tensor *run_steps(const Layout *call, const Tensor *a, const Tensor *b, Dim count,
                         bool is_kernel) {
    bool (*grad_mode)(void) = grad_mode_hook;
    void (*hollow_read)(const char *) = hollow_read_hook;
    grad_mode_hook = NULL;
    if (routine_of(call)->steering == ROUTINE_OPAQUE)
        hollow_read_hook = NULL;
    TempScope scope = temp_open();
    Tensor *result = evaluate(call, routine_order(call), temp(tensor_detach(a)),
                              temp(tensor_detach(b)), count, is_kernel);
    result = temp_close(scope, tensor_clone(temp(tensor_detach(result))));
    grad_mode_hook = grad_mode;
    hollow_read_hook = hollow_read;
    return result;
}

static bool run_as_kernel(const KernelCall *call) {
    const RecorderHooks *recorder = recorder_hooks; // a trace may be looking ahead
    recorder_hooks = NULL;
    Storage lent[2];
    Tensor operands[2];
    for (int i = 0; i < 2; i++) {
        const Array *array = &call->operands[i];
        lent[i] = (Storage){.refcount = 1, .data = array->data};
        operands[i] = (Tensor){1, array->dtype, .storage = &lent[i], .layout = *array->layout};
    }
    Dim count = call->result.layout->shape[0];
    Tensor *result = run_steps(call->region, &operands[0], &operands[1], count, true);
    recorder_hooks = recorder;
    if (!result) {
        tensor_error_take(); // the interpreter will meet it again
        return false;
    }
    memcpy(call->result.data, result->storage->data,
           (size_t)count.unguarded * dtype_size(result->dtype));
    tensor_release(result);
    return true;
}

static bool has_constant_shape(const Layout *layout, int axes) {
    for (int axis = 0; axis < axes; axis++)
        if (dim_settle(layout->shape[axis]).ref)
            return false;
    return true;
}

// A backward graph is recorded with no trace running, and then Python cannot follow a symbol.
static bool is_unrolled(const Layout *call, const Tensor *a, const Tensor *b) {
    int steering = routine_of(call)->steering;
    if (steering == ROUTINE_OPAQUE)
        return false;
    for (int i = 0; i < steering; i++)
        if (call->shape[i].unguarded > LARGEST_UNROLLED)
            return false;
    return break_hook ? has_constant_shape(call, steering)
                      : has_constant_shape(call, call->rank) && has_constant_shape(&a->layout, 1) &&
                            has_constant_shape(&b->layout, b->layout.rank);
}

static Tensor *perform(const Layout *call, Tensor *a, Tensor *b, DType dtype, Dim count) {
    if (!a || !b)
        return NULL;
    Application application = {OP_ROUTINE, dtype, .operands = {a, b}, .call = call};
    layout_make_dense(&application.layout, &(Shape){1, {dim_as_size(count)}});
    Storage *storage;
    if (recorder_hooks && !is_unrolled(call, a, b)) {
        storage = recorder_hooks->apply(&application);
        if (storage)
            storage->is_placeholder = a->storage->is_placeholder || b->storage->is_placeholder;
    } else if (!recorder_hooks && hollow_read_hook && gives_hollow(&application, dim_pin(count))) {
        storage = storage_new_hollow(dtype, dim_pin(count));
    } else {
        Tensor *computed = run_steps(call, a, b, count, false);
        storage = computed ? storage_retain(computed->storage) : NULL;
        if (computed) // it is equal, but a trace has to know
            dim_equal(computed->layout.shape[0], count);
        tensor_release(computed);
    }
    Tensor *result = tensor_new(storage, dtype, &application.layout);
    if (!result)
        return NULL;
    result->storage->is_inferred = is_inferring();
    Tensor *operands[] = {a, tensor_detach(b), NULL};
    if (dtype_is_float(a->dtype))
        history_extend_op(result, OP_ROUTINE, operands);
    tensor_release(operands[1]);
    if (!result->history)
        return result;
    result->history->step.region = *call;
    if (history_offer_saved(result))
        return result;
    tensor_release(result);
    return NULL;
}

Tensor *tensor_routine(const Routine *routine, Tensor *a, Tensor *b, const Shape *sizes,
                       DType dtype, Dim count) {
    size_t place = 0;
    while (place < routines.count && (strcmp(routines.items[place].name, routine->name) != 0 ||
                                      strcmp(routines.items[place].module, routine->module) != 0))
        place++;
    if (place == routines.count)
        vec_push(&routines, *routine);
    routine_kernel = run_as_kernel;
    Layout call = {sizes->rank, dim_of((int64_t)place)};
    for (int i = 0; i < sizes->rank; i++)
        call.shape[i] = dim_settle(sizes->sizes[i]);
    return perform(&call, a, b, dtype, count);
}

Tensor *routine_derivative(const Layout *call, Tensor *a, Tensor *b, Tensor *gradient) {
    Layout next = *call;
    next.offset = dim_of(dim_pin(call->offset));
    next.strides[0] = dim_of(routine_order(call) + 1);
    TempScope scope = temp_open();
    Tensor *both = temp(tensor_concat((Tensor *[]){a, gradient}, 2, 0));
    return temp_close(scope, perform(&next, both, b, a->dtype, a->layout.shape[0]));
}
