"""Promotion, conversions and subscripts. The values are PyTorch's."""

import math
import operator
import unittest

import numpy as np
import torch
from torch import tensor


class PromotionTest(unittest.TestCase):
    def test_integers_take_the_default_dtype(self):
        self.addCleanup(torch.set_default_dtype, torch.float32)
        torch.set_default_dtype(torch.float64)
        i = tensor([1, 2])
        for result in i / 2, i * 0.5, i / i, i.sqrt(), i.sigmoid(), torch.Tensor([1]):
            self.assertIs(result.dtype, torch.float64)
        self.assertEqual((np.ones(1, np.int8) / np.ones(1, np.float16)).dtype, np.float16)

    def test_a_factor_is_not_rounded_to_16_bits(self):
        small, large = tensor([1e-3]).half(), tensor([1e4]).half()
        for result in small * 1e5, 1e5 * small, small * tensor(1e5), torch.mul(small, 1e5):
            self.assertEqual((result.dtype, result.item()), (torch.half, 100.0625))
        self.assertEqual((large / 1e5).item(), 0.0999755859375)
        self.assertEqual((np.float16([3]) * 0.1).item(), 0.2998046875)  # NumPy rounds it

    def test_what_is_refused(self):
        b, i = tensor([True]), tensor([2])
        for refused in "1 - b; i - b; i.sub(b); i**-1; i @ i.float(); i // 0; i.add_(0.5)".split(
            ";"
        ):
            with self.subTest(refused):
                self.assertRaises(RuntimeError, eval(f"lambda b, i: {refused}"), b, i)

    def test_the_leaves_of_data_promote_together(self):
        for data, dtype in [
            ([np.float64(1), 2], torch.float64),
            ([np.ones(2, np.uint8)], torch.uint8),
            ([tensor(1.0), 2], torch.float32),
            ([tensor(1).int(), tensor(2.0).half()], torch.half),
        ]:
            self.assertIs(tensor(data).dtype, dtype)
        self.assertEqual(tensor([tensor([1]), tensor([2])]).tolist(), [1, 2])
        self.assertRaises(ValueError, tensor, [torch.ones(2)])
        self.assertRaises(RuntimeError, tensor, [300], dtype=torch.uint8)

    def test_each_conversion_has_its_error(self):
        pair = tensor([1, 2])
        self.assertRaises(ValueError, float, pair)
        self.assertRaises(RuntimeError, bool, pair)
        self.assertRaises(RuntimeError, pair.item)
        self.assertRaises(TypeError, pair.item, 0)
        self.assertRaises(TypeError, len, pair[0])
        self.assertRaises(TypeError, operator.index, tensor(1.0))
        self.assertRaises(ValueError, np.ones(2).item)

    def test_paddles_members_do_not_show(self):
        self.assertFalse(hasattr(tensor(1), "retain_grads") or hasattr(torch.int8, "name"))

    def test_gradients_at_corners(self):
        for function, values, expected in [
            (lambda x: x.clamp(0, 1), [0.0, 0.5, 1.0], [0, 1, 0]),
            (lambda x: x.clamp(min=tensor(0.0)), [0.0, 1.0], [0.5, 1]),
            (lambda x: x.max(0).values, [1.0, 1.0], [1, 0]),
            (torch.max, [1.0, math.nan, math.nan], [0, 0.5, 0.5]),
            (lambda x: x.maximum(tensor(0.0)), [math.nan, 0.0], [1, 0.5]),
            (abs, [0.0, math.nan], [0, 0]),
            (lambda x: x.norm() + x.norm(3) + x.std() + x.atan2(x), [0.0, 0.0], [0, 0]),
        ]:
            x = tensor(values, requires_grad=True)
            function(x).sum().backward()
            self.assertEqual(x.grad.tolist(), expected, values)


class SubscriptTest(unittest.TestCase):
    def test_shapes(self):
        x = torch.ones(2, 3, 4)
        for key, shape in [
            (False, (0, 2, 3, 4)),
            ((0, True, tensor(True)), (1, 3, 4)),
            (tensor([0, 7], dtype=torch.uint8), (1, 3, 4)),
            ([[0, 1], [1, 2]], (2, 4)),
            ([slice(None), 0], (2, 4)),
            ([np.int64(0), np.int64(1)], (2, 3, 4)),
            ((tensor(0), slice(None), [1, 2]), (3, 2)),
        ]:
            self.assertEqual(x[key].shape, shape, key)
            self.assertEqual(operator.itemgetter(key)(x).shape, shape, key)

    def test_refusals(self):
        x = tensor([1, 2])
        self.assertRaises(ValueError, lambda: x[::-1])
        self.assertRaises(IndexError, lambda: x[tensor([1.0])])
        for key, value, error in [
            ([0], tensor([1.5]), RuntimeError),
            (0, math.nan, RuntimeError),
            (slice(None), [3, 4], TypeError),
            (slice(None), np.ones(2), TypeError),
        ]:
            with self.assertRaises(error):
                x[key] = value
        x[0], x[x == 2], x[False] = tensor(7.5), tensor(8.5), 0
        self.assertEqual(x.tolist(), [7, 8])


class NumPyTest(unittest.TestCase):
    def test_memory_is_shared(self):
        array = np.zeros(3)
        x = torch.from_numpy(array)
        x += 1
        x.numpy()[0] = 2
        np.asarray(x)[1] = 3
        np.array(x)[2] = 4
        self.assertEqual((array.tolist(), x.tolist()), ([2, 3, 1], [2, 3, 1]))
        self.assertRaises(RuntimeError, np.array, torch.ones(1, requires_grad=True))

    def test_a_scalar_is_a_number_and_an_array_promotes_as_in_numpy(self):
        i, half = tensor([1, 2]), np.float32(0.5)
        for result in i * half, half * i, i.mul(half):
            self.assertEqual((result.dtype, result.tolist()), (torch.float32, [0.5, 1]))
        self.assertIs((i.float() + np.arange(2)).dtype, torch.float64)
        self.assertIs((i == np.arange(2)).dtype, torch.bool)
        self.assertEqual(np.square(i).numpy().tolist(), [1, 4])
        self.assertRaises(TypeError, lambda: np.arange(2) + i)
        self.assertRaises(TypeError, np.sum, i)

    def test_numpy_keeps_its_own_subscripts(self):
        a = np.arange(4)
        self.assertEqual(a[::-1].tolist(), [3, 2, 1, 0])
        self.assertEqual(a[np.uint8([3, 0])].tolist(), [3, 0])
        self.assertEqual(np.array([tensor([1]), tensor([2])]).shape, (2, 1))
