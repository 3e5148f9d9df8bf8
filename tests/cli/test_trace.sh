#!/usr/bin/env bash
# `sotto trace`. test_tutorial.sh compares whole outputs, and tests/page drives the page.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

trace() {
    sotto trace --backend replay "$@"
}

# Writes a.py, which by convention captures `fn` on a tensor. The text comes from stdin.
write_fn() {
    { cat && printf '%s\n' 'import paddle' 'def inputs(): return [paddle.ones([2])]'; } >a.py
}

# The story that a page holds.
story_of() {
    sed -n 's|^<script type="application/json" id="story">\(.*\)</script>$|\1|p' "$1"
}

# A program with many kinds of value on the stack, none of which it relies on.
write_busy_program() {
    write a.py <<'END'
import paddle
class Loud:
    def __repr__(self): raise SystemExit("the observer ran the program's code")
class Net(paddle.nn.Layer):
    def __init__(self):
        super().__init__()
        self.fc, self.seen = paddle.nn.Linear(4, 4), {}
    def forward(self, x, unused, n, text, pair, items, loud):
        self.seen[pair[0], 1] = [unused, n + 1, {"k": text}, (pair, items), slice(n, None), loud]
        setattr(loud, pair[0], n)
        y = self.fc(x)
        if y.sum() > 1e9: y = -y
        return y, unused, n, text, items, 10**30, lambda: n
fast = paddle.jit.to_static(Net())
for i in range(2, 6):
    fast(paddle.ones([i, 4]), paddle.ones([i]), i, str(i), ("a", i), [i] * i, Loud())[0].sum().backward()
END
}

test_observing_adds_no_guard_and_changes_no_count() {
    write_busy_program
    exits 0 sotto run --backend replay --report plain.json a.py
    exits 0 sotto dump --backend replay --stage guards a.py
    local guards
    guards=$(grep -c '^  line ' ../stdout)
    exits 0 trace --all --report text.json a.py
    matches stdout '  guard  ' "$guards"
    exits 0 trace --all --library --html a.html --report page.json a.py
    [[ $(story_of a.html | jq '[.translations[].notes[] | select(.kind == "guard")] | length') == "$guards" ]]
    cmp plain.json text.json
    cmp plain.json page.json
}

test_two_runs_tell_the_same_story() {
    write_busy_program
    exits 0 trace --all --library a.py
    lacks stdout 0x
    cp ../stdout first
    exits 0 trace --all --library a.py
    cmp first ../stdout
    exits 0 trace --html 1.html a.py
    exits 0 trace --html 2.html a.py
    cmp 1.html 2.html
}

test_a_file_with_fn_and_inputs_needs_no_driver() {
    write_fn <<<'def fn(x): print("hello"); return x + 1'
    exits 0 trace a.py
    has stdout 'call 1: fn(x=f32[2])' 'rule   print has effects that a trace cannot defer' \
        'break      native-call' 'interpret  CALL 1' '#2 fn, resumed' '= add %0, 1'
    is stderr hello
    lacks stdout $'\e'
}

test_each_kind_of_write_is_named() {
    write_fn <<'END'
table, items, count = {"old": 0}, [2, 1], 0
def fn(x):
    global count
    count = 5
    table["new"] = x
    del table["old"]
    items.extend([7, 8])
    items.reverse()
    x[0] = 3.0
END
    exits 0 trace a.py
    has stdout 'write  count = 5' "write  table['new'] = x:f32[2]" "write  del table['old']" \
        'write  items.append(7)' 'write  items.append(8)' 'write  items gets new contents'
    matches stdout 'write  x ← %[0-9]+, in place' 1
}

test_what_an_abandoned_instruction_did_is_not_shown_as_kept() {
    write_fn <<'END'
log = []
def key(x): log.append(1); return float((x * 2).sum())
def fn(x): return sorted([x], key=key)
END
    exits 0 trace a.py
    has stdout 'inlines key' 'stops the trace' 'break      tensor-value'
    lacks stdout 'write '
    lacks stdout '= mul'
}

test_exceptions_are_shown_and_keep_their_exit_code() {
    write_fn <<'END'
def fn(x):
    try: {}["k"]
    except KeyError: return 1 // 0
END
    exits 1 trace a.py
    has stdout 'except KeyError is raised' 'end        an exception leaves the trace'
    has stderr ZeroDivisionError
}

test_library_frames_fold_into_the_instruction_that_called_them() {
    write_fn <<'END'
from paddle import nn
class Twice(nn.Layer):
    def forward(self, x): return x * 2
net = nn.Sequential(Twice(), nn.Tanh())
def fn(x): return net(x)
END
    exits 0 trace a.py
    matches stdout 'inlines ' 1
    has stdout 'inlines Twice.forward' $'is done            %3:f32[2]\n      │       node   %3:f32[2] = tanh'
    exits 0 trace --library a.py
    has stdout 'inlines Sequential.forward'
}

test_long_loops_repeated_calls_and_recursion_fold() {
    write_fn <<'END'
def down(n): return n and down(n - 1)
def same(i): return i
def fn(x):
    for i in range(100):
        x = x * x
    return x, down(30), list(map(same, range(50)))
END
    exits 0 trace a.py
    has stdout '… 98 more rounds of the loop: 0 guards, 98 nodes' '… deeper recursion in down' \
        '… 48 more calls of same'
    matches stdout '= mul ' 2
    exits 0 trace --all a.py
    matches stdout '= mul ' 100
    lacks stdout ' more '
}

test_long_runs_of_hits_fold_until_something_is_translated() {
    write a.py <<'END'
import paddle
@paddle.jit.to_static
def f(flag): return 1 if flag else 2
for i in range(1000): f(True)
f(False)
END
    exits 0 trace --brief a.py
    has stdout '… 996 more hits, in calls 5 to 1000' $'call 1001: f(flag=False)  a.py:5\n  miss       flag was True, now False'
    lacks stdout │
}

test_a_fallback_is_told() {
    write a.py <<'END'
import paddle
@paddle.jit.to_static
def f(text): return text.upper()
for i in range(40): f(str(i))
END
    exits 0 trace --brief a.py
    matches stdout '^  fall back  cache-full' 4
    has stdout '… 16 more fallbacks, in calls 25 to 40'
}

test_function_narrows_the_story() {
    write a.py <<'END'
import paddle
class A:
    def inner(self, x): return x.exp()
@paddle.jit.to_static
def outer(x): return A().inner(x * 2) - 1
@paddle.jit.to_static
def other(x): return x / 3
x = paddle.ones([2])
other(x), outer(x), other(x), outer(x)
END
    exits 0 trace --function A.inner a.py
    has stdout 'call 2: outer' '= exp' '… outside A.inner' 'call 4: outer'
    lacks stdout other
    lacks stdout '= mul'
    exits 2 trace --function iner --html a.html a.py
    has stderr "no function named 'iner' was traced" A.inner
    [[ ! -e a.html ]]
}

test_source_text_cannot_drive_the_terminal_or_end_the_script() {
    printf '\xef\xbb\xbfdef fn(x):\r\n\treturn "</script><!--é"  # \e[2J\r\n' | write_fn
    exits 0 trace a.py
    has stdout '2 │ return "</script><!--é"  #  [2J'
    exits 0 trace --html a.html a.py
    [[ $(grep -c '</script>' a.html) == 2 ]]
    story_of a.html | jq --exit-status '.sources[0].text | contains("</script><!--é")' >/dev/null
}

test_the_page_has_each_kernel_and_its_nodes_from_both_jits() {
    local backend
    write_fn <<<'def fn(x): x + 5; return x.exp() * 2'
    for backend in orc gccjit; do
        exits 0 sotto trace --backend "$backend" --html a.html a.py
        story_of a.html | jq --exit-status '.translations[0] as $it |
            ([$it.nodes[$it.parts[].nodes[]].op[:3]] | sort) == ["exp", "mul"] and
            .kernels[0].name == $it.parts[0].kernel and (.kernels[0].loops | contains("loop")) and
            (.kernels[0].assembly | contains("ret"))' >/dev/null
    done
}

test_what_cannot_be_traced_or_written_has_no_verdict() {
    write a.py <<<'print(1)'
    exits 2 trace a.py
    has stderr 'a.py captures nothing'
    exits 2 trace missing.py
    write_fn <<<'def fn(x): return x'
    exits 2 trace --html no/such/folder.html a.py
    has stderr 'cannot write no/such/folder.html'
    exits 2 trace --brief --html a.html a.py
}

run_tests
