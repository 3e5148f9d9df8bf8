"""`torch.compile` and what steers it. All of this passes under PyTorch too."""

import copy
import unittest

import torch
import torch._dynamo
from torch import nn
from torch._dynamo.exc import FailOnRecompileLimitHit, Unsupported
from torch._dynamo.testing import CompileCounter


def whole(function, **options):
    return torch.compile(function, backend="eager", fullgraph=True, **options)


class Scale(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.full([2], 3.0))
        self.note = "a"

    def forward(self, x):
        return x * self.weight + torch.compiler.is_compiling()


class Case(unittest.TestCase):
    def setUp(self):
        torch.compiler.reset()


class Forms(Case):
    def test_a_decorator_with_and_without_options(self):
        @torch.compile(backend="eager", dynamic=False)
        def f(x):
            "Doubles."
            return x * 2, torch.compiler.is_compiling()

        self.assertEqual((f.__name__, f.__doc__), ("f", "Doubles."))
        self.assertTrue(f(torch.ones(2))[1])
        self.assertFalse(f.__wrapped__(torch.ones(2))[1])

    def test_a_module_is_wrapped_and_passes_attributes_on(self):
        module = Scale()
        compiled = whole(module)
        self.assertIs(compiled._orig_mod, module)
        self.assertEqual(list(compiled.state_dict()), ["_orig_mod.weight"])
        compiled.note = "b"
        self.assertEqual((module.note, compiled.eval().training), ("b", False))
        self.assertFalse(module.training)
        self.assertEqual(compiled(torch.ones(2)).tolist(), [4, 4])
        self.assertEqual(module(torch.ones(2)).tolist(), [3, 3])

    def test_a_hook_that_comes_later_runs(self):
        module = Scale()
        compiled = whole(module)
        compiled(torch.ones(2))
        module.register_forward_hook(lambda module, args, out: out * 10)
        self.assertEqual(compiled(torch.ones(2)).tolist(), [40, 40])

    def test_a_copy_has_its_own_parameters(self):
        compiled = whole(Scale())
        other = copy.deepcopy(compiled)
        with torch.no_grad():
            other.weight.zero_()
        self.assertEqual(other(torch.ones(2)).tolist(), [1, 1])
        self.assertEqual(compiled(torch.ones(2)).tolist(), [4, 4])

    def test_a_module_compiles_in_place(self):
        module = Scale()
        self.assertIsNone(module.compile(backend="eager", fullgraph=True))
        self.assertEqual(module(torch.ones(2)).tolist(), [4, 4])
        self.assertEqual(list(module.state_dict()), ["weight"])

    def test_a_function_of_the_library(self):
        self.assertEqual(whole(torch.relu)(torch.tensor([-1, 2])).tolist(), [0, 2])

    def test_a_name_that_is_first_used_in_a_trace(self):
        f = whole(lambda x: x + nn.Transformer.generate_square_subsequent_mask(1))
        self.assertEqual(f(torch.ones(1)).tolist(), [[1]])

    def test_a_back_end_hears_of_each_compilation(self):
        def f(x):
            return x * 2

        for counter in (CompileCounter(), CompileCounter()):
            for size in (2, 2, 1):
                self.assertEqual(
                    torch.compile(f, backend=counter)(torch.ones(size)).sum(), 2 * size
                )
            self.assertEqual(counter.frame_count, 2)

    def test_bad_options_are_errors(self):
        with self.assertRaises(RuntimeError):
            torch.compile(abs, mode="default", options={})
        with self.assertRaises(RuntimeError):
            torch.compile(abs, mode="fastest")
        with self.assertRaises(torch._dynamo.exc.InvalidBackend):
            torch.compile(abs, backend="nowhere")


class Promises(Case):
    def test_a_break_raises_before_the_call_does_anything(self):
        done = []

        def f(x):
            done.append(1)
            return x if x.sum() > 0 else -x

        for _ in range(2):
            with self.assertRaises(Unsupported):
                whole(f)(torch.ones(2))
        self.assertEqual(done, [])
        self.assertEqual(torch.compile(f, backend="eager")(torch.ones(2)).tolist(), [1, 1])

    def test_fullgraph_captures_an_element_and_the_default_does_not(self):
        def f(x):
            return x * x.sum().item()

        self.assertEqual(whole(f)(torch.ones(2)).tolist(), [2, 2])
        for captures in (False, True):
            torch.compiler.reset()
            with torch._dynamo.config.patch(capture_scalar_outputs=captures):
                with torch._dynamo.error_on_graph_break(True):
                    try:
                        torch.compile(f, backend="eager")(torch.ones(2))
                    except Unsupported:
                        self.assertFalse(captures)
                    else:
                        self.assertTrue(captures)

    def test_the_limit_raises_and_hits_are_still_served(self):
        f = whole(lambda x: x * 2, dynamic=False, recompile_limit=2)
        f(torch.ones(2)), f(torch.ones(3))
        with self.assertRaises(FailOnRecompileLimitHit):
            f(torch.ones(4))
        self.assertEqual(f(torch.ones(2)).tolist(), [2, 2])
        torch.compiler.reset()
        f(torch.ones(4))

    def test_a_recompilation_can_be_forbidden(self):
        f = whole(lambda x: x * 2)
        f(torch.ones(2))
        with torch._dynamo.config.patch(error_on_recompile=True):
            f(torch.ones(2))
            with self.assertRaises(torch._dynamo.exc.RecompileError):
                f(torch.ones(3))

    def test_a_size_that_must_vary_cannot_be_fixed(self):
        x = torch.ones(4)
        torch._dynamo.mark_dynamic(x, 0)
        with self.assertRaises(RuntimeError):
            whole(lambda x: x + torch.ones(4))(x)


class Switches(Case):
    def test_a_disabled_function_runs_eagerly(self):
        inner = torch.compiler.disable(lambda: torch.compiler.is_compiling())
        f = torch.compile(lambda x: (x * 2, inner()), backend="eager")
        self.assertFalse(f(torch.ones(2))[1])

    def test_the_eager_stance_holds_for_a_block_or_a_function(self):
        f = whole(lambda x: x * torch.compiler.is_compiling())
        with torch.compiler.set_stance("force_eager"):
            self.assertEqual(f(torch.ones(())).item(), 0)
        eagerly = torch.compiler.set_stance("force_eager")(lambda x: f(x))
        self.assertEqual(f(torch.ones(())).item(), 1)
        self.assertEqual(eagerly(torch.ones(())).item(), 0)

    def test_the_limit_has_two_names(self):
        with torch._dynamo.config.patch("cache_size_limit", 3):
            self.assertEqual(torch._dynamo.config.recompile_limit, 3)
        self.assertEqual(torch._dynamo.config.cache_size_limit, 8)
        with self.assertRaises(AttributeError):
            torch._dynamo.config.no_such_option = 1


class InTheGraph(Case):
    def test_cond_goes_by_each_calls_data(self):
        f = whole(lambda x: torch.cond(x.sum() > 0, lambda t: t * 2, lambda t: t - 1, (x,)))
        self.assertEqual([f(torch.tensor(x)).item() for x in (3.0, -3.0, 1.0)], [6, -4, 2])

    def test_checks_raise_when_they_fail(self):
        def f(x):
            torch._check(x.sum().item() > 0)
            torch._assert_async(x.max() < 5)
            return x * 2

        self.assertEqual(whole(f)(torch.tensor([1])).tolist(), [2])
        for bad in (-1, 7):
            with self.assertRaises(RuntimeError):
                whole(f)(torch.tensor([bad]))


if __name__ == "__main__":
    unittest.main()
