"""Norms, and the algebra of small matrices.

The factorisations take one step of whole-tensor ops for each row. That makes them capturable and
differentiable as they stand, and slow for large matrices.
"""

from __future__ import annotations

import math

import _sotto
import _tensor
from _elimination import eliminate
from _tensor import resolve_axis

from paddle._api import Any, Axes, DType, Name, Sequence, Tensor, function, method
from paddle.framework import check_alike, converted, require, widened
from paddle.tensor import reduction
from paddle.tensor.arrangement import broadcast_shape
from paddle.tensor.creation import eye
from paddle.tensor.linalg import matmul as matmul
from paddle.tensor.manipulation import integers, roll, squeeze, stack
from paddle.tensor.math import sign


def _root(total: Tensor, p: float) -> Tensor:
    """With a gradient of 0 at 0, where the formula has none."""
    safe = _tensor.where(total == 0, 1, total)
    return _tensor.where(total == 0, 0, _tensor.sqrt(safe) if p == 2 else safe ** (1 / p))


def vector_norm(
    x: Tensor,
    p: float = 2.0,
    axis: Axes = None,
    keepdim: bool = False,
    name: Name = None,
    *,
    dtype: DType = None,
) -> Tensor:
    x = converted(x, dtype)
    if x.dtype.is_complex:
        x = abs(x)
    if not x.dtype.is_floating_point:
        raise TypeError(f"norm: {x.dtype} is not a float")
    size = abs(widened(x))
    if p == 0:
        result = reduction.sum(size != 0, axis, x.dtype, keepdim)
    elif p == 1:
        result = _tensor.sum(size, axis, keepdim)
    elif abs(p) == math.inf:
        # As in Paddle, each of several equal extremes gets the whole gradient.
        peak = (_tensor.max if p > 0 else _tensor.min)(size.detach(), axis, True)
        zeros = _tensor.where((size == peak) & (peak < math.inf), size - peak, 0)
        result = _tensor.sum(zeros, axis, keepdim)
        result = result + _tensor.reshape(peak, result.shape)
    else:
        result = _root(_tensor.sum(size**p, axis, keepdim), p)
    return converted(result, x.dtype)


def matrix_norm(
    x: Tensor, p: Any = "fro", axis: Axes = (-2, -1), keepdim: bool = False, name: Name = None
) -> Tensor:
    axes = integers(axis)
    if p in ("nuc", 2, -2):
        raise _sotto.unsupported(f"the matrix norm {p!r}, which needs singular values,")
    if len(axes) != 2 or p not in ("fro", 1, -1, math.inf, -math.inf):
        raise ValueError(f"norm: there is no matrix norm {p!r} over axes {axes}")
    if p == "fro":
        return vector_norm(x, 2, axes, keepdim)
    summed, compared = axes if abs(p) == 1 else axes[::-1]
    result = (_tensor.max if p > 0 else _tensor.min)(
        vector_norm(x, 1, summed, True), compared, True
    )
    return result if keepdim else squeeze(result, axes)


@method
def norm(
    x: Tensor,
    p: Any = None,
    axis: Axes = None,
    keepdim: bool = False,
    *,
    dtype: DType = None,
    name: Name = None,
) -> Tensor:
    x = converted(x, dtype)
    is_matrix = isinstance(axis, (list, tuple)) and len(axis) == 2
    if is_matrix or (isinstance(p, str) and p != "fro"):
        return matrix_norm(x, 2 if p is None else p, axis or range(x.ndim), keepdim)
    return vector_norm(x, 2 if p is None or p == "fro" else p, axis, keepdim)


@method
def dist(x: Tensor, y: Tensor, p: float = 2, name: Name = None) -> Tensor:
    check_alike("dist", x, y)
    return vector_norm(x - y, p)


@function
def cdist(
    x: Tensor, y: Tensor, p: float = 2.0, compute_mode: str = "", name: Name = None
) -> Tensor:
    if x.ndim < 2 or y.ndim < 2 or x.shape[-1] != y.shape[-1]:
        raise ValueError(f"cdist: shapes {x.shape} and {y.shape} are not rows of equal length")
    return vector_norm(x[..., :, None, :] - y[..., None, :, :], p, -1)


@method
def cross(x: Tensor, y: Tensor, axis: int | None = 9, name: Name = None) -> Tensor:
    """An axis of 9, as in Paddle, means the first of size 3."""
    if axis is None or axis == 9:
        axis = x.shape.index(3) if 3 in x.shape else 0
    if x.shape != y.shape or x.shape[resolve_axis("cross", axis, x.ndim)] != 3:
        raise ValueError(f"cross: shapes {x.shape} and {y.shape} are not of 3-vectors on {axis}")
    return roll(x, -1, axis) * roll(y, 1, axis) - roll(x, 1, axis) * roll(y, -1, axis)


def multi_dot(x: Sequence[Tensor], name: Name = None) -> Tensor:
    product, *rest = x
    for factor in rest:
        product = product @ factor
    return product


def _order(op: str, x: Tensor) -> int:
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise ValueError(f"{op}: shape {x.shape} is not that of square matrices")
    if x.dtype.is_complex:
        _tensor.refuse_complex(op)
    if not x.dtype.is_floating_point:
        raise TypeError(f"{op}: {x.dtype} is not a float")
    return x.shape[-1]


def _solved(op: str, x: Tensor, y: Tensor) -> Tensor:
    if y.ndim < 2 or y.shape[-2] != _order(op, x):
        raise ValueError(f"{op}: shapes {x.shape} and {y.shape} do not fit")
    batch = broadcast_shape(x.shape[:-2], y.shape[:-2])
    both = [_tensor.expand(widened(part), [*batch, -1, -1]) for part in (x, y)]
    solution, factors = eliminate(_tensor.concat(both, -1))
    require(factors != 0, f"{op}: the matrix is singular")
    return _tensor.cast(solution, x.dtype)


def solve(x: Tensor, y: Tensor, left: bool = True, name: Name = None) -> Tensor:
    if not left:
        return solve(x.mT, y.mT).mT
    if y.ndim == 1 or y.shape == x.shape[:-1]:
        return _solved("solve", x, y[..., None])[..., 0]
    return _solved("solve", x, y)


@method
def inverse(x: Tensor, name: Name = None) -> Tensor:
    return _solved("inverse", x, eye(_order("inverse", x), dtype=x.dtype))


inv = inverse


def det(x: Tensor, name: Name = None) -> Tensor:
    _order("det", x)
    return converted(_tensor.prod(eliminate(widened(x))[1], -1), x.dtype)


def slogdet(x: Tensor, name: Name = None) -> Tensor:
    _order("slogdet", x)
    factors = eliminate(widened(x))[1]
    parts = [_tensor.prod(sign(factors), -1), _tensor.sum(_tensor.log(abs(factors)), -1)]
    return converted(stack(parts), x.dtype)


@method
def matrix_power(x: Tensor, n: int, name: Name = None) -> Tensor:
    result = _tensor.expand(eye(_order("matrix_power", x), dtype=x.dtype), x.shape)
    x, n = (inverse(x), -n) if n < 0 else (x, n)
    while n:
        result = result @ x if n % 2 else result
        n //= 2
        x = x @ x if n else x
    return _tensor.cast(result)
