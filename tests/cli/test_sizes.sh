#!/usr/bin/env bash
# A large model is no finding, and a long loop is one that is soon found.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# passes_whole EXPR SPEC
passes_whole() {
    write models.py <<'END'
import paddle
from paddle import nn


def unit(inputs, outputs, size, **options):
    conv = nn.Conv2D(inputs, outputs, size, padding=size // 2, **options)
    return nn.Sequential(conv, nn.BatchNorm2D(outputs), nn.ReLU())


def stack(count, make):
    return nn.Sequential(*[make() for _ in range(count)])


class Dense(nn.Layer):
    def __init__(self, width):
        super().__init__()
        self.grow = nn.Sequential(unit(width, 128, 1), unit(128, 32, 3))

    def forward(self, x):
        return paddle.concat([x, self.grow(x)], 1)


def densenet121():
    layers, width = [unit(3, 64, 7, stride=2)], 64
    for count in (6, 12, 24, 16):
        layers += [Dense(width + 32 * i) for i in range(count)]
        width = (width + 32 * count) // 2
        layers += [unit(2 * width, width, 1), nn.AvgPool2D(2)]
    return nn.Sequential(*layers)


class Wordy(nn.Layer):
    def forward(self, x):
        for _ in range(100):
            assert len(x.shape) == 1
        return x + 1


class Tower(nn.LayerList):
    def forward(self, x):
        for block in self:
            x = block(x)
        return x
END
    exits 0 sotto check --no-paddle --report report.json --model "$1" --input "$2" models.py
    report_has '[.findings, .translations]' '[[], 1]'
}

test_fifty_depthwise_layers_pass() {
    passes_whole 'stack(50, lambda: nn.Sequential(unit(8, 8, 3, groups=8), unit(8, 8, 1)))' \
        'float32[2,8,8,8]'
}

test_densenet_121_passes() {
    passes_whole 'densenet121()' 'float32[2,3,32,32]'
}

test_a_bidirectional_lstm_over_80_steps_passes() {
    passes_whole 'nn.LSTM(8, 8, 2, direction="bidirect")' 'float32[2,80,8]'
}

test_a_sequential_of_1000_blocks_passes() {
    passes_whole 'stack(1000, lambda: unit(2, 2, 3))' 'float32[2,2,4,4]'
}

test_a_loop_does_not_pay_for_the_functions_that_it_calls() {
    passes_whole 'Tower([Wordy() for _ in range(1000)])' 'float32[2]'
}

# is_cut PLACE BODY: the promise ends the program at the cut, which an endless loop would outlive.
is_cut() {
    printf '%s\n' 'import itertools, paddle, sotto' '@sotto.no_breaks' '@paddle.jit.to_static' \
        'def f(x):' "$2" 'f(paddle.ones([2]))' >a.py
    exits 1 sotto run --backend replay a.py
    matches stderr "a.py:$1: unroll-budget"
}

test_an_endless_loop_is_cut_though_it_only_calls_the_library() {
    is_cut 5:5 '    while True: x = paddle.nn.functional.relu(x)'
}

test_an_endless_loop_under_a_builtin_is_cut() {
    is_cut '5:[0-9]+' '    sum(1 for _ in itertools.count())'
}

test_the_long_loop_is_blamed_and_not_its_neighbours() {
    is_cut 6:5 '    for _ in range(3): x = x + 1
    for i in range(10**6):
        if i % 2: continue
        for _ in range(3): x = x + 1'
}

test_a_long_loop_leaves_no_long_graph() {
    write a.py <<'END'
import paddle
@paddle.jit.to_static
def f(x):
    for _ in range(40_000):
        x = x + 1
    return x
print(f(paddle.zeros([1])).item())
END
    exits 1 sotto check --no-paddle --backend replay --report report.json a.py
    has stdout 40000.0
    report_has '[.breaks[].code, .functions[0].ops < 10]' '["unroll-budget", true]'
}

run_tests
