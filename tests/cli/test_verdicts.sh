#!/usr/bin/env bash
# `sotto test` fails when it should: each of its checks is seen to fail here.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# write_case FILE: the body of one test comes from stdin, and begins at line 13.
write_case() {
    write "$1" <<END
import math, unittest
import paddle
from paddle.jit.sot.psdb import check_no_breakgraph
from test_case_base import TestCaseBase, test_instruction_translator_cache_context

def double(x):
    return x * 2
@check_no_breakgraph
def round_up(x):
    return math.ceil(x) + 1
class Case(TestCaseBase):
    def test_it(self):
$(sed 's/^/        /')
END
}

write_passing_case() {
    write_case "$1" <<<'self.assert_results(double, paddle.ones([3]))'
}

test_a_passing_test_shows_its_translations() {
    write_passing_case test_a.py
    exits 0 sotto test test_a.py
    matches stdout '^  ok +Case.test_it +1 translation$'
    has stdout "1 passed, 0 failed, 0 skipped"
    lacks stdout $'\e'
}

test_a_wrong_translate_count_fails() {
    write_case test_a.py <<'END'
with test_instruction_translator_cache_context() as cache:
    self.assert_results(double, paddle.ones([3]))
    self.assertEqual(cache.translate_count, 2)
END
    exits 1 sotto test test_a.py
    has stdout "FAIL  Case.test_it" '"test_a.py", line 15' "1 != 2" "0 passed, 1 failed"
}

test_a_forbidden_break_fails_naming_its_line_and_reason() {
    write_case test_a.py <<<'self.assert_results(round_up, paddle.to_tensor(1.5))'
    exits 1 sotto test test_a.py
    matches stdout 'InnerError: .*test_a.py:10:12: tensor-value: Python needs a tensor.s value'
    has stdout "0 passed, 1 failed"
}

test_one_wrong_bit_from_a_back_end_is_a_mismatch() {
    write_passing_case test_a.py
    exits 4 "$build/tests/sotto-wrong" test --report report.json test_a.py
    has stdout "result[0] is 2.0000002 when captured, but 2.0 when eager"
    report_has '[.backend, .mismatches, .tests.failed]' '["wrong", 1, 1]'
}

test_a_program_cannot_hide_a_mismatch() {
    write_case test_a.py <<'END'
with self.assertRaises(AssertionError):
    self.assert_results(double, paddle.ones([3]))
END
    exits 4 "$build/tests/sotto-wrong" test test_a.py
    has stderr "captured and eager results differ"
}

test_a_back_end_that_cannot_load_is_an_error_even_if_caught() {
    cp "$build/sotto" .
    write_case test_a.py <<'END'
try: self.assert_results(double, paddle.ones([3]))
except Exception: pass
END
    for backend in orc gccjit; do
        exits 2 ./sotto test --backend $backend test_a.py
        has stderr "cannot load the $backend back end" "libsotto-$backend.so"
    done
    exits 0 ./sotto test --backend replay test_a.py
}

test_plug_ins_are_found_through_a_link_to_the_program() {
    ln -s "$build/sotto" link
    write_passing_case test_a.py
    exits 0 ./link test test_a.py
}

test_a_lack_is_no_verdict_unless_another_test_fails() {
    write_case test_a.py <<<'import sys; sys.settrace(None)'
    write_case test_b.py <<<'self.fail()'
    exits 3 sotto test test_a.py
    has stdout "LACKS Case.test_it" "sys.settrace"
    exits 1 sotto test test_a.py test_b.py
}

test_a_folder_is_searched_and_a_broken_file_stops_no_other() {
    write suite/test_a.py <<<'x = ('
    write_case suite/deep/test_b.py <<<'self.skipTest("not today")'
    write_passing_case suite/test_c.py
    write suite/helper.py <<<'raise SystemExit'
    exits 1 sotto test --backend replay suite
    has stdout "not today" "1 passed, 1 failed, 1 skipped"
    has stderr "'(' was never closed"
}

test_finding_no_test_is_no_verdict() {
    mkdir empty
    exits 2 sotto test empty
    has stderr "found no file named test_*.py"
    touch test_a.py
    write_passing_case test_b.py
    exits 2 sotto test --backend replay test_a.py test_b.py
    has stderr "test_a.py has no tests"
    exits 2 sotto test --backend replay empty test_b.py
    has stderr "found no file named test_*.py in empty"
}

test_a_file_that_exits_on_import_does_not_pass() {
    write test_a.py <<<'import sys; sys.exit(0)'
    exits 1 sotto test test_a.py
    has stderr "test_a.py exits while it is being imported"
}

run_tests
