// The float32 formulas against SLEEF's float64 functions.
//
// By default it strides across all of float32. With the argument `--every-float`, which takes
// minutes, no input is skipped. It prints the largest error that it finds in each function.
#include <emmintrin.h>
#include <float.h>
#include <sleef.h>

#include "arrays.h"

enum { CHUNK = 4096 };

// A prime, so that the sample meets every pattern of low bits.
static uint64_t step = 2039;

static double ulps_apart(float found, double exact) {
    if (isnan(exact) || isinf((float)exact))
        return (isnan(exact) ? isnan(found) : found == (float)exact) ? 0 : INFINITY;
    // Clearing the fraction leaves the power of two below a number.
    __m128d size = _mm_set_sd(fabs(exact) < FLT_MIN ? FLT_MIN : fabs(exact));
    double last_place = _mm_and_pd(size, _mm_set_sd(INFINITY))[0] * FLT_EPSILON;
    return isnan(found) ? INFINITY : fabs(found - exact) / last_place;
}

static void assert_within(Op op, __typeof__(Sleef_expd2_u10) *reference, double ulps) {
    LaneFunction function = lanes_for(cpu_level())->map[op][DTYPE_FLOAT32];
    double worst = 0;
    float worst_input = 0;
    for (uint64_t bits = 0; bits <= UINT32_MAX;) {
        float inputs[CHUNK], outputs[CHUNK];
        for (int i = 0; i < CHUNK; i++, bits += step)
            memcpy(&inputs[i], &(uint32_t){bits}, sizeof(float));
        function(outputs, inputs, NULL, NULL, CHUNK);
        __m128d exact = {0};
        for (int i = 0; i < CHUNK; i++) {
            if (i % 2 == 0)
                exact = reference((__m128d){inputs[i], inputs[i + 1]});
            double error = ulps_apart(outputs[i], exact[i % 2]);
            if (error > worst) {
                worst = error;
                worst_input = inputs[i];
            }
        }
    }
    print_message("%s(%a) is %.3f ulp out\n", op_info[op].name, worst_input, worst);
    assert_true(worst <= ulps);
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

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--every-float") == 0)
        step = 1;
    const struct CMUnitTest tests[] = {
        TEST(exp_is_within_2_ulp),
        TEST(log_is_within_2_ulp),
        TEST(expm1_is_within_2_ulp),
        TEST(log1p_is_within_2_ulp),
        TEST(special_powers_keep_the_edges_of_pow),
        TEST(tanh_is_within_6_ulp),
        TEST(erf_is_within_6_ulp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
