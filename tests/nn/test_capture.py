"""Layers are captured whole, and a size that changes costs one more translation."""

import copy
import unittest

import paddle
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
        self.assertEqual((events.breaks, events.fallbacks, events.translations), ([], [], 2))
        for ours, theirs in zip(layer.parameters(), twin.parameters(), strict=True):
            sotto.assert_same(ours.detach(), theirs.detach())

    def test_a_convolutional_network_in_training_takes_any_batch_and_extent(self):
        layers = nn.Conv2D(2, 4, 3, 2, 1), nn.BatchNorm2D(4), nn.MaxPool2D(3, 1, 1)
        network = nn.Sequential(*layers, nn.AdaptiveAvgPool2D(1), nn.Flatten())
        self.assert_general(network, [[2, 2, 8, 8], [3, 2, 10, 12], [5, 2, 14, 18]])

    def test_a_transformer_takes_any_batch_and_length(self):
        encoder = nn.TransformerEncoderLayer(8, 2, 16).eval()
        self.assert_general(encoder, [[2, 3, 8], [3, 5, 8], [6, 7, 8]])

    def test_a_recurrent_layer_takes_any_batch(self):
        self.assert_general(nn.GRU(3, 4), [[2, 2, 3], [5, 2, 3], [6, 2, 3]])

    def test_a_hook_added_later_is_not_missed(self):
        layer, x = nn.ReLU(), paddle.ones([2])
        captured = paddle.jit.to_static(lambda x: layer(x))
        self.assertEqual(captured(x).tolist(), [1, 1])
        layer.register_forward_post_hook(lambda layer, inputs, result: result * 3)
        self.assertEqual(captured(x).tolist(), [3, 3])
