import math
import unittest
import warnings
from functools import partial

import numpy as np
import paddle
import sotto
from refusals import refusal

F, N = np.array([0.0, 1.0, -1.0]), np.array([1, 0])


def warnings_of(compute):
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        compute()
    return [str(each.message).partition(" encountered")[0] for each in seen]


class FloatingPointErrors(unittest.TestCase):
    def test_only_the_elements_that_a_result_came_from_excuse_it(self):
        both = np.array([[math.nan, 1], [math.inf, -math.inf]])
        large = np.array([[math.inf, 1], [1e308, 1e308]])
        for rows, expected in (both, ["invalid value"]), (large, ["overflow"]):
            for add_up in (lambda a: a.sum(1), lambda a: a.cumsum(1), lambda a: a @ np.ones(2)):
                self.assertEqual(warnings_of(partial(add_up, rows)), expected)
                self.assertEqual(warnings_of(partial(add_up, rows[:1])), [])

    def test_transforms_and_algebra_report_what_numpys_do(self):
        large, tiny = np.eye(2) * 1e308 + 1, np.eye(2, dtype="float32") * np.float32(1e-44)
        for compute, expected in (
            (lambda: np.fft.fft(np.full(2, 1e308)), ["overflow"]),
            (lambda: np.fft.fft([[math.nan, 1], [math.inf, -math.inf]]), ["invalid value"]),
            (lambda: np.fft.fft2([[math.nan, 1], [1, 1]]), []),
            (lambda: np.linalg.det(large), ["overflow"]),
            (lambda: np.linalg.inv(tiny), ["overflow"]),
            (lambda: np.einsum("ij,jk", large, large, optimize=True), ["overflow"]),
            (lambda: np.einsum("ij,jk", large, large), []),
            (lambda: np.convolve(large[0], large[0]), []),
            (lambda: np.linalg.cholesky(np.diag([math.inf, 1])), []),
        ):
            self.assertEqual(warnings_of(compute), expected)

    def test_each_kind_is_recorded(self):
        for compute, expected in (
            (lambda: F / 0, ["divide by zero", "invalid value"]),
            (lambda: np.log(0), ["divide by zero"]),
            (lambda: N // 0, ["divide by zero"]),
            (lambda: np.exp(F * 1000), ["overflow"]),
            (lambda: np.float64(1e308) * 10, ["overflow"]),
            (lambda: np.int32(2**30) * np.int32(4), ["overflow"]),
            (lambda: np.full(3, 1e308).sum(), ["overflow"]),
            (lambda: np.array([1e300]).astype("float32"), ["overflow"]),
            (lambda: np.array([math.nan]).astype(int), ["invalid value"]),
            (lambda: np.mean([]), ["Mean of empty slice", "invalid value"]),
        ):
            self.assertEqual(warnings_of(compute), expected)

    def test_what_was_not_finite_before_is_no_error(self):
        for compute in (
            lambda: F + math.nan,
            lambda: F + math.inf,
            lambda: np.isclose([math.inf], [math.inf]),
            lambda: np.divide(1, F, out=F * 0, where=F != 0),
        ):
            self.assertEqual(warnings_of(compute), [])

    def test_a_filter_or_errstate_makes_it_an_exception(self):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertRaisesRegex(RuntimeWarning, "invalid value encountered in sqrt", np.sqrt, F)
            with np.errstate(invalid="ignore"):
                self.assertEqual(np.sqrt(F)[1], 1)
        with np.errstate(divide="raise"):
            self.assertRaises(FloatingPointError, np.reciprocal, F)
        self.assertEqual(np.geterr()["divide"], "warn")

    def test_a_captured_call_raises_too_and_otherwise_does_not_break(self):
        root = paddle.jit.to_static(sotto.no_breaks(lambda a: np.sqrt(a) + 1))
        with np.errstate(invalid="raise"):
            self.assertEqual([root(F * F).tolist() for _ in range(2)], [[1, 2, 2]] * 2)
            self.assertRaises(FloatingPointError, paddle.jit.to_static(lambda a: np.sqrt(a)), F)


class NaN(unittest.TestCase):
    def test_a_lone_one_has_its_sign(self):
        self.assertEqual((np.signbit(-math.nan), np.copysign(2, -math.nan)), (True, -2))

    def test_the_sign_of_one_in_an_array_is_refused(self):
        self.assertIn("sign of a NaN", refusal(np.signbit, F + math.nan))
