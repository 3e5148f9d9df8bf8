// The discrete Fourier transform of each row, in float64 and in O(n log n) steps for any n.
//
// A length whose prime factors are small takes one pass for each factor, in Stockham's order, which
// needs no shuffle at the end. Any other becomes a convolution of a length that is a power of two,
// as Bluestein showed.
#include <math.h>

#include "interp/tensor/kernels/forms.h"

enum { LARGEST_RADIX = 61 };

// The real part, then the imaginary.
typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

typedef struct {
    int64_t n;
    int64_t size; // what the passes work on: n itself, or the length of the convolution
    Pair *roots;  // exp(-2 pi i k / size)
    Pair *chirp;  // for a convolution, exp(-pi i k^2 / n)
    Pair *filter; // and the transform of the chirp's conjugate, over `size`
    Rows rows;
    const Walk *result;
} Plan;

static inline Pair swapped(Pair z) {
    return (Pair){z[1], z[0]};
}

static inline Pair conjugate(Pair z) {
    return z * (Pair){1, -1};
}

static inline Pair times_minus_i(Pair z) {
    return conjugate(swapped(z));
}

static inline Pair times(Pair a, Pair b) {
    return a * b[0] - times_minus_i(a) * b[1];
}

// exp(-2 pi i k / n), from the nearest quarter of a turn, so that each of those is exact.
static Pair root_of_unity(int64_t k, int64_t n) {
    int64_t quarters = (8 * k + n) / (2 * n);
    double angle = M_PI_2 * (double)(4 * k - quarters * n) / (double)n;
    Pair root = {cos(angle), -sin(angle)};
    while (quarters--)
        root = times_minus_i(root);
    return root;
}

// The factor of `n` that the next pass removes, or 0 if all are too large.
static int64_t radix_of(int64_t n) {
    if (n % 4 == 0)
        return 4;
    for (int64_t radix = 2; radix <= LARGEST_RADIX; radix++)
        if (n % radix == 0)
            return radix;
    return 0;
}

// The transform of `radix` numbers that lie `pitch` apart, as do the roots that it needs.
ALWAYS_INLINE void butterfly(const Pair *x, Pair *y, int64_t radix, int64_t pitch,
                             const Pair *roots) {
    if (radix == 2) {
        y[0] = x[0] + x[pitch], y[1] = x[0] - x[pitch];
    } else if (radix == 4) {
        Pair a = x[0] + x[2 * pitch], b = x[pitch] + x[3 * pitch];
        Pair c = x[0] - x[2 * pitch], d = times_minus_i(x[pitch] - x[3 * pitch]);
        y[0] = a + b, y[1] = c + d, y[2] = a - b, y[3] = c - d;
    } else { // An odd radix, whose terms j and -j share a cosine and a sine.
        y[0] = x[0];
        for (int64_t k = 1; 2 * k < radix; k++) {
            Pair even = x[0], odd = {0, 0};
            for (int64_t j = 1, turn = k; 2 * j < radix; j++) {
                Pair a = x[j * pitch], b = x[(radix - j) * pitch], root = roots[turn * pitch];
                even += (a + b) * root[0];
                odd += times_minus_i(a - b) * root[1];
                turn += turn + k < radix ? k : k - radix;
            }
            y[0] += x[k * pitch] + x[(radix - k) * pitch];
            y[k] = even - odd, y[radix - k] = even + odd;
        }
    }
}

// Turns each of `count` interleaved transforms into `radix` shorter ones.
ALWAYS_INLINE void pass(const Plan *plan, const Pair *from, Pair *to, int64_t count,
                        int64_t radix) {
    int64_t pitch = plan->size / radix;
    Pair y[LARGEST_RADIX];
    for (int64_t start = 0; start < pitch; start += count)
        for (int64_t i = 0; i < count; i++) {
            butterfly(from + start + i, y, radix, pitch, plan->roots);
            for (int64_t k = 0; k < radix; k++)
                to[start * radix + k * count + i] =
                    k && start ? times(y[k], plan->roots[k * start]) : y[k];
        }
}

// `space` has room for twice the plan's size, and holds the numbers in its first half.
static void transform_smooth(const Plan *plan, Pair *space) {
    Pair *from = space, *to = space + plan->size;
    for (int64_t count = 1, radix; count < plan->size; count *= radix) {
        radix = radix_of(plan->size / count);
        switch (radix) { // the common ones are constants, and so are unrolled
        case 2: pass(plan, from, to, count, 2); break;
        case 3: pass(plan, from, to, count, 3); break;
        case 4: pass(plan, from, to, count, 4); break;
        case 5: pass(plan, from, to, count, 5); break;
        default: pass(plan, from, to, count, radix); break;
        }
        Pair *spent = from;
        from = to, to = spent;
    }
    if (from != space)
        memcpy(space, from, plan->size * sizeof *space);
}

static void transform_by_convolution(const Plan *plan, Pair *space) {
    for (int64_t k = 0; k < plan->size; k++)
        space[k] = k < plan->n ? times(space[k], plan->chirp[k]) : (Pair){0, 0};
    transform_smooth(plan, space);
    for (int64_t k = 0; k < plan->size; k++)
        space[k] = conjugate(times(space[k], plan->filter[k]));
    transform_smooth(plan, space);
    for (int64_t k = 0; k < plan->n; k++)
        space[k] = times(conjugate(space[k]), plan->chirp[k]);
}

static void prepare_convolution(Plan *plan) {
    plan->chirp = xmalloc(plan->n * sizeof(Pair));
    plan->filter = xcalloc(2 * plan->size, sizeof(Pair));
    for (int64_t k = 0, square = 0; k < plan->n; square = (square + 2 * k++ + 1) % (2 * plan->n)) {
        plan->chirp[k] = root_of_unity(square, 2 * plan->n);
        plan->filter[k] = conjugate(plan->chirp[k]) / (double)plan->size;
        plan->filter[k ? plan->size - k : 0] = plan->filter[k];
    }
    transform_smooth(plan, plan->filter);
}

static void prepare(Plan *plan) {
    int64_t rest = plan->n;
    for (int64_t radix; rest > 1 && (radix = radix_of(rest));)
        rest /= radix;
    plan->size = rest > 1 ? 1 : plan->n;
    while (rest > 1 && plan->size < 2 * plan->n - 1)
        plan->size *= 2;
    plan->roots = xcalloc(plan->size + 1, sizeof(Pair));
    int64_t quarter = plan->size % 4 ? plan->size : plan->size / 4;
    for (int64_t k = 0; k < plan->size; k++)
        plan->roots[k] =
            k < quarter ? root_of_unity(k, plan->size) : times_minus_i(plan->roots[k - quarter]);
    if (rest > 1)
        prepare_convolution(plan);
}

static void transform_rows(void *context, int64_t part, int64_t begin, int64_t end) {
    const Plan *plan = context;
    int64_t n = plan->n, length = plan->rows.length;
    Pair *space = xcalloc(2 * plan->size + 1, sizeof *space);
    double *parts = (double *)(space + plan->size); // the row, while the passes do not need that
    for (int64_t index = begin; index < end; index++) {
        Walk row, wide, result;
        walk_row(&row, &plan->rows, index);
        walk_line(&wide, parts, DTYPE_FLOAT64, length, 1);
        walk_line(&result, walk_address(plan->result, index * length), row.dtype, length, 1);
        walk_copy(&wide, &row);
        for (int64_t k = 0; k < n; k++)
            space[k] = (Pair){parts[n + k], parts[k]};
        double last = parts[length - 1];
        (plan->chirp ? transform_by_convolution : transform_smooth)(plan, space);
        parts[length - 1] = last;
        for (int64_t k = 0; k < n; k++)
            parts[k] = space[k][0], parts[n + k] = space[k][1];
        walk_copy(&result, &wide);
    }
    free(space);
}

void run_fourier(const KernelCall *call, const Walk *result) {
    Plan plan = {.n = array_size(&call->result, 1) / 2, .result = result};
    rows_of(&plan.rows, &call->operands[0]);
    prepare(&plan);
    parallel_for(transform_rows, &plan, result->count / plan.rows.length, 64 * (plan.size + 1));
    free(plan.roots);
    free(plan.chirp);
    free(plan.filter);
}
