// The float32 formulas against SLEEF's float64 functions.
//
// By default it strides across all of float32. With the argument `--every-float`, which takes
// minutes, no input is skipped. It prints the largest error that it finds in each function.
#include <emmintrin.h>
#include <float.h>
#include <sleef.h>

#include "arrays.h"

// The stride is a prime, so that the sample meets every pattern of low bits.
enum { RUN = 256, STRIDE = 2039 };

static bool tries_every_float;

typedef struct {
    LaneFunction function;
    __typeof__(Sleef_expd2_u10) *reference;
    float inputs[RUN], outputs[RUN];
    double worst; // in ulp
    float worst_input;
} Sweep;

// Clearing the fraction leaves the power of two below a number.
static double last_place(double exact) {
    __m128d size = _mm_set_sd(fabs(exact) < FLT_MIN ? FLT_MIN : fabs(exact));
    return _mm_and_pd(size, _mm_set_sd(INFINITY))[0] * FLT_EPSILON;
}

static double ulps_apart(float found, double exact) {
    if (isnan(exact) || isinf((float)exact))
        return (isnan(exact) ? isnan(found) : found == (float)exact) ? 0 : INFINITY;
    return isnan(found) ? INFINITY : fabs(found - exact) / last_place(exact);
}

static void compute_run(Sweep *sweep, uint32_t bits, uint32_t stride) {
    for (uint32_t i = 0; i < RUN; i++)
        memcpy(&sweep->inputs[i], &(uint32_t){bits + i * stride}, sizeof(float));
    sweep->function(sweep->outputs, sweep->inputs, NULL, NULL, RUN);
}

static void measure_run(Sweep *sweep) {
    __m128d exact = {0};
    for (int i = 0; i < RUN; i++) {
        if (i % 2 == 0)
            exact = sweep->reference((__m128d){sweep->inputs[i], sweep->inputs[i + 1]});
        double error = ulps_apart(sweep->outputs[i], exact[i % 2]);
        if (error > sweep->worst) {
            sweep->worst = error;
            sweep->worst_input = sweep->inputs[i];
        }
    }
}

// SLEEF is many times slower than the formulas. But over neighbouring floats each function is
// monotonic and mostly straight, so three of its values can show that a run holds no new worst.
static bool is_surely_no_worse(const Sweep *sweep) {
    const float *in = sweep->inputs, *out = sweep->outputs;
    __m128d ends = sweep->reference((__m128d){in[0], in[RUN - 1]});
    if (!isfinite((float)ends[0]) || !isfinite((float)ends[1])) {
        int same = 0;
        for (int i = 0; i < RUN; i++)
            same += (out[i] == out[0]) | (isnan(out[i]) & isnan(out[0]));
        return same == RUN && ulps_apart(out[0], ends[0]) == 0 && ulps_apart(out[0], ends[1]) == 0;
    }
    double slope = (ends[1] - ends[0]) / (RUN - 1), middle = ends[0] + slope * RUN / 2;
    double bend = fabs(sweep->reference(_mm_set1_pd(in[RUN / 2]))[0] - middle);
    double room = sweep->worst * fmin(last_place(ends[0]), last_place(ends[1])) - 2 * bend;
    __m128d is_within = _mm_cmpeq_pd(ends, ends), places = {0, 1};
    for (int i = 0; i < RUN; i += 2, places += 2) {
        __m128d gap = (__m128d){out[i], out[i + 1]} - (ends[0] + slope * places);
        is_within = _mm_and_pd(is_within, _mm_cmple_pd(_mm_max_pd(gap, -gap), _mm_set1_pd(room)));
    }
    return _mm_movemask_pd(is_within) == 3;
}

static void assert_within(Op op, __typeof__(Sleef_expd2_u10) *reference, double ulps) {
    Sweep sweep = {lanes_for(cpu_level())->map[op][DTYPE_FLOAT32], reference};
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += (uint64_t)RUN * STRIDE) {
        compute_run(&sweep, bits, STRIDE);
        measure_run(&sweep);
    }
    for (uint64_t bits = 0; tries_every_float && bits <= UINT32_MAX; bits += RUN) {
        compute_run(&sweep, bits, 1);
        if (!is_surely_no_worse(&sweep))
            measure_run(&sweep);
    }
    print_message("%s(%a) is %.3f ulp out\n", op_info[op].name, sweep.worst_input, sweep.worst);
    assert_true(sweep.worst <= ulps);
}

static Array at_the_edges(Op op) {
    return unary(op, VECTOR(FLOAT32, NAN, -INFINITY, INFINITY, -0.0, 0, 0x1p-149));
}

static void exp_is_within_2_ulp(void **state) {
    assert_within(OP_EXP, Sleef_expd2_u10, 2);
    ASSERT_HOLDS(at_the_edges(OP_EXP), NAN, 0, INFINITY, 1, 1, 1);
}

static void log_is_within_2_ulp(void **state) {
    assert_within(OP_LOG, Sleef_logd2_u10, 2);
    ASSERT_HOLDS(at_the_edges(OP_LOG), NAN, NAN, INFINITY, -INFINITY, -INFINITY,
                 (float)(-149 * M_LN2));
    ASSERT_HOLDS(unary(OP_LOG, VECTOR(FLOAT32, 1)), 0);
}

static void expm1_is_within_2_ulp(void **state) {
    assert_within(OP_EXPM1, Sleef_expm1d2_u10, 2);
    ASSERT_HOLDS(at_the_edges(OP_EXPM1), NAN, -1, INFINITY, -0.0, 0, 0x1p-149);
}

static void log1p_is_within_2_ulp(void **state) {
    assert_within(OP_LOG1P, Sleef_log1pd2_u10, 2);
    ASSERT_HOLDS(at_the_edges(OP_LOG1P), NAN, NAN, INFINITY, -0.0, 0, 0x1p-149);
    ASSERT_HOLDS(unary(OP_LOG1P, VECTOR(FLOAT32, -1)), -INFINITY);
}

static void special_powers_keep_the_edges_of_pow(void **state) {
    static const float exponents[] = {1, 2, 3, -1, 0.5F, -0.5F};
    static const float bases[] = {NAN, -INFINITY, INFINITY, -0.0F, 0, -4, 4, 0.25F};
    for (size_t i = 0; i < sizeof exponents / sizeof *exponents; i++)
        for (size_t j = 0; j < sizeof bases / sizeof *bases; j++)
            ASSERT_HOLDS(binary(OP_POW, VECTOR(FLOAT32, bases[j]), VECTOR(FLOAT32, exponents[i])),
                         powf(bases[j], exponents[i]));
}

static void tanh_is_within_6_ulp(void **state) {
    assert_within(OP_TANH, Sleef_tanhd2_u10, 6);
    ASSERT_HOLDS(at_the_edges(OP_TANH), NAN, -1, 1, -0.0, 0, 0x1p-149);
}

static void erf_is_within_6_ulp(void **state) {
    assert_within(OP_ERF, Sleef_erfd2_u10, 6);
    ASSERT_HOLDS(at_the_edges(OP_ERF), NAN, -1, 1, -0.0, 0, 0x1p-149);
}

// SLEEF has no such function, so this solves `erf` by halving.
static __m128d solved_erf(__m128d given) {
    for (int i = 0; i < 2; i++) {
        double size = fabs(given[i]), low = size / 2, high = size < 0.5 ? size : 6;
        for (int step = 0; step < 40 && size < 1; step++) {
            double middle = (low + high) / 2;
            *(erf(middle) < size ? &low : &high) = middle;
        }
        given[i] = size < 1 ? copysign(high, given[i]) : size == 1 ? given[i] * INFINITY : NAN;
    }
    return given;
}

static void erfinv_is_within_4_ulp(void **state) {
    Sweep sweep = {lanes_for(cpu_level())->map[OP_ERFINV][DTYPE_FLOAT32],
                   (__typeof__(Sleef_expd2_u10) *)solved_erf};
    for (uint32_t stride = 1; stride < 1 << 22; stride += stride / 4 + 1) { // up to 1, ever wider
        compute_run(&sweep, 0x3F800000 - (RUN - 1) * stride, stride);
        measure_run(&sweep);
    }
    assert_true(sweep.worst <= 4);
    ASSERT_HOLDS(at_the_edges(OP_ERFINV), NAN, NAN, NAN, -0.0, 0, 0x1p-149);
    ASSERT_HOLDS(unary(OP_ERFINV, VECTOR(FLOAT64, -1, 2, 0)), -INFINITY, NAN, 0);
}

int main(int argc, char **argv) {
    tries_every_float = argc > 1 && strcmp(argv[1], "--every-float") == 0;
    const struct CMUnitTest tests[] = {
        TEST(exp_is_within_2_ulp),
        TEST(log_is_within_2_ulp),
        TEST(expm1_is_within_2_ulp),
        TEST(log1p_is_within_2_ulp),
        TEST(special_powers_keep_the_edges_of_pow),
        TEST(tanh_is_within_6_ulp),
        TEST(erf_is_within_6_ulp),
        TEST(erfinv_is_within_4_ulp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
