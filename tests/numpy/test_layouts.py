"""The order of a new array's axes in memory. The expected orders are NumPy's."""

import copy
import itertools
import unittest

import numpy as np

CUBE = np.arange(24.0).reshape(2, 3, 4)
PICKS = np.array([1, 0, 1])


def order(a):
    """The axes, from the slowest to the fastest."""
    orders = itertools.permutations(range(a.ndim))
    return next(each for each in orders if a.transpose(each).flags.c_contiguous)


class Layouts(unittest.TestCase):
    def test_a_result_follows_its_operands(self):
        a = CUBE.transpose(1, 2, 0)
        for result in (
            a + 1,
            a + a[0],
            a.astype("float32"),
            np.array(a),
            copy.deepcopy(a),
            np.zeros_like(a),
            np.where(a > 1, a, 0),
            np.concatenate([a, a]),
            a.cumsum(1),
            np.sort(a),
            np.roll(a, 1, 0),
            np.fft.fft(a),
            np.einsum("...,...->...", a, a),
        ):
            self.assertEqual(order(result), (2, 0, 1))
        self.assertEqual(
            [order(a.sum(0)), order(a.var(1)), order(a.argmax(1))], [(1, 0), (1, 0), (0, 1)]
        )

    def test_operands_that_disagree_give_row_major(self):
        self.assertEqual(order(CUBE.T + CUBE.T.copy()), (0, 1, 2))

    def test_the_axes_of_index_arrays_are_the_slowest(self):
        picked = CUBE[:, PICKS], CUBE[..., PICKS], CUBE.T[PICKS], np.take(CUBE, PICKS, 1)
        self.assertEqual([*map(order, picked)], [(1, 0, 2), (2, 0, 1), (0, 2, 1), (0, 1, 2)])

    def test_each_matrix_of_a_product_or_an_inverse_is_row_major(self):
        a = CUBE.T
        self.assertEqual(order(a[..., None] @ a[..., None, :]), (1, 0, 2, 3))
        self.assertTrue(np.linalg.inv((np.eye(2) + 1).T).flags.c_contiguous)

    def test_a_stack_of_factorisations_follows_its_operand(self):
        stack = (np.ones((3, 4, 1, 1)) * np.eye(2)).transpose(1, 0, 2, 3)
        self.assertEqual(order(np.linalg.det(stack)), (1, 0))
        for function in np.linalg.inv, np.linalg.cholesky:
            self.assertEqual(order(function(stack)), (1, 0, 2, 3))

    def test_coordinates_and_complex_parts_are_interleaved(self):
        z = np.arange(6.0).reshape(2, 3) * 1j
        rows = np.unravel_index(np.arange(6).reshape(2, 3).T, (2, 3))[0]
        self.assertEqual((rows.tolist(), order(rows + 0)), ([[0, 1]] * 3, (1, 0)))
        for view in z.real, z.imag, rows, np.nonzero(CUBE)[0]:
            self.assertFalse(view.flags.c_contiguous or view.flags.f_contiguous)
        z.real.ravel()[0], z.imag.reshape(-1)[0] = 7, 8
        self.assertEqual((z[0, 0], order(z.T + 1)), (8j, (1, 0)))

    def test_the_layout_decides_whether_reshape_copies(self):
        doubled = CUBE.T * 2
        doubled.reshape(-1)[0] = 7
        self.assertEqual(doubled[0, 0, 0], 0)
        doubled.T.reshape(-1)[0] = 7
        self.assertEqual(doubled[0, 0, 0], 7)

    def test_the_order_k_is_that_of_memory(self):
        self.assertEqual((CUBE.transpose(1, 2, 0) + 0).ravel("K").tolist(), [*range(24)])
