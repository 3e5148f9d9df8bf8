#include "interp/tensor/apply.h"

#include <inttypes.h>

#include "interp/tensor/bases.h"
#include "interp/tensor/conventions.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/order.h"
#include "interp/tensor/view.h"

const RecorderHooks *recorder_hooks;
bool (*storage_write_hook)(Storage *storage);
bool (*write_rule_hook)(const Tensor *target, const Layout *region, const Tensor *values);

static Array array_of(const Tensor *tensor) {
    return (Array){tensor->storage->data, tensor->dtype, &tensor->layout};
}

static bool run_kernel(const KernelCall *call) {
    KernelFault fault;
    if (LIKELY(kernel_run(call, &fault)))
        return true;
    const char *name = op_info[call->op].name;
    if (fault.kind == FAULT_ZERO_DIVISION)
        return tensor_fail(TENSOR_ZERO_DIVISION, "%s: integer division by zero", name);
    return tensor_fail(TENSOR_INDEX_ERROR,
                       "%s: index %" PRId64 " is out of range for an axis of size %" PRId64, name,
                       fault.index, fault.size);
}

static bool reads_placeholder(const Application *application) {
    for (int i = 0; UNLIKELY(placeholder_read_hook) && i < MAX_OPERANDS; i++)
        if (application->operands[i] && application->operands[i]->storage->is_placeholder)
            return true;
    return false;
}

static Storage *compute(const Application *application, int64_t count) {
    if (UNLIKELY(hollow_read_hook) && gives_hollow(application, count))
        return storage_new_hollow(application->dtype, count);
    Storage *storage = storage_new(application->dtype, count);
    if (!storage || reads_placeholder(application))
        return storage;
    if (application->op == OP_FILL && count == 1) { // a Python number: too small for a kernel
        element_store(storage->data, application->dtype, 0, application->numbers[0]);
        return storage;
    }
    KernelCall call = {.op = application->op,
                       .result = {storage->data, application->dtype, &application->layout},
                       .numbers = {application->numbers[0], application->numbers[1]}};
    for (int i = 0; i < op_info[call.op].operand_count; i++)
        call.operands[i] = array_of(application->operands[i]);
    if (run_kernel(&call))
        return storage;
    storage_release(storage);
    return NULL;
}

// The result has no history yet.
static Tensor *produce(Op op, DType dtype, const Shape *shape, Tensor *const *operands,
                       const Number *numbers) {
    Application application;
    application.op = op;
    application.dtype = dtype;
    for (int i = 0; i < MAX_OPERANDS; i++)
        application.operands[i] = operands ? operands[i] : NULL;
    for (int i = 0; i < 2; i++)
        application.numbers[i] = numbers ? numbers[i] : number_of_int(0);
    Dim count = layout_make_dense(&application.layout, shape);
    if (dim_is_huge(count))
        return tensor_fail(TENSOR_OUT_OF_MEMORY, "%s: shape %s has too many elements",
                           op_info[op].name, shape_text(shape).text);
    Storage *storage = UNLIKELY(recorder_hooks) ? recorder_hooks->apply(&application)
                                                : compute(&application, dim_pin(count));
    if (storage && reads_placeholder(&application))
        storage->is_placeholder = true;
    if (storage && is_inferring())
        storage->is_inferred = true;
    return tensor_new(storage, dtype, &application.layout);
}

// The kernel of a pointwise op sees the axes in the order that they are to have in memory.
static Tensor *produce_in_order(Op op, DType dtype, Tensor *const *operands, const int *order) {
    Tensor moved[MAX_OPERANDS], *lent[MAX_OPERANDS] = {0};
    for (int i = 0; i < MAX_OPERANDS && operands[i]; i++) {
        moved[i] = *operands[i];
        moved[i].layout = layout_permuted(&operands[i]->layout, order);
        lent[i] = &moved[i];
    }
    Shape shape = tensor_shape(lent[0]);
    Tensor *result = produce(op, dtype, &shape, lent, NULL);
    int inverse[LIMIT_TENSOR_RANK] = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        inverse[order[axis]] = axis;
    if (result)
        result->layout = layout_permuted(&result->layout, inverse);
    return result;
}

static Tensor *produce_pointwise(Op op, DType dtype, const Shape *shape, Tensor *const *operands) {
    int order[LIMIT_TENSOR_RANK], count = op_info[op].operand_count;
    Tensor *result = kept_order(operands, count, order)
                         ? produce_in_order(op, dtype, operands, order)
                         : produce(op, dtype, shape, operands, NULL);
    for (int i = 0; result && recorder_hooks && i < count; i++)
        recorder_hooks->followed(operands[i]->storage, result->storage);
    return result;
}

static Tensor *perform(Op op, DType dtype, const Shape *shape, Tensor *const *operands,
                       bool is_pointwise) {
    Tensor *result = UNLIKELY(keeps_order_hook) && is_pointwise && grad_mode_hook
                         ? produce_pointwise(op, dtype, shape, operands)
                         : produce(op, dtype, shape, operands, NULL);
    if (!result)
        return NULL;
    history_extend_op(result, op, operands);
    if (LIKELY(!result->history) || history_offer_saved(result))
        return result;
    tensor_release(result);
    return NULL;
}

static bool supports(Op op, DType dtype) {
    return op_info[op].dtypes & 1U << dtype ||
           tensor_fail(TENSOR_TYPE_ERROR, "%s: dtype %s is not supported", op_info[op].name,
                       dtype_name(dtype));
}

static bool has_dtype(Op op, const Tensor *tensor, DType dtype) {
    return tensor->dtype == dtype ||
           tensor_fail(TENSOR_TYPE_ERROR, "%s: expected an operand of dtype %s, not %s",
                       op_info[op].name, dtype_name(dtype), dtype_name(tensor->dtype));
}

static bool mismatch(Op op, const Tensor *a, const Tensor *b) {
    return tensor_fail(TENSOR_VALUE_ERROR, "%s: shapes %s and %s do not fit", op_info[op].name,
                       layout_text(&a->layout).text, layout_text(&b->layout).text);
}

// Whether the shapes are the same but for their last `free_axes` sizes.
static bool agree(Op op, const Tensor *a, const Tensor *b, int free_axes) {
    bool same = a->layout.rank == b->layout.rank && a->layout.rank >= free_axes;
    for (int axis = 0; same && axis < a->layout.rank - free_axes; axis++)
        same = dim_equal(a->layout.shape[axis], b->layout.shape[axis]);
    return same || mismatch(op, a, b);
}

static bool has_axis(Op op, const Tensor *tensor) {
    return tensor->layout.rank > 0 ||
           tensor_fail(TENSOR_VALUE_ERROR, "%s: the operand has no axis", op_info[op].name);
}

static bool reduction_rule(Op op, const Tensor *a, Shape *shape) {
    if (!has_axis(op, a))
        return false;
    shape->rank--;
    if (op != OP_SUM && op != OP_PROD && dim_is(shape->sizes[shape->rank], 0))
        return tensor_fail(TENSOR_VALUE_ERROR, "%s: cannot reduce an axis of size 0",
                           op_info[op].name);
    return true;
}

// The shape of `b` as matrices with `depth` rows, under `batch_rank` axes.
static Shape merged_matrices(const Tensor *b, int batch_rank, Dim depth) {
    Shape shape = tensor_shape(b);
    Dim rows = shape.sizes[batch_rank], columns = dim_of(1);
    int axis = batch_rank + 1;
    for (; axis < shape.rank - 1 && dim_less(rows, depth); axis++)
        rows = dim_mul(rows, shape.sizes[axis]);
    for (; axis < shape.rank; axis++)
        columns = dim_mul(columns, shape.sizes[axis]);
    shape.rank = batch_rank;
    shape.sizes[shape.rank++] = rows;
    shape.sizes[shape.rank++] = columns;
    return shape;
}

static bool matmul_rule(const Tensor *a, const Tensor *b, Shape *shape) {
    int last = shape->rank - 1;
    if (!has_dtype(OP_MATMUL, b, a->dtype))
        return false;
    if (last < 1 || b->layout.rank < shape->rank)
        return mismatch(OP_MATMUL, a, b);
    Shape right = merged_matrices(b, last - 1, shape->sizes[last]);
    bool fits = dim_equal(shape->sizes[last], right.sizes[last - 1]);
    for (int axis = 0; fits && axis < last - 1; axis++)
        fits = dim_equal(shape->sizes[axis], right.sizes[axis]);
    shape->sizes[last] = right.sizes[last];
    return fits || mismatch(OP_MATMUL, a, b);
}

// On entry, `shape` and `dtype` are those of `a`.
static bool shape_rule(Op op, const Tensor *a, const Tensor *b, const Tensor *c, Shape *shape,
                       DType *dtype) {
    switch (op_info[op].form) {
    case FORM_COMPARE: *dtype = DTYPE_BOOL; // fall through
    case FORM_BINARY: return has_dtype(op, b, a->dtype) && agree(op, a, b, 0);
    case FORM_SELECT:
        *dtype = b->dtype;
        return has_dtype(op, a, DTYPE_BOOL) && has_dtype(op, c, b->dtype) && agree(op, a, b, 0) &&
               agree(op, a, c, 0);
    case FORM_LOCATE: *dtype = DTYPE_INT64; // fall through
    case FORM_REDUCE: return reduction_rule(op, a, shape);
    case FORM_SORT: *dtype = DTYPE_INT64; // fall through
    case FORM_SCAN: return has_axis(op, a);
    case FORM_GATHER:
        *shape = tensor_shape(b);
        return has_dtype(op, b, DTYPE_INT64) && agree(op, a, b, 1);
    case FORM_SCATTER:
        return has_dtype(op, b, DTYPE_INT64) && has_dtype(op, c, a->dtype) && agree(op, a, b, 1) &&
               agree(op, b, c, 0);
    case FORM_MATMUL: return matmul_rule(a, b, shape);
    default: return true;
    }
}

Tensor *tensor_apply(Op op, Tensor *a, Tensor *b, Tensor *c) {
    int count = op_info[op].operand_count;
    if (!a || (count > 1 && !b) || (count > 2 && !c))
        return NULL;
    Shape shape = tensor_shape(a);
    DType dtype = a->dtype;
    if (!supports(op, dtype) || !shape_rule(op, a, b, c, &shape, &dtype))
        return NULL;
    return perform(op, dtype, &shape, (Tensor *[]){a, b, c}, op_info[op].form <= FORM_SELECT);
}

Tensor *tensor_source(Op op, DType dtype, const Shape *shape, Number first, Number second) {
    Shape valid = *shape;
    if (!supports(op, dtype) || !shape_validate(op_info[op].name, &valid))
        return NULL;
    return produce(op, dtype, &valid, NULL, (Number[]){first, second});
}

Tensor *tensor_full(DType dtype, const Shape *shape, Number value) {
    return tensor_source(OP_FILL, dtype, shape, value, number_of_int(0));
}

Tensor *tensor_scalar(DType dtype, Number value) {
    static const Shape no_axes;
    return produce(OP_FILL, dtype, &no_axes, NULL, (Number[]){value, number_of_int(0)});
}

Tensor *tensor_from_storage(Storage *storage, DType dtype, const Shape *shape) {
    Layout layout;
    layout_make_dense(&layout, shape);
    if (storage && recorder_hooks)
        storage = recorder_hooks->constant(storage, dtype, &layout);
    if (storage && is_inferring())
        storage->is_inferred = true;
    return tensor_new(storage, dtype, &layout);
}

static Tensor *cast(Tensor *tensor, DType dtype, bool is_pointwise) {
    if (!tensor)
        return NULL;
    Shape shape = tensor_shape(tensor);
    return perform(OP_CAST, dtype, &shape, (Tensor *[]){tensor, NULL, NULL}, is_pointwise);
}

Tensor *tensor_cast(Tensor *tensor, DType dtype) {
    return cast(tensor, dtype, false);
}

Tensor *tensor_convert(Tensor *tensor, DType dtype) {
    return cast(tensor, dtype, true);
}

Tensor *tensor_in_order(Tensor *tensor, const int *order) {
    Layout moved = layout_permuted(&tensor->layout, order);
    if (layout_looks_dense(&moved))
        return tensor_unbased(tensor);
    Tensor *operands[MAX_OPERANDS] = {tensor};
    Tensor *result = produce_in_order(OP_CAST, tensor->dtype, operands, order);
    if (result)
        history_extend_op(result, OP_CAST, operands);
    return result;
}

Tensor *tensor_clone(Tensor *tensor) {
    return tensor ? tensor_cast(tensor, tensor->dtype) : NULL;
}

Tensor *tensor_as(Tensor *tensor, DType dtype) {
    return tensor && tensor->dtype != dtype ? tensor_convert(tensor, dtype) : tensor_retain(tensor);
}

static bool write_elements(Tensor *target, const Layout *region, Tensor *values) {
    if (values->storage->is_placeholder && !target->storage->is_placeholder)
        return has_elements(values->storage, "a copy");
    if (recorder_hooks)
        return recorder_hooks->write(
            &(Application){OP_WRITE, target->dtype, *region, {target, values}});
    Storage *storage = target->storage;
    if (storage_write_hook && !storage_write_hook(storage))
        return false;
    if (storage->is_placeholder)
        return true;
    if (is_hollow(storage) || is_hollow(values->storage)) {
        storage_hollow_out(storage);
        return true;
    }
    // The kernel must not read what it has already overwritten.
    Tensor *source =
        values->storage == storage ? temp(tensor_clone(temp(tensor_detach(values)))) : values;
    Array whole = array_of(temp(tensor_whole(storage, target->dtype)));
    return source &&
           run_kernel(&(KernelCall){OP_WRITE, whole, {whole, array_of(source)}, .region = region});
}

static bool may_assign(Tensor *target) {
    if (UNLIKELY(inference_hook) && tensor_outlives_inference(target))
        return tensor_fail(TENSOR_AUTOGRAD_ERROR,
                           "write: a tensor that was made for inference "
                           "cannot be changed in place later; clone it first");
    if (!layout_is_one_to_one(&target->layout))
        return tensor_fail(TENSOR_VALUE_ERROR, "write: elements of the target share memory");
    const HistoryStep *step = target->history ? &target->history->step : NULL;
    if (step && (step->kind == STEP_LEAF || step->is_leaf) && tensor_is_tracked(target))
        return tensor_fail(TENSOR_VALUE_ERROR,
                           "write: a leaf tensor that needs a gradient cannot be changed in place");
    return true;
}

// Writes at `region` of the storage. `*step` is the new history's step to complete, or NULL.
static bool assign(Tensor *target, const Layout *region, Tensor *values, StepKind kind,
                   HistoryStep **step) {
    TempScope scope = temp_open();
    Shape shape = layout_shape(region);
    Tensor *fitted = temp(tensor_expand(temp(tensor_as(values, target->dtype)), &shape));
    Tensor *base = NULL;
    bool is_followed = conventions.follows_bases && fitted &&
                       (tensor_is_tracked(target) || tensor_is_tracked(fitted));
    bool done = fitted && (!is_followed || base_to_rewrite(target, &base)) && may_assign(target) &&
                (!write_rule_hook || write_rule_hook(target, region, values)) &&
                write_elements(target, region, fitted);
    History *history = NULL;
    if (done && base)
        base_rewrite(target, base, region, fitted);
    else if (done)
        history = history_extend(target, kind, (Tensor *[]){target, fitted}, 2);
    *step = history ? &history->step : NULL;
    if (done)
        target->storage->version +=
            target->is_quiet || kind == STEP_PLACE ? QUIET_WRITE : LOUD_WRITE;
    temp_close(scope, NULL);
    return done;
}

bool tensor_assign(Tensor *target, const Range *ranges, Tensor *values) {
    if (!target)
        return false;
    Layout region = target->layout;
    if (ranges)
        layout_slice(&region, ranges);
    HistoryStep *step;
    bool done = assign(target, &region, values, STEP_ASSIGN, &step);
    if (step)
        layout_make_dense(&step->region, &step->shape);
    if (step && ranges)
        layout_slice(&step->region, ranges);
    return done;
}

bool tensor_assign_quietly(const Tensor *target, const Tensor *values) {
    TempScope scope = temp_open();
    Tensor *quiet = temp(tensor_quiet(target));
    bool done = tensor_assign(quiet, NULL, temp(tensor_detach(values)));
    temp_close(scope, NULL);
    return done;
}

bool tensor_assign_region(Tensor *target, const Layout *region, Tensor *values, bool is_vacant) {
    if (is_vacant && target && values && values->storage->is_placeholder)
        target->storage->is_placeholder = true;
    HistoryStep *step = NULL;
    bool done =
        target && assign(target, region, values, is_vacant ? STEP_PLACE : STEP_ASSIGN, &step);
    if (step)
        step->region = *region;
    return done;
}
