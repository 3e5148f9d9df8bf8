"""What `sotto.profile` counts. Its times are not tested."""

import unittest

import paddle
import sotto


def kernels_of(function, *arguments, calls=1):
    captured = paddle.jit.to_static(function)
    with sotto.profile() as kernels:
        for _ in range(calls):
            captured(*arguments)
    return kernels


class Profile(unittest.TestCase):
    def test_a_product_counts_its_multiply_adds(self):
        (kernel,) = kernels_of(paddle.matmul, paddle.ones([2, 3]), paddle.ones([3, 5]), calls=3)
        self.assertEqual(kernel[3:4] + kernel[6:], (3, 4 * (6 + 15 + 10), 2 * 2 * 3 * 5))
        self.assertEqual(kernel.name, "matmul")
        self.assertLessEqual(kernel.best, kernel.seconds)

    def test_only_the_elements_that_are_read_count(self):
        (kernel,) = kernels_of(lambda x: x[:, :1] + x[:1], paddle.ones([10, 10]))
        self.assertEqual((kernel.bytes, kernel.flops), (4 * (10 + 10 + 100), 100))

    def test_fusion_changes_no_count_of_operations(self):
        kernels = kernels_of(lambda x: (x * x).exp().sum(), paddle.ones([64]))
        self.assertEqual("+".join(kernel.name for kernel in kernels), "mul+exp+sum")
        self.assertEqual(sum(kernel.flops for kernel in kernels), 3 * 64)
        self.assertEqual(kernels[0].file, __file__)

    def test_eager_ops_are_not_kernels_of_a_graph(self):
        with sotto.profile() as kernels:
            paddle.ones([4]).exp()
        self.assertEqual(kernels, [])

    def test_profiles_do_not_nest(self):
        with sotto.profile():
            self.assertRaises(RuntimeError, sotto.profile().__enter__)
