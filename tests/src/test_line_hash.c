#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "interp/base/buffer.h"
#include "src/shared/formats/line_hash.h"

static void expect(const char *text, size_t line, const char *wanted) {
    char *hash = line_hash(text, strlen(text), line);
    assert_string_equal(hash, wanted);
    free(hash);
}

// The values are those that GitHub's upload action is known to give.
static void test_hashes_are_githubs(void **state) {
    expect("", 1, "c129715d7a2bc9a3:1");
    expect("a\nb\nc\nd", 1, "271789c17abda88f:1");
    expect("a\nb\nc\nd", 3, "180aee12dab6264:1");
}

static void test_blanks_and_the_kind_of_line_end_do_not_count(void **state) {
    expect("\ta \r\nb\rc\r\n  d", 1, "271789c17abda88f:1");
    expect("\ta \r\nb\rc\r\n  d", 3, "180aee12dab6264:1");
}

static void test_lines_that_hash_alike_are_numbered(void **state) {
    Buffer text = {0};
    buffer_repeat(&text, '\n', 200);
    char *first = line_hash(text.items, text.count, 1);
    assert_string_equal(strchr(first, ':'), ":1");
    first[strlen(first) - 1] = '3';
    expect(buffer_text(&text), 3, first);
    free(first);
    vec_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hashes_are_githubs),
        cmocka_unit_test(test_blanks_and_the_kind_of_line_end_do_not_count),
        cmocka_unit_test(test_lines_that_hash_alike_are_numbered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
