#include "interp/tensor/derivatives.h"

#include <math.h>

#include "interp/tensor/bases.h"
#include "interp/tensor/composite.h"
#include "interp/tensor/conventions.h"
#include "interp/tensor/exchange.h"
#include "interp/tensor/routine.h"
#include "interp/tensor/view.h"

// The vocabulary of the rules. Each result belongs to the scope that the backward pass has open.

static Tensor *unary(Op op, Tensor *x) {
    return temp(tensor_unary(op, x));
}

static Tensor *binary(Op op, Tensor *a, Tensor *b) {
    return temp(tensor_binary(op, a, b));
}

#define add(a, b) binary(OP_ADD, a, b)
#define sub(a, b) binary(OP_SUB, a, b)
#define mul(a, b) binary(OP_MUL, a, b)
#define divide(a, b) binary(OP_DIV, a, b)

static Tensor *where(Tensor *condition, Tensor *a, Tensor *b) {
    return temp(tensor_where(condition, a, b));
}

static Tensor *constant(const Backward *in, double value) {
    return temp(tensor_scalar(in->gradient->dtype, number_of_float(value)));
}

static Tensor *is_zero(const Backward *in, Tensor *x) {
    return binary(OP_EQUAL, x, constant(in, 0));
}

// `mask`, and where the conventions single out a NaN, the places at which `x` is one.
static Tensor *or_nan(Tensor *mask, Tensor *x) {
    return conventions.nan_wins ? binary(OP_OR, mask, unary(OP_NOT, binary(OP_EQUAL, x, x))) : mask;
}

static Tensor *zeros(const Backward *in, const Shape *shape) {
    return temp(tensor_full(in->gradient->dtype, shape, number_of_int(0)));
}

static Tensor *apply(Op op, Tensor *a, Tensor *b, Tensor *c) {
    return temp(tensor_apply(op, a, b, c));
}

static Tensor *as_float(const Backward *in, Tensor *mask) {
    return temp(tensor_cast(mask, in->gradient->dtype));
}

static int last_axis(const Backward *in) {
    return in->step->shape.rank - 1;
}

// Gives the result of a reduction its axis back, with size 1.
static Tensor *column(const Backward *in, Tensor *reduced) {
    return temp(tensor_unsqueeze(reduced, last_axis(in)));
}

static Tensor *scan_backwards(const Backward *in, Op op, Tensor *x) {
    Tensor *scanned = apply(op, temp(tensor_flip(x, last_axis(in))), NULL, NULL);
    return temp(tensor_flip(scanned, last_axis(in)));
}

// Rules that are one expression, in the gradient g, the operands a and b, and the result y.
#define RULE(name, expression)                                                                     \
    static Tensor *derive_##name(const Backward *in, int which) {                                  \
        __attribute__((unused)) Tensor *g = in->gradient, *a = in->a, *b = in->b, *y = in->result; \
        return expression;                                                                         \
    }

RULE(cast, temp(tensor_as(g, in->step->dtype)))
RULE(neg, unary(OP_NEG, g))
RULE(abs, where(or_nan(is_zero(in, a), a), constant(in, 0),
                where(binary(OP_LESS, a, constant(in, 0)), unary(OP_NEG, g), g)))
RULE(staircase, temp(tensor_full(in->step->dtype, &in->step->shape, number_of_int(0))))
RULE(sqrt, divide(mul(g, constant(in, 0.5)), y))
RULE(exp, mul(g, y))
RULE(log, divide(g, a))
RULE(tanh, mul(g, sub(constant(in, 1), mul(y, y))))
RULE(erf, mul(mul(g, constant(in, M_2_SQRTPI)), unary(OP_EXP, unary(OP_NEG, mul(a, a)))))
RULE(erfinv, mul(mul(g, constant(in, 1 / M_2_SQRTPI)), unary(OP_EXP, mul(y, y))))
RULE(sin, mul(g, unary(OP_COS, a)))
RULE(cos, unary(OP_NEG, mul(g, unary(OP_SIN, a))))
RULE(expm1, mul(g, add(y, constant(in, 1))))
RULE(log1p, divide(g, add(a, constant(in, 1))))
RULE(add, g)
RULE(sub, which ? unary(OP_NEG, g) : g)
RULE(mul, mul(g, which ? a : b))
RULE(div, which ? unary(OP_NEG, divide(mul(g, y ?: divide(a, b)), b)) : divide(g, b))
RULE(remainder, which ? unary(OP_NEG, mul(g, binary(OP_FLOOR_DIV, a, b))) : g)
RULE(atan2, divide(mul(g, which ? unary(OP_NEG, a) : b), add(mul(a, a), mul(b, b))))
RULE(where, which == 1 ? where(a, g, constant(in, 0)) : where(a, constant(in, 0), g))
RULE(sum, temp(tensor_expand(column(in, g), &in->step->shape)))
RULE(cumsum, scan_backwards(in, OP_CUMSUM, g))
RULE(fourier, apply(OP_FOURIER, g, NULL, NULL))
RULE(gather, apply(OP_SCATTER_ADD, zeros(in, &in->step->shape), b, g))
RULE(scatter_add, which ? apply(OP_GATHER, g, b, NULL) : g)
RULE(exchange, temp(exchange_derivative(dim_pin(in->step->region.offset), g)))
RULE(routine, temp(routine_derivative(&in->step->region, a, b, g)))

// Reflects negative arguments, steps up to where the asymptotic series is exact, and sums it.
static Tensor *digamma(const Backward *in, Tensor *x) {
    static const double series[] = {-691.0 / 32760, 1.0 / 132,  -1.0 / 240,
                                    1.0 / 252,      -1.0 / 120, 1.0 / 12};
    Tensor *one = constant(in, 1), *zero = constant(in, 0), *pi = constant(in, M_PI);
    Tensor *is_negative = binary(OP_LESS, x, zero);
    Tensor *z = where(is_negative, sub(one, x), x), *steps = zero, *tail = zero;
    for (int step = 0; step < 10; step++) {
        steps = add(steps, divide(one, z));
        z = add(z, one);
    }
    Tensor *inverse_square = divide(one, mul(z, z));
    for (size_t term = 0; term < COUNT_OF(series); term++)
        tail = mul(add(tail, constant(in, series[term])), inverse_square);
    Tensor *value = sub(sub(unary(OP_LOG, z), divide(constant(in, 0.5), z)), add(tail, steps));
    Tensor *angle = mul(pi, where(is_negative, x, constant(in, 0.5)));
    Tensor *reflection = divide(mul(pi, unary(OP_COS, angle)), unary(OP_SIN, angle));
    return where(is_negative, sub(value, reflection), value);
}

RULE(lgamma, mul(g, digamma(in, a)))

// Both parts are taken as 0 where the formula would give 0 times infinity.
static Tensor *derive_pow(const Backward *in, int which) {
    Tensor *one = constant(in, 1);
    if (which == 1)
        return mul(mul(in->gradient, in->result),
                   unary(OP_LOG, where(is_zero(in, in->a), one, in->a)));
    Tensor *exponent = where(is_zero(in, in->b), one, sub(in->b, one));
    return mul(mul(in->gradient, in->b), binary(OP_POW, in->a, exponent));
}

// The winner takes the gradient; a tie shares it.
static Tensor *derive_choice(const Backward *in, int which) {
    bool wins_if_greater = (in->step->op == OP_MAXIMUM) == (which == 0);
    Tensor *wins = temp(tensor_compare(wins_if_greater ? COMPARE_GT : COMPARE_LT, in->a, in->b));
    Tensor *otherwise = where(binary(OP_EQUAL, in->a, in->b), mul(in->gradient, constant(in, 0.5)),
                              constant(in, 0));
    return where(or_nan(or_nan(wins, in->a), in->b), in->gradient, otherwise);
}

static Tensor *derive_extreme(const Backward *in, int which) {
    Tensor *extreme = in->result ?: apply(in->step->op, temp(tensor_detach(in->a)), NULL, NULL);
    Tensor *wins = or_nan(binary(OP_EQUAL, in->a, column(in, extreme)), in->a);
    Tensor *share = divide(in->gradient, apply(OP_SUM, as_float(in, wins), NULL, NULL));
    return where(wins, column(in, share), constant(in, 0));
}

// For each place along the last axis, the product of the elements before it.
static Tensor *product_before(const Backward *in, Tensor *x) {
    int axis = last_axis(in);
    Shape edge = in->step->shape;
    edge.sizes[axis] = dim_of(1);
    Tensor *parts[] = {temp(tensor_full(in->gradient->dtype, &edge, number_of_int(1))), x};
    Tensor *products = apply(OP_CUMPROD, temp(tensor_concat(parts, 2, axis)), NULL, NULL);
    return temp(
        tensor_slice_axis(products, axis, (Range){dim_of(0), in->step->shape.sizes[axis], 1}));
}

// Without division, so that zeros do no harm.
static Tensor *derive_prod(const Backward *in, int which) {
    Tensor *reversed = product_before(in, temp(tensor_flip(in->a, last_axis(in))));
    Tensor *others = mul(product_before(in, in->a), temp(tensor_flip(reversed, last_axis(in))));
    return mul(column(in, in->gradient), others);
}

// Dividing by an element is wrong only where it is zero. The first zero of a row is replaced by 1
// for its own gradient, and whatever follows it has none.
static Tensor *derive_cumprod(const Backward *in, int which) {
    Tensor *one = constant(in, 1), *zero_here = is_zero(in, in->a);
    Tensor *zeros_so_far = apply(OP_CUMSUM, as_float(in, zero_here), NULL, NULL);
    Tensor *is_first = binary(OP_AND, zero_here, binary(OP_EQUAL, zeros_so_far, one));
    Tensor *patched = apply(OP_CUMPROD, where(is_first, one, in->a), NULL, NULL);
    Tensor *elsewhere = divide(scan_backwards(in, OP_CUMSUM, mul(in->gradient, in->result)),
                               where(zero_here, one, in->a));
    return where(is_first, scan_backwards(in, OP_CUMSUM, mul(in->gradient, patched)), elsewhere);
}

// Of several values sent to one place, only the last survives to have a gradient.
static Tensor *derive_scatter(const Backward *in, int which) {
    Shape shape = tensor_shape(in->b);
    if (which == 0)
        return apply(OP_SCATTER, in->gradient, in->b, zeros(in, &shape));
    Number none = number_of_int(0);
    Tensor *turn = temp(tensor_source(OP_IOTA, DTYPE_INT64, &shape, none, none));
    Tensor *blank = temp(tensor_full(DTYPE_INT64, &in->step->shape, none));
    Tensor *last_turn = apply(OP_GATHER, apply(OP_SCATTER, blank, in->b, turn), in->b, NULL);
    return where(binary(OP_EQUAL, turn, last_turn), apply(OP_GATHER, in->gradient, in->b, NULL),
                 constant(in, 0));
}

static Tensor *derive_matmul(const Backward *in, int which) {
    int axis = last_axis(in);
    Tensor *other = temp(tensor_move_axis(which ? in->a : in->b, axis, axis - 1));
    return which ? apply(OP_MATMUL, other, in->gradient, NULL)
                 : apply(OP_MATMUL, in->gradient, other, NULL);
}

enum { A = 1 << 0, B = 1 << 1, Y = 1 << SAVED_RESULT };

const Derivative derivatives[OP_COUNT] = {
    [OP_CAST] = {derive_cast},
    [OP_NEG] = {derive_neg},
    [OP_ABS] = {derive_abs, {A}},
    [OP_SUPPRESS] = {derive_staircase},
    [OP_FLOOR] = {derive_staircase},
    [OP_CEIL] = {derive_staircase},
    [OP_RINT] = {derive_staircase},
    [OP_SQRT] = {derive_sqrt, {Y}},
    [OP_EXP] = {derive_exp, {Y}},
    [OP_LOG] = {derive_log, {A}},
    [OP_TANH] = {derive_tanh, {Y}},
    [OP_ERF] = {derive_erf, {A}},
    [OP_ERFINV] = {derive_erfinv, {Y}},
    [OP_SIN] = {derive_sin, {A}},
    [OP_COS] = {derive_cos, {A}},
    [OP_EXPM1] = {derive_expm1, {Y}},
    [OP_LOG1P] = {derive_log1p, {A}},
    [OP_LGAMMA] = {derive_lgamma, {A}},
    [OP_ADD] = {derive_add},
    [OP_SUB] = {derive_sub},
    [OP_MUL] = {derive_mul, {B, A}},
    [OP_DIV] = {derive_div, {B, B | Y}, .can_recompute = true},
    [OP_REMAINDER] = {derive_remainder, {0, A | B}},
    [OP_POW] = {derive_pow, {A | B, A | Y}},
    [OP_ATAN2] = {derive_atan2, {A | B, A | B}},
    [OP_MAXIMUM] = {derive_choice, {A | B, A | B}},
    [OP_MINIMUM] = {derive_choice, {A | B, A | B}},
    [OP_WHERE] = {derive_where, {0, A, A}, A},
    [OP_SUM] = {derive_sum},
    [OP_PROD] = {derive_prod, {A}},
    [OP_MAX] = {derive_extreme, {A | Y}, .can_recompute = true},
    [OP_MIN] = {derive_extreme, {A | Y}, .can_recompute = true},
    [OP_CUMSUM] = {derive_cumsum},
    [OP_CUMPROD] = {derive_cumprod, {A | Y}},
    [OP_FOURIER] = {derive_fourier},
    [OP_GATHER] = {derive_gather, {B}, B},
    [OP_SCATTER] = {derive_scatter, {B, 0, B}, B},
    [OP_SCATTER_ADD] = {derive_scatter_add, {0, 0, B}, B},
    [OP_MATMUL] = {derive_matmul, {B, A}},
    [OP_EXCHANGE] = {derive_exchange},
    [OP_ROUTINE] = {derive_routine, {A | B}},
};

static Tensor *derive_permute(const Backward *in) {
    int inverse[LIMIT_TENSOR_RANK] = {0};
    for (int axis = 0; axis < in->step->shape.rank; axis++)
        inverse[in->step->order[axis]] = axis;
    return temp(tensor_permute(in->gradient, inverse));
}

// A trace broadcasts to a symbolic size that may then be 1, where an eager run has no such step. So
// if nothing has grown, the gradient goes on as it is: a sum of one term would turn -0 into 0.
static Tensor *derive_expand(const Backward *in) {
    const Shape *source = &in->step->shape;
    const Layout *grown = &in->gradient->layout;
    int added = grown->rank - source->rank;
    unsigned repeated = (1U << added) - 1;
    bool has_grown = added > 0;
    Dim copies = dim_of(1);
    Range firsts[LIMIT_TENSOR_RANK];
    tensor_whole_ranges(in->gradient, firsts);
    for (int axis = added; axis < grown->rank; axis++) {
        Dim size = dim_settle(grown->shape[axis]), was = source->sizes[axis - added];
        if (dim_is(size, 1) || (!size_repeats(was, size) && dim_equal(was, size)))
            continue;
        repeated |= 1U << axis;
        has_grown |= !size.ref;
        copies = dim_mul(copies, size);
        firsts[axis].count = dim_of(1);
    }
    if (!has_grown && (!repeated || tensor_is_tracked(in->gradient))) {
        if (dim_is_one(copies))
            return in->gradient;
        has_grown = true;
    }
    Tensor *total =
        temp(tensor_reshape(temp(tensor_reduce(OP_SUM, in->gradient, repeated, false)), source));
    if (has_grown)
        return total;
    Tensor *is_lone = binary(OP_EQUAL, temp(tensor_scalar(DTYPE_INT64, dim_number(copies))),
                             temp(tensor_scalar(DTYPE_INT64, number_of_int(1))));
    return where(is_lone, temp(tensor_slice(in->gradient, firsts)), total);
}

static Tensor *overwritten(const Backward *in, Tensor *dense, Tensor *values) {
    return tensor_assign_region(dense, &in->step->region, values, false) ? dense : NULL;
}

// Whether the step's region is all of its source, in order. A no is not guarded.
static bool is_whole(const HistoryStep *step) {
    return dim_is(step->region.offset, 0) &&
           dim_matches(layout_count(&step->region), shape_count(&step->shape)) &&
           layout_looks_dense(&step->region);
}

static Tensor *derive_slice(const Backward *in) {
    return is_whole(in->step) ? temp(tensor_reshape(in->gradient, &in->step->shape))
                              : overwritten(in, zeros(in, &in->step->shape), in->gradient);
}

// Strips the window of the leading axes that it shares with its source, such as a convolution's
// batch and channels. Returns how many slabs those axes make, each with the same window on it.
static Dim strip_shared_axes(Layout *window, Dim *slab_size, const Shape *source) {
    Layout dense;
    *slab_size = layout_make_dense(&dense, source);
    Dim slabs = dim_of(1);
    if (dim_is(layout_count(window), 0))
        return slabs;
    for (int axis = 0; axis < dense.rank && window->rank > 0; axis++) {
        Dim size = dense.shape[axis], stride = dense.strides[axis];
        if (!dim_matches(window->shape[0], size) ||
            (!dim_is(size, 1) && !dim_matches(window->strides[0], stride)))
            break;
        // The whole window is within bounds, so one that steps by whole slabs stays in each.
        window->rank--;
        memmove(window->shape, window->shape + 1, window->rank * sizeof(Dim));
        memmove(window->strides, window->strides + 1, window->rank * sizeof(Dim));
        *slab_size = stride;
        slabs = dim_mul(slabs, size);
    }
    return slabs;
}

// A window on the elements' own numbers says where each part of the gradient belongs.
static Tensor *derive_strided(const Backward *in) {
    Layout window = in->step->region;
    Dim slab_size, slabs = strip_shared_axes(&window, &slab_size, &in->step->shape);
    Shape slab = {1, {slab_size}}, seen = {1, {layout_count(&window)}};
    Shape source = {2, {slabs, slab_size}}, parts = {2, {slabs, seen.sizes[0]}};
    Number none = number_of_int(0);
    Tensor *places = temp(tensor_source(OP_IOTA, DTYPE_INT64, &slab, none, none));
    Tensor *index = temp(tensor_reshape(temp(tensor_strided(places, &window, false)), &seen));
    Tensor *total = apply(OP_SCATTER_ADD, zeros(in, &source), temp(tensor_expand(index, &parts)),
                          temp(tensor_reshape(in->gradient, &parts)));
    return temp(tensor_reshape(total, &in->step->shape));
}

static Tensor *derive_step(const Backward *in, int which) {
    const HistoryStep *step = in->step;
    switch (step->kind) {
    case STEP_OP: return derivatives[step->op].rule(in, which);
    case STEP_RESHAPE: return temp(tensor_reshape(in->gradient, &step->shape));
    case STEP_PERMUTE: return derive_permute(in);
    case STEP_EXPAND: return derive_expand(in);
    case STEP_SLICE: return derive_slice(in);
    case STEP_STRIDED: return derive_strided(in);
    case STEP_FOUND: return derive_staircase(in, which);
    case STEP_BARRED: return fail_at_barred_step(step);
    case STEP_RELAY: return in->gradient;
    case STEP_AFTER: return temp(tensor_scalar(DTYPE_FLOAT32, number_of_int(0)));
    default:
        if (which == 1)
            return temp(tensor_region(in->gradient, &step->region));
        if (step->kind == STEP_PLACE)
            return in->gradient;
        return overwritten(in, temp(tensor_clone(in->gradient)), constant(in, 0));
    }
}

static Tensor *widened(Tensor *tensor) {
    return temp(tensor_as(tensor, DTYPE_FLOAT64));
}

// The gradient of integers is that of the same real numbers, truncated.
Tensor *step_derivative(const Backward *in, int which) {
    const HistoryStep *step = in->step;
    unsigned steering = step->kind == STEP_OP ? derivatives[step->op].steering : 0;
    bool keeps_dtype = step->kind == STEP_OP ? step->op != OP_CAST
                                             : step->kind != STEP_FOUND && step->kind != STEP_AFTER;
    if (dtype_is_float(in->gradient->dtype) || !keeps_dtype)
        return derive_step(in, which);
    Backward real = {step,
                     steering & A ? in->a : widened(in->a),
                     steering & B ? in->b : widened(in->b),
                     widened(in->c),
                     widened(in->result),
                     widened(in->gradient)};
    return real.gradient ? temp(tensor_as(derive_step(&real, which), in->gradient->dtype)) : NULL;
}
