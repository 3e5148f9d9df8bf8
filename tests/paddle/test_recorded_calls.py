"""Unusual calls that Paddle's own CI makes. Each value is that of Paddle 3.3.1."""

import unittest

import paddle
from paddle import to_tensor
from paddle.nn import functional as F


def leaf(values):
    return to_tensor(values, stop_gradient=False)


class RecordedCalls(unittest.TestCase):
    def test_logcumsumexp_of_integers_is_a_float(self):
        found = paddle.logcumsumexp(to_tensor([1, 2]))
        self.assertIs(found.dtype, paddle.float32)
        self.assertAlmostEqual(found[1].item(), 2.31326175, 6)

    def test_a_spacing_and_class_weights_get_no_gradient(self):
        self.assertTrue(paddle.trapezoid(paddle.ones([3]), dx=leaf(0.5)).stop_gradient)
        loss = F.nll_loss(paddle.ones([1, 2]), to_tensor([1]), leaf([1.0, 2.0]))
        self.assertTrue(loss.stop_gradient)

    def test_flags_of_results_that_carry_no_gradient(self):
        self.assertTrue(paddle.bitwise_not(leaf([1]), leaf([2])).stop_gradient)
        norm = paddle.incubate.nn.functional.fused_rms_norm
        _, nothing = norm(leaf([[1.0]]), paddle.ones([1]), None, 0.5)
        self.assertEqual((nothing.shape, nothing.stop_gradient), ([0], False))

    def test_increment_takes_a_leaf(self):
        x = leaf([1.0])
        self.assertIs(paddle.increment(x), x)
        self.assertEqual((x.item(), x.is_leaf, x.stop_gradient), (2, True, False))

    def test_bools_accumulate_by_or(self):
        x, values = to_tensor([True, False, False]), to_tensor([True, True, True, False])
        found = paddle.index_put(x, (to_tensor([0, 1, 1, 2]),), values, True)
        self.assertEqual(found.tolist(), [True, True, False])

    def test_one_bias_serves_every_channel(self):
        x, weight, bias = paddle.ones([1, 1, 1]), to_tensor([[[1.0], [2.0]]]), to_tensor([5.0])
        found = F.conv1d_transpose(x, weight, bias, padding="vALiD")
        self.assertEqual(found.tolist(), [[[6], [7]]])

    def test_older_and_longer_forms_of_operators(self):
        x = to_tensor([-4], "int8")
        self.assertEqual((x.__rshift__(1).item(), x.__rshift__(1, False).item()), (-2, 126))
        self.assertEqual((x.__div__(2).item(), x.__rdiv__(2).item()), (-2, -0.5))

    def test_floor_division_of_rank_0_and_a_number_has_an_axis(self):
        x = to_tensor(7)
        self.assertEqual([y.tolist() for y in (x // 2, 15 // x, x // x, x % 2)], [[3], [2], 1, 1])

    def test_only_a_positive_tensor_is_true(self):
        values = [2, 0.5, True, 0, -4, [-0.5], float("nan")]
        self.assertEqual([bool(to_tensor(v)) for v in values], [True] * 3 + [False] * 4)
        self.assertEqual((to_tensor(-1).__nonzero__(), not to_tensor(-1)), (False, True))
        self.assertIs(bool(to_tensor([-1.0]).numpy()), True)
        sign = paddle.jit.to_static(lambda x: 1 if paddle.shape(x)[0] - 3 else -1)
        self.assertEqual([sign(paddle.ones([n])) for n in (4, 5, 3, 2)], [1, 1, -1, -1])
