"""Norms and distances. Only those that need singular values load LAPACK."""

from __future__ import annotations

import math

import _tensor
from _composites import arranging
from _tensor import resolve_axis

from paddle._api import Any, Axes, DType, Name, Tensor, method
from paddle.framework import check_alike, converted, widened
from paddle.linalg.factors import svdvals
from paddle.tensor import reduction
from paddle.tensor.creation import delivered
from paddle.tensor.manipulation import integers, moveaxis, squeeze, unsqueeze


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
    if len(axes) != 2 or p not in ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf):
        raise ValueError(f"norm: there is no matrix norm {p!r} over axes {axes}")
    if p == "fro":
        return vector_norm(x, 2, axes, keepdim)
    if p in ("nuc", 2, -2):
        values = svdvals(moveaxis(x, axes, [-2, -1]))
        result = (_tensor.sum if p == "nuc" else _tensor.max if p > 0 else _tensor.min)(values, -1)
        return unsqueeze(result, sorted([axis % x.ndim for axis in axes])) if keepdim else result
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
    out: Tensor | None = None,
    dtype: DType = None,
    name: Name = None,
) -> Tensor:
    if out is not None:
        return delivered(norm(x, p, axis, keepdim, None, dtype), out)
    x = converted(x, dtype)
    is_matrix = isinstance(axis, (list, tuple)) and len(axis) == 2
    if is_matrix or (isinstance(p, str) and p != "fro"):
        return matrix_norm(x, 2 if p is None else p, axis or range(x.ndim), keepdim)
    return vector_norm(x, 2 if p is None or p == "fro" else p, axis, keepdim)


@method
def dist(x: Tensor, y: Tensor, p: float = 2, name: Name = None) -> Tensor:
    check_alike("dist", x, y)
    return vector_norm(x - y, p)


@method
def cdist(
    x: Tensor,
    y: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
    name: Name = None,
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
    return arranging.cross(x, y, axis % x.ndim)
