"""What PyTorch refuses, and what Python's protocols do with tensors. The results are PyTorch's."""

import copy
import importlib
import math
import unittest

import _sotto
import numpy as np
import torch
import torch.nn.functional as F
from _names import table
from torch import nn

WRONG_TYPES = """torch.flatten(np.ones(2)); torch.lt(1, x); torch.pow(2, 3); x.view_as(np.ones(6));
    nn.Dropout().eval()((x, x)); x.sum(True); x.sum(0, 1); x.mean(keepdim=True); x.max(dim=None);
    x.prod((0, 1)); x.squeeze(None); x.tril(1.0); torch.reshape(x, 6); torch.flip(x, 0);
    x.view(torch.tensor(6.0)); x.sum(dtype="float32"); F.softmax(x, 0, dtype="float32");
    nn.Softmax(True)(x); x.mean(axis=True); x.sum(range(2)); x.clamp(0, x); torch.hstack(x);
    x > np.ones(3); F.dropout(x, 0.5, None);
    F.binary_cross_entropy_with_logits(x, x, pos_weight=2.0)"""
REFUSED = """b.floor(); b.argmax(); b.topk(1); z.nansum(); F.mse_loss(z, z); torch.cdist(z, z);
    torch.view_as_complex(x.T); z.T.view(-1); z.conj().numpy(); torch.view_as_real(z.mH);
    x + x.to("meta"); x > x.to("meta"); torch.cat([x, x.to("meta")]);
    nn.Linear(3, 1, device="meta")(x); np.array([w.sum(), w.sum()]);
    torch.einsum("ij->ji", x).view(-1);
    torch.einsum("bij,bkj->ibk", t, t).view(3, -1); torch.linalg.inv(torch.eye(2)).view(-1);
    x.nonzero().view(-1); torch.fft.fft(x, dim=0).view(-1); x.T.sort(0)[0].view(-1);
    t[0, 1:].copy_(t[0, :-1]); t[0, 1:].add_(t[0, :-1]); [row.add_(1) for row in w * 1];
    w.norm(dim=0).add_(1).sum().backward(); torch.mm(x, x.T, out=torch.zeros(0).double())"""


def evaluate(text):
    x = torch.ones(2, 3)
    tensors = dict(x=x, b=x > 0, z=x * 1j, w=x.clone().requires_grad_(), t=torch.ones(2, 3, 4))
    return eval(text.strip(), dict(torch=torch, nn=nn, F=F, np=np) | tensors)


class RefusalTest(unittest.TestCase):
    def assert_gap(self, action):
        try:
            action()
        except NotImplementedError as error:
            self.assertTrue(_sotto.is_unsupported(error))
        else:
            self.fail("it was not refused")

    def test_mistakes_raise(self):
        for texts, error in (WRONG_TYPES, TypeError), (REFUSED, RuntimeError):
            for text in texts.split(";"):
                with self.subTest(text):
                    self.assertRaises(error, evaluate, text)
        self.assertRaises(ValueError, torch.from_numpy, np.ones(3)[::-1])
        self.assertRaises(AttributeError, setattr, torch.ones(1), "device", "cpu")

    def test_a_captured_call_is_checked_too(self):
        total = torch.compile(lambda x, dim: x.sum(dim))
        self.assertEqual(total(torch.ones(2, 3), 1).tolist(), [3, 3])
        self.assertRaises(TypeError, total, torch.ones(2, 3), True)

    def test_only_a_partial_overlap_is_refused(self):
        x = torch.arange(4)
        with self.assertRaises(RuntimeError):
            x[1:] = x[:-1]
        x[:2] = x[2:]
        x += x
        self.assertEqual(x.tolist(), [4, 6, 4, 6])

    def test_a_tensor_and_its_conjugate_are_not_written_while_both_exist(self):
        z = torch.tensor([[1j]])
        conjugate = z.mH
        self.assert_gap(lambda: z.real.add_(1))
        self.assert_gap(conjugate.zero_)
        kept = conjugate.resolve_conj()
        conjugate = None
        self.assertEqual((z.add_(1).item(), kept.numpy().item()), (1 + 1j, -1j))
        self.assertEqual(torch.compile(lambda z: z.mul_(z.conj().abs() * 0))(z).item(), 0)

    def test_capture_hides_no_write_beside_a_conjugate(self):
        z, bump = torch.tensor([1j]), torch.compile(lambda z: z.add_(1))
        bump(z)
        conjugate = torch.compile(lambda z: z.conj())(z)
        self.assert_gap(lambda: z.add_(1))
        self.assert_gap(lambda: bump(z))
        self.assert_gap(lambda: bump(conjugate))
        self.assertEqual((z.item(), conjugate.item()), (1 + 1j, 1 - 1j))

    def test_nothing_ignores_torch_function(self):
        class Scalar:
            __torch_function__ = None

            def __radd__(self, other):
                return 0

        x = torch.ones(1)
        self.assert_gap(lambda: x + Scalar())
        self.assert_gap(lambda: torch.add(x, Scalar()))
        self.assert_gap(lambda: x.as_subclass(type("Image", (torch.Tensor,), {})))
        self.assertIs(type(type("Weight", (nn.Parameter,), {})(x) + 1), torch.Tensor)

    def test_no_complex_number_has_narrow_parts(self):
        self.assert_gap(lambda: torch.ones(1).half() * 1j)


class ProtocolTest(unittest.TestCase):
    def test_classes(self):
        z, buffer = torch.tensor(1j), nn.Buffer(torch.ones(1))
        classes = [type(z), type(nn.Parameter(z)), type(buffer)]
        self.assertEqual(classes, [torch.Tensor, nn.Parameter, torch.Tensor])
        self.assertEqual([isinstance(each, nn.Buffer) for each in (buffer, z)], [True, False])

    def test_a_deep_copy_shares_what_the_originals_share(self):
        x = torch.zeros(3)
        whole, part = copy.deepcopy([x, x[1:]])
        whole += 1
        self.assertEqual([part.tolist(), x.tolist()], [[1, 1], [0, 0, 0]])

    def test_a_tensor_of_one_element_indexes_an_array_as_an_int(self):
        self.assertEqual(np.zeros((3, 2))[torch.tensor([1])].shape, (2,))

    def test_einsum_of_one_operand_may_be_a_view(self):
        x = torch.zeros(2, 2)
        torch.einsum("ii->i", x).add_(1)
        torch.einsum("ij->ji", x)[0].add_(2)
        self.assertEqual(x.tolist(), [[3, 0], [2, 1]])

    def test_a_quantile_beside_an_infinity(self):
        found = torch.tensor([1, math.inf]).quantile(torch.tensor([0, 0.3, 0.5]))
        self.assertEqual(str(found.tolist()), "[1.0, inf, nan]")


class NameTest(unittest.TestCase):
    def test_packages_publish_no_function_or_class_that_pytorch_lacks(self):
        for path in """torch torch.amp torch.distributed torch.distributions torch.linalg torch.nn
            torch.nn.functional torch.nn.modules torch.nn.utils torch.optim
            torch.utils.data""".split():
            module = importlib.import_module(path)
            extras = [name for name in dir(module) if name[0] != "_" and not table.find(path, name)]
            self.assertEqual([name for name in extras if callable(getattr(module, name))], [], path)

    def test_a_star_takes_only_the_names_of_pytorch(self):
        for path in "torch.nn.functional", "torch.linalg", "torch.nn.init", "torch.special":
            taken = {}
            exec(f"from {path} import *", taken)
            extras = [name for name in taken if name[0] != "_" and not table.find(path, name)]
            self.assertEqual(extras, [], path)
