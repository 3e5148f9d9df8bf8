#!/usr/bin/env bash
# Ctrl-C raises KeyboardInterrupt, wherever the program is.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# interrupted ARG...: runs sotto, and presses Ctrl-C once it has printed "ready". After "ready to
# sleep", it also waits until the program is asleep.
interrupted() {
    local word rest watchdog
    mkfifo pipe
    # The signal goes to sotto itself: `timeout` can lose one that comes just after it forks.
    # shellcheck disable=SC2016 # the inner shell expands them
    timeout --signal=KILL 120 sh -c 'echo $$ >pid; exec "$@"' sh "$build/sotto" "$@" >pipe &
    watchdog=$!
    {
        while read -r word rest && [[ $word != ready ]]; do :; done
        while [[ $rest ]] && grep -qs '^State:.[^S]' "/proc/$(<pid)/status"; do sleep 0.01; done
        kill -INT "$(<pid)"
        cat
    } <pipe
    wait $watchdog
}

test_an_eager_loop_ends_with_a_traceback_and_a_report() {
    write a.py <<<$'print("ready", flush=True)\nwhile True: pass'
    exits 130 interrupted run --report report.json a.py
    has stderr '"a.py", line' KeyboardInterrupt
    report_has .version 1
}

test_a_sleep_is_cut_short() {
    write a.py <<<$'import time\nprint("ready to sleep", flush=True)\ntime.sleep(1000)'
    exits 130 interrupted run a.py
    has stderr KeyboardInterrupt
}

test_a_loop_of_cache_hits_can_catch_it() {
    write a.py <<'END'
import itertools, paddle
@paddle.jit.to_static
def spin(x):
    try:
        for trip in itertools.count():
            if trip == 100:
                print("ready", flush=True)
            if x.sum() > 0:
                x = x * 1
    except KeyboardInterrupt:
        return "caught"
print(spin(paddle.ones([2])))
END
    exits 0 interrupted run --report report.json a.py
    is stdout caught
    report_has '.hits > 50' true
}

test_an_endless_trace_ends() {
    write a.py <<'END'
import paddle
@paddle.jit.to_static
def spin(x):
    print("ready", flush=True)
    while True:
        x = x + 1
spin(paddle.ones([2]))
END
    exits 130 interrupted run --backend replay a.py
    has stderr "in spin" KeyboardInterrupt
}

# A finalizer passes it on to the program, which by then has no instruction left that looks for it.
test_it_is_not_lost_at_the_end() {
    write a.py <<'END'
import paddle
paddle.jit.to_static(lambda x: x + 1)(paddle.ones([1]))
class Late:
    def __del__(self):
        print("ready", flush=True)
        while True: pass
late = Late()
del late
END
    exits 130 interrupted run --backend replay a.py
    rm pipe
    exits 130 interrupted check --backend replay --report report.json a.py
    report_has '[.verdict, .exit_code]' '["no verdict", 130]'
}

test_no_more_tests_run() {
    write test_a.py <<'END'
import unittest
class Case(unittest.TestCase):
    def test_spin(self):
        print("ready", flush=True)
        while True: pass
END
    write test_b.py <<<'print("second file")'
    exits 130 interrupted test test_a.py test_b.py
    lacks stdout "second file"
}

run_tests
