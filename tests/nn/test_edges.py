"""Where a formula leaves a choice. The expected values are what Paddle 3.3.1 gives."""

import paddle
import paddle.nn.functional as F
from closeness import Case, learned, wave
from paddle import nn


class Functions(Case):
    def test_at_a_kink(self):
        for function, at, value, slope in [
            (F.leaky_relu, 0.0, 0.0, 1.0),
            (F.hardshrink, 0.5, 0.5, 1.0),
            (F.softshrink, 0.5, 0.0, 0.0),
        ]:
            x = learned([at])
            function(x).sum().backward()
            self.assertEqual((function(x).item(), x.grad.item()), (value, slope))

    def test_a_certain_mistake_has_a_steep_gradient(self):
        chances = learned([0.0, 1.0, 1.0])
        F.binary_cross_entropy(chances, learned([1.0, 0.0, 1.0]), None, "sum").backward()
        self.assert_close(chances.grad / 1e12, [-1, 1, 0])

    def test_the_mean_of_smoothed_labels_counts_each_class_if_one_is_ignored(self):
        logits, labels = wave(2, 3), paddle.to_tensor([0, 1])
        plain = F.cross_entropy(logits, labels, label_smoothing=0.1)
        ignoring = F.cross_entropy(logits, labels, ignore_index=1, label_smoothing=0.1)
        self.assert_close(ignoring * 3, plain.item())

    def test_labels_may_be_a_column(self):
        self.assert_close(F.nll_loss(learned([[1, 2]]), paddle.to_tensor([[1]])), -2)

    def test_a_scale_that_changes_no_size_copies(self):
        image = wave(1, 1, 3, 3)
        self.assert_close(F.interpolate(image, None, 1.1, "bilinear"), image.tolist())

    def test_pooling(self):
        peaks = F.max_pool1d(paddle.ones([1, 1, 5]), 2, 2, 1, ceil_mode=True)
        self.assertEqual(peaks.flatten().tolist(), [1, 1, 1, -3.4028234663852886e38])
        self.assertEqual(F.max_pool2d(wave(1, 1, 5, 5), 2, 2, "SAME", True)[0].shape, [1, 1, 2, 2])


class Layers(Case):
    def test_one_value_for_each_channel_passes_through_a_batch_norm(self):
        norm = nn.BatchNorm1D(2)
        x = paddle.to_tensor([[1.0, 2.0]], stop_gradient=False)
        y = norm(x)
        y.sum().backward()
        self.assertEqual((y.tolist(), x.grad.tolist()), ([[1, 2]], [[1, 1]]))
        self.assertEqual((norm._mean.tolist(), norm.bias.grad.tolist()), ([0, 0], [0, 0]))

    def test_what_describes_a_parameter(self):
        decay = paddle.regularizer.L2Decay(0.5)
        self.assertIsNotNone(nn.Linear(1, 1, decay).weight.regularizer)
        self.assertRaises(TypeError, nn.Linear, 1, 1, 3)
        self.assertEqual(nn.Linear(1, 2, nn.initializer.Assign([1.0, 2.0])).weight.shape, [2])
        still = paddle.ParamAttr(learning_rate=0.0)
        self.assertTrue(nn.GroupNorm(1, 2, weight_attr=still).weight.stop_gradient)
        self.assertEqual(nn.BatchNorm(1, moving_mean_name="average")._mean.name, "average")

    def test_a_state_must_have_the_dtype(self):
        self.assertRaises(AssertionError, nn.Linear(1, 1).set_state_dict, {"bias": wave(1)})

    def test_to_converts_parameters_and_astype_does_not(self):
        self.assertEqual(nn.Linear(1, 1).to(dtype="float64").weight.dtype, paddle.float64)
        self.assertEqual(nn.Linear(1, 1).astype("float64").weight.dtype, paddle.float32)

    def test_members_are_found_by_their_kind(self):
        net = nn.Sequential(nn.Linear(1, 1))
        self.assertIs(net.get_parameter("0.bias"), net[0].bias)
        self.assertRaises(AttributeError, net.get_sublayer, "0.bias")
        self.assertRaises(AttributeError, net.get_buffer, "0.bias")
        self.assertEqual(list(net.modules()), [net, net._modules["0"]])

    def test_a_frozen_parameter_keeps_its_gradient_until_zero_grad(self):
        linear = nn.Linear(1, 1)
        linear(paddle.ones([1, 1])).sum().backward()
        linear.bias.trainable = False
        linear.clear_gradients()
        self.assertEqual((linear.weight.grad.item(), linear.bias.grad.item()), (0, 1))
        linear.zero_grad()
        self.assertIsNone(linear.bias.grad)

    def test_repr_gives_the_options(self):
        for layer, text in [
            (nn.Conv1D(1, 2, 3, 2), "Conv1D(1, 2, kernel_size=[3], stride=[2], data_format=NCL)"),
            (nn.MaxPool2D(2), "MaxPool2D(kernel_size=2, stride=None, padding=0)"),
            (nn.Softmax(name="last"), "Softmax(axis=-1, name=last)"),
            (nn.LayerNorm(3), "LayerNorm(normalized_shape=[3], epsilon=1e-05)"),
        ]:
            self.assertEqual(repr(layer), text)
