"""The gamma and Bessel functions. They compute in float64, and round once."""

from __future__ import annotations

import _tensor
from _composites import special

from paddle._api import Name, Tensor, method
from paddle.framework import check_alike, check_tensors, converted, float32, float64, require
from paddle.tensor.arrangement import broadcast_shape


def _wide(op: str, x: Tensor) -> Tensor:
    check_tensors(op, x, x)
    return converted(x, float64)


def _rounded(result: Tensor, x: Tensor) -> Tensor:
    return converted(result, x.dtype if x.dtype.is_floating_point else float32)


@method
def gammaln(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.lgamma(x)


@method
def multigammaln(x: Tensor, p: int, name: Name = None) -> Tensor:
    if p < 1:
        raise AssertionError(f"multigammaln: the dimension is {p}, which is not positive")
    return _rounded(special.log_multigamma(_wide("multigammaln", x), p), x)


@method
def digamma(x: Tensor, name: Name = None) -> Tensor:
    return _rounded(special.polygamma(0, _wide("digamma", x)), x)


@method
def polygamma(x: Tensor, n: int, name: Name = None) -> Tensor:
    if not isinstance(n, int):
        raise TypeError(f"polygamma: the order must be an int, not {type(n).__name__}")
    if n < 0:
        raise ValueError(f"polygamma: the order is {n}, which is negative")
    return _rounded(special.polygamma(n, _wide("polygamma", x)), x)


def _incomplete(op: str, x: Tensor, y: Tensor, is_upper: bool) -> Tensor:
    """As in Paddle, `x` gets no gradient."""
    check_alike(op, x, y)
    require((x >= 0) & (y >= 0), f"{op}: an element is negative or NaN")
    shape = broadcast_shape(x.shape, y.shape)
    a, z = [_tensor.expand(_wide(op, each), shape) for each in (x.detach(), y)]
    return _rounded(special.incomplete_gamma(a, z, is_upper), x)


@method
def gammainc(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return _incomplete("gammainc", x, y, False)


@method
def gammaincc(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return _incomplete("gammaincc", x, y, True)


@method
def i0(x: Tensor, name: Name = None) -> Tensor:
    return _rounded(special.bessel_i(0, _wide("i0", x), False), x)


@method
def i0e(x: Tensor, name: Name = None) -> Tensor:
    return _rounded(special.bessel_i(0, _wide("i0e", x), True), x)


@method
def i1(x: Tensor, name: Name = None) -> Tensor:
    return _rounded(special.bessel_i(1, _wide("i1", x), False), x)


@method
def i1e(x: Tensor, name: Name = None) -> Tensor:
    return _rounded(special.bessel_i(1, _wide("i1e", x), True), x)
