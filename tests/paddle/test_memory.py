"""Strides, and tensors that come to stand for other elements."""

import os
import tempfile
import unittest

import numpy as np
import paddle
import sotto
from paddle.jit.sot import symbolic_translate


def matrix():
    return paddle.arange(6.0).reshape([2, 3])


class MemoryTest(unittest.TestCase):
    def test_strides_count_elements_and_the_offset_bytes(self):
        x = matrix()
        self.assertEqual([x.strides, x.T.stride(), x[:, None].strides], [[3, 1], [1, 3], [3, 3, 1]])
        self.assertEqual((x[1:, 1:].offset, x[:, ::-1].stride(-1)), (16, -1))
        self.assertEqual(x.astype("complex64").strides, [3, 1])

    def test_a_captured_call_sees_the_strides_of_its_argument(self):
        strides = symbolic_translate(lambda x: (x.strides, x.offset))
        x = paddle.ones([3, 2, 2])
        got = [strides(each) for each in (x[0], x[0].T, x[1])]
        self.assertEqual(got, [([2, 1], 0), ([1, 2], 0), ([2, 1], 16)])

    def test_data_ptr_tells_tensors_apart_and_outlasts_a_captured_write(self):
        x = matrix()
        before = x.data_ptr()
        symbolic_translate(lambda x: x.exp_())(x)
        self.assertEqual((x.T.data_ptr(), x[1].data_ptr()), (before, before + 12))
        self.assertNotEqual(x.clone().data_ptr(), before)

    def test_set_shares_elements_and_resize_keeps_the_first(self):
        source, x = matrix(), paddle.ones([1])
        x.set_(source, [2], [2], 4).zero_()
        self.assertEqual(source.tolist(), [[0, 0, 2], [0, 4, 5]])
        self.assertEqual(matrix().resize_([2, 2]).tolist(), [[0, 1], [2, 3]])
        self.assertEqual(matrix().resize_([7]).tolist(), [0, 1, 2, 3, 4, 5, 0])
        self.assertRaisesRegex(ValueError, "leaf", matrix().requires_grad_().set_, source)

    def test_a_split_at_indices_gives_views_and_one_into_parts_copies(self):
        x = matrix()
        x.hsplit(3)[0].zero_()
        x.hsplit([2])[1].zero_()
        self.assertEqual(x.tolist(), [[0, 1, 0], [3, 4, 0]])

    def test_a_change_of_dtype_in_place_leaves_views_alone(self):
        x = matrix()
        row = x[0]
        self.assertIs(x.less_than_(paddle.to_tensor(2.0)), x)
        self.assertEqual((x.dtype, x.sum().item(), row.tolist()), (paddle.bool, 2, [0, 1, 2]))

    def test_a_captured_call_changes_the_dtype_of_its_argument(self):
        cast = symbolic_translate(lambda x: x.cast_("int32") + 1)
        for _ in range(2):
            x = matrix()
            sotto.assert_same(cast(x), x + 1)
            self.assertIs(x.dtype, paddle.int32)

    def test_cast_in_place_passes_the_gradient(self):
        x = matrix().requires_grad_()
        (x * 2).cast_("float64").sum().backward()
        self.assertEqual(x.grad.sum().item(), 12)
        self.assertRaisesRegex(ValueError, "leaf", x.cast_, "float64")

    def test_where_in_place_writes_to_its_first_branch_and_passes_gradients(self):
        x = matrix().requires_grad_()
        y = x * 1
        self.assertIs(paddle.where_(x > 3, y, x * 2), y)
        y.sum().backward()
        self.assertEqual((y[1].tolist(), x.grad[1].tolist()), ([6, 4, 5], [2, 1, 1]))

    def test_dlpack_shares_and_from_numpy_copies(self):
        x, array = matrix(), np.ones(2)
        capsule = paddle.to_dlpack(x)
        paddle.from_dlpack(capsule).zero_()
        self.assertEqual(x.sum().item(), 0)
        self.assertRaisesRegex(ValueError, "used", paddle.from_dlpack, capsule)
        paddle.from_numpy(array).zero_()
        paddle.from_dlpack(array, copy=True).zero_()
        paddle.from_dlpack(array)[0] = 5
        self.assertEqual(array.tolist(), [5, 1])

    def test_a_slice_of_a_mapped_file_starts_in_bytes(self):
        with tempfile.TemporaryDirectory() as folder:
            with open(path := os.path.join(folder, "elements"), "wb") as file:
                file.write(matrix().numpy().tobytes())
            self.assertEqual(
                paddle.MmapStorage(path, 24).get_slice("float32", 8, 10).tolist(), [2, 3]
            )

    def test_the_inner_tensor_writes_through(self):
        weight = paddle.nn.Linear(1, 2).weight
        weight.value().get_tensor().set(np.array([[1, 2]], "float32"), paddle.CPUPlace())
        self.assertEqual(weight.tolist(), [[1, 2]])

    def test_reconstruct_takes_the_elements_and_the_flag(self):
        x = paddle.ones([1], requires_grad=True)
        x.reconstruct_from_(matrix())
        sotto.assert_same(x, matrix())
        self.assertTrue(x.stop_gradient)
