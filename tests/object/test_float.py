import unittest

INF, NAN = float("inf"), float("nan")


class Length(float):
    pass


class Text(unittest.TestCase):
    def test_repr_is_the_shortest_that_reads_back(self):
        texts = (
            "0.1 0.30000000000000004 -0.0 100.0 1000000000000000.0 1e+16 0.0001 1e-05 5e-324 "
            "1.7976931348623157e+308 1e+23 5.684341886080802e-14 -inf nan"
        )
        for text in texts.split():
            self.assertEqual(repr(float(text)), text)

    def test_parsing_takes_pythons_grammar_alone(self):
        texts = (" 1_0.5 ", ".5", "5.", "1E+2", "-Infinity", "1e999", b"2", "\u0661.5")
        self.assertEqual([float(t) for t in texts], [10.5, 0.5, 5, 100, -INF, INF, 2, 1.5])
        for text in ("", ".", "1e", "e1", "1_.0", "1._0", "0x10", "nan(1)", "infinit", "1\0"):
            self.assertRaises(ValueError, float, text)

    def test_hex_round_trips(self):
        self.assertEqual([(0.1).hex(), (-0.0).hex()], ["0x1.999999999999ap-4", "-0x0.0p+0"])
        for x in (0.1, 5e-324, -1e308, INF):
            self.assertEqual(float.fromhex(x.hex()), x)
        self.assertEqual(float.fromhex("a.8"), 10.5)
        self.assertRaises(ValueError, float.fromhex, "\u0661")
        self.assertRaises(OverflowError, float.fromhex, "1p1024")

    def test_formats(self):
        for x, spec, text in (
            (1234.5, ",.2f", "1,234.50"),
            (0.256, ".1%", "25.6%"),
            (123.0, ".3", "1.23e+02"),
            (12.0, ".3", "12.0"),
            (12.0, ".3g", "12"),
            (999999.5, "#g", "1.00000e+06"),
            (1e16, "#", "1.e+16"),
            (-0.001, "z.1f", "0.0"),
            (-INF, "F", "-INF"),
            (1.5, "+010.2E", "+01.50E+00"),
        ):
            self.assertEqual(format(x, spec), text)
        self.assertRaises(ValueError, format, 1.0, "d")


class Arithmetic(unittest.TestCase):
    def test_remainder_has_the_sign_of_the_divisor(self):
        self.assertEqual(repr([divmod(-7.5, 2), 4 % -2.0, -1 % INF]), "[(-4.0, 0.5), -0.0, inf]")

    def test_failures_have_pythons_types(self):
        for method in (float.__truediv__, float.__floordiv__, float.__mod__, float.__divmod__):
            self.assertRaises(ZeroDivisionError, method, 1.0, 0)
        self.assertRaises(ZeroDivisionError, pow, 0.0, -1)
        self.assertRaises(OverflowError, pow, 10.0, 400)
        self.assertRaises(OverflowError, lambda: 1.0 + 10**400)

    def test_signs_of_zero_and_infinity(self):
        zero = 0.0
        self.assertEqual(repr([-zero, abs(-zero), -INF, abs(-INF)]), "[-0.0, 0.0, -inf, inf]")

    def test_comparison_with_ints_is_exact(self):
        self.assertTrue(2.0**53 < 2**53 + 1)
        self.assertTrue(2**80 - 1 < 2.0**80 == 2**80)
        self.assertTrue(1e308 < 10**400 < INF)
        self.assertEqual([NAN < 2**80, NAN == 2**80, NAN != 2**80], [False, False, True])

    def test_containers_tell_one_nan_from_another(self):
        one, other = float("nan"), INF - INF
        for made in other, float("nan"), one + 1.0, one * 1, -one, abs(one), sum([one]):
            self.assertIsNot(made, one)
            self.assertNotEqual([made], [one])
            self.assertNotEqual({"loss": made}, {"loss": one})
            self.assertNotIn(made, {one: 1})
        for kept in one, float(one), max([one]), [one][0], min(one, 2.0):
            self.assertIs(kept, one)
            self.assertEqual([kept], [one])
        self.assertEqual(len({one, other, one}), 2)

    def test_hash_is_the_value_modulo_a_prime(self):
        self.assertEqual([hash(0.5), hash(-1.0), hash(-INF)], [2**60, -2, -314159])
        self.assertEqual(hash(1e300), hash(int(1e300)))

    def test_rounding_uses_the_exact_value(self):
        self.assertEqual([round(x) for x in (0.5, 1.5, -2.5)], [0, 2, -2])
        self.assertEqual([round(2.675, 2), round(0.125, 2), round(250.0, -2)], [2.67, 0.12, 200])
        self.assertEqual(repr([round(-0.1, 0), round(0.1, 999), round(INF, 1)]), "[-0.0, 0.1, inf]")
        self.assertRaises(OverflowError, round, 1.7e308, -308)

    def test_ratio_is_in_lowest_terms(self):
        self.assertEqual((-0.75).as_integer_ratio(), (-3, 4))
        self.assertEqual([x.is_integer() for x in (-2.0, -1e-30, INF)], [True, False, False])

    def test_subclass_arithmetic_gives_plain_floats(self):
        for result in (Length(1.5) * 1, +Length("1.5"), float(Length(1.5)), 3 - Length(1.5)):
            self.assertIs(type(result), float)
            self.assertEqual(result, 1.5)
