"""Special functions, against exact sums and identities."""

import math
import unittest

import paddle

EULER = 0.5772156649015329


def wide(values):
    return paddle.to_tensor(values, "float64", stop_gradient=False)


def slope(y, x):
    return paddle.grad(y.sum(), x, create_graph=True)[0]


def bessel(order, x):
    """The power series, in integers."""
    unit, factorial = 10**40, math.factorial
    terms = [
        unit * x ** (2 * k + order) // (2 ** (2 * k + order) * factorial(k) * factorial(k + order))
        for k in range(abs(x) + 40)
    ]
    return sum(terms) / unit


def poisson_terms(x, first, last):
    return math.fsum([x**k / math.factorial(k) for k in range(first, last)]) * math.exp(-x)


class SpecialTest(unittest.TestCase):
    def assert_near(self, got, wanted, share=1e-13):
        wanted = wanted.tolist() if isinstance(wanted, paddle.Tensor) else wanted
        for a, b in zip(got.tolist(), wanted, strict=True):
            self.assertTrue(math.isclose(a, b, rel_tol=share), (a, b))

    def test_digamma_and_polygamma_at_known_places(self):
        half = -EULER - math.log(4)
        harmonic = math.fsum([1 / k for k in range(1, 1000)])
        wanted = [-EULER, half, half + 2, harmonic - EULER, -1e20]
        self.assert_near(wide([1, 0.5, -0.5, 1000, 1e-20]).digamma(), wanted)
        squares = [math.pi**2 / 6, math.pi**2 / 2, math.pi**2 / 2 + 4]
        self.assert_near(wide([1, 0.5, -0.5]).polygamma(1), squares)
        self.assert_near(wide([1, -0.5]).polygamma(3), [math.pi**4 / 15, math.pi**4 + 96])
        self.assertEqual(str(wide([0, -2]).digamma().tolist()), "[-inf, nan]")
        self.assertEqual(wide([0, -2]).polygamma(2).tolist(), [-math.inf, -math.inf])

    def test_each_polygamma_is_the_slope_of_the_last(self):
        x = wide([-7.3, -0.5, 0.01, 1.0, 8.5, 300.0])
        for order in (0, 1, 2, 11):
            self.assert_near(slope(x.polygamma(order), x), x.polygamma(order + 1), 1e-12)

    def test_multigammaln_is_a_sum_of_gammaln(self):
        wanted = math.log(math.pi) / 2 + math.lgamma(2.5) + math.lgamma(2)
        self.assert_near(wide([2.5]).multigammaln(2), [wanted])

    def test_bessel_functions_on_both_sides_of_the_change_of_formula(self):
        places = [-25, -3, 0, 1, 19, 20, 21, 100]
        x, scales = wide(places), wide([math.exp(-abs(each)) for each in places])
        self.assert_near(x.i0(), [bessel(0, each) for each in places])
        self.assert_near(x.i1(), [bessel(1, each) for each in places])
        self.assert_near(x.i0e(), x.i0() * scales)
        self.assert_near(x.i1e(), x.i1() * scales)
        self.assert_near(slope(x.i0(), x), x.i1())
        self.assertEqual(slope(x.i1(), x)[2], 0.5)
        self.assertTrue(wide(713.0).i0().isfinite())

    def test_incomplete_gamma_keeps_its_small_tail(self):
        pairs = [(1, 1), (3, 2), (2, 90), (14, 15), (15, 14), (40, 3), (40, 1), (300, 290)]
        a, x = wide([a for a, _ in pairs]), wide([x for _, x in pairs])
        self.assert_near(a.gammaincc(x), [poisson_terms(x, 0, a) for a, x in pairs])
        self.assert_near(a.gammainc(x), [poisson_terms(x, a, a + 600) for a, x in pairs])
        self.assert_near(slope(a.gammainc(x), x), [poisson_terms(x, a - 1, a) for a, x in pairs])
        x = wide([0, 0.01, 1.9, 2.1, 30])
        self.assert_near(wide(0.5).gammaincc(x), [math.erfc(each**0.5) for each in x.tolist()])
        self.assertRaisesRegex(ValueError, "gammainc: .* negative", paddle.gammainc, x, -x)

    def test_narrow_floats_keep_their_dtype_and_integers_give_float32(self):
        self.assertIs(paddle.ones([1], "float16").i0().dtype, paddle.float16)
        self.assertIs(paddle.ones([1], "int64").digamma().dtype, paddle.float32)


class DigitsTest(unittest.TestCase):
    FLOATS = (0.0, -0.0, 5e-324, -5e-324, 2.0**-1022, 2.0**-1021, 1 - 2**-53, 1.0, -8.0, 0.3)
    FLOATS += (1.7976931348623157e308, math.inf, -math.inf)

    def test_frexp_and_ldexp_are_exact(self):
        fractions, exponents = wide(self.FLOATS).frexp()
        got = list(zip(fractions.tolist(), exponents.tolist(), strict=True))
        self.assertEqual(got, [math.frexp(each) for each in self.FLOATS])
        self.assertEqual(tuple(fractions.ldexp(exponents).tolist()), self.FLOATS)

    def test_nextafter_steps_as_in_c(self):
        values = [*self.FLOATS, math.nan]
        wanted = [[math.nextafter(x, y) for y in values] for x in values]
        self.assertEqual(str(wide(values)[:, None].nextafter(wide(values)).tolist()), str(wanted))
        x, y = paddle.to_tensor([1.0, 1.0, 0.0]), paddle.to_tensor([2.0, 0.0, 1.0])
        self.assertEqual(x.nextafter(y).tolist(), [1 + 2**-23, 1 - 2**-24, 2**-149])

    def test_gcd_finishes_on_fibonaccis_numbers(self):
        x = paddle.to_tensor([4660046610375530309, -12, 0, 0])
        y = paddle.to_tensor([7540113804746346429, 18, -5, 0])
        self.assertEqual(x.gcd(y).tolist(), [1, 6, 5, 0])
        self.assertEqual(x.lcm(y).tolist()[1:], [36, 0, 0])
        x = paddle.to_tensor([144, 233], "uint8")
        self.assertEqual(x.gcd(x.flip(0)).tolist(), [1, 1])

    def test_a_logical_shift_brings_in_zeros(self):
        x, counts = paddle.to_tensor([-8, -8, -8], "int8"), paddle.to_tensor([1, 0, 8], "int8")
        self.assertEqual(x.bitwise_right_shift(counts, False).tolist(), [124, -8, 0])
