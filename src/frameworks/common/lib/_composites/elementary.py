"""The rarer functions of one element at a time, which need no series."""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor, exp, log1p, sqrt, where

from _composites import Any, converted, int64, widened


def hypot(x: Tensor, y: Tensor) -> Tensor:
    unit = _tensor.maximum(abs(x), abs(y)).detach()
    unit = where((unit == 0) | (unit == math.inf), 1, unit)
    return sqrt((x / unit) ** 2 + (y / unit) ** 2) * unit


def asinh(x: Tensor) -> Tensor:
    # This form loses nothing near 0, and squares nothing large.
    size = where(x < 0, -x, x)
    result = log1p(size + size * (size / (1 + hypot(size, _tensor.fill((), x.dtype, 1)))))
    return where(size == math.inf, x, where(x < 0, -result, result))


def acosh(x: Tensor) -> Tensor:
    return log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1))


def atanh(x: Tensor) -> Tensor:
    return (log1p(x) - log1p(-x)) * 0.5


def logit(x: Tensor) -> Tensor:
    return _tensor.log(x / (1 - x))


def sinc(x: Tensor) -> Tensor:
    angle = where(x == 0, 1, x) * math.pi
    return where(x == 0, 1, _tensor.sin(angle) / angle)


def logaddexp(x: Tensor, y: Tensor) -> Tensor:
    # Two infinities of one sign have no difference.
    gap = where((x == y) & (abs(x) == math.inf), 0, x - y)
    return _tensor.maximum(x, y) + log1p(exp(-abs(gap)))


def fmax(x: Tensor, y: Tensor) -> Tensor:
    return where((x >= y) | (y != y), x, y)


def fmin(x: Tensor, y: Tensor) -> Tensor:
    return where((x <= y) | (y != y), x, y)


def heaviside(x: Tensor, at_zero: Tensor) -> Tensor:
    return where(x == 0, at_zero, _tensor.cast(x > 0, x.dtype))


def signbit(x: Tensor) -> Tensor:
    return (x < 0) | (1 / widened(x) < 0)


def copysign(x: Tensor, y: Tensor) -> Tensor:
    return where(signbit(y), -abs(x), abs(x))


def angle(x: Tensor) -> Tensor:
    """Of a real number."""
    return where(x < 0, math.pi, where(x == x, 0, x * 1.0))


def made_finite(x: Tensor, nan: float, posinf: Any, neginf: Any, largest: float) -> Tensor:
    """An infinity for which no value is given becomes the largest number."""
    result = where(x != x, nan, x)
    result = where(x == math.inf, largest if posinf is None else posinf, result)
    return where(x == -math.inf, -largest if neginf is None else neginf, result)


def _shift(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """`x` in 64 bits, the count, and whether that shifts everything out."""
    count = converted(y.detach(), int64)
    is_too_far = (count < 0) | (count >= 8 * x.dtype.itemsize)
    return converted(x.detach(), int64), where(is_too_far, 0, count), is_too_far


def shifted_left(x: Tensor, y: Tensor) -> Tensor:
    wide, count, is_too_far = _shift(x, y)
    return converted(where(is_too_far, 0, wide * 2**count), x.dtype)


def shifted_right(x: Tensor, y: Tensor, is_arithmetic: bool = True) -> Tensor:
    wide, count, is_too_far = _shift(x, y)
    signs = -_tensor.cast(wide < 0, int64)
    shifted = where(is_too_far | (count == 63), signs, wide // 2**count)
    if not is_arithmetic:  # the copies of the sign are taken away
        shifted = shifted - signs * 2 ** where(is_too_far, 0, 8 * x.dtype.itemsize - count)
    return converted(shifted, x.dtype)
