"""The rarer ways to combine, count and lay out elements. The values are Paddle 3.3.1's."""

import math
import unittest

import paddle

NAN = math.nan
NAMES = {
    "paddle": paddle,
    "t": paddle.to_tensor,
    "x": paddle.arange(6.0).reshape([2, 3]),
    "v": paddle.to_tensor([2.0, 5.0, 7.0]),
    "n": paddle.to_tensor([[NAN, NAN, NAN], [3, NAN, 1]]),
    "at": paddle.to_tensor([0, 0, 1]),
}

VALUES = {
    "v.put_along_axis(at, v, 0, 'mul')": [20, 35, 7],
    "v.put_along_axis(at, v, 0, 'mul', False)": [10, 7, 7],
    "v.put_along_axis(at, v - 1, 0, 'amax')": [4, 6, 7],
    "v.put_along_axis(at, v + 1, 0, 'amin')": [2, 5, 7],
    "v.scatter_reduce(0, at, v + 1, 'amin', include_self=False)": [3, 8, 7],
    "x.put_along_axis(at[:, None], 1.0, 0, 'add')": [[2, 1, 2], [4, 4, 5]],
    "x.put_along_axis(at[:2, None], 1.0, 0, 'add')": [[2, 3, 4], [3, 4, 5]],
    "x.index_add(at, 0, paddle.ones([3, 3]))": [[2, 3, 4], [4, 5, 6]],
    "x.select_scatter(v, 0, -1)": [[0, 1, 2], [2, 5, 7]],
    "x.slice_scatter(v[:2], [1], [0], [3], [2])": [[2, 1, 5], [2, 4, 5]],
    "x.diagonal_scatter(v[1:], 1)": [[0, 5, 2], [3, 4, 7]],
    "paddle.zeros([5, 2]).fill_diagonal_(1, wrap=True).sum(1)": [1, 1, 0, 1, 1],
    "paddle.zeros([2, 2, 2]).fill_diagonal_(1).flatten()": [1, 0, 0, 0, 0, 0, 0, 1],
    "paddle.multiplex([x, -x], at[1:, None])": [[0, 1, 2], [-3, -4, -5]],
    "t([[1], [9]]).shard_index(10, 3, 2)": [[-1], [1]],
    "t([[1, 1, 2, 2, 0], [3, 1, 3, 1, 3]]).mode()": [[1, 3], [1, 4]],
    "n.nanmedian(1)": [NAN, 2],
    "n.nanmedian(1, mode='min')": [[NAN, 1], [-1, 2]],
    "n.nanquantile([0.25, 1], 1)": [[NAN, 1.5], [NAN, 3]],
    "x.trapezoid(v)": [4.5, 19.5],
    "x.cumulative_trapezoid(dx=2)": [[1, 4], [7, 16]],
    "x.renorm(1, 0, 6)": [[0, 1, 2], [1.5, 2, 2.5]],
    "x.reduce_as(x[:, :1])": [[3], [12]],
    "v.histogram_bin_edges(2)": [2, 4.5, 7],
    "x.T.histogramdd([2, 1], [0, 2, 3, 4.5], weights=v)[0]": [[2], [5]],
    "x.hsplit([1])": [[[0], [3]], [[1, 2], [4, 5]]],
    "v.split_with_sizes([1, 2])": [[2], [5, 7]],
    "paddle.crop(x, [-1, 2], [1, 1])": [[4, 5]],
    "paddle.block_diag([v[:2], v[2]])": [[2, 5, 0], [0, 0, 7]],
    "paddle.cartesian_prod([v[:2], v[1:]])": [[2, 5], [2, 7], [5, 5], [5, 7]],
    "v.combinations()": [[2, 5], [2, 7], [5, 7]],
    "v[:2].combinations(3, True)": [[2, 2, 2], [2, 2, 5], [2, 5, 5], [5, 5, 5]],
    "v.vander()": [[4, 2, 1], [25, 5, 1], [49, 7, 1]],
    "t([2j, 1 + 1j]).vander(4)": [[-8j, -4, 2j, 1], [-2 + 2j, 2j, 1 + 1j, 1]],
    "paddle.pdist(v[:, None])": [3, 5, 2],
    "paddle.vecdot(x, v)": [19, 61],
    "paddle.range(3, 1, -1)": [3, 2, 1],
    "paddle.hann_window(4)": [0, 0.5, 1, 0.5],
    "paddle.LongTensor([1.5])": [1],
}


def plain(value):
    value = value.tolist() if isinstance(value, paddle.Tensor) else value
    if isinstance(value, (list, tuple)):
        return [plain(each) for each in value]
    return value if value == value else "nan"


class RearrangingTest(unittest.TestCase):
    def test_values(self):
        for expression, wanted in VALUES.items():
            with self.subTest(expression):
                self.assertEqual(plain(eval(expression, NAMES)), plain(wanted))

    def gradients(self, old, values, *options):
        old, values = [paddle.to_tensor(each, stop_gradient=False) for each in (old, values)]
        old.put_along_axis(NAMES["at"], values, 0, *options).sum().backward()
        return old.grad.tolist(), values.grad.tolist()

    def test_equal_winners_of_a_scatter_share_the_gradient(self):
        old, values = [2.0, 5.0, 1.0], [2.0, 1.0, 3.0]
        self.assertEqual(self.gradients(old, values, "amax"), ([0.5, 1, 1], [0.5, 0, 0]))
        self.assertEqual(self.gradients(old, old, "amin", False), ([0, 0, 1], [1, 0, 1]))

    def test_a_scattered_product_has_a_gradient_at_zero(self):
        got = self.gradients([2.0, 0.0, 7.0], [0.0, 4.0, 3.0], "mul")
        self.assertEqual(got, ([0, 3, 1], [8, 0, 0]))
