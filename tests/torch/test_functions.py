"""The common functions and methods. The values are PyTorch's."""

import copy
import unittest

import numpy as np
import torch
from torch import tensor


def evaluated(expression):
    names = {"x": tensor([[1.0, -2, 3], [0, 5, 5]]), "i": tensor([2, 0, 1])}
    return eval(expression, {"np": np, "tensor": tensor, "torch": torch, **names})


def shown(result):
    if isinstance(result, tuple):
        return " and ".join(map(shown, result))
    return " ".join(repr(result).removeprefix("tensor(").removesuffix(")").split())


EXPECTED = {
    "tensor(-128).char().fmod(2.5)": "-0.5000",
    "i.add_(2, i.clone())": "[6, 0, 3]",
    "torch.addmm(2, x[:, :2], -1, x, x.T)": "[[-12., -9.], [ -5., -40.]]",
    "tensor([-0.0, -torch.inf]) ** 0.5": "[-0., nan]",
    "tensor(89.0).cosh()": "2.2448e+38",
    "x.sum(0)": "[1., 3., 8.]",
    "i.byte().sum()": "3",
    "x.mean(1, True)": "[[0.6667], [3.3333]]",
    "x.var(False)": "6.6667",
    "x.std(1)": "[2.5166, 2.8868]",
    "x.norm(1, 0)": "[1., 7., 8.]",
    "x.max(1)": "[3., 5.] and [2, 1]",
    "x.topk(2).indices": "[[2, 0], [1, 2]]",
    "i.sort(descending=True)": "[2, 1, 0] and [0, 2, 1]",
    "i.byte().any()": "1, dtype=torch.uint8",
    "x.logsumexp(0)": "[1.3133, 5.0009, 5.1269]",
    "i.cumsum(0)": "[2, 2, 3]",
    'torch.div(-i, 2, rounding_mode="trunc")': "[-1, 0, 0]",
    "torch.fmod(x, -1.5)": "[[ 1.0000, -0.5000, 0.0000], [ 0.0000, 0.5000, 0.5000]]",
    "(x / 0).sign()": "[[ 1., -1., 1.], [ 0., 1., 1.]]",
    "i.byte().clamp(-1, 300)": "[2, 0, 1], dtype=torch.uint8",
    "i.clamp(0.5)": "[2.0000, 0.5000, 1.0000]",
    "x.lerp(-x, 0.75)": "[[-0.5000, 1.0000, -1.5000], [ 0.0000, -2.5000, -2.5000]]",
    "(2.0 ** tensor(29.0).double()).log2() == 29": "True",
    "torch.where(i > 0, 1.5, 0)": "[1.5000, 0.0000, 1.5000]",
    "torch.arange(1, 2, 0.4)": "[1.0000, 1.4000, 1.8000]",
    "torch.full((1,), 2)": "[2]",
    "torch.linspace(0, 10, 4, dtype=int)": "[ 0, 3, 6, 10]",
    "x.new([1])": "[1.]",
    "torch.LongTensor(np.ones(1))": "[1]",
    "x.triu(1)": "[[ 0., -2., 3.], [ 0., 0., 5.]]",
    'torch.meshgrid(i, i[:1], indexing="xy")': "[[2, 0, 1]] and [[2, 2, 2]]",
    "i.chunk(2)": "[2, 0] and [1]",
    "i.split(2)": "[2, 0] and [1]",
    "torch.cat([x[:, :1], tensor([]), x[:, :1].long()], 1)": "[[1., 1.], [0., 0.]]",
    "i.repeat_interleave(i)": "[2, 2, 1]",
    "i.repeat(2)": "[2, 0, 1, 2, 0, 1]",
    "x.roll(1)": "[[ 5., 1., -2.], [ 3., 0., 5.]]",
    "x.flip(0, 1)": "[[ 5., 5., 0.], [ 3., -2., 1.]]",
    "x.unflatten(1, (-1, 1)).squeeze((0, 2))": "[[ 1., -2., 3.], [ 0., 5., 5.]]",
    "x.gather(1, i[None, :2])": "[[3., 1.]]",
    "x.scatter(1, i[None, :1], 9)": "[[ 1., -2., 9.], [ 0., 5., 5.]]",
    'i.scatter_reduce(0, i // 2, i, "amax", include_self=False)': "[1, 2, 1]",
    "x.index_add(1, i, x)": "[[-1., 1., 4.], [ 5., 10., 5.]]",
    "i.index_put((i // 2,), i, True)": "[3, 2, 1]",
    "x.masked_scatter(x > 0, -x)": "[[-1., -2., 2.], [ 0., -3., -0.]]",
    'torch.einsum("ij,j", x, x[0])': "[14., 5.]",
    "torch.addmm(x / 0, x[:, :2], x, beta=0)": "[[ 1., -12., -7.], [ 0., 25., 25.]]",
    "x.mul_(x).sub_(1, alpha=2)": "[[-1., 2., 7.], [-2., 23., 23.]]",
    "i.copy_(x[1])": "[0, 5, 5]",
    "x.fill_diagonal_(7)": "[[ 7., -2., 3.], [ 0., 7., 5.]]",
    "i.unsqueeze_(0)": "[[2, 0, 1]]",
    "i.resize_(2)": "[2, 0]",
    "torch.add(i, 1, out=torch.empty(0))": "[3., 1., 2.]",
    "x.sum(axis=1, keepdims=True)": "[[ 2.], [10.]]",
}

REFUSED = {
    RuntimeError: """i.mean(); x.gather(0, -i[None]); x.repeat(2); x.split([1, 2]); x.mm(x.T.half())
        x.half().masked_fill(x > 0, -1e9); torch.arange(3, 1); i.add_(x.long()); x.permute(0, 0)
        torch.multinomial(x, 1); x.requires_grad_().add_(1); torch.add(x, 1, out=i)""",
    IndexError: "x.size(2); x[:0].max(0); i.index_select(0, -i)",
    TypeError: "x.maximum(1); torch.cat(x); torch.ones(1, dtype='int8'); torch.FloatTensor(i)",
}


class FunctionTest(unittest.TestCase):
    def test_values_and_dtypes(self):
        for expression, expected in EXPECTED.items():
            with self.subTest(expression):
                self.assertEqual(shown(evaluated(expression)), expected)

    def test_refusals(self):
        for error, expressions in REFUSED.items():
            for expression in expressions.replace("\n", ";").split(";"):
                with self.subTest(expression):
                    self.assertRaises(error, evaluated, expression.strip())

    def test_views_share_elements_and_copies_do_not(self):
        views = "x.expand(1, 2, 3); x.chunk(2)[0]; x.unbind()[0]; x.data; x.to(x); torch.Tensor(x)"
        copies = (
            "x.repeat(1, 1); x.flip(0); x.to(copy=True); torch.cat([x]); x.clamp(-9); tensor(x)"
        )
        for expression in f"{views}; {copies}".split("; "):
            x, _ = evaluated(f"x, {expression}.zero_()")
            self.assertEqual(x[0, 0].item(), 0 if expression in views else 1, expression)

    def test_an_update_in_place_keeps_what_its_gradient_needs(self):
        w = tensor([2.0, 3.0], requires_grad=True)
        y = alias = w + 1
        y *= w
        y.sum().backward()
        self.assertEqual((y is alias, w.grad.tolist()), (True, [5, 7]))

    def test_a_deep_copy_has_its_own_elements_and_gradient(self):
        x = torch.ones(1, requires_grad=True)
        x.grad, x.note = tensor([2.0]), [1]
        twin = copy.deepcopy(x)
        x.data.zero_(), x.grad.zero_(), x.note.clear()
        self.assertEqual((twin.item(), twin.grad.item(), twin.note), (1, 2, [1]))
        self.assertRaises(RuntimeError, copy.deepcopy, x * 2)

    def test_the_version_compares_by_its_numbers(self):
        self.assertTrue("2.9" < torch.__version__ < (2, 100))


class RandomTest(unittest.TestCase):
    def test_a_generator_leaves_the_default_one_alone(self):
        torch.manual_seed(1)
        state, generator = torch.get_rng_state(), torch.Generator().manual_seed(1)
        own = torch.rand(4, generator=generator).tolist()
        with torch.random.fork_rng():
            self.assertEqual(torch.rand(4).tolist(), own)
        self.assertNotEqual(torch.rand(4, generator=generator).tolist(), own)
        self.assertEqual(torch.rand(4).tolist(), own)
        torch.set_rng_state(state)
        self.assertEqual(torch.rand(4).tolist(), own)

    def test_means_and_deviations(self):
        torch.manual_seed(0)
        x = torch.empty(4000)
        for drawn, mean, deviation in [
            (torch.normal(1.0, 2.0, x.shape), 1, 2),
            (x.clone().uniform_(-1, 3), 1, 4 / 12**0.5),
            (x.clone().exponential_(2), 0.5, 0.5),
            (x.clone().bernoulli_(0.2), 0.2, 0.4),
            (torch.randint(2, 4, x.shape), 2.5, 0.5),
            (torch.multinomial(tensor([1.0, 4]), len(x), True), 0.8, 0.4),
        ]:
            self.assertAlmostEqual(drawn.float().mean().item(), mean, delta=deviation / 15)
            self.assertAlmostEqual(drawn.float().std().item(), deviation, delta=deviation / 10)


class PrintingTest(unittest.TestCase):
    def test_numbers_share_a_form_and_a_width(self):
        for values, text in [
            ([1.0, -20.0, float("nan")], "[  1., -20.,  nan]"),
            ([1e-5, 1.0], "[1.0000e-05, 1.0000e+00]"),
            ([True, False], "[ True, False]"),
            ([1 + 2j, -1.5j], "[1.+2.0000j, -0.-1.5000j]"),
            ([[], []], "[], size=(2, 0)"),
            (range(2000), "[   0,    1,    2,  ..., 1997, 1998, 1999]"),
        ]:
            self.assertEqual(repr(tensor(values)), f"tensor({text})")

    def test_options_and_remarks(self):
        self.addCleanup(torch.set_printoptions, profile="default")
        torch.set_printoptions(precision=1, linewidth=24)
        self.assertEqual(
            repr(torch.full((1, 4), 0.5, dtype=torch.half, requires_grad=True)),
            "tensor([[0.5, 0.5, 0.5,\n         0.5]],\n       dtype=torch.float16,\n"
            "       requires_grad=True)",
        )
