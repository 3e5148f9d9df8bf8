"""`paddle.save` and `paddle.load`. cli/test_checkpoints.sh has what concerns the file system."""

import copy
import os
import unittest
from collections import OrderedDict
from io import BytesIO
from unittest import mock

import _capture
import _sotto
import _tensor
import numpy as np
import paddle
from paddle import nn

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
NAMES = "StructuredToParameterName@@"

# What Paddle wrote under NumPy 2 for {"w": a bfloat16 tensor named w_0, "LR": {"rate": float32}}.
PADDLES = (
    b"\x80\x04\x95\x0b\x01\x00\x00\x00\x00\x00\x00}\x94(\x8c\x01w\x94\x8c\x16numpy._core.multiarray"
    b"\x94\x8c\x0c_reconstruct\x94\x93\x94\x8c\x05numpy\x94\x8c\x07ndarray\x94\x93\x94K\x00\x85\x94C"
    b"\x01b\x94\x87\x94R\x94(K\x01K\x01K\x02\x86\x94h\x05\x8c\x05dtype\x94\x93\x94\x8c\x02u2\x94\x89"
    b"\x88\x87\x94R\x94(K\x03\x8c\x01<\x94NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00t\x94b\x89C\x04"
    b"\xc0?\x00\xc0\x94t\x94b\x8c\x02LR\x94}\x94\x8c\x04rate\x94h\x02\x8c\x06scalar\x94\x93\x94h\x0e"
    b"\x8c\x02f4\x94\x89\x88\x87\x94R\x94(K\x03h\x12NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00t\x94bC"
    b"\x04\x00\x00\x00?\x94\x86\x94R\x94s\x8c\x1bStructuredToParameterName@@\x94}\x94h\x01\x8c\x03w_0"
    b"\x94su."
)
# Protocol 5, of a big-endian array in column-major order.
FIFTH = (
    b"\x80\x05cnumpy.core.numeric\n_frombuffer\n(\x96\x08\0\0\0\0\0\0\0\0\x01\0\x02\0\x03\0\x04"
    b"cnumpy\ndtype\n\x8c\x02i2\x89\x88\x87R(K\x03\x8c\x01>tbK\x02K\x02\x86\x8c\x01FtR."
)


class Settings:
    pass


def saved(value, *protocol, **options):
    file = BytesIO()
    paddle.save(value, file, *protocol, **options)
    return file.getvalue()


def loaded(data, **options):
    return paddle.load(BytesIO(data), **options)


def facts(tensor):
    return tensor.dtype, tensor.shape, _tensor.to_bytes(tensor)


def refusal(data, **options):
    try:
        loaded(data, **options)
    except NotImplementedError as error:
        return str(error) if _sotto.is_unsupported(error) else ""
    return ""


def assortment():
    state = {name: (paddle.arange(6).reshape([2, 3]) * 1.5).astype(name) for name in DTYPES.split()}
    bits = _tensor.from_bytes(bytes(range(255, 0, -1)) * 2400, "float32")  # NaNs among them
    turned = paddle.complex(state["float32"], -state["float32"]).T
    return state | {"0-d": paddle.ones([]), "empty": paddle.ones([3, 0]), "T": turned, "bits": bits}


class RoundTrips(unittest.TestCase):
    def test_every_tensor_keeps_its_bits_and_its_name(self):
        state = assortment()
        for protocol in (2, 3, 4):
            for again in (loaded(saved(state, protocol)), loaded(saved([state], protocol))[0]):
                self.assertEqual(list(again), list(state))
                for key, tensor in state.items():
                    self.assertEqual(facts(again[key]), facts(tensor))
                    self.assertEqual(again[key].name, tensor.name)

    def test_plain_values_come_back(self):
        numbers = [None, True, -1, 2**31, -(2**70), 0.1, -1j, np.float32(2), np.dtype("int8")]
        others = ["é\ud800" * 3000, b"\xff" * 5000, bytearray(b"a"), {1}, frozenset("a"), ()]
        value = OrderedDict(numbers=numbers, others=others, keys={(1, "a"): 2})
        for protocol in (2, 4):
            self.assertEqual(repr(loaded(saved(value, protocol))), repr(value))

    def test_containers_stay_shared_and_tensors_do_not(self):
        tensor = paddle.ones([2])
        value = [tensor, tensor]
        value.append(value)
        again = loaded(saved(value))
        again[0][0] = 5
        self.assertIs(again[2], again)
        self.assertEqual(again[1].tolist(), [1, 1])

    def test_arrays_become_tensors_only_where_there_are_no_others(self):
        array = np.ones(2)
        self.assertIsInstance(loaded(saved([array]))[0], paddle.Tensor)
        self.assertIsInstance(loaded(saved([array, paddle.ones([])]))[0], np.ndarray)
        self.assertIsInstance(loaded(saved({"a": {"b": array}}))["a"]["b"], np.ndarray)

    def test_return_numpy_and_keep_name_table(self):
        layer = nn.Linear(2, 1)
        again = loaded(saved(layer.state_dict()), return_numpy=True, keep_name_table=True)
        self.assertEqual(again[NAMES], {"weight": layer.weight.name, "bias": layer.bias.name})
        self.assertEqual(repr(again["weight"]), repr(layer.weight.numpy()))
        self.assertIsInstance(loaded(saved(layer.bias), return_numpy=True), np.ndarray)
        self.assertIn("bfloat16", refusal(PADDLES, return_numpy=True))

    def test_a_large_parameter_is_split_before_protocol_4(self):
        state = {"w": paddle.arange(10.0).reshape([2, 5])}
        with mock.patch("paddle._checkpoints._LARGEST_PART", 17):
            split, whole = saved(state, 3), saved(state, 4)
        self.assertEqual(
            [b"w@@.2" in split, b"w@@.3" in split, b"w@@" in whole], [True, False, False]
        )
        self.assertEqual(repr(loaded(split)), repr(state))

    def test_training_resumes_as_if_it_had_not_stopped(self):
        def losses(steps, files):
            with paddle.utils.unique_name.guard():
                paddle.seed(len(files))
                model = nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1D(3))
                rate = paddle.optimizer.lr.StepDecay(0.1, 2)
                optimizer = paddle.optimizer.Adam(rate, parameters=model.parameters())
            for part, file in zip((model, optimizer), files, strict=False):
                part.set_state_dict(loaded(file))
            for _ in range(steps):
                loss = model(paddle.arange(8.0).reshape([4, 2])).exp().sum()
                loss.backward(), optimizer.step(), optimizer.clear_grad(), rate.step()
            return float(loss), [saved(model.state_dict()), saved(optimizer.state_dict())]

        self.assertEqual(losses(3, losses(3, [])[1])[0], losses(6, [])[0])

    def test_a_captured_function_saves_once_and_loads_each_time(self):
        def exchange(x):
            paddle.save(x * 2, file)
            return paddle.load(BytesIO(PADDLES))["w"].sum() + x

        captured, counts = paddle.jit.to_static(exchange), []
        for number in range(4):
            file = BytesIO()
            self.assertEqual(captured(paddle.full([], number)), number - 0.5)
            file.seek(0)
            self.assertEqual((paddle.load(file), file.read()), (2 * number, b""))
            counts.append(_capture.counts()["translations"])
        self.assertEqual(counts[1], counts[3])

    def test_a_deep_copy_is_named_after_its_original(self):
        state = nn.Linear(1, 1).state_dict() | {"loaded": loaded(PADDLES)["w"]}
        for old, new in zip(state.values(), copy.deepcopy(state).values(), strict=True):
            self.assertTrue(new.name.startswith(old.name + "_deepcopy_"))


class OthersFiles(unittest.TestCase):
    def test_paddles_own(self):
        state = loaded(PADDLES)
        weight = state.pop("w")
        self.assertEqual((weight.name, weight.dtype), ("w_0", paddle.bfloat16))
        self.assertEqual((weight.tolist(), weight.stop_gradient), ([[1.5, -2]], True))
        self.assertEqual(repr(state), "{'LR': {'rate': np.float32(0.5)}}")

    def test_protocol_5(self):
        self.assertEqual(loaded(FIFTH).tolist(), [[1, 3], [2, 4]])

    def test_a_dense_tensor_is_read_without_evaluating_anything(self):
        data = b"\x80\x05cbuiltins\neval\n\x8c\x04data}\x8c\x04data" + FIFTH[2:-1] + b"s\x86R."
        self.assertEqual(loaded(data).tolist(), [[1, 3], [2, 4]])
        self.assertIn("`builtins.eval`", refusal(data.replace(b"data", b"1//0", 1)))

    def test_a_foreign_class_is_refused_by_name(self):
        self.assertIn("`os.getcwd`", refusal(b"\x80\x02cos\ngetcwd\n)R."))
        self.assertIn("`os.getcwd`", refusal(b"\x80\x04\x8c\x02os\x8c\x06getcwd\x93."))
        self.assertIn(".Settings`", refusal(saved({"settings": Settings()})))
        self.assertIn("`builtins.set`", refusal(saved([set])))

    def test_another_kind_of_file_is_named(self):
        for data, kind in {
            saved({"a": paddle.ones([1])}, safetensors=True): "safetensors=True",
            b"PK\3\4": "zip",
            b"version https://git-lfs": "Git LFS",
            b"<html>": "no pickle",
            b"": "empty",
        }.items():
            self.assertRaisesRegex(ValueError, kind, loaded, data)


class Damage(unittest.TestCase):
    def test_a_file_that_ends_anywhere_is_an_error(self):
        for end in range(1, len(PADDLES)):
            self.assertRaisesRegex(ValueError, "ends too soon", loaded, PADDLES[:end])

    def test_a_wrong_byte_is_harmless_or_an_error(self):
        for at in range(len(PADDLES)):
            for byte in (0, PADDLES[at] ^ 1, 0xFF):
                try:
                    loaded(PADDLES[:at] + bytes([byte]) + PADDLES[at + 1 :])
                except NotImplementedError as error:
                    self.assertTrue(_sotto.is_unsupported(error))
                except ValueError as error:
                    self.assertIn("cannot read the data as a checkpoint", str(error))

    def test_the_text_of_protocol_2_must_spell_bytes(self):
        data = saved(paddle.full([5000], 255, "uint8"), 2)
        for wrong in (b"\xc4\x80", b"\xc3\x41", b"\x41\xbf", b"\xc3\xff", b"\xc3\xc3"):
            self.assertRaisesRegex(ValueError, "spell", loaded, data.replace(b"\xc3\xbf", wrong, 1))

    def test_an_absurd_size_allocates_nothing(self):
        doubled = b"\x80\x04K\0" + b"q\0h\0\x86" * 80
        for data, reason in {
            b"\x80\x04\x8e" + b"\xff" * 8: "ends too soon",
            FIFTH.replace(b"K\x02K\x02", b"J\0\0\0\x7fK\x02"): "8 bytes for a shape",
            FIFTH.replace(b"K\x02K\x02", b"J\xff\xff\xff\xffK\x02"): "no list of sizes",
            doubled + b"q\1}h\1Ns.": "key in it is too large",
            b"\x80\x04" + b"]" * 20_000 + b"a" * 19_999 + b".": "recursion",
            saved([paddle.ones([10_000])] * 100): "64 times its own size",
        }.items():
            self.assertRaisesRegex(ValueError, reason, loaded, data)
        self.assertEqual(len(loaded(doubled + b".")), 2)

    def test_wrong_arguments(self):
        self.assertRaisesRegex(ValueError, "Layer", saved, [nn.ReLU()])
        self.assertRaisesRegex(ValueError, "protocol", saved, 1, 5)
        self.assertRaisesRegex(ValueError, "no option", saved, 1, compress=True)
        self.assertRaisesRegex(ValueError, "path of a file", paddle.save, 1, "folder/")
        self.assertRaisesRegex(ValueError, "no file", paddle.load, "/no/such/file")
        self.assertRaisesRegex(TypeError, "cannot pickle", saved, [lambda: 0])


class Safetensors(unittest.TestCase):
    HEADER = b'{"b":{"dtype":"I16","shape":[1],"data_offsets":[0,2]},'
    HEADER += b'"a":{"dtype":"U8","shape":[],"data_offsets":[2,3]}}       '
    FILE = len(HEADER).to_bytes(8, "little") + HEADER + b"\1\2\3"

    def test_the_layout_is_the_formats(self):
        state = {"a": paddle.full([], 3, "uint8"), "b": paddle.full([1], 513, "int16")}
        self.assertEqual(saved(state, safetensors=True), self.FILE)
        arrays = loaded(self.FILE, safetensors=True, return_numpy=True)
        self.assertEqual({key: it.tolist() for key, it in arrays.items()}, {"a": 3, "b": [513]})

    def test_every_tensor_keeps_its_bits(self):
        state = assortment()
        self.assertRaisesRegex(ValueError, "complex128", saved, state, safetensors=True)
        del state["complex128"]
        again = loaded(saved(state, safetensors=True), safetensors=True)
        self.assertEqual({k: facts(again[k]) for k in again}, {k: facts(state[k]) for k in state})

    def test_the_package_can_read_through_a_storage(self):
        path = os.path.join(os.getenv("TMPDIR", "/tmp"), f"sotto-{os.urandom(8).hex()}")
        paddle.save({"b": paddle.to_tensor([513, 7], "int16")}, path, safetensors=True)
        self.addCleanup(os.remove, path)
        size = os.stat(path).st_size
        stretch = paddle.MmapStorage(path, size).get_slice(paddle.uint8, size - 4, size)
        self.assertEqual(
            (stretch.tolist(), stretch.view("int16").tolist()), ([1, 2, 7, 0], [513, 7])
        )

    def test_damage_is_an_error(self):
        changes = (b"[1]", b"[9]"), (b"[2,3]", b"[1,2]"), (b"shape", b"shope"), (b"\3", b"\3\4")
        files = [self.FILE.replace(*change) for change in changes] + [PADDLES]
        for data in files + [self.FILE[:end] for end in range(len(self.FILE))]:
            self.assertRaisesRegex(ValueError, "as safetensors", loaded, data, safetensors=True)
        self.assertIn("dtype U16", refusal(self.FILE.replace(b"I16", b"U16"), safetensors=True))
