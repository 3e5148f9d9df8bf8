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

    @scenario(breaks=["tensor-value", "introspection"])
    def test_a_callee_sees_them_after_an_earlier_break(wrap):
        def step(x):
            y = x + 1
            return float(y.sum()), variables_of_caller()

        return [wrap(step)(paddle.ones([2])) for _ in range(2)]

    @scenario(breaks=["tensor-branch"])
    def test_builtins_that_read_the_frame_do_so_under_any_name(wrap):
        def step(x, look):
            scale, y = 3, x + 1  # noqa: F841
            if x.sum() > 0:
                x = -x
            seen = look()
            return sorted(seen), seen["y"] if look is not dir else None

        return [wrap(step)(paddle.ones([2]), look) for look in (locals, vars, dir)]


def family():
    class Meta(type):
        level = 1

    class Base(metaclass=Meta):
        pass

    class Derived(Base):
        pass

    return Meta, Base, Derived


class Classes(CaptureCase):
    @scenario(translations=5)
    def test_names_are_read_afresh_after_a_renaming(wrap):
        Meta, Base, Derived = family()

        def names(value):
            kind = type(value)
            return kind.__name__, repr(kind), kind.__base__.__name__, type(kind).__name__

        seen = [wrap(names)(Derived())]
        for kind, which in (Derived, "name"), (Derived, "qualname"), (Base, "name"), (Meta, "name"):
            setattr(kind, f"__{which}__", "Other")
            seen.append(wrap(names)(Derived()))
        return seen

    @scenario(translations=2)
    def test_a_message_quotes_the_present_name(wrap):
        Derived = family()[2]
        complain = wrap(lambda value: attempt(lambda: value + 1))
        before = complain(Derived())
        Derived.__name__ = "Other"
        return before, complain(Derived())

    @scenario(translations=1)
    def test_renaming_another_class_is_no_miss(wrap):
        Derived, unrelated = family()[2], family()[2]
        name = wrap(lambda value: type(value).__name__)
        before = name(Derived())
        unrelated.__name__ = "Other"
        return before, name(Derived())

    @scenario(translations=2)
    def test_a_class_may_change_its_metaclass(wrap):
        Derived = family()[2]
        level = wrap(lambda kind: kind.level)
        before = level(Derived)
        Derived.__class__ = type("Rival", (type,), {"level": 2})
        return before, level(Derived)

    @scenario()
    def test_a_key_or_an_item_of_a_set_may_change_its_class(wrap):
        _, Base, Derived = family()
        item = Base()
        holders = {item: 1}, {item}, {(item, 1): 2}
        test = wrap(
            lambda held: [isinstance(k[0] if type(k) is tuple else k, Derived) for k in held]
        )
        before = [test(held) for held in holders]
        item.__class__ = Derived
        return before, [test(held) for held in holders]


class NotANumber(CaptureCase):
    @scenario(translations=1)
    def test_each_hit_makes_its_own(wrap):
        def make():
            nan = float("nan")
            return nan, [nan], float("nan")

        (a, held, b), (c, _, _) = wrap(make)(), wrap(make)()
        return a in held, b in held, c in held

    @scenario(translations=1)
    def test_another_one_is_no_miss(wrap):
        return [wrap(repr_of)(float("nan")) for _ in range(3)]

    @scenario(breaks=["object-identity"])
    def test_two_are_told_apart(wrap):
        same = wrap(lambda a, b: [a] == [b])
        nan = float("nan")
        return same(nan, nan), same(nan, float("nan")), same(nan, nan)


def repr_of(value):
    return repr(value)
