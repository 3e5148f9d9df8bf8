"""The less common parts of the language, under capture."""

import inspect
import sys

import paddle
import sotto
from harness import CaptureCase, attempt, scenario
from paddle.jit.sot import symbolic_translate


class ComplexNumbers(CaptureCase):
    @scenario(translations=3)
    def test_a_complex_argument_is_guarded_by_value(wrap):
        turn = wrap(lambda z: repr(z * 1j) + repr(z))
        return [turn(z) for z in (complex(1, 0), complex(1, 0), complex(1, -0.0), 2j)]

    @scenario()
    def test_a_power_may_turn_complex_between_calls(wrap):
        root = wrap(lambda x: repr(x**0.5))
        return [attempt(root, x) for x in (4.0, 9.0, 16.0, -4.0, -9.0, 25.0)]

    @scenario()
    def test_parts_that_vary_are_not_baked_in(wrap):
        make = wrap(lambda x, n: (complex(x, n), n * 1j == 2j))
        return [make(x, n) for x, n in ((0.5, 1), (1.5, 2), (2.5, 3), (3.5, 2))]


def variables_of_caller():
    return dict(sys._getframe(1).f_locals)


class Frames(CaptureCase):
    @scenario(breaks=["introspection"])
    def test_a_new_frame_on_each_call_is_no_miss(wrap):
        named = wrap(lambda x: (sys._getframe().f_code.co_name, x + 1))
        return [named(paddle.ones([2])) for _ in range(30)]

    @scenario(breaks=["introspection"] * 3)
    def test_frames_that_a_trace_entered_are_real(wrap):
        def inner():
            frame = inspect.currentframe()
            above = frame.f_back
            return above.f_lineno - above.f_code.co_firstlineno

        def outer(x):
            y = x + 1
            return y, inner()

        return [wrap(outer)(paddle.ones([2])) for _ in range(2)]

    def test_a_callee_sees_variables_that_the_caller_no_longer_reads(self):
        def step(x):
            y = x + 1
            return y * 2, variables_of_caller()

        x = paddle.ones([2])
        for _ in range(2):
            sotto.assert_same(symbolic_translate(step)(x), step(x))

    def test_variables_that_an_earlier_break_dropped_are_not_passed_over(self):
        def step(x):
            y = x + 1
            return float(y.sum()), variables_of_caller()

        _, message, _ = attempt(symbolic_translate(step), paddle.ones([2]))
        self.assertIn("f_locals of step is not supported", message)
