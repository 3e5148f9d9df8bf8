#include "interp/tensor/compare.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "interp/tensor/kernels/walk.h"

Tolerance tolerance_for(DType dtype, int64_t terms) {
    static const double for_one_term[DTYPE_COUNT] = {
        [DTYPE_FLOAT16] = 2e-3,
        [DTYPE_BFLOAT16] = 1.6e-2,
        [DTYPE_FLOAT32] = 4e-6,
        [DTYPE_FLOAT64] = 1e-12,
    };
    // A pairwise sum rounds once on each level. Where terms cancel, their errors add up at random.
    double count = fmax((double)terms, 1), base = for_one_term[dtype];
    return (Tolerance){.relative = base * (1 + log2(count) / 8), .absolute = base * sqrt(count)};
}

static double rounded_to(DType dtype, double value) {
    int64_t element;
    element_store(&element, dtype, 0, number_of_float(value));
    return element_load(&element, dtype, 0).unguarded.f;
}

// Numbers the values of a dtype in order, with both zeros at 0.
static int64_t ordinal(Number number, DType dtype) {
    if (!number.is_float)
        return number.unguarded.i;
    int64_t bits = 0;
    element_store(&bits, dtype, 0, number_of_float(fabs(number.unguarded.f)));
    return number.unguarded.f < 0 ? -bits : bits;
}

static double real_of(Number number) {
    return number.is_float ? number.unguarded.f : (double)number.unguarded.i;
}

Distance numbers_distance(Number actual, Number expected, DType dtype) {
    double a = real_of(actual), b = real_of(expected);
    if (isnan(a) || isnan(b))
        return (Distance){INFINITY, INFINITY, UINT64_MAX};
    int64_t x = ordinal(actual, dtype), y = ordinal(expected, dtype);
    uint64_t ulps = x > y ? (uint64_t)x - (uint64_t)y : (uint64_t)y - (uint64_t)x;
    double gap = !actual.is_float ? (double)ulps : a == b ? 0 : fabs(a - b);
    return (Distance){gap, gap == 0 || isinf(gap) ? gap : gap / fabs(b), ulps};
}

static inline bool is_within(double gap, double expected, const Tolerance *tolerance) {
    return isfinite(gap) && gap <= tolerance->absolute + tolerance->relative * fabs(expected);
}

bool numbers_agree(Number actual, Number expected, DType dtype, const Tolerance *tolerance) {
    if (!actual.is_float)
        return actual.unguarded.i == expected.unguarded.i ||
               (tolerance && dtype != DTYPE_BOOL &&
                is_within(numbers_distance(actual, expected, dtype).absolute, real_of(expected),
                          tolerance));
    double a = actual.unguarded.f, b = expected.unguarded.f;
    if (actual.unguarded.i == expected.unguarded.i || (isnan(a) && isnan(b)))
        return true;
    return tolerance && (is_within(fabs(a - b), b, tolerance) || a == rounded_to(dtype, b));
}

// Mismatches come in order. `run` counts those that end at the latest, which was at `*latest`.
static void add_mismatch(Mismatches *found, int64_t place, Distance distance, int64_t *latest,
                         int64_t *run) {
    if (found->count < MISMATCHES_LISTED)
        found->first[found->count] = place;
    found->count++;
    Distance *largest = &found->largest;
    largest->absolute = fmax(largest->absolute, distance.absolute);
    largest->relative = fmax(largest->relative, distance.relative);
    largest->ulps = distance.ulps > largest->ulps ? distance.ulps : largest->ulps;
    *run = place == *latest + 1 ? *run + 1 : 1;
    *latest = place;
    if (*run > found->longest_run) {
        found->longest_run = *run;
        found->longest_run_start = place + 1 - *run;
    }
}

static void walk_tensor(Walk *walk, const Tensor *tensor) {
    walk_all(walk, &(Array){tensor->storage->data, tensor->dtype, &tensor->layout});
}

bool tensors_agree(const Tensor *actual, const Tensor *expected, const Tolerance *tolerance,
                   Mismatches *found) {
    Walk a, b;
    walk_tensor(&a, actual);
    walk_tensor(&b, expected);
    *found = (Mismatches){.elements = a.count};
    Number x = {.is_float = dtype_is_float(actual->dtype)}, y = x;
    DType wide = x.is_float ? DTYPE_FLOAT64 : DTYPE_INT64;
    Run a_space, b_space;
    int64_t latest = 0, run = 0;
    for (int64_t start = 0; start < a.count; start += RUN_LENGTH) {
        int64_t count = smaller(RUN_LENGTH, a.count - start);
        if (a.dtype == b.dtype &&
            memcmp(walk_read(&a, start, count, &a_space), walk_read(&b, start, count, &b_space),
                   count * a.element_size) == 0)
            continue;
        const char *xs = walk_read_as(&a, start, count, wide, &a_space);
        const char *ys = walk_read_as(&b, start, count, wide, &b_space);
        for (int64_t i = 0; i < count; i++) {
            memcpy(&x.unguarded, xs + i * sizeof x.unguarded, sizeof x.unguarded);
            memcpy(&y.unguarded, ys + i * sizeof y.unguarded, sizeof y.unguarded);
            if (!numbers_agree(x, y, actual->dtype, tolerance))
                add_mismatch(found, start + i, numbers_distance(x, y, actual->dtype), &latest,
                             &run);
        }
    }
    return found->count == 0;
}

void tensor_print_index(const Tensor *tensor, int64_t place, Buffer *out) {
    int rank = tensor->layout.rank;
    int64_t index[LIMIT_TENSOR_RANK];
    for (int axis = rank - 1; axis >= 0; axis--) {
        index[axis] = place % tensor->layout.shape[axis].unguarded;
        place /= tensor->layout.shape[axis].unguarded;
    }
    for (int axis = 0; axis < rank; axis++)
        buffer_printf(out, "%s%" PRId64 "%s", axis ? ", " : "[", index[axis],
                      axis == rank - 1 ? "]" : "");
}

static void print_float(double value, DType dtype, Buffer *out) {
    char text[32];
    // With fewer digits than its whole part has, a modest number would get an exponent.
    int digits = fabs(value) >= 1 && fabs(value) < 1e9 ? (int)log10(fabs(value)) + 1 : 1;
    do
        snprintf(text, sizeof text, "%.*g", digits, value);
    while (digits++ < DBL_DECIMAL_DIG && rounded_to(dtype, strtod(text, NULL)) != value);
    buffer_printf(out, "%s%s", isnan(value) ? "nan" : text, strpbrk(text, ".en") ? "" : ".0");
}

void tensor_print_element(const Tensor *tensor, int64_t place, Buffer *out) {
    Number n = element_load(tensor->storage->data, tensor->dtype, tensor_place(tensor, place));
    if (n.is_float)
        print_float(n.unguarded.f, tensor->dtype, out);
    else if (tensor->dtype == DTYPE_BOOL)
        buffer_add_text(out, n.unguarded.i ? "True" : "False");
    else
        buffer_printf(out, "%" PRId64, n.unguarded.i);
}

void mismatches_describe(const Mismatches *found, const Tensor *actual, const Tensor *expected,
                         int listed, Buffer *out) {
    Distance largest = found->largest;
    buffer_printf(out, "%" PRId64 " of %" PRId64 " elements differ (%.3g%%)", found->count,
                  found->elements, 100.0 * (double)found->count / (double)found->elements);
    buffer_printf(out, "; largest error: %.3g absolute, %.3g relative, ", largest.absolute,
                  largest.relative);
    if (largest.ulps == UINT64_MAX)
        buffer_add_text(out, "inf ulp");
    else
        buffer_printf(out, "%" PRIu64 " ulp", largest.ulps);
    if (found->elements == 1)
        return;
    buffer_printf(out, "; longest run: %" PRId64 " from ", found->longest_run);
    tensor_print_index(actual, found->longest_run_start, out);

    int64_t shown = smaller(found->count, smaller(listed, MISMATCHES_LISTED));
    for (int64_t i = 0; i < shown; i++) {
        buffer_add_text(out, "\n  ");
        tensor_print_index(actual, found->first[i], out);
        buffer_add_text(out, ": ");
        tensor_print_element(actual, found->first[i], out);
        buffer_add_text(out, ", not ");
        tensor_print_element(expected, found->first[i], out);
    }
    if (shown && shown < found->count)
        buffer_printf(out, "\n  and %" PRId64 " more", found->count - shown);
}
