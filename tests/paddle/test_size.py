"""`Tensor.shape` and `Tensor.size`. The values are those that Paddle 3.3.1 gives."""

import copy
import unittest

import paddle
import sotto
from paddle.jit.sot import symbolic_translate


class SizeTest(unittest.TestCase):
    def setUp(self):
        self.x = paddle.ones([2, 3])

    def test_a_shape_equals_lists_and_tuples(self):
        shape = self.x.shape
        self.assertTrue(shape == (2, 3) and (2, 3) == shape and shape == [2, 3])  # noqa: SIM300
        self.assertFalse(shape != (2, 3) or shape == (2,) or shape == (2, 4))
        self.assertIsInstance(shape, list)
        self.assertRaises(TypeError, lambda: shape < (2, 4))
        self.assertRaises(TypeError, hash, shape)

    def test_what_is_made_from_a_shape_is_one_too(self):
        shape = self.x.shape
        made = [shape[:1], shape + (4,), (4,) + shape, [4] + shape, 2 * shape, copy.deepcopy(shape)]
        self.assertEqual({type(each) for each in made}, {paddle.Size})
        self.assertEqual(made, [[2], [2, 3, 4], [4, 2, 3], [4, 2, 3], [2, 3, 2, 3], [2, 3]])
        self.assertIs(type(shape.copy()), list)
        self.assertEqual((shape.numel(), shape[:0].numel()), (6, 1))

    def test_adding_in_place_makes_a_new_one_on_either_side(self):
        first = second = [1]
        second += self.x.shape
        third = second
        third += [4]
        self.assertEqual([first, second, third], [[1], [1, 2, 3], [1, 2, 3, 4]])

    def test_it_prints_as_in_paddle(self):
        self.assertEqual(
            f"{self.x.shape} {[self.x.shape[2:]]}", "paddle.Size([2, 3]) [paddle.Size([])]"
        )

    def test_it_is_made_of_ints(self):
        self.assertEqual(paddle.Size((1, paddle.to_tensor(2))), [1, 2])
        self.assertRaises(TypeError, paddle.Size, [1.5])

    def test_size_is_a_number_that_can_be_called(self):
        x = self.x
        self.assertEqual((x.size, x.size(), x.size(0), x.size(dim=-1)), (6, (2, 3), 2, 3))

    def test_shapes_are_captured_and_stay_symbolic(self):
        def halves(x):
            shape = x.shape[:-1] + (2, x.size(-1) // 2)
            return x.reshape(shape) * shape.numel() * (x.shape[1:] == (4,)), shape

        captured = symbolic_translate(halves)
        with sotto.no_breaks(), sotto.max_translations(2):
            results = [captured(paddle.ones([rows, 4])) for rows in range(2, 7)]
        sotto.assert_same(results, [halves(paddle.ones([rows, 4])) for rows in range(2, 7)])
        self.assertIs(type(results[-1][1]), paddle.Size)

    def test_a_shape_from_outside_is_guarded_and_written(self):
        def grow(x, shape):
            shape.append(x.shape[0])
            return x * shape[0]

        captured = symbolic_translate(grow)
        for first in (3, 3, 4):
            shape = paddle.Size([first])
            self.assertEqual((captured(self.x, shape).max().item(), shape), (first, [first, 2]))


class Reshaping(unittest.TestCase):
    def test_a_size_that_varies_may_be_zero_beside_an_unknown_one(self):
        @paddle.jit.to_static
        def reshaped(x, n):
            try:
                return x.reshape([-1, n]).shape
            except ValueError:
                return None

        shapes = [reshaped(paddle.ones([0]), n) for n in (2, 3, 0)]
        self.assertEqual(shapes, [[0, 2], [0, 3], [1, 0]])
