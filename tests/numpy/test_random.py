"""Each expected value is what NumPy 2.4 draws."""

import copy
import unittest

import numpy as np


class Sequences(unittest.TestCase):
    def check(self, rng, *rows):
        for draw, expected in rows:
            np.testing.assert_allclose(draw(rng), expected, 1e-6)

    def test_of_a_random_state(self):
        self.check(
            np.random.RandomState(7),
            (lambda r: r.random(2), [0.076308289, 0.77991879]),
            (lambda r: r.normal(1, 2, 3), [4.3810514, 0.068125259, 1.0656403]),
            (lambda r: r.uniform([0, 5], 9), [4.5100842, 5.2882045]),
            (lambda r: r.exponential(2, 2), [0.62514929, 1.3858244]),
            (lambda r: r.gamma([0.5, 3]), [0.52120006, 3.3890294]),
            (lambda r: r.beta([0.4, 2], 0.5), [0.013267457, 0.81463459]),
            (lambda r: r.dirichlet([1, 2]), [0.13381001, 0.86618999]),
            (lambda r: r.poisson([3, 50, 500]), [3, 54, 479]),
            (lambda r: r.binomial([9, 500, 900], 0.7), [7, 342, 633]),
            (lambda r: r.permutation(5), [0, 2, 1, 3, 4]),
            (lambda r: r.choice(9, 3, False), [0, 5, 2]),
            (lambda r: r.choice(3, 4, p=[0.1, 0.2, 0.7]), [2, 1, 2, 2]),
            (lambda r: r.choice(3, 3, False, [0.1, 0.2, 0.7]), [2, 1, 0]),
            (lambda r: r.randint(-5, 5, 4), [4, 4, -2, -1]),
            (lambda r: r.randint(0, 200, 5, "uint8"), [53, 113, 174, 199, 56]),
            (lambda r: r.randint(2**40) % 1000, 27),
        )

    def test_of_a_generator(self):
        self.check(
            np.random.default_rng(7),
            (lambda r: r.random(2), [0.62509547, 0.8972138]),
            (lambda r: r.normal(1, 2, 3), [0.45172429, -0.78118368, 0.09065843]),
            (lambda r: r.uniform([0, 5], 9), [7.861981, 5.0210612]),
            (lambda r: r.exponential(2, 2), [5.6184315, 1.1506655]),
            (lambda r: r.gamma([0.5, 3]), [0.21896312, 3.2929478]),
            (lambda r: r.beta([0.4, 2], 0.5), [0.34173089, 0.75577281]),
            (lambda r: r.dirichlet([1, 2]), [0.34758247, 0.65241753]),
            (lambda r: r.poisson([3, 50, 500]), [0, 49, 508]),
            (lambda r: r.binomial([9, 500, 900], 0.7), [6, 342, 641]),
            (lambda r: r.permutation(5), [3, 4, 1, 0, 2]),
            (lambda r: r.choice(9, 3, False), [8, 1, 4]),
            (lambda r: r.choice(3, 4, p=[0.1, 0.2, 0.7]), [2, 2, 2, 2]),
            (lambda r: r.choice(3, 3, False, [0.1, 0.2, 0.7]), [0, 2, 1]),
            (lambda r: r.integers(-5, 5, 4), [3, 1, -2, 1]),
            (lambda r: r.integers(0, 200, 5, "uint8"), [117, 26, 119, 181, 155]),
            (lambda r: r.integers(2**40) % 1000, 617),
            (lambda r: r.random(2, "float32"), [0.059251606, 0.59832954]),
            (lambda r: r.standard_normal(2, "float32"), [0.52706718, -0.21130647]),
            (lambda r: r.standard_normal(50000).max(), 4.0616063),
        )

    def test_a_saved_state_holds_the_spare_normal(self):
        rng = np.random.RandomState(0)
        rng.randn()
        state, twin = rng.get_state(), copy.deepcopy(rng)
        first = rng.randn(3).tolist()
        rng.set_state(state)
        self.assertEqual([rng.randn(3).tolist(), twin.randn(3).tolist()], [first, first])

    def test_generators_with_no_seed_differ(self):
        for make in np.random.default_rng, np.random.RandomState:
            self.assertEqual(len({make().random(), make().random(), make(0).random()}), 3)

    def test_bad_parameters_are_refused(self):
        rng = np.random.RandomState(0)
        for draw in (
            lambda: rng.normal(0, -1),
            lambda: rng.exponential(-1),
            lambda: rng.binomial(3, 1.5),
            lambda: rng.choice(np.eye(2)),
            lambda: rng.choice(2, p=[0.5, 0.50001]),
            lambda: rng.randint([1, 5], 5),
            lambda: rng.normal([1, 2], 1, 3),
            lambda: rng.rand(-1),
            lambda: rng.seed(2**32),
        ):
            self.assertRaises(ValueError, draw)
