import math
import unittest
from math import inf, nan


class Half:
    def __float__(self):
        return 0.5


class Floats(unittest.TestCase):
    def test_arguments_convert_through_special_methods(self):
        self.assertEqual([math.fabs(Half()), math.sqrt(2**100), math.exp(False)], [0.5, 2**50, 1])
        self.assertEqual([math.ceil(Half()), math.floor(Half()), math.floor(-1.5)], [1, 0, -2])
        self.assertEqual(math.ceil(10**30 + 1), 10**30 + 1)
        self.assertRaises(TypeError, math.trunc, Half())
        self.assertRaises(TypeError, math.sin, "1")

    def test_poles_and_invalid_arguments_are_domain_errors(self):
        for function, *arguments in (
            (math.sqrt, -1),
            (math.log, 0),
            (math.log, -(2**70)),
            (math.sin, inf),
            (math.atanh, 1),
            (math.gamma, -2),
            (math.lgamma, 0),
            (math.pow, 0, -1),
            (math.pow, -8, 0.5),
            (math.fmod, 1, 0),
        ):
            self.assertRaises(ValueError, function, *arguments)

    def test_large_results_overflow(self):
        for function in (math.exp, math.cosh, math.gamma, lambda x: math.ldexp(1, x)):
            self.assertRaises(OverflowError, function, 2000)
        self.assertRaises(OverflowError, math.pow, 10, 400)

    def test_infinity_and_nan_pass_through(self):
        self.assertEqual([math.exp(inf), math.exp(-inf), math.degrees(1e308)], [inf, 0, inf])
        self.assertTrue(math.isnan(math.sqrt(nan)))
        self.assertEqual([math.isinf(x) for x in (1, -inf, nan)], [False, True, False])
        self.assertEqual([math.isfinite(x) for x in (1, -inf, nan)], [True, False, False])
        self.assertEqual(math.copysign(1, -nan), -1)

    def test_logarithms_take_any_int(self):
        self.assertEqual([math.log2(2**5000), math.log(8, 2), math.log10(1000)], [5000, 3, 3])

    def test_floats_come_apart(self):
        self.assertEqual([math.frexp(12), math.modf(-1.25)], [(0.75, 4), (-0.25, -1)])
        self.assertEqual([math.ulp(1), math.nextafter(0, 1)], [2**-52, 5e-324])

    def test_closeness_is_relative_unless_told(self):
        self.assertTrue(math.isclose(1e10, 1e10 + 1))
        self.assertFalse(math.isclose(0, 1e-12))
        self.assertTrue(math.isclose(0, 1e-12, abs_tol=1e-9))
        self.assertFalse(math.isclose(inf, 1e308, rel_tol=1))


class Exact(unittest.TestCase):
    def test_sums_round_once(self):
        self.assertEqual([math.fsum([0.1] * 10), math.fsum([1e100, 5e-324, -1e100])], [1, 5e-324])
        self.assertEqual(math.fsum([1e308, inf, 1e308]), inf)
        self.assertRaises(ValueError, math.fsum, [inf, -inf])
        self.assertRaises(OverflowError, math.fsum, [1e308, 1e308])

    def test_distances_do_not_overflow(self):
        self.assertEqual(math.hypot(3 * 2.0**1000, 4 * 2.0**1000), 5 * 2.0**1000)
        self.assertEqual([math.hypot(), math.hypot(nan, inf)], [0, inf])
        self.assertEqual(math.dist([1, 1], (2, 2)), math.sqrt(2))

    def test_counting(self):
        self.assertEqual(math.factorial(21), 51090942171709440000)
        self.assertEqual([math.comb(5, 2), math.comb(2, 5), math.comb(2**70, 1)], [10, 0, 2**70])
        self.assertEqual([math.perm(5, 2), math.perm(4), math.prod([2, 3], start=2)], [20, 24, 12])
        self.assertRaises(ValueError, math.factorial, -1)
        self.assertRaises(OverflowError, math.factorial, 2**70)

    def test_divisors(self):
        self.assertEqual([math.gcd(), math.gcd(-12, 18), math.lcm(4, 6, 5)], [0, 6, 60])
        self.assertEqual(math.isqrt(10**40 - 1), 10**20 - 1)
        self.assertRaises(TypeError, math.gcd, 1.0, 2)


class Gamma(unittest.TestCase):
    def test_it_is_exact_at_the_factorials_that_a_float_holds(self):
        for n in range(23):
            self.assertEqual(math.gamma(n + 1), math.factorial(n))
