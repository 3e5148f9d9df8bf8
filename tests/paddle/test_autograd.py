import unittest

import paddle


def learned(data):
    return paddle.to_tensor(data, stop_gradient=False)


class GradientTest(unittest.TestCase):
    def test_gradients_accumulate_until_they_are_cleared(self):
        x = learned([1.0, 2.0])
        for _ in range(2):
            (x**2).sum().backward()
        self.assertEqual(x.grad.tolist(), [4, 8])
        x.clear_grad()
        self.assertEqual(x.grad.tolist(), [0, 0])

    def test_create_graph_gives_second_derivatives(self):
        x = learned(2.0)
        (slope,) = paddle.grad(x**3, x, create_graph=True)
        self.assertEqual((slope.item(), paddle.grad(slope, x)[0].item()), (12, 12))

    def test_an_unused_input_must_be_allowed(self):
        x, y = learned(1.0), learned(1.0)
        self.assertRaisesRegex(ValueError, "input 1", paddle.grad, x + 1, [x, y])
        self.assertIsNone(paddle.grad(x + 1, y, allow_unused=True)[0])

    def test_gradients_pass_through_writes(self):
        x, y = learned([2.0, 3.0]), learned(5.0)
        z = x * 1
        z[0] = y
        z.multiply_(z).sum().backward()
        self.assertEqual((x.grad.tolist(), y.grad.item()), ([0, 6], 10))

    def test_changing_a_saved_tensor_is_an_error(self):
        y = learned([1.0]).exp()
        y.add_(1)
        self.assertRaisesRegex(RuntimeError, "exp saved", y.backward)


class GradModeTest(unittest.TestCase):
    def test_modes_nest_and_survive_exceptions(self):
        x = learned(1.0)
        with self.assertRaises(KeyError), paddle.no_grad():
            with paddle.enable_grad():
                self.assertFalse((x + 1).stop_gradient)
            self.assertTrue((x + 1).stop_gradient)
            raise KeyError
        self.assertTrue(paddle.is_grad_enabled())

    def test_no_grad_decorates_with_or_without_parentheses(self):
        for decorate in (paddle.no_grad, paddle.no_grad()):
            self.assertFalse(decorate(lambda: paddle.is_grad_enabled())())

    def test_a_decorated_generator_leaves_the_mode_alone_while_suspended(self):
        @paddle.no_grad()
        def modes():
            yield paddle.is_grad_enabled()

        self.assertEqual([(mode, paddle.is_grad_enabled()) for mode in modes()], [(False, True)])
