#!/usr/bin/env bash
# Which tests `sotto test` finds and runs, in either style.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# write_test FILE [STATEMENT]
write_test() {
    write "$1" <<<"import os, pytest"$'\n'"def test_it(): ${2-pass}"
}

test_a_pytest_suite_gets_the_verdicts_that_pytest_gives() {
    local suite=$project/tests/runner/suite
    exits 1 sotto test --report report.json "$suite"
    jq --raw-output '.cases[] | "\(.class).\(.name) \(.verdict)"' report.json | LC_ALL=C sort >found
    diff "$suite/expected.txt" found
}

test_it_needs_no_python_and_ignores_an_installed_pytest() {
    write site/pytest/__init__.py <<<'raise SystemExit("the installed one")'
    mkdir site/pytest-9.0.dist-info
    write_test test_a.py 'assert 0.1 + 0.2 == pytest.approx(0.3)'
    exits 0 env -i PYTHONPATH=site PATH=/nowhere "$build/sotto" test test_a.py
    write test_b.py <<<'def test_it(tmp_path): pass'
    exits 3 env -i PATH=/nowhere "$build/sotto" test test_b.py
    has stdout "with no Python"
}

test_a_temporary_folder_is_a_real_path() {
    [[ -d $project/build-environments/venv ]] || return 0
    write test_a.py <<'END'
def test_it(tmp_path):
    with open(tmp_path / "a.txt", "w") as file: file.write("x")
    assert (tmp_path / "a.txt").read_text() == "x"
    print("in", tmp_path)
END
    exits 0 sotto test --python "$project/build-environments/venv" test_a.py
    [[ ! -e $(sed -n 's/^in //p' ../stdout) ]] || fail "the folder is still there"
}

test_a_failed_assert_shows_its_values() {
    write test_a.py <<'END'
import paddle, pytest
def test_shape():
    x = paddle.ones([2, 3])
    assert x.shape == [2, 4]
def test_call():
    name = "é"
    assert name and isinstance(len(name), str), "my words"
def test_near():
    assert (1.5
            == pytest.approx(2))
def test_captured():
    @paddle.jit.to_static
    def step(x, size):
        assert x.sum() > 0 and x.shape[0] == size
    step(paddle.ones([2]), 2)
    step(paddle.ones([2]), 3)
END
    exits 1 sotto test --backend replay --agreement --report report.json test_a.py
    report_has '.cases[0].message' \
        '"AssertionError: assert paddle.Size([2, 3]) == [2, 4]\n  where x.shape = paddle.Size([2, 3])\n  at [1]: 3 != 4"'
    has stdout "my words" "assert 'é' and False" "where len(name) = 1" "assert 1.5 == 2 ± 2.0e-06" \
        "and 2 == 3"
}

test_tests_are_chosen_by_word_and_by_name() {
    write test_a.py <<'END'
import pytest, unittest
@pytest.mark.parametrize("n", [1, 2])
def test_conv(n): pass
def test_conv_3d(): pass
class TestNet:
    @pytest.mark.slow
    def test_conv(self): pass
class Old(unittest.TestCase):
    def test_one(self): pass
    def test_two(self): pass
END
    chosen() {
        exits 0 sotto test --report report.json "${@:2}"
        report_has '[.cases[].name] | join(" ")' "\"$1\""
    }
    chosen "test_conv[1] test_conv[2]" test_a.py::test_conv
    chosen "test_conv[2] test_two" 'test_a.py::test_conv[2]' test_a.py::Old::test_two
    chosen "test_conv" test_a.py::TestNet
    chosen "test_conv_3d test_one" . -k '(CONV or one) and not (slow or conv[)'
    printf '[tool.pytest.ini_options]\naddopts = "-m %s -q"\n' "'not slow'" >pyproject.toml
    chosen "test_conv[1] test_conv[2] test_conv_3d" . -k conv
    exits 2 sotto test test_a.py::test_con
    has stderr "test_a.py has no test test_con"
    exits 2 sotto test -k pool test_a.py
    has stderr "no test matches -k 'pool'"
    exits 2 sotto test -k 'conv (net)' test_a.py
    has stderr "-k takes words"
}

test_x_stops_at_the_first_failure_and_still_tears_down() {
    write conftest.py <<'END'
import pytest
@pytest.fixture(scope="session", autouse=True)
def held():
    yield
    print("released")
END
    write_test test_a.py $'assert False\ndef test_next(): pass'
    write_test test_b.py
    exits 1 sotto test . -x
    has stdout released "0 passed, 1 failed"
    exits 1 sotto test .
    has stdout "2 passed, 1 failed"
    matches stdout released 1
}

test_every_file_is_found_and_survives_a_change_of_folder() {
    write_test suite/test_1.py 'os.chdir("/")'
    write_test suite/test_2.py 'assert os.path.isdir("suite")'
    write_test suite/testplain.py
    write_test suite/net_test.py
    write_test elsewhere/test_linked.py
    write suite/testing_tools.py <<<'SIZE = 1'
    write_test suite/env/test_installed.py 'assert False'
    touch suite/env/pyvenv.cfg
    ln -s ../elsewhere suite/link
    ln -s . suite/circle
    exits 0 sotto test suite
    has stdout "5 passed, 0 failed"
    ln -s nowhere suite/test_dangling.py
    exits 2 sotto test suite
}

test_a_file_may_skip_itself() {
    write test_a.py <<<$'import unittest\nraise unittest.SkipTest("no GPU")'
    write test_b.py <<<$'import pytest\npytest.skip("no TPU", allow_module_level=True)'
    exits 0 sotto test .
    has stdout "no GPU" "no TPU" "0 passed, 0 failed, 2 skipped"
    write test_b.py <<<$'import pytest\npytest.skip("meant as a decorator")'
    exits 1 sotto test .
}

test_the_helpers_of_a_unittest_file_are_not_tests() {
    write test_a.py <<'END'
import unittest
from test_case_base import test_with_faster_guard
def test_double(x): return x * 2
def test_unused(x): pass
def test_plain(): pass
@(lambda test: __import__("functools").partial(test))
def test_it(): pass
def main(): test_plain()
class TestMixin:
    def test_it(self): self.assertEqual(test_double(1), 2)
class Case(TestMixin, unittest.TestCase): pass
END
    exits 0 sotto test test_a.py
    has stdout "ok    test_plain" "ok    test_it" "skip  test_unused" "3 passed, 0 failed, 1 skipped"
}

test_a_body_that_never_runs_does_not_pass() {
    write test_a.py <<'END'
import unittest
def test_generator(): yield
async def test_coroutine(): pass
class Case(unittest.TestCase):
    def test_generator(self): yield
END
    exits 1 sotto test test_a.py
    has stdout "LACKS test_coroutine" "0 passed, 3 failed"
}

test_what_sotto_cannot_run_is_no_verdict() {
    write_test name/test_a.py 'pytest.RaisesGroup'
    write_test raises/test_a.py 'pytest.raises(Exception, lambda: pytest.main())'
    write xfail/test_a.py <<<$'import pytest, sys\n@pytest.mark.xfail\ndef test_it(): sys.settrace(None)'
    write fixture/test_a.py <<<'def test_it(capfd): pass'
    write hook/conftest.py <<<'def pytest_runtest_makereport(item, call): pass'
    write_test hook/test_a.py
    write option/pyproject.toml <<<$'[tool.pytest.ini_options]\naddopts = ["-q", "--doctest-modules"]'
    write_test option/test_a.py
    write least/tox.ini <<<$'[pytest]\naddopts = --cov=.\n[coverage:report]\nfail_under = 90'
    write_test least/test_a.py
    write import/test_a.py <<<$'import sys\ntry: sys.settrace\nexcept Exception: pass\ndef test_it(): pass'
    for folder in *; do
        exits 3 sotto test "$folder"
    done
}

run_tests
