"""The common functions of one element at a time that are no primitives."""

from __future__ import annotations

import math

import _tensor

from _composites import Tensor, converted, widened


def rsqrt(x: Tensor) -> Tensor:
    return 1 / _tensor.sqrt(x)


def log2(x: Tensor) -> Tensor:
    return _tensor.log(x) / math.log(2)


def log10(x: Tensor) -> Tensor:
    return _tensor.log(x) / math.log(10)


def tan(x: Tensor) -> Tensor:
    return _tensor.sin(x) / _tensor.cos(x)


def atan(x: Tensor) -> Tensor:
    return _tensor.atan2(x, 1)


def asin(x: Tensor) -> Tensor:
    return _tensor.atan2(x, _tensor.sqrt((1 - x) * (1 + x)))


def acos(x: Tensor) -> Tensor:
    return _tensor.atan2(_tensor.sqrt((1 - x) * (1 + x)), x)


def sinh(x: Tensor) -> Tensor:
    return (_tensor.expm1(x) - _tensor.expm1(-x)) * 0.5


def cosh(x: Tensor) -> Tensor:
    return (_tensor.exp(x) + _tensor.exp(-x)) * 0.5


def trunc(x: Tensor) -> Tensor:
    return _tensor.where(x < 0, _tensor.ceil(x), _tensor.floor(x))


def sign(x: Tensor) -> Tensor:
    if x.dtype.is_complex:
        return x / _tensor.where(x == 0, 1, abs(x))
    # Zero and NaN are their own signs, with a gradient of zero.
    return _tensor.where(x > 0, 1, _tensor.where(x < 0, -1, x * 0))


def sigmoid(x: Tensor) -> Tensor:
    # The exponent is never positive, so neither the value nor the gradient overflows.
    wide = widened(x)
    is_negative = wide < 0
    small = _tensor.exp(_tensor.where(is_negative, wide, -wide))
    result = _tensor.where(is_negative, small, 1) / (1 + small)
    return converted(result, x.dtype) if x.dtype.is_floating_point else result


def rounded(x: Tensor, decimals: int) -> Tensor:
    if decimals == 0:
        return _tensor.rint(x)
    factor = 10.0**decimals
    return converted(_tensor.rint(x * factor) / factor, x.dtype)


def truncated_quotient(x: Tensor, y: Tensor) -> Tensor:
    quotient = _tensor.floor_div(x, y)
    return _tensor.where((quotient < 0) & (x % y != 0), quotient + 1, quotient)


def is_close(x: Tensor, y: Tensor, rtol: float, atol: float, equal_nan: bool) -> Tensor:
    close = (x == y) | ((abs(y) < math.inf) & (abs(x - y) <= atol + rtol * abs(y)))
    return close | ((x != x) & (y != y)) if equal_nan else close
