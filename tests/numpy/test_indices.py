import unittest

import numpy as np

GRID = np.arange(6).reshape(2, 3)


class Indices(unittest.TestCase):
    def check(self, result, values):
        self.assertEqual(np.array(result).tolist(), values)

    def test_slices_make_grids_and_rows(self):
        self.check(np.mgrid[:2, 0:1:3j], [[[0, 0, 0], [1, 1, 1]], [[0, 0.5, 1]] * 2])
        self.assertEqual([line.shape for line in np.ogrid[:2, :3]], [(2, 1), (1, 3)])
        self.check(np.r_[1:3, 0, GRID[1]], [1, 2, 0, 3, 4, 5])
        self.check(np.c_[GRID, [8, 9]], [[0, 1, 2, 8], [3, 4, 5, 9]])
        self.check(GRID[np.ix_([1], [True, False, True])], [[3, 5]])

    def test_places_are_flattened_and_back(self):
        self.check(np.unravel_index([1, 5], GRID.shape), [[0, 1], [1, 2]])
        self.assertEqual(np.ravel_multi_index((1, 2), GRID.shape), 5)
        self.assertRaises(ValueError, np.unravel_index, 6, GRID.shape)

    def test_insertions_go_before_the_old_places(self):
        self.check(np.insert([1, 2], [2, 0, 0], [7, 8, 9]), [8, 9, 1, 2, 7])
        self.check(np.insert(GRID, -1, [8, 9], 1), [[0, 1, 8, 2], [3, 4, 9, 5]])
        self.assertRaises(IndexError, np.insert, [1, 2], 3, 0)

    def test_writes_reach_through_a_view(self):
        a = GRID.copy()
        np.fill_diagonal(a.T, -1)
        a.T.flat[4:] = 7
        self.check(a, [[-1, 1, 7], [3, -1, 7]])
        self.check(list(a.T.flat)[:2], [-1, 3])

    def test_fortran_order_runs_down_the_columns(self):
        self.check(GRID.flatten("F"), [0, 3, 1, 4, 2, 5])
        self.check(GRID.reshape(3, 2, order="F"), [[0, 4], [3, 2], [1, 5]])
        self.assertTrue(np.array(GRID, order="F").flags.f_contiguous)
        self.assertIs(np.asarray(GRID, order="C"), GRID)

    def test_turns_and_stacks(self):
        self.check(np.rot90(GRID), [[2, 5], [1, 4], [0, 3]])
        self.check(np.dstack(GRID), [[[0, 3], [1, 4], [2, 5]]])

    def test_sets_and_rows(self):
        rows, inverse = np.unique([[1, 2], [0, 5], [1, 2]], return_inverse=True, axis=0)
        self.assertEqual((rows.tolist(), inverse.tolist()), ([[0, 5], [1, 2]], [1, 0, 1]))
        self.check(np.setdiff1d([3, 1, 3, 2], [2]), [1, 3])
        self.check(np.intersect1d([3, 1, 3], [3, 4]), [3])
        self.check(np.argpartition([5, 9, 7], -1)[-1], 1)
