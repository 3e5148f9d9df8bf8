"""Derived weights, and other work on a layer's parameters. This file passes under Paddle too."""

import math
import unittest

import paddle
from paddle import nn
from paddle.nn import init, utils


def linear(rows):
    layer = nn.Linear(2, 2, bias_attr=False)
    layer.weight.set_value(paddle.to_tensor(rows))
    return layer


class Case(unittest.TestCase):
    def check(self, tensor, expected):
        for ours, theirs in zip(tensor.flatten().tolist(), expected, strict=True):
            self.assertAlmostEqual(ours, theirs, delta=1e-5)


class DerivedWeights(Case):
    def test_weight_norm_parts_length_from_direction(self):
        layer = utils.weight_norm(linear([[3.0, 4.0], [0.0, 2.0]]))
        self.assertEqual(list(layer.state_dict()), ["weight_v", "weight_g"])
        self.check(layer.weight_g, [5, 2])
        layer.weight_g.set_value(paddle.to_tensor([10.0, 1.0]))
        result = layer(paddle.eye(2))
        self.check(result, [6, 8, 0, 1])
        result.sum().backward()
        self.check(layer.weight_g.grad, [1.4, 1])
        self.assertRaises((KeyError, RuntimeError), utils.weight_norm, layer)

        utils.remove_weight_norm(layer)
        self.assertEqual(list(layer.state_dict()), ["weight"])
        self.check(layer(paddle.eye(2)), [6, 8, 0, 1])
        self.assertRaises(ValueError, utils.remove_weight_norm, layer)

    def test_spectral_norm_divides_by_the_largest_singular_value(self):
        layer = utils.spectral_norm(linear([[4.0, 0.0], [0.0, 1.0]]), n_power_iterations=20)
        self.assertEqual(list(layer.state_dict()), ["weight_orig", "weight_u", "weight_v"])
        self.check(layer(paddle.eye(2)), [1, 0, 0, 0.25])

    def test_spectral_norm_keeps_its_estimates_in_eval_mode(self):
        layer = utils.spectral_norm(linear([[4.0, 0.0], [0.0, 1.0]]))
        before = layer.weight_u.tolist()
        layer.eval()
        layer(paddle.eye(2))
        self.assertEqual(layer.weight_u.tolist(), before)


class Parameters(Case):
    def setUp(self):
        self.both = [nn.Parameter(paddle.to_tensor(each)) for each in ([1.0, -3.0], [2.0])]
        (self.both[0].square().sum() + self.both[1].sum()).backward()

    def test_clipping(self):
        self.check(utils.clip_grad_norm_(self.both, 2), [math.sqrt(41)])
        self.check(self.both[0].grad, [0.624695, -1.874085])
        utils.clip_grad_value_(self.both, 0.7)
        self.check(self.both[0].grad, [0.624695, -0.7])

    def test_as_one_vector(self):
        utils.vector_to_parameters(utils.parameters_to_vector(self.both) * 2, self.both)
        self.assertEqual([each.tolist() for each in self.both], [[2, -6], [4]])

    def test_a_parameter_shares_its_tensors_elements(self):
        tensor = paddle.ones([2])
        made = nn.Parameter.from_tensor(tensor), nn.Parameter(tensor, requires_grad=False)
        tensor[0] = 5
        self.assertEqual(
            [(p.tolist(), p.trainable) for p in made], [([5, 1], True), ([5, 1], False)]
        )

    def test_init_fills_in_place(self):
        wide = paddle.zeros([50, 400])
        init.constant_(wide, 3)
        self.check(wide.min(), [3])
        init.kaiming_uniform_(wide)
        self.assertAlmostEqual(wide.max().item(), math.sqrt(6 / 50), delta=0.01)
        init.xavier_normal_(wide, 2)
        self.assertAlmostEqual(wide.std().item(), 2 * math.sqrt(2 / 450), delta=0.01)

    def test_popping_a_layer_renumbers_the_rest(self):
        layers = nn.LayerList([nn.ReLU(), nn.Linear(1, 1, bias_attr=False)])
        self.assertIsInstance(layers.pop(0), nn.ReLU)
        self.assertEqual(list(layers.state_dict()), ["0.weight"])
