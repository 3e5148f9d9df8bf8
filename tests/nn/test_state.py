"""Layers keep their state under Paddle's names, and read it when called."""

import copy
import unittest

import paddle
import sotto
from paddle import nn


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.act = nn.ReLU()
        self.weight = nn.Parameter(paddle.ones([1]))
        self.register_buffer("shift", paddle.zeros([1]))

    def forward(self, x):
        return self.act(x) * self.weight + self.shift


class Options(unittest.TestCase):
    def test_a_subclass_reads_them(self):
        class Pool(nn.AdaptiveAvgPool2D):
            def forward(self, x):
                return self._output_size, self._data_format, self.output_size

        self.assertEqual(Pool(2)(None), (2, "NCHW", 2))
        self.assertEqual(nn.MaxPool2D(kernel_size=3).ksize, 3)
        self.assertEqual(nn.Softshrink(lambd=0.25)._threshold, 0.25)
        self.assertEqual(nn.Conv2D(1, 1, 3, padding=[1, 1, 2, 2])._updated_padding, [1, 2])

    def test_a_write_changes_the_next_call_also_when_captured(self):
        image, sequence = paddle.ones([1, 1, 5, 5]), paddle.ones([2, 3, 1])
        for layer, name, value, inputs, shape in [
            (nn.MSELoss(), "reduction", "none", [image, image], [1, 1, 5, 5]),
            (nn.MaxPool2D(2), "ceil_mode", True, [image], [1, 1, 3, 3]),
            (nn.AdaptiveAvgPool2D(1), "output_size", 2, [image], [1, 1, 2, 2]),
            (nn.Upsample(scale_factor=2), "scale_factor", 3, [image], [1, 1, 15, 15]),
            (nn.Pad2D(1), "padding", [0, 0, 1, 0], [image], [1, 1, 6, 5]),
            (nn.Conv2D(1, 1, 3), "_updated_padding", [1, 0], [image], [1, 1, 5, 3]),
            (nn.Conv2D(1, 1, 3), "_padding", 1, [image], [1, 1, 3, 3]),
            (nn.GRU(1, 4), "time_major", True, [sequence], [1, 3, 4]),
        ]:
            with self.subTest(name):
                captured = paddle.jit.to_static(lambda layer, inputs: layer(*inputs))
                captured(layer, inputs)
                setattr(layer, name, value)
                result = captured(layer, inputs)
                sotto.assert_same(result, layer(*inputs))
                self.assertEqual((result[-1] if isinstance(result, tuple) else result).shape, shape)

    def test_arguments_are_the_constructors_and_not_the_functions(self):
        self.assertAlmostEqual(nn.Hardsigmoid(True)(paddle.ones([1])).item(), 2 / 3, places=5)
        self.assertRaises(TypeError, nn.Hardsigmoid, slope=0.2)
        self.assertRaises(TypeError, nn.ReLU, "name", 1)
        self.assertRaises(TypeError, nn.MaxPool2D)
        self.assertRaises(TypeError, nn.MaxPool2D, 2, kernel_size=2)
        self.assertRaises(TypeError, nn.PixelShuffle, 2.0)
        self.assertRaises(TypeError, nn.LayerNorm, 2, 1e-5, None)
        self.assertRaises(ValueError, nn.L1Loss, "avg")

    def test_the_older_batch_norm_may_start_in_eval_mode(self):
        norm = nn.BatchNorm(1, is_test=True, epsilon=0.0)
        self.assertEqual(norm(paddle.to_tensor([[1.0], [3.0]])).tolist(), [[1], [3]])


class Members(unittest.TestCase):
    def test_a_write_to_a_table_is_seen_also_when_captured(self):
        net, x = Net(), paddle.to_tensor([-1.0])
        captured = paddle.jit.to_static(lambda: net(x))
        self.assertEqual(captured().item(), 0)
        net._sub_layers["act"] = nn.Identity()
        self.assertEqual(captured().item(), -1)
        net._parameters.update(weight=nn.Parameter(paddle.full([1], 2.0)))
        self.assertEqual(captured().item(), -2)
        net._buffers = {"shift": paddle.ones([1])}
        self.assertEqual((captured().item(), net(x).item()), (-1, -1))
        del net._sub_layers["act"]
        self.assertRaises(AttributeError, captured)

    def test_they_are_in_their_tables_alone(self):
        net = Net()
        self.assertFalse({"act", "weight", "shift"} & set(vars(net)))
        self.assertIn("act", dir(net))
        copy.copy(net).act = shared = nn.Tanh()
        self.assertIs(net.act, shared)

    def test_a_subclass_may_have_its_own_getattr(self):
        class Watched(Net):
            def __getattr__(self, name):
                return name, super().__getattr__(name)

        self.assertEqual(Watched().act[0], "act")

    def test_a_write_to_a_table_of_hooks_is_seen(self):
        relu, x = nn.ReLU(), paddle.ones([1])
        relu._forward_post_hooks["twice"] = lambda layer, inputs, result: result * 2
        relu.register_forward_pre_hook(lambda layer, inputs: inputs[0] + 1)
        self.assertEqual(relu(x).item(), 4)
        relu._forward_pre_hooks.clear()
        self.assertEqual(relu(x).item(), 2)
        relu._forward_post_hooks = {}
        self.assertEqual(relu(x).item(), 1)


if __name__ == "__main__":
    unittest.main()
