"""`paddle._C_ops`. The expected values are Paddle's; oracle/expressions has many more calls."""

import _constructs
import _public_names
import _sotto
import paddle
import pytest
import sotto
from paddle import _C_ops as C

CPU = paddle.CPUPlace()
T = paddle.to_tensor

VALUES = {
    "C.full([T(2)], T([1.5]), paddle.int64, CPU)": [1, 1],
    "C.full_with_tensor(T([1.5]), T([1, 2]), paddle.float32)": [[1.5, 1.5]],
    "C.assign_value_(x[0] * 1, [3], paddle.float32, [3.0, 2.0, 1.0], CPU)": [3, 2, 1],
    "C.arange(T([1]), T([8]), T([3]), paddle.float32, CPU)": [1, 4, 7],
    "C.reshape(x, [T([3]), T(2)])": [[1, -2], [3, 4], [5, 6]],
    "C.slice(x, [0], T([-1]), T([2147483647]), [1], [0])": [4, 5, 6],
    "C.slice(x, [1], [T(1)], [T(2)], [-1], [1])": [-2, 5],
    "C.set_value(x, [0], [3], [2], [1], [], [], [2], [7.0, 8.0])": [[7, -2, 8], [7, 5, 8]],
    "C.set_value_with_tensor(x, x[:, 2:], [0], [1], [1], [1], [1], [1])": [[3, -2, 3], [6, 5, 6]],
    "C.gather(x, T([2]), T([1], 'int32'))": [[3], [6]],
    "C.take_along_axis(x, T([[1]]), 1)": [[-2]],
    "C.roll(x, [1], [])": [[6, 1, -2], [3, 4, 5]],
    "C.pad(x[0], [1, 0], T([2.0]))": [2, 1, -2, 3],
    "C.scale(T([2, 0, 1]), T([2.5]), 1.5, True)": [5, 1, 3],
    "C.scale(x[0], 2.0, T([1.0]), False)": [4, -2, 8],
    "C.clip(T([2, 0, 1]), 0.5, 1.5)": [1, 0, 1],
    "C.add_n([x[0, 0], x[1, :1], x[1, 2]])": [11],
    "C.prod(x, [0], False, True)": -720,
    "C.cumsum(x, T([0], 'int32'), True, True, True)": [16, 18, 15, 11, 6, 0],
    "C.cumprod(x, 1, True, False)": [[1, 1, -2], [1, 4, 20]],
    "C.argsort(x, -1, True, False)[1]": [[2, 0, 1], [2, 1, 0]],
    "paddle._legacy_C_ops.box_coder(T([[0.0, 0, 2, 2]]), None, T([[1.0, 0, 3, 2]]), 'axis', 0)": [
        [[0.5, 0, 0, 0]]
    ],
    "C.embedding(T([0, 1]), x, 0, False)": [[0, 0, 0], [4, 5, 6]],
    "C.dropout(x, None, T([0.25]), True, 'downgrade_in_infer', 0, False)[0]": [0.75, -1.5, 2.25],
    "C.conv2d(image, image[..., :1, :2], [1, 1], [0, 0], 'EXPLICIT', [1, 2], 1, 'NCHW')[0, 0]": [
        [-5],
        [-8],
    ],
    "C.pool2d(image, T([1, 2]), [1, 2], [0, 0], True, True, 'NCHW', 'avg', False, False, '')": [
        [[[-0.5, 3], [4.5, 6]]]
    ],
    "C.pool2d(image, [1, 1], [1, 1], [0, 0], False, True, 'NCHW', 'max', True, False, '')": [
        [[[6]]]
    ],
    "C.nearest_interp(image, None, None, None, 'NCHW', -1, 1, 4, [], 'nearest', True, 0)[0, 0]": [
        [1, -2, -2, 3]
    ],
    "C.real(C.fft_r2c(x, [0], 'forward', True, False))": [[2.5, 1.5, 4.5], [-1.5, -3.5, -1.5]],
    "C.rnn(x.T[..., None], [x[None, :, :1]], [x[:1, :1]] * 2 + [x[0, :1]] * 2, T([2, 3]), x, "
    "0.0, False, 1, 1, 1, 'RNN_RELU', 0, True)[0][..., 0]": [[4, 10], [4, 17], [0, 25]],
    "C.sigmoid_cross_entropy_with_logits(x[0] * 99, T([0.0, 1, 2]), None, True, 2)": [49.5, 99, 0],
}


def operands():
    x = T([[1.0, -2, 3], [4, 5, 6]])
    return x, x.reshape([1, 1, 2, 3])


@pytest.mark.parametrize("expression", VALUES)
def test_a_kernel_gives_paddles_values_and_is_captured_whole(expression):
    function = eval(f"lambda x, image: {expression}")
    with sotto.record() as events:
        captured = paddle.jit.to_static(function)(*operands())
    assert function(*operands()).tolist() == captured.tolist() == VALUES[expression]
    assert not events.breaks


def test_batch_norm_goes_by_the_batch_unless_it_is_told_otherwise():
    def results(is_test, use_global_stats, trainable_statistics):
        mean, variance = T([0.0]), T([1.0])
        options = is_test, 0.5, 0.0, "NCHW", use_global_stats, trainable_statistics
        outputs = C.batch_norm(T([[1.0], [5.0]]), mean, variance, None, None, *options)
        assert mean.tolist() == outputs[1].tolist()
        return [each.flatten().tolist() for each in outputs]

    by_batch = [[-1, 1], [1.5], [2.5], [3], [0.5], []]
    assert results(False, False, False) == results(True, False, True) == by_batch
    assert results(True, False, False)[:3] == results(False, True, True)[:3] == [[1, 5], [0], [1]]


def test_the_statistics_of_batch_norm_have_a_history_that_passes_nothing():
    x = T([[1.0], [5.0]], stop_gradient=False)
    options = False, 0.5, 0.0, "NCHW", False, False
    outputs = C.batch_norm(x, T([0.0]), T([1.0]), None, None, *options)
    assert not any(each.stop_gradient for each in outputs)
    assert paddle.grad(outputs[3], x)[0].tolist() == [[0], [0]]


def test_a_kernel_in_place_returns_its_operand_and_passes_gradients():
    x = T([1.0, -2.0], stop_gradient=False)
    y = x * 3
    assert C.relu_(y) is y and C.scale_(y, T([2.0]), 1.0, True) is y
    y.sum().backward()
    assert (y.tolist(), x.grad.tolist()) == ([7, 1], [6, 0])


def test_an_index_of_minus_one_in_a_tensor_is_the_last():
    assert C.slice(operands()[0], [0], [T(-1)], [T(0)], [-1], [0]).tolist() == [4, 5, 6]


def test_sizes_that_pass_through_tensors_stay_symbolic():
    @paddle.jit.to_static
    def doubled(x):
        zero, one = [C.full_int_array([n], paddle.int64, CPU) for n in (0, 1)]
        rows = C.slice(C.shape64(x), [0], zero, one, [1], [0])
        twice = C.scale(rows, C.full([1], 2.0, paddle.float32, CPU), 0.0, True)
        sizes = C.stack([twice, C.full([], -1.0, paddle.int64, CPU)], 0)
        return C.reshape(x, sizes), int(twice)  # which would break if the graph had to compute it

    with sotto.record() as events:
        for rows in range(3, 8):
            result, count = doubled(paddle.ones([rows, 4]))
            assert (result.shape, count) == ([2 * rows, 2], 2 * rows)
    assert (events.breaks, events.translations) == ([], 2)


def test_a_known_float_is_rounded_as_its_tensor_is():
    def sizes():
        narrow = paddle.full([], 2**24 + 1, "float32")
        near = paddle.full([], 0.7, "float32").astype("float64") * 10
        return (
            int(narrow.astype("int64")),
            int(near.astype("int32")),
            int((narrow + 1).astype("int64")),
        )

    with sotto.record() as events:
        assert paddle.jit.to_static(sizes)() == sizes() == (2**24, 6, 2**24)
    assert not events.breaks


def test_paddles_tracer_is_expected_to_break_at_every_kernel():
    assert _constructs.reason_against("paddle._C_ops.exp(..)") == "BuiltinFunctionBreak"
    assert _public_names.name_of(C.exp, C.exp.__module__, None) == "paddle._C_ops.exp"


def test_misuse_is_an_error():
    x, image = operands()
    with pytest.raises(TypeError, match=r"softmax\(\) takes 2 arguments, not 3"):
        C.softmax(x, -1, "float64")
    with pytest.raises(ValueError, match="cannot lose the axes"):
        C.slice(x, [0], [0], [2], [1], [0])
    with pytest.raises(TypeError, match="the options are"):
        paddle._legacy_C_ops.argsort(x, "axes", 0)


@pytest.mark.parametrize(
    "expression",
    [
        "C.dropout(x, None, 0.5, False, 'upscale_in_train', 3, True)",
        "C.gaussian([2], 0.0, 1.0, 3, paddle.float32, CPU)",
        "C.zeros([2], paddle.float32, 'gpu')",
        "C.pool2d(image, [1, 1], [1, 1], [0, 0], False, True, 'NCHW', 'max', False, True, '')",
        "C.bilinear_interp(image, T([3, 3]), None, None, 'NCHW', 0, 0, 0, [2], 'bilinear', 0, 0)",
    ],
)
def test_an_option_that_would_change_the_result_is_refused(expression):
    try:
        outcome = eval(f"lambda x, image: {expression}")(*operands())
    except NotImplementedError as error:  # `pytest.raises` would report the gap
        outcome = error
    assert _sotto.is_unsupported(outcome)
