"""What the tests of layers share."""

import math
import unittest

import paddle


def wave(*shape):
    """Distinct float64 values in [-1, 1]."""
    return paddle.sin(paddle.arange(1, math.prod(shape) + 1, dtype="float64") * 1.7).reshape(shape)


def learned(values):
    return paddle.to_tensor(values, "float64", stop_gradient=False)


class Case(unittest.TestCase):
    def assert_close(self, actual, expected, tolerance=1e-6):
        expected = paddle.to_tensor(expected, "float64")
        self.assertEqual(actual.shape, expected.shape)
        gap = float((actual.astype("float64") - expected).abs().max())
        self.assertLessEqual(gap, tolerance, f"{actual.tolist()} is not {expected.tolist()}")
