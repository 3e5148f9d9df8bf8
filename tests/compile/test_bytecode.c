// The shape of compiled code, which the interpreter and the tracer rely on. What the code does when
// it runs is checked by the Python files beside this one.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "interp/base/buffer.h"
#include "interp/compile/compile.h"

static Arena arena;
static Diagnostic diagnostic;

static const Bytecode *try_compile(const char *source) {
    arena_free(&arena);
    return compile_source(&arena, source, strlen(source), COMPILE_MODULE, &diagnostic);
}

static const Bytecode *compile(const char *source) {
    const Bytecode *code = try_compile(source);
    assert_string_equal(diagnostic.message, "");
    return code;
}

static void assert_refused(const char *source, const char *message) {
    if (try_compile(source) || !strstr(diagnostic.message, message))
        fail_msg("%.200s\ngave \"%s\", not \"%s\"", source, diagnostic.message, message);
}

static const Bytecode *first_nested(const Bytecode *code) {
    const Constant *constant = code->constants;
    while (constant->kind != CONSTANT_CODE)
        constant++;
    return constant->code;
}

static uint32_t find(const Bytecode *code, Opcode opcode) {
    uint32_t pc = 0;
    while (pc < code->instruction_count && code->instructions[pc].opcode != opcode)
        pc++;
    assert_in_range(pc, 0, code->instruction_count - 1);
    return pc;
}

// `head`, `count` times `repeated`, then `tail`. The text lasts until the next call.
static const char *repeat(const char *head, const char *repeated, int count, const char *tail) {
    static Buffer text;
    text.count = 0;
    buffer_add_text(&text, head);
    for (int i = 0; i < count; i++)
        buffer_printf(&text, repeated, i);
    buffer_add_text(&text, tail);
    return buffer_text(&text);
}

static void the_listing_resolves_arguments(void **state) {
    char *listing;
    size_t size;
    FILE *out = open_memstream(&listing, &size);
    bytecode_print(first_nested(compile("def f(n):\n"
                                        "    while not n < -1.0:\n"
                                        "        n -= g.h('a\\n', k=(1,))\n")),
                   out);
    fclose(out);
    assert_string_equal(listing, "code f, line 1, stack 6\n"
                                 "  variables: n\n"
                                 "    1:1       0  RESUME\n"
                                 "    2:15      1  LOAD_FAST            n\n"
                                 "    2:19      2  LOAD_CONST           -1.0\n"
                                 "    2:15      3  COMPARE_OP           <\n"
                                 "    2:15      4  POP_JUMP_IF_TRUE     to 15\n"
                                 "    3:9       5  LOAD_FAST            n\n"
                                 "    3:14      6  LOAD_GLOBAL          g\n"
                                 "    3:14      7  LOAD_METHOD          h\n"
                                 "    3:18      8  LOAD_CONST           'a\\n'\n"
                                 "    3:27      9  LOAD_CONST           (1,)\n"
                                 "    3:14     10  LOAD_CONST           ('k',)\n"
                                 "    3:14     11  CALL_KW              2\n"
                                 "    3:9      12  INPLACE_OP           -\n"
                                 "    3:9      13  STORE_FAST           n\n"
                                 "    2:5      14  JUMP_BACKWARD        to 1\n"
                                 "    2:5      15  LOAD_CONST           None\n"
                                 "    2:5      16  RETURN_VALUE\n");
    free(listing);
}

static void variables_come_in_frame_order(void **state) {
    const Bytecode *code = first_nested(first_nested(compile("def outer(g):\n"
                                                             "    def inner(a, /, b, *d, c, **e):\n"
                                                             "        f = g\n"
                                                             "        yield lambda: b\n")));
    assert_string_equal(code->qualified_name, "outer.<locals>.inner");
    assert_int_equal(code->flags, CODE_FUNCTION | CODE_VARARGS | CODE_VARKEYWORDS | CODE_GENERATOR);
    assert_int_equal(code->positional_only_count, 1);
    assert_int_equal(code->positional_count, 2);
    assert_int_equal(code->keyword_only_count, 1);
    assert_int_equal(code->variable_count, 7);
    for (uint32_t i = 0; i < code->variable_count; i++)
        assert_int_equal(code->variables[i].name[0], 'a' + i);
    assert_int_equal(code->variables[1].kind, VARIABLE_CELL);
    assert_int_equal(code->variables[6].kind, VARIABLE_FREE);
    assert_int_equal(find(code, OPCODE_COPY_FREE_VARS), 1);
    assert_int_equal(find(code, OPCODE_MAKE_CELL), 2);
}

static void equal_constants_of_different_types_stay_apart(void **state) {
    const Bytecode *code =
        compile("[1, 1.0, True, 0.0, -0.0, '', b'', (1,), (1.0,), 1, (1,), None]");
    assert_int_equal(code->constant_count, 10);
}

static void an_expression_returns_its_value(void **state) {
    const Bytecode *code = compile_source(&arena, "  a\n", 4, COMPILE_EXPRESSION, &diagnostic);
    assert_int_equal(code->instruction_count, 3);
    assert_int_equal(find(code, OPCODE_LOAD_NAME), 1);
    assert_null(compile_source(&arena, "a = 1", 5, COMPILE_EXPRESSION, &diagnostic));
}

static void handlers_keep_what_outer_blocks_hold(void **state) {
    const Bytecode *code = compile("for x in y:\n"
                                   "    with m:\n"
                                   "        try: -x\n"
                                   "        except E: +x\n"
                                   "~x\n");
    const Handler *body = bytecode_handler(code, find(code, OPCODE_UNARY_NEGATIVE));
    assert_int_equal(body->depth, 2);
    assert_int_equal(body->target, find(code, OPCODE_PUSH_EXC_INFO));
    assert_int_equal(bytecode_handler(code, find(code, OPCODE_UNARY_POSITIVE))->depth, 3);
    assert_null(bytecode_handler(code, find(code, OPCODE_UNARY_INVERT)));
}

static void unreachable_code_is_dropped(void **state) {
    assert_int_equal(
        first_nested(compile("def f():\n if 0: g()\n return\n h()"))->instruction_count, 3);
}

static void misplaced_statements_and_names_are_refused(void **state) {
    static const char *const cases[][2] = {
        {"return", "'return' outside function"},
        {"class C: yield", "'yield' outside function"},
        {"def f(): [(yield) for x in y]", "'yield' inside a comprehension"},
        {"for x in y: pass\nelse: break", "'break' outside loop"},
        {"while x:\n def f(): continue", "'continue' not properly in loop"},
        {"def f(): from m import *", "only allowed at module level"},
        {"def f(a, *a): pass", "duplicate argument 'a'"},
        {"def f(a): global a", "is parameter and global"},
        {"def f():\n a\n global a", "used prior to global"},
        {"def f(): nonlocal a", "no binding for nonlocal 'a'"},
        {"[i := 0 for i in y]", "cannot rebind comprehension iteration variable"},
        {"[i for i in (j := y)]", "comprehension iterable"},
        {"class C: [j := 0 for i in y]", "class body"},
        {"x = *a", "can't use starred expression here"},
        {"*a, *b = c", "multiple starred"},
        {"match x:\n case a: pass\n case 1: pass", "name capture 'a' makes remaining"},
        {"match x:\n case [a, a]: pass", "multiple assignments to name 'a'"},
        {"match x:\n case [a] | [b]: pass", "bind different names"},
        {"match x:\n case {1: a, 1.0: b}: pass", "duplicate key"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

enum { MANY = 20000 };

static void long_chains_and_displays_need_little_stack(void **state) {
    static const char *const shapes[][3] = {
        {"x", " + v%d", ""}, {"x", ".f(%d)[0]", ""}, {"x", " and v%d", ""},
        {"x", " < %d", ""},  {"[", "v%d, ", "]"},    {"{", "%d: x, ", "}"},
        {"(", "v%d, ", ")"}, {"{", "%d, ", "}"},     {"if x: 0\n", "elif v%d: f()\n", ""},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_in_range(compile(repeat(shapes[i][0], shapes[i][1], MANY, shapes[i][2]))->stack_size,
                        1, 40);
}

static void deep_nesting_is_refused(void **state) {
    static const char *const shapes[][3] = {
        {"", "(", ""},
        {"", "-", "x"},
        {"", "not ", "x"},
        {"", "x ** ", "x"},
        {"", "lambda: ", "x"},
        {"", "x if y else ", "x"},
        {"[x", " for x in y", "]"},
        {"with ", "x, ", "x: pass"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_refused(repeat(shapes[i][0], shapes[i][1], MANY, shapes[i][2]), "the limit is 200");
    assert_refused(repeat("with ", "x, ", 20, "x: pass"), "statically nested blocks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_listing_resolves_arguments),
        cmocka_unit_test(variables_come_in_frame_order),
        cmocka_unit_test(equal_constants_of_different_types_stay_apart),
        cmocka_unit_test(an_expression_returns_its_value),
        cmocka_unit_test(handlers_keep_what_outer_blocks_hold),
        cmocka_unit_test(unreachable_code_is_dropped),
        cmocka_unit_test(misplaced_statements_and_names_are_refused),
        cmocka_unit_test(long_chains_and_displays_need_little_stack),
        cmocka_unit_test(deep_nesting_is_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
