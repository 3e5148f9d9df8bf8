// The float32 formulas against SLEEF's float64 functions.
//
// With the argument `--every-float`, which takes minutes, no input is skipped.
#include <float.h>
#include <sleef.h>

#include "arrays.h"

enum { CHUNK = 4096 };

// A prime, so that the sample meets every pattern of low bits.
static uint64_t step = 2039;

static double ulps_apart(float found, double exact) {
    if (isnan(exact) || isinf((float)exact))
        return (isnan(exact) ? isnan(found) : found == (float)exact) ? 0 : INFINITY;
    int exponent;
    frexp(fmax(fabs(exact), FLT_MIN), &exponent);
    return isnan(found) ? INFINITY : ldexp(fabs(found - exact), FLT_MANT_DIG - exponent);
}

static void assert_within(Op op, __typeof__(Sleef_exp_u10) *reference, double ulps) {
    LaneFunction function = lanes_for(cpu_level())->map[op][DTYPE_FLOAT32];
    for (uint64_t bits = 0; bits <= UINT32_MAX;) {
        float inputs[CHUNK], outputs[CHUNK];
        for (int i = 0; i < CHUNK; i++, bits += step)
            memcpy(&inputs[i], &(uint32_t){bits}, sizeof(float));
        function(outputs, inputs, NULL, NULL, CHUNK);
        for (int i = 0; i < CHUNK; i++) {
            double error = ulps_apart(outputs[i], reference(inputs[i]));
            if (error > ulps)
                fail_msg("%s(%a) is %g ulp out", op_info[op].name, inputs[i], error);
        }
    }
}

static Array at_the_edges(Op op) {
    return unary(op, VECTOR(FLOAT32, NAN, -INFINITY, INFINITY, -0.0, 0, 0x1p-149));
}

static void exp_is_within_2_ulp(void **state) {
    assert_within(OP_EXP, Sleef_exp_u10, 2);
    ASSERT_HOLDS(at_the_edges(OP_EXP), NAN, 0, INFINITY, 1, 1, 1);
}

static void log_is_within_2_ulp(void **state) {
    assert_within(OP_LOG, Sleef_log_u10, 2);
    ASSERT_HOLDS(at_the_edges(OP_LOG), NAN, NAN, INFINITY, -INFINITY, -INFINITY,
                 (float)(-149 * M_LN2));
    ASSERT_HOLDS(unary(OP_LOG, VECTOR(FLOAT32, 1)), 0);
}

static void tanh_is_within_6_ulp(void **state) {
    assert_within(OP_TANH, Sleef_tanh_u10, 6);
    ASSERT_HOLDS(at_the_edges(OP_TANH), NAN, -1, 1, -0.0, 0, 0x1p-149);
}

static void erf_is_within_6_ulp(void **state) {
    assert_within(OP_ERF, Sleef_erf_u10, 6);
    ASSERT_HOLDS(at_the_edges(OP_ERF), NAN, -1, 1, -0.0, 0, 0x1p-149);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--every-float") == 0)
        step = 1;
    const struct CMUnitTest tests[] = {
        TEST(exp_is_within_2_ulp),
        TEST(log_is_within_2_ulp),
        TEST(tanh_is_within_6_ulp),
        TEST(erf_is_within_6_ulp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
