#!/usr/bin/env bash
# Paddle's verdict, which `sotto check` gives by default. What Paddle does with each of these was seen by running it.
# shellcheck disable=SC2016 # Backquotes are in the messages.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --backend replay --report report.json "$@"
}

# write_function FILE: the body of `f(x)` comes from stdin, and begins at line 4.
write_function() {
    {
        printf 'import math, paddle\n@paddle.jit.to_static\ndef f(x):\n'
        sed 's/^/    /'
        printf 'f(paddle.ones([3]))\n'
    } | write "$1"
}

test_what_only_paddle_breaks_on_fails_under_its_name() {
    write_function a.py <<'END'
def size(y):
    return math.prod(y.shape)
if x is not None:
    x = x * size(x)
return x
END
    exits 0 check --no-paddle a.py
    exits 1 check a.py
    report_has '[.findings[] | select(.code == "paddle-break") | .line]' '[5, 6]'
    has stdout "a.py:5:16: error: paddle-break: BuiltinFunctionBreak" "math.prod(list)" \
        "DataDependencyControlFlowBreak" "given = x is not None"
    report_has '[.findings[0].calls[].function]' '["f", "<module>"]'
}

test_the_last_line_and_the_report_name_the_judge() {
    echo 'return x + 1' | write_function a.py
    for option in --threads=1 --paddle; do
        exits 0 check "$option" a.py
        matches stdout '^passed: .*; predicted for Paddle 3.3.1'
        report_has .judge '{"name": "paddle", "version": "3.3.1", "confirmed": false}'
    done
    exits 0 check --no-paddle a.py
    matches stdout "^passed: .*; judged by Sotto's tracer alone$"
    report_has '[.judge.name, has("paddle_translations")]' '["sotto", false]'
    exits 2 check -c 'import numpy'
    has stdout "judged by Sotto's tracer alone"
    exits 2 check --paddle --no-paddle a.py
    has stderr contradict
}

test_a_place_where_both_break_is_listed_once() {
    echo 'return x + 1 if x.sum() > 0 else x' | write_function a.py
    exits 1 check a.py
    report_has '[.findings[] | select(.severity == "error") | .code]' '["tensor-branch"]'
    echo '{"version": 1, "accepted": [
      {"file": "a.py", "function": "f", "code": "tensor-branch", "subject": "x.sum() > 0", "sites": 1},
      {"file": "a.py", "function": "f", "code": "paddle-break", "subject": "x.sum() > 0", "sites": 1}]}' >b.json
    exits 0 check --paddle --baseline b.json a.py
    lacks stdout "is fixed"
    exits 0 check --baseline b.json --update-baseline a.py
    lacks stdout "is kept"
}

test_only_declining_the_judge_renames_a_check() {
    echo 'return x + 1' | write_function a.py
    exits 0 check --baseline b.json --update-baseline a.py
    exits 0 check --paddle --baseline b.json a.py
    exits 2 check --no-paddle --baseline b.json a.py
    has stderr 'no check `--no-paddle a.py`'
}

test_the_fix_for_a_test_against_none_passes() {
    printf 'given = x is not None\nreturn x + 1 if given else x\n' | write_function a.py
    exits 0 check a.py
}

test_a_try_is_skipped_in_the_captured_function_alone() {
    printf 'try:\n    return x + 1\nexcept ValueError:\n    return x\n' | write_function a.py
    exits 1 check a.py
    has stdout "a.py:5:" "skipped frame"
    printf 'def g():\n    try:\n        return x + 1\n    except ValueError:\n        return x\nreturn g()\n' |
        write_function b.py
    exits 0 check b.py
}

test_an_unknown_construct_gives_no_verdict_unless_something_fails() {
    printf 'return paddle.full(range(1, 3), 1.0) + x[0]\n' | write_function a.py
    exits 0 check --no-paddle a.py
    exits 2 check a.py
    has stdout "no verdict: paddle-unknown" "paddle.full(.., range)"
    printf 'y = paddle.full(range(1, 3), 1.0)\nreturn y * len({1, x.ndim})\n' | write_function b.py
    exits 1 check b.py
    has stdout "warning: paddle-unknown" "error: paddle-break: FallbackError"
}

test_full_graph_is_never_a_pass_and_sots_rules_say_nothing_of_it() {
    write a.py <<'END'
import paddle
@paddle.jit.to_static(full_graph=True)
def f(x, y):
    return x + y if y is not None else x
f(paddle.ones([3]), paddle.ones([3]))
END
    exits 2 check a.py
    report_has '[.findings[] | select(.severity != "note") | .code]' '["paddle-unknown"]'
    report_has .paddle_translations 1
    has stdout "full_graph=True" "--confirm"
}

test_a_variable_that_changes_paddles_tracer_leaves_no_verdict() {
    write a.py <<<$'import paddle\npaddle.jit.to_static(lambda x: x + 1)(paddle.ones([3]))'
    SOT_ALLOW_DYNAMIC_SHAPE=True SOT_LOG_LEVEL=0 exits 0 check a.py
    SOT_ALLOW_DYNAMIC_SHAPE=0 exits 2 check a.py
    has stdout "SOT_ALLOW_DYNAMIC_SHAPE=0"
    sed -i '1i import os; os.environ["ENABLE_FALL_BACK"] = "False"' a.py
    exits 2 check a.py
    has stdout "ENABLE_FALL_BACK=False"
}

test_a_retranslation_of_paddles_alone_names_its_cause() {
    write a.py <<'END'
import paddle
f = paddle.jit.to_static(lambda x, rate: x * rate)
for rate in (0.5, 0.4, 0.3, 0.2):
    f(paddle.ones([3]), rate)
END
    exits 0 check a.py
    report_has '[.translations, .paddle_translations]' '[2, 4]'
    has stdout "warning: retranslation: 1× rate: 0.5 → 0.4" "warning: paddle-retranslation: 2× rate: 0.4 → 0.3 → 0.2"
}

test_a_budget_does_not_pass_on_a_count_that_is_a_guess() {
    echo 'return x * round(2.5)' | write_function a.py
    exits 1 check --max-translations 9 a.py
    report_has '[.findings[].code]' '["paddle-break"]'
    exits 0 check --baseline known.json --update-baseline a.py
    exits 1 check --baseline known.json --max-translations 9 a.py
    has stdout "paddle-unknown" "is a guess; not in the baseline"
    exits 0 check --baseline known.json --max-translations 9 --update-baseline a.py
    exits 0 check --baseline known.json --max-translations 9 a.py
}

test_a_baseline_accepts_failures_and_unknowns() {
    printf 'y = paddle.full(range(1, 3), 1.0)\nreturn y * round(2.5)\n' | write_function a.py
    exits 0 check --baseline known.json --update-baseline a.py
    exits 0 check --baseline known.json a.py
    sed -i 's/range(1, 3)/range(1, 4)/' a.py
    exits 1 check --baseline known.json a.py
}

test_ordinary_models_pass() {
    cp "$project"/samples/{gpt,decode_gpt}.py .
    exits 0 check decode_gpt.py
    exits 0 check --model 'GPT(11, 8)' --input 'int64[2,5]:11' gpt.py
    write net.py <<'END'
import paddle
from paddle.vision.models import resnet18
class Net(paddle.nn.Layer):
    def __init__(self):
        super().__init__()
        self.body = resnet18()
    def forward(self, x):
        return self.body(x).argmax(-1)
END
    exits 0 check --shapes-only --model 'Net()' --input 'float32[2,3,32,32]' net.py
}

test_a_marked_function_is_unknown_whatever_it_holds() {
    write_function a.py <<'END'
return marked(x) + 1
END
    sed -i '1a marked = paddle.jit.marker.capture_control_flow(lambda x: x if x.sum() > 0 else -x)' a.py
    exits 2 check a.py
    report_has '[.findings[] | select(.severity != "note") | [.code, .line]]' '[["paddle-unknown", 2]]'
    exits 0 check --no-paddle a.py
    sed -i 's/capture_control_flow.*/unified(lambda x: x * 2)/' a.py
    exits 2 check a.py
}

test_watching_adds_no_guard_and_changes_no_graph() {
    cp "$project"/samples/{gpt,decode_gpt}.py .
    write both.py <<'END'
import sys, _constructs
if sys.argv[1:] == ["watched"]:
    _constructs.take()
del sys.argv[1:]
import decode_gpt
decode_gpt.main()
END
    for stage in guards graph; do
        sotto dump --backend replay --stage "$stage" both.py plain >plain.txt 2>/dev/null
        sotto dump --backend replay --stage "$stage" both.py watched >watched.txt 2>/dev/null
        (($(wc -l <plain.txt) > 50)) || fail "nothing was captured"
        sed -i 's/0x[0-9a-f]*//g' plain.txt watched.txt
        cmp plain.txt watched.txt || fail "the $stage differ"
    done
}

run_tests
