import unittest

import numpy as np
import paddle
from refusals import refusal

BYTES = np.array([[200, 100, 3], [4, 5, 6]], "uint8")


class OfBytes(unittest.TestCase):
    def test_they_are_uint64(self):
        sums = BYTES.sum(0)
        for total in (
            BYTES.sum(),
            BYTES.cumprod(),
            np.add.reduce(BYTES),
            sums[0],
            sums.max(),
            sums + 1,
            np.array([sums[0], sums[1]]),
        ):
            self.assertEqual(total.dtype, np.uint64)
        self.assertEqual(repr(sums), "array([204, 105,   9], dtype=uint64)")
        self.assertEqual((repr(sums[2]), sums.argmax(), sums.mean()), ("np.uint64(9)", 0, 106))

    def test_a_signed_integer_makes_a_float_of_one(self):
        self.assertEqual(repr(BYTES.sum() - np.int64(1000)), "np.float64(-682.0)")

    def test_what_int64_cannot_stand_for_is_refused(self):
        total = BYTES.sum()
        self.assertIn("uint64", refusal(lambda: total - 1000))
        self.assertIn("uint64", refusal(np.unique, BYTES.sum(0)))
        self.assertIn("uint64", refusal(paddle.to_tensor, total))


class OfHalves(unittest.TestCase):
    def test_each_step_is_rounded_except_along_the_fastest_axis(self):
        ones = np.ones((2100, 2), "float16")
        self.assertEqual((ones[:, 0].cumsum()[-1], ones.sum(0)[0]), (2048, 2048))
        self.assertEqual((ones.T.copy().sum(1)[0], ones.sum(), ones.mean(0)[0]), (2100, 4200, 1))


class ByPosition(unittest.TestCase):
    def test_later_arguments_have_numpys_meaning(self):
        a = np.array([1.0, 3.0])
        self.assertEqual(np.sum(a, 0, None, None, True).tolist(), [4])
        self.assertEqual((a.max(0, None, True).tolist(), a.var(0, None, None, 1)), ([3], 2))
        self.assertEqual(a.sum(out=None), 4)

    def test_one_that_sotto_lacks_is_named(self):
        self.assertIn("`out` option of numpy.sum", refusal(np.sum, [1.0], 0, None, np.zeros(())))
        self.assertRaises(TypeError, np.cumsum, [1], 0, None, None, None)
