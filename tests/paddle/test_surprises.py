"""What Paddle does that one might not expect. The expected values are its own."""

import copy
import unittest

import numpy as np
import paddle
from refusals import refusal

INTS = paddle.to_tensor([1, 2], "int32")


def leaf(*values):
    return paddle.to_tensor(values, "float32", stop_gradient=False)


def told(x):
    return x.tolist(), x.dtype


class Numbers(unittest.TestCase):
    def test_a_divisor_need_not_fit_the_tensors_dtype(self):
        small = INTS.astype("uint8")
        self.assertEqual(
            ((small / 256).tolist(), (300 / small).tolist()), ([1 / 256, 2 / 256], [300, 150])
        )
        self.assertEqual((INTS / 2**32).tolist(), [2**-32, 2**-31])

    def test_a_narrow_numpy_scalar_takes_the_tensors_dtype(self):
        self.assertEqual(told(INTS * np.float32(1.5)), ([1, 2], paddle.int32))
        self.assertEqual((np.float32(1.5) == INTS).tolist(), [True, False])
        self.assertEqual(told(INTS * np.float64(1.5)), ([1.5, 3], paddle.float32))

    def test_an_int_beyond_int32_is_refused(self):
        self.assertIn("beyond int32", refusal(lambda: INTS * 2**33))
        self.assertIn("beyond int32", refusal(lambda: -(2**33) - INTS))

    def test_a_string_is_compared_as_the_number_that_it_starts_with(self):
        x = paddle.to_tensor([0.0, 2.0])
        found = [(x != "auto").tolist(), (x == "2x").tolist(), (x < "inf").tolist()]
        self.assertEqual(found, [[False, True], [False, True], [True, True]])


class Flags(unittest.TestCase):
    def test_what_changes_nothing_keeps_its_history_under_no_grad(self):
        def through(same, x):
            with paddle.no_grad():
                y = same(x)
            return y

        for same in (lambda x: x[...], lambda x: x[:5], lambda x: x.reshape([2]), lambda x: x.T):
            for call in (through, paddle.jit.to_static(through)):
                for x in (leaf(1, 2), leaf(1, 2)):
                    (call(same, x) * 3).sum().backward()
                    self.assertEqual(x.grad.tolist(), [3, 3])
        self.assertTrue(through(lambda x: x[:1], leaf(1, 2)).stop_gradient)
        self.assertFalse(through(lambda x: x.to("float64"), leaf(1, 2)).stop_gradient)
        self.assertTrue(leaf(1, 2)[:].is_leaf)

    def test_the_results_of_one_op_share_a_flag(self):
        for op in (paddle.meshgrid, paddle.broadcast_tensors):
            results = op([leaf(1), paddle.ones([1])])
            self.assertEqual([each.stop_gradient for each in results], [False, False])

    def test_a_shallow_copy_of_a_parameter_is_a_plain_tensor(self):
        twin = copy.copy(paddle.create_parameter([2], "float32"))
        self.assertEqual((type(twin), twin.stop_gradient), (paddle.Tensor, False))


class FewElements(unittest.TestCase):
    def test_a_tensor_of_rank_0_keeps_the_axis_that_it_is_given(self):
        one = paddle.ones([])
        self.assertEqual((one.argmax(0, True).shape, one.argmin(keepdim=True).shape), ([1], []))

    def test_nothing_keeps_its_shape_and_dtype(self):
        nothing = paddle.zeros([0, 3], "float64")
        self.assertEqual(nothing.unique().shape, [0, 3])
        self.assertEqual(told(nothing.histogram(2, density=True)), ([0, 0], paddle.float64))
