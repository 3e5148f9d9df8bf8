#!/usr/bin/env bash
# `sotto check --baseline`: known findings pass, and nothing else does.
# shellcheck disable=SC2016 # Backquotes are in the messages, and dollars in scripts for others.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --no-paddle --backend replay --baseline b.json "$@" app/a.py
}

write_app() {
    write app/parts.py <<'END'
class First:
    def run(self, x):
        print(x.shape)
        return x
class Second:
    def run(self, x):
        return x + 1
END
    write app/a.py <<'END'
import paddle
from parts import First, Second
@paddle.jit.to_static
def f(x, mode):
    x = x * len(mode)
    return Second().run(First().run(x))
for mode in ["a", "b"]:
    f(paddle.ones([3]), mode)
END
    exits 0 check --update-baseline
}

test_the_file_has_a_line_for_each_entry() {
    write_app
    exits 0 cat b.json
    is stdout '{
  "version": 2,
  "checks": {
    "--no-paddle app/a.py": {
      "captured": [
        {"file": "app/a.py", "function": "f"}
      ],
      "accepted": [
        {"file": "app/a.py", "function": "f", "code": "retranslation", "values": ["mode"], "count": 1},
        {"file": "app/parts.py", "function": "First.run", "code": "native-call", "subject": "print(x.shape)", "sites": 1, "count": 2}
      ]
    }
  }
}'
}

test_moving_code_or_running_from_elsewhere_changes_nothing() {
    write_app
    cp b.json before.json
    sed -i -e '1i # A comment.\n' -e 's/print(x.shape)/print(\n  x.shape\n)/' app/*.py
    mkdir moved && mv app b.json moved
    (cd moved/app && sotto check --no-paddle --backend replay --baseline ../b.json ./a.py) >../stdout
    has stdout "2 accepted"
    mv moved/* .
    sed -i -z 's/print(\n  x.shape\n)/print(x.shape)/' app/parts.py
    exits 0 check --update-baseline
    cmp b.json before.json
    exits 0 check --verbose
    has stdout "accepted: native-call"
}

test_a_new_break_a_twin_or_a_higher_count_fails() {
    write_app
    cp -r app saved
    sed -i '7i\        print(x.shape)' app/parts.py
    exits 1 check
    has stdout "parts.py:7:9: error: native-call" "not in the baseline"
    lacks stdout "parts.py:3:9"
    sed '3p' saved/parts.py >app/parts.py
    exits 1 check
    has stdout "2 such places, but the baseline accepts 1"
    cp saved/parts.py app
    sed -i 's/"b"\]/"b", "a"]/' app/a.py
    exits 1 check
    has stdout "3 times, but the baseline accepts 2"

    sed -i 's/, "count": 2//' b.json
    exits 0 check --update-baseline
    sed -i 's/"a"\]/"a", "a"]/' app/a.py
    exits 0 check
    sed -i 's/"a"\]/"c"]/' app/a.py
    exits 1 check
    has stdout "error: retranslation"
}

test_fixed_entries_are_pointed_out() {
    write_app
    sed -i '3d' app/parts.py
    exits 0 check
    has stdout 'native-call at `print(x.shape)` in First.run (app/parts.py) is fixed'
}

test_a_run_with_no_verdict_writes_nothing() {
    write_app
    cp b.json before.json
    sed -i '3d' app/parts.py
    exits 4 "$build/tests/sotto-wrong" check --baseline b.json --update-baseline app/a.py
    echo 'import sys; sys.settrace(None)' >>app/a.py
    exits 3 check --update-baseline
    lacks stdout "is fixed"
    echo 'pass' >app/a.py
    exits 2 check --update-baseline
    cmp b.json before.json
}

test_a_damaged_or_newer_baseline_is_refused_and_left_alone() {
    write_app
    cp b.json good.json
    for edit in 's/"version": 2/"version": 3/' '$d' 'd' 's/"sites": 1/"sites": "1"/' 's/"count": 2/"count": -2/' \
        's/"count"/"cuont"/' 's/"version": 2,//' '3a <<<<<<< HEAD' 's/"version": 2/"version": 1/' \
        's/\["mode"\]/"mode"/' 's/"mode"/1/' 's/"captured"/"kaptured"/' 's/, "function": "f"}/}/'; do
        sed "$edit" good.json | tee b.json >before.json
        exits 2 check
        exits 2 check --update-baseline
        matches stderr 'the baseline b.json (is damaged|has version 3)'
        cmp b.json before.json
    done
    sed 's/"count"/"cuont"/' good.json >b.json
    exits 2 check
    has stderr 'under `--no-paddle app/a.py`, in {"file": "app/a.py", "function": "f"' 'cuont'
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' good.json; } >b.json
    exits 0 check
}

test_a_missing_or_unwritable_baseline_is_no_verdict() {
    write_app
    rm b.json
    exits 2 check
    has stderr "--update-baseline writes it"
    exits 2 check --baseline absent/b.json --update-baseline
    exits 2 sotto check --update-baseline app/a.py
}

# write_program: a.py is the text on stdin, with Paddle and a tensor.
write_program() {
    { printf 'import paddle\nx = paddle.ones([2])\n' && cat; } >template.py
}

# with TEXT CODE [OPTION...]: checks that program with TEXT in place of HERE.
with() {
    local text
    text=$(<template.py)
    echo "${text//HERE/"$1"}" >a.py
    exits "$2" sotto check --no-paddle --backend replay --baseline b.json "${@:3}" a.py
}

test_a_new_break_behind_a_full_cache_fails() {
    write_program <<'END'
outside = iter(range(99))
@paddle.jit.to_static
def f(x, text):
    n = len(text + "a")
    for i in range(2):
        n += i
    if text == "39":
        HERE
    return x * n
for i in range(40):
    f(x, str(i))
END
    with pass 0 --update-baseline
    exits 0 jq -c '[.checks[].accepted[] | [.code, has("count")]]' b.json
    is stdout '[["cache-full",false],["retranslation",true]]'
    with 'n += sum(i for i in range(3))' 0
    with 'x.sum().item()' 1 && has stdout "a.py:10:9: error: tensor-value"
    with 'n += 1 if x.sum() else 2' 1 && has stdout "error: tensor-branch"
    with 'next(outside)' 1 && has stdout "error: outside-iterator"
}

test_a_new_break_of_any_kind_behind_one_in_a_property_fails() {
    write_program <<'END'
import sys
outside = iter(range(9))
generator = (i for i in range(9))
w = paddle.to_tensor([1.0], stop_gradient=False)
y = w * 2
class Mortal:
    def __del__(self): pass
class Box:
    @property
    def size(self):
        size = x.sum().item()
        HERE
        return size
@paddle.jit.to_static
def inner(x):
    return x + 1
@paddle.jit.to_static
def f(x):
    return x * Box().size
f(x)
END
    with pass 0 --update-baseline
    with 'next(iter([1])); sum(i for i in range(3)); (w * 3).backward(); repr(Box); import json' 0
    touch other.py
    while IFS=: read -r code text; do
        with "$text" 1
        matches stdout "^a.py:14:[0-9]+: error: $code:" 1
    done <<'END'
outside-iterator:next(outside)
outside-iterator:next(generator)
outside-iterator:for i in outside: pass
autograd:y.backward()
finalizer:Mortal()
object-identity:repr(Box())
introspection:sys._getframe()
first-import:import other
native-call:inner(x); print()
END
}

test_a_new_break_in_a_function_that_no_trace_got_to_fails() {
    write_program <<'END'
def key(n):
    HERE
    return n
@paddle.jit.to_static
def f(x):
    return x * max(map(lambda n: n * x.sum().item(), [1, 2]), key=key)
f(x)
END
    with pass 0 --update-baseline
    with 'print(n)' 1
    has stdout "a.py:4:5: error: native-call"
}

test_a_function_that_is_no_longer_captured_fails() {
    write_program <<'END'
HERE
def f(x):
    return x * x.sum().item()
@paddle.jit.to_static
def g(x):
    return x + 1
f(x), g(x)
END
    with @paddle.jit.to_static 0 --update-baseline
    with '' 1
    has stdout 'a.py: error: capture-lost: `f` is captured according to the baseline'
    with '' 0 --update-baseline
    with @paddle.jit.to_static 1
}

test_a_second_value_or_a_new_combination_behind_accepted_retranslations_fails() {
    write_program <<'END'
@paddle.jit.to_static
def f(x, a, b):
    return x * len(a + "") * len(b + "")
for a, b in (HERE):
    f(x, a, b)
END
    with '"ax", "bx"' 0 --update-baseline
    with '"ax", "by"' 1
    has stdout 'does not accept that f is retranslated for `b`'
    with '"ax", "by"' 0 --update-baseline
    with '"ax", "by", "ay"' 1
    has stdout "2 times for a new variant, but the baseline accepts 1"
    with '"ax", "ay"' 0
    has stdout 'retranslation at `a` in f (a.py) is fixed'
}

# in_any_order VALUES A B C: each order of the calls gives one baseline, which lists just VALUES.
in_any_order() {
    local order
    with "$2, $3, $4" 0 --update-baseline
    cp b.json first.json
    exits 0 jq -c '[.checks[].accepted[].values[]?]' b.json
    is stdout "$1"
    for order in "$2, $4, $3" "$3, $2, $4" "$3, $4, $2" "$4, $2, $3" "$4, $3, $2"; do
        with "$order" 0 --update-baseline
        diff first.json b.json
    done
}

test_the_order_of_the_inputs_changes_nothing_and_entries_name_values() {
    write_program <<'END'
@paddle.jit.to_static
def f(x, n, mode):
    if mode is not None and mode != "a":
        x = x + 1
    return x * n if n + 1 > 4 else x - n
for shape, n, mode in (HERE):
    f(paddle.ones(shape), n, mode)
END
    in_any_order '["x.shape[0]","x.shape[1]"]' '([2, 3], 1, "a")' '([2, 4], 1, "a")' '([5, 4], 1, "a")'
    in_any_order '["n"]' '([2], 1, "a")' '([2], 2, "a")' '([2], 5, "a")'
    in_any_order '["mode","n"]' '([2], 1, "a")' '([2], 2, "a")' '([2], 2, "b")'
    in_any_order '["mode"]' '([2], 1, None)' '([2], 1, True)' '([2], 1, "a")'
    in_any_order '["x","x.shape[0]"]' '([2], 1, "a")' '([3], 1, "a")' '([2, 2], 1, "a")'
}

test_the_layers_of_a_list_share_an_entry() {
    write_program <<'END'
net = paddle.nn.Sequential(*[paddle.nn.Dropout() for _ in range(HERE)])
f = paddle.jit.to_static(lambda x: net(x))
f(x), net.eval(), f(x)
END
    with 2 0 --update-baseline
    with 5 0
    exits 0 jq -c '[.checks[].accepted[].values[]]' b.json
    is stdout '["net[*].training"]'
}

test_other_spellings_of_an_index_still_match() {
    write_program <<'END'
net = paddle.nn.Sequential(paddle.nn.Identity(), paddle.nn.Dropout())
net.scales = [x]
@paddle.jit.to_static
def f(x):
    return net(x)
@paddle.jit.to_static
def g():
    return x * (int(net.scales[0][0]) + 1)
HERE
END
    local row='"file": "a.py", "function": "f", "code": "retranslation", "sites": 1, "count": 1'
    echo "{\"version\": 1, \"accepted\": [{$row, \"subject\": \"net._sub_layers['1'].training\"}]}" >b.json
    with 'f(x), net.eval(), f(x)' 0
    lacks stdout "is fixed"
    sed -i "s/'1'/'0'/" b.json
    with 'f(x), net.eval(), f(x)' 1
    rm b.json
    with 'g(), x.add_(x), g()' 0 --update-baseline
    sed -i '/"values"/s/\[0\]/[*]/g' b.json
    exits 0 grep -F '"int(net.scales[*][*])"' b.json
    with 'g(), x.add_(x), g()' 0
    lacks stdout "is fixed"
}

test_the_private_state_of_the_library_goes_by_its_owner() {
    write_program <<'END'
w = paddle.create_parameter([2], "float32")
optimizer = paddle.optimizer.Adam(parameters=[w])
class Config:
    pass
config = Config()
@paddle.jit.to_static
def f(x):
    (w * x * len(config._mode + "")).sum().backward()
    optimizer.step()
for config._mode in "ab":
    f(x)
END
    with '' 0 --update-baseline
    exits 0 jq -c '[.checks[].accepted[].values[] | select(test("_|optimizer"))]' b.json
    is stdout '["config._mode","optimizer"]'
}

test_one_file_serves_several_checks_and_an_update_touches_only_its_own() {
    write_app
    cp app/a.py app/b.py
    local own='.checks["--no-paddle app/a.py"]' before
    before=$(jq "$own" b.json)
    exits 2 sotto check --baseline b.json app/b.py
    has stderr 'has no check `app/b.py`, only `--no-paddle app/a.py`'
    local common=(sotto check --backend replay --baseline b.json)
    for i in 1 2 3 4; do
        "${common[@]}" --update-baseline app/b.py "it's $i" >/dev/null &
    done
    wait
    exits 0 "${common[@]}" --update-baseline --capture Second.run --capture First.run app/a.py
    exits 0 "${common[@]}" --capture First.run --capture Second.run --threads 1 ./app/a.py
    exits 0 "${common[@]}" --update-baseline --baseline-name nightly app/b.py --out /tmp/1
    exits 0 "${common[@]}" --baseline-name nightly app/b.py --out /tmp/2
    (cd app && sotto check --backend replay --baseline ../b.json --update-baseline -m a >/dev/null)
    exits 0 jq -r '.checks | keys_unsorted[]' b.json
    is stdout "--capture First.run --capture Second.run app/a.py
--no-paddle app/a.py
$(printf "app/b.py 'it'\\\\''s %d'\n" 1 2 3 4)
cd app/; -m a
nightly"
    [[ $(jq "$own" b.json) == "$before" ]] || fail "another check's update changed this one"
    exits 2 sotto check --baseline-name nightly app/a.py
}

run_tests
