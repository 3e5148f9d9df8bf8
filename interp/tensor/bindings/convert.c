// Between tensors and Python's numbers and lists.
#include "interp/object/builtin_types.h"
#include "interp/object/bytes.h"
#include "interp/object/dict.h"
#include "interp/object/float.h"
#include "interp/object/list.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bindings/dialect.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/measure.h"
#include "interp/tensor/view.h"

// Nested sequences, taken apart.
typedef struct {
    Values leaves; // numbers and tensors, in row-major order
    Shape shape;
    int known;      // leading sizes of `shape` seen so far
    bool has_rank;  // a leaf has been reached
    bool is_static; // every leaf is a number that is the same on every call
    bool has_int, has_float;
    bool is_mixed; // it has an int or a float of Python's, or tensors of different dtypes
    const Tensor *first_tensor;
    bool joins_leaves;               // see the Dialect
    DType joined;                    // of the tensors and arrays
    bool has_own_int, has_own_float; // of Python's
} Nest;

static bool ragged(void) {
    return fail(&ValueError, "to_tensor: the nested sequences differ in length or depth");
}

static bool see_size(Nest *nest, int depth, Dim size) {
    if (depth < nest->known)
        return dim_equal(nest->shape.sizes[depth], size) || ragged();
    if (nest->has_rank)
        return ragged();
    if (!rank_validate("to_tensor", depth + 1))
        return false;
    nest->shape.sizes[nest->known++] = size;
    return true;
}

static bool see_rank(Nest *nest, int rank) {
    if (!nest->has_rank)
        nest->shape.rank = rank;
    nest->has_rank = true;
    return nest->shape.rank == rank || ragged();
}

static bool gather_leaves(Nest *nest, Value data, int depth);

static bool gather_sequence(Nest *nest, Value data, int depth) {
    size_t length, seen = 0;
    if (!length_of(data, &length) || !check_sequence_size(length) ||
        !see_size(nest, depth, dim_of((int64_t)length)))
        return false;
    FOR_EACH (item, data) {
        if (++seen > length || !gather_leaves(nest, item, depth + 1))
            break;
    }
    if (error_pending() || tensor_error_pending())
        return false;
    return seen != length ? ragged() : length > 0 || see_rank(nest, depth + 1);
}

static bool add_leaf(Nest *nest, Value leaf, int depth) {
    vec_push(&nest->leaves, retain(leaf));
    return see_rank(nest, depth) && check_sequence_size(nest->leaves.count);
}

// Its first `rank` axes are axes of the result.
static bool gather_tensor(Nest *nest, Value data, int rank, int depth) {
    const Tensor *tensor = as_tensor(data);
    for (int axis = 0; axis < rank; axis++)
        if (!see_size(nest, depth++, tensor->layout.shape[axis]))
            return false;
    nest->is_static = false;
    nest->first_tensor = nest->first_tensor ? nest->first_tensor : tensor;
    nest->is_mixed |= tensor->dtype != nest->first_tensor->dtype;
    nest->has_float |= dtype_is_float(tensor->dtype);
    nest->joined = dtype_join(nest->joined, tensor->dtype);
    return add_leaf(nest, data, depth);
}

// As in Paddle, an array keeps its dtype, but in a list its elements count as numbers.
static bool gather_array(Nest *nest, Value lent, int depth) {
    const Tensor *first = nest->first_tensor;
    bool done = gather_tensor(nest, lent, as_tensor(lent)->layout.rank, depth);
    nest->has_int |= as_tensor(lent)->dtype != DTYPE_BOOL;
    if (depth > 0)
        nest->first_tensor = first;
    return done;
}

// Another library's object may give an array through `__array__`, or else be a sequence.
static bool gather_foreign(Nest *nest, Value data, int depth) {
    OWNED Value convert = find_attr(data, str_intern("__array__"));
    OWNED Value array = is_null(convert) ? NULL_VALUE : call(convert, NO_ARGS);
    OWNED Value lent = is_null(array) ? NULL_VALUE : lent_tensor(array);
    if (!is_null(lent) || error_pending())
        return !is_null(lent) && gather_array(nest, lent, depth);
    Type *type = type_of(data);
    if (!is_null(type_lookup(type, NAME("__len__"))) &&
        !is_null(type_lookup(type, NAME("__getitem__"))) && !is_str(data) && !is_bytes(data) &&
        !is_dict(data))
        return gather_sequence(nest, data, depth);
    return fail(&TypeError, "to_tensor: cannot make a tensor from %s", type_name(data));
}

static bool gather_leaves(Nest *nest, Value data, int depth) {
    OWNED Value lent = lent_tensor(data);
    if (!is_null(lent) || error_pending())
        return !is_null(lent) && gather_array(nest, lent, depth);
    if (is_complex(data) || is_complex_tensor(data))
        return refuse_complex("to_tensor");
    if (is_scalar(data)) {
        if (data.tag == TAG_INT || data.tag == TAG_FLOAT) {
            data = value_of_number(number_settle(as_number(data)));
            nest->is_static &= !data.ref;
        }
        nest->has_float |= is_float(data);
        nest->has_int |= !is_bool(data);
        nest->is_mixed |= !is_bool(data);
        nest->has_own_int |= !is_bool(data);
        nest->has_own_float |= is_float(data);
    } else if (is_tensor(data)) {
        const Layout *layout = &as_tensor(data)->layout;
        if (!nest->joins_leaves || depth == 0)
            return gather_tensor(nest, data, layout->rank, depth);
        return dim_is_one(layout_count(layout))
                   ? gather_tensor(nest, data, 0, depth)
                   : fail(&ValueError, "a tensor in a list must have one element; use stack");
    } else if (is_list(data) || is_tuple(data) || is_a(data, &range_type)) {
        return gather_sequence(nest, data, depth);
    } else {
        return gather_foreign(nest, data, depth);
    }
    return add_leaf(nest, data, depth);
}

static DType natural_dtype(const Nest *nest) {
    if (nest->joins_leaves) {
        bool has_float = nest->has_own_float || !nest->leaves.count;
        DType own = nest->has_own_int ? DTYPE_INT64 : DTYPE_BOOL;
        return dtype_join(nest->joined, has_float ? default_float_dtype() : own);
    }
    if (nest->first_tensor && nest->is_mixed) // Paddle leaves such a mixture to NumPy
        return nest->has_float ? DTYPE_FLOAT64 : DTYPE_INT64;
    if (nest->first_tensor && nest->has_float == dtype_is_float(nest->first_tensor->dtype))
        return nest->first_tensor->dtype;
    if (nest->has_float || !nest->leaves.count)
        return default_float_dtype();
    return nest->has_int ? DTYPE_INT64 : DTYPE_BOOL;
}

static Tensor *from_constants(const Nest *nest, DType dtype) {
    Storage *storage = storage_new(dtype, (int64_t)nest->leaves.count);
    for (size_t i = 0; i < nest->leaves.count && storage; i++) {
        Number number;
        if (!to_scalar(nest->leaves.items[i], &number)) {
            storage_release(storage);
            return NULL;
        }
        element_store(storage->data, dtype, (int64_t)i, number);
    }
    return tensor_from_storage(storage, dtype, &nest->shape);
}

static Tensor *leaf_as_row(Value leaf, DType dtype) {
    Number number;
    if (!is_tensor(leaf))
        return to_scalar(leaf, &number) ? tensor_full(dtype, &(Shape){1, {dim_of(1)}}, number)
                                        : NULL;
    Tensor *copy = temp(tensor_cast(temp(tensor_detach(as_tensor(leaf))), dtype));
    return copy ? tensor_reshape(copy, &(Shape){1, {layout_count(&copy->layout)}}) : NULL;
}

// By ops, so that a trace needs the value of no leaf.
static Tensor *from_parts(const Nest *nest, DType dtype) {
    TempScope scope = temp_open();
    TensorList rows = {0};
    do
        vec_push(&rows, temp(leaf_as_row(nest->leaves.items[rows.count], dtype)));
    while (rows.count < nest->leaves.count && vec_last(&rows));
    Tensor *flat = rows.count == 1 ? rows.items[0] : temp(tensor_concat(rows.items, rows.count, 0));
    vec_free(&rows);
    return temp_close(scope, tensor_reshape(flat, &nest->shape));
}

static bool are_held(const Nest *nest, DType dtype) {
    for (size_t i = 0; dialect->holds && i < nest->leaves.count; i++)
        if (!is_tensor(nest->leaves.items[i]) && !dialect->holds(dtype, nest->leaves.items[i]))
            return false;
    return true;
}

Tensor *tensor_from_value(Value data, Value dtype) {
    bool is_spoken = (dialect->joins_leaves || dialect->holds) && is_dialect_spoken();
    Nest nest = {.is_static = true, .joins_leaves = is_spoken && dialect->joins_leaves};
    Tensor *result = NULL;
    DType chosen = DTYPE_BOOL;
    if (to_dtype(dtype, &chosen) && gather_leaves(&nest, data, 0)) {
        chosen = is_given(dtype) ? chosen : natural_dtype(&nest);
        if (!is_spoken || are_held(&nest, chosen))
            result = nest.is_static ? from_constants(&nest, chosen) : from_parts(&nest, chosen);
    }
    values_free(&nest.leaves);
    return result;
}

static Value value_of_element(const Tensor *tensor, Number number) {
    Value v = value_of_number(number);
    return tensor->dtype == DTYPE_BOOL
               ? bool_of(number_compare(COMPARE_NE, number, number_of_int(0)))
               : v;
}

static Value element_value(const Tensor *tensor, const void *data, int64_t place) {
    return value_of_element(tensor, element_load(data, tensor->dtype, place));
}

static Value list_along(const Tensor *tensor, const void *data, int axis, int64_t place) {
    const Layout *layout = &tensor->layout;
    if (axis == layout->rank)
        return element_value(tensor, data, place);
    Value list = list_new(NULL, 0);
    for (int64_t i = 0; i < dim_pin(layout->shape[axis]); i++) {
        OWNED Value item =
            list_along(tensor, data, axis + 1, place + i * dim_pin(layout->strides[axis]));
        list_append(as_object(list), item);
    }
    return list;
}

// Reading a float is a break even if the trace knows it: it is no size.
static bool known_integer(const Tensor *tensor, int64_t index, Number *element) {
    return recorder_hooks && recorder_hooks->element(tensor, index, element) && !element->is_float;
}

// A shape in a tensor, which a trace may know without breaking. Returns null if it does not.
static Value known_list(const Tensor *tensor) {
    const Layout *layout = &tensor->layout;
    Value items[LIMIT_TENSOR_RANK] = {0};
    int64_t count = layout->rank ? layout->shape[0].unguarded : 1;
    if (!recorder_hooks || layout->rank > 1 || count == 0 || count > LIMIT_TENSOR_RANK)
        return NULL_VALUE;
    for (int64_t i = 0; i < count; i++) {
        Number element;
        if (!known_integer(tensor, i, &element))
            return NULL_VALUE;
        items[i] = value_of_number(element);
    }
    return layout->rank ? list_new(items, (size_t)count) : items[0];
}

Value tensor_to_list(const Tensor *tensor) {
    Value known = known_list(tensor);
    if (!is_null(known))
        return known;
    const void *data = tensor_data(tensor, "Tensor.tolist");
    if (!data)
        return NULL_VALUE;
    Shape outer = tensor_shape(tensor); // an empty tensor may still be very many empty lists
    for (; outer.rank > 0; outer.rank--)
        if (!check_room_for((uint64_t)dim_pin(shape_count(&outer)), sizeof(Value)))
            return NULL_VALUE;
    return list_along(tensor, data, 0, dim_pin(tensor->layout.offset));
}

Value tensor_to_scalar(const Tensor *tensor, const char *reader, Type *error) {
    if (!dim_is_one(layout_count(&tensor->layout)))
        return raise_error(error, "%s needs a tensor of one element, not of shape %s", reader,
                           layout_text(&tensor->layout).text);
    Number known;
    if (known_integer(tensor, 0, &known))
        return value_of_number(known);
    if (recorder_hooks && recorder_hooks->follows_data())
        return tensor_measure(reader, tensor, &known) ? value_of_element(tensor, known)
                                                      : raise_tensor_error();
    const void *data = tensor_data(tensor, reader);
    return data ? element_value(tensor, data, tensor_place(tensor, 0)) : NULL_VALUE;
}

Value tensor_to_steady_scalar(const Tensor *tensor) {
    Number element;
    if (!recorder_hooks || tensor->layout.rank || known_integer(tensor, 0, &element))
        return tensor_to_scalar(tensor, "Tensor.item", &ValueError);
    Tensor *detached = tensor_detach(tensor), *latest = tensor_clone(detached);
    bool is_failure = !latest;
    bool is_steady = latest && recorder_hooks->steady_element(latest, &element);
    tensor_release(detached);
    tensor_release(latest);
    return is_failure  ? raise_tensor_error()
           : is_steady ? value_of_element(tensor, element)
                       : tensor_to_scalar(tensor, "Tensor.item", &ValueError);
}
