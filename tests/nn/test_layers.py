import unittest

import paddle
from paddle import nn


class Model(nn.Layer):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(2, 2)
        self.rest = nn.Sequential(nn.Dropout(0.5), self.first, nn.Linear(2, 1, bias_attr=False))
        self.register_buffer("steps", paddle.zeros([1]))
        self.scratch = paddle.zeros([1])

    def forward(self, x):
        return self.rest(self.first(x))


class LayerTest(unittest.TestCase):
    def test_shared_members_are_listed_once_but_saved_under_each_name(self):
        model = Model()
        names = [name for name, _ in model.named_parameters()]
        self.assertEqual(names, ["first.weight", "first.bias", "rest.2.weight"])
        self.assertEqual([name for name, _ in model.named_buffers()], ["steps", "scratch"])
        self.assertEqual(
            list(model.state_dict()),
            ["steps", *names[:2], "rest.1.weight", "rest.1.bias", "rest.2.weight"],
        )

    def test_a_loaded_state_gives_the_same_results_in_eval_mode(self):
        model, twin, x = Model().eval(), Model().eval(), paddle.ones([8, 2])
        self.assertNotEqual(model(x).tolist(), twin(x).tolist())
        self.assertEqual(twin.set_state_dict({**model.state_dict(), "odd": x}), ([], ["odd"]))
        self.assertEqual(model(x).tolist(), twin(x).tolist())

    def test_members_can_be_replaced_and_deleted(self):
        layer = nn.Linear(1, 1)
        layer.bias = None
        self.assertEqual(len(layer.parameters()), 1)
        with self.assertRaises(TypeError):
            layer.weight = 3
        del layer.weight
        self.assertEqual(layer.parameters(), [])

    def test_hooks_change_inputs_and_outputs_until_removed(self):
        layer = nn.Identity()
        before = layer.register_forward_pre_hook(lambda layer, inputs: inputs[0] + 1)
        layer.register_forward_post_hook(lambda layer, inputs, output: output * 10)
        self.assertEqual(layer(1), 20)
        before.remove()
        self.assertEqual(layer(1), 10)

    def test_a_layer_list_renumbers(self):
        layers = nn.LayerList([nn.ReLU(), nn.Tanh()])
        layers.insert(0, nn.Linear(1, 1))
        del layers[1]
        found = [(name, type(layer)) for name, layer in layers.named_children()]
        self.assertEqual(found, [("0", nn.Linear), ("1", nn.Tanh)])

    def test_gradient_descent_fits_a_line(self):
        layer, x = nn.Linear(1, 1), paddle.linspace(-1, 1, 8).unsqueeze(1)
        for _ in range(60):
            nn.MSELoss()(layer(x), 3 * x - 1).backward()
            with paddle.no_grad():
                for parameter in layer.parameters():
                    parameter.subtract_(0.4 * parameter.grad)
            layer.clear_gradients()
        self.assertAlmostEqual(layer.weight.item(), 3, places=3)
        self.assertAlmostEqual(layer.bias.item(), -1, places=3)
