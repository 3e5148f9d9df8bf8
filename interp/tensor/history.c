#include "interp/tensor/history.h"

#include "interp/tensor/apply.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/conventions.h"
#include "interp/tensor/derivatives.h"

bool (*grad_mode_hook)(void);
bool (*inference_hook)(void);
bool (*crossing_hook)(bool to_floats);
bool (*saved_tensors_hook)(const Tensor *result);
bool (*outside_history_hook)(History *history, HistoryNeed need);

bool is_op_of_tensors;
uint64_t history_births;

History *history_new(StepKind kind) {
    History *history = pool_alloc(sizeof *history);
    history->refcount = 1;
    history->step.kind = kind;
    history->birth =
        kind == STEP_OUTSIDE ? 0 : ++history_births; // the real one is older than the trace
    return history;
}

// A loop, as a history may be millions of steps deep. Freeing a `grad` or a hook may enter it
// again.
void history_release(History *history) {
    static HistoryOrder unreferenced;
    if (!history || --history->refcount)
        return;
    vec_push(&unreferenced, history);
    while (unreferenced.count) {
        History *dead = unreferenced.items[--unreferenced.count];
        for (int i = 0; i < MAX_OPERANDS; i++)
            if (dead->inputs[i] && !--dead->inputs[i]->refcount)
                vec_push(&unreferenced, dead->inputs[i]);
        for (int i = 0; i < SAVED_COUNT; i++)
            tensor_release(dead->saved[i].tensor);
        tensor_release(dead->grad);
        if (dead->hook) {
            dead->hook->release(dead->hook->context);
            free(dead->hook);
        }
        pool_free(dead, sizeof *dead);
    }
}

bool tensor_is_tracked(Tensor *tensor) {
    return tensor_caught_up(tensor)->needs_gradient && (!grad_mode_hook || grad_mode_hook());
}

bool tensor_is_inferred(const Tensor *tensor) {
    if (recorder_hooks)
        recorder_hooks->find_inferred(tensor->storage);
    return tensor->storage->is_inferred;
}

bool tensor_outlives_inference(const Tensor *tensor) {
    return inference_hook && grad_mode_hook && !tensor->is_quiet && !inference_hook() &&
           tensor_is_inferred(tensor);
}

// A gradient that is retained is that of the tensor's latest values, if views follow their bases.
void history_replace(Tensor *tensor, History *history) {
    History *old = tensor->history;
    if (old && old->step.retention && conventions.follows_bases) {
        history->step.retention = old->step.retention;
        history->grad = old->grad;
        old->step.retention = RETAINS_NOTHING;
        old->grad = NULL;
    }
    history_release(old);
    tensor->history = history;
    tensor->needs_gradient = true;
}

static History *succeed(Tensor *result, StepKind kind, Tensor *const *operands, unsigned sources) {
    History *history = history_new(kind);
    history->step.dtype = operands[0]->dtype;
    history->step.shape = tensor_shape(operands[0]);
    history->step.result_dtype = result->dtype;
    history->step.is_unsure = true;
    for (int i = 0; sources >> i; i++) {
        if (sources >> i & 1) {
            history->inputs[i] = history_retain(operands[i]->history);
            history->step.is_unsure &= history->inputs[i]->step.is_unsure;
        }
    }
    history_replace(result, history);
    return history;
}

static bool can_flow(StepKind kind, DType result, DType operand) {
    bool to_floats = dtype_is_float(result);
    if (dtype_is_float(operand) == to_floats || kind == STEP_FOUND || kind == STEP_AFTER)
        return to_floats || conventions.tracks_integers;
    return conventions.tracks_integers && (!crossing_hook || crossing_hook(to_floats));
}

// No gradient reaches the operands in `steering`.
static History *extend(Tensor *result, StepKind kind, Tensor *const *operands, int count,
                       unsigned steering) {
    unsigned sources = 0;
    for (int i = 0; i < count; i++)
        if (UNLIKELY(tensor_caught_up(operands[i])->needs_gradient) && !(steering >> i & 1) &&
            can_flow(kind, result->dtype, operands[i]->dtype))
            sources |= 1U << i;
    return sources && (!grad_mode_hook || grad_mode_hook())
               ? succeed(result, kind, operands, sources)
               : NULL;
}

History *history_extend(Tensor *result, StepKind kind, Tensor *const *operands, int count) {
    return extend(result, kind, operands, count, 0);
}

// The extremes of bools are `any` and `all`, which have no derivative.
static bool has_derivative(Op op, DType dtype) {
    return derivatives[op].rule &&
           (dtype != DTYPE_BOOL || op == OP_CAST || derivatives[op].steering);
}

void history_extend_op(Tensor *result, Op op, Tensor *const *operands) {
    const Derivative *derivative = &derivatives[op];
    int count = op_info[op].operand_count;
    History *history = has_derivative(op, result->dtype)
                           ? extend(result, STEP_OP, operands, count, derivative->steering)
                           : NULL;
    if (!history)
        return;
    history->step.op = op;
    history->step.is_tied = is_op_of_tensors && (op == OP_MUL || op == OP_DIV);
    unsigned uses = 0;
    for (int i = 0; i < count; i++)
        uses |= history->inputs[i] ? derivative->uses[i] : 0;
    if (conventions.spares_results && derivative->can_recompute && uses >> SAVED_RESULT)
        uses = (1U << count) - 1;
    for (int i = 0; i < SAVED_COUNT; i++) {
        if (!(uses & 1U << i))
            continue;
        Tensor *value = i == SAVED_RESULT ? result : operands[i];
        history->saved[i] = (Saved){tensor_detach(value), value->storage->version};
    }
}

bool history_may_save(const History *history) {
    for (int i = 0; UNLIKELY(inference_hook) && i < SAVED_COUNT; i++)
        if (history->saved[i].tensor && tensor_outlives_inference(history->saved[i].tensor))
            return tensor_fail(TENSOR_AUTOGRAD_ERROR,
                               "a tensor that was made for inference cannot "
                               "be saved for a backward pass; clone it first");
    return true;
}

// The hook of a step that is packed is taken, so the result gets another for the program's own.
bool history_offer_saved(Tensor *result) {
    History *history = result->history;
    bool has_saved = false;
    for (int i = 0; i < SAVED_COUNT; i++)
        has_saved |= history->saved[i].tensor != NULL;
    if (!has_saved || !grad_mode_hook || !saved_tensors_hook)
        return true;
    if (!history_may_save(history) || !saved_tensors_hook(result))
        return false;
    if (history->step.packed)
        succeed(result, STEP_RESHAPE, &result, 1);
    return true;
}

static void add_unless_marked(HistoryOrder *order, History *history) {
    if (!history || history->mark)
        return;
    vec_push(order, history);
    history->mark = order->count;
}

void history_gather(HistoryOrder *order, History *root) {
    size_t next = order->count;
    for (add_unless_marked(order, root); next < order->count; next++)
        for (int i = 0; i < MAX_OPERANDS; i++)
            add_unless_marked(order, order->items[next]->inputs[i]);
}

static int compare_ages(const void *left, const void *right) {
    const History *a = *(History *const *)left, *b = *(History *const *)right;
    if (a->birth != b->birth)
        return a->birth < b->birth ? -1 : 1;
    return (a->mark > b->mark) - (a->mark < b->mark);
}

void history_sort(HistoryOrder *order) {
    if (order->count)
        qsort((void *)order->items, order->count, sizeof(History *), compare_ages);
    for (size_t i = 0; i < order->count; i++)
        order->items[i]->mark = i + 1;
}

void history_order_free(HistoryOrder *order) {
    VEC_EACH (history, order)
        (*history)->mark = 0;
    vec_free(order);
}
