#include "arrays.h"

static void integers_wrap(void **state) {
    ASSERT_HOLDS(binary(OP_ADD, VECTOR(INT8, 127, -128), VECTOR(INT8, 1, -1)), -128, 127);
    ASSERT_HOLDS(binary(OP_SUB, VECTOR(UINT8, 0, 200), VECTOR(UINT8, 1, 100)), 255, 100);
    ASSERT_HOLDS(binary(OP_MUL, VECTOR(INT32, 65536, -3), VECTOR(INT32, 32768, 5)), -0x1p31, -15);
    ASSERT_HOLDS(unary(OP_NEG, VECTOR(INT64, -0x1p63, 4)), -0x1p63, -4);
    ASSERT_HOLDS(unary(OP_ABS, VECTOR(INT16, -32768, -4, 4)), -32768, 4, 4);
    ASSERT_HOLDS(binary(OP_POW, VECTOR(INT32, 3, 2, 2, -1, 0), VECTOR(INT32, 4, 32, -1, -3, 0)), 81,
                 0, 0, -1, 1);
}

static void division_rounds_down(void **state) {
    for (DType dtype = DTYPE_INT8; dtype < DTYPE_COUNT; dtype++) {
        Array a = cast(VECTOR(INT32, 7, -7, 7, -7), dtype);
        Array b = cast(VECTOR(INT32, 2, 2, -2, -2), dtype);
        ASSERT_HOLDS(binary(OP_FLOOR_DIV, a, b), 3, -4, -4, 3);
        ASSERT_HOLDS(binary(OP_REMAINDER, a, b), 1, 1, -1, -1);
    }
    ASSERT_HOLDS(binary(OP_FLOOR_DIV, VECTOR(INT64, -0x1p63), VECTOR(INT64, -1)), -0x1p63);
    ASSERT_HOLDS(binary(OP_REMAINDER, VECTOR(INT64, -0x1p63), VECTOR(INT64, -1)), 0);
    ASSERT_HOLDS(binary(OP_FLOOR_DIV, VECTOR(FLOAT64, 1, 1, 0), VECTOR(FLOAT64, 0.1, 0, 0)), 9,
                 INFINITY, NAN);
}

static void integer_division_by_zero_is_a_fault(void **state) {
    KernelCall call = {
        OP_REMAINDER, array_new(DTYPE_INT8, SIZES(2)), {VECTOR(INT8, 1, 2), VECTOR(INT8, 1, 0)}};
    KernelFault fault;
    assert_false(kernel_run(&call, &fault));
    assert_int_equal(fault.kind, FAULT_ZERO_DIVISION);
}

static void nan_spreads_and_compares_false(void **state) {
    Array a = VECTOR(FLOAT32, NAN, 1, 2, 5), b = VECTOR(FLOAT32, 1, NAN, 3, 5);
    ASSERT_HOLDS(binary(OP_MAXIMUM, a, b), NAN, NAN, 3, 5);
    ASSERT_HOLDS(binary(OP_MINIMUM, a, b), NAN, NAN, 2, 5);
    ASSERT_HOLDS(binary(OP_EQUAL, a, b), 0, 0, 0, 1);
    ASSERT_HOLDS(binary(OP_LESS, a, b), 0, 0, 1, 0);
    ASSERT_HOLDS(binary(OP_LESS_EQUAL, a, b), 0, 0, 1, 1);
}

static void bools_are_logical(void **state) {
    Array a = VECTOR(BOOL, 0, 0, 1, 1), b = VECTOR(BOOL, 0, 1, 0, 1);
    ASSERT_HOLDS(unary(OP_NOT, a), 1, 1, 0, 0);
    ASSERT_HOLDS(binary(OP_AND, a, b), 0, 0, 0, 1);
    ASSERT_HOLDS(binary(OP_OR, a, b), 0, 1, 1, 1);
    ASSERT_HOLDS(binary(OP_XOR, a, b), 0, 1, 1, 0);
    Array choices[] = {b, VECTOR(FLOAT64, 1, 2, 3, 4), VECTOR(FLOAT64, 5, 6, 7, 8)};
    ASSERT_HOLDS(apply(OP_WHERE, array_new(DTYPE_FLOAT64, SIZES(4)), choices), 5, 2, 7, 4);
}

static void casts_are_defined_for_every_value(void **state) {
    Array a = VECTOR(FLOAT32, 2.75, -2.75, 256, NAN, INFINITY, 0x1p31, -0.0);
    ASSERT_HOLDS(cast(a, DTYPE_INT32), 2, -2, 256, -0x1p31, -0x1p31, -0x1p31, 0);
    ASSERT_HOLDS(cast(a, DTYPE_INT64), 2, -2, 256, -0x1p63, -0x1p63, 0x1p31, 0);
    ASSERT_HOLDS(cast(a, DTYPE_UINT8), 2, 254, 0, 0, 0, 0, 0);
    ASSERT_HOLDS(cast(a, DTYPE_BOOL), 1, 1, 1, 1, 1, 1, 0);
    ASSERT_HOLDS(cast(VECTOR(INT64, 0x1p40, 2, 0), DTYPE_BOOL), 1, 1, 0);
}

static void half_floats_round_to_even(void **state) {
    ASSERT_HOLDS(
        VECTOR(FLOAT16, 2049, 2051, 0.1, 65519, 65520, -1e9, 0x1p-25, 0x1.8p-24, -0.0, NAN), 2048,
        2052, 0.0999755859375, 65504, INFINITY, -INFINITY, 0, 0x1p-23, -0.0, NAN);
    ASSERT_HOLDS(VECTOR(BFLOAT16, 257, -259, 3.4e38, NAN), 256, -260, INFINITY, NAN);
    ASSERT_HOLDS(binary(OP_ADD, VECTOR(FLOAT16, 2048), VECTOR(FLOAT16, 1)), 2048);
}

static void every_float16_survives_a_round_trip(void **state) {
    Array all = apply(OP_IOTA, array_new(DTYPE_INT16, SIZES(1 << 16)), NULL);
    all.dtype = DTYPE_FLOAT16;
    Array wide = cast(all, DTYPE_FLOAT32);
    for (int bits = 0; bits < 0x7C00; bits++) {
        int exponent = bits >> 10, fraction = bits & 1023;
        double value = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
        assert_true(array_at(wide, bits) == value && array_at(wide, bits + 0x8000) == -value);
    }
    assert_true(arrays_match(cast(wide, DTYPE_FLOAT16), all));
}

static void float_functions_agree_with_the_c_library(void **state) {
    static const struct {
        Op op;
        double (*reference)(double);
    } functions[] = {{OP_ABS, fabs},    {OP_FLOOR, floor},  {OP_CEIL, ceil}, {OP_RINT, rint},
                     {OP_SQRT, sqrt},   {OP_EXP, exp},      {OP_LOG, log},   {OP_TANH, tanh},
                     {OP_ERF, erf},     {OP_SIN, sin},      {OP_COS, cos},   {OP_EXPM1, expm1},
                     {OP_LOG1P, log1p}, {OP_LGAMMA, lgamma}};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        for (DType dtype = DTYPE_FLOAT32; dtype <= DTYPE_FLOAT64; dtype++) {
            Array a = cast(VECTOR(FLOAT32, 0.125, 0.5, 1.5, 2.5, 7.25), dtype);
            Array result = unary(functions[i].op, a);
            for (int j = 0; j < 5; j++) {
                double wanted = functions[i].reference(array_at(a, j));
                assert_true(fabs(array_at(result, j) - wanted) <= 1e-6 * fabs(wanted));
            }
        }
    ASSERT_HOLDS(binary(OP_POW, VECTOR(FLOAT32, -3, 4, -1), VECTOR(FLOAT32, 2, -0.5, 0.5)), 9, 0.5,
                 NAN);
    ASSERT_HOLDS(binary(OP_ATAN2, VECTOR(FLOAT64, 1, 0), VECTOR(FLOAT64, 0, -1)), M_PI_2, M_PI);
}

static void operands_may_be_strided_reversed_or_broadcast(void **state) {
    Array base = array_random(DTYPE_INT16, SIZES(7, 300, 45), 1000, true);
    Array a = array_view(base, 44, SIZES(7, 45, 300), SIZES(13500, -1, 45));
    Array b = array_view(base, 3, SIZES(7, 45, 300), SIZES(2, 0, 1));
    Array difference = binary(OP_SUB, a, b);
    for (int64_t i = 0; i < array_count(a); i++)
        assert_true(array_at(difference, i) == array_at(a, i) - array_at(b, i));
}

static void every_op_gives_the_same_bits_at_every_cpu_level(void **state) {
    for (Op op = 0; op < OP_COUNT; op++)
        for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++) {
            OpForm form = op_info[op].form;
            if (form < FORM_UNARY || form > FORM_COMPARE || !(op_info[op].dtypes >> dtype & 1))
                continue;
            Array a = array_random(dtype, SIZES(101), 20, false), first = {0};
            Array b = binary(OP_MAXIMUM, array_random(dtype, SIZES(101), 20, false),
                             array_view(cast(VECTOR(BOOL, 1), dtype), 0, SIZES(101), SIZES(0)));
            for (CpuLevel level = CPU_V1; level <= cpu_host_level(); level++) {
                cpu_set_level(level);
                Array result = form == FORM_UNARY ? unary(op, a) : binary(op, a, b);
                if (level == CPU_V1)
                    first = result;
                assert_true(arrays_match(result, first));
            }
        }
}

static Array source(Op op, DType dtype, int64_t count, Number first, Number second) {
    KernelCall call = {op, array_new(dtype, SIZES(count)), .numbers = {first, second}};
    assert_true(kernel_run(&call, NULL));
    return call.result;
}

static Array draws(DType dtype, int64_t count, int64_t seed, int64_t counter) {
    return source(OP_RANDOM, dtype, count, number_of_int(seed), number_of_int(counter));
}

static void sources_fill_and_count(void **state) {
    Number none = {0};
    ASSERT_HOLDS(source(OP_FILL, DTYPE_INT8, 2, number_of_float(-3.9), none), -3, -3);
    ASSERT_HOLDS(source(OP_FILL, DTYPE_BOOL, 1, number_of_int(2), none), 1);
    ASSERT_HOLDS(source(OP_IOTA, DTYPE_FLOAT16, 3, none, none), 0, 1, 2);
}

static void random_numbers_depend_on_seed_and_counter_alone(void **state) {
    Array whole = draws(DTYPE_FLOAT32, 100000, 7, 0);
    assert_true(arrays_match(draws(DTYPE_FLOAT32, 50, 7, 90000),
                             array_view(whole, 90000, SIZES(50), SIZES(1))));
    assert_true(array_at(draws(DTYPE_FLOAT32, 1, 8, 0), 0) != array_at(whole, 0));
    for (DType dtype = DTYPE_FLOAT16; dtype < DTYPE_COUNT; dtype++) {
        Array values = cast(draws(dtype, 100000, 1, 0), DTYPE_FLOAT64);
        assert_true(array_at(reduce(OP_MIN, values), 0) >= 0);
        assert_true(array_at(reduce(OP_MAX, values), 0) < 1);
        assert_true(fabs(array_at(reduce(OP_SUM, values), 0) / 100000 - 0.5) < 0.005);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(integers_wrap),
        TEST(division_rounds_down),
        TEST(integer_division_by_zero_is_a_fault),
        TEST(nan_spreads_and_compares_false),
        TEST(bools_are_logical),
        TEST(casts_are_defined_for_every_value),
        TEST(half_floats_round_to_even),
        TEST(every_float16_survives_a_round_trip),
        TEST(float_functions_agree_with_the_c_library),
        TEST(operands_may_be_strided_reversed_or_broadcast),
        TEST(every_op_gives_the_same_bits_at_every_cpu_level),
        TEST(sources_fill_and_count),
        TEST(random_numbers_depend_on_seed_and_counter_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
