"""`numpy.linalg`. The literal values are NumPy 2.4's."""

import unittest

import numpy as np
from numpy import linalg as L
from numpy.testing import assert_allclose

A = np.array([[1.0, 2], [3, 5], [4, 4]])


class Factorisations(unittest.TestCase):
    def test_results_have_names_and_the_operands_precision(self):
        u, s, vh = result = L.svd(A.astype("float32"))
        self.assertEqual((u.shape, result.S.dtype), ((3, 3), "float32"))
        assert_allclose(u[:, :2] * s @ vh, A, 1e-5)
        assert_allclose(L.qr(A * 1j).Q @ L.qr(A * 1j).R, A * 1j, atol=1e-12)
        assert_allclose(L.eigh([[2, 9], [1, 2]]).eigenvalues, [1, 3])
        assert_allclose(L.svd([[1, 0], [0, -2]], hermitian=True).Vh, [[0, -1], [1, 0]])
        self.assertEqual(L.slogdet([[0, 1], [1, 0]]), (-1, 0))

    def test_eigenvalues_are_real_if_all_can_be(self):
        self.assertEqual(L.eig(A[:2]).eigenvectors.dtype, "float64")
        assert_allclose(L.eigvals([[0, -2], [2, 0]]), [2j, -2j])

    def test_least_squares_has_residuals_only_at_full_rank(self):
        x, residuals, rank, _ = L.lstsq(A, [1, 2, 7])
        assert_allclose([*x, *residuals, rank], [3.148148, -1.419753, 0.604938, 2], 1e-6)
        self.assertEqual(L.lstsq(A * 0 + 1, [1, 2, 7])[1].shape, (0,))
        assert_allclose(L.pinv(A) @ A, np.eye(2), atol=1e-12)

    def test_norms_ranks_and_conditions(self):
        x = np.array([[0, -3], [4, 1e-20]])
        assert_allclose([L.norm(x, p) for p in ("nuc", 2, -2, 1, -np.inf)], [7, 4, 3, 4, 3])
        self.assertEqual([L.matrix_rank(A @ A.T), L.matrix_rank(x, 3.5)], [2, 1])
        self.assertEqual([L.cond(x * 0), L.cond(x * 0, 1)], [np.inf] * 2)

    def test_failures(self):
        for function in L.svd, L.eig, L.eigh, L.pinv:
            self.assertRaises(L.LinAlgError, function, np.full((3, 3), np.nan))
        self.assertRaises(L.LinAlgError, L.cholesky, -np.eye(2))
