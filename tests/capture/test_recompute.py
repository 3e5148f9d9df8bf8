"""Recomputation, and the other tools of `paddle.autograd` under capture."""

import random

import numpy as np
import paddle
import sotto
from harness import CaptureCase, scenario
from paddle import nn
from paddle.autograd import hessian, jacobian, saved_tensors_hooks
from paddle.distributed.fleet.recompute import recompute_sequential
from paddle.distributed.fleet.utils import recompute
from paddle.jit.sot import symbolic_translate
from refusals import refusal


def setting():
    paddle.seed(1)
    random.seed(1)
    np.random.seed(1)
    block = nn.Sequential(nn.Linear(3, 3), nn.Dropout(0.5), nn.Tanh(), nn.Linear(3, 3))
    return block, paddle.randn([4, 3]).requires_grad_()


def trained(forward, whole=lambda step: step):
    """All that two steps leave behind."""
    block, x = setting()
    step = whole(lambda: (forward(block, x) * paddle.rand([3])).sum().backward())
    step()
    step()
    grads = [each.grad for each in (x, *block.parameters())]
    return grads, paddle.get_rng_state(), random.random(), np.random.rand()


WAYS = [
    lambda block, x: recompute(block, x),
    lambda block, x: recompute(block, x, use_reentrant=False),
    lambda block, x: recompute(lambda pair, y: block(pair[1]), (x, x), y=None),
    lambda block, x: recompute(lambda x: recompute(block, x), x),
    lambda block, x: recompute_sequential(
        {"segments": 2}, [block, lambda y: (y,), paddle.clone, paddle.clone], x
    ),
]


class Recompute(CaptureCase):
    def test_gradients_and_generators_are_as_without_it(self):
        expected = trained(lambda block, x: block(x))
        for way in WAYS:
            self.setUp()
            sotto.assert_same(trained(way), expected)
            with sotto.no_breaks():
                sotto.assert_same(trained(symbolic_translate(way)), expected)
                sotto.assert_same(trained(way, symbolic_translate), expected)

    def test_the_generators_of_python_and_numpy_are_put_back(self):
        def noisy(block, x):
            return block(x) * random.gauss(0, 1) * np.random.rand()

        expected = trained(noisy)
        for reentrant in (True, False):

            def way(block, x, reentrant=reentrant):
                return recompute(lambda x: noisy(block, x), x, use_reentrant=reentrant)

            for run in (way, symbolic_translate(way)):
                sotto.assert_same(trained(run), expected)

    def test_the_function_runs_twice(self):
        for reentrant in (True, False):
            block, x = setting()
            modes = []
            block.register_forward_pre_hook(
                lambda *_, log=modes: log.append(paddle.is_grad_enabled())
            )
            y = recompute(block, x, use_reentrant=reentrant)
            self.assertEqual(len(modes), 1)
            y.sum().backward()
            self.assertEqual(modes, [not reentrant, True])

    def test_reentry_needs_an_input_that_needs_a_gradient(self):
        block, x = setting()
        self.assertTrue(recompute(block, x.detach()).stop_gradient)
        self.assertFalse(recompute(block, x.detach(), use_reentrant=False).stop_gradient)


class Tools(CaptureCase):
    @scenario(stride=7)
    def test_saved_tensors_hooks(wrap):
        x = paddle.to_tensor([0.3, 0.7], stop_gradient=False)
        hooks = saved_tensors_hooks(lambda x: x.half(), lambda x: x.float())
        forward = wrap(lambda x: (x.sin() * x * 3).sum())

        def step(x):
            with hooks:
                y = x.exp() * x
            return paddle.grad(y, x)

        plain = paddle.grad(forward(x), x)
        with hooks:
            y = forward(x)
        return plain, paddle.grad(y, x), wrap(step)(x)

    @scenario(translations=1, stride=29)
    def test_saved_tensors_hooks_that_are_held_to_the_values(wrap):
        def step(x):
            with saved_tensors_hooks(lambda x: x.double(), lambda x: x.float()):
                y = nn.functional.softmax(x) * x[0]
            return paddle.grad(y, x)

        return wrap(step)(paddle.to_tensor([0.3, 0.7], stop_gradient=False))

    def test_hooks_that_are_not_are_refused_on_a_hit_too(self):
        @symbolic_translate
        def step(x):
            with saved_tensors_hooks(lambda x: x.half(), lambda x: x.float()):
                y = x @ x
            return paddle.grad(y, x)[0]

        self.assertEqual(step(paddle.to_tensor([1.0], stop_gradient=False)).tolist(), [2])
        inexact = paddle.to_tensor([0.1], stop_gradient=False)
        self.assertIn("saved_tensors_hooks", refusal(lambda: step(inexact)))

    @scenario(translations=1, stride=5)
    def test_a_second_derivative_that_is_zero(wrap):
        def penalize(x, w):
            paddle.grad(x * w, x, create_graph=True)[0].sum().backward()

        x, w = [paddle.to_tensor([0.3, 0.7], stop_gradient=False) for _ in "xw"]
        wrap(penalize)(x, w)
        return x.grad.tolist(), w.grad

    @scenario(translations=1, stride=23)
    def test_jacobians(wrap):
        def slopes(x):
            return jacobian(x.sin() * x[0], x)[:], hessian((x**3).prod(), x)[1]

        return wrap(slopes)(paddle.to_tensor([0.3, 0.7], stop_gradient=False))

    @scenario(breaks=["native-call"])
    def test_the_version_of_an_input_is_a_break(wrap):
        def change(x):
            made = (x * 2).scale_(3).inplace_version
            return made, x.unsqueeze_(0).inplace_version

        x = paddle.ones([2])
        return wrap(change)(x), x.inplace_version
