"""`torch.save`, `torch.load` and safetensors."""

import argparse
import copy
import os
import pickle
import tempfile
import unittest
import zipfile
from io import BytesIO

import safetensors.torch
import sotto
import torch
from refusals import refusal
from torch import nn

# As PyTorch pickles torch.arange(6, dtype=torch.uint8).view(2, 3).t()[1:], which was on a GPU.
VIEW = (
    b"\x80\x02ctorch._utils\n_rebuild_tensor_v2\n((X\x07\0\0\0storagectorch\nByteStorage\n"
    b"X\x01\0\0\x000X\x06\0\0\0cuda:0K\x06tQK\x01K\x02K\x02\x86K\x01K\x03\x86\x89"
    b"ccollections\nOrderedDict\n)RtR."
)


def zipped(text, elements=bytes(range(6))):
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("any/data.pkl", text)
        archive.writestr("any/data/0", elements)
        archive.writestr("any/version", "3")
    return file.getvalue()


def saved(value, is_zip=True):
    torch.save(value, file := BytesIO(), _use_new_zipfile_serialization=is_zip)
    return file.getvalue()


def loaded(data, *args, **options):
    return torch.load(BytesIO(data), *args, **options)


class Case(unittest.TestCase):
    def setUp(self):
        self.path = os.path.join(self.enterContext(tempfile.TemporaryDirectory()), "file")


class Checkpoints(Case):
    def test_pytorchs_file_is_read_where_it_is_mapped(self):
        for where in (
            "cpu",
            torch.device("cpu"),
            {"cuda:0": "cpu"},
            lambda storage, _: storage.cpu(),
        ):
            self.assertEqual(loaded(zipped(VIEW), where).tolist(), [[1, 4], [2, 5]])
        self.assertIn("cuda:0", refusal(loaded, zipped(VIEW)))

    def test_views_share_their_storage_again(self):
        x, z = torch.arange(6.0).view(2, 3), torch.complex(torch.ones(2), torch.zeros(2))
        for is_zip in (True, False):
            data = saved([x, x.t()[1:], nn.Parameter(x[0]), z, z[1:]], is_zip)
            whole, part, param, numbers, last = loaded(data, weights_only=is_zip)
            whole += 10
            numbers[1] = 2j
            self.assertEqual((part.tolist(), last.item()), ([[11, 14], [12, 15]], 2j))
            self.assertEqual((type(param), param.tolist()), (nn.Parameter, [10, 11, 12]))

    def test_weights_may_have_plain_data_beside_them(self):
        state = nn.BatchNorm1d(1).bfloat16().state_dict()
        plain = [2**70, "é" * 5000, {1}, torch.Size([2]), torch.int8, torch.device("cuda", 1)]
        found = loaded(saved({"state": state, "plain": plain}))
        sotto.assert_same(dict(found["state"]), dict(state))
        self.assertEqual(
            (found["state"]._metadata, repr(found["plain"])), (state._metadata, repr(plain))
        )

    def test_objects_are_loaded_only_on_trust(self):
        model = nn.Sequential(nn.Linear(1, 1), nn.ReLU())
        self.assertRaises(pickle.UnpicklingError, loaded, saved(model))
        self.assertRaises(pickle.UnpicklingError, loaded, saved([1], is_zip=False))
        twin, optimizer = loaded(
            saved([model, torch.optim.Adagrad(model.parameters())]), weights_only=False
        )
        sotto.assert_same(twin(torch.ones(1)).detach(), model(torch.ones(1)).detach())
        self.assertIn(twin[0].bias, optimizer.state)
        with torch.serialization.safe_globals([argparse.Namespace]):
            self.assertEqual(loaded(saved(argparse.Namespace(a=1))).a, 1)
            self.assertRaises(pickle.UnpicklingError, loaded, saved(model))

    def test_a_module_keeps_its_hooks(self):
        model = nn.Identity()
        model.register_forward_hook(doubled)
        self.assertEqual(loaded(saved(model), weights_only=False)(3), 6)

    def test_nothing_that_a_file_of_weights_names_is_run(self):
        text = b"\x80\x02cos\nmkdir\n" + pickle.dumps((self.path,), 2)[2:-1] + b"R."
        self.assertRaisesRegex(pickle.UnpicklingError, "os.mkdir", loaded, zipped(text))
        self.assertFalse(os.path.exists(self.path))

    def test_damage_is_an_error(self):
        changes = [
            (b"K\x06t", b"\x8a\x06\0\0\0\0\0\1t"),
            (b"QK\x01", b"QK\x02"),
            (b"\x000", b"\x001"),
        ]
        files = [zipped(VIEW.replace(*change)) for change in changes] + [zipped(VIEW, b"12345")]
        files += [zipped(VIEW)[:end] for end in range(4, 400, 41)]
        old = saved(torch.ones(4), is_zip=False)
        files += [old[:end] for end in range(1, len(old), 23)] + [b"version https://git-lfs"]
        for data in files:
            with self.assertRaisesRegex(RuntimeError, "cannot read the data as"):
                loaded(data, "cpu", weights_only=False)
        self.assertRaises(EOFError, loaded, b"")

    def test_a_save_that_fails_leaves_the_old_file(self):
        torch.save(1, self.path)
        self.assertRaises(TypeError, torch.save, [torch.ones(1), lambda: 0], self.path)
        self.assertEqual(
            (torch.load(self.path), os.listdir(os.path.dirname(self.path))), (1, ["file"])
        )

    def test_the_hub_has_only_what_was_downloaded(self):
        place = "https://example.invalid/file?v=1", os.path.dirname(self.path)
        self.assertIn("downloading", refusal(torch.hub.load_state_dict_from_url, *place))
        torch.save({"a": 1}, self.path)
        self.assertEqual(torch.hub.load_state_dict_from_url(*place), {"a": 1})

    def test_a_checksum_may_be_left_out_but_not_wrong(self):
        data = zipped(VIEW)
        checksum = zipfile.ZipFile(BytesIO(data)).getinfo("any/data/0").CRC.to_bytes(4, "little")
        self.assertEqual(loaded(data.replace(checksum, bytes(4)), "cpu").shape, (2, 2))
        self.assertRaisesRegex(
            RuntimeError, "checksum", loaded, data.replace(checksum, b"1234"), "cpu"
        )

    def test_pickle_and_copy_take_tensors(self):
        x = torch.ones(2, requires_grad=True)
        x.note = "a"
        for twin in (pickle.loads(pickle.dumps(x)), copy.copy(x)):
            self.assertEqual((twin.tolist(), twin.requires_grad, twin.note), ([1, 1], True, "a"))


def doubled(module, inputs, result):
    return result * 2


class Safetensors(Case):
    def test_tensors_are_read_one_by_one(self):
        tensors = {"b": torch.arange(6).view(2, 3), "a": torch.ones(1, dtype=torch.bfloat16)}
        safetensors.torch.save_file(tensors, self.path, {"format": "pt"})
        with safetensors.safe_open(self.path, framework="pt") as file:
            self.assertEqual((file.keys(), file.metadata()), (["a", "b"], {"format": "pt"}))
            part = file.get_slice("b")
            self.assertEqual((part.get_shape(), part[1:, 1].tolist()), ([2, 3], [4]))
            self.assertRaises(safetensors.SafetensorError, file.get_tensor, "c")
        sotto.assert_same(safetensors.torch.load_file(self.path), tensors)
        cut = safetensors.torch.save(tensors)[:-1]
        self.assertRaises(safetensors.SafetensorError, safetensors.torch.load, cut)

    def test_tied_weights_are_stored_once(self):
        model = nn.Sequential(nn.Linear(2, 2, bias=False), nn.Linear(2, 2, bias=False))
        model[1].weight = model[0].weight
        self.assertRaises(RuntimeError, safetensors.torch.save, model.state_dict())
        self.assertRaises(ValueError, safetensors.torch.save, {"a": model[0].weight.t()})
        safetensors.torch.save_model(model, self.path)
        self.assertEqual(list(safetensors.torch.load_file(self.path)), ["0.weight"])
        self.assertEqual(safetensors.torch.load_model(model, self.path), (set(), []))
