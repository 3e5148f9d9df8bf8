"""The less common functions. The expected values are those that Paddle 3.3.1 gives."""

import math
import unittest

import paddle
from paddle import to_tensor


def plain(result):
    if isinstance(result, (list, tuple)):
        return [plain(part) for part in result]
    return result.tolist()


class CompositeTest(unittest.TestCase):
    def setUp(self):
        self.x = to_tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
        self.ids = to_tensor([3, 1, 3, 2, 1])

    def check(self, result, expected):
        self.assertEqual(plain(result), expected)

    def check_close(self, result, expected):
        self.assertTrue(paddle.allclose(result, to_tensor(expected), 1e-5, 1e-6), result)

    def test_einsum_contracts_transposes_and_takes_diagonals(self):
        self.check(paddle.einsum("ij,kj->ik", self.x, self.x), [[14, 32], [32, 77]])
        self.check(paddle.einsum("ji", self.x), [[1, 4], [2, 5], [3, 6]])
        self.check(paddle.einsum("ii", self.x[:, :2]), 6)
        self.check(paddle.einsum("...j,...j->...", self.x, self.x[0]), [14, 32])
        self.check(paddle.tensordot(self.x, self.x), 91)

    def test_unique_sorts_and_counts(self):
        expected = [[1, 2, 3], [1, 3, 0], [2, 0, 2, 1, 0], [2, 1, 2]]
        self.check(paddle.unique(self.ids, True, True, True), expected)
        self.check(paddle.unique(to_tensor([[2, 1], [0, 5], [2, 1]]), axis=0), [[0, 5], [2, 1]])
        self.check(paddle.unique_consecutive(to_tensor([1, 1, 2, 1])), [1, 2, 1])
        self.check(paddle.bincount(self.ids), [0, 2, 1, 2])
        self.check(paddle.histogram(self.x, 2), [3, 3])

    def test_searching_takes_either_side_of_a_tie(self):
        ladder = to_tensor([1, 2, 2, 4, 9])
        self.check(paddle.searchsorted(ladder, to_tensor([0, 2, 10])), [0, 1, 5])
        self.check(paddle.searchsorted(ladder, to_tensor([0, 2, 9]), right=True), [0, 3, 5])
        self.check(paddle.isin(self.ids, ladder), [False, True, False, True, True])

    def test_order_statistics(self):
        self.check(paddle.cummax(self.ids), [[3] * 5, [0, 0, 2, 2, 2]])
        self.check(paddle.kthvalue(self.ids, 3), [2, 3])
        self.check(paddle.median(self.ids[:4]), 2.5)
        self.check(paddle.quantile(self.x, [0.25, 1], 1), [[1.5, 4.5], [3, 6]])
        self.assertTrue(paddle.median(to_tensor([1, math.nan, 2])).isnan())

    def test_diagonals_and_windows(self):
        self.check(self.x.diagonal(1), [2, 6])
        self.check(paddle.diag(to_tensor([7]), -1, 9), [[9, 9], [7, 9]])
        self.check(self.ids.unfold(0, 2, 3), [[3, 1], [2, 1]])
        self.check(self.x.rot90(), [[3, 6], [2, 5], [1, 4]])

    def test_values_sent_to_one_place_add_up(self):
        rows = to_tensor([1, 1])
        self.check(paddle.index_add(self.x, rows, 0, self.x), [[1, 2, 3], [9, 12, 15]])
        self.check(paddle.scatter(self.x, rows, self.x, False), [[1, 2, 3], [5, 7, 9]])
        self.check(paddle.scatter_nd(rows[:, None], self.x[0, :2], [3]), [0, 3, 0])

    def test_elimination_pivots_past_a_zero(self):
        matrix = to_tensor([[0.0, 2.0], [4.0, 1.0]])
        self.check(paddle.inverse(matrix), [[-0.125, 0.25], [0.5, 0]])
        self.check_close(paddle.linalg.det(matrix), -8.0)
        self.check(paddle.linalg.solve(matrix, to_tensor([2.0, 5.0])), [1, 1])

    def test_a_norm_has_no_gradient_at_zero(self):
        x = to_tensor([[3.0, 4.0], [0.0, 0.0]], stop_gradient=False)
        self.check(x.norm(axis=1), [5, 0])
        self.check_close(paddle.grad(x.norm(axis=1), x)[0], [[0.6, 0.8], [0, 0]])

    def test_each_largest_element_gets_the_gradient_of_the_infinity_norm(self):
        x = to_tensor([2.0, -2.0, 1.0], stop_gradient=False)
        self.check([x.norm(math.inf), paddle.grad(x.norm(math.inf), x)[0]], [2, [1, -1, 0]])

    def test_item_takes_a_flat_index_or_one_for_each_axis(self):
        self.assertEqual((self.x.item(4), self.x.item(1, 2)), (5, 6))

    def test_the_constructor_makes_floats_of_a_list(self):
        self.assertEqual(paddle.Tensor([1, 2]).dtype, paddle.float32)

    def test_functions_hold_up_at_their_edges(self):
        self.check_close(paddle.asinh(to_tensor([-1e30, 1e-20])), [-69.7707, 1e-20])
        self.check_close(paddle.erfinv(to_tensor([-1, 0, 0.999])), [-math.inf, 0, 2.326756])
        self.check(paddle.signbit(to_tensor([-0.0, 0.0])), [True, False])
        self.check(to_tensor([-7, 7]) >> 1, [-4, 3])
        self.assertEqual((paddle.finfo("float16").max, paddle.iinfo("int8").min), (65504, -128))

    def test_sizes_may_come_one_by_one(self):
        self.assertEqual(paddle.zeros(2, 3).shape, [2, 3])
        self.assertEqual(paddle.ones([2], "int32").dtype, paddle.int32)
        self.assertEqual(self.x.expand(4, -1, 3).shape, [4, 2, 3])
        self.assertEqual(self.x.view(3, -1).repeat(2, 1).shape, [6, 2])

    def test_assigning_to_a_parameter_leaves_it_one(self):
        weight = to_tensor([0.0, 0.0, 0.0], stop_gradient=False)
        paddle.assign(self.x[0], weight)
        self.check(weight, [1, 2, 3])
        self.assertTrue(weight.is_leaf and not weight.stop_gradient)

    def test_multinomial_follows_its_weights(self):
        paddle.seed(3)
        drawn = paddle.multinomial(to_tensor([1.0, 0.0, 3.0]), 4000, replacement=True)
        self.assertEqual(set(drawn.tolist()), {0, 2})
        self.assertAlmostEqual((drawn == 2).sum().item() / 4000, 0.75, delta=0.03)
        self.assertEqual(set(paddle.multinomial(to_tensor([1.0, 0.0, 3.0]), 2).tolist()), {0, 2})
