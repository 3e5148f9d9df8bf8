"""The meta device. The results are PyTorch's."""

import unittest

import torch
from torch import nn


def network():
    return nn.Sequential(nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.Flatten(), nn.Linear(12, 4))


class MetaTest(unittest.TestCase):
    def test_ops_give_shapes_and_no_elements(self):
        x = torch.ones(2, 3, device="meta")
        results = [x @ x.T, torch.cat([x, x]), x.new_zeros(1), torch.rand_like(x), x[0].add_(1)]
        results += [x.max(0).indices, x.to(torch.cfloat), torch.ones(1).to(x), x.cummax(0)[0]]
        self.assertEqual({result.device for result in results}, {torch.device("meta")})
        self.assertEqual(repr(results[0]), "tensor(..., device='meta', size=(2, 2))")
        for read in x.sum().item, x.tolist, x.cpu, x.nonzero, lambda: torch.ones(2, 3).copy_(x):
            self.assertRaises(RuntimeError, read)
        self.assertEqual(torch.ones_like(x, device="cpu").sum().item(), 6)

    def test_the_default_device_is_for_what_names_none(self):
        real = torch.ones(2)
        with torch.device("meta"):
            self.assertTrue(torch.arange(2).is_meta and torch.tensor([1]).is_meta)
            self.assertEqual(torch.get_default_device().type, "meta")
            kept = [real + 1, torch.full_like(real, 2), real.new_full((2,), 2)]
            kept += [torch.full((2,), 2, device="cpu"), real.clone().normal_(2, 0)]
        self.assertEqual([each.tolist() for each in kept], [[2, 2]] * 5)
        self.assertFalse(torch.ones(1).is_meta)

    def test_a_module_is_built_without_weights_and_given_them(self):
        with torch.device("meta"):
            model = network()
        self.assertTrue(all(each.is_meta for each in model.state_dict().values()))
        model(torch.ones(5, 2, 4, 4, device="meta")).sum().backward()
        self.assertEqual(model[0].weight.grad.shape, (3, 2, 3, 3))
        self.assertRaises(RuntimeError, model.cpu)

        source, x = network(), torch.rand(5, 2, 4, 4)
        model.load_state_dict(source.state_dict(), assign=True)
        self.assertEqual(model(x).tolist(), source(x).tolist())
        model.to("meta").to_empty(device="cpu").load_state_dict(source.state_dict())
        self.assertEqual(model(x).tolist(), source(x).tolist())

    def test_captured_code_tells_the_devices_apart(self):
        meta = torch.ones(2, device="meta")
        step = torch.compile(lambda x: (x.device.type, (x + 1).is_meta, x * 2), backend="eager")
        for x in torch.ones(2), meta, torch.ones(2), meta:
            name, is_meta, result = step(x)
            self.assertEqual((name, is_meta, result.device), (x.device.type, x.is_meta, x.device))
