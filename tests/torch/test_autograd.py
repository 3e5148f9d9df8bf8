"""Backward passes, hooks, modes, custom functions and checkpoints. The values are PyTorch's."""

import unittest

import numpy as np
import sotto
import torch
import torch.nn.functional as F
from torch import nn
from torch.autograd import Function, Variable, functional, grad, gradcheck, gradgradcheck
from torch.autograd.function import once_differentiable
from torch.utils.checkpoint import checkpoint, checkpoint_sequential


def leaf(*values):
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


class PassTest(unittest.TestCase):
    def test_an_assigned_gradient_is_kept_and_added_to(self):
        x, given = leaf(1, 2), torch.ones(2, dtype=torch.float64)
        x.grad = given
        (x * x).sum().backward()
        self.assertIs(x.grad, given)
        self.assertEqual(given.tolist(), [3, 5])
        x.grad.data = given * 2
        x.sum().backward()
        self.assertEqual(x.grad.tolist(), [7, 11])

    def test_a_gradient_is_one_object_in_and_out_of_captured_code(self):
        x = leaf(1, 2)

        @torch.compile
        def step(x):
            (x * x).sum().backward()
            return x.grad.mul_(2)

        with sotto.no_breaks(), sotto.max_translations(2):
            first = step(x)
            self.assertIs(first, x.grad)
            for _ in range(2):
                self.assertIs(step(x), first)
        self.assertEqual(first.tolist(), [28, 56])

    def test_a_stored_gradient_can_be_differentiated(self):
        x = leaf(1, 2)
        (x**3).sum().backward(create_graph=True)
        first, x.grad = x.grad, None
        first.sum().backward()
        self.assertEqual(x.grad.tolist(), [6, 12])

    def test_only_the_chosen_inputs_accumulate(self):
        x, w = leaf(1, 2), leaf(3, 4)
        y = x * w
        (y * y).sum().backward(inputs=[w, y])
        self.assertEqual((x.grad, w.grad.tolist(), y.grad.tolist()), (None, [6, 32], [6, 16]))

    def test_misuse(self):
        x = leaf(1, 2)
        calls = [x.backward, torch.ones(()).backward, torch.arange(2).requires_grad_]
        calls += [lambda: (x * 2).requires_grad_(False), lambda: grad(x.sum(), leaf(1))]
        calls += [lambda: setattr(x, "grad", torch.ones(2)), lambda: setattr(x, "grad", x)]
        calls += [lambda: x.sum().backward(inputs=[]), torch.ones(1).retain_grad]
        for call in calls:
            self.assertRaises(RuntimeError, call)

    def test_what_a_tensor_says_of_its_history(self):
        y = leaf(1) * 2
        self.assertEqual((y.grad_fn.name(), y.retains_grad), ("MulBackward0", False))
        self.assertIsInstance(y, Variable)
        self.assertFalse(Variable(y).requires_grad)
        self.assertIsNone(y.detach_().grad_fn)

    def test_hooks_run_in_order_and_then_the_one_for_the_sum(self):
        x, seen = leaf(1, 2), []
        x.register_hook(lambda g: g + 1)
        x.register_hook(lambda g: g * 100).remove()
        x.register_hook(lambda g: g * 2)
        with x.register_post_accumulate_grad_hook(
            lambda it: seen.append((it is x, it.grad.tolist()))
        ):
            self.assertEqual(grad(x.sum(), x)[0].tolist(), [4, 4])
            for _ in range(2):
                x.sum().backward()
        self.assertEqual(seen, [(True, [4, 4]), (True, [8, 8])])

    def test_a_tensor_made_for_inference_cannot_be_saved_or_changed(self):
        x = leaf(1, 2)
        for run in (lambda x: x * 2), torch.compile(lambda x: x * 2):
            with torch.inference_mode():
                made = run(x).add_(1)
            self.assertEqual((made.is_inference(), run(x).is_inference()), (True, False))
            for use in made.mul, made.add_, torch.compile(lambda x, made=made: made * x):
                self.assertRaisesRegex(RuntimeError, "inference", use, x)
            self.assertRaises(RuntimeError, made.requires_grad_)
            self.assertTrue((made.clone() * x + made).requires_grad)

    def test_arrays_know_nothing_of_inference_or_of_versions(self):
        x = leaf(1, 2)
        with torch.inference_mode():
            arrays = (x * 2).numpy(), np.ones(2)
        for array in arrays:
            array[0] = 5
            self.assertEqual(grad((torch.from_numpy(array) * x)[0], x)[0][0], 5)
        y = (x * x).sum()
        x.detach().numpy()[0] = 3
        self.assertEqual(grad(y, x)[0].tolist(), [6, 4])

    def test_a_step_between_the_two_passes_is_an_error(self):
        x = leaf(1, 2)
        x.grad, y = torch.ones_like(x), (x * x).sum()
        torch.optim.SGD([x], 0.1).step()
        self.assertRaisesRegex(RuntimeError, "in place", y.backward)

    def test_the_anomaly_mode_finds_a_nan(self):
        with torch.autograd.set_detect_anomaly(True), torch.profiler.record_function("step"):
            leaf(4).sqrt().backward()
            self.assertRaisesRegex(RuntimeError, "nan", leaf(-4).sqrt().backward)
        leaf(-4).sqrt().backward()


class Scaled(Function):
    @staticmethod
    def forward(ctx, x, factor, w):
        ctx.save_for_backward(x, w)
        ctx.factor = factor
        return x * w * factor, x.argmax(), "label"

    @staticmethod
    def backward(ctx, g, _, label):
        x, w = ctx.saved_tensors
        return g * w * ctx.factor if ctx.needs_input_grad[0] else None, None, g * x * ctx.factor


class Exp(Function):
    @staticmethod
    def forward(x, shift=0):
        return (x + shift).exp()

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(output)

    @staticmethod
    def backward(ctx, g):
        return g * ctx.saved_tensors[0], None


class Doubled(Function):
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x)
        return x.mul_(2)

    @staticmethod
    @once_differentiable
    def backward(ctx, g):
        return g * 2


class Reversed(Function):
    forward = staticmethod(lambda ctx, x: x.view_as(x))
    backward = staticmethod(lambda ctx, g: -g)


class FunctionTest(unittest.TestCase):
    def test_arguments_and_results_of_all_sorts(self):
        for apply in Scaled.apply, torch.compile(lambda *args: Scaled.apply(*args)):
            x, w = leaf(1, 2), leaf(3)
            with sotto.no_breaks():
                y, place, label = apply(x, 10, w)
            y.sum().backward()
            self.assertEqual((place.requires_grad, label), (False, "label"))
            self.assertEqual((x.grad.tolist(), w.grad.tolist()), ([30, 30], [30]))

    def test_a_saved_tensor_must_not_change_and_serves_one_pass(self):
        x = leaf(1, 2) * 1
        y = Scaled.apply(x, 1, leaf(3))[0].sum()
        x += 1
        self.assertRaisesRegex(RuntimeError, "in place", y.backward)
        y = Exp.apply(leaf(1))
        y.backward()
        self.assertRaisesRegex(RuntimeError, "retain_graph", y.backward)

    def test_a_saved_result_has_its_history_for_the_second_order(self):
        self.assertTrue(gradcheck(Exp.apply, leaf(0.5, 1)))
        self.assertTrue(gradgradcheck(Exp.apply, leaf(0.5, 1)))
        self.assertRaises(RuntimeError, gradcheck, Reversed.apply, leaf(1))

    def test_a_dirty_view_reaches_its_base(self):
        x = leaf(1, 2)
        y = x * 1
        Doubled.apply(y[1:])
        (first,) = grad(y.square().sum(), x, create_graph=True)
        self.assertEqual(first.tolist(), [2, 16])
        self.assertRaisesRegex(RuntimeError, "twice", first.sum().backward)

    def test_an_input_that_is_handed_on_cannot_be_written(self):
        x = leaf(1)
        y = Reversed.apply(x * 1)
        self.assertRaises(RuntimeError, y.mul_, 2)
        y.backward()
        self.assertEqual(x.grad.item(), -1)

    def test_derivatives_at_a_point(self):
        x, v = leaf(1, 2).detach(), leaf(1, 10).detach()
        self.assertEqual(functional.jacobian(lambda x: x * x[0], x).tolist(), [[2, 0], [2, 1]])
        self.assertEqual(functional.jvp(lambda x: x * x[0], x, v)[1].tolist(), [2, 12])
        self.assertEqual(functional.vjp(lambda x: x * x[0], x, v)[1].tolist(), [22, 10])
        self.assertEqual(
            functional.hessian(lambda x: x[0] ** 2 * x[1], x).tolist(), [[4, 2], [2, 0]]
        )
        self.assertEqual(functional.hvp(lambda x: x[0] ** 2 * x[1], x, v)[1].tolist(), [24, 2])

    def test_hooks_of_a_module_see_and_change_its_gradients(self):
        module, x, seen = nn.ReLU(), leaf(-1, 2), []
        module.register_full_backward_pre_hook(lambda module, out: (out[0] * 3,))
        module.register_full_backward_hook(lambda module, *both: seen.extend(both))
        module.register_full_backward_hook(lambda module, into, out: (into[0] + 1,))
        module(x).sum().backward()
        self.assertEqual(
            [it[0].tolist() for it in seen] + [x.grad.tolist()], [[0, 3], [3, 3], [1, 4]]
        )


class CheckpointTest(unittest.TestCase):
    def gradients(self, run):
        torch.manual_seed(1)
        layer, x = nn.Linear(4, 4), torch.rand(3, 4, requires_grad=True)
        run(lambda x: F.dropout(layer(x)).relu_().tanh(), x).sum().backward()
        return x.grad, layer.weight.grad, torch.rand(1)

    def test_both_kinds_draw_the_same_numbers_again(self):
        expected = self.gradients(lambda part, x: part(part(x)))
        for kind in False, True:

            def run(part, x, kind=kind):
                return checkpoint_sequential([part, part], 2, x, use_reentrant=kind)

            sotto.assert_same(self.gradients(run), expected)
            with sotto.no_breaks():
                sotto.assert_same(self.gradients(torch.compile(run)), expected)

    def test_a_function_within_one_has_its_saved_tensors_with_their_history(self):
        x = leaf(0)
        (first,) = grad(checkpoint(Exp.apply, x, use_reentrant=False), x, create_graph=True)
        self.assertEqual(grad(first, x)[0], 1)

    def test_an_argument_must_not_change(self):
        for kind in False, True:
            x = leaf(1) * 1
            y = checkpoint(lambda x: (x + 1).sin(), x, use_reentrant=kind)
            x += 1
            self.assertRaisesRegex(RuntimeError, "in place", y.backward)

    def test_only_the_kind_without_reentry_serves_grad(self):
        x = leaf(3)
        self.assertEqual(grad(checkpoint(torch.square, x, use_reentrant=False), x)[0], 6)
        self.assertRaises(RuntimeError, grad, checkpoint(torch.square, x, use_reentrant=True), x)
