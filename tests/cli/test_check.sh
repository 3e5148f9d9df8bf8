#!/usr/bin/env bash
# `sotto check`: what it reports, and that it passes nothing that it has not checked.
# shellcheck disable=SC2016 # Backquotes are in the messages, and dollars in scripts for others.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --no-paddle --backend replay --report report.json "$@"
}

# write_program FILE: the text comes from stdin, and begins at line 3.
write_program() {
    { printf 'import paddle\nx = paddle.ones([3])\n' && cat; } | write "$1"
}

write_clean() {
    { printf '@paddle.jit.to_static\ndef f(x):\n    return x * 2\nf(x)\n' && cat; } | write_program "$1"
}

codes_are() {
    report_has '[.findings[].code]' "$1"
}

test_one_run_names_all_that_is_wrong_with_the_sample() {
    cp "$project"/samples/decoder*.py .
    exits 1 sotto check --report report.json decoder.py
    codes_are '["tensor-branch", "native-call", "paddle-break", "tensor-value", "retranslation", "untraced", "untraced"]'
    report_has '[.breaks[].count]' '[8, 8, 4]'
    report_has '[.findings[0].calls[].function]' '["Block.attend", "Block.forward", "Decoder.forward", "main", "<module>"]'
    has stdout "decoder.py:15:8: error: tensor-branch" "  in tame, 8 times" "temperature: 1.0 → 0.8" "paddle.where"
    (($(wc -l <../stdout) <= 60)) || fail "more than 60 lines"
    lacks stdout $'\e'
    exits 0 sotto check decoder_fixed.py
    has stdout "passed: 0 errors; 1 translation, 3 hits; 4 runs compared with eager"
}

test_carets_allow_for_tabs_wide_characters_and_line_ends() {
    printf '\xef\xbb\xbfimport paddle\r\n@paddle.jit.to_static\r\ndef f(é):\r\n\treturn "漢字",\té.item()\r\nf(paddle.ones([1]))' >a.py
    exits 1 check a.py
    has stdout "a.py:4:15: error" $'    return "漢字", é.item()\n                   ^^^^^^^^\n'
}

test_a_break_is_one_row_wherever_it_hides() {
    write_program a.py <<'END'
import logging, warnings
def noisy(n):
    for i in range(n):
        print(i)
        yield i
@paddle.jit.to_static
def f(x):
    for _ in range(3):
        logging.warning("step")
    warnings.warn("old")
    return x * sum(noisy(2))
f(x)
END
    exits 1 check a.py
    report_has '[.breaks[] | [.line, .count]]' '[[11, 3], [12, 1], [6, 1]]'
    report_has '[.fallbacks, .misses]' '[0, []]'
    has stderr $'WARNING:root:step\nWARNING:root:step\nWARNING:root:step'
}

test_breaks_behind_another_in_a_generator_or_property_are_found_in_the_same_run() {
    write_program a.py <<'END'
def parts(x):
    for i in range(3):
        print(i)
        yield x if x.sum() > i else -x
class Noisy:
    @property
    def size(self):
        print("size")
        return x.sum().item()
    def __del__(self):
        print("gone")
@paddle.jit.to_static
def f(x, box):
    for part in parts(x):
        x = x + part
    return x * box.pop().size
f(x, [Noisy()])
END
    exits 1 check a.py
    report_has '[.breaks[] | [.line, .code, .count]]' \
        '[[5, "native-call", 3], [6, "tensor-branch", 3], [10, "native-call", 1], [11, "tensor-value", 1]]'
}

test_retranslations_are_grouped_by_cause_and_counted_for_each_function() {
    write_program a.py <<'END'
@paddle.jit.to_static
def f(cache):
    return [cache[0][:, i] * 2 for i in range(cache[0].shape[1])]
for size in (4, 4, 5, 6):
    f([paddle.ones([2, size])])
END
    exits 0 check a.py
    has stdout "a.py:5:" "2× cache[0].shape[1]: 4 → 5 → 6" "costing" "hint: pad"
    matches stdout '^f +4 +1 +3 +3 +30 '
    exits 0 check --max-translations 3 a.py
    exits 1 check --max-translations 2 a.py
    has stdout "the run took 3, but --max-translations allows 2"
}

test_misses_that_follow_from_one_change_are_one_cause() {
    write_program a.py <<'END'
@paddle.jit.to_static
def f(x):
    y = x * 2
    print()
    return y + 1
f(x), f(paddle.ones([5]))
END
    exits 1 check a.py
    report_has '[.findings[1:][].message]' '["2× x.shape[0]: 3 → 5"]'
}

test_what_a_resumed_trace_finds_on_the_stack_is_named_as_written() {
    write_program a.py <<'END'
@paddle.jit.to_static
def f(x, y, names):
    for name in iter(names):
        print()
        {name: 0}
    return (y + 1).scale(int(x.sum()))
f(x, x + 1, ["a", "b"]), f(x * 2, x + 1, ["a"]), f(x, x.astype("float64"), ["a"])
END
    exits 1 check a.py
    report_has '[.misses[].source] | unique' '["(y + 1).dtype", "int(x.sum())", "len(names)", "name", "y.dtype"]'
    has stdout "fix the break on line 8"
}

test_untraced_branches_are_listed_but_not_the_compilers_own() {
    write_program a.py <<'END'
@paddle.jit.to_static
def f(x, n):
    assert 0 < n < 9, f"bad {n}"
    with paddle.no_grad():
        while n:
            n -= 1
    try:
        y = x if n == 0 else x * 3
    except KeyError as error:
        raise ValueError() from error
    finally:
        x = x + 1
    if n > 5:
        x = x * 5
        x = x * 6
    return x + y
@paddle.jit.to_static
def idle(x):
    return x
f(x, 2)
END
    exits 0 check a.py
    report_has '[.findings[] | [.code, .line]]' '[["untraced", 10], ["untraced", 11], ["untraced", 16], ["untraced", 20]]'
    has stdout 'reached `x * 3`' 'reached `x = x * 5`' '`idle` is wrapped for capture, but was never called'
}

test_a_program_that_captures_nothing_or_fails_has_no_verdict() {
    write_program a.py <<<'paddle.jit.to_static(abs)'
    exits 2 check a.py
    codes_are '["nothing-captured"]'
    for ending in 'raise KeyError(1)' 'raise SystemExit(1)' 'exit(4)' 'exit("no")' 'def'; do
        write_clean a.py <<<"$ending"
        exits 2 check a.py
        report_has '[.verdict, .findings[0].code, .findings[0].line]' '["no verdict", "program-failed", 7]'
    done
    write_clean a.py <<<'raise KeyboardInterrupt'
    exits 130 check a.py
    write_clean a.py <<<'exit(0)'
    exits 0 check a.py
    exits 2 check absent.py
}

test_a_lack_is_no_verdict_even_if_the_program_catches_it() {
    write_clean a.py <<<'import sys; sys.settrace(None)'
    exits 3 check a.py
    write_clean a.py <<<$'try: paddle.hub.load(x)\nexcept Exception: pass'
    exits 3 check a.py
    matches stdout '^a.py:7:6: no verdict: unsupported: .*paddle.hub.load'
    write_clean a.py <<<$'try: from sys import settrace\nexcept ImportError: pass'
    exits 0 check a.py
    has stdout "warning: unsupported" "sys.settrace"
}

test_a_unittest_file_is_judged_by_its_tests_and_then_by_its_breaks() {
    write_program a.py <<'END'
import sys, unittest
mode = sys.argv.pop()
class Case(unittest.TestCase):
    def test_it(self):
        paddle.jit.to_static(lambda x: float(x[0]) if mode == "break" else x + 1)(x)
        self.assertNotEqual(mode, "fail")
unittest.main()
END
    exits 0 check a.py pass
    exits 1 check a.py break
    exits 2 check a.py fail
}

test_a_wrong_back_end_is_a_mismatch_and_a_missing_one_no_verdict() {
    write_clean a.py </dev/null
    exits 4 "$build/tests/sotto-wrong" check --format sarif a.py
    has stdout '"ruleId": "mismatch"' '"startLine": 5'
    cp "$build/sotto" .
    exits 2 ./sotto check --report report.json a.py
    codes_are '["backend-failed"]'
}

write_model() {
    write_program parts/net.py <<'END'
class Base(paddle.nn.Layer):
    def forward(self, x):
        return self.scale(x) + 1
    @staticmethod
    def scale(x):
        return x * float(x[0])
class Net(Base): pass
class Idle(Base): pass
class Stack(paddle.nn.Sequential): pass
def double(x):
    return x * 2
END
    write_program a.py <<'END'
from parts.net import Net, Stack, double
def step(x):
    return double(x)
step(x), Net()(x), Stack(paddle.nn.ReLU())(x)
END
}

test_capture_names_functions_methods_and_layers_in_any_module() {
    write_model
    for name in step a.step double parts.net.double Stack; do
        exits 0 check --capture $name a.py
        report_has .translations 1
    done
    for name in Net Net.forward Base.forward net.Base.scale; do
        exits 1 check --capture $name a.py
        has stdout "parts/net.py:8:20: error: tensor-value"
    done
    exits 0 check --capture step --capture double --capture step a.py
}

test_a_name_that_is_never_found_or_called_is_no_pass() {
    write_model
    for name in ouble other.double Net.absent ""; do
        exits 2 check --capture step --capture "$name" a.py
        has stdout "no function, method or layer class named \`$name\`"
    done
    exits 2 check --capture Net --capture Idle a.py
    has stdout 'parts/net.py:10:1: no verdict: missing-target: `Idle` was never called'
}

test_a_model_needs_no_driver() {
    write_program a.py <<'END'
class Net(paddle.nn.Layer):
    def __init__(self, words):
        super().__init__()
        self.embed = paddle.nn.Embedding(words, 4)
    def forward(self, ids, pair, scale, *, mask):
        assert (ids.dtype, pair[0].shape, pair[1], scale) == (paddle.int64, [], "a[1]", 0.5)
        return self.embed(ids) * scale * mask.astype("float32")
if __name__ == "__main__":
    raise SystemExit("the main block ran")
END
    local rest=(--input "(float16[], 'a[1]')" --input 0.5 --input 'mask=bool[4]' a.py)
    exits 0 check --model 'Net(2)' --input 'int64[2, 64]' "${rest[@]}"
    matches stdout '^Net.forward +1 +0 +1 +1 '
    exits 2 check --model 'Net(2)' --input 'int64[2, 64]:100' "${rest[@]}"
    exits 2 check --model 'Other()' a.py
    has stdout "NameError"
    exits 2 check --model Net a.py
    has stdout "call it to make an instance"
    for spec in 'float33[2]' 'float32[-1]' 'float32[2' 'float32' 'float32[2]:5' 'int8[2]:999' ''; do
        exits 2 check --model 'Net(2)' --input "$spec" a.py
        has stderr "bad --input '$spec'"
    done
    exits 2 check --input 1 a.py
}

test_shapes_only_says_where_it_had_to_stop() {
    write_program a.py <<'END'
def whole(x): return x * 2
def broken(x): return x if x.sum() > 0 else -x
END
    exits 0 check --shapes-only --model whole --input 'float32[100000, 100000]' a.py
    has stdout "values were not compared"
    exits 1 check --shapes-only --baseline b.json --update-baseline --model broken --input 'float32[9]' a.py
    has stdout "tensor-branch" "the rest went unchecked"
    [[ ! -e b.json ]] || fail "a baseline was written"
}

test_each_example_shows_its_code_and_each_fix_removes_it() {
    local code examples=0
    for code in $(sotto explain | cut -d' ' -f1); do
        exits 0 sotto explain "$code"
        has stdout "$code: " "Fix: "
        sotto explain --example "$code" >example.py 2>/dev/null || continue
        sotto explain --fixed "$code" >fixed.py
        sotto check --backend replay --report report.json example.py >/dev/null 2>&1 || true
        report_has "[.findings[].code] | index(\"$code\") != null" true
        exits 0 sotto check --backend replay fixed.py # under Paddle too
        lacks stdout ": $code: "
        ((++examples))
    done
    ((examples >= 24)) || fail "only $examples examples"
    exits 2 sotto explain no-such-code
}

run_tests
