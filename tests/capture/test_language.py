"""The less common parts of the language, under capture."""

from harness import CaptureCase, attempt, scenario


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
