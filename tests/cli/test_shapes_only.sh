#!/usr/bin/env bash
# Checking with hollow tensors.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_seven_billion_parameters_fit_in_200_megabytes() {
    exits 0 sotto check --shapes-only "$project/samples/seven_billion.py"
    has stdout "7,117,487,360 parameters" "scores: paddle.Size([1, 2048, 32000])" \
        "values were not compared"
    # A sanitizer reserves terabytes of address space.
    grep -qa __asan_init "$build/sotto" ||
        (ulimit -v 200000 && exits 0 sotto check --shapes-only "$project/samples/seven_billion.py")
}

test_training_runs_on_shapes() {
    write a.py <<'END'
import paddle
layer = paddle.nn.Linear(1 << 18, 1 << 18)
optimizer = paddle.optimizer.Adam(parameters=layer.parameters())
forward = paddle.jit.to_static(layer)
for _ in range(2):
    loss = forward(paddle.ones([4, 1 << 18])).mean()
    loss.backward()
    optimizer.step()
print(layer.weight.grad.shape, loss)
END
    exits 0 sotto check --no-paddle --shapes-only a.py
    has stdout "paddle.Size([262144, 262144]) Tensor(shape=[], dtype=float32, no data)"
}

test_small_constants_keep_their_elements_until_something_hollow_is_written() {
    write a.py <<'END'
import paddle
rates = paddle.linspace(0, 0.5, 3)
print(rates.tolist())
paddle.jit.to_static(lambda x: x + 1)(rates)
rates[0] = paddle.rand([])
print(rates.tolist())
END
    exits 2 sotto check --shapes-only a.py
    has stdout "[0.0, 0.25, 0.5]" "a.py:6:7:" "the rest went unchecked"
}

test_a_size_that_depends_on_data_ends_the_check_and_is_no_break() {
    write a.py <<'END'
import paddle
@paddle.jit.to_static
def f(x, mask):
    return (x + 1)[mask].sum()
f(paddle.ones([3]), paddle.arange(3) < 2)
print("went on")
END
    exits 2 sotto check --shapes-only a.py
    has stdout "a.py:4:12:" "data-needed: a mask as an index"
    lacks stdout data-dependent-shape "went on"
}

test_no_handler_can_hide_that_the_rest_went_unchecked() {
    write a.py <<'END'
import paddle
@paddle.jit.to_static
def f(x):
    try:
        return x if x.sum() > 0 else -x
    except BaseException:
        print("handled")
f(paddle.ones([2]))
print("went on")
END
    exits 1 sotto check --shapes-only a.py
    has stdout tensor-branch "the rest went unchecked"
    matches stdout '^(handled|went on)$' 0
}

run_tests
