"""Branches and loops that go by tensors, within one entry."""

import functools
import unittest

import harness
import paddle
import sotto
from harness import CaptureCase, attempt
from paddle.jit.marker import capture_control_flow, force_dynamic, unified
from paddle.jit.sot import symbolic_translate
from paddle.static.nn import case, cond, switch_case, while_loop

scenario = functools.partial(harness.scenario, stride=7)


def learned(*values):
    return paddle.to_tensor(values, stop_gradient=False)


def differentiate(function, x):
    result = function(x)
    result.sum().backward()
    return result, x.grad


class Branches(CaptureCase):
    @scenario(translations=1)
    def test_a_branch_that_is_not_taken_puts_no_nan_in_a_gradient(wrap):
        root = wrap(lambda x: cond(x.min() > 0, x.sqrt, lambda: x * x).tanh())
        return [differentiate(root, learned(value, 2.0)) for value in (4.0, -1.0, 9.0, 0.0)]

    @scenario(translations=1)
    def test_a_whole_step_takes_either_way(wrap):
        def step(x):
            return differentiate(lambda x: cond(x.min() > 0, x.log, x.exp), x)

        return [wrap(step)(learned(value, 2.0)) for value in (4.0, -1.0, 3.0)]

    @scenario(translations=1)
    def test_a_branch_that_is_not_taken_cannot_fault(wrap):
        pick = wrap(lambda x, at: cond(at < 2, lambda: paddle.gather(x, at), lambda: x[:0]))
        return [pick(paddle.ones([2]), paddle.to_tensor([at])) for at in (1, 7, 0)]

    @scenario(translations=1)
    def test_only_the_branch_that_is_taken_has_effects(wrap):
        paddle.seed(1)
        log, total = [], paddle.zeros([])

        def step(x):
            log.append("before")
            total.add_(x)
            cond(x > 0, lambda: log.append(paddle.rand([])), lambda: total.scale_(2.0))
            return paddle.rand([])

        return [wrap(step)(paddle.to_tensor(x)) for x in (1.0, -3.0, 2.0, -1.0)], log, total

    @scenario(fallbacks=["kernel-fault"])
    def test_a_fault_in_the_branch_that_is_taken_comes_after_earlier_effects(wrap):
        log = []

        def pick(x, at):
            log.append(at)
            return cond(at > 0, lambda: paddle.gather(x, at))

        x = paddle.ones([2])
        return [attempt(wrap(pick), x, paddle.to_tensor([at])) for at in (1, 7, 0)], log

    @scenario()
    def test_a_branch_that_raises_does_so_only_when_it_is_taken(wrap):
        check = wrap(lambda x: cond(x < 0, lambda: 1 // 0, lambda: x + 1))
        return [attempt(check, paddle.to_tensor(x)) for x in (-1.0, 1.0, -2.0, 2.0)]

    @scenario(breaks=["tensor-value"])
    def test_a_break_in_a_branch_is_still_one(wrap):
        read = wrap(lambda x: cond(x < 0, lambda: float(x), lambda: x + 1))
        return [read(paddle.to_tensor(x)) for x in (1.0, -1.0, 2.0, -2.0)]

    @scenario(translations=1, stride=31)
    def test_cases(wrap):
        def choose(x, index):
            y = case([(index > 1, x.exp), (index > 0, x.sin)], x.cos)
            return switch_case(index, {3: y.tanh, 0: y.abs, 1: y.floor})

        return [wrap(choose)(paddle.ones([2]), paddle.to_tensor(at)) for at in (0, 1, 2, 3, 0)]

    @scenario(translations=1, stride=31)
    def test_a_branch_on_what_a_mask_selects(wrap):
        total = wrap(lambda x: cond((y := x[x > 0]).sum() > 2, y.exp, y.sin))
        rows = [[-1.0, -2.0], [3.0, -1.0], [0.5, 0.5], [2.0, 3.0]]
        return [total(paddle.to_tensor(row)) for row in rows]

    def test_another_way_is_a_variant_and_no_translation(self):
        flip = symbolic_translate(lambda x: cond(x > 0, x.exp, x.sin))
        with sotto.record() as events:
            for x in (1.0, -1.0, 2.0, -2.0):
                flip(paddle.to_tensor(x))
        self.assertEqual((events.translations, events.variants, events.misses), (1, 1, []))

    def test_a_change_that_only_one_branch_sees_is_a_retranslation(self):
        label = symbolic_translate(lambda x, name: cond(x > 0, x.exp, lambda: {name: x}))
        with sotto.record() as events:
            label(paddle.to_tensor(1.0), "a")
            for name in "abc":
                label(paddle.to_tensor(-1.0), name)
        self.assertEqual((events.translations, events.variants), (3, 1))
        self.assertEqual(
            [(row.source, row.now) for row in events.misses], [("name", "'b'"), ("name", "'c'")]
        )
        with sotto.record() as events:
            for name in "defghijklmnopqrstuvwxyz":
                label(paddle.to_tensor(-1.0), name)
        self.assertEqual([row.code for row in events.fallbacks], ["cache-full"])


def double_up(x):
    turns = paddle.zeros([], "int64")
    return while_loop(lambda n, y: y.sum() < 100, lambda n, y: (n + 1, y * 2), [turns, x * 1])


class Loops(CaptureCase):
    @scenario(translations=1, stride=97)
    def test_the_number_of_turns_goes_by_the_data(wrap):
        loop = wrap(double_up)
        return [differentiate(lambda x: loop(x)[1], learned(x)) for x in (30.0, 200.0, 60.0, 35.0)]

    @scenario(translations=1, stride=31)
    def test_an_input_is_updated_in_place_and_may_grow(wrap):
        def grow(count, x):
            body = lambda n, y: (n - 1, paddle.concat([y, y[-1:] * 2]))  # noqa: E731
            while_loop(lambda n, y: n > 0, body, (count, x))

        pairs = [(paddle.to_tensor(count), paddle.ones([2])) for count in (2, 0, 1)]
        return [wrap(grow)(*pair) for pair in pairs], pairs

    def test_more_ways_than_are_kept_fill_no_cache(self):
        with sotto.record() as events:
            for power in range(25):
                x = paddle.to_tensor([0.5**power])
                sotto.assert_same(symbolic_translate(double_up)(x), double_up(x))
        self.assertEqual((events.translations, events.breaks, events.fallbacks), (1, [], []))


class Markers(CaptureCase):
    @scenario(translations=1, stride=23)
    def test_python_s_own_control_flow_is_captured_under_the_marker(wrap):
        def is_small(x):
            return x.sum() < 10

        @capture_control_flow
        def settle(x, count):
            while is_small(x) and not x.min() < 0:
                x = x * 3
            for _ in range(count):
                x = x.sin()
            return x if x.max() > 0 else -x

        step = wrap(lambda x, count: settle(x, count) + 1)
        return [
            differentiate(lambda x, count=count: step(x, paddle.to_tensor(count)), learned(x))
            for x, count in ((2.0, 1), (-1.0, 0), (20.0, 2), (2.5, 1))
        ]

    @scenario(breaks=["tensor-branch"])
    def test_the_marker_ends_with_its_function(wrap):
        sign = capture_control_flow(lambda x: 1 if x > 0 else -1)
        step = wrap(lambda x: x * sign(x) if sign(x) and x < 5 else x)
        return [step(paddle.to_tensor(x)) for x in (1.0, -1.0, 7.0)]

    @scenario(breaks=["explicit"])
    def test_the_other_markers(wrap):
        inner, outer = unified(lambda x: x * 2), force_dynamic(lambda x: x + 1)
        return wrap(lambda x: outer(inner(x)))(paddle.ones([2]))


if __name__ == "__main__":
    unittest.main()
