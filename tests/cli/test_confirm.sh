#!/usr/bin/env bash
# `sotto check --confirm`, with a mock in Paddle's place. `./dev oracle confirm` has the real one.
# shellcheck disable=SC2016 # Backquotes are in the messages.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

python=$project/build-environments/venv/bin/python
export PYTHONDONTWRITEBYTECODE=1

check() {
    sotto check --backend replay --report report.json --python "$python" "$@"
}

confirm() {
    PYTHONPATH=$project/tests/cli/mock_paddle check --confirm "$@"
}

# write_function FILE [CALLS]: the body of `f(x, scale)` comes from stdin, and begins at line 4.
write_function() {
    {
        printf 'import math, os, sys, paddle\n@paddle.jit.to_static\ndef f(x, scale=1):\n'
        sed 's/^/    /'
        printf 'x = paddle.ones([1])\n%s\n' "${2-f(x)}"
    } | write "$1"
}

graver_findings_are() {
    report_has '[.findings[] | select(.severity != "note") | [.code, .line]]' "$1"
}

test_a_pass_names_the_installed_version_and_its_count() {
    echo 'return x + 1' | write_function a.py
    exits 0 confirm a.py
    matches stdout '^passed: .*1 run compared with eager; confirmed by Paddle 9.9, with 1 translation$'
    report_has .judge '{"name": "paddle", "version": "9.9", "confirmed": true}'
    report_has '[.paddle_translations, .functions[].paddle_translations, .paddle_events]' '[1, 1, []]'
}

test_a_break_that_was_not_predicted_fails_and_says_so() {
    printf 'é = x + 1\nreturn é + abs(é)  # paddle: break\n' | write_function a.py
    exits 1 confirm a.py
    has stdout "a.py:5:16: error: paddle-break: MockBreak: it breaks; this was not predicted" \
        "  from <module> at a.py:7:1"
    report_has '[.paddle_events[] | [.effect, .reason, .line]]' '[["break", "MockBreak", 5]]'
    exits 0 confirm --baseline b.json --update-baseline a.py
    exits 0 jq -c '.checks["a.py"].accepted[] | [.function, .subject]' b.json
    is stdout '["f","abs(é)"]'
}

test_a_break_that_paddle_does_not_have_is_a_note() {
    printf 'y = x * math.prod([2])\nreturn y.item()\n' | write_function a.py
    exits 1 check a.py
    exits 0 confirm a.py
    has stdout "a.py:4:13: note: paddle-break: not so under Paddle 9.9" "note: tensor-value: not so"
}

test_a_baseline_of_either_serves_the_other_and_hides_no_second_break() {
    printf 'y = x * math.prod([2])  # paddle: break\nreturn y.item()  # paddle: break\n' |
        write_function a.py
    exits 0 check --baseline predicted.json --update-baseline a.py
    exits 0 confirm --baseline confirmed.json --update-baseline a.py
    cmp predicted.json confirmed.json
    sed -i 's/return y.item()/abs(y)  # paddle: break\n    &/' a.py
    exits 1 confirm --baseline predicted.json a.py
    matches stdout ': error: ' 1
}

test_what_paddle_never_traced_keeps_its_finding() {
    printf 'try:  # paddle: skip\n    return x.item()\nfinally:\n    pass\n' | write_function a.py
    exits 1 confirm a.py
    graver_findings_are '[["paddle-break", 3], ["tensor-value", 5]]'
    has stdout "Paddle 9.9 did not trace this far"
    lacks stdout "not predicted"
}

test_a_skip_that_loses_no_op_is_a_note() {
    printf 'try:  # paddle: relay\n    return abs(x)\nfinally:\n    pass\n' | write_function a.py
    exits 0 confirm a.py
    has stdout "note: paddle-break: skipped frame: mock"
}

test_budgets_and_promises_go_by_paddles_count() {
    echo 'return x * scale' | write_function a.py 'for s in (.5, .25, .75, .125): f(x, s)'
    exits 0 confirm --max-translations 4 a.py
    report_has '[.translations, .paddle_translations]' '[2, 4]'
    report_has '[.findings[] | select(.code | endswith("retranslation")) | .count] | add' 3
    exits 1 confirm --max-translations 3 a.py
    has stdout "the run took 4 under Paddle"
    sed -i 's/^@paddle/import sotto\n@sotto.max_translations(3)\n&/' a.py
    exits 1 confirm a.py
    has stdout "broken-promise" "f should not take more than 3 translations"
}

test_a_caught_promise_counts_unless_a_test_expects_it() {
    echo 'return abs(x)  # paddle: break' | write_function a.py 'import sotto, unittest
try:
    with sotto.no_breaks(): f(x)
except AssertionError: pass'
    exits 1 confirm a.py
    has stdout "error: broken-promise"
    sed -i 's/^try:/with unittest.TestCase().assertRaises(sotto.BrokenPromise):/;/^except/d' a.py
    exits 1 confirm a.py
    lacks stdout "broken-promise"
}

test_sottos_assertions_hold_under_paddle() {
    echo 'return x + 1' | write_function a.py 'import sotto; paddle.hub.load(); f(x)
sotto.assert_close([1.0, {"a": 2}], [1.001, {"a": 2}], rtol=float(sys.argv[1]))'
    exits 0 confirm a.py 0.01
    exits 2 confirm a.py 0.0001
    has stdout "under Paddle 9.9: AssertionError: actual[0] is 1.0, not 1.001"
}

test_a_gap_in_sotto_is_a_note_and_suggests_confirming() {
    echo 'return abs(x)' | write_function a.py 'paddle.hub.load(); f(x)'
    exits 3 check a.py
    has stdout '`--confirm`'
    exits 0 confirm a.py
    has stdout "note: unsupported: in Sotto's own run"
    is stderr ''
    report_has '[.functions[] | [.name, .calls, .paddle_translations]]' '[["f", 1, 1]]'
    sed -i 's/abs(x)/&  # paddle: break/' a.py
    exits 1 confirm a.py
}

test_the_program_is_heard_once_and_reads_the_same_input_twice() {
    echo 'return x + 1' | write_function a.py 'print("said", sys.argv[1:]); os.chdir("/")
for _ in range(int(input())): f(x)'
    exits 0 confirm a.py 'one two' <<<3
    matches stdout "^said \['one two'\]$" 1
    has stdout "3 runs compared"
    exits 0 confirm --format json a.py < <(echo 2)
    matches stderr '^said' 1
    jq --exit-status '.verdict == "passed"' ../stdout >/dev/null
}

test_each_way_to_name_a_program_and_a_target() {
    write pkg/net.py <<'END'
import paddle
class Net(paddle.nn.Layer):
    def forward(self, x):
        return abs(x)  # paddle: break
def unused(x):
    return x
if __name__ == "__main__":
    Net()(paddle.ones([1]))
END
    for way in "--capture Net pkg/net.py" "--capture net.Net.forward -m pkg.net" \
        "--model Net() --input float32[1] pkg/net.py" "--model pkg.net.Net() --input float32[1]"; do
        read -ra words <<<"$way"
        exits 1 confirm "${words[@]}"
        report_has '[.findings[] | [.code, .file, .function, .line]]' \
            '[["paddle-break", "pkg/net.py", "Net.forward", 4]]'
        report_has '[.functions[] | [.name, .paddle_translations]]' '[["Net.forward", 1]]'
    done
    TYPED=$(<pkg/net.py) && export TYPED
    exits 1 confirm --capture Net -c "$TYPED"
    has stdout "<string>:4:16: error" "return abs(x)"
    exits 2 confirm --capture Net --capture unused --capture absent pkg/net.py
    has stdout '`unused` was never called' 'named `absent` was defined'
    exits 2 confirm pkg/net.py
    graver_findings_are '[["nothing-captured", 0]]'
}

test_a_run_that_does_not_end_well_under_paddle_never_passes() {
    echo 'return abs(x)  # paddle: raise' | write_function a.py
    exits 1 confirm --baseline b.json --update-baseline a.py
    has stdout "MockError: it raises" "not written"
    echo 'return abs(x)  # paddle: crash' | write_function a.py
    exits 2 confirm a.py
    has stdout "was killed by SIGKILL"
    for ending in 'os._exit(0)' 'sys.exit(3)' '1 / 0' \
        'import unittest; unittest.FunctionTestCase(lambda: 1 / 0).run()'; do
        echo 'return x' | write_function a.py "f(x)
if paddle.__version__ == '9.9': $ending"
        exits 2 confirm a.py
        has stdout "no verdict: program-failed: under Paddle 9.9"
    done
    echo 'return abs(x), 1 / 0  # paddle: raise' | write_function a.py
    exits 2 confirm a.py
    printf 'raise KeyError\n' | write_function a.py $'try: f(x)\nexcept KeyError: pass'
    exits 2 confirm a.py
    has stdout "no verdict: always-raised"
}

# write_parent STATEMENT: it captures `f`, and under the mock goes on with that.
write_parent() {
    echo 'return x + 1' | write_function a.py "f(x)
if paddle.__version__ == '9.9' and __name__ == '__main__':
    import multiprocessing as mp, subprocess, time
    $1"
}

test_what_another_process_may_capture_leaves_no_verdict() {
    for start in "subprocess.run([sys.executable, '-c', ''])" \
        "os.system('true && ' + sys.executable + ' -V')" \
        "os.waitpid(os.posix_spawn(sys.executable, ['python', '-V'], {}), 0)"; do
        write_parent "$start"
        exits 2 confirm a.py
        has stdout "a.py:9:" "no verdict: paddle-unknown" "runs in another process"
    done
    exits 0 confirm --baseline b.json --update-baseline a.py
    for start in "p = mp.get_context('fork').Process(target=f, args=[x]); p.start(); p.join()" \
        "os.spawnv(os.P_WAIT, sys.executable, ['python', '-V'])" \
        "os.fork() or (time.sleep(1), os._exit(0))"; do
        write_parent "$start"
        exits 2 confirm a.py
        has stdout "no verdict: paddle-unknown: a forked process"
    done
    for start in "system(b'true')" "popen(b'true', b'r')"; do
        write_parent "import ctypes; ctypes.CDLL(None).$start"
        exits 2 confirm a.py
        has stdout "no verdict: paddle-unknown: compiled code starts a process"
    done
    exits 2 confirm -c "import multiprocessing as mp; mp.get_context('spawn').Process().start()"
    has stderr "cannot confirm" "runs in another process"
}

test_a_fork_that_captures_nothing_and_a_plain_tool_pass() {
    write_parent "mp.get_context('fork').Pool(1).map(abs, [1]); os.system('uname 2>&1 | cat')"
    exits 0 confirm a.py
    write_parent "p = subprocess.Popen('true'); time.sleep(0.2); p.poll(); p = subprocess.Popen('true')"
    exits 0 confirm a.py
}

test_the_probe_and_the_prediction_take_the_same_functions_for_relays() {
    write a.py <<'END'
import sys, paddle
quiet = getattr(paddle, "no_grad", None)
def g(*args, **kwargs):
    return paddle.ones([1])
END
    local count=0 call
    for call in 'g(x)' 'g(x, 1, k=x.shape)' 'g(*[x], **vars_)' 'g([x, 1])' 'g(x + 1)' 'g(x.T)' 'g(x[0])' \
        'g(g(x))' 'g(x) + 1' 'x'; do
        for managers in 'quiet()' 'quiet() as q, quiet()'; do
            printf 'def f%d(x, vars_={}):\n    with %s:\n        return %s\n' $((count++)) "$managers" "$call"
        done
    done >>a.py
    cat >>a.py <<'END'
if paddle.__version__ == "9.9":
    from relays import _line_of_relay
    is_relay = lambda f: _line_of_relay(f.__code__, __file__)
else:
    import _constructs
    def is_relay(f):
        _constructs.take()
        paddle.jit.to_static(f)(paddle.ones([2, 2]))
        return "capture a function with try or with" not in _constructs.take()
print([i for i in range(20) if is_relay(globals()[f"f{i}"])])
END
    exits 0 sotto run --backend replay a.py
    is stdout '[0, 1, 2, 3, 4, 5, 6, 7]'
    UNPROBED=1 PYTHONPATH=$project/tests/cli/mock_paddle:$project/src/frameworks/paddle/confirm/lib/_probe_paddle \
        exits 0 "$python" a.py
    is stdout '[0, 1, 2, 3, 4, 5, 6, 7]'
}

test_a_mismatch_in_sottos_run_still_counts() {
    echo 'return x * 2 + 1' | write_function a.py
    PYTHONPATH=$project/tests/cli/mock_paddle \
        exits 4 "$build/tests/sotto-wrong" check --confirm --python "$python" a.py
    has stdout "error: mismatch"
}

test_ctrl_c_ends_both_runs() {
    echo 'return x' | write_function a.py 'import time; f(x); open("runs", "a").write(".")
if paddle.__version__ == "9.9": os.kill(os.getppid(), 2); time.sleep(60)'
    exits 130 confirm a.py
    has stderr interrupted
    [[ $(<runs) == . ]]
}

test_what_cannot_be_confirmed_is_refused() {
    echo 'return x' | write_function a.py 'print("ran"); f(x)'
    exits 2 check --confirm a.py
    has stderr "cannot confirm: Paddle or PyTorch is not installed for $python"
    UNPROBED=1 exits 2 confirm a.py
    has stderr "Paddle 9.9 is not one whose tracer Sotto can watch"
    is stdout ''
    exits 2 confirm -c 'print(1)'
    has stderr "does not import a framework"
    exits 2 confirm --shapes-only a.py
    has stderr "--shapes-only"
    exits 2 confirm --no-paddle a.py
    has stderr "--confirm and --no-paddle contradict each other"
    VIRTUAL_ENV=nowhere exits 2 sotto check --confirm a.py
    has stderr "nowhere/bin/python cannot be run"
}

run_tests
