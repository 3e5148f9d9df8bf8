"""`sotto.no_breaks` and `sotto.max_translations`."""

import unittest

import paddle
import sotto
from paddle.jit import to_static
from paddle.jit.sot import psdb, symbolic_translate

X = paddle.ones([3])


def branch(x):
    return x * 2 if x.sum() > 0 else x


class StrictMode(unittest.TestCase):
    def test_a_fallback_raises_only_while_it_is_on(self):
        from paddle.jit.sot.utils import InnerError, strict_mode_guard

        def give_up(x):
            psdb.fallback()
            return x + 1

        with strict_mode_guard(True):
            self.assertRaises(InnerError, symbolic_translate(give_up), X)
        self.assertEqual(symbolic_translate(give_up)(X).tolist(), [2, 2, 2])


class NoBreaks(unittest.TestCase):
    def test_a_whole_graph_passes_and_an_eager_call_is_left_alone(self):
        whole = sotto.no_breaks(lambda x: x * 2)
        with sotto.no_breaks():
            sotto.assert_same(to_static(whole)(X), whole(X))

    def test_a_tensor_branch_is_not_forgiven_in_either_order_of_decorators(self):
        @sotto.no_breaks
        @to_static
        def outer(x):
            return x if x.sum() > 0 else -x

        @to_static
        @sotto.no_breaks()
        @paddle.no_grad()
        def inner(x):
            return branch(x)

        for function in (outer, inner, outer):
            with self.assertRaisesRegex(sotto.BrokenPromise, r"promises.py:\d+:\d+: tensor-branch"):
                function(X)

    def test_with_and_finally_blocks_run_as_the_call_is_abandoned(self):
        log = []

        def guarded(x):
            try:
                with paddle.no_grad():
                    return branch(x)
            finally:
                log.append("finally")

        self.assertRaises(sotto.BrokenPromise, to_static(sotto.no_breaks(guarded)), X)
        self.assertEqual((log, paddle.is_grad_enabled()), (["finally"], True))

    def test_the_captured_function_cannot_catch_it(self):
        @to_static
        @sotto.no_breaks
        def careful(x):
            try:
                return branch(x)
            except BaseException:
                return x

        self.assertRaises(sotto.BrokenPromise, careful, X)

    def test_only_the_marked_part_of_a_trace_is_bound(self):
        whole = sotto.no_breaks(lambda x: x * 2)
        self.assertEqual(to_static(lambda x: whole(branch(whole(x))))(X).tolist(), [8.0] * 3)

    def test_it_covers_what_an_uncaptured_function_calls(self):
        driver = sotto.no_breaks(lambda function: to_static(function)(X))
        self.assertRaises(sotto.BrokenPromise, driver, branch)
        self.assertRaisesRegex(sotto.BrokenPromise, "fall back", driver, lambda x: psdb.fallback())
        self.assertRaisesRegex(sotto.BrokenPromise, "generator", driver, lambda x: (yield x))

    def test_it_covers_a_marked_generator_and_a_backward_pass(self):
        marked = to_static(sotto.no_breaks(lambda x: (yield x)))
        self.assertRaisesRegex(sotto.BrokenPromise, "generator", marked, X)

        @sotto.no_breaks
        def slope(x, **options):
            return paddle.grad(to_static(lambda x: (x * x).sum())(x), x, **options)[0]

        x = paddle.to_tensor([1.0], stop_gradient=False)
        self.assertRaisesRegex(sotto.BrokenPromise, "builds a graph", slope, x, create_graph=True)
        self.assertEqual(slope(x).tolist(), [2.0])

    def test_a_block_lists_all_its_breaks(self):
        pattern = r"tensor-branch in branch, 2x\n.*tensor-value"
        with self.assertRaisesRegex(sotto.BrokenPromise, pattern), sotto.no_breaks:
            to_static(lambda x: branch(branch(x)).tolist())(X)

    def test_a_block_does_not_hide_an_exception(self):
        with self.assertRaises(KeyError), sotto.no_breaks:
            to_static(branch)(X)
            raise KeyError

    def test_misuse_is_named(self):
        def block(x):
            with sotto.no_breaks:
                return x

        self.assertRaisesRegex(RuntimeError, "use the decorator", to_static(block), X)
        self.assertRaisesRegex(TypeError, "use `with`", sotto.no_breaks, paddle.nn.ReLU())
        self.assertRaises(TypeError, sotto.max_translations, branch)
        self.assertRaises(ValueError, sotto.max_translations, -1)


class MaxTranslations(unittest.TestCase):
    def test_a_function_has_one_budget_for_all_its_calls(self):
        @sotto.max_translations(2)
        @to_static
        def scale(x, name):
            return x * len(name)

        for name in ("a", "b", "a", "b"):
            scale(X, name)
        with self.assertRaisesRegex(sotto.BrokenPromise, "more than 2 .* name was '.', now 'c'"):
            scale(X, "c")

    def test_a_trace_that_inlines_the_function_is_charged_to_it(self):
        class Net(paddle.nn.Layer):
            @sotto.max_translations(1)
            def forward(self, x):
                return x * 2

        net = symbolic_translate(Net())
        net(X)
        to_static(lambda x: x + 1)(X)
        self.assertRaises(sotto.BrokenPromise, net, X.astype("float64"))

    def test_a_block_counts_only_its_own(self):
        scale = to_static(lambda x, name: x * len(name))
        scale(X, "a")
        with sotto.max_translations(0):
            scale(X, "a")
        pattern = "took 2 translations, but 1"
        with self.assertRaisesRegex(sotto.BrokenPromise, pattern), sotto.max_translations(1):
            scale(X, "b")
            scale(X, "c")
