#include "graphs.h"

#include "jit/ir.h"

// Each case follows these: %1 is an index, %2 a vector of floats and %3 one of integers.
static const Instruction PRELUDE[] = {
    {IR_ARGUMENT, TYPE_INDEX}, {IR_CONSTANT, TYPE_F32}, {IR_CONSTANT, TYPE_I32}};

static void check(const char *wanted, const Instruction *code, size_t count) {
    Kernel kernel = {.lanes = 4, .argument_count = 1};
    for (size_t i = 0; i < COUNT_OF(PRELUDE) + count; i++)
        ir_append(&kernel, i < COUNT_OF(PRELUDE) ? PRELUDE[i] : code[i - COUNT_OF(PRELUDE)]);
    char *message = ir_verify(&kernel);
    assert_string_equal(message ? message : "", wanted);
    free(message);
    vec_free(&kernel.code);
}

#define CHECK(wanted, ...)                      \
    check(wanted, (Instruction[]){__VA_ARGS__}, \
          sizeof((Instruction[]){__VA_ARGS__}) / sizeof(Instruction))

#define A_LOOP \
    { IR_LOOP, TYPE_INDEX, .operands = {1, 1}, .immediate = 4 }

static void a_sound_kernel_passes(void **state) {
    CHECK("", {IR_VARIABLE, TYPE_F32, .operands = {2}}, A_LOOP,
          {IR_LOAD, TYPE_F32, DTYPE_FLOAT32, .operands = {1, 5}}, {IR_SET, .operands = {4, 6}},
          {IR_END}, {IR_GET, TYPE_F32, .operands = {4}});
}

static void types_must_fit(void **state) {
    CHECK("instruction 4: an operand has the wrong type", {IR_ADD, TYPE_F32, .operands = {2, 3}});
    CHECK("instruction 4: an operand has the wrong type",
          {IR_CHOOSE, TYPE_F32, .operands = {2, 3, 2, 2}});
    CHECK("instruction 4: its result has the wrong type", {IR_ROOT, TYPE_I32, .operands = {3}});
    CHECK("instruction 4: it changes the size of a lane", {IR_BITCAST, TYPE_I64, .operands = {2}});
    CHECK("instruction 4: its elements do not fit its lanes",
          {IR_STORE_ONE, TYPE_NONE, DTYPE_INT8, .operands = {1, 1, 2}});
}

static void operands_must_be_in_scope(void **state) {
    CHECK("instruction 4: an operand is missing", {IR_ADD, TYPE_F32, .operands = {2}});
    CHECK("instruction 4: it has too many operands", {IR_ROOT, TYPE_F32, .operands = {2, 2}});
    CHECK("instruction 4: an operand is used before it is made",
          {IR_ROOT, TYPE_F32, .operands = {9}});
    CHECK("instruction 6: an operand was made in a loop that has ended", A_LOOP, {IR_END},
          {IR_ADD, TYPE_INDEX, .operands = {1, 4}});
    CHECK("instruction 4: only `get` and `set` take a variable, and they must",
          {IR_SET, .operands = {2, 2}});
}

static void loops_must_nest_and_advance(void **state) {
    CHECK("instruction 4: no loop is open", {IR_END});
    CHECK("instruction 4: the loop has no end", A_LOOP);
    CHECK("instruction 4: its immediate is out of range", {IR_LOOP, TYPE_INDEX, .operands = {1, 1}},
          {IR_END});
}

static void immediates_must_be_in_range(void **state) {
    CHECK("instruction 4: its immediate is out of range",
          {IR_ARGUMENT, TYPE_INDEX, .immediate = 1});
    CHECK("instruction 4: its immediate is out of range",
          {IR_SHIFT_LEFT, TYPE_I32, .operands = {3}, .immediate = 32});
    CHECK("instruction 4: its immediate is not a power of two",
          {IR_SWAP, TYPE_I32, .operands = {3}, .immediate = 3});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_kernel_passes),
        cmocka_unit_test(types_must_fit),
        cmocka_unit_test(operands_must_be_in_scope),
        cmocka_unit_test(loops_must_nest_and_advance),
        cmocka_unit_test(immediates_must_be_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
