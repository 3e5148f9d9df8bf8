"""Special functions. Each takes float64, and is smooth enough for autograd to differentiate.

Where a function has two formulas, each is given a harmless argument in the other's range, so that
neither sends a NaN back through the choice.
"""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, exp, log, where

from _composites import Any, float64

# B2, B4, B6 and so on.
_BERNOULLI = [1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510, 43867 / 798]


def polynomial(coefficients: list[float], x: Tensor) -> Tensor:
    """The constant comes first. There are at least two."""
    total: Any = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * x + coefficient
    return total


def _series(ratios: list[float], x: Tensor) -> Tensor:
    """The power series that starts with 1, and has these ratios between its coefficients."""
    coefficients = [1.0]
    for ratio in ratios:
        coefficients.append(coefficients[-1] * ratio)
    return polynomial(coefficients, x)


def _zeta(s: int, x: Tensor) -> Tensor:
    """The sum of 1 / (x + k) ** s over k from 0, by Euler and Maclaurin's formula.

    For s = 1 that diverges, and this leaves out the infinite constant.
    """
    z = x + 12
    corrections = [
        number * math.comb(s + 2 * k, 2 * k + 1) / (2 * k + 2)
        for k, number in enumerate(_BERNOULLI)
    ]
    total = (polynomial(corrections, 1 / (z * z)) / z + 0.5) * z**-s
    total = total + (-log(z) if s == 1 else z ** (1 - s) / (s - 1))
    for k in range(11, 0, -1):
        total = total + (x + k) ** -s
    return total + x**-s


def _two_sided_zeta(s: int, x: Tensor) -> Tensor:
    """The same sum over all integers k, which is a polynomial in the cotangent of pi x."""
    part = x - _tensor.rint(x)
    cotangent = _tensor.sin((0.5 - abs(part)) * math.pi) / _tensor.sin(part * math.pi)
    terms = [0.0, math.pi]
    for order in range(1, s):  # each is the derivative of the last, over -order
        slope = [power * term * math.pi / order for power, term in enumerate(terms)][1:]
        terms = [a + b for a, b in zip([*slope, 0.0, 0.0], [0.0, 0.0, *slope], strict=True)]
    return polynomial(terms, cotangent)


def polygamma(order: int, x: Tensor) -> Tensor:
    """That derivative of digamma. A pole has its limit from the right, but in digamma NaN."""
    s, is_negative = order + 1, x < 0
    direct = _zeta(s, where(is_negative, 1 - x, x))
    reflected = _two_sided_zeta(s, where(is_negative, x, 0.25)) - direct * (-1) ** s
    reflected = where(x == _tensor.rint(x), math.inf if order else math.nan, reflected)
    return where(is_negative, reflected, direct) * ((-1.0) ** s * math.factorial(order))


def bessel_i(order: int, x: Tensor, is_scaled: bool) -> Tensor:
    """The modified function of the first kind, of order 0 or 1; if scaled, over exp(abs(x))."""
    size = where(x < 0, -x, x)
    is_near = size < 20
    near, far = where(is_near, size, 0), where(is_near, 20, size)
    power = _series([1 / (k * (k + order)) for k in range(1, 36)], near * near / 4)
    power = power * near / 2 if order else power
    ratios = [((2 * k - 1) ** 2 - 4 * order) / (8 * k) for k in range(1, 26)]
    asymptotic = _series(ratios, 1 / far) / _tensor.sqrt(far * math.tau)
    if is_scaled:
        result = where(is_near, power * exp(-near), asymptotic)
    else:
        root = exp(far / 2)  # its square would overflow before the result does
        result = where(is_near, power, asymptotic * root * root)
    return where(x < 0, -result, result) if order else result


def _erfc_fraction(x: Tensor) -> Tensor:
    """erfc(x) * exp(x * x) from 2 on, by Laplace's continued fraction."""
    total = x
    for k in range(48, 0, -1):
        total = x + k / 2 / total
    return 1 / math.sqrt(math.pi) / total


def erfc(x: Tensor) -> Tensor:
    far = where(x < 2, 2, x)
    return where(x < 2, 1 - _tensor.erf(x), _erfc_fraction(far) * exp(-far * far))


def scaled_erfc(x: Tensor) -> Tensor:
    near = where(x < 2, x, 0)
    return where(x < 2, (1 - _tensor.erf(near)) * exp(near**2), _erfc_fraction(where(x < 2, 2, x)))


def log_normal_share(x: Tensor) -> Tensor:
    """The logarithm of the standard normal distribution's share below x."""
    size = where(x < 0, -x, x)
    tail = log(scaled_erfc(size * math.sqrt(0.5)) / 2) - size * size / 2
    return where(x < 0, tail, _tensor.log1p(-exp(tail)))


def normal_quantile(p: Tensor) -> Tensor:
    """By Newton's method on the logarithm of the lesser tail. The last step gives the gradient."""
    is_edge = (p == 0) | (p == 1)
    goal = log(where(is_edge, 0.5, where(p < 0.5, p, 1 - p)))
    size = _tensor.sqrt(goal.detach() * -2)
    for _ in range(6):
        size = size.detach()
        ratio = scaled_erfc(size * math.sqrt(0.5)) / 2
        size = size + (log(ratio) - size * size / 2 - goal) * ratio * math.sqrt(math.tau)
    size = where(is_edge, math.inf, where(p == 0.5, size - size.detach(), size))
    return where(p < 0.5, -size, size)


def _lower_gamma_near_zero(a: Tensor, x: Tensor) -> Tensor:
    """For x up to 2, by the power series."""
    total: Any = 1
    for k in range(24, 0, -1):
        total = total * x / (a + k) + 1
    return total * (x / 2) ** a * exp(a * math.log(2) - x - _tensor.lgamma(a + 1))


def _gamma_weight(a: Tensor, x: Tensor) -> Tensor:
    """x ** a * exp(-x) / gamma(a). For a large a, Stirling's series lets the large terms cancel."""
    large = where(a < 15, 15, a)
    excess = (x - large) / large
    ratio = where(abs(excess) < 0.5, _tensor.log1p(excess), log(x / large))
    terms = [number / ((2 * k + 1) * (2 * k + 2)) for k, number in enumerate(_BERNOULLI[:6])]
    rest = log(large / math.tau) / 2 - polynomial(terms, 1 / (large * large)) / large
    return exp(where(a < 15, a * log(x) - x - _tensor.lgamma(a), large * (ratio - excess) + rest))


def _gamma_tail(a: Tensor, x: Tensor) -> Tensor:
    """For x from 2, the integral from x away from a, by a double exponential quadrature.

    The variable is the logarithm of t / x, in which the integrand falls steadily from 1.
    """
    steps = _tensor.iota(96, float64) / 12 - 3.7
    nodes = exp(steps - exp(-steps))
    width = (1 / (abs(x - a) + _tensor.sqrt(x))).detach()
    u = where(x < a, -width, width)[:, None] * nodes
    heights = exp(a[:, None] * u - x[:, None] * _tensor.expm1(u))
    area = _tensor.sum(heights * (nodes * (1 + exp(-steps)) / 12), -1) * width
    return area * _gamma_weight(a, x)


def incomplete_gamma(a: Tensor, x: Tensor, is_upper: bool) -> Tensor:
    """The regularised function, of two tensors of one shape."""
    shape, a, x = a.shape, _tensor.reshape(a, -1), _tensor.reshape(x, -1)
    is_near = x < 2
    near = _lower_gamma_near_zero(a, where(is_near, x, 1))
    part = where(is_near, near, _gamma_tail(a, where(is_near, 2, x)))
    is_lower = is_near | (x < a)
    result = where(is_lower, 1 - part, part) if is_upper else where(is_lower, part, 1 - part)
    return _tensor.reshape(result, shape)


def log_multigamma(x: Tensor, p: int) -> Tensor:
    terms = _tensor.lgamma(x[..., None] - _tensor.iota(p, float64) / 2)
    return _tensor.sum(terms, -1) + p * (p - 1) / 4 * math.log(math.pi)


def scaled_by_power_of_two(x: Tensor, exponent: Tensor) -> Tensor:
    """In two steps, since the power itself may be out of range."""
    half = _tensor.floor(exponent / 2)
    return x * 2.0**half * 2.0 ** (exponent - half)


def binary_exponent(x: Tensor) -> Tensor:
    """That of C's `frexp`."""
    size = abs(x.detach())
    size = where((size == 0) | (size == math.inf), 0.5, size)
    near = _tensor.rint(log(size) / math.log(2))
    return where(scaled_by_power_of_two(size, -near) < 1, near, near + 1)


def next_after(x: Tensor, y: Tensor, epsilon: float, tiny: float, largest: float) -> Tensor:
    """In the format that has these limits."""
    size, is_inwards = abs(x), where(x < 0, y > x, y < x) & (x != 0)
    # Below a power of two, the numbers lie twice as close.
    inside = where(is_inwards, size * (1 - epsilon / 2), size)
    step = 2.0 ** (binary_exponent(_tensor.maximum(inside, tiny * 1.5)) - 1) * epsilon
    size = where(is_inwards, where(size == math.inf, largest, size - step), size + step)
    result = where(where(x == 0, y, x) < 0, -size, size)
    return where((x == y) | (y != y), y, result)


def greatest_common_divisor(x: Tensor, y: Tensor) -> Tensor:
    """Of integers. Euclid's algorithm is slowest on Fibonacci's numbers: 1.44 steps for a bit."""
    for _ in range(12 * x.dtype.itemsize):
        is_done = y == 0
        x, y = where(is_done, x, y), x % where(is_done, 1, y)
    return abs(x)


def least_common_multiple(x: Tensor, y: Tensor) -> Tensor:
    divisor = greatest_common_divisor(x, y)
    return abs(x // where(divisor == 0, 1, divisor) * y.detach())
