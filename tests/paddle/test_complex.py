"""Complex tensors, checked against Python's complex numbers."""

import copy
import math
import unittest

import paddle
from refusals import refusal

VALUES = [1 + 2j, -3.5 + 0.25j, -0.5 - 1j, 0.75j]


def tensor(values=VALUES, **options):
    return paddle.to_tensor(values, "complex128", **options)


class ComplexCase(unittest.TestCase):
    def assert_near(self, actual, expected, tolerance=1e-12):
        for a, b in zip(actual.flatten().tolist(), expected, strict=True):
            self.assertLess(abs(a - b), tolerance)


class Values(ComplexCase):
    def test_it_is_a_tensor_that_hides_its_pairs(self):
        z = paddle.to_tensor([VALUES])
        self.assertIsInstance(z, paddle.Tensor)
        self.assertEqual((z.dtype, z.shape, z.ndim, z.size), (paddle.complex64, [1, 4], 2, 4))
        self.assertEqual(
            (z.tolist(), z[0, 1].item(), list(z[0])[3].item()), ([VALUES], *VALUES[1::2])
        )
        self.assertTrue(z.is_complex() and not z.is_floating_point() and not z.is_integer())
        self.assertIn("[[ (1.00000000+2.00000000j), (-3.50000000+0.25000000j)", repr(z))
        self.assertRaises(IndexError, lambda: z[0, 0, 0])

    def test_methods_taken_from_the_class_hide_them_too(self):
        z, cls = tensor(), paddle.Tensor
        self.assertEqual((cls.tolist(z), cls.item(z, 1)), (VALUES, VALUES[1]))
        self.assertEqual(cls.detach(z).dtype, paddle.complex128)

    def test_operators_and_functions_are_pythons(self):
        for text in "z+1j 2-z z*z 1/z z/(2-1j) z**0.5 2**z abs(-z)".split():
            with self.subTest(text):
                expected = [eval(text, {"z": z}) for z in VALUES]
                self.assert_near(eval(text, {"z": tensor()}), expected)
        z = tensor()
        self.assert_near(z.exp(), [math.e**z for z in VALUES])
        self.assert_near(z.log().exp(), VALUES)
        self.assert_near(z.sqrt(), [z**0.5 for z in VALUES])
        self.assert_near(z.sin() ** 2 + z.cos() ** 2, [1] * 4)
        self.assert_near(z.tanh() * z.cosh() - z.sinh(), [0] * 4)
        self.assert_near(paddle.polar(z.abs(), z.angle()), VALUES)
        self.assert_near(z @ z.conj(), [sum(abs(z) ** 2 for z in VALUES)])
        self.assert_near(z.mean(), [sum(VALUES) / 4])
        self.assertEqual((z != 0.75j).tolist(), [True, True, True, False])

    def test_extreme_sizes_do_not_overflow(self):
        z = paddle.to_tensor([(3 + 4j) * 2.0**100, (3 + 4j) * 2.0**-100])
        self.assertEqual(z.abs().tolist(), [5 * 2.0**100, 5 * 2.0**-100])
        self.assert_near(z / z, [1, 1], 1e-6)

    def test_the_wider_operand_decides_the_dtype(self):
        narrow, x = paddle.to_tensor(VALUES), paddle.ones([4], "float64")
        self.assertEqual((narrow * x).dtype, paddle.complex128)
        self.assertEqual((narrow * tensor()[0]).dtype, paddle.complex64)
        self.assertEqual((paddle.arange(2) * 1j).dtype, paddle.complex64)
        self.assertEqual((x * 1j).dtype, paddle.complex128)

    def test_parts_and_pairs_are_views(self):
        pairs = paddle.zeros([2, 2])
        z = paddle.as_complex(pairs)
        z[0] = 1 + 2j
        z.imag()[1] = 5
        paddle.as_real(z.reshape([1, 2]))[0, 1, 0] = 4
        self.assertEqual(pairs.tolist(), [[1, 2], [4, 5]])

    def test_composites_move_whole_numbers(self):
        a, b, c, d = VALUES
        z = tensor().reshape([2, 2])
        self.assertEqual(z.T.flip(-1).tolist(), [[c, a], [d, b]])
        self.assertEqual(paddle.stack([z[0], z[1]], -1).sum(-1).tolist(), [a + c, b + d])
        self.assertEqual(z[z.real() < 0].tolist(), [b, c])
        self.assert_near(paddle.einsum("ij,j->i", z, z[0]), [a * a + b * b, c * a + d * b])

    def test_only_an_explicit_cast_drops_the_imaginary_part(self):
        self.assertEqual(tensor().astype("float32").tolist(), [z.real for z in VALUES])
        self.assertEqual(tensor([1j, 0]).astype("bool").tolist(), [True, False])

    def test_what_has_no_rule_is_refused_by_name(self):
        z = tensor().reshape([2, 2])
        for name in "max", "sort", "var", "floor", "prod", "sigmoid", "nonzero":
            self.assertEqual(
                refusal(getattr(z, name)), f"{name} is not supported with complex numbers"
            )
        for misuse in "z < z", "x[z]", "x.__setitem__(0, z[0])", "x.fill_(1j)", "x.clip(1j)":
            self.assertIn(
                "complex numbers", refusal(eval, misuse, {"z": z, "x": paddle.ones([2, 2])})
            )

    def test_arrays_keep_both_parts(self):
        array = tensor().numpy()
        self.assertEqual((array.dtype, array.tolist()), ("complex128", VALUES))
        self.assertEqual(paddle.to_tensor(array * 2).tolist(), [2 * z for z in VALUES])


class Gradients(ComplexCase):
    def test_a_gradient_has_the_slope_along_each_part(self):
        z = tensor(stop_gradient=False)
        (z * (2 + 3j)).real().sum().backward()
        self.assertEqual(z.grad.tolist(), [2 - 3j] * 4)
        z.clear_grad()
        (z * z).backward()
        self.assert_near(z.grad, [2 * z.conjugate() for z in VALUES])
        self.assert_near(paddle.grad(z.abs().sum(), z)[0], [z / abs(z) for z in VALUES])

    def test_zero_has_no_slope(self):
        z = tensor([0], stop_gradient=False)
        (z.abs() + z.angle()).backward()
        self.assertEqual(z.grad.tolist(), [0])

    def test_assignment_extends_the_history(self):
        x = paddle.ones([2], "float64")
        x.stop_gradient = False
        z = paddle.zeros([3], "complex128")
        z[1:] = x * 2j
        z.imag().sum().backward()
        self.assertEqual(x.grad.tolist(), [2, 2])

    def test_a_parameter_may_be_complex(self):
        layer = paddle.nn.Layer()
        start = paddle.nn.initializer.Assign(tensor())
        layer.w = layer.create_parameter([4], dtype="complex128", default_initializer=start)
        twin = copy.deepcopy(layer)
        (weight,) = twin.parameters()
        weight.imag().sum().backward()
        self.assertEqual((weight.tolist(), weight.grad.tolist()), (VALUES, [1j] * 4))
