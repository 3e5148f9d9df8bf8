"""`paddle.distribution`, and the initializer that a program sets for all layers."""

import unittest

import paddle
from paddle.distribution import Bernoulli, Categorical, Normal, Uniform, kl_divergence
from paddle.nn.initializer import Constant, TruncatedNormal, set_global_initializer


def rounded(tensor):
    return [round(value, 4) for value in tensor.tolist()]


class Distributions(unittest.TestCase):
    def test_densities(self):
        normal, at = Normal([0.0, 1.0], 2), paddle.to_tensor([1.0, 4.0])
        self.assertEqual(rounded(normal.log_prob(at)), [-1.7371, -2.7371])
        self.assertEqual(rounded(normal.probs(at)), [0.176, 0.0648])
        self.assertEqual(rounded(normal.entropy()), [2.1121, 2.1121])
        self.assertEqual(rounded(normal.kl_divergence(Normal(1.0, 1.0))), [1.3069, 0.8069])
        self.assertEqual(rounded(Uniform(0, [2.0, 4.0]).probs(at)), [0.5, 0])

    def test_a_categorical_draws_by_logarithms_and_weighs_by_shares(self):
        choice = Categorical([1.0, 3.0])
        self.assertEqual(rounded(choice.probs(paddle.to_tensor([1, 0]))), [0.75, 0.25])
        self.assertAlmostEqual(choice.entropy().item(), 0.3653, places=4)
        self.assertAlmostEqual(choice.sample([4000]).sum().item() / 4000, 0.8808, delta=0.03)
        drawn = Categorical(paddle.to_tensor([[0.0, 99], [99, 0]])).sample([3])
        self.assertEqual(drawn.tolist(), [[1, 0]] * 3)

    def test_a_bernoulli(self):
        coin = Bernoulli(0.25)
        self.assertEqual(rounded(coin.prob(paddle.to_tensor([0.0, 1.0]))), [0.75, 0.25])
        self.assertAlmostEqual(coin.entropy().item(), 0.5623, places=4)
        self.assertAlmostEqual(kl_divergence(coin, Bernoulli(0.5)).item(), 0.1308, places=4)
        self.assertAlmostEqual(coin.sample([4000]).mean().item(), 0.25, delta=0.03)

    def test_samples_have_the_shape_and_the_moments(self):
        drawn = Normal([0.0, 10.0], 2).sample([4000])
        self.assertEqual((drawn.shape, drawn.mean(0).round().tolist()), ([4000, 2], [0, 10]))
        self.assertAlmostEqual(drawn[:, 1].std().item(), 2, delta=0.2)
        drawn = Uniform(2, 3).sample([1000])
        self.assertEqual((drawn.min().round().item(), drawn.max().round().item()), (2, 3))

    def test_a_sample_has_a_gradient(self):
        loc = paddle.zeros([2])
        loc.stop_gradient = False
        Normal(loc, paddle.ones([2])).rsample([3]).sum().backward()
        self.assertEqual(loc.grad.tolist(), [3, 3])


class Initializers(unittest.TestCase):
    def test_the_global_one_yields_only_to_an_attribute(self):
        self.addCleanup(set_global_initializer, None)
        set_global_initializer(Constant(2), Constant(3))
        plain, own = paddle.nn.LayerNorm(1), paddle.nn.Linear(1, 1, weight_attr=Constant(5))
        values = [each.item() for each in (*plain.parameters(), *own.parameters())]
        self.assertEqual(values, [2, 3, 5, 3])

    def test_a_truncation_far_out_leaves_the_spread_alone(self):
        weight = paddle.create_parameter([4000], "float32", attr=TruncatedNormal(1, 0.02))
        self.assertAlmostEqual(weight.mean().item(), 1, delta=0.002)
        self.assertAlmostEqual(weight.std().item(), 0.02, delta=0.002)
