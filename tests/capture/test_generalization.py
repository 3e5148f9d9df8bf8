"""Numbers and sizes that change become symbolic, once."""

import math

import paddle
import sotto
from harness import CaptureCase, attempt, scenario
from paddle.jit.sot import symbolic_translate
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from paddle.jit.sot.utils import allow_dynamic_shape_guard


class Counter:
    steps = 0


class TranslationCounts(CaptureCase):
    def count(self, function, calls):
        OpcodeExecutorCache().clear()
        captured = symbolic_translate(function)
        with sotto.record() as events:
            for args in calls:
                sotto.assert_same(captured(*args), function(*args))
        self.assertEqual(events.fallbacks, [])
        return events.translations

    def test_a_step_counter(self):
        def step(counter, x):
            counter.steps += 1
            return x * counter.steps

        counter, captured = Counter(), symbolic_translate(step)
        counter.steps = 0
        with sotto.record() as events:
            results = [captured(counter, paddle.ones([])).item() for _ in range(500)]
        self.assertEqual((results, events.translations), (list(range(1, 501)), 2))

    def test_a_changing_float(self):
        def decay(x, rate):
            return x * rate + math.exp(-rate) / (1 + rate)

        x = paddle.ones([3])
        self.assertEqual(self.count(decay, [(x, step / 7) for step in range(1, 500)]), 2)

    def test_a_sequence_growing_from_2_to_500(self):
        def attend(keys, query):
            keys = paddle.concat([keys, query], axis=0)
            scores = paddle.matmul(query, keys.T) / math.sqrt(keys.shape[0])
            return paddle.matmul(paddle.nn.functional.softmax(scores), keys), keys[-2:], len(keys)

        query = paddle.randn([1, 4])
        self.assertEqual(
            self.count(attend, ((paddle.randn([n, 4]), query) for n in range(2, 501))), 2
        )

    def test_a_list_growing_from_2_to_500(self):
        def latest(history):
            return (history[-1] + history[0]) / len(history)

        items = [paddle.full([2], float(i)) for i in range(500)]
        self.assertEqual(self.count(latest, ((items[:n],) for n in range(2, 501))), 2)

    def test_a_loop_with_a_break_costs_the_same_at_any_length(self):
        def bounce(x, trips):
            for trip in range(trips):
                x = x - trip if x.sum() > 0 else x + trip + 1
            return x

        counts = [self.count(bounce, [(paddle.ones([2]), trips)]) for trips in (10, 10_000)]
        self.assertEqual(counts[0], counts[1])

    def test_a_value_that_is_only_passed_along_is_not_guarded(self):
        calls = [(n, str(n), (n, [n] * n)) for n in range(5)]
        self.assertEqual(self.count(lambda a, b, c: [a, {"b": b}, c], calls), 1)

    def test_a_size_of_0_stays_fixed_but_not_one_of_1(self):
        calls = [(paddle.ones([n]),) for n in (2, 3, 4, 1, 0, 5, 1, 0)]
        self.assertEqual(self.count(lambda x: x * 2, calls), 3)

    def test_the_guard_turns_it_off(self):
        calls = [(paddle.ones([n]), n) for n in range(2, 8)]
        with allow_dynamic_shape_guard(False):
            self.assertEqual(self.count(lambda x, n: x + n, calls), 6)
        self.assertEqual(self.count(lambda x, n: x + n, calls), 2)


class SymbolicValues(CaptureCase):
    @scenario()
    def test_arithmetic_that_leaves_machine_numbers(wrap):
        arithmetic = wrap(lambda a, b: (a * b, a // b, a % b, a / b, a**b, -a, abs(a), a << 1))
        pairs = [(1, 2), (2, 3), (-7, 2), (7, -2), (2**62, 3), (5, 0), (0, -1), (-(2**63), 1)]
        return [attempt(arithmetic, *pair) for pair in pairs]

    @scenario(breaks=["object-identity"])
    def test_floats_keep_their_signs_and_nans(wrap):
        probe = wrap(lambda v: (v + 0, v * 1, -v, v == v, v < 0, bool(v), [v].count(v)))
        return [probe(v) for v in (1.5, 2.5, 0.0, -0.0, math.nan, math.inf, -1.0)]

    @scenario()
    def test_math_outside_its_domain(wrap):
        root = wrap(lambda v: math.sqrt(v) + math.log(v))
        return [attempt(root, v) for v in (1.0, 4.0, 9.0, -1.0, 0.0, math.inf)]

    @scenario(translations=3)
    def test_equal_numbers_of_other_types(wrap):
        show = wrap(lambda v: repr(v))
        return [show(v) for v in (1, True, 1.0, 1)]

    @scenario()
    def test_an_index_that_changes(wrap):
        def pick(items, i):
            items.append("new")
            return items[i]

        return [attempt(wrap(pick), list("abc"), i) for i in (0, 1, 2, 3, 4, -1, -2, -5)]

    @scenario()
    def test_sizes_that_were_equal_may_differ(wrap):
        add = wrap(lambda a, b: (a + b).sum())
        sizes = [(2, 2), (3, 3), (4, 4), (4, 1), (4, 5), (1, 6)]
        return [attempt(add, paddle.arange(m), paddle.arange(n)) for m, n in sizes]

    @scenario()
    def test_slices_and_reshapes_by_symbolic_numbers(wrap):
        def window(x, start):
            return x[start : start + 3] * 2, x.reshape([-1, 2])[start // 2 :].sum(0)

        calls = [(6, 0), (8, 1), (10, 2), (10, 8), (10, -2), (4, 9), (7, 1)]
        return [attempt(wrap(window), paddle.arange(n), start) for n, start in calls]
