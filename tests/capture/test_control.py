"""Exceptions, generators and breaks, at any depth and inside any statement."""

import contextlib
import enum
import functools
import sys

import paddle
import sotto
from harness import CaptureCase, attempt, scenario
from paddle.jit.sot import psdb, symbolic_translate


class Mode(enum.Enum):
    ADD = 1
    SCALE = 2


class Base:
    def __init__(self, x):
        self.x = x + 1
        self.positive = bool(self.x > 0)

    def __call__(self, y):
        return self.x * y


class Derived(Base):
    def __init__(self, x):
        super().__init__(x * 2)
        self.twice = self.x * 2

    @property
    def half(self):
        return self.x / 2


@contextlib.contextmanager
def logged(log):
    log.append("enter")
    try:
        yield len(log)
    except KeyError:
        log.append("swallowed")
    finally:
        log.append("exit")


def scalar(value):
    return paddle.to_tensor(float(value))


class Exceptions(CaptureCase):
    @scenario(translations=2)
    def test_raised_and_caught_in_a_trace(wrap):
        def careful(table, x):
            try:
                return x * table["scale"]
            except KeyError as error:
                return x, error.args, sys.exc_info()[0]

        return [wrap(careful)(table, scalar(1)) for table in ({}, {"scale": 2}, {"other": 1})]

    @scenario()
    def test_an_uncaught_one_keeps_earlier_effects_and_its_chain(wrap):
        def fail(log, x):
            log.append(x + 1)
            try:
                return [][0]
            except IndexError as error:
                raise ValueError("bad") from error
            finally:
                log.append("finally")

        log = []
        return [attempt(wrap(fail), log, scalar(i)) for i in range(2)], log

    @scenario()
    def test_the_callers_exception_is_the_context(wrap):
        def context():
            try:
                raise KeyError("inner")
            except KeyError as error:
                return repr(error.__context__)

        def reraise():
            raise

        results = [wrap(context)(), attempt(wrap(reraise))]
        for message in "ab":
            try:
                raise ValueError(message)
            except ValueError:
                results += wrap(context)(), attempt(wrap(reraise))
        return results

    @scenario()
    def test_a_shape_error_is_the_same_exception(wrap):
        return attempt(wrap(lambda a, b: a + b), paddle.ones([2]), paddle.ones([3]))

    @scenario(fallbacks=["kernel-fault"])
    def test_an_op_that_fails_on_its_data_reaches_the_handler(wrap):
        def look_up(table, index, log):
            log.append("before")
            try:
                return paddle.gather(table, index)
            except Exception as error:
                log.append(str(error))

        log, table = [], paddle.arange(3)
        return [wrap(look_up)(table, paddle.to_tensor([i]), log) for i in (1, 7, 2)], log

    def test_a_traceback_leads_to_the_line_in_the_callee(self):
        def inner():
            return 1 // 0

        for _ in range(2):
            try:
                symbolic_translate(lambda: inner())()
            except ZeroDivisionError as error:
                last = error.__traceback__.tb_next.tb_next
            self.assertEqual(
                (last.tb_lineno, last.tb_next), (inner.__code__.co_firstlineno + 1, None)
            )

    def test_endless_recursion_is_a_recursion_error(self):
        def endless(n):
            return endless(n + 1)

        self.assertRaises(RecursionError, symbolic_translate(endless), 0)


class Language(CaptureCase):
    @scenario(translations=1)
    def test_generators_made_in_a_trace(wrap):
        def pipeline(x):
            def running():
                total = x
                while (step := (yield total)) is not None:
                    total = total + step
                return total

            def outer():
                yield (yield from running())

            generator = outer()
            return next(generator), generator.send(x), next(generator), sum(v * x for v in (1, 2))

        return wrap(pipeline)(scalar(1)), wrap(pipeline)(scalar(2))

    @scenario()
    def test_match_enums_and_star_forms(wrap):
        def apply(x, *steps, **named):
            first, *rest = steps
            for step in (*rest, first, {**named}):
                match step:
                    case (Mode.ADD, amount):
                        x = x + amount
                    case (Mode.SCALE, int(factor) | float(factor)) if factor:
                        x = x * factor
                    case {"label": label}:
                        return x, f"{label!r:>6}"
            return x

        return [
            wrap(apply)(scalar(1), (Mode.ADD, 2), [Mode.SCALE, 3], label="a"),
            wrap(apply)(scalar(1), (Mode.SCALE, 0), [Mode.ADD, 3]),
        ]

    @scenario(translations=3)
    def test_defaults_and_code_may_change(wrap):
        def scale(x, by=2, *, plus=0):
            return x * by + plus

        call = wrap(lambda x: functools.partial(scale, x)())
        results = [call(scalar(1))]
        scale.__defaults__, scale.__kwdefaults__ = (3,), {"plus": 1}
        results.append(call(scalar(1)))
        scale.__code__ = (lambda x, by=2, *, plus=0: x - by - plus).__code__
        return [*results, call(scalar(1))]

    @scenario(translations=1)
    def test_captured_functions_nest(wrap):
        inner = wrap(lambda x: x + 1)
        return wrap(lambda x: inner(inner(x)))(scalar(1))

    @scenario(breaks=["class-definition", "introspection"])
    def test_classes_and_eval_run_between_traces(wrap):
        def dynamic(x):
            class Local:
                value = x + 1

            hidden = x * 3  # noqa: F841
            return eval("hidden + Local.value")

        return wrap(dynamic)(scalar(1)), wrap(dynamic)(scalar(2))


class Resuming(CaptureCase):
    @scenario(breaks=["tensor-value"])
    def test_in_a_constructor_called_through_super(wrap):
        def build(x):
            made = Derived(x)
            return made(x), made.half, made.positive, made.twice

        return [wrap(build)(scalar(v)) for v in (1, -3, 2)]

    @scenario(breaks=["tensor-branch"])
    def test_in_with_try_and_nested_loops(wrap):
        def walk(x, log):
            for outer in range(2):
                with logged(log) as depth:
                    for inner in (1, 2):
                        try:
                            if x > depth:
                                raise KeyError(inner)
                        finally:
                            x = x + inner + outer
            return x

        log = []
        return [wrap(walk)(scalar(v), log) for v in (-9, 0, 9)], log

    @scenario(breaks=["explicit"])
    def test_while_handling_an_exception(wrap):
        def handle(x):
            try:
                raise ValueError("first")
            except ValueError:
                psdb.breakgraph()
                x = x + 1
                raise

        return attempt(wrap(handle), scalar(0))

    @scenario(breaks=["tensor-value"])
    def test_in_a_running_generator(wrap):
        def total(x, log):
            def items():
                log.append("started")
                yield x.item()
                yield x

            return [item * 2 for item in items()]

        log = []
        return wrap(total)(scalar(1), log), wrap(total)(scalar(2), log), log

    @scenario(breaks=["outside-iterator"])
    def test_over_an_iterator_from_outside(wrap):
        def take_two(x, source):
            for count, value in enumerate(source):
                x = x + value
                if count:
                    return x

        source = iter(range(5))
        return wrap(take_two)(scalar(0), source), wrap(take_two)(scalar(0), source), list(source)

    @scenario(breaks=["explicit"])
    def test_with_a_variable_still_unbound(wrap):
        def maybe(flag):
            if flag:
                value = 1
            psdb.breakgraph()
            return value

        return attempt(wrap(maybe), True), attempt(wrap(maybe), False)

    def test_a_loop_past_the_unroll_budget_is_cut(self):
        def count(limit):
            total = 0
            for i in range(limit):
                total += i
            return total

        with sotto.record() as events:
            self.assertEqual(symbolic_translate(count)(60_000), sum(range(60_000)))
        self.assertEqual([(row.code, row.count) for row in events.breaks], [("unroll-budget", 1)])
        self.assertLessEqual(events.translations, 4)
