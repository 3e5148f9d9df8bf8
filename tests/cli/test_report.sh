#!/usr/bin/env bash
# The JSON that --report writes.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# Three translations (two before the branch, one after it), one miss and three breaks.
write_program() {
    write "$1" <<'END'
import paddle
class Config: mode = "train"
@paddle.jit.to_static
def step(x, config):
    if (x * len(config.mode)).sum() > 0:
        return x + 1
for Config.mode in ("train", "train", "eval"):
    step(paddle.ones([4]), Config())
END
}

test_counts_breaks_and_misses_are_reported() {
    write_program m.py
    exits 0 sotto run --report report.json m.py
    is stdout ""
    report_has '{version, backend, translations, hits, fallbacks, mismatches, tests}' \
        '{"version": 1, "backend": "orc", "translations": 3, "hits": 3, "fallbacks": 0,
          "mismatches": 0, "tests": null}'
    report_has '.kernels_compiled > 0' true
    report_has '.breaks | map({code, file, line, column, function, count})' \
        '[{"code": "tensor-branch", "file": "m.py", "line": 5, "column": 8, "function": "step",
           "count": 3}]'
    report_has '.breaks[0].stack | map([.function, .line])' '[["step", 5], ["<module>", 8]]'
    report_has '.misses | map([.source, .was, .now, .file, .line])' \
        "[[\"Config.mode\", \"'train'\", \"'eval'\", \"m.py\", 5]]"
}

test_replay_compiles_no_kernel() {
    write_program m.py
    exits 0 sotto run --backend replay --report report.json m.py
    report_has '[.backend, .translations, .kernels_compiled]' '["replay", 3, 0]'
}

test_fallbacks_are_reported_with_their_place() {
    write m.py <<'END'
from paddle.jit.sot import psdb, symbolic_translate
def f():
    psdb.fallback()
symbolic_translate(f)()
END
    exits 0 sotto run --report report.json m.py
    report_has '[.fallbacks, (.fallback_sites | map([.code, .function, .count]))]' \
        '[1, [["explicit", "f", 1]]]'
}

test_tests_are_counted() {
    write test_a.py <<'END'
import unittest
class Case(unittest.TestCase):
    def test_a(self): pass
    def test_b(self): pass
    def test_c(self): self.fail()
END
    exits 1 sotto test --report report.json test_a.py
    report_has .tests '{"passed": 2, "failed": 1, "skipped": 0}'
}

test_a_failed_run_is_reported_too() {
    write_program m.py
    echo '1 / 0' >>m.py
    exits 1 sotto run --backend replay --report report.json m.py
    report_has .translations 3
    exits 2 sotto run --report report.json absent.py
    report_has .translations 0
}

test_an_old_report_is_replaced_whole_not_written_over() {
    echo old >report.json
    ln report.json held_by_a_reader
    touch m.py
    exits 0 sotto run --report report.json m.py
    report_has .version 1
    exits 0 cat held_by_a_reader
    is stdout old
    exits 0 ls -A
    matches stdout '' 3
}

test_a_relative_path_is_not_moved_by_chdir() {
    write elsewhere/m.py <<<'import os; os.chdir("elsewhere")'
    exits 0 sotto run --report report.json elsewhere/m.py
    report_has .version 1
}

test_any_name_stays_valid_json() {
    local name=$'a"b\\c\n\t\001é\xff.py'
    write_program "$name"
    sed -i 's/"eval"/"\\"\\\\\\0\\udc80é"/' "$name"
    exits 0 sotto run --backend replay --report report.json "$name"
    exits 0 iconv -f UTF-8 -t UTF-8 report.json
    report_has '.breaks[0].file' '"a\"b\\c\n\t\u0001é\ufffd.py"'
    report_has '.misses[0].now[1:-1]' '"\"\\\\\\x00\\udc80é"'
}

test_a_report_to_stdout_follows_what_the_program_printed() {
    echo 'print("first")' >m.py
    exits 0 sotto run --report /dev/stdout m.py
    has stdout $'first\n{' '"version": 1'
}

test_an_unwritable_path_is_an_error() {
    touch m.py
    exits 2 sotto run --report absent/report.json m.py
    is stderr "sotto: cannot write absent/report.json: No such file or directory"
    exits 2 sotto run --report . m.py
    is stderr "sotto: cannot write .: Is a directory"
}

run_tests
