// `tensor[key]`: from Python's subscripts to those of interp/tensor/indexing.h.
#include "interp/object/builtin_types.h"
#include "interp/object/int.h"
#include "interp/object/interpreter.h"
#include "interp/object/list.h"
#include "interp/object/slice.h"
#include "interp/object/tuple.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/bindings/dialect.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/indexing.h"
#include "interp/tensor/measure.h"
#include "interp/tensor/view.h"

// Each axis may be dropped, and as many added.
enum { MOST_ITEMS = 2 * LIMIT_TENSOR_RANK + 1 };

// Its tensors belong to the caller's scope.
typedef struct {
    IndexItem items[MOST_ITEMS];
    size_t count;
    bool has_true; // which adds an axis as None does, but to a copy
} Subscript;

// A bound or step beyond any size means the same as one just beyond.
static bool read_bound(Value v, Dim *bound) {
    const int64_t far = (int64_t)1 << 62;
    if (to_dim(v, bound))
        return true;
    if (!is_int(v) || !error_catch(&OverflowError))
        return false;
    *bound = dim_of(compare_bool(COMPARE_LT, v, int_of(0)) > 0 ? -far : far);
    return !error_pending();
}

static bool read_slice(const Slice *slice, IndexItem *item) {
    Value start = field_get(slice, &slice->start), stop = field_get(slice, &slice->stop);
    Value step = field_get(slice, &slice->step);
    *item = (IndexItem){INDEX_SLICE, .has_start = is_given(start), .has_stop = is_given(stop)};
    Dim stride = dim_of(1);
    OWNED Value read_step =
        is_tensor(step) ? to_index(step) : retain(step); // it cannot be symbolic
    if (is_tensor(step) && is_null(read_step))
        return false;
    if ((item->has_start && !read_bound(start, &item->start)) ||
        (item->has_stop && !read_bound(stop, &item->stop)) ||
        (is_given(step) && !read_bound(read_step, &stride)))
        return false;
    item->step = dim_pin(stride);
    item->step += item->step == INT64_MIN; // so that it can be negated
    return item->step != 0 || fail(&ValueError, "slice step cannot be zero");
}

static Tensor *index_from_sequence(Value sequence) {
    Tensor *index = temp(tensor_from_value(sequence, NULL_VALUE));
    bool is_empty = index && dim_is(layout_count(&index->layout), 0);
    return is_empty ? temp(tensor_cast(index, DTYPE_INT64)) : index;
}

bool read_index(Value key, IndexItem *item) {
    *item = (IndexItem){INDEX_INTEGER};
    if (is_slice(key))
        return read_slice(as_object(key), item);
    if (is_complex_tensor(key))
        return refuse_complex("an index");
    if (is_bool(key) && !bool_value(key))
        return !is_null(raise_unsupported(&NotImplementedError, "False as an index of a tensor"));
    if (is_tensor(key) && as_tensor(key)->dtype == DTYPE_BOOL && as_tensor(key)->layout.rank == 0)
        return !is_null(raise_unsupported(&NotImplementedError, "a mask of rank 0 as an index"));
    if (is_none(key) || is_bool(key)) {
        item->kind = INDEX_NEW_AXIS;
    } else if (is_tensor(key) || is_list(key) || is_tuple(key) || is_a(key, &range_type)) {
        item->kind = INDEX_TENSOR;
        item->tensor = is_tensor(key) ? as_tensor(key) : index_from_sequence(key);
        return item->tensor;
    } else if (!is_int(key) && identical(key, ELLIPSIS)) {
        item->kind = INDEX_ELLIPSIS;
    } else {
        OWNED Value lent = lent_tensor(key);
        if (!is_null(lent) && as_tensor(lent)->layout.rank > 0) {
            *item = (IndexItem){INDEX_TENSOR, .tensor = temp(tensor_retain(as_tensor(lent)))};
            return true;
        }
        return !error_pending() && to_dim(key, &item->start);
    }
    return true;
}

static bool read_subscript(Value key, Subscript *subscript) {
    bool is_users = is_on_users_behalf();
    bool (*read)(Value, IndexItem *) =
        is_users && dialect->read_index ? dialect->read_index : read_index;
    if (is_users && dialect->is_many_indices && is_list(key) && dialect->is_many_indices(key)) {
        OWNED Value items = tuple_from_iterable(key);
        return !is_null(items) && read_subscript(items, subscript);
    }
    const Tuple *tuple = is_tuple(key) ? as_tuple(key) : NULL;
    subscript->has_true = false;
    subscript->count = tuple ? tuple->length : 1;
    if (subscript->count > MOST_ITEMS)
        return fail(&IndexError, "index: %zu indices are too many", subscript->count);
    for (size_t i = 0; i < subscript->count; i++) {
        Value item = tuple ? tuple->items[i] : key;
        subscript->has_true |= is_bool(item);
        if (!read(item, &subscript->items[i]))
            return false;
    }
    return !tuple || !dialect->adjust_subscript || running_role() != ROLE_USER ||
           dialect->adjust_subscript(subscript->items, tuple->items, tuple->length);
}

// Whether there are index tensors, and each is one integer.
static bool has_lone_indices(const Subscript *subscript) {
    bool found = false;
    for (const IndexItem *item = subscript->items; item < subscript->items + subscript->count;
         item++) {
        if (!item->tensor)
            continue;
        if (item->tensor->layout.rank > 0 || is_hollow(item->tensor->storage))
            return false;
        found = true;
    }
    return found;
}

// The view with the integers in place of their tensors, or else with zeros. It has no history.
static Tensor *view_at(const Tensor *source, Subscript subscript, bool reads_indices) {
    for (IndexItem *item = subscript.items; item < subscript.items + subscript.count; item++) {
        if (item->kind != INDEX_TENSOR)
            continue;
        Number index = number_of_int(0);
        if (reads_indices && !tensor_measure("a view by a tensor index", item->tensor, &index))
            return NULL;
        *item = (IndexItem){INDEX_INTEGER, dim_of_number(index)};
    }
    return temp(tensor_get_item(temp(tensor_detach(source)), subscript.items, subscript.count));
}

// The elements of `picked` with the strides of the view, or NULL if that is not easily had.
static Tensor *copy_like_view(const Tensor *source, const Subscript *subscript, Tensor *picked) {
    const Tensor *first = view_at(source, *subscript, false);
    const Layout *whole = tensor_revealed_layout(source);
    if (first && layout_is_dense(&first->layout) && layout_is_dense(&picked->layout))
        return temp(tensor_detach(picked));
    if (!first || !layout_is_dense(whole))
        return NULL;
    Shape shape = tensor_shape(source);
    Tensor *room = temp(tensor_full(source->dtype, &shape, number_of_int(0)));
    Tensor *copy = room ? view_at(room, *subscript, false) : NULL;
    return copy && tensor_assign_quietly(copy, picked) ? copy : NULL;
}

static Tensor *with_history_of(const Tensor *elements, const Tensor *other) {
    Tensor *result = tensor_detach(elements);
    if (result) {
        result->history = history_retain(other->history);
        result->needs_gradient = other->needs_gradient;
    }
    return result;
}

// A tensor of one integer gives a view, as an int does, with the history of the copy `picked`.
// Measuring the integer would cut the graph, so a trace makes do with a copy while nothing can
// tell.
static Tensor *as_view(Tensor *source, const Subscript *subscript, const Tensor *picked) {
    Tensor *view = NULL;
    if (recorder_hooks) {
        view = copy_like_view(source, subscript, temp(tensor_detach(picked)));
        if (view && !recorder_hooks->may_copy_view(source->storage, view->storage))
            view = NULL;
    }
    if (!view && !error_pending())
        view = view_at(source, *subscript, true);
    view = with_history_of(view, picked);
    if (view && conventions.follows_bases && view->storage == source->storage)
        view_follow(view, source);
    return view;
}

Value tensor_subscript(Value self, Value key) {
    TempScope scope = temp_open();
    Subscript subscript = {0};
    if (!read_subscript(key, &subscript))
        return scoped_result(scope, NULL);
    Tensor *source = as_tensor(self);
    Tensor *picked = tensor_get_item(source, subscript.items, subscript.count);
    if (subscript.has_true)
        picked = tensor_clone(temp(picked));
    else if (picked && has_lone_indices(&subscript) &&
             running_role() != ROLE_FRAMEWORK) // `gather` copies
        picked = as_view(source, &subscript, temp(picked));
    else if (picked && source->needs_gradient && dialect->is_same_again &&
             running_role() == ROLE_USER &&
             dialect->is_same_again(source, subscript.items, subscript.count, picked))
        picked = with_history_of(temp(picked), source);
    return scoped_result(scope, picked);
}

static Tensor *to_values(Value v, DType dtype) {
    Number number;
    if (is_tensor(v))
        return to_tensor_argument("assignment to a real tensor", v);
    if (is_scalar(v))
        return to_scalar(v, &number) ? temp(tensor_scalar(dtype, number)) : NULL;
    OWNED Value wanted = dtype_value(dtype);
    return temp(tensor_from_value(v, wanted));
}

bool tensor_store_subscript(Value self, Value key, Value value) {
    if (is_null(value))
        return fail(&TypeError, "elements of a tensor cannot be deleted");
    bool is_users = is_on_users_behalf();
    if ((is_list(value) || is_tuple(value)) && running_role() == ROLE_USER && !dialect->may_assign)
        return fail(&ValueError, "a %s cannot be assigned to elements of a tensor; use to_tensor",
                    type_name(value));
    TempScope scope = temp_open();
    Tensor *target = as_tensor(self);
    Subscript subscript;
    bool done =
        read_subscript(key, &subscript) &&
        (!is_users || !dialect->may_assign ||
         dialect->may_assign(target->dtype, subscript.items, subscript.count, value)) &&
        tensor_set_item(target, subscript.items, subscript.count, to_values(value, target->dtype));
    temp_close(scope, NULL);
    if (done)
        count_named_change(self);
    return !is_null(none_or_tensor_error(done));
}
