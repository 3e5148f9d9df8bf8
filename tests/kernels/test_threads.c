#include "arrays.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 1000 };

static void count_visits(void *context, int64_t part, int64_t begin, int64_t end) {
    for (int64_t item = begin; item < end; item++)
        ((int *)context)[item]++;
}

static void each_item_is_done_once_whatever_the_threads_and_parts(void **state) {
    enum { LOOPS = 2000 };
    int visits[ITEMS] = {0};
    for (int loop = 0; loop < LOOPS; loop++) {
        kernel_set_threads(1 + loop / 50 % 5);
        parallel_run(count_visits, visits, ITEMS, 1 + loop % 37);
    }
    for (int item = 0; item < ITEMS; item++)
        assert_int_equal(visits[item], LOOPS);
}

// Returns only once another thread has come too.
static void meet(void *context, int64_t part, int64_t begin, int64_t end) {
    _Atomic int *arrivals = context;
    for (++*arrivals; *arrivals < 2;)
        usleep(100);
}

static void meet_a_worker(void) {
    _Atomic int arrivals = 0;
    alarm(30);
    kernel_set_threads(2);
    parallel_run(meet, (void *)&arrivals, 2, 2);
    alarm(0);
}

static void a_worker_that_has_gone_to_sleep_is_woken(void **state) {
    meet_a_worker();
    usleep(20 * 1000);
    meet_a_worker();
}

static void the_child_of_a_fork_gets_workers_of_its_own(void **state) {
    meet_a_worker();
    pid_t child = fork();
    meet_a_worker();
    if (child == 0)
        _exit(0);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_item_is_done_once_whatever_the_threads_and_parts),
        TEST(a_worker_that_has_gone_to_sleep_is_woken),
        TEST(the_child_of_a_fork_gets_workers_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
