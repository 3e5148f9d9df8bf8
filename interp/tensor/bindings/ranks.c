// What `_tensor` has for programs of several ranks.
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/exchange.h"
#include "interp/tensor/history.h"

static bool to_members(const Tuple *given, int *ranks) {
    bool is_member = false;
    for (size_t i = 0; i < given->length; i++) {
        Dim rank;
        if (!to_dim(given->items[i], &rank))
            return false;
        if (dim_pin(rank) <= (i ? ranks[i - 1] : -1) || dim_pin(rank) >= world.count)
            return fail(&ValueError, "exchange: ranks must ascend, and be below %d", world.count);
        ranks[i] = (int)dim_pin(rank);
        is_member |= ranks[i] == world.rank;
    }
    return is_member || fail(&ValueError, "exchange: rank %d takes no part", world.rank);
}

Value call_exchange(const Value *args) {
    Tensor *rows = to_tensor_argument("exchange", args[0]);
    OWNED Value name = rows ? to_str(args[1]) : NULL_VALUE;
    OWNED Value members = is_null(name) ? NULL_VALUE : tuple_from_iterable(args[2]);
    if (is_null(members))
        return NULL_VALUE;
    const Tuple *given = as_tuple(members);
    int *ranks = xcalloc(given->length + 1, sizeof *ranks);
    Value result =
        to_members(given, ranks)
            ? tensor_result(tensor_exchange(rows, str_text(name), ranks, (int)given->length))
            : NULL_VALUE;
    free(ranks);
    return result;
}

// The gradient belongs to the caller's scope.
static bool look_at_gradient(const Tensor *tensor, Saved *seen) {
    if (!tensor_get_grad(tensor, &seen->tensor))
        return false;
    seen->version = temp(seen->tensor) ? seen->tensor->storage->version : 0;
    return true;
}

static bool was_fed(const Saved *before, const Saved *after) {
    return after->tensor && (!before->tensor || before->tensor->storage != after->tensor->storage ||
                             before->version != after->version);
}

// Calls `function`, and returns for each tensor whether that added to its gradient. It is one call,
// so that no graph break can fall between the two looks.
static Value gradients_fed(const Value *args) {
    TempScope scope = temp_open();
    TensorList tensors = {0};
    bool done = to_tensor_list("gradients_fed", args[0], false, &tensors);
    Saved *before = xcalloc(tensors.count + 1, sizeof *before), after;
    for (size_t i = 0; done && i < tensors.count; i++)
        done = look_at_gradient(tensors.items[i], &before[i]);
    OWNED Value returned = done ? call(args[1], NO_ARGS) : NULL_VALUE;
    Value fed = is_null(returned) ? NULL_VALUE : list_new(NULL, 0);
    for (size_t i = 0; !is_null(fed) && i < tensors.count; i++) {
        if (look_at_gradient(tensors.items[i], &after))
            list_append(as_object(fed), bool_of(was_fed(&before[i], &after)));
        else
            replace(&fed, NULL_VALUE);
    }
    free(before);
    vec_free(&tensors);
    temp_close(scope, NULL);
    return fed;
}

static Value supply_grad(const Value *args) {
    if (!is_tensor(args[0]) || !as_tensor(args[0])->history || !is_tensor(args[1]))
        return raise_error(&TypeError, "supply_grad: expected a parameter and a tensor");
    return none_or_tensor_error(tensor_supply_grad(as_tensor(args[0]), as_tensor(args[1])));
}

static const NativeDef functions[] = {
    {"supply_grad", supply_grad, "x, values, /", GRAPH_OP},
    {"gradients_fed", gradients_fed, "tensors, function, /", GRAPH_OP},
    {0},
};

void add_ranks(Value module) {
    module_add(module, "rank", int_of(world.rank));
    module_add(module, "rank_count", int_of(world.count));
    module_add_functions(module, functions);
}
