#include "arrays.h"

#include <unistd.h>

static void buffers_are_aligned_and_separate(void **state) {
    static const size_t sizes[] = {0, 1, 64, 65, 1000, 1 << 20, (2 << 20) - 1, (5 << 20) + 3};
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            char *a = elements_alloc(sizes[i]), *b = elements_alloc(sizes[i]);
            assert_true(a && b && a != b && (uintptr_t)a % 64 == 0 && (uintptr_t)b % 64 == 0);
            memset(a, 1, sizes[i]);
            memset(b, 2, sizes[i]);
            assert_null(memchr(a, 2, sizes[i]));
            elements_free(a, sizes[i]);
            elements_free(b, sizes[i]);
        }
}

// Fresh pages would be zero. Only one is touched.
static void a_very_large_buffer_is_used_again(void **state) {
    const size_t bytes = 600 << 20;
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
    if ((size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < 10 * bytes)
        skip();
    for (int round = 0; round < 2; round++) {
        char *buffer = elements_alloc(bytes);
        assert_int_equal(buffer[100]++, round);
        elements_free(buffer, bytes);
    }
}

static void more_than_the_machine_has_is_refused(void **state) {
    assert_null(elements_alloc((size_t)1 << 46));
    assert_null(elements_alloc(SIZE_MAX));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(buffers_are_aligned_and_separate),
        TEST(a_very_large_buffer_is_used_again),
        TEST(more_than_the_machine_has_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
