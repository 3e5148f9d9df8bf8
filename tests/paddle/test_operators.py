import math
import unittest

import paddle
from paddle import to_tensor


class PromotionTest(unittest.TestCase):
    def test_a_number_takes_the_dtype_of_the_tensor_unless_it_is_of_a_higher_kind(self):
        for dtype, number, result in [
            ("int8", 2, "int8"),
            ("bool", 2, "int64"),
            ("bool", True, "bool"),
            ("int64", 2.5, "float32"),
            ("float16", 2.5, "float16"),
            ("float64", 2, "float64"),
        ]:
            with self.subTest(dtype=dtype, number=number):
                x = paddle.ones([2], dtype)
                self.assertIs((x + number).dtype, getattr(paddle, result))
                self.assertIs((number * x).dtype, getattr(paddle, result))

    def test_tensors_of_different_kinds_do_not_mix(self):
        with self.assertRaisesRegex(TypeError, "float32 and int64"):
            paddle.ones([2]) + paddle.ones([2], "int64")

    def test_to_tensor_infers_the_dtype(self):
        self.assertIs(to_tensor([True, 2]).dtype, paddle.int64)
        self.assertIs(to_tensor([1, 2.5]).dtype, paddle.float32)
        self.assertIs(to_tensor([[True], [False]]).dtype, paddle.bool)
        self.assertEqual(to_tensor([to_tensor([1, 2]), (3, 4)]).tolist(), [[1, 2], [3, 4]])

    def test_the_default_dtype_can_change(self):
        self.addCleanup(paddle.set_default_dtype, "float32")
        paddle.set_default_dtype(paddle.float64)
        self.assertEqual(to_tensor(0.1).item(), 0.1)
        self.assertIs(paddle.nn.Linear(1, 1).weight.dtype, paddle.float64)


class OperatorTest(unittest.TestCase):
    def test_arithmetic_takes_a_number_on_either_side(self):
        x = to_tensor([-7, 2])
        self.assertEqual((x // 2).tolist(), [-4, 1])
        self.assertEqual((x % 3).tolist(), [2, 2])
        self.assertEqual((x / 2).tolist(), [-3.5, 1.0])
        self.assertEqual((1 - x).tolist(), [8, -1])
        self.assertEqual((2 ** abs(x)).tolist(), [128, 4])
        self.assertEqual((0 < x).tolist(), [False, True])

    def test_augmented_assignment_makes_a_new_tensor(self):
        x = y = paddle.zeros([1])
        y += 1
        self.assertEqual((x.item(), y.item()), (0, 1))

    def test_one_element_converts_to_a_number(self):
        x = to_tensor([1.5])
        self.assertEqual((int(x), float(x), bool(x)), (1, 1.5, True))
        self.assertEqual((math.ceil(x), math.floor(x)), (2, 1))
        self.assertEqual(chr(to_tensor(65)), "A")
        with self.assertRaisesRegex(AssertionError, r"\[2\]"):
            bool(paddle.ones([2]))

    def test_iteration_goes_by_rows(self):
        self.assertEqual(sum(to_tensor([[1, 2], [3, 4]])).tolist(), [4, 6])

    def test_repr_is_laid_out_as_in_paddle(self):
        self.assertEqual(
            repr(to_tensor([[0.5, -2.0], [3.0, 10.25]])),
            "Tensor(shape=[2, 2], dtype=float32, place=Place(cpu), stop_gradient=True,\n"
            "       [[ 0.50000000, -2.        ],\n"
            "        [ 3.        , 10.25000000]])",
        )
        self.assertIn("[0   , 1   , 2   , ..., 1997, 1998, 1999]", repr(paddle.arange(2000)))


class RefusalTest(unittest.TestCase):
    def test_bad_data_is_refused(self):
        endless = []
        endless.append(endless)
        for data in ([[1], [1, 2]], [1, [2]], [[], 1], [[1], 2], endless):
            self.assertRaises(ValueError, to_tensor, data)
        self.assertRaises(TypeError, to_tensor, ["1"])
        self.assertRaises(OverflowError, to_tensor, [2**64])

    def test_impossible_shapes_are_refused(self):
        self.assertRaises(MemoryError, paddle.zeros, [2**40, 2**40])
        self.assertRaises(MemoryError, paddle.zeros([2**40, 0]).tolist)
        self.assertRaisesRegex(ValueError, "at most 9 axes", paddle.zeros, [1] * 10)
