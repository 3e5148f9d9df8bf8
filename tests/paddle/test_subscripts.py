import itertools
import unittest

import paddle
from paddle import to_tensor


def counting(*shape):
    return paddle.arange(paddle.ones(shape).size).reshape(shape)


class ReadTest(unittest.TestCase):
    def test_slices_agree_with_those_of_a_list(self):
        x, items = counting(4), list(range(4))
        bounds = [None, -(2**70), -5, -4, -1, 0, 2, 4, 5, 2**70]
        for key in itertools.product(bounds, bounds, [None, 2, -1, -3, 2**70, -(2**63)]):
            self.assertEqual(x[slice(*key)].tolist(), items[slice(*key)], key)

    def test_integers_new_axes_and_ellipses_give_views(self):
        x = counting(2, 3)
        column = x[None, ..., -1]
        x.scale_(bias=10)
        self.assertEqual(column.tolist(), [[12, 15]])

    def test_adjacent_index_tensors_keep_their_place_and_others_come_first(self):
        x = counting(2, 3, 2)
        self.assertEqual(x[:, [0, 2], [1, -2]].tolist(), [[1, 4], [7, 10]])
        self.assertEqual(x[[0, 1], :, [1, 0]].tolist(), [[1, 3, 5], [6, 8, 10]])

    def test_a_mask_picks_in_row_major_order(self):
        x = counting(2, 3)
        self.assertEqual(x[x % 2 == 1].tolist(), [1, 3, 5])

    def test_each_index_is_checked_against_its_own_axis(self):
        x = counting(2, 3)
        for key, message in [
            (2, "index 2 .* size 2"),
            ((0, -4), "index -4 .* size 3"),
            (([0], [4]), "index 4 .* size 3"),
            ((0, 0, 0), "too many"),
            ((..., ...), "one ellipsis"),
            (to_tensor([True]), r"mask of shape \[1\]"),
        ]:
            with self.subTest(key=key), self.assertRaisesRegex(IndexError, message):
                x[key]


class WriteTest(unittest.TestCase):
    def test_values_are_cast_and_broadcast(self):
        x = counting(2, 3)
        x[:, ::2] = to_tensor([[7.9], [8.1]])
        self.assertEqual(x.tolist(), [[7, 1, 7], [8, 4, 8]])

    def test_index_tensors_and_masks_write_in_place(self):
        x = counting(2, 3)
        row = x[1]
        x[[1, 0], [0, 2]] = to_tensor([30, 20])
        x[x == 4] = -1
        x[x == 5] = to_tensor([50])
        self.assertEqual(x[0].tolist(), [0, 1, 20])
        self.assertEqual(row.tolist(), [30, -1, 50])

    def test_a_bad_index_writes_nothing(self):
        x = counting(2)
        with self.assertRaises(IndexError):
            x[[0, 2]] = 9
        self.assertEqual(x.tolist(), [0, 1])
