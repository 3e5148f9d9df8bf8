"""Sizes that depend on data stay in one entry, unless the program's own Python needs them."""

import math

import paddle
import paddle.nn.functional as F
import sotto
from harness import CaptureCase, attempt, scenario
from paddle.jit.sot import symbolic_translate
from paddle.vision import ops

ROWS = 8
COUNTS = (3, 0, 1, 2, 5, 8, 0, 4, 1)

# `x` is [8, 4]. `m` is a mask of its rows, `n` counts them, and `ids` has up to n + 1 values.
WHOLE = """
x[m] * 2
x[m, 1:].sum(0)
x[x > n - 4].sum()
x[:, m[:4]]
x[m][x[m] > 0]
x[m] @ x[~m].T
x[m][:3].mean(0)
x[m] - x[m][:1] * x[m][-1:]
x.index_put((m,), x[m] * 2)
paddle.nonzero(x * m.astype("float32")[:, None])
paddle.where(m)
paddle.masked_select(x, m[:, None])
paddle.unique(ids, return_index=True, return_inverse=True, return_counts=True)
paddle.unique_consecutive(ids.sort(), return_counts=True)
paddle.bincount(ids, minlength=n)
x.repeat_interleave(ids, 0)
x[:n]
x[n * 2 - 6 :]
x[n % 8]
x[:n].reshape([n, 2, 2])
x[:1].tile([n, 1])
x[:1].expand([n, 4])
x.split([n, -1])
x.roll(n, 0)
x.sum(n % 2)
x[:, 0].topk(n // 2 + 1)[0]
paddle.arange(n)
paddle.eye(n)
paddle.linspace(0, 1, n)
paddle.zeros(paddle.stack([n, n + 1]))
F.one_hot(ids)
F.sequence_mask(ids)
F.cross_entropy(x[m], ids[m] % 4, reduction="sum")
x.sum() / (x[m].shape[0] + 1)
x.sum() * len(x[m]) + x[m].size
x ** x[m].shape[0]
x[: len(x[m]) // 2]
x * (len(x[m]) > 2)
(2 == len(x[m])) * x + (keep := len(x[m]) < 4) * x.exp() + keep
(paddle.full([1], len(x[m]) > 2), len(x[m]) > 4)
paddle.concat([x[m], x[~m]]) + x if len(x) else x
x if x[m].shape[1] == 4 else -x
sum(x[m & (ids == k)].sum() for k in range(2))
ops.nms(boxes[m], 0.3, x[m][:, 0])
ops.nms(boxes, 0.3, x[:, 0], ids, [0, 1, 2], 3)
ops.matrix_nms(boxes[m][None], x[m].T[None], 0.1, 0.1, 5, 5)
ops.distribute_fpn_proposals(boxes[m] * 50, 2, 3, 3, 56, rois_num=n[None])
"""

NEEDED = """
x if x[m].shape[0] > 2 else -x
x if len(x[m]) else -x
x if x[m][:5].size else -x
x if x[m][:1].shape[0] > 0 else -x
x if len(x[m][-1:]) else -x
x if x[:n].shape[0] - 1 else -x
x / max(len(x[m]), 1)
x * math.sqrt(len(x[m]))
x * float(len(x[m]))
x * int(len(x[m]))
x * abs(len(x[m]))
[x for _ in range(len(x[m]))]
list(x[m])
x[m].unbind()
([x] * 9)[len(x[m])]
f"{len(x[m])}"
{len(x[m]): x}
x if len(x[m][5:]) else -x
x if len(x[m[:, None].expand([8, 4])].reshape([-1, 4])) else -x
(paddle.concat([x[m], x[~m]]) + x, x if len(x[m] + 1) else -x)
(same := len(x[m]) == 3, x if len(x[m] + 1) else x * same)
(keep := len(x[m]) > 2, x if keep else -x)
(keep := len(x[m]) > 2, not keep)
(keep := len(x[m]) > 2, x if keep & True else -x)
(keep := len(x[m]) > 2, x if -keep else -x)
(keep := len(x[m]) > 2, keep is True)
[x, -x][len(x[m]) > 2]
any([len(x[m]) > 2])
f"{len(x[m]) > 2}"
"""


def function_of(expression):
    names = {"paddle": paddle, "F": F, "ops": ops, "math": math}
    return eval(f"lambda x, m, n, ids, boxes: {expression}", names)


def outcome(function, count):
    paddle.seed(count)
    x, m = paddle.randn([ROWS, 4]), paddle.randperm(ROWS) < count
    x.stop_gradient = False
    boxes = paddle.rand([ROWS, 4]) + paddle.to_tensor([0.0, 0, 1, 1])
    result = function(x, m, m.sum(), paddle.arange(ROWS) % (count + 1), boxes)
    if isinstance(result, paddle.Tensor) and not result.stop_gradient:
        (result * result).sum().backward()
    return result, x.grad


def first(count, size=ROWS):
    return paddle.arange(size) < count


class TestMeasuredSizes(CaptureCase):
    def events_of(self, expression, counts):
        function = function_of(expression)
        captured = symbolic_translate(function)
        with sotto.record() as events:
            for count in counts:
                sotto.assert_same(outcome(captured, count), outcome(function, count))
        return events

    def test_one_translation_serves_every_size_forward_and_backward(self):
        for expression in WHOLE.strip().splitlines():
            with self.subTest(expression):
                events = self.events_of(expression, COUNTS)
                self.assertEqual((events.breaks, events.fallbacks, events.misses), ([], [], []))
                self.assertEqual((events.translations, events.hits), (1, len(COUNTS) - 1))

    def test_only_size_0_needs_a_variant(self):
        for expression in ("x[m] * 2", "x[:n]", "x[m][:4]", "paddle.arange(n)"):
            self.assertEqual(self.events_of(expression, range(1, 8)).variants, 0)
            self.assertEqual(self.events_of(expression, [3, 0, 1, 5, 0]).variants, 1)

    def test_python_that_needs_a_size_breaks_whatever_the_size_is(self):
        for expression in NEEDED.strip().splitlines():
            for count in (0, 1, 3):
                with self.subTest(expression, count=count):
                    breaks = self.events_of(expression, [count]).breaks
                    self.assertEqual([row.code for row in breaks][:1], ["data-dependent-shape"])

    def test_a_size_that_has_been_broadcast_is_still_measured(self):
        expression = "(row := x[m][:1], row * x, x if len(row.flatten()) > 4 else -x)"
        for count in (1, 3):
            breaks = self.events_of(expression, [count]).breaks
            self.assertEqual([row.code for row in breaks][:1], ["data-dependent-shape"])

    def test_reading_a_tensor_is_still_a_break(self):
        for expression in ("x[: int(n)]", "x[::n]"):
            breaks = self.events_of(expression, [3]).breaks
            self.assertEqual([row.code for row in breaks], ["tensor-value"])

    def test_variants_fill_no_cache_and_spend_no_budget(self):
        def experts(x, routes):
            return sum([(x[routes == k] * k).sum() for k in range(5)])

        def step(function, number):
            counts = [number >> k & 1 for k in range(5)]
            routes = [k for k, count in enumerate(counts) for _ in range(count)]
            x = paddle.linspace(-1, 1, ROWS)
            x.stop_gradient = False
            result = function(x, paddle.to_tensor(routes + [9] * (ROWS - len(routes))))
            result.backward()
            return result, x.grad

        captured = symbolic_translate(experts)
        with sotto.no_breaks, sotto.max_translations(1), sotto.record() as events:
            for number in [*range(32), *range(0, 32, 3)]:
                sotto.assert_same(step(captured, number), step(experts, number))
        self.assertGreaterEqual(events.variants, 31)
        self.assertEqual(events.translations, 1)

    def test_a_change_in_the_program_is_still_a_retranslation(self):
        captured = symbolic_translate(lambda x, m, how: getattr(x[m], how)())
        with sotto.record() as events:
            for count, how in [(3, "exp"), (0, "exp"), (3, "sin"), (0, "sin")]:
                captured(paddle.ones([ROWS]), first(count), how)
        self.assertEqual((events.translations, events.variants), (2, 2))
        self.assertEqual([row.source for row in events.misses], ["how"])

    @scenario(translations=1, stride=997)
    def test_a_recurrent_layer_may_lie_between_measurements(wrap):
        paddle.seed(0)
        layer = paddle.nn.GRU(2, 2)

        @wrap
        def encode(x, m):
            states = layer(x[m][None])[0]
            return states[states > 0]

        return [encode(paddle.randn([ROWS, 2]), first(count)) for count in (3, 5, 2)]

    @scenario(translations=1, stride=3)
    def test_writes_before_a_measurement_happen_once(wrap):
        log, total = [], paddle.zeros([ROWS])

        @wrap
        def step(x, m):
            log.append(len(log))
            total.add_(x)
            total[m] = total[m] * 2
            return total[total > 3], len(total[m])

        def play(count):
            del log[:]
            return step(paddle.ones([ROWS]), first(count)), list(log), total.clone()

        return [play(count) for count in (3, 0, 1, 5, 3)]

    @scenario(translations=2, stride=7)
    def test_measured_and_varying_sizes_mix(wrap):
        pick = wrap(lambda x, m, other: (x[m] + other[: x[m].shape[0]], x[m] + x[:1]))
        cases = [(4, 3), (5, 5), (6, 1), (7, 0), (9, 4)]
        return [pick(paddle.ones([n]), first(k, n), paddle.arange(n) * 1.0) for n, k in cases]

    @scenario(stride=7)
    def test_a_size_may_broadcast_on_one_call_and_fail_on_the_next(wrap):
        add = wrap(lambda x, m, y: x[m] + y)
        x, y = paddle.arange(ROWS), paddle.arange(3)
        return [attempt(add, x, first(count), y) for count in (2, 3, 1, 0, 3, 4, 1)]

    @scenario(stride=7)
    def test_the_library_runs_the_same_instructions_for_a_measured_1(wrap):
        @wrap
        def square(x, m):
            both = paddle.broadcast_shape(x[m].shape, x[m].shape)
            return 1 / int(paddle.einsum("i,i->i", x[m], x[m]).ndim - 1), both

        return attempt(square, paddle.ones([ROWS]), first(1))

    def test_an_exception_due_to_data_does_not_end_later_calls(self):
        largest = symbolic_translate(lambda x, m: sum(x[each].max() for each in [m]))
        with self.assertRaises(ValueError):
            largest(paddle.ones([ROWS]), first(0))
        largest(paddle.ones([ROWS]), first(3))
        with sotto.record() as events, sotto.no_breaks:
            self.assertEqual(largest(paddle.arange(ROWS) * 1.0, first(4)), 3)
        self.assertEqual((events.translations, events.hits), (0, 1))

    @scenario(fallbacks=["kernel-fault"], translations=1, stride=7)
    def test_a_fault_before_a_measurement_changes_nothing(wrap):
        log = []

        @wrap
        def pick(x, index):
            log.append(1)
            chosen = x[index]
            return chosen[chosen > 0]

        x = paddle.arange(ROWS)
        return [attempt(pick, x, paddle.to_tensor([1, 2, last])) for last in (99, 3, 0)], log

    @scenario(translations=1, stride=7)
    def test_a_tensor_index_gives_a_view(wrap):
        row = wrap(lambda x, index: x[index])
        x = paddle.zeros([3, 2])
        for index in (0, 2, -2):
            row(x, paddle.to_tensor(index)).add_(paddle.ones([2]) * index)
        return x
