#!/usr/bin/env bash
# A program cannot pass by catching what decides its verdict, or by ignoring an option.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

replay=(--backend replay)

# write_program FILE: what follows the definitions comes from stdin, and begins at line 10.
write_program() {
    write "$1" <<END
import contextlib, sys, unittest
import paddle, sotto
from paddle.jit import to_static
from paddle.jit.sot.psdb import check_no_breakgraph
x = paddle.ones([2])
to_static(lambda x: x + 1)(x)
def scale(x):
    return x * x.sum().item()

$(cat)
END
}

# judged CODE: each command gives this for a program whose last function is the one on stdin.
judged() {
    local body
    body=$(cat)
    write_program a.py <<<"$body"$'\nwork()'
    write_program test_a.py <<<"$body"$'\nclass Case(unittest.TestCase):\n    def test_it(self): work()'
    exits "$1" sotto test "${replay[@]}" test_a.py
    exits "$1" sotto run "${replay[@]}" a.py
    exits "$1" sotto check "${replay[@]}" a.py
}

test_a_caught_gap_is_no_verdict() {
    judged 3 <<<$'def work():\n    with contextlib.suppress(Exception): sys.settrace(None)'
    has stdout "a.py:11:42: no verdict: unsupported: the program went on after"
    judged 3 <<'END'
class Late:
    def __del__(self): sys.settrace(None)
def work(): Late()
END
}

test_a_missing_package_may_be_done_without() {
    judged 0 <<<$'def work():\n    with contextlib.suppress(ImportError): import no_such_package'
    is stderr ""
}

test_a_caught_promise_fails() {
    judged 1 <<'END'
@sotto.max_translations(0)
@to_static
def step(x): return x * 2
def work():
    try: step(x)
    except Exception: pass
END
    has stdout "a.py:14:10: error: broken-promise"
    judged 1 <<'END'
def work():
    with contextlib.suppress(AssertionError), sotto.max_translations(0): to_static(abs_of)(x)
def abs_of(x): return x.abs()
END
    judged 1 <<'END'
def work():
    unittest.TestCase().assertRaises(Exception, to_static(check_no_breakgraph(scale)), x)
END
    has stdout broken-promise
}

test_a_test_may_expect_a_broken_promise_by_name() {
    write_program test_a.py <<'END'
class Case(unittest.TestCase):
    def test_named(self):
        self.assertRaises(sotto.BrokenPromise, to_static(sotto.no_breaks(scale)), x)
    @unittest.expectedFailure
    def test_known(self):
        to_static(sotto.no_breaks(scale))(x)
END
    exits 0 sotto test "${replay[@]}" test_a.py
}

test_a_failed_test_counts_under_check_whatever_the_exit() {
    write_program a.py <<'END'
class Case(unittest.TestCase):
    def test_it(self): self.assertEqual(1, 2)
unittest.main(exit=False)
END
    exits 2 sotto check "${replay[@]}" a.py
    has stdout "a.py:11:24" "a test failed with AssertionError: 1 != 2"
    exits 0 sotto run "${replay[@]}" a.py
}

test_a_function_that_never_returned_has_not_passed() {
    write_program a.py <<'END'
step = to_static(lambda x, size: x.reshape([size]))
for size in map(int, sys.argv[1:]):
    with contextlib.suppress(Exception): step(x, size)
END
    exits 2 sotto check "${replay[@]}" a.py 7 7
    has stdout "a.py:10:34: no verdict: always-raised" ValueError
    exits 0 sotto check "${replay[@]}" a.py 7 2
}

test_an_option_after_the_file_is_an_error_unless_it_is_read() {
    write_program a.py <<<'print(sys.argv[0]); import string; string.Template'
    exits 2 sotto check "${replay[@]}" a.py --max-translations=0
    has stdout "misplaced-option" "sotto check --max-translations N FILE"
    exits 2 sotto run -c pass --report report.json
    has stderr "sotto run --report OUT.json -c CODE"
    exits 0 sotto run "${replay[@]}" a.py --epochs 2 -- --report
    exits 0 sotto run -c 'import sys; print(sys.argv[1:])' --backend gloo
    is stdout "['--backend', 'gloo']"
    write_program b.py <<<'unittest.main()'
    exits 2 sotto check "${replay[@]}" b.py --format json
    has stderr "options come before the file"
}

test_the_host_may_be_what_reads_an_option() {
    local python=(--python "$project/build-environments/venv")
    [[ -d ${python[1]} ]] || return 0
    write a.py <<'END'
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--backend")
print(parser.parse_args().backend)
END
    exits 0 sotto run "${python[@]}" a.py --backend gloo
    is stdout gloo
    exits 2 sotto run "${python[@]}" -c 'import textwrap; textwrap.dedent("")' --backend gloo
    has stderr "--backend went to the program"
}

test_a_back_end_that_cannot_write_its_files_gives_no_verdict() {
    write_program a.py <<'END'
for _ in range(2):
    with contextlib.suppress(Exception): to_static(lambda x: x.exp().sum())(paddle.ones([5000]))
END
    sed -i 6d a.py
    # The limit would apply to the files that keep the output, too.
    # shellcheck disable=SC2317 # `exits` calls it
    limited() { (ulimit -f 1 && TMPDIR=$PWD sotto "$@" 2>/dev/null) | cat >report.json; }
    set -o pipefail
    exits 2 limited check --backend gccjit --format json a.py
    report_has '[.verdict, .findings[0].code]' '["no verdict", "backend-failed"]'
}

run_tests
