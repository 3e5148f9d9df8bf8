"""What the common functions owe to a trace."""

import unittest

import sotto
import torch

# Each takes a matrix of three columns, whose number of rows will vary.
SYMBOLIC = """
x.sum(0); x.mean(); x.var(0); x.std(); x.logsumexp(0); x.cumsum(0); x.any(0); x.norm(3, 0)
x.max(0); x.amin(0); x.argmax(); x.sort(0, True); x.topk(2, 0); x.softmax(0); x.half() * len(x)
x.view(x.size(0), -1, 1); x.flatten(); x.unsqueeze(1).squeeze(); x.t().contiguous(); x.flip(0)
x.repeat(2, len(x)); x.roll(1, 0); x.expand(2, -1, -1); x.chunk(3, 1); x.split([1, len(x) - 1])
x.repeat(2, 1).chunk(2); x.repeat(3, 1).split(len(x)); x.repeat(2, 1).unflatten(0, (2, -1))
torch.stack([x, x]); torch.cat([x, x.long()]); torch.cat([x[:, 0], x[0]]); x.narrow(0, 1, 2)
x.repeat_interleave(2, 0); x.tril(); torch.eye(len(x)); torch.arange(len(x)); x.new_zeros(x.shape)
torch.arange(0, len(x), 2, dtype=torch.float); torch.linspace(0, 1, len(x)); x.new(len(x), 2)
torch.meshgrid(x[:, 0], x[0], indexing="xy"); torch.full_like(x, len(x)); torch.tensor(x.shape)
torch.full(x.shape, x[0, 0]); torch.FloatTensor(len(x), 2); torch.Tensor([len(x)]); x.log2()
torch.einsum("ij,kj->ik", x, x); torch.addmm(x[0], x.T, x, beta=2); x.clamp(0, len(x))
x.long().clamp(0, len(x)); x.masked_fill(x > 0, torch.finfo(x.dtype).min); x.where(x > 0, 0)
x.gather(0, x.argsort(0)); x.scatter(0, x.argsort(0), x); x.take_along_dim(x.argsort(0), 0)
x.index_select(0, x.argmax(0)); x.index_add(1, x.argmax(1), x @ x.T); x.masked_scatter(x > 0, x)
x.clone().exp_(); x.clone().__iadd__(x); x.clone().unsqueeze_(0); x.data.to(x.device, torch.half)
x[True, 1:]; x[[slice(None), 0]]; x[x > 0].sum(); x[x.any()].sum(); x.type(torch.LongTensor)
torch.add(x, 1, out=torch.empty(0)); x.sum(axis=0, keepdims=True); x.abs().multinomial(2)
torch.randn_like(x); torch.randint(len(x), x.shape); torch.randperm(len(x)); x.clone().uniform_()
torch.normal(x, 1.0); x.abs().bernoulli(); torch.rand(3, generator=torch.Generator())
"""


def function_of(expression):
    """It is its own file, since breaks at one place share a row."""
    return eval(compile(f"lambda x: {expression}", f"<{expression}>", "eval"), {"torch": torch})


class CaptureTest(unittest.TestCase):
    def test_sizes_stay_symbolic_and_nothing_breaks(self):
        matrices = [torch.rand(rows, 3) - 0.5 for rows in range(5, 9)]
        for expression in SYMBOLIC.strip().replace("\n", "; ").split("; "):
            function = function_of(expression)
            with self.subTest(expression):
                with sotto.record() as events:
                    for x in matrices:
                        torch.manual_seed(1)
                        captured = torch.compile(function)(x)
                        torch.manual_seed(1)
                        sotto.assert_same(captured, function(x))
                self.assertEqual((events.breaks, events.fallbacks), ([], []))
                self.assertLessEqual(events.translations, 2, events.misses)

    def test_a_generator_moves_on_as_it_does_eagerly(self):
        def draws(wrap):
            generator = torch.Generator().manual_seed(3)
            draw = wrap(lambda: torch.randn(2, generator=generator))
            return [draw().tolist() for _ in range(5)]

        with sotto.no_breaks(), sotto.record() as events:
            self.assertEqual(draws(torch.compile), draws(lambda function: function))
        self.assertLessEqual(events.translations, 2, events.misses)

    def test_a_bad_index_is_the_same_error_when_captured(self):
        pick = torch.compile(lambda x, index: x.gather(0, index))
        self.assertEqual(pick(torch.ones(2), torch.tensor([1])).tolist(), [1])
        self.assertRaises(RuntimeError, pick, torch.ones(2), torch.tensor([-1]))
