"""Automatic casts on the CPU. The dtypes are PyTorch's."""

import unittest
from unittest import mock

import sotto
import torch
from _torch import cast_rules
from refusals import refusal
from torch import bfloat16, float16, float32, float64, nn
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint

X = torch.arange(16.0).reshape(4, 4).sin()
LOW, STEPS = X.bfloat16(), X.reshape(2, 2, 4)

OPS = {
    bfloat16: [
        lambda: X @ X,
        lambda: LOW.mm(X),
        lambda: torch.no_grad()(torch.mm)(X, X),
        lambda: F.linear(input=X, weight=X, bias=X[0]),
        lambda: torch.einsum("ij,kj->ik", X, LOW),
        lambda: F.conv1d(STEPS, STEPS),
        lambda: F.scaled_dot_product_attention(X, LOW, X, X),
        lambda: F.layer_norm(LOW, [4], X[0], X[1]),
        lambda: F.pad(LOW, (1, 1)),
        lambda: LOW.softmax(0),
        lambda: torch.cond(X.sum() > 0, torch.sin, torch.cos, (LOW,)),
    ],
    float32: [
        lambda: F.cross_entropy(LOW, torch.arange(4)),
        lambda: F.soft_margin_loss(LOW, LOW),
        lambda: F.pad(LOW, (1, 1), "reflect"),
        lambda: LOW.prod(),
        lambda: LOW.index_copy(0, torch.arange(4), X),
        lambda: torch.mv(X, X[0]),
        lambda: torch.einsum("ij,ij->ij", X, X),
    ],
    float64: [lambda: X.double() @ X.double()],
}


class Scaled(torch.autograd.Function):
    @staticmethod
    @torch.amp.custom_fwd(device_type="cpu")
    def forward(ctx, x):
        return x @ X

    @staticmethod
    @torch.amp.custom_bwd(device_type="cpu")
    def backward(ctx, gradient):
        return gradient @ X.T


class Autocast(unittest.TestCase):
    def test_each_op_has_its_dtype_and_is_captured(self):
        for dtype, ops in OPS.items():
            for op in ops:
                torch.compiler.reset()
                mixed = torch.autocast("cpu")(op)
                self.assertIs(mixed().dtype, dtype)
                sotto.assert_same(torch.compile(mixed, fullgraph=True)(), mixed())

    def test_each_function_that_has_a_rule_comes_to_it(self):
        for name in cast_rules:
            homes = [it for it in (torch, F, torch.linalg, torch.fft) if name in dir(it)]
            self.assertTrue(homes, name)
            for function in [getattr(home, name) for home in homes]:
                if function is torch.fft or not function.__code__.co_argcount:  # a stand-in
                    continue
                keywords = {"upper": True} if name == "solve_triangular" else {}
                with mock.patch.dict(cast_rules, {name: lambda op, args: {}[op]}):
                    with self.assertRaises(KeyError, msg=name), torch.autocast("cpu"):
                        function(*[X] * function.__code__.co_argcount, **keywords)

    def test_arrays_and_complex_tensors_are_left_alone(self):
        z = torch.complex(X, X.T)
        with torch.autocast("cpu"):
            results = torch.from_numpy(X.numpy() @ X.numpy()), z @ z, F.linear(z, z.T)
        sotto.assert_same(results, (X @ X, z @ z, z @ z))

    def test_writes_cast_nothing(self):
        with torch.autocast("cpu"):
            results = X.clone().addmm_(X, X), torch.mm(X, X, out=torch.zeros(4, 4))
        sotto.assert_same(results, (X + X @ X, X @ X))

    def test_a_call_under_another_mode_is_translated_again(self):
        square = torch.compile(lambda x: x @ x)
        found = [square(X).dtype]
        with torch.autocast("cpu"):
            found.append(square(X).dtype)
            with torch.amp.autocast("cpu", float16):
                found.append(square(X).dtype)
                with torch.cpu.amp.autocast(enabled=False):
                    found.append(square(X).dtype)
            self.assertIs(torch.get_autocast_dtype("cpu"), bfloat16)
            self.assertTrue(torch.is_autocast_enabled("cpu"))
        self.assertEqual([*found, square(X).dtype], [float32, bfloat16, float16, float32, float32])

    def test_layers(self):
        block = nn.TransformerEncoderLayer(4, 2, 4, 0.0, batch_first=True).eval()
        with torch.autocast("cpu"):
            wide = block(STEPS), nn.GRU(4, 2)(STEPS)[0], nn.LSTMCell(4, 4)(LOW, (X, X))[0]
            low = torch.no_grad()(block)(STEPS), nn.LSTM(4, 2)(STEPS)[0]
            low += nn.MultiheadAttention(4, 2, add_bias_kv=True)(X, X, X, attn_mask=X)
        self.assertEqual({y.dtype for y in wide}, {float32})
        self.assertEqual({y.dtype for y in low}, {bfloat16})

    def test_gradients_are_wide_and_are_computed_again_under_the_same_mode(self):
        gradients = []
        for run in (
            lambda x: x @ X,
            Scaled.apply,
            lambda x: checkpoint(torch.mm, x, X, use_reentrant=False),
            lambda x: checkpoint(torch.mm, x, X, use_reentrant=True),
        ):
            weight = nn.Parameter(X.clone())
            torch.autocast("cpu")(run)(weight).sum().backward()
            gradients.append(weight.grad)
        sotto.assert_same(gradients, [(torch.ones_like(LOW) @ LOW.T).float()] * 4)

    def test_a_custom_function_may_fix_its_dtype(self):
        forward = torch.amp.custom_fwd(lambda _, x: x @ x, device_type="cpu", cast_inputs=float32)
        result = torch.autocast("cpu")(forward)(nn.Identity(), LOW)
        sotto.assert_same(result, LOW.float() @ LOW.float())

    def test_what_would_differ_is_refused(self):
        loss = nn.Parameter(X).sum()
        with torch.autocast("cpu"):
            self.assertIn("a backward pass under torch.autocast", refusal(loss.backward))
            self.assertIn("tensordot under", refusal(lambda: torch.tensordot(X, X)))
