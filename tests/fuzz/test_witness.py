"""Each aspect of a run shows in its record, so that a difference in it cannot be missed."""

import functools
import unittest

import _compare
import paddle
from sotto_fuzz import compare, sample
from sotto_fuzz._witness import Witness

total = 0


class Box:
    pass


def record(act, variant):
    hidden = functools.partial(act, variant)  # so that the variant itself is not recorded

    def play(capture):
        capture(hidden)([1], Box(), sample([2], grad=True))

    return Witness(is_captured=False, backward=True).watch(play)


def set_global(value):
    global total
    total = value


def set_grad(x):
    x.grad = paddle.zeros([2])
    return x * 1


def fail(error, cause=None):
    raise error from cause


ACTS = {
    "result": lambda variant, items, box, x: 1.0 if variant else 1,
    "item": lambda variant, items, box, x: items.append(variant),
    "attribute": lambda variant, items, box, x: setattr(box, "n", variant),
    "global": lambda variant, items, box, x: set_global(variant),
    "output": lambda variant, items, box, x: print(variant),
    "exception": lambda variant, items, box, x: fail(ValueError(variant)),
    "cause": lambda variant, items, box, x: fail(ValueError(), KeyError() if variant else None),
    "identity": lambda variant, items, box, x: items if variant else list(items),
    "dict order": lambda variant, items, box, x: {1: 0, 2: 0} if variant else {2: 0, 1: 0},
    "iterator": lambda variant, items, box, x: iter([variant]),
    "bounds": lambda variant, items, box, x: slice([variant]),
    "flag of a gradient": lambda variant, items, box, x: x * 1 if variant else set_grad(x),
    "closure": lambda variant, items, box, x: lambda: variant,
    "shared memory": lambda variant, items, box, x: x.detach() if variant else x.detach().clone(),
    "gradient": lambda variant, items, box, x: x + (x if variant else x.detach()),
    "random state": lambda variant, items, box, x: paddle.rand([1 + variant]) is None,
}


class WitnessTest(unittest.TestCase):
    def test_each_aspect_is_recorded(self):
        for aspect, act in ACTS.items():
            with self.subTest(aspect):
                self.assertIsNone(_compare.difference(record(act, True), record(act, True)))
                self.assertIsNotNone(_compare.difference(record(act, True), record(act, False)))

    def test_a_program_that_is_not_repeatable_is_no_mismatch(self):
        runs = []
        with self.assertRaisesRegex(RuntimeError, "two eager runs differ"):
            compare(lambda capture: runs.append(0) or len(runs))

    def test_what_contains_itself_can_be_compared(self):
        def knot():
            items = []
            items.append([items])
            return items, slice(items)

        compare(lambda capture: capture(knot)(), backward=True)

    def test_a_sample_leaves_the_random_state_alone(self):
        state = paddle.get_rng_state()
        first = sample([50], "float16", seed=3, extremes=True)
        self.assertEqual(paddle.get_rng_state(), state)
        self.assertFalse(first.isfinite().all())
        self.assertIsNone(_compare.difference(first, sample([50], "float16", 3, extremes=True)))
