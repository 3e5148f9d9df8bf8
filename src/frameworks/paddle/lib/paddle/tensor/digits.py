"""The divisors of integers, and the exponents and neighbours of floats."""

from __future__ import annotations

import _tensor
from _composites import special

from paddle._api import Name, Tensor, method
from paddle.framework import (
    converted,
    finfo,
    flagged_alike,
    float64,
    get_default_dtype,
    promoted,
)


@method
def gcd(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("gcd", x, y)
    if not x.is_integer():
        raise TypeError(f"gcd: {x.dtype} is not an integer")
    return special.greatest_common_divisor(x, y)


@method
def lcm(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    divisor = gcd(x, y)
    return abs(x // _tensor.where(divisor == 0, 1, divisor) * y.detach())


def _wide(op: str, x: Tensor) -> Tensor:
    if not x.dtype.is_floating_point:
        raise TypeError(f"{op}: {x.dtype} is not a float")
    return converted(x, float64)


@method
def frexp(x: Tensor, name: Name = None) -> tuple[Tensor, ...]:
    wide = _wide("frexp", x)
    exponent = special.binary_exponent(wide)
    parts = special.scaled_by_power_of_two(wide, -exponent), exponent
    return tuple(flagged_alike([converted(part, x.dtype) for part in parts]))


@method
def ldexp(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    if not (isinstance(x, Tensor) and isinstance(y, Tensor)):
        raise TypeError("ldexp: expected two tensors")
    result = special.scaled_by_power_of_two(converted(x, float64), converted(y, float64))
    return result if float64 in (x.dtype, y.dtype) else converted(result, get_default_dtype())


@method
def nextafter(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("nextafter", x, y)
    start, goal, limits = _wide("nextafter", x.detach()), y.detach(), finfo(x.dtype)
    wide = special.next_after(start, converted(goal, float64), limits.eps, limits.tiny, limits.max)
    return converted(wide, x.dtype)
