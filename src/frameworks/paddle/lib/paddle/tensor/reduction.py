"""Sums, extremes and statistics over axes, and running totals along one."""

from __future__ import annotations

import _tensor
from _composites import reductions

from paddle._api import Axes, DType, Name, Tensor, method
from paddle.framework import boolean, converted, int32, int64, widened
from paddle.tensor.creation import delivered
from paddle.tensor.manipulation import integers


def _count(x: Tensor, axis: Axes) -> int:
    """How many elements each result stands for."""
    axes = [] if axis is None else integers(axis)
    if not axes or x.ndim == 0:
        return x.size
    shape, count = x.shape, 1
    for each in axes:
        count *= shape[_tensor.resolve_axis("sum", each, len(shape))]
    return count


@method
def sum(
    x: Tensor, axis: Axes = None, dtype: DType = None, keepdim: bool = False, name: Name = None
) -> Tensor:
    if isinstance(dtype, bool):  # PyTorch's order of arguments
        dtype, keepdim = keepdim or None, dtype
    if dtype is not None:
        x = converted(x, dtype)
    elif x.dtype is boolean or x.dtype is int32:
        x = _tensor.cast(x, int64)
    return _tensor.sum(x, axis, keepdim)


@method
def prod(
    x: Tensor,
    axis: Axes = None,
    keepdim: bool = False,
    dtype: DType = None,
    out: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    return delivered(_tensor.prod(converted(x, dtype), axis, keepdim), out)


@method
def mean(
    x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None, *, dtype: DType = None
) -> Tensor:
    x = converted(x, dtype)
    if x.dtype.is_complex:
        return _tensor.sum(x, axis, keepdim) / _count(x, axis)
    wide = widened(x) if x.dtype.is_floating_point else _tensor.cast(x, "float64")
    return converted(_tensor.sum(wide, axis, keepdim) / _count(x, axis), x.dtype)


@method
def var(
    x: Tensor,
    axis: Axes = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    name: Name = None,
    *,
    correction: float = 1,
) -> Tensor:
    if unbiased is not None:
        if correction != 1:
            raise ValueError("var: give `unbiased` or `correction`, not both")
        correction = 1 if unbiased else 0
    return reductions.variance(x, axis, keepdim, _count(x, axis), correction)


@method
def std(
    x: Tensor, axis: Axes = None, unbiased: bool = True, keepdim: bool = False, name: Name = None
) -> Tensor:
    return _tensor.sqrt(var(x, axis, unbiased, keepdim))


@method
def max(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return _tensor.max(x, axis, keepdim)


@method
def min(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return _tensor.min(x, axis, keepdim)


@method
def amax(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return _tensor.max(x, axis, keepdim)


@method
def amin(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return _tensor.min(x, axis, keepdim)


@method
def any(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return reductions.any_true(x, axis, keepdim)


@method
def all(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return ~any(~converted(x, boolean), axis, keepdim)


@method
def count_nonzero(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return sum(converted(x, boolean), axis, None, keepdim)


@method
def logsumexp(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return reductions.logsumexp(x, axis, keepdim)


@method
def cumsum(x: Tensor, axis: int | None = None, dtype: DType = None, name: Name = None) -> Tensor:
    is_exact = not (x.dtype.is_floating_point or x.dtype.is_complex)
    x = converted(x, int64 if dtype is None and is_exact else dtype)
    return _tensor.cumsum(_tensor.reshape(x, -1), 0) if axis is None else _tensor.cumsum(x, axis)


@method
def cumprod(x: Tensor, dim: int | None = None, dtype: DType = None, name: Name = None) -> Tensor:
    x = converted(x, dtype)
    return _tensor.cumprod(_tensor.reshape(x, -1), 0) if dim is None else _tensor.cumprod(x, dim)
