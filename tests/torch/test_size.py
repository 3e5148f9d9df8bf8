"""`torch.Size`, and the errors that the dialect gives. The values are PyTorch's."""

import copy
import pickle
import unittest

import numpy as np
import sotto
import torch


class SizeTest(unittest.TestCase):
    def test_a_shape_is_a_tuple_whose_parts_are_sizes(self):
        shape = torch.ones(2, 3, 4).shape
        self.assertIsInstance(shape, tuple)
        self.assertEqual(shape, (2, 3, 4))
        self.assertNotEqual(shape, [2, 3, 4])
        self.assertEqual(hash(shape), hash((2, 3, 4)))
        parts = [shape[1:], shape + (5,), (5,) + shape, shape[:1] * 2, copy.deepcopy(shape)]
        parts.append(pickle.loads(pickle.dumps(shape)))
        self.assertEqual({type(part) for part in parts}, {torch.Size})
        self.assertEqual(repr(parts[2]), "torch.Size([5, 2, 3, 4])")
        self.assertEqual((shape.numel(), shape[:0].numel()), (24, 1))

    def test_a_size_holds_only_ints(self):
        self.assertEqual(torch.Size([np.int64(2), torch.tensor(3)]), (2, 3))
        self.assertRaises(TypeError, torch.Size, [1.5])
        self.assertRaises(TypeError, lambda: torch.Size([1]) + [2])

    def test_a_shape_stays_symbolic_and_serves_as_a_key(self):
        table = {(2, 3): 10, (5, 3): 20}

        @torch.compile
        def grown(x):
            return torch.ones(x.shape[:-1] + (2,)), x.shape

        with sotto.no_breaks():
            for rows in (2, 5, 7):
                made, shape = grown(torch.ones(rows, 3))
                self.assertEqual((made.shape, shape), ((rows, 2), (rows, 3)))
                self.assertIs(type(shape), torch.Size)
            look_up = torch.compile(lambda x: table[x.shape])
            self.assertEqual([look_up(torch.ones(n, 3)) for n in (2, 5)], [10, 20])

    def test_a_misfit_is_a_runtime_error_but_not_in_numpy(self):
        self.assertRaises(RuntimeError, lambda: torch.ones(2) + torch.ones(3))
        self.assertRaises(ValueError, lambda: np.ones(2) + np.ones(3))
