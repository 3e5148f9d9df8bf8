import copy
import math
import numbers
import unittest

INF, NAN = math.inf, math.nan


class ComplexTest(unittest.TestCase):
    def assert_shows(self, *pairs):
        for value, text in pairs:
            self.assertEqual(repr(value), text)

    def test_literals_and_repr_keep_the_signs_of_zeroes(self):
        self.assert_shows(
            (1j, "1j"), (-1j, "(-0-1j)"), (0 - 1j, "-1j"), (1_0.5e1J, "105j"), (007j, "7j"),
            (1e16 + 1e-5j, "(1e+16+1e-05j)"), (complex(NAN, -INF), "(nan-infj)"),
            (complex(0, -0.0), "-0j"), (complex(1.5, NAN), "(1.5+nanj)"),
        )  # fmt: skip
        self.assertEqual([type(x) for x in (1.0, 1j, 0j or 2)], [float, complex, int])

    def test_arithmetic_mixes_with_other_numbers(self):
        self.assert_shows(
            ((1 + 2j) * (3 - 4j), "(11+2j)"), ((1 + 2j) / (3 - 4j), "(-0.2+0.4j)"),
            (True / 2j, "-0.5j"), (2**70 - 1j, "(1.1805916207174113e+21-1j)"),
            ((1e200 + 1e200j) / (1e200 + 1e200j), "(1+0j)"), (INF * 1j, "(nan+infj)"),
            (abs(3 - 4j), "5.0"), ((1 + 2j).conjugate(), "(1-2j)"), (sum([1j, 2]), "(2+1j)"),
        )  # fmt: skip

    def test_powers(self):
        self.assert_shows(
            (1j**2, "(-1+0j)"), ((1 + 1j) ** -2, "-0.5j"), (0j**0, "(1+0j)"), (0j**2.5, "0j"),
            (1j**1j, "(0.20787957635076193+0j)"), ((-4) ** 0.5, "(1.2246467991473532e-16+2j)"),
            (pow(-8.0, 1 / 3), "(1.0000000000000002+1.7320508075688772j)"),
        )  # fmt: skip

    def test_what_has_no_value_raises(self):
        for error, text in [
            (ZeroDivisionError, "1j / 0"), (ZeroDivisionError, "0j ** -1"),
            (ZeroDivisionError, "0 ** 1j"), (OverflowError, "1e200j ** 2.5"),
            (OverflowError, "abs(1.5e308 + 1.5e308j)"), (OverflowError, "10 ** 400 + 1j"),
            (TypeError, "1j < 2j"), (TypeError, "1j // 1"), (TypeError, "float(1j)"),
            (TypeError, "int(1j)"), (TypeError, "complex('1', 2)"), (TypeError, "complex([])"),
            (TypeError, "complex(1, '2')"), (ValueError, "format(1j, '05')"),
            (ValueError, "format(1j, '=5')"), (ValueError, "format(1j, '%')"),
            (SyntaxError, "0x1j"), (SyntaxError, "1jx"),
        ]:  # fmt: skip
            with self.subTest(text), self.assertRaises(error):
                eval(text)

    def test_equal_numbers_hash_alike(self):
        self.assertEqual(len({hash(x) for x in (2, 2.0, 2 + 0j, complex(2, -0.0))}), 1)
        self.assertNotEqual(complex(2**53), 2**53 + 1)
        self.assertEqual([hash(1.5 - 2j), hash(-1 + 0j)], [1152921504604846971, -2])

    def test_text_is_read(self):
        self.assert_shows(
            (complex(" ( 1+2J ) "), "(1+2j)"), (complex("-j"), "-1j"), (complex("1e1"), "(10+0j)"),
            (complex("1_0-j"), "(10-1j)"), (complex("-Infinity+nanj"), "(-inf+nanj)"),
        )  # fmt: skip
        for text in ["", "1+", "1 + 2j", "(1j", "1j)", "1j+1", "1+2", "1e+j", ".j", "1__0j", "+-j"]:
            with self.subTest(text), self.assertRaises(ValueError):
                complex(text)

    def test_other_objects_are_converted(self):
        class Turn:
            def __complex__(self):
                return 1j

        class Sub(complex):
            pass

        self.assert_shows(
            (complex(*()), "0j"), (complex(Turn(), 2), "3j"), (complex(1j, 1j), "(-1+1j)"),
            (complex(imag=2), "2j"), (complex(-0.0, -0.0), "(-0-0j)"),
        )  # fmt: skip
        self.assertEqual((type(copy.deepcopy(Sub(1, 2))), type(+Sub(1))), (Sub, complex))
        self.assertIsInstance(1j, numbers.Complex)
        self.assertNotIsInstance(1j, numbers.Real)

    def test_format(self):
        for value, spec, text in [
            (1.5 - 2j, ".2f", "1.50-2.00j"), (2j, "+", "+2j"), (2j, "g", "0+2j"),
            (1234.5 + 1j, "*^16,", "**(1,234.5+1j)**"), (123 + 0.5j, ".2", "(1.2e+02+0.5j)"),
            (1j, "#", "1.j"), (complex(INF, 1), ".1E", "INF+1.0E+00j"), (-0.1j, "z.0f", "0+0j"),
        ]:  # fmt: skip
            self.assertEqual(format(value, spec), text)

    def test_patterns(self):
        def kind(z):
            match z:
                case 1j | -2j:
                    return "imaginary"
                case -1 + 2j | {3 - 1j: _}:
                    return "both"
                case complex(real=5):
                    return "five"

        self.assertEqual(
            [kind(z) for z in (-2j, -1 + 2j, {3 - 1j: 0}, 5 + 1j, 2j)],
            ["imaginary", "both", "both", "five", None],
        )
        for pattern in ["1 + 2", "1j + 2j", "1 + x", "'a' + 1j"]:
            with self.subTest(pattern), self.assertRaises(SyntaxError):
                exec(f"match 0:\n case {pattern}: pass")


if __name__ == "__main__":
    unittest.main()
