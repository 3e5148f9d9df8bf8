"""What shows of how Paddle composes its ops. This file passes under Paddle too."""

import copy
import unittest

import paddle
import paddle.nn.functional as F
from paddle import nn
from paddle.autograd import PyLayer, saved_tensors_hooks


def matrix(needs_gradient=True):
    return paddle.to_tensor([[0.3, 0.7], [0.9, 0.1]], stop_gradient=not needs_gradient)


class Doubled(PyLayer):
    @staticmethod
    def forward(ctx, x):
        return x * 2

    @staticmethod
    def backward(ctx, gradient):
        return gradient * 2


class SecondDerivativesThatAreZero(unittest.TestCase):
    def second(self, expression, inputs="x"):
        names = {"x": matrix(), "w": matrix(), "c": matrix(False), "paddle": paddle, "F": F}
        y = eval(expression, names) @ matrix()
        first = paddle.grad(y, [names[name] for name in inputs], create_graph=True)[0]
        first.sum().backward()
        return None if names["x"].grad is None else names["x"].grad.abs().sum().item()

    def test_a_product_of_tensors_gives_zeros(self):
        for expression in """x*w c*x x/w x*c[0,0] (x+1)*w[0] paddle.multiply(x,c) (x*1).divide_(c)
            paddle.outer(x[0],w[0]) paddle.bmm(x[None],c[None]) F.dropout(x,0.1,0)
            F.alpha_dropout(x) paddle.trapezoid(x)""".split():
            self.assertEqual(self.second(expression), 0, expression)

    def test_other_linear_pieces_give_none(self):
        for expression in """x*2 x/2 x+w x@w F.linear(x,w,w[0]) F.leaky_relu(x) F.relu(x) x.mean(0)
            x.abs() x.scale(c[0,0]) (x*1).multiply_(w)""".split():
            self.assertIsNone(self.second(expression), expression)

    def test_a_matrix_product_gives_zeros_if_both_sides_were_derived(self):
        self.assertEqual(self.second("x@w", "xw"), 0)

    def test_a_sign_passes_zeros_to_what_follows_it(self):
        x, w = matrix(), matrix()
        paddle.grad(x.sign() @ w, x, create_graph=True)[0].sum().backward()
        self.assertEqual(w.grad.tolist(), [[0, 0], [0, 0]])

    def test_a_penalty_decays_just_the_biases_before_a_product(self):
        first, second = [nn.Linear(2, 2, bias_attr=nn.initializer.Constant(1.0)) for _ in "ab"]
        biases = [first.bias, second.bias]
        x = matrix()
        y = F.leaky_relu(second(F.leaky_relu(first(x)) * matrix(False)))
        paddle.grad(y, x, create_graph=True)[0].square().sum().backward()
        paddle.optimizer.SGD(1.0, biases, weight_decay=0.5).step()
        self.assertEqual([bias.tolist() for bias in biases], [[0.5, 0.5], [1, 1]])


class SavedTensors(unittest.TestCase):
    def gradient(self, function, pack, unpack):
        x = matrix()
        with saved_tensors_hooks(pack, unpack):
            y = function(x)
        return paddle.grad(y, x, matrix(False))[0].flatten().tolist()

    def test_hooks_that_lose_nothing_change_nothing(self):
        for function in (F.softmax, F.relu, paddle.linalg.inv, lambda x: x @ x * x[0]):
            x = matrix()
            expected = paddle.grad(function(x), x, matrix(False))[0].flatten().tolist()
            self.assertEqual(
                self.gradient(function, lambda x: x.numpy(), paddle.to_tensor), expected
            )

    def test_others_change_what_a_plain_op_saved(self):
        for function, expected in (
            (paddle.exp, [0.3, 1.4, 1.8, 0.1]),
            (paddle.tanh, [0.3, 0, 0, 0.1]),
            (paddle.sin, [0.3, 0.3782, 0.4863, 0.1]),
            (paddle.cos, [0, -0.589, -0.7573, 0]),
            (lambda x: paddle.sqrt(x + 2), [0.075, 0.175, 0.225, 0.05]),
            (lambda x: paddle.log(x + 1), [0.3, 0.35, 0.45, 0.1]),
            (lambda x: x * x * 0.5, [0, 0.7, 0.9, 0]),
            (lambda x: (x + 5) / (x + 1), [-0.9, -0.7, -0.9, -0.4]),
        ):
            gradient = self.gradient(function, paddle.round, lambda x: x)
            self.assertEqual([round(each, 4) for each in gradient], expected)


class Gradients(unittest.TestCase):
    def test_the_term_that_must_come_first_decides_stop_gradient(self):
        for function, expected in (
            (lambda x: Doubled.apply(x) + x, False),
            (lambda x: Doubled.apply(x).exp() * x, False),
            (lambda x: Doubled.apply(x.exp()) * 2, False),
            (lambda x: Doubled.apply(x) + Doubled.apply(x), True),
        ):
            x = matrix()
            function(x).sum().backward()
            self.assertIs(x.grad.stop_gradient, expected)

    def test_the_elements_that_equal_a_median_share_its_gradient(self):
        for median in (paddle.median, paddle.nanmedian):
            x = paddle.to_tensor([[2.0, 2, 2, 2], [4, 1, 2, 0]], stop_gradient=False)
            self.assertEqual(
                paddle.grad(median(x, 1), x)[0].tolist(), [[0.25] * 4, [0, 0.5, 0.5, 0]]
            )
            self.assertEqual(paddle.grad(median(x[0], mode="min"), x)[0][0].tolist(), [0.25] * 4)


class Names(unittest.TestCase):
    def test_layers_are_numbered_as_they_are_made(self):
        class Nest(nn.Layer):
            def __init__(self, depth):
                super().__init__()
                self.inner = Nest(depth - 1) if depth else None
                self.weight = self.create_parameter([1])

        with paddle.utils.unique_name.guard():
            bare, norm = nn.LayerNorm(2, weight_attr=False, bias_attr=False), nn.LayerNorm(2)
            layers = nn.Sequential(Nest(1), bare, norm, copy.deepcopy(norm))
        self.assertEqual(
            [each.name for each in layers.parameters()],
            """nest_0.w_0 nest_1.w_0 layer_norm_1.w_0 layer_norm_1.b_0
            layer_norm_1.w_0_deepcopy_0 layer_norm_1.b_0_deepcopy_1""".split(),
        )


class Versions(unittest.TestCase):
    def test_each_change_counts_as_often_as_paddle_writes(self):
        for statement, count in {
            "x.bernoulli_()": 3,
            "x.cauchy_()": 6,
            "x.geometric_(0.5)": 3,
            "x.log_normal_()": 2,
            "x.gammainc_(y)": 3,
            "x.hypot_(y)": 3,
            "x.ldexp_(y)": 2,
            "x.index_fill_(n[:1] * 0, 0, 1.0)": 3,
            "x.index_fill_(n[:0], 0, 1.0)": 0,
            "x.nan_to_num_()": 3,
            "x.sinc_()": 4,
            "x = n; x.lcm_(n + 1)": 4,
            "x = n; x.gcd_(n * 0)": 1,
            "x = n; x.gcd_(paddle.to_tensor([8, -13]))": 13,
            "x.apply_(paddle.exp)": 0,
            "x.reshape_([2, 2])": 0,
            "x.reshape_([2, -1])": 1,
            "x = matrix() * 1; x.exponential_()": 0,
            "F.silu(x, inplace=True)": 1,
            "F.dropout(x, inplace=True)": 1,
            "w = matrix(); w.sum().backward(); x = w.grad; nn.utils.clip_grad_norm_(w, 1)": 1,
            "w = matrix(); w.sum().backward(); x = w.grad; nn.utils.clip_grad_value_(w, 1)": 1,
        }.items():
            names = {"x": matrix(False), "y": matrix(False), "n": paddle.to_tensor([12, 21])}
            exec(statement, globals(), names)
            self.assertEqual(names["x"].inplace_version, count, statement)
