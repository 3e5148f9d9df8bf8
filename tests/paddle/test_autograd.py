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
        y.scale_(bias=1)
        self.assertRaisesRegex(RuntimeError, "exp saved", y.backward)


class ScaledProduct(paddle.autograd.PyLayer):
    """Its derivative is deliberately not the true one."""

    @staticmethod
    def forward(ctx, a, b, scale):
        ctx.save_for_backward(a, b)
        ctx.scale = scale
        return a * b, a + b

    @staticmethod
    def backward(ctx, of_product, of_sum):
        a, b = ctx.saved_tensor()
        return ctx.scale * of_product * b + of_sum, (of_product * a).sum()


class Recompute(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, gradient):
        x = ctx.saved_tensor()[0].detach()
        x.stop_gradient = False
        with paddle.enable_grad():
            return paddle.grad(x**3, x, gradient)[0]


class CustomDerivativeTest(unittest.TestCase):
    def test_hooks_see_the_whole_gradient_and_replace_it_until_removed(self):
        x, seen = learned([1.0, 2.0]), []
        x.register_hook(lambda gradient: seen.append(gradient.tolist()))
        doubling = x.register_hook(lambda gradient: gradient * 2)
        (x * x + x).sum().backward()
        self.assertTrue(doubling.remove())
        x.sum().backward()
        self.assertEqual((seen, x.grad.tolist()), ([[3, 5], [1, 1]], [7, 11]))

    def test_what_a_hook_raises_ends_the_pass(self):
        x = learned([1.0])
        y = x * 2
        y.register_hook(lambda gradient: 1 // 0)
        self.assertRaises(ZeroDivisionError, y.backward)
        self.assertIsNone(x.grad)
        self.assertRaises(RuntimeError, paddle.ones([1]).register_hook, print)

    def test_a_hook_may_not_change_the_shape(self):
        x = learned([1.0])
        x.register_hook(lambda gradient: paddle.ones([2]))
        self.assertRaisesRegex(ValueError, "shape", x.exp().backward)

    def test_a_pylayer_supplies_the_derivative(self):
        a, b = learned([1.0, 2.0]), learned(3.0)
        product, total = ScaledProduct.apply(a, b, 10)
        (product + 2 * total + a).sum().backward()
        self.assertEqual((a.grad.tolist(), b.grad.item()), ([33, 33], 3))

    def test_an_unused_output_has_a_gradient_of_zeros(self):
        a, b = learned([1.0, 2.0]), learned(3.0)
        self.assertEqual(paddle.grad(ScaledProduct.apply(a, b, 10)[1], a)[0].tolist(), [1, 1])

    def test_backward_may_run_a_pass_of_its_own(self):
        x = learned(2.0)
        (Recompute.apply(x * 1) * x).backward()
        self.assertEqual(x.grad.item(), 32)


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


class Withheld(unittest.TestCase):
    def test_none_from_a_layers_backward_is_no_gradient(self):
        class First(paddle.autograd.PyLayer):
            forward = staticmethod(lambda ctx, a, b: a * b)
            backward = staticmethod(lambda ctx, gradient: (gradient, None))

        a, b = [paddle.to_tensor([2.0], stop_gradient=False) for _ in range(2)]
        First.apply(a, b * 3).backward()
        self.assertEqual((a.grad.item(), b.grad), (1, None))
