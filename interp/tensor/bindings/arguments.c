// From Python's values to the arguments of tensor functions.
#include "interp/object/class.h"
#include "interp/object/containers/sequence.h"
#include "interp/object/float.h"
#include "interp/object/int.h"
#include "interp/object/str.h"
#include "interp/tensor/bindings/dialect.h"
#include "interp/tensor/measure.h"

Tensor *to_tensor_argument(const char *op, Value v) {
    if (is_tensor(v) && !is_complex_tensor(v))
        return as_tensor(v);
    if (is_tensor(v) || is_complex(v))
        refuse_complex(op);
    else
        raise_error(&TypeError, "%s: expected a Tensor, not %s", op, type_name(v));
    return NULL;
}

bool is_scalar(Value v) {
    return is_number(v) || (!is_exactly(v, &tensor_type) && (is_int(v) || is_float(v)));
}

Value lent_tensor(Value v) {
    if (!is_class(type_of(v)) || is_tensor(v))
        return NULL_VALUE;
    OWNED Value lend = find_attr(v, str_intern("__sotto_tensor__"));
    OWNED Value lent = is_null(lend) ? NULL_VALUE : call(lend, NO_ARGS);
    return is_null(lent) || !to_tensor_argument("an array", lent) ? NULL_VALUE : retain(lent);
}

bool to_scalar(Value v, Number *number) {
    if (is_number(v)) {
        *number = is_bool(v) ? number_of_int(bool_value(v)) : as_number(v);
        return true;
    }
    if (is_complex(v) || is_complex_tensor(v))
        return refuse_complex("a number as an argument");
    *number = is_int(v) ? number_of_int(0) : number_of_float(0);
    return is_int(v) ? to_int64(v, &number->unguarded.i) : to_double(v, &number->unguarded.f);
}

static bool is_measurable(Value v) {
    return is_tensor(v) && !is_complex_tensor(v) && !dtype_is_float(as_tensor(v)->dtype) &&
           dim_is_one(layout_count(&as_tensor(v)->layout));
}

bool to_dim(Value v, Dim *dim) {
    Number number = number_of_int(0);
    bool done;
    if (is_measurable(v)) {
        done = tensor_measure("a tensor as a size", as_tensor(v), &number) ||
               !is_null(raise_tensor_error());
    } else if (is_tensor(v) && dialect->converts_strictly && is_dialect_spoken()) {
        done = fail(&TypeError, "only a tensor of one integer can be a size or an axis");
    } else {
        OWNED Value index = to_index(v);
        done = !is_null(index) && to_scalar(index, &number);
    }
    *dim = dim_of_number(number);
    return done;
}

bool is_one_integer(Value v) {
    if (is_tensor(v))
        return as_tensor(v)->layout.rank == 0;
    if (is_int(v) || !is_class(type_of(v)) || !is_index(v))
        return is_int(v);
    OWNED Value rank = find_attr(v, str_intern("ndim")); // an array has `__index__` too
    return rank.tag != TAG_INT || int_value(rank) == 0;
}

bool to_shape(const char *op, Value v, Shape *shape) {
    *shape = (Shape){0};
    if (is_one_integer(v))
        return to_dim(v, &shape->sizes[shape->rank++]);
    FOR_EACH (size, v) {
        if (!rank_validate(op, shape->rank + 1))
            return !is_null(raise_tensor_error());
        if (!to_dim(size, &shape->sizes[shape->rank++]))
            return false;
    }
    return !error_pending();
}

bool to_axis(const char *op, Value v, int rank, int *axis) {
    Dim given = {0};
    *axis = 0;
    return (is_tensor(v) ? to_dim(v, &given) : to_int64(v, &given.unguarded)) &&
           (axis_resolve(op, dim_pin(given), rank, axis) || !is_null(raise_tensor_error()));
}

// A NumPy scalar has the dtype that Python's number of its kind would have.
static Tensor *to_lent_operand(const char *op, Value v, const Tensor *partner) {
    OWNED Value lent = lent_tensor(v);
    if (is_null(lent) || as_tensor(lent)->layout.rank > 0)
        return error_pending() ? NULL : to_tensor_argument(op, v);
    DType own = as_tensor(lent)->dtype;
    Number zero = dtype_is_float(own) ? number_of_float(0) : number_of_int(0);
    const Tensor *model = temp(tensor_scalar_beside(partner, zero, own == DTYPE_BOOL));
    return temp(tensor_cast(as_tensor(lent), model ? model->dtype : own));
}

// `partner` may be NULL.
static Tensor *to_operand(const char *op, Value v, const Tensor *partner) {
    if (!is_scalar(v))
        return is_tensor(v) ? to_tensor_argument(op, v) : to_lent_operand(op, v, partner);
    Number number = {0};
    if (!to_scalar(v, &number))
        return NULL;
    if (partner)
        return temp(tensor_scalar_beside(partner, number, is_bool(v)));
    DType own = is_bool(v) ? DTYPE_BOOL : number.is_float ? default_float_dtype() : DTYPE_INT64;
    return temp(tensor_scalar(own, number));
}

bool to_operands(const char *op, Value a, Value b, Tensor **left, Tensor **right) {
    *left = to_operand(op, a, !is_tensor(a) && is_tensor(b) ? as_tensor(b) : NULL);
    *right = *left ? to_operand(op, b, *left) : NULL;
    return *right;
}

bool to_tensor_list(const char *op, Value iterable, bool allows_none, TensorList *list) {
    FOR_EACH (item, iterable) {
        bool is_absent = allows_none && is_none(item);
        Tensor *tensor = is_absent ? NULL : to_tensor_argument(op, item);
        if (!tensor && !is_absent)
            return false;
        vec_push(list, temp(tensor_retain(tensor)));
    }
    return !error_pending();
}
