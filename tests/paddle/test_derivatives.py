"""Jacobians, saved-tensor hooks, the finer points of PyLayer, and mixed precision."""

import unittest

import paddle
import paddle.nn.functional as F
from paddle import amp
from paddle.autograd import PyLayer, hessian, jacobian, saved_tensors_hooks
from paddle.incubate import autograd
from refusals import refusal


def leaf(values=(1.0, 2.0)):
    return paddle.to_tensor(values, stop_gradient=False)


def layer(forward, backward):
    members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Custom", (PyLayer,), members).apply


class Jacobians(unittest.TestCase):
    def test_rows_are_computed_when_first_asked_for(self):
        x, passes = leaf([1.0, 2.0, 3.0]), []
        x.register_hook(lambda _: passes.append(None))  # a gradient that it kept would keep `x`
        slopes = jacobian(x[:2] * x[1:], x)
        self.assertEqual((slopes.shape, len(passes)), ([2, 3], 0))
        self.assertEqual((slopes[-1].tolist(), slopes[1, 2].item()), ([0, 3, 2], 2))
        self.assertEqual(len(passes), 1)
        self.assertEqual((slopes + 1).tolist(), [[3, 2, 1], [1, 4, 3]])
        self.assertEqual((slopes[:, ::2].tolist(), len(passes)), ([[2, 0], [0, 2]], 2))

    def test_a_batch_and_several_inputs(self):
        x, unused = leaf([[1.0, 2.0], [3.0, 4.0]]), leaf()
        of_x, of_unused = jacobian(x.prod(1), [x, unused], batch_axis=0)
        self.assertEqual((of_x[:].tolist(), of_unused[:].tolist()), ([[[2, 1]], [[4, 3]]], [0, 0]))
        self.assertRaises(ValueError, jacobian, x * 2, x)

    def test_a_hessian_can_be_differentiated_again(self):
        x = leaf()
        curvature = hessian(x[0] ** 3 * x[1], x)
        self.assertEqual(curvature[:].tolist(), [[12, 3], [3, 0]])
        curvature[0, 0].backward()
        self.assertEqual(x.grad.tolist(), [12, 6])

    def test_those_of_a_function(self):
        x, v = paddle.to_tensor([1.0, 2.0]), paddle.to_tensor([1.0, 10.0])
        self.assertEqual(autograd.vjp(lambda x: x * x[0], x, v)[1].tolist(), [22, 10])
        self.assertEqual(autograd.jvp(lambda x: x * x[0], x, v)[1].tolist(), [2, 12])
        self.assertEqual(autograd.Jacobian(paddle.dot, [x, v])[:].tolist(), [[1, 10, 1, 2]])
        self.assertEqual(autograd.Hessian(lambda x: (x**3).sum(), x)[1].tolist(), [0, 12])


class SavedTensors(unittest.TestCase):
    def test_the_backward_pass_uses_what_is_unpacked(self):
        log = []

        def pack(x):
            log.append((x.tolist(), x.stop_gradient, paddle.is_grad_enabled()))
            return x.tolist()

        a, b = leaf(), leaf([3.0, 5.0])
        with saved_tensors_hooks(
            pack, lambda kept: log.append(kept) or paddle.to_tensor(kept) * 10
        ):
            with paddle.no_grad(), paddle.enable_grad():
                y = (a * b * 3).sum()
            self.assertIs(paddle.is_grad_enabled(), True)
        (a * b).sum()
        self.assertEqual(log, [([1, 2], False, False), ([3, 5], False, False)])
        y.backward(retain_graph=True)
        y.backward()
        self.assertEqual((a.grad.tolist(), log[2:]), ([180, 300], [[1, 2], [3, 5]] * 2))
        self.assertRaisesRegex(RuntimeError, "retain_graph", y.backward)

    def test_a_layer_saves_through_them(self):
        apply = layer(
            lambda ctx, x: ctx.save_for_backward(x, None) or x * 2,
            lambda ctx, g: ctx.saved_tensor()[0],
        )
        x = leaf()
        with saved_tensors_hooks(lambda x: x + 1, lambda x: x * 10):
            y = apply(x)
        y.backward()
        self.assertEqual(x.grad.tolist(), [20, 30])

    def test_a_loss_is_refused_where_paddle_saves_other_tensors(self):
        for function in (
            F.softmax,
            F.relu,
            lambda x: x * paddle.to_tensor(0.1),
            lambda x: paddle.linalg.inv(x[:1, None]),
        ):
            with saved_tensors_hooks(paddle.Tensor.half, paddle.Tensor.float):
                y = function(leaf([0.1, 0.2]))
            self.assertIn("saved_tensors_hooks", refusal(y.backward))

    def test_misuse(self):
        with saved_tensors_hooks(lambda x: x, lambda x: x[:1]) as _:
            y = leaf().exp()
            self.assertRaises(ValueError, saved_tensors_hooks(id, id).__enter__)
        self.assertRaisesRegex(ValueError, "unpack_hook", y.backward)


class Layers(unittest.TestCase):
    def test_an_input_that_is_returned_is_changed_in_place(self):
        tripled = layer(lambda ctx, x: x, lambda ctx, g: g * 3)
        a = leaf()
        x = a * 1
        self.assertIs(tripled(x), x)
        (x * 2).sum().backward()
        self.assertEqual((a.grad.tolist(), x.inplace_version), ([6, 6], 1))
        self.assertRaisesRegex(ValueError, "leaf", tripled, a)

    def test_unless_it_is_marked(self):
        x = leaf()
        y = layer(lambda ctx, x: ctx.mark_not_inplace(x) or x, lambda ctx, g: g * 3)(x)
        (x + y).sum().backward()
        self.assertEqual(x.grad.tolist(), [4, 4])

    def test_a_flag_that_goes_by_the_order_of_terms_is_not_shown(self):
        x = leaf()
        (layer(lambda ctx, x: x * 2, lambda ctx, g: g * 2)(x) + x * 3).sum().backward()
        for show in (lambda: x.grad.stop_gradient, lambda: f"{[x.grad * 2]}"):
            self.assertIn("stop_gradient", refusal(show))
        self.assertEqual(x.grad.tolist(), [5, 5])
        self.assertEqual(((x.grad * x).stop_gradient, x.grad.detach().stop_gradient), (False, True))

    def test_a_gradient_keeps_its_dtype_only_on_request(self):
        widened = layer(lambda ctx, x: x * 1, lambda ctx, g: g.astype("float64"))
        for is_consistent, dtype in [(True, paddle.float32), (False, paddle.float64)]:
            first = layer(
                lambda ctx, x, flag: ctx.set_grad_in_dtype_consistent(flag) or x * 1,
                lambda ctx, g: g,
            )
            x = leaf()
            widened(first(x, is_consistent)).backward()
            self.assertEqual(x.grad.dtype, dtype)

    def test_lists_of_tensors(self):
        a, b = leaf(), leaf()
        ys = layer(lambda ctx, xs: [xs[0] * 2, xs[1] * 3], lambda ctx, g, h: ([g, h * 5],))([a, b])
        sum(ys).backward()
        self.assertEqual((type(ys), a.grad.tolist(), b.grad.tolist()), (list, [1, 1], [5, 5]))

    def test_a_saved_output_has_its_history_for_the_next_order(self):
        def forward(ctx, x):
            ctx.save_for_backward(y := x * x)
            return y

        x = leaf([3.0])
        y = layer(forward, lambda ctx, g: g * 2 * ctx.saved_tensor()[0].sqrt())(x)
        (slope,) = paddle.grad(y, x, create_graph=True)
        self.assertEqual((slope.item(), paddle.grad(slope, x)[0].item()), (6, 2))

    def test_a_gradient_for_an_input_that_needs_none_is_an_error(self):
        y = layer(lambda ctx, a, b: a * b, lambda ctx, g: (g, g))(leaf(), paddle.ones([2]))
        self.assertRaisesRegex(ValueError, "must return None", y.backward)


class Members(unittest.TestCase):
    def test_gradient_is_a_copy(self):
        x = leaf()
        self.assertIsNone(x.gradient())
        (x * x).sum().backward()
        x.gradient()[0] = 9
        self.assertEqual((x.gradient().tolist(), x._grad_ivar().tolist()), ([2, 4], [2, 4]))

    def test_the_version_counts_the_programs_own_changes(self):
        x = paddle.concat([paddle.ones([2]), paddle.ones([2])])
        x.set_value(x * 2)
        x.copy_(x * 2)
        self.assertEqual(x.inplace_version, 0)
        x[0] = 1
        x[1:].scale_(2)
        x.zero_().reshape_([2, 2])
        paddle.assign(x * 2, x)
        self.assertEqual((x.inplace_version, x.T.inplace_version), (5, 5))
        self.assertEqual(x.clone().inplace_version, 0)


class MixedPrecision(unittest.TestCase):
    def test_it_is_off_whatever_is_asked(self):
        with paddle.autocast("cuda", paddle.bfloat16), amp.auto_cast(level="O2", dtype="bfloat16"):
            self.assertEqual((leaf() @ leaf()).dtype, paddle.float32)
            self.assertEqual(
                (amp.is_autocast_enabled(), amp.get_autocast_dtype()), (False, "float16")
            )
        self.assertEqual((amp.is_float16_supported(), amp.is_bfloat16_supported()), (False, True))

    def test_a_scaler_only_remembers(self):
        scaler = amp.GradScaler(init_loss_scaling=1024)
        self.assertEqual((scaler.get_init_loss_scaling(), scaler.state_dict()), (1, {}))
        self.assertRaises(AttributeError, scaler.get_incr_ratio)
        self.assertRaises(AssertionError, scaler.set_incr_ratio, 0.5)
        scaler.set_incr_ratio(new_incr_ratio=3.0)
        self.assertEqual((scaler.get_incr_ratio(), scaler.scale(leaf()).tolist()), (3, [1, 2]))

    def test_checks_of_numbers(self):
        check = amp.debugging.check_numerics
        counts, figures = check(paddle.to_tensor([1.0, 0.0, -4.0]), "op", "x")
        self.assertEqual((counts.tolist(), figures.tolist()), ([0, 0, 1], [1, -4, -1]))
        self.assertRaises(RuntimeError, check, leaf() / 0, "op", "x")
        amp.debugging.enable_tensor_checker(amp.debugging.TensorCheckerConfig(False))
        self.assertIn("enable", refusal(amp.debugging.TensorCheckerConfig, True))
