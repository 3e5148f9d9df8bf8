"""Errors in `paddle.nn.functional` name the function that was called, eager and captured."""

import unittest

import paddle
import paddle.nn.functional as F
from paddle import nn
from paddle.jit.sot import symbolic_translate


class Errors(unittest.TestCase):
    def test_the_function_and_the_values_are_named(self):
        x, index = paddle.ones([2, 3]), paddle.to_tensor([0, 7])
        for call, kind, start in [
            (lambda: F.softmax(x, axis=3), ValueError, "softmax: axis 3"),
            (lambda: F.embedding(index, x), IndexError, "embedding: index 7"),
            (
                lambda: F.linear(x, paddle.ones([4, 2])),
                ValueError,
                "linear: shapes [2, 3] and [4, 2]",
            ),
        ]:
            for run in (call, symbolic_translate(call)):
                with self.subTest(start), self.assertRaises(kind) as caught:
                    run()
                self.assertEqual(str(caught.exception)[: len(start)], start)

    def test_what_paddle_rejects_is_rejected(self):
        x, row, image = paddle.ones([2, 3]), paddle.ones([3]), paddle.ones([1, 3, 2, 2])
        wide, whole, labels = x.astype("float64"), x.astype("int64"), paddle.to_tensor([0, 1])
        linear, norm, gru = nn.Linear(3, 1), nn.BatchNorm1D(3), nn.GRU(3, 3)
        for call, kind, start in [
            (lambda: linear(wide), ValueError, "linear"),
            (lambda: norm(wide), ValueError, "batch_norm"),
            (lambda: F.binary_cross_entropy_with_logits(x, wide), ValueError, "binary"),
            (lambda: F.softmax(whole), TypeError, "softmax"),
            (lambda: F.relu(whole), TypeError, "relu"),
            (lambda: F.avg_pool2d(image.astype("int64"), 2), TypeError, "avg_pool2d"),
            (lambda: F.nll_loss(x, labels.astype("int32")), TypeError, "nll_loss"),
            (lambda: F.layer_norm(row, 3), ValueError, "layer_norm"),
            (lambda: F.layer_norm(x, 3, epsilon=0.1), ValueError, "layer_norm"),
            (lambda: F.smooth_l1_loss(x, row), ValueError, "smooth_l1_loss"),
            (lambda: F.kl_div(x, row), ValueError, "kl_div"),
            (lambda: F.binary_cross_entropy(x * 2, x), ValueError, "binary_cross_entropy"),
            (lambda: gru(x[:, None], x[None, :1]), ValueError, "GRU"),
        ]:
            for run in (call, symbolic_translate(call)):
                with self.subTest(start), self.assertRaises(kind) as caught:
                    run()
                self.assertEqual(str(caught.exception)[: len(start)], start)

    def test_a_half_float_may_be_normalised_with_single_weights(self):
        half = paddle.ones([2, 3], "float16")
        self.assertEqual(nn.LayerNorm(3)(half).dtype, paddle.float16)
