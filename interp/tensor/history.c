#include "interp/tensor/history.h"

#include "interp/tensor/derivatives.h"

bool (*grad_mode_hook)(void);

History *history_new(StepKind kind) {
    History *history = pool_alloc(sizeof *history);
    history->refcount = 1;
    history->step.kind = kind;
    return history;
}

// A loop, as a history may be millions of steps deep.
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
        pool_free(dead, sizeof *dead);
    }
}

bool tensor_is_tracked(const Tensor *tensor) {
    return tensor->needs_gradient && (!grad_mode_hook || grad_mode_hook());
}

History *history_extend(Tensor *result, StepKind kind, Tensor *const *operands, int count) {
    bool tracked = false;
    for (int i = 0; i < count && !tracked; i++)
        tracked = UNLIKELY(operands[i]->needs_gradient) && tensor_is_tracked(operands[i]);
    if (!tracked || !dtype_is_float(result->dtype))
        return NULL;
    History *history = history_new(kind);
    history->step.dtype = operands[0]->dtype;
    history->step.shape = tensor_shape(operands[0]);
    for (int i = 0; i < count; i++)
        if (operands[i]->needs_gradient && dtype_is_float(operands[i]->dtype))
            history->inputs[i] = history_retain(operands[i]->history);
    history_release(result->history);
    result->history = history;
    result->needs_gradient = true;
    return history;
}

void history_extend_op(Tensor *result, Op op, Tensor *const *operands) {
    const Derivative *derivative = &derivatives[op];
    int count = op_info[op].operand_count;
    History *history = derivative->rule ? history_extend(result, STEP_OP, operands, count) : NULL;
    if (!history)
        return;
    history->step.op = op;
    unsigned uses = 0;
    for (int i = 0; i < count; i++)
        uses |= history->inputs[i] ? derivative->uses[i] : 0;
    for (int i = 0; i < SAVED_COUNT; i++) {
        if (!(uses & 1U << i))
            continue;
        Tensor *value = i == SAVED_RESULT ? result : operands[i];
        history->saved[i] = (Saved){tensor_detach(value), value->storage->version};
    }
}

void history_sort(HistoryOrder *order, History *root) {
    HistoryOrder path = {0};
    if (root && !root->mark)
        vec_push(&path, root);
    while (path.count) {
        History *history = vec_last(&path), *unseen = NULL;
        for (int i = 0; i < MAX_OPERANDS && !unseen; i++)
            if (history->inputs[i] && !history->inputs[i]->mark)
                unseen = history->inputs[i];
        if (unseen) {
            vec_push(&path, unseen);
        } else {
            vec_push(order, history);
            history->mark = order->count;
            path.count--;
        }
    }
    vec_free(&path);
}

void history_order_free(HistoryOrder *order) {
    VEC_EACH (history, order)
        (*history)->mark = 0;
    vec_free(order);
}
