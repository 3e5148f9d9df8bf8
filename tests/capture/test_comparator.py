"""What counts as a difference between a captured result and an eager one."""

import math
import unittest

import _compare
import numpy as np
import paddle
import sotto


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
            (ones, last_differs, "result[1, 1] is 1.0 when captured, but 1.5 when eager"),
            (ones, ones.astype("float64"), "result.dtype"),
            (ones, ones.flatten(), "result.shape"),
            (ValueError("a"), ValueError("b"), "result.args[0]"),
        ]:
            with self.subTest(where):
                self.assertTrue(_compare.difference(captured, eager).startswith(where))

    def test_nans_cycles_and_generated_names_agree(self):
        def build(nan):
            paddle.seed(0)
            cycle = [nan, np.float64(nan), paddle.full([1], nan), paddle.nn.Linear(2, 2).weight]
            cycle.append(cycle)
            return cycle

        self.assertIsNone(_compare.difference(build(math.nan), build(-math.nan)))


class AssertClose(unittest.TestCase):
    def failure(self, actual, expected, **options):
        with self.assertRaises(AssertionError) as caught:
            sotto.assert_close(actual, expected, **options)
        return str(caught.exception)

    def test_it_is_exact_until_given_a_tolerance(self):
        one, next_up = paddle.ones([1]), paddle.to_tensor([1 + 2**-23])
        self.assertIn("1 ulp", self.failure(next_up, one))
        self.failure(next_up, one, atol=1e-9)
        self.failure(one * 1.001, one, approximate=True)
        for options in {"approximate": True}, {"rtol": 1e-6}, {"atol": 1e-6}:
            sotto.assert_close({"y": [next_up]}, {"y": [one]}, **options)

    def test_defaults_follow_the_dtype_and_the_terms(self):
        one, off = paddle.ones([1]), paddle.to_tensor([1.001])
        sotto.assert_close(off.astype("float16"), one.astype("float16"), approximate=True)
        sotto.assert_close(off, one, terms=10**6)
        self.failure(off, one, terms=100)

    def test_no_tolerance_excuses_what_is_not_a_tensor(self):
        x = paddle.ones([1])
        for actual, expected, message in [
            ((x, "a"), (x, "b"), "actual[1] is 'a', but 'b' was expected"),
            ((x, 3), (x, 4), "actual[1] is 3, but 4 was expected"),
            ([x], (x,), "actual's type"),
            ([True], [False], "actual[0] is True"),
            (None, x, "actual's type"),
            ({"a": x}, {"a": x, "b": None}, "actual['b'] is missing"),
            ({"a": x, "b": 1}, {"a": x}, "actual['b'] is 1, but missing"),
            (x, x.reshape([1, 1]), "actual.shape is [1], but [1, 1]"),
            (x, x.astype("float64"), "actual.dtype is float32"),
            (math.nan, 1.0, "actual is nan"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.failure(actual, expected, rtol=0.01))

    def test_how_the_expected_value_was_made_does_not_count(self):
        weight = paddle.nn.Linear(2, 2).weight
        sotto.assert_close({"a": 1, "w": weight}, {"w": weight.detach(), "a": 1})
        sotto.assert_close(weight, weight.astype("float64"), check_dtype=False)
        sotto.assert_close([np.array([0.1 + 0.2]), 0.1 + 0.2], [np.array([0.3]), 0.3], rtol=1e-9)

    def test_the_message_lists_a_hundred_mismatches(self):
        actual = paddle.zeros([3, 100])
        actual[1:, 30:] = 0.5
        lines = self.failure(actual, paddle.zeros([3, 100])).splitlines()
        self.assertEqual(lines[0], "actual[1, 30] is 0.5, but 0.0 was expected")
        self.assertIn("140 of 300 elements differ (46.7%)", lines[1])
        self.assertIn("longest run: 70 from [1, 30]", lines[1])
        self.assertEqual(lines[101:], ["  [2, 59]: 0.5, not 0.0", "  and 40 more"])

    def test_a_tolerance_that_nothing_can_exceed_is_refused(self):
        self.assertRaises(ValueError, sotto.assert_close, 1.0, 2.0, rtol=math.nan)
