// What the parser accepts, and what it says of the rest.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "interp/base/buffer.h"
#include "interp/syntax/ast.h"

static Arena arena;

typedef struct {
    const char *source;
    uint32_t line, column;
    const char *message; // a part of it
} Refusal;

static void assert_refusals(const Refusal *refusals, size_t count, DiagnosticKind kind) {
    for (const Refusal *expected = refusals; expected < refusals + count; expected++) {
        Diagnostic found = {0};
        const char *source = expected->source;
        bool parsed = parse_source(&arena, source, strlen(source), false, &found);
        if (parsed || found.kind != kind || !strstr(found.message, expected->message) ||
            found.span.line != expected->line || found.span.column != expected->column)
            fail_msg("%s\ngave %u:%u: %s", source, found.span.line, found.span.column,
                     found.message);
    }
}

static const Node *first_statement(const char *source) {
    Diagnostic diagnostic = {0};
    const Node *module = parse_source(&arena, source, strlen(source), false, &diagnostic);
    assert_string_equal(diagnostic.message, "");
    return module->body;
}

static const Constant *literal(const char *source) {
    return first_statement(source)->value->constant;
}

static void assert_span(Span found, Span expected) {
    assert_memory_equal(&found, &expected, sizeof found);
}

static void syntax_errors_point_at_their_cause(void **state) {
    static const Refusal refusals[] = {
        {"x = (1,\n     2\ny = 3", 1, 4, "'(' was never closed"},
        {"f(a]", 1, 3, "']' does not match opening parenthesis '('"},
        {"x)", 1, 1, "unmatched ')'"},
        {"s = 'abc\n", 1, 4, "unterminated string literal"},
        {"\ns = '''a\nb", 2, 4, "triple-quoted string literal (detected at line 3)"},
        {"x = 1 \\ 2", 1, 6, "after line continuation"},
        {"x = \\\n", 1, 4, "unexpected EOF"},
        {"é = “a”", 1, 4, "invalid character '“' (U+201C)"},
        {"x\xC2\xA0= 1", 1, 1, "non-printable character U+00A0"},
        {"x = 1\ny = 'caf\xE9'", 2, 8, "not valid UTF-8 (byte 0xe9)"},
        {"\xFF\xFEx", 1, 0, "UTF-16"},
        {"012", 1, 0, "leading zeros"},
        {"0b12", 1, 0, "invalid digit '2' in binary literal"},
        {"1__0", 1, 0, "invalid decimal literal"},
        {"0x", 1, 0, "invalid hexadecimal literal"},
        {"'\\x4'", 1, 4, "truncated escape"},
        {"'\\U00110000'", 1, 11, "illegal Unicode character"},
        {"b'é'", 1, 2, "only contain ASCII"},
        {"'a' b'b'", 1, 4, "cannot mix bytes"},
        {"f'{}'", 1, 3, "empty expression"},
        {"f'{a'", 1, 4, "expecting '}'"},
        {"f'a}'", 1, 3, "single '}'"},
        {"f'{a!x}'", 1, 5, "invalid conversion"},
        {"f'{a:{b:{c}}}'", 1, 8, "nested too deeply"},
        {"if x\n    pass", 1, 4, "expected ':'"},
        {"if x = 1: pass", 1, 5, "Maybe you meant '=='"},
        {"print 'x'", 1, 0, "Missing parentheses"},
        {"[1, 2 3]", 1, 4, "forgot a comma"},
        {"a, f() = 1", 1, 3, "cannot assign to function call"},
        {"del a + b", 1, 4, "cannot delete expression"},
        {"a, b += 1", 1, 0, "'tuple' is an illegal expression"},
        {"(a.b := 1)", 1, 1, "assignment expressions with attribute"},
        {"f(a=1, 2)", 1, 7, "positional argument follows keyword argument"},
        {"f(a=1, a=2)", 1, 7, "keyword argument repeated: a"},
        {"f(x for x in y, 1)", 1, 2, "must be parenthesized"},
        {"def f(a=1, b): pass", 1, 11, "non-default argument"},
        {"def f(*): pass", 1, 6, "must follow bare *"},
        {"lambda *a, /: 0", 1, 11, "/ must be ahead of *"},
        {"try: pass\nx = 1", 2, 0, "expected 'except' or 'finally'"},
        {"try: pass\nexcept: pass\nexcept E: pass", 2, 0, "must be last"},
        {"x = 1\nfrom __future__ import annotations", 2, 0, "beginning of the file"},
        {"match x:\n    case A(a=1, 2): pass", 2, 16, "positional patterns follow"},
    };
    assert_refusals(refusals, COUNT_OF(refusals), DIAGNOSTIC_SYNTAX);
}

static void bad_indentation_has_its_own_kinds(void **state) {
    static const Refusal indentation[] = {
        {"x = 1\n  y = 2", 2, 2, "unexpected indent"},
        {"for x in y:\nz", 2, 0, "after 'for' statement on line 1"},
        {"if x:\n    a\n  b", 3, 2, "unindent does not match"},
    };
    static const Refusal tabs[] = {{"if x:\n\ta\n        b", 3, 8, "tabs and spaces"}};
    assert_refusals(indentation, COUNT_OF(indentation), DIAGNOSTIC_INDENTATION);
    assert_refusals(tabs, COUNT_OF(tabs), DIAGNOSTIC_TAB);
}

static void a_nul_byte_is_refused_with_its_line(void **state) {
    static const char source[] = "x = 1\ny = \0 2";
    Diagnostic diagnostic = {0};
    assert_null(parse_source(&arena, source, sizeof source - 1, false, &diagnostic));
    assert_int_equal(diagnostic.span.line, 2);
    assert_non_null(strstr(diagnostic.message, "null bytes"));
}

static void a_long_message_is_cut_between_characters(void **state) {
    Buffer source = {0};
    buffer_add_text(&source, "from __future__ import ");
    for (int i = 0; i < 200; i++)
        buffer_add_text(&source, "é");
    Diagnostic diagnostic = {0};
    assert_null(parse_source(&arena, source.items, source.count, false, &diagnostic));
    assert_non_null(strstr(diagnostic.message, "é..."));
    vec_free(&source);
}

static void files_parse_however_they_were_saved(void **state) {
    const Node *node = first_statement("\xEF\xBB\xBFif a:\r\n\tb\r\f\r\n\t'''x\r\ny'''");
    assert_span(node->span, (Span){1, 0, 1, 4});
    assert_int_equal(node->body->next->span.line, 4);
    assert_string_equal(node->body->next->value->constant->text.bytes, "x\ny");
    assert_null(first_statement(""));
    assert_null(first_statement("  # nothing"));
}

static void numbers_have_their_values(void **state) {
    assert_int_equal(literal("1_000")->integer, 1000);
    assert_int_equal(literal("0X_fE")->integer, 254);
    assert_int_equal(literal("-0o17")->integer, -15);
    assert_int_equal(literal("9223372036854775807")->integer, INT64_MAX);
    assert_true(literal("0_1.2_5e+2")->real == 125.0);
    const Constant *big = literal("0x8000_0000_0000_0000");
    assert_int_equal(big->kind, CONSTANT_BIG_INT);
    assert_int_equal(big->text.base, 16);
    assert_string_equal(big->text.bytes, "8000000000000000");
}

static void escapes_are_decoded(void **state) {
    assert_string_equal(literal("'\\t\\101\\xe9\\u20ac\\q\\\n' r'\\''")->text.bytes, "\tAé€\\q\\'");
    assert_string_equal(literal("b'\\xe9\\u20ac'")->text.bytes, "\xe9\\u20ac");
    assert_string_equal(literal("'\\ud800'")->text.bytes, "\xED\xA0\x80");
    assert_int_equal(literal("'a\\0b'")->text.size, 3);
}

static void names_are_normalised(void **state) {
    assert_string_equal(first_statement("ﬁµ")->value->name, "fiμ");
}

static void spans_count_code_points(void **state) {
    assert_span(first_statement("'é€' + (bé)")->value->operand->span, (Span){1, 8, 1, 10});
    assert_span(first_statement("(a).b(1,\n  2)")->value->span, (Span){1, 0, 2, 4});
}

static void fields_know_their_place_in_the_file(void **state) {
    const Node *field = first_statement("f'''é\\n\n {a.b!r:{w}}'''")->value->items->next;
    assert_span(field->value->span, (Span){2, 2, 2, 5});
    assert_span(field->operand->items->value->span, (Span){2, 9, 2, 10});
}

static void match_is_a_keyword_only_before_cases(void **state) {
    assert_int_equal(first_statement("match (x):\n case _: pass")->kind, NODE_MATCH);
    assert_int_equal(first_statement("match (x)")->kind, NODE_EXPRESSION);
    assert_int_equal(first_statement("match [x]: int")->kind, NODE_ANNOTATED);
}

static void parentheses_may_enclose_the_managers(void **state) {
    assert_int_equal(first_statement("with (a as b, c,): pass")->body->kind, NODE_WITH);
    assert_int_equal(first_statement("with (a, b): pass")->body->kind, NODE_WITH);
    assert_int_equal(first_statement("with (a, b) as c: pass")->value->kind, NODE_TUPLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(syntax_errors_point_at_their_cause),
        cmocka_unit_test(bad_indentation_has_its_own_kinds),
        cmocka_unit_test(a_nul_byte_is_refused_with_its_line),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(files_parse_however_they_were_saved),
        cmocka_unit_test(numbers_have_their_values),
        cmocka_unit_test(escapes_are_decoded),
        cmocka_unit_test(names_are_normalised),
        cmocka_unit_test(spans_count_code_points),
        cmocka_unit_test(fields_know_their_place_in_the_file),
        cmocka_unit_test(match_is_a_keyword_only_before_cases),
        cmocka_unit_test(parentheses_may_enclose_the_managers),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
