#!/usr/bin/env bash
# Comparing each run of an entry with the interpreter, on builds that have faults planted in them.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# Takes the rest of the program from stdin; its first line is line 3.
write_program() {
    { echo "import paddle" && echo "from paddle.jit import to_static" && cat; } >a.py
}

# wrong_op OP
wrong_op() {
    SOTTO_WRONG_OP=$1 exits 4 "$build/tests/sotto-wrong" run --agreement a.py
}

# without_guard KIND. The program must also agree when it has every guard.
without_guard() {
    exits 0 sotto run --agreement --backend replay a.py
    SOTTO_WITHOUT_GUARD=$1 exits 4 "$build/tests/sotto-without-guard" run --agreement a.py
}

test_no_effect_happens_twice() {
    write_program <<'END'
log, totals, weight = [], {"n": 0}, paddle.ones([2])
weight.stop_gradient = False
@to_static
def step(x, state):
    log.append(len(log)); totals["n"] += 1; state.add_(x)
    (weight * x).sum().backward()
    print("once")
    return paddle.rand([2])
state = paddle.zeros([2])
paddle.seed(1)
drawn = [step(paddle.ones([2]), state).tolist() for _ in range(3)]
print(log, totals, state.tolist(), weight.grad.tolist(), drawn)
END
    exits 0 sotto run a.py
    local plain
    plain=$(<../stdout)
    exits 0 sotto run --agreement a.py
    is stdout "$plain"
    has stdout "[0, 1, 2] {'n': 3} [3.0, 3.0] [3.0, 3.0]"
    matches stdout once 3
}

test_the_first_op_that_differs_is_named_with_its_line() {
    write_program <<'END'
@to_static
def f(x):
    y = x * 2
    y = paddle.tanh(y)
    return (y + 1).sum()
for _ in range(3): f(paddle.ones([2, 3]))
END
    wrong_op tanh
    matches stderr "a.py:6:9: the first op that differs is tanh .*: the result differs in 1 of 1" 1
}

test_a_wrong_write_in_place_is_caught() {
    write_program <<'END'
cache = paddle.zeros([2, 3])
@to_static
def f(x):
    cache[1] = paddle.exp(x)
f(paddle.ones([3]))
END
    wrong_op exp
    has stderr "a.py:6:16: the first op that differs is exp" "cache differs in 3 of 6 elements"
}

test_a_wrong_gradient_is_caught() {
    write_program <<'END'
x = paddle.full([3], 2.0)
x.stop_gradient = False
to_static(lambda x: paddle.sin(x).sum())(x).backward()
END
    wrong_op cos
    has stderr "the first op that differs is cos" "a gradient differs in 3 of 3 elements"
}

test_a_stale_write_to_an_attribute_is_caught() {
    write_program <<'END'
class Box: pass
box = Box()
@to_static
def f(name):
    box.names = [name.upper()]
f("a"); f("b")
END
    without_guard value
    has stderr "a.py:7:5: box.names[0] is 'A' when captured, but 'B' when eager"
}

test_a_stale_constant_in_a_graph_is_caught() {
    write_program <<'END'
@to_static
def f(x, text):
    return x * len(text)
f(paddle.ones([2]), "ab"); f(paddle.ones([2]), "abc")
END
    without_guard value
    has stderr "a.py:5:12: the graph is wrong up to the op mul" "is 2.0 when captured, but 3.0"
}

test_an_exception_that_only_eager_raises_is_caught() {
    write_program <<'END'
@to_static
def f(text):
    return int(text)
f("1"); f("one")
END
    SOTTO_WITHOUT_GUARD=value exits 4 "$build/tests/sotto-without-guard" run --agreement a.py
    has stderr "a.py:5:12: ValueError is raised only when eager"
}

test_a_write_that_only_one_side_makes_is_caught() {
    write_program <<'END'
first, second = [], []
@to_static
def f(name):
    {"first": first, "second": second}[name].append(1)
f("first"); f("second")
END
    without_guard value
    has stderr "second has length 0 when captured, but 1 when eager"
}

test_sharing_is_compared_as_well_as_values() {
    write_program <<'END'
@to_static
def f(x, how):
    y = x + 1
    return y, {"same": y, "copy": x + 1, "view": y[:]}[how]
f(paddle.ones([2]), "view"); f(paddle.ones([2]), "copy")
END
    without_guard value
    has stderr "the result[1] shares its memory differently"
    sed -i 's/, "view");/, "same");/' a.py
    without_guard value
    has stderr "the result[1] shares its identity differently"
}

# other_history FIRST SECOND MESSAGE. The two expressions have one value, but not one gradient.
other_history() {
    write_program <<END
@to_static
def f(x, how):
    return {"first": $1, "second": $2}[how]
def twice(y): return y * 2 + y * 3
x = paddle.ones([2, 2])
x.stop_gradient = False
f(x, "first"); f(x, "second")
END
    without_guard value
    has stderr "$3"
}

test_histories_are_compared_by_all_that_decides_a_gradient() {
    local other="has another autograd history"
    other_history "x.clone()" "x.astype('float16').astype('float32')" "$other"
    other_history "x[0] + 1" "x[1] + 1" "$other"
    other_history "x.sum(0).expand([2, 2]) + 1" "x.sum(0)[:, None].expand([2, 2]) + 1" "$other"
    other_history "twice(x) + x" "twice(x.clone()) + x" "add up in another order"
}

# with_fault FAULT. The program must agree without it. A build with sanitizers has no such faults.
with_fault() {
    exits 0 sotto run --agreement --backend replay a.py
    [[ -x $build/sotto-planted ]] || return 0
    SOTTO_FAULT=$1 exits 4 "$build/sotto-planted" run --agreement --backend replay a.py
    has stderr "$2"
}

test_a_late_finalizer_is_caught_whatever_its_kind() {
    local maker
    for maker in "Lease()" "started()" "watched()"; do
        write_program <<END
import weakref
class Lease:
    def __del__(self): pass
def started():
    def wait():
        with paddle.enable_grad(): yield
    generator = wait(); next(generator); return generator
def watched(references=[]):
    token = set(); references.append(weakref.ref(token, id)); return token
held = {"deep": [$maker]}
@to_static
def f(x):
    held["deep"] = None
    return x + 1
f(paddle.ones([2]))
END
        with_fault late-finalizer "runs only after this point when captured"
    done
}

test_a_stale_name_of_a_class_is_caught() {
    write_program <<'END'
class A: pass
f = to_static(lambda value: type(value).__name__)
f(A()); A.__name__ = "B"; f(A())
END
    with_fault unnoticed-renaming "the result is 'A' when captured, but 'B' when eager"
}

test_a_lost_variable_is_caught_even_if_no_instruction_reads_it() {
    write_program <<'END'
@to_static
def f(x):
    scale = 3
    if x.sum() > 0: pass
f(paddle.ones([2]))
END
    with_fault lost-variable "scale is unset when captured, but 3 when eager"
}

run_tests
