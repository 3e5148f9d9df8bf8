"""Where the obvious way gives another answer than NumPy's. These tests pass under NumPy too."""

import math
import unittest

import numpy as np

INF, NAN = math.inf, math.nan


class Case(unittest.TestCase):
    def check(self, result, values):
        self.assertEqual(result.tolist(), values)


class Indexing(Case):
    def test_separated_indices_put_their_axes_first(self):
        a = np.arange(24).reshape(2, 3, 4)
        self.check(a[0, :, [0, 1]], [[0, 4, 8], [1, 5, 9]])
        self.check(a[:, 0, ..., [1]], [[1, 13]])
        self.assertEqual(a[0, None, [0, 1]].shape, (2, 1, 4))
        self.assertEqual(a[:, 0, [0, 1, 2]].shape, (2, 3))
        a[1, :, np.arange(4) < 2] = [[1, 2, 3], [4, 5, 6]]
        self.check(a[1, :, :2], [[1, 4], [2, 5], [3, 6]])

    def test_one_element_takes_no_sequence(self):
        self.assertRaises(ValueError, np.zeros(2).__setitem__, 0, np.ones(1))
        self.assertRaises(ValueError, np.zeros(2).fill, [1, 2])

    def test_floats_are_no_indices(self):
        self.assertRaises(IndexError, np.zeros(2).__getitem__, [1.0])
        self.assertRaises(TypeError, np.take, np.zeros(2), np.ones(1))


class Views(Case):
    def test_they_see_a_later_write(self):
        a = np.zeros((3, 3))
        views = [np.diag(a), a[::-1, ::2].diagonal(-1), a.T.diagonal(1), np.einsum("ii->i", a)]
        views += [np.einsum("ij->ji", a), np.broadcast_arrays(a[0], a)[0], np.ix_(a[0])[0]]
        views += [a.conj(), np.array(a, copy=False, ndmin=3)]
        a += np.arange(1, 10).reshape(3, 3)
        self.assertEqual([view.sum() for view in views], [15, 7, 12, 15, 45, 18, 6, 45, 45])
        self.assertRaises(ValueError, np.diag(a).fill, 0)

    def test_a_scalar_has_none(self):
        one = np.float32(1)
        one.reshape(1)[0] = one[None][0] = 5
        self.assertEqual((one, type(one.T)), (1, np.float32))

    def test_a_copy_keeps_a_column_major_layout(self):
        a = np.ones((2, 3)).T
        for made in np.array(a), a.astype(int), np.zeros_like(a):
            self.assertEqual((made.flags.f_contiguous, made.flags.c_contiguous), (True, False))

    def test_an_extreme_may_start_from_an_initial_value(self):
        self.check(np.arange(6).reshape(2, 3).max(0, initial=4), [4, 4, 5])
        self.check(np.min(np.ones((2, 0)), 1, initial=3), [3, 3])

    def test_only_the_shape_can_be_assigned(self):
        a = np.arange(4)
        a.shape = 2, -1
        self.check(a, [[0, 1], [2, 3]])
        self.assertRaises(AttributeError, setattr, a.T, "shape", 4)
        self.assertRaises(AttributeError, setattr, a, "stop_gradient", False)


class Values(Case):
    def test_any_object_is_compared_with_each_element(self):
        class Even:
            def __eq__(self, other):
                return other % 2 == 0

        a = np.array([1, 2])
        self.check(a == "a", [False, False])
        self.check(a != object(), [True, True])
        self.check(a == Even(), [False, True])

    def test_a_formula_overflows_only_if_its_result_does(self):
        for result, expected in (
            (np.hypot([3e200, 3e-200, INF], [4e200, 4e-200, NAN]), [5e200, 5e-200, INF]),
            (np.hypot(np.float32([3e30]), np.float32([4e30])), [5e30]),
            (np.cosh([-710.0, 711]), [1.1169974e308, INF]),
            (np.sinh([-710.0]), [-1.1169974e308]),
            (np.sinh(np.float16([11.5])), [49344]),
        ):
            np.testing.assert_allclose(result, expected, 1e-6)

    def test_narrow_integers(self):
        pixels = np.array([200, 100], "uint8")
        self.assertAlmostEqual(np.average(pixels, weights=pixels), 500 / 3)
        self.check(np.clip(pixels, -1, 300), [200, 100])
        self.check(np.pad(pixels, (1, 0), constant_values=-1), [255, 200, 100])

    def test_a_dtype_argument_is_that_of_the_result(self):
        self.check(np.less([0.5, 2], 1, dtype=bool), [True, False])
        self.check(np.arange(0, 1.5, 0.5, dtype=int), [0, 0, 0])
        self.assertRaises(TypeError, np.add, np.ones(2), 1, dtype=int)
        self.assertRaises(TypeError, np.concatenate, [np.ones(2)], dtype=int)

    def test_part_of_a_buffer(self):
        self.check(np.frombuffer(b"abcd", "uint8", 2, 1), [98, 99])
        self.assertRaises(ValueError, np.frombuffer, b"abcd", "int16", 2, 1)

    def test_medians(self):
        self.check(np.median(np.arange(8).reshape(2, 2, 2), (0, 2)), [2.5, 4.5])

    def test_what_numpy_refuses(self):
        a = np.ones((2, 2, 2))
        self.assertRaises(TypeError, a.argmax, (0, 1))
        self.assertRaises(TypeError, np.stack, iter(a))
        self.assertRaises(TypeError, list, np.int64(1))
        self.assertRaises(ValueError, np.linalg.norm, a, 2)
        self.assertRaises(ValueError, np.diff, a, -1)
        self.assertRaises(ValueError, np.array, [1], copy=False)
        self.assertRaises(ZeroDivisionError, np.average, a, weights=a * 0)


class Assertions(unittest.TestCase):
    def test_items_that_are_not_equal(self):
        for pair in (
            (0.0, -0.0),
            ([0], [np.float32(-0.0)]),
            (complex(NAN, 1), complex(NAN, 2)),
            (np.int64(1), [1, 1]),
            ([], np.float64(1)),
        ):
            self.assertRaises(AssertionError, np.testing.assert_equal, *pair)
        np.testing.assert_equal(np.zeros(1), -np.zeros(1))
        np.testing.assert_equal(np.float32(0.1), 0.1)

    def test_no_tolerance_reaches_an_infinity(self):
        self.assertRaises(AssertionError, np.testing.assert_allclose, [INF], [1e308], rtol=10)

    def test_almost_equal_keeps_every_digit(self):
        self.assertRaises(AssertionError, np.testing.assert_almost_equal, 2**60, 2**60 + 1)
