"""`paddle.incubate.nn`."""

import paddle
import sotto
from paddle import to_tensor as T
from paddle.incubate.nn import FusedDropoutAdd, FusedLinear
from paddle.incubate.nn import functional as fused


def test_the_norms_add_a_bias_and_a_residual_first():
    x, weight, bias = T([[1.0, -1]]), T([1.0, 10]), T([1.0, 0])
    with sotto.record() as events:
        rms, summed = paddle.jit.to_static(
            lambda: fused.fused_rms_norm(x, weight, bias, 0.0, 1, bias, T([[1.0, -2]]))
        )()
    sotto.assert_close(rms, T([[2.0, -10]]))
    assert (summed.tolist(), events.breaks) == ([[3, -3]], [])
    results = fused.fused_layer_norm(x, weight, bias, 0.0, 2.0, 1, bias, T([[1.5, 1]]))
    assert [each.tolist() for each in results] == [[[2, -10]], [[5, 1]], [3], [0.5]]


def test_a_linear_layer_may_keep_its_weight_transposed():
    ones = paddle.nn.initializer.Constant(1.0)
    layer = FusedLinear(3, 2, ones, ones, transpose_weight=True)
    assert (layer.weight.shape, layer(paddle.ones([1, 3])).tolist()) == ([2, 3], [[4, 4]])


def test_dropout_spares_what_is_added():
    layer, x = FusedDropoutAdd(1.0), paddle.ones([2])
    assert layer(x, x).tolist() == [1, 1]
    layer.eval()
    assert layer(x, x).tolist() == [2, 2]
