import sys
import unittest

BIG = 2**64
LOWEST = -(2**63)


class Count(int):
    pass


class Arithmetic(unittest.TestCase):
    def test_results_cross_the_machine_word_both_ways(self):
        highest = 2**63 - 1
        self.assertEqual(str(highest + 1), "9223372036854775808")
        self.assertEqual(str(-LOWEST), "9223372036854775808")
        self.assertEqual([abs(LOWEST), LOWEST // -1, LOWEST % -1], [2**63, 2**63, 0])
        self.assertEqual([10, 20][BIG - (BIG - 1)], 20)

    def test_division_rounds_down(self):
        self.assertEqual(divmod(-7, 2), (-4, 1))
        self.assertEqual(divmod(BIG, -7), (-2635249153387078803, -5))

    def test_true_division_rounds_once(self):
        self.assertEqual(10**400 / 10**399, 10.0)
        self.assertEqual((2**53 + 1) / 1, 2.0**53)
        self.assertEqual((2**153 + 2**100 + 1) / 2**100, 2.0**53 + 2)
        self.assertEqual([1 / 2**1075, 3 / 2**1076], [0.0, 5e-324])
        self.assertEqual(repr(0 / -BIG), "-0.0")
        self.assertRaises(OverflowError, lambda: 10**400 / 1)

    def test_dividing_by_zero_fails(self):
        for n in (1, BIG):
            for method in (int.__truediv__, int.__floordiv__, int.__mod__, int.__divmod__):
                self.assertRaises(ZeroDivisionError, method, n, 0)
        self.assertRaises(ZeroDivisionError, pow, 0, -1)

    def test_bits_are_twos_complement(self):
        self.assertEqual([-BIG & (BIG + 5), -BIG | 3, ~BIG], [BIG, 3 - BIG, -BIG - 1])
        self.assertEqual([-BIG >> BIG, BIG >> BIG, 0 << BIG, 1 << 64], [-1, 0, 0, BIG])
        self.assertRaises(ValueError, lambda: 1 << -1)
        self.assertEqual([(-255).bit_count(), (-BIG).bit_length(), (0).bit_length()], [8, 65, 0])

    def test_small_bases_take_any_exponent(self):
        self.assertEqual([0**BIG, 1**BIG, (-1) ** BIG, (-1) ** (BIG + 1)], [0, 1, 1, -1])
        self.assertEqual(2**-2, 0.25)

    def test_modular_power_has_the_sign_of_the_modulus(self):
        self.assertEqual([pow(2, BIG, 7), pow(2, 3, -5), pow(3, -1, 7)], [2, -2, 5])
        self.assertEqual([pow(5, 0, 1), Count(2).__pow__(3, 5), Count(2) ** 3], [0, 3, 8])
        self.assertRaises(ValueError, pow, 2, -1, 4)
        self.assertRaises(ValueError, pow, 2, 1, 0)

    def test_rounding_sends_ties_to_even(self):
        self.assertEqual([round(n, -1) for n in (5, 15, 25, -25, 26)], [0, 20, 20, -20, 30])
        self.assertEqual([round(7, 2), round(7, -30), round(51, -2)], [7, 0, 100])

    def test_equal_numbers_hash_alike(self):
        self.assertEqual([hash(-1), hash(2**61 - 1), hash(BIG), hash(-BIG)], [-2, 0, 8, -8])
        self.assertEqual(len(dict.fromkeys([1, 1.0, True, Count(1), BIG, float(BIG)])), 2)

    @unittest.skipUnless(sys.implementation.name == "sotto", "the limit is Sotto's")
    def test_huge_results_are_refused_before_they_are_computed(self):
        for compute in (lambda: 3**10**10, lambda: 1 << 10**10, lambda: (1 << 4 * 10**7) ** 2):
            with self.assertRaises(OverflowError) as caught:
                compute()
            self.assertIn("limit", str(caught.exception))


class Conversion(unittest.TestCase):
    def test_text_may_have_space_sign_prefix_and_underscores(self):
        self.assertEqual(
            [int(" -1_000\n"), int(b"+12"), int("\u2003\u0664\u0662")], [-1000, 12, 42]
        )
        self.assertEqual([int("0X_fF", 0), int("0b1", 16), int("z", 36)], [255, 177, 35])
        self.assertEqual([int("0_0", 0), int("010")], [0, 10])

    def test_malformed_text_is_refused(self):
        for text in ("", "-", "1_", "_1", "1__0", "1 2", "- 1", "1.0", "1\0", "0x", "010", "²"):
            self.assertRaises(ValueError, int, text, 0)
        self.assertRaises(ValueError, int, "1", 37)
        self.assertRaises(TypeError, int, 1, 10)
        self.assertRaises(TypeError, int, None)

    def test_decimal_text_has_an_adjustable_limit(self):
        self.assertEqual(len(str(10**4300 - 1)), 4300)
        self.assertRaises(ValueError, str, 10**4300)
        self.assertRaises(ValueError, int, "1" * 4301)
        self.addCleanup(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
        sys.set_int_max_str_digits(0)
        self.assertEqual(int(str(10**5000)), 10**5000)

    def test_special_methods_convert(self):
        class Index:
            def __index__(self):
                return 3

        class Wrong:
            def __int__(self):
                return 1.5

        self.assertEqual([int(Index()), int(-2.9), int(1e19)], [3, -2, 10**19])
        self.assertRaises(TypeError, int, Wrong())
        self.assertRaises(ValueError, int, float("nan"))

    def test_bytes_round_trip(self):
        self.assertEqual((258).to_bytes(3, "little"), b"\2\1\0")
        self.assertEqual((-128).to_bytes(signed=True), b"\x80")
        self.assertEqual(int.from_bytes([255, 0], signed=True), -256)
        self.assertEqual(int.from_bytes((-BIG).to_bytes(9, signed=True), signed=True), -BIG)
        self.assertRaises(OverflowError, (128).to_bytes, signed=True)
        self.assertRaises(OverflowError, (-1).to_bytes)
        self.assertRaises(TypeError, int.from_bytes, 3)

    def test_formats(self):
        self.assertEqual(f"{-255:#X} {BIG:,} {5:#06b}", "-0XFF 18,446,744,073,709,551,616 0b0101")
        self.assertEqual(f"{233:>2c} {3:.1f} {True} {True:d}", " é 3.0 True 1")
        self.assertRaises(ValueError, format, 1, ".2d")


class Subclasses(unittest.TestCase):
    def test_arithmetic_gives_plain_ints(self):
        for result in (Count(3) + 0, +Count(3), abs(Count(-3)), Count(3).real, True + 2):
            self.assertIs(type(result), int)
            self.assertEqual(result, 3)
        self.assertFalse(Count())
        self.assertIs(type(Count.from_bytes(b"\1")), Count)

    def test_logic_on_bools_gives_bools(self):
        self.assertEqual(repr([True & False, True | False, True ^ 1]), "[False, True, 0]")
        self.assertRaises(TypeError, int.__new__, bool, 2)
