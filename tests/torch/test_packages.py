"""What packages ask of PyTorch besides tensors. The values are PyTorch's."""

import collections
import logging
import unittest
import warnings

import _sotto
import numpy as np
import torch
from torch.utils import _pytree as pytree

Point = collections.namedtuple("Point", "x y")


class PackagesTest(unittest.TestCase):
    def assert_gap(self, name, function, *args):
        try:
            function(*args)
        except NotImplementedError as error:
            _sotto.expect(error)
            return self.assertIn(name, str(error))
        self.fail(f"{name} is no gap")

    def test_a_submodule_that_its_package_deletes_can_be_imported_from_it(self):
        from torch.optim import adam

        self.assertIs(adam.Adam, torch.optim.Adam)

    def test_a_real_path_leads_to_our_object_and_the_rest_is_a_gap(self):
        from torch.nn.modules.linear import Linear

        self.assertIs(Linear, torch.nn.Linear)
        self.assert_gap("torch.export.export", torch.export.export, abs, ())
        self.assert_gap("cudnn.flags", torch.backends.cudnn.flags)
        self.assertRaisesRegex(AttributeError, "Did you mean: 'zeros'", lambda: torch.zeross)

    def test_marks_leave_a_function_as_it_is(self):
        marks = torch.jit.ignore, torch.jit.ignore(drop=True), torch.jit.unused, torch.fx.wrap
        for mark in marks:
            self.assertEqual(mark(lambda x: x + 1)(1), 2)

    def test_an_op_may_be_declared_but_not_called(self):
        op = torch.library.custom_op("mine::twice", mutates_args=())(lambda x: 2 * x)
        op.register_fake(torch.empty_like)
        self.assert_gap("mine::twice", op, torch.ones(1))
        self.assert_gap("torch.ops.aten.add", torch.ops.aten.add, 1, 2)
        with self.assertWarns(RuntimeWarning):
            self.assertRaises(OSError, torch.ops.load_library, "ops.so")

    def test_a_nest_is_taken_apart_and_put_together(self):
        nest = {"b": [1, Point(2, None)], "a": (3,)}
        leaves, spec = pytree.tree_flatten(nest)
        self.assertEqual(leaves, [1, 2, None, 3])
        self.assertEqual(pytree.tree_unflatten("wxyz", spec), {"b": ["w", ("x", "y")], "a": ("z",)})
        self.assertIs(type(pytree.tree_map_only(int, str, nest)["b"][1]), Point)
        paired = pytree.tree_map(lambda *both: both, {"a": 1, "b": 2}, {"b": [3], "a": 4})
        self.assertEqual(paired, {"a": (1, 4), "b": (2, [3])})
        self.assertRaises(ValueError, pytree.tree_map, max, [1], [1, 2])

    def test_a_buffer_is_taken_only_if_nothing_could_see_the_copy(self):
        data = bytes([9, 1, 0, 2, 0])
        made = torch.frombuffer(bytearray(data), dtype=torch.int16, offset=1)
        self.assertEqual(made.tolist(), [1, 2])
        self.assertRaises(ValueError, torch.frombuffer, data, dtype=torch.int16)
        held = bytearray(data)
        self.assert_gap("in use", lambda: torch.frombuffer(held, dtype=torch.uint8))

    def test_an_array_describes_itself_to_pillow(self):
        told = torch.ones(2, 3).T.numpy().__array_interface__
        self.assertEqual(
            (told["shape"], told["strides"], told["typestr"]), ((3, 2), (4, 12), "<f4")
        )
        self.assertIsNone(torch.ones(2, 3).numpy().__array_interface__["strides"])
        self.assert_gap("address", lambda: told["data"][0] + 1)

    def test_numpy_hands_some_functions_to_the_tensor(self):
        x = torch.arange(6.0).reshape(1, 2, 3)
        results = np.squeeze(x), np.reshape(x, (3, 2)), np.transpose(x), np.take(x, [0])
        self.assertEqual({type(each) for each in results}, {torch.Tensor})
        self.assertEqual([each.shape for each in results], [(2, 3), (3, 2), (3, 2, 1), (1,)])
        self.assertIs(type(np.squeeze(x.numpy())), np.ndarray)
        self.assert_gap("numpy.nonzero of a tensor", np.nonzero, x)

    def test_the_limits_of_a_dtype_that_no_tensor_has(self):
        self.assertEqual(torch.finfo(torch.float8_e4m3fn).max, 448)

    def test_warnings_can_be_logged(self):
        logging.captureWarnings(True)
        with self.assertLogs("py.warnings") as logs:
            warnings.warn("careful", stacklevel=1)
        logging.captureWarnings(False)
        self.assertIn("UserWarning: careful", logs.output[0])
