"""The architectures. The numbers are what Paddle 3.3.1 gives with the same weights."""

import math
import unittest

import _sotto
import paddle
import sotto
from paddle import nn
from paddle.vision import models

# The side of the input, a digest of the state's keys and shapes, and a weighted mean of the result.
EXPECTED = {
    "LeNet()": (28, 63486, 1.0121),
    "AlexNet(0)": (67, 616735, 0.3543),
    "vgg11(False, True, num_classes=0)": (32, 166771, 0.0324),
    "squeezenet1_0()": (67, 438087, 5.4996),
    "squeezenet1_1()": (67, 839899, 5.0766),
    "mobilenet_v1(False, 0.3)": (40, 290729, -13.2709),
    "mobilenet_v2(scale=0.35)": (40, 141116, -1.1007),
    "mobilenet_v3_small()": (40, 532237, 10.8444),
    "mobilenet_v3_large(scale=0.5)": (40, 915423, 10.0915),
    "shufflenet_v2_swish()": (40, 601515, -15.6422),
    "densenet121(bn_size=1)": (32, 286428, 5.2211),
    "GoogLeNet(0, False)": (64, 126325, -0.5893),
    "inception_v3()": (75, 610742, 5.3199),
    "resnext50_32x4d()": (32, 318818, -0.6921),
}


def waves(shape, phase):
    places = paddle.arange(math.prod(shape), dtype="float64")
    return (places * places * 0.37 + phase).sin().astype("float32").reshape(shape)


def summary(call, side):
    model, digest = eval(call, vars(models)), 0
    for phase, (key, value) in enumerate(model.state_dict().items()):
        for letter in f"{key}{list(value.shape)}":
            digest = (digest * 131 + ord(letter)) % 1_000_003
        inputs = value.shape[0] if value.ndim == 2 else math.prod(value.shape[1:])
        noise, base = waves(value.shape, phase), int(key.endswith(("weight", "_variance")))
        value.set_value(noise * (3 / inputs) ** 0.5 if value.ndim > 1 else noise / 8 + base)
    model.eval()
    with paddle.no_grad():
        y = model(waves([1, 1 if call == "LeNet()" else 3, side, side], 0))
    y = paddle.concat([each.flatten() for each in y]) if isinstance(y, tuple) else y
    return side, digest, float((y * waves(y.shape, 1)).sum() / y.square().sum().sqrt())


class Models(unittest.TestCase):
    def test_keys_and_results_are_paddles(self):
        for call, (side, digest, mean) in EXPECTED.items():
            with self.subTest(call):
                ours = summary(call, side)
                self.assertEqual(ours[1], digest)
                self.assertAlmostEqual(ours[2], mean, delta=1e-3)

    def test_a_replaced_head_runs_and_is_captured_whole(self):
        model, x = models.shufflenet_v2_x0_25(), waves([2, 3, 32, 32], 0)
        model._fc = nn.Linear(512, 5)
        model.eval()
        eager = model(x)
        with sotto.record() as events:
            sotto.assert_same(paddle.jit.to_static(model)(x), eager)
        self.assertEqual((eager.shape, events.breaks), ([2, 5], []))

    def test_trained_weights_are_refused_by_name(self):
        for name in models.__all__:
            if name.islower():
                try:
                    self.fail(getattr(models, name)(pretrained=True))
                except NotImplementedError as error:
                    self.assertTrue(_sotto.is_unsupported(error) and name in str(error))
