"""Layers are captured whole, and a size that changes costs one more translation."""

import copy
import unittest

import paddle
import paddle.nn.functional as F
import sotto
from paddle import nn


class CaptureTest(unittest.TestCase):
    def assert_general(self, layer, shapes):
        twin = copy.deepcopy(layer)
        captured = paddle.jit.to_static(layer)
        with sotto.record() as events:
            for shape in shapes:
                x = paddle.randn(shape)
                sotto.assert_same(captured(x), twin(x))
        self.assertEqual((events.breaks, events.fallbacks), ([], []))
        self.assertIn(events.translations, (1, 2))  # layers that share a `forward` learn together
        for ours, theirs in zip(layer.parameters(), twin.parameters(), strict=True):
            sotto.assert_same(ours.detach(), theirs.detach())

    def test_a_convolutional_network_in_training_takes_any_batch_and_extent(self):
        layers = nn.Conv2D(2, 4, 3, 2, 1), nn.BatchNorm2D(4), nn.MaxPool2D(3, 1, 1)
        network = nn.Sequential(*layers, nn.AdaptiveAvgPool2D(1), nn.Flatten())
        self.assert_general(network, [[2, 2, 8, 8], [3, 2, 10, 12], [5, 2, 14, 18]])

    def test_a_transformer_takes_any_batch_and_length(self):
        encoder = nn.TransformerEncoderLayer(8, 2, 16).eval()
        self.assert_general(encoder, [[2, 3, 8], [3, 5, 8], [6, 7, 8]])

    def test_a_layer_that_is_made_in_each_call_costs_no_translation(self):
        captured = paddle.jit.to_static(lambda x: nn.Softsign()(x))
        with paddle.utils.unique_name.guard(), sotto.max_translations(1):
            for _ in range(3):
                captured(paddle.ones([2]))
            self.assertEqual(nn.Softsign().full_name(), "softsign_3")

    def test_a_recurrent_layer_takes_any_batch(self):
        self.assert_general(nn.GRU(3, 4), [[2, 2, 3], [5, 2, 3], [6, 2, 3]])

    def test_the_rarer_layers_take_any_batch_and_extent(self):
        shapes = [[2, 4, 8, 9], [3, 4, 10, 13], [5, 4, 17, 11]]
        pools = nn.LPPool2D(2, 2), nn.FractionalMaxPool2D(3, None, 0.4), nn.Maxout(2)
        for layer in (*pools, nn.CircularPad2D(1), nn.Softmax2D(), nn.Unflatten(1, [2, 2])):
            with self.subTest(layer):
                self.assert_general(layer, shapes)

    def test_the_rarer_losses_and_noises_take_any_batch(self):
        def classes(x):
            return x.argmax(1)

        def transduced(x):
            ones = paddle.ones([x.shape[0]], "int32")
            return F.rnnt_loss(x.reshape([-1, 2, 2, 2]), ones[:, None], ones * 2, ones)

        tree, clusters = nn.HSigmoidLoss(8, 8), nn.AdaptiveLogSoftmaxWithLoss(8, 8, [3])
        for function in (
            lambda x: F.hinge_embedding_loss(x, x.sign()),
            lambda x: F.cosine_embedding_loss(x, x * x, x[:, 0].sign()),
            lambda x: F.triplet_margin_with_distance_loss(x, -x, x * x, F.square_error_cost),
            lambda x: F.multi_margin_loss(x, classes(x)),
            lambda x: F.multi_label_margin_loss(x, x.argsort() - 1),
            lambda x: F.npair_loss(x, x * x, classes(x)),
            lambda x: F.poisson_nll_loss(x, x * x, full=True),
            lambda x: F.gaussian_nll_loss(x, -x, x * x),
            lambda x: F.dice_loss(x, classes(x)[:, None]),
            lambda x: F.margin_cross_entropy(x.tanh(), classes(x)),
            lambda x: F.class_center_sample(classes(x), 20, 9),
            lambda x: (tree(x, classes(x)), clusters(x, classes(x))),
            lambda x: (F.alpha_dropout(x), F.rrelu(x), F.gumbel_softmax(x, hard=True)),
            lambda x: F.interpolate(x[None, None], [2, 3], mode="bicubic", antialias=True),
            lambda x: F.relu_(x * 2),
            transduced,
        ):
            captured = paddle.jit.to_static(function)
            with sotto.record() as events:
                for batch in (3, 5, 6):
                    x, results = paddle.randn([batch, 8]), []
                    for each in (captured, function):
                        paddle.seed(batch)
                        results.append(each(x))
                    sotto.assert_same(*results)
            found = events.breaks, events.fallbacks, events.translations
            self.assertEqual(found, ([], [], 2), f"line {function.__code__.co_firstlineno}")

    def test_a_hook_added_later_is_not_missed(self):
        layer, x = nn.ReLU(), paddle.ones([2])
        captured = paddle.jit.to_static(lambda x: layer(x))
        self.assertEqual(captured(x).tolist(), [1, 1])
        layer.register_forward_post_hook(lambda layer, inputs, result: result * 3)
        self.assertEqual(captured(x).tolist(), [3, 3])
