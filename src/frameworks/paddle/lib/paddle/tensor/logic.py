"""Comparisons, and the logic of bools and bits."""

from __future__ import annotations

import math

import _tensor
from _composites import pointwise

from paddle._api import Name, Operand, Tensor, also_named, method
from paddle.framework import boolean, check_alike, check_tensors, converted, float64, promoted
from paddle.tensor.creation import delivered


@method
def equal(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    if isinstance(x, Tensor) and isinstance(y, (int, float)):
        y = _tensor.fill((), x.dtype, y)
    check_tensors("equal", x, y)
    return _tensor.equal(x, y)


@method
def not_equal(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_tensors("not_equal", x, y)
    return ~_tensor.equal(x, y)


@method
def less_than(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_tensors("less_than", x, y)
    return _tensor.less(x, y)


@method
def less_equal(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_tensors("less_equal", x, y)
    return _tensor.less_equal(x, y)


@method
def greater_than(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_tensors("greater_than", x, y)
    return _tensor.less(y, x)


@method
def greater_equal(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_tensors("greater_equal", x, y)
    return _tensor.less_equal(y, x)


@method
def bitwise_and(x: Tensor, y: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    check_tensors("bitwise_and", x, y)
    return delivered(_tensor.bit_and(x, y), out)


@method
def bitwise_or(x: Tensor, y: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    check_tensors("bitwise_or", x, y)
    return delivered(_tensor.bit_or(x, y), out)


@method
def bitwise_xor(x: Tensor, y: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    check_tensors("bitwise_xor", x, y)
    return delivered(_tensor.bit_xor(x, y), out)


@method
def bitwise_not(x: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    result = delivered(_tensor.bit_not(x), out)
    result.stop_gradient = True
    return result


@method
def logical_and(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("logical_and", x, y)
    return converted(x, boolean) & converted(y, boolean)


@method
def logical_or(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("logical_or", x, y)
    return converted(x, boolean) | converted(y, boolean)


@method
def logical_xor(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    x, y = promoted("logical_xor", x, y)
    return converted(x, boolean) ^ converted(y, boolean)


@method
def logical_not(x: Tensor, name: Name = None) -> Tensor:
    return ~converted(x, boolean)


@method
def isnan(x: Tensor, name: Name = None) -> Tensor:
    return x != x


@method
def isinf(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.abs(x) == math.inf


@method
def isfinite(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.abs(x) < math.inf


def _everywhere(holds: Tensor) -> Tensor:
    return _tensor.min(holds) if holds.size else _tensor.fill((), boolean, True)


@method
def isclose(
    x: Tensor,
    y: Tensor,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
    name: Name = None,
) -> Tensor:
    check_alike("isclose", x, y)
    if x.shape != y.shape:
        raise ValueError(f"isclose: shapes {x.shape} and {y.shape} differ")
    if not (x.dtype.is_floating_point or x.dtype.is_complex):
        x, y = _tensor.cast(x, float64), _tensor.cast(y, float64)
    return pointwise.is_close(x, y, rtol, atol, equal_nan)


@method
def allclose(
    x: Tensor,
    y: Tensor,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
    name: Name = None,
) -> Tensor:
    return _everywhere(isclose(x, y, rtol, atol, equal_nan))


@method
def equal_all(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    check_alike("equal_all", x, y)
    return _everywhere(x == y) if x.shape == y.shape else _tensor.fill((), boolean, False)


also_named(eq=equal, ne=not_equal, lt=less_than, le=less_equal, gt=greater_than, ge=greater_equal)
also_named(less=less_than, greater=greater_than, bitwise_invert=bitwise_not)
