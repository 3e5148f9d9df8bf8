"""What is recorded about breaks, misses and fallbacks, and the promises checked against them."""

import math

import paddle
import sotto
from harness import CaptureCase
from paddle.jit.sot import psdb, symbolic_translate
from paddle.jit.sot.utils import InnerError, allow_dynamic_shape_guard

SCALE = 2


class Config:
    mode = "fast"

    def __init__(self, temperature):
        self.temperature = temperature


class Slotted:
    __slots__ = ("name",)

    def __init__(self, name):
        self.name = name


def innermost(x):
    return x.item()


def middle(x):
    return innermost(x + 1) * 2


def outermost(x):
    return [middle(x) for _ in range(3)]


def line_of(function, offset):
    return function.__code__.co_firstlineno + offset


class Breaks(CaptureCase):
    def test_a_site_is_one_row_with_its_count_and_call_stack(self):
        with sotto.record() as events:
            for _ in range(2):
                symbolic_translate(outermost)(paddle.ones([]))
        (row,) = events.breaks
        self.assertEqual(
            (row.code, row.line, row.column, row.function, row.count),
            ("tensor-value", line_of(innermost, 1), 12, "innermost", 6),
        )
        self.assertEqual(
            [(call.function, call.line) for call in row.stack[:4]],
            [
                ("innermost", line_of(innermost, 1)),
                ("middle", line_of(middle, 1)),
                ("<listcomp>", line_of(outermost, 1)),
                ("outermost", line_of(outermost, 1)),
            ],
        )

    def test_a_break_under_native_code_names_the_innermost_line(self):
        def key(t):
            return float(t)

        with sotto.record() as events:
            symbolic_translate(lambda ts: sorted(ts, key=key))([paddle.ones([]), paddle.zeros([])])
        self.assertEqual(
            [(row.line, row.function) for row in events.breaks], [(line_of(key, 1), "key")]
        )

    def test_a_break_in_the_library_is_placed_in_the_users_code(self):
        def show(x):
            return repr(x)

        with sotto.record() as events:
            symbolic_translate(show)(paddle.ones([2]))
        self.assertEqual(
            {(row.file, row.line) for row in events.breaks}, {(__file__, line_of(show, 1))}
        )

    def test_a_break_is_not_blamed_on_calls_that_would_not_meet_it(self):
        ordered = symbolic_translate(lambda items: sorted(items, key=float))
        ordered([paddle.ones([]), paddle.zeros([])])
        with sotto.record() as events:
            self.assertEqual(ordered([2, 1]), [1, 2])
        self.assertEqual(events.breaks, [])

    def test_a_call_that_raised_does_not_leave_later_ones_uncaptured(self):
        def look_up(table):
            return table["k"] + int(psdb.in_sot())

        self.assertRaises(KeyError, symbolic_translate(look_up), {})
        with sotto.record() as events:
            self.assertEqual(symbolic_translate(look_up)({"k": 1}), 2)
        self.assertEqual([miss.source for miss in events.misses], ["table['k']"])

    def test_loading_a_library_module_is_no_break(self):
        def first_use():
            import heapq

            return heapq.nsmallest(1, [3, 1, 2])

        with sotto.record() as events:
            self.assertEqual(symbolic_translate(first_use)(), [1])
        self.assertEqual((events.breaks, events.translations), ([], 1))


class Misses(CaptureCase):
    def miss_of(self, function, first, second, between=lambda: None):
        captured = symbolic_translate(function)
        with sotto.record() as events:
            captured(*first)
            between()
            captured(*second)
        (miss,) = events.misses
        self.assertEqual(miss.file, __file__)
        return miss.source, miss.was, miss.now

    def test_an_attribute(self):
        x = paddle.ones([1])
        miss = self.miss_of(lambda x, cfg: x / cfg.temperature, (x, Config(1.0)), (x, Config(0.8)))
        self.assertEqual(miss, ("cfg.temperature", "1.0", "0.8"))

    def test_a_slot(self):
        miss = self.miss_of(lambda s: s.name.upper(), [Slotted("a")], [Slotted("b")])
        self.assertEqual(miss, ("s.name", "'a'", "'b'"))

    def test_a_class_attribute(self):
        self.addCleanup(setattr, Config, "mode", "fast")
        cfg = [Config(1.0)]
        miss = self.miss_of(
            lambda c: c.mode + "!", cfg, cfg, lambda: setattr(Config, "mode", "slow")
        )
        self.assertEqual(miss, ("Config.mode", "'fast'", "'slow'"))

    def test_a_global(self):
        self.addCleanup(globals().update, SCALE=2)
        miss = self.miss_of(lambda: SCALE + 1, (), (), lambda: globals().update(SCALE=2.0))
        self.assertEqual(miss, ("type(SCALE)", "int", "float"))

    def test_a_cell(self):
        offset = 1

        def shift():
            nonlocal offset
            offset = 5

        self.assertEqual(self.miss_of(lambda: offset + 1, (), (), shift), ("offset", "1", "5"))

    def test_a_nested_item(self):
        miss = self.miss_of(lambda d: d["k"][0][1] * 2, [{"k": [(0, 1)]}], [{"k": [(0, 2)]}])
        self.assertEqual(miss, ("d['k'][0][1]", "1", "2"))

    def test_a_key_that_appears(self):
        miss = self.miss_of(lambda d: d.get("k"), [{}], [{"k": 3}])
        self.assertEqual(miss, ("d['k']", "missing", "3"))

    def test_a_size_and_a_dtype(self):
        def first(cache):
            return cache[0] + 1

        miss = self.miss_of(first, [[paddle.ones([2, 4])]], [[paddle.ones([2, 5])]])
        self.assertEqual(miss, ("cache[0].shape[1]", "4", "5"))
        miss = self.miss_of(lambda x: -x, [paddle.ones([1])], [paddle.ones([1], "int64")])
        self.assertEqual(miss, ("x.dtype", "float32", "int64"))

    def test_a_predicate_on_a_symbolic_number(self):
        captured = symbolic_translate(lambda n: "big" if n * 2 > 10 else "small")
        with sotto.record() as events:
            self.assertEqual([captured(n) for n in (1, 2, 3, 9)], ["small"] * 3 + ["big"])
        self.assertEqual(events.misses[-1][:3], ("(n * 2) > 10", "False", "True"))


class Fallbacks(CaptureCase):
    def test_a_full_cache_still_serves_hits_and_interprets_the_rest(self):
        captured = symbolic_translate(lambda n: n + 1)
        with allow_dynamic_shape_guard(False), sotto.record() as events:
            results = [captured(n) for n in [*range(25), 3]]
        self.assertEqual(results, [*range(1, 26), 4])
        self.assertEqual((events.translations, events.hits), (20, 1))
        self.assertEqual([(row.code, row.count) for row in events.fallbacks], [("cache-full", 5)])

    def test_fallback_runs_the_rest_of_the_function_eagerly(self):
        def function():
            before = psdb.in_sot()
            psdb.fallback()
            return before, psdb.in_sot()

        with sotto.record() as events:
            self.assertEqual(symbolic_translate(function)(), (True, False))
        self.assertEqual(
            ([row.code for row in events.fallbacks], events.breaks), (["explicit"], [])
        )

    def test_a_generator_function_is_not_captured_in_silence(self):
        def numbers():
            yield 1

        with sotto.record() as events:
            self.assertEqual(list(symbolic_translate(numbers)()), [1])
        self.assertEqual([row.code for row in events.fallbacks], ["generator"])


class Promises(CaptureCase):
    def test_a_break_names_its_line_and_reason_on_every_call(self):
        def ceiling(x):
            return math.ceil(x) + 1

        x = paddle.to_tensor(1.2)
        self.assertEqual(symbolic_translate(ceiling)(x), 3)
        psdb.check_no_breakgraph(ceiling)
        for _ in range(2):
            with self.assertRaises(InnerError) as caught:
                symbolic_translate(ceiling)(x)
            self.assertIn(
                f"{__file__}:{line_of(ceiling, 1)}:20: tensor-value", str(caught.exception)
            )

    def test_the_function_cannot_catch_its_own_broken_promise(self):
        @psdb.check_no_breakgraph
        def function():
            try:
                psdb.breakgraph()
            except BaseException:
                pass

        self.assertRaises(InnerError, symbolic_translate(function))

    def test_a_tensor_branch_passes_only_in_the_marked_function_itself(self):
        @psdb.check_no_breakgraph
        def branch(x):
            return x if x > 0 else -x

        @psdb.check_no_breakgraph
        def caller(x):
            return branch(x)

        x = paddle.to_tensor(-1.0)
        self.assertEqual(symbolic_translate(branch)(x).item(), 1.0)
        self.assertRaises(InnerError, symbolic_translate(caller), x)

    def test_a_fallback_breaks_check_no_fallback(self):
        @psdb.check_no_fallback
        def function():
            psdb.fallback()

        self.assertRaises(InnerError, symbolic_translate(function))
