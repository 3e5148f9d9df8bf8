"""Each family of random tensors has its distribution."""

import math
import unittest

import paddle

COUNT = 20000


def full(value):
    return paddle.full([COUNT], value, "float64")


def normal_cdf(x):
    return ((x / math.sqrt(2)).erf() + 1) / 2


class DrawsTest(unittest.TestCase):
    def setUp(self):
        paddle.seed(1)

    def assert_follows(self, draws, cdf, step=0):
        """Kolmogorov's test, at the level of 0.1%. Counts have a `step` of 1."""
        draws, shares = (
            draws.astype("float64").sort(),
            paddle.arange(COUNT, dtype="float64") / COUNT,
        )
        gap = max((shares - cdf(draws)).max().item(), (cdf(draws - step) - shares).max().item())
        self.assertLess(gap * math.sqrt(COUNT), 1.95)

    def assert_counts_follow(self, draws, log_chance):
        chances = [math.exp(log_chance(k)) for k in range(draws.astype("int64").max().item() + 1)]
        totals = paddle.to_tensor([0, *chances], "float64").cumsum(0)
        self.assert_follows(draws, lambda k: totals[k.astype("int64") + 1], 1)

    def test_poisson(self):
        for rate in (0.2, 9.9, 10, 700):
            self.assert_counts_follow(
                paddle.poisson(full(rate)),
                lambda k, r=rate: k * math.log(r) - r - math.lgamma(k + 1),
            )
        self.assertEqual(paddle.poisson(paddle.to_tensor([0.0, -1.0])).tolist(), [0, 0])

    def test_binomial(self):
        for n, p in ((1, 0.3), (19, 0.5), (20, 0.5), (400, 0.99), (400, 0.8)):
            self.assert_counts_follow(
                paddle.binomial(paddle.to_tensor(n), full(p)),
                lambda k, n=n, p=p: math.log(math.comb(n, k) * p**k * (1 - p) ** (n - k) + 1e-300),
            )
        sure = paddle.binomial(paddle.to_tensor([3, 3, 0]), paddle.to_tensor([0.0, 1.0, 0.5]))
        self.assertEqual((sure.tolist(), sure.dtype), ([0, 3, 0], paddle.int64))

    def test_standard_gamma(self):
        for shape in (0.1, 1, 40):
            self.assert_follows(paddle.standard_gamma(full(shape)), full(shape).gammainc)

    def test_uniform_in_place_starts_at_0(self):
        self.assert_follows(full(0).uniform_(), lambda x: x)

    def test_a_seed_of_uniform_repeats_and_leaves_the_sequence_alone(self):
        state = paddle.get_rng_state()
        first, again, other = [paddle.uniform([4], seed=seed).tolist() for seed in (3, 3, 4)]
        self.assertTrue(first == again != other)
        self.assertEqual(paddle.get_rng_state(), state)

    def test_log_normal(self):
        for draws in (paddle.log_normal(1, 2, [COUNT]), full(0).log_normal_()):
            self.assert_follows(draws, lambda x: normal_cdf((x.log() - 1) / 2))

    def test_cauchy(self):
        self.assert_follows(full(0).cauchy_(1, 3), lambda x: ((x - 1) / 3).atan() / math.pi + 0.5)

    def test_geometric_is_a_continuous_waiting_time(self):
        self.assert_follows(full(0).geometric_(0.3), lambda x: 1 - 0.7**x)

    def test_random_draws_whole_numbers(self):
        self.assert_follows(full(0).random_(3, 9), lambda x: (x - 2) / 6, 1)
        self.assert_follows(full(0).random_(4), lambda x: (x + 1) / 4, 1)
        self.assert_follows(paddle.zeros([COUNT]).random_(), lambda x: (x + 1) / 2**24, 1)
        self.assert_follows(paddle.zeros([COUNT], "int64").random_(), lambda x: x / 2.0**63)
