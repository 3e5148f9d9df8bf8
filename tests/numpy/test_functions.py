import unittest

import numpy as np

GRID = np.arange(6).reshape(2, 3)


class Case(unittest.TestCase):
    def check(self, result, values, dtype=None):
        self.assertEqual(result.tolist(), values)
        if dtype:
            self.assertEqual(result.dtype, dtype)


class Creation(Case):
    def test_ranges(self):
        self.check(np.arange(5, 0, -2), [5, 3, 1], "int64")
        self.check(np.arange(0.0, 2, 1), [0, 1], "float64")
        self.check(np.linspace(0, 1, 5), [0, 0.25, 0.5, 0.75, 1], "float64")
        self.check(np.linspace(0, 5, 4, dtype=int), [0, 1, 3, 5], "int64")
        self.check(np.linspace(0, 1, 2, endpoint=False), [0, 0.5])

    def test_filled_arrays(self):
        self.check(np.zeros(2), [0, 0], "float64")
        self.check(np.full((1, 2), 3), [[3, 3]], "int64")
        self.check(np.full_like(GRID[0], 2.5), [2, 2, 2], "int64")

    def test_diagonals_and_grids(self):
        self.check(np.eye(2, 3, 1), [[0, 1, 0], [0, 0, 1]])
        self.check(np.tril(GRID), [[0, 0, 0], [3, 4, 0]])
        self.check(np.diag(GRID, 1), [1, 5])
        self.check(np.meshgrid([1, 2], [3, 4, 5])[1], [[3, 3], [4, 4], [5, 5]])


class Math(Case):
    def test_rounding_goes_to_even(self):
        self.check(np.round([0.5, 1.5, -2.5]), [0, 2, -2])
        self.check(np.round([15, 25], -1), [20, 20], "int64")
        self.check(np.round(1.25, 1), 1.2)

    def test_logarithms_are_exact_at_powers(self):
        self.check(np.log2([8, 2**29]), [3, 29])
        self.check(np.log10([1000]), [3])

    def test_out_receives_the_result(self):
        out = np.zeros(3)
        self.assertIs(np.minimum(GRID[1], 4, out=out), out)
        self.check(out, [3, 4, 4])

    def test_products(self):
        self.check(GRID @ GRID.T, [[5, 14], [14, 50]])
        self.check(np.dot(GRID[0], np.ones((2, 3, 1))), [[3], [3]])
        self.check(np.linalg.norm([[3, 4]], axis=1), [5])


class Reductions(Case):
    def test_axes(self):
        self.check(GRID.sum(), 15, "int64")
        self.check(GRID.max(-1, keepdims=True), [[2], [5]])
        self.check(GRID.sum(()), GRID.tolist())
        self.assertRaises(np.exceptions.AxisError, GRID.sum, 2)

    def test_result_dtypes(self):
        self.check((GRID > 1).sum(), 4, "int64")
        self.check(GRID.mean(0), [1.5, 2.5, 3.5], "float64")
        self.check(GRID.astype("float32").var(1, ddof=1), [1, 1], "float32")
        self.check(np.prod((2, 3)), 6, "int64")

    def test_empty_arrays(self):
        self.assertTrue(np.all([]))
        self.assertRaises(ValueError, np.max, [])

    def test_orders(self):
        self.check(np.median([4, 1, 2, 9]), 3)
        self.check(np.argsort([3, 1, 2]), [1, 2, 0])
        self.check(np.searchsorted([1, 2, 2], [2, 3], "right"), [3, 3])
        found = np.unique([3, 1, 3], return_index=True, return_inverse=True, return_counts=True)
        self.assertEqual([each.tolist() for each in found], [[1, 3], [1, 0], [1, 0, 1], [1, 2]])


class Manipulation(Case):
    def test_joining_promotes(self):
        self.check(np.concatenate([[1], [2.5]]), [1, 2.5], "float64")
        self.check(np.stack([[1, 2], [3, 4]], -1), [[1, 3], [2, 4]])
        self.assertRaises(ValueError, np.stack, [[1], [1, 2]])

    def test_splitting(self):
        self.assertEqual([len(part) for part in np.array_split(np.arange(7), 3)], [3, 2, 2])
        self.assertRaises(ValueError, np.split, np.arange(7), 3)

    def test_a_size_of_zero_means_zero(self):
        self.assertRaises(ValueError, GRID.reshape, 0, 3)

    def test_repeating_and_padding(self):
        self.check(np.tile([1, 2], (2, 2)), [[1, 2, 1, 2], [1, 2, 1, 2]])
        self.check(np.repeat([1, 2], [2, 1]), [1, 1, 2])
        self.check(np.roll(GRID[0], 1), [2, 0, 1])
        self.check(np.pad([1], (1, 2), constant_values=7), [7, 1, 7, 7])
        self.check(np.pad(GRID[0], 3, "reflect"), [1, 2, 1, 0, 1, 2, 1, 0, 1])


class Random(Case):
    def test_a_seed_repeats_the_sequence(self):
        np.random.seed(3)
        first, second = np.random.rand(2).tolist(), np.random.rand(2).tolist()
        np.random.seed(3)
        self.check(np.random.rand(2), first, "float64")
        self.assertNotEqual(first, second)

    def test_one_draw_is_a_python_number(self):
        self.assertIs(type(np.random.rand()), float)
        self.assertIs(type(np.random.randint(3)), int)

    def test_distributions(self):
        rng = np.random.default_rng(1)
        normal = rng.normal(2, 3, 20000)
        self.assertAlmostEqual(normal.mean(), 2, delta=0.1)
        self.assertAlmostEqual(normal.std(), 3, delta=0.1)
        self.check(np.unique(rng.integers(-1, 2, 200)), [-1, 0, 1], "int64")
        self.assertAlmostEqual(rng.choice(2, 5000, p=[0.2, 0.8]).mean(), 0.8, delta=0.03)

    def test_shuffles_keep_every_element(self):
        rng, items = np.random.RandomState(1), list(range(20))
        rng.shuffle(items)
        self.assertNotEqual(items, sorted(items))
        self.check(np.sort(rng.choice(items, 20, replace=False)), list(range(20)))


class Testing(Case):
    def test_allclose(self):
        np.testing.assert_allclose([1, np.nan, np.inf], [1 + 1e-8, np.nan, np.inf])
        np.testing.assert_allclose(np.ones(3), 1)
        for desired in [1.001], [1, 1], [np.nan], [np.inf]:
            self.assertRaises(AssertionError, np.testing.assert_allclose, [1], desired)

    def test_a_failure_counts_the_mismatches(self):
        with self.assertRaisesRegex(AssertionError, "Mismatched elements: 1 / 2"):
            np.testing.assert_array_equal([1, 2], [1, 3])

    def test_equal_looks_inside_containers(self):
        np.testing.assert_equal({"a": [GRID, np.nan]}, {"a": [GRID.copy(), np.nan]})
        for desired in {"a": [GRID + 1]}, {"b": [GRID]}, {"a": []}:
            self.assertRaises(AssertionError, np.testing.assert_equal, {"a": [GRID]}, desired)

    def test_almost_equal_and_less(self):
        np.testing.assert_almost_equal(1.0, 1.001, 2)
        self.assertRaises(AssertionError, np.testing.assert_almost_equal, 1.0, 1.001, 4)
        self.assertRaises(AssertionError, np.testing.assert_array_less, [1, 2], 2)
