#!/usr/bin/env bash
# `sotto check` lists causes and not their consequences, each with a fix that suits it.
# shellcheck disable=SC2016 # Backquotes are in the messages.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --no-paddle --backend replay --report report.json "$@"
}

# write_step LINE...: a function with this body, which gets data and a loss from outside.
write_step() {
    write a.py <<END
import numpy as np, paddle
class Net(paddle.nn.Layer):
    def __init__(self):
        super().__init__()
        self.w, self.hooked = (self.create_parameter([1], is_bias=True) for _ in "ab")
        self.hooked.register_hook(lambda gradient: gradient)
        self.rate, self.rates = np.array(0.5), np.linspace(0, 1, 3)
        self.steps, self.mean = paddle.zeros([]), paddle.zeros([3])
    def forward(self, x, loss, numbers):
$(printf '        %s\n' "$@")
net = paddle.jit.to_static(Net())
net(paddle.ones([3]), net.w * 2, iter([1, 2]))
END
}

# lists CODES LINE...
lists() {
    write_step "${@:2}"
    exits 1 check a.py
    report_has '[.findings[] | select(.severity != "note") | .code]' "$1"
}

# advises TEXT LINE...
advises() {
    write_step "${@:2}"
    exits 1 check a.py
    has stdout "$1"
}

test_what_only_follows_from_a_break_is_not_listed() {
    lists '["native-call"]' 'y = self.w * x' 'print()' 'y.sum().backward()'
    report_has '[.breaks[].code]' '["native-call", "autograd"]'
    lists '["native-call"]' 'y = self.w * x' 'print()' 'y.register_hook(abs)'
    lists '["native-call"]' 'y = self.w * x' 'print()' 'paddle.grad(y, self.w, create_graph=True)'
    lists '["native-call"]' 'y = x * 2' 'head = y[:1]' 'print()' 'head.add_(y[1:2])'
}

test_a_later_break_that_stands_by_itself_is_listed() {
    lists '["native-call", "autograd"]' 'print()' '(loss * 2).backward()'
    lists '["native-call", "autograd"]' 'print()' '(self.hooked * 2).backward()'
    lists '["native-call", "outside-iterator"]' 'print()' 'next(numbers)'
    lists '["autograd"]' 'paddle.grad(loss, self.w, create_graph=True)'
}

test_code_that_resumes_for_each_layer_is_not_blamed() {
    write a.py <<'END'
import paddle
def block(x, name):
    print()
    return {name: x * 2}
@paddle.jit.to_static
def f(x):
    return [block(x, name) for name in "abcdefghijklmnopqrstuvwxyz"]
f(paddle.ones([3]))
END
    exits 1 check a.py
    report_has '[.findings[].code]' '["native-call"]'
    report_has '[.fallback_sites[].code]' '["cache-full"]'
}

test_a_baseline_that_accepts_a_break_does_not_accept_a_new_consequence() {
    write_step 'y = self.w * x' 'print()'
    exits 0 check --baseline known.json --update-baseline a.py
    write_step 'y = self.w * x' 'print()' 'y.sum().backward()'
    exits 1 check --baseline known.json a.py
    has stdout "error: autograd" "follows from an earlier break"
}

test_a_branch_gets_the_fix_for_what_it_tests() {
    advises 'choose with `paddle.where' 'if x.sum() > 0: pass'
    advises 'choose with `paddle.where' 'if self.mean.sum() > 0: pass'
    advises 'choose with `paddle.where' 'if paddle.rand([]) > 0: pass'
    advises 'choose with `np.where' 'if x.numpy().max() > 0: pass'
    advises 'keep it as a Python number' 'if self.rate == 0.0: pass'
    advises 'keep it as a Python number' 'if self.rates[1] == 0.0: pass'
    advises 'keep it as a Python number' 'if self.steps > 100: pass'
    advises 'whether the parameter is there' 'if self.w: pass'
    advises '`x.shape` gives ints' 'if paddle.shape(x)[0] > 0: pass'
    advises 'assert it after' 'assert x.sum() > 0'
    advises "only the loop's body" 'while x.sum() < 0: pass'
}

test_a_value_gets_the_fix_for_its_use() {
    advises 'paddle.maximum' 'max(x.sum(), x.min())'
    advises 'as a Python int' 'range(x.argmax())'
    advises 'format it after' 'str(x)'
    advises 'keep the value as an array' 'x.numpy().max().item()'
    advises 'keep the value as a tensor' 'x.max().item()'
}

run_tests
