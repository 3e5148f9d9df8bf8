// The functions of `_tensor` that have to do with how tensors lie in memory, and which share it.
#include "interp/object/heap.h"
#include "interp/object/tuple.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/bindings/dialect.h"
#include "interp/tensor/order.h"
#include "interp/tensor/view.h"

// A complex tensor takes part as its pairs.
static Tensor *to_pairs(const char *op, Value v) {
    return is_tensor(v) ? as_tensor(v) : to_tensor_argument(op, v);
}

// Consumes `tensor`, which is complex if `model` is.
static Value result_like(Value model, Tensor *tensor) {
    return tensor_result_as(is_complex_tensor(model) ? complex_tensor_type : &tensor_type, tensor);
}

// In elements. That of an axis of size 1 means nothing, and is given as 0.
static Value strides_of(const Value *args) {
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "strides: expected a Tensor, not %s", type_name(args[0]));
    const Layout *layout = tensor_revealed_layout(as_tensor(args[0]));
    Value steps[LIMIT_TENSOR_RANK] = {0};
    for (int axis = 0; axis < layout->rank; axis++)
        steps[axis] = dim_is_one(layout->shape[axis])
                          ? int_of(0)
                          : value_of_number(dim_number(layout->strides[axis]));
    return tuple_new(steps, (size_t)layout->rank - is_complex_tensor(args[0]));
}

// For a result that nothing else uses. Its axes come to lie in memory as those of the models do:
// of the first, or if only `channels_last` counts, of all.
static Value in_order_of(const Value *args) {
    OWNED Value models = tuple_from_iterable(args[1]);
    Tensor *result = is_null(models) ? NULL : to_pairs("in_order_of", args[0]);
    if (!result)
        return NULL_VALUE;
    int order[LIMIT_TENSOR_RANK];
    bool moves = !is_complex_tensor(args[0]);
    size_t count = 0;
    for (const Tuple *all = as_tuple(models); moves && count < all->length; count++) {
        Tensor *model = to_pairs("in_order_of", all->items[count]);
        if (!model)
            return NULL_VALUE;
        moves =
            model->layout.rank == result->layout.rank && !is_complex_tensor(all->items[count]) &&
            (is_given(args[2]) ? has_channels_last(model, order) : memory_order(&model, 1, order));
    }
    moves &= count > 0;
    Tensor *made = moves          ? tensor_in_order(result, order)
                   : result->base ? tensor_unbased(result)
                                  : NULL;
    for (size_t i = 0; recorder_hooks && i < count && (made || !moves); i++)
        recorder_hooks->followed(as_tensor(as_tuple(models)->items[i])->storage,
                                 (made ?: result)->storage);
    return moves || made ? result_like(args[0], made) : retain(args[0]);
}

// Whether the last axis has a stride of 1. Unlike `strides`, this asks nothing of the other axes.
static Value has_dense_rows(const Value *args) {
    const Tensor *tensor = to_pairs("has_dense_rows", args[0]);
    if (!tensor)
        return NULL_VALUE;
    const Layout *layout = tensor_revealed_layout(tensor);
    int last = layout->rank - 1;
    return bool_of(last < 0 || dim_is_one(layout->strides[last]) ||
                   dim_is_one(layout->shape[last]));
}

// In elements. No guard sees that of an input.
static Value offset_of(const Value *args) {
    const Tensor *tensor = to_pairs("storage_offset", args[0]);
    if (!tensor || (tensor->storage->slot && trace_breaks(BREAK_NATIVE_CALL, "storage_offset")))
        return NULL_VALUE;
    return value_of_number(dim_number(tensor_revealed_layout(tensor)->offset));
}

static Value view(const Value *args) {
    Tensor *tensor = to_tensor_argument("view", args[0]);
    Shape shape;
    return tensor && to_shape("view", args[1], &shape)
               ? tensor_result(tensor_view_as(tensor, &shape))
               : NULL_VALUE;
}

// From a shape, strides and an offset.
static bool to_window(const Value *args, Layout *window) {
    Shape shape, strides;
    if (!to_shape("as_strided", args[0], &shape) || !to_shape("as_strided", args[1], &strides) ||
        !to_dim(args[2], &window->offset))
        return false;
    if (shape.rank != strides.rank)
        return fail(dialect->misfit ?: &ValueError,
                    "as_strided: shape %s and strides %s differ in length", shape_text(&shape).text,
                    shape_text(&strides).text);
    window->rank = shape.rank;
    memcpy(window->shape, shape.sizes, sizeof window->shape);
    memcpy(window->strides, strides.sizes, sizeof window->strides);
    return true;
}

static Value strided(const Value *args) {
    Tensor *tensor = to_tensor_argument("as_strided", args[0]);
    Layout window = {0};
    if (!tensor || !to_window(args + 1, &window))
        return NULL_VALUE;
    return tensor_result(tensor_strided(tensor, &window, is_bool(args[4]) && bool_value(args[4])));
}

// Unlike that, this counts in the storage as it lies, from the tensor's first element.
static Value window_on(const Value *args) {
    Tensor *tensor = to_tensor_argument("as_strided", args[0]);
    Layout window = {0};
    return tensor && to_window(args + 1, &window) ? tensor_result(tensor_window(tensor, &window))
                                                  : NULL_VALUE;
}

// Whether its elements are the first of its storage, and in order. No guard sees an offset.
static Value starts_storage(const Value *args) {
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "as_strided: expected a Tensor, not %s", type_name(args[0]));
    const Layout *layout = &as_tensor(args[0])->layout;
    return bool_of(layout_is_dense(layout) && dim_is(layout->offset, 0));
}

// A number for its storage, which lasts as long as that, and its offset there in bytes.
static Value whereabouts(const Value *args) {
    if (!is_tensor(args[0]))
        return raise_error(&TypeError, "expected a Tensor, not %s", type_name(args[0]));
    const Tensor *tensor = as_tensor(args[0]);
    int64_t offset = dim_pin(tensor->layout.offset) * (int64_t)dtype_size(tensor->dtype);
    return TUPLE(int_of((intptr_t)tensor->storage), int_of(offset));
}

static Value share_storage(const Value *args) {
    if (!is_tensor(args[0]) || !is_tensor(args[1]))
        return raise_error(&TypeError, "share_storage: expected two tensors");
    const Tensor *a = as_tensor(args[0]), *b = as_tensor(args[1]);
    tensor_revealed_layout(a);
    tensor_revealed_layout(b);
    return bool_of(a->storage == b->storage);
}

static Value packed(const Value *args) {
    return tensor_result(tensor_packed(to_tensor_argument("packed", args[0])));
}

static Value quiet(const Value *args) {
    const Tensor *tensor = to_pairs("data", args[0]);
    return tensor ? result_like(args[0], tensor_quiet(tensor)) : NULL_VALUE;
}

// Lends an object other than `known` that stands for `sought`, or if that is NULL, for any tensor
// on the same storage. Only objects know their tensors, so this goes through them all.
static Value find_object(Value known, const Tensor *sought) {
    for (Link *link = collected_objects.next; link != &collected_objects; link = link->next) {
        Value object = value_of(link + 1);
        const Tensor *its =
            is_tensor(object) && !identical(object, known) ? as_tensor(object) : NULL;
        if (its && (sought ? its == sought : its->storage == as_tensor(known)->storage))
            return object;
    }
    return NULL_VALUE;
}

// The tensor that it is a view of, or None.
static Value base_of(const Value *args) {
    const Tensor *tensor = to_pairs("_base", args[0]);
    Tensor *base = tensor ? tensor_base(tensor) : NULL;
    if (!base)
        return tensor ? NONE : NULL_VALUE;
    Value found = find_object(args[0], base);
    return is_null(found) ? tensor_object_new(tensor_retain(base)) : retain(found);
}

static Value has_sharers(const Value *args) {
    return to_pairs("has_sharers", args[0]) ? bool_of(!is_null(find_object(args[0], NULL)))
                                            : NULL_VALUE;
}

// Keeps a view that has just been made from following its base, and returns it. If it is no view
// yet, it becomes one of `source`, where the two share their storage.
static Value sealed(const Value *args) {
    Tensor *tensor = to_pairs("sealed", args[0]);
    Tensor *source = tensor ? to_pairs("sealed", args[1]) : NULL;
    if (!source)
        return NULL_VALUE;
    if (!tensor->base && tensor != source && tensor->storage == source->storage)
        view_follow(tensor, source);
    if (tensor->base)
        tensor->origin = ORIGIN_SEALED;
    return retain(args[0]);
}

const NativeDef memory_functions[] = {
    {"strided", strided, "x, shape, strides, offset, follows_axes=, /", GRAPH_OP},
    {"starts_storage", starts_storage, "x, /", BREAKS},
    {"whereabouts", whereabouts, "x, /", BREAKS},
    {"strides", strides_of, "x, /", PURE},
    {"share_storage", share_storage, "a, b, /", PURE},
    {"packed", packed, "x, /", GRAPH_OP},
    {"in_order_of", in_order_of, "result, models, channels_last=, /", GRAPH_OP},
    {"has_dense_rows", has_dense_rows, "x, /", PURE},
    {"offset", offset_of, "x, /", PURE},
    {"view", view, "x, shape, /", GRAPH_OP},
    {"window", window_on, "x, shape, strides, offset, /", GRAPH_OP},
    {"quiet", quiet, "x, /", GRAPH_OP},
    {"base_of", base_of, "x, /", BREAKS},
    {"has_sharers", has_sharers, "x, /", BREAKS},
    {"sealed", sealed, "view, source, /", GRAPH_OP},
    {0},
};
