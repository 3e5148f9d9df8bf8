"""The divisors of integers, and the exponents and neighbours of floats."""

from __future__ import annotations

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


def _integers(op: str, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    x, y = promoted(op, x, y)
    if not x.is_integer():
        raise TypeError(f"{op}: {x.dtype} is not an integer")
    return x, y


@method
def gcd(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return special.greatest_common_divisor(*_integers("gcd", x, y))


@method
def lcm(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return special.least_common_multiple(*_integers("lcm", x, y))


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
