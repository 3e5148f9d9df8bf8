"""What counts as a difference between a captured result and an eager one."""

import math
import unittest

import _compare
import paddle


class Holder:
    def __init__(self, held):
        self.held = held


class Comparator(unittest.TestCase):
    def test_a_difference_is_named_by_its_path(self):
        ones, last_differs = paddle.ones([2, 2]), paddle.to_tensor([[1.0, 1.0], [1.0, 1.5]])
        for captured, eager, where in [
            (1, True, "result's type"),
            ([0.0], [-0.0], "result[0] is 0.0"),
            ((1, 2), (1,), "result's length"),
            ({"a": 1, "b": 2}, {"b": 2, "a": 1}, "result.keys()[0]"),
            (Holder({"k": {1}}), Holder({"k": {2}}), "result.held['k']"),
            (ones, last_differs, "result.flatten()[3] is 1.0 when captured, but 1.5 when eager"),
            (ones, ones.astype("float64"), "result.dtype"),
            (ones, ones.flatten(), "result.shape"),
            (ValueError("a"), ValueError("b"), "result.args[0]"),
        ]:
            with self.subTest(where):
                self.assertTrue(_compare.difference(captured, eager).startswith(where))

    def test_nans_cycles_and_generated_names_agree(self):
        def build(nan):
            paddle.seed(0)
            cycle = [nan, paddle.full([1], nan), paddle.nn.Linear(2, 2).weight]
            cycle.append(cycle)
            return cycle

        self.assertIsNone(_compare.difference(build(math.nan), build(-math.nan)))
