"""Errors in `paddle.nn.functional` name the function that was called, eager and captured."""

import unittest

import paddle
import paddle.nn.functional as F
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
