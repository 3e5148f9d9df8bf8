"""Between tensors and NumPy's arrays."""

import unittest

import numpy as np
import paddle


class Conversion(unittest.TestCase):
    def test_each_direction_copies(self):
        array = np.arange(3.0)
        tensor = paddle.to_tensor(array)
        back = tensor.numpy()
        array[0], tensor[1], back[2] = 7, 8, 9
        self.assertEqual(
            [x.tolist() for x in (array, tensor, back)], [[7, 1, 2], [0, 8, 2], [0, 1, 9]]
        )

    def test_an_array_keeps_its_dtype_unless_it_is_in_a_list(self):
        for data, dtype in [
            (np.ones(2), paddle.float64),
            (np.float64(1), paddle.float64),
            (np.int32(1), paddle.int32),
            ([np.ones(2), np.ones(2)], paddle.float32),
            ([np.ones(2, "int32")], paddle.int64),
        ]:
            self.assertEqual(paddle.to_tensor(data).dtype, dtype)

    def test_numpy_takes_tensors(self):
        tensor = paddle.to_tensor([1.0, 2.0], stop_gradient=False) * 2
        self.assertEqual(repr(np.array(tensor)), "array([2., 4.], dtype=float32)")
        np.testing.assert_allclose(tensor, [2, 4])

    def test_other_objects_give_an_array_or_are_sequences(self):
        class Wrapper:
            def __array__(self):
                return np.ones(2, "int16")

        class Pair:
            def __len__(self):
                return 2

            def __getitem__(self, place):
                return (0.5, 2)[place]

        self.assertEqual(paddle.to_tensor(Wrapper()).dtype, paddle.int16)
        self.assertEqual(paddle.to_tensor([Pair(), Wrapper()]).tolist(), [[0.5, 2], [1, 1]])
        for other in "ab", {0: 1}, object():
            self.assertRaises(TypeError, paddle.to_tensor, other)

    def test_paddle_takes_numpy_dtypes(self):
        self.assertEqual(paddle.zeros([1], np.int32).dtype, paddle.int32)
        self.assertEqual(paddle.ones([1]).astype(np.dtype("float64")).dtype, paddle.float64)


class Mixing(unittest.TestCase):
    def test_an_operator_gives_a_tensor(self):
        tensor, array = paddle.to_tensor([1.0, 2.0]), np.array([3, 5], "float32")
        for result, values in (tensor - array, [-2, -3]), (array - tensor, [2, 3]):
            self.assertIsInstance(result, paddle.Tensor)
            self.assertEqual(result.tolist(), values)
        self.assertEqual((np.int64(2) * tensor).dtype, paddle.float32)

    def test_arrays_index_and_fill_tensors(self):
        tensor = paddle.arange(4)
        self.assertEqual(tensor[np.array([3, 0])].tolist(), [3, 0])
        self.assertEqual(tensor[np.int64(2)].item(), 2)
        tensor[:2] = np.array([8, 9])
        self.assertEqual(tensor.tolist(), [8, 9, 2, 3])
