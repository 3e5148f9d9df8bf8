import math
import unittest

import numpy as np

GAPS = np.array([[1, math.nan, 4], [math.nan] * 3])


class Statistics(unittest.TestCase):
    def check(self, result, values):
        np.testing.assert_allclose(result, values, atol=1e-12)

    def test_nan_is_passed_over_unless_it_is_all_there_is(self):
        for reduce, value in (np.nanmean, 2.5), (np.nanstd, 1.5), (np.nanmax, 4), (np.nanmin, 1):
            self.check(reduce(GAPS, 1), [value, math.nan])
        self.check(np.nanpercentile(GAPS, 50), 2.5)
        self.check(np.percentile(GAPS[0], 0), math.nan)
        self.check(np.fmax(GAPS[0], 2), [2, 2, 4])

    def test_quantiles_interpolate(self):
        self.check(np.percentile([[4, 0, 1], [1, 1, 1]], [25, 100], axis=1), [[0.5, 1], [4, 1]])
        self.check(np.interp([-1, 0.5, 9], [0, 2], [1, 5]), [1, 2, 5])

    def test_the_last_bin_is_closed(self):
        counts, edges = np.histogram([-1, 0, 1, 2, 3], 2, (0, 2))
        self.assertEqual((counts.tolist(), edges.tolist()), ([1, 2], [0, 1, 2]))
        self.check(np.digitize([0, 1, 3], [2, 1]), [2, 1, 0])

    def test_covariance(self):
        self.check(np.cov([0, 1, 2], [4, 2, 0]), [[1, -2], [-2, 4]])

    def test_ufuncs_run_along_an_axis_or_under_a_mask(self):
        self.check(np.maximum.accumulate([1, 3, 2]), [1, 3, 3])
        self.check(np.logical_or.reduce([[0, 0], [0, 2]]), [False, True])
        b = np.array([0, 2])
        self.check(np.divide(1, b, out=np.full(2, 9.0), where=b != 0), [9, 0.5])

    def test_distributions_have_their_moments(self):
        rng = np.random.default_rng(1)
        for draws, mean, variance in (
            (rng.gamma(0.3, 2, 20000), 0.6, 1.2),
            (rng.beta(2, 6, 20000), 1 / 4, 1 / 48),
            (rng.beta(1e-3, 1e-3, 20000), 1 / 2, 1 / 4),
            (rng.dirichlet([2, 5, 1], 20000)[:, 0], 1 / 4, 1 / 48),
            (rng.poisson(3, 20000), 3, 3),
            (rng.poisson(1e5, 5000) - 99000, 1000, 1e5),
        ):
            np.testing.assert_allclose([draws.mean(), draws.var()], [mean, variance], 0.06)
        self.assertEqual((type(np.random.beta(1, 1)), np.random.poisson(0)), (float, 0))
        self.assertRaises(ValueError, np.random.beta, 0, 1)


class Algebra(unittest.TestCase):
    check = Statistics.check

    def test_products(self):
        a = np.arange(6).reshape(2, 3)
        self.check(np.einsum("ij,kj->ik", a, a), a @ a.T)
        self.check(np.tensordot(a, a, (0, 0)), a.T @ a)
        self.check(np.kron([1, 2], [1, 10]), [1, 10, 2, 20])
        self.check(np.cross(a[0], a[1]), [-3, 6, -3])
        self.check(np.convolve([1, 2, 3], [1, 10], "same"), [1, 12, 23])

    def test_matrices(self):
        a = np.array([[4, 2], [2, 10]])
        self.check(np.linalg.inv(a) @ a, np.eye(2))
        self.check(np.linalg.solve(a, [8, 22]), [1, 2])
        self.check(np.linalg.det(a[::-1]), -36)
        self.check(np.linalg.cholesky(a), [[2, 0], [1, 3]])
        self.assertRaises(np.linalg.LinAlgError, np.linalg.inv, np.ones((2, 2)))

    def test_transforms(self):
        self.assertEqual(np.fft.fft([0, 1, 0, 0]).tolist(), [1, -1j, -1, 1j])
        self.check(np.fft.irfft(np.fft.rfft([1, 2, 4]), 3), [1, 2, 4])
